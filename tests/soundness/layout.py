"""Indenting C whose blocks open at the end of a line and close at the start of one."""


def indented(text):
    lines, depth = [], 0
    for line in (" ".join(line.split()) for line in text.splitlines()):
        depth -= line.startswith("}")
        if line and line != ";":
            lines.append("  " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"
