"""Writes the table of rules into docs/check.md: `python tests/check/rule_table.py`."""

from pathlib import Path

from loopfeat.check.rules import RULES, Severity

MANUAL = Path(__file__).parents[2] / "docs" / "check.md"
_START, _END = "<!-- rules -->\n", "<!-- /rules -->"


def with_rule_table(manual):
    rules = sorted(RULES, key=lambda r: (not r.needs_baseline, list(Severity).index(r.severity)))
    rows = ["| rule | default | needs a baseline |\n", "|---|---|---|\n"]
    for rule in rules:
        needs = "yes" if rule.needs_baseline else "no"
        rows.append(f"| [`{rule.name}`](rules/{rule.name}.md) | {rule.severity} | {needs} |\n")
    start, end = manual.index(_START) + len(_START), manual.index(_END)
    return manual[:start] + "".join(rows) + manual[end:]


if __name__ == "__main__":
    MANUAL.write_text(with_rule_table(MANUAL.read_text("utf-8")), "utf-8")
