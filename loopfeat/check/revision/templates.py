"""Filling in a template as the build did, line by line, as CMake's `configure_file` does."""

import re
from dataclasses import dataclass, field

_VARIABLE = re.compile(rb"(@\w+@|\$\{\w+\})")
_SWITCH = re.compile(rb"#\s*(?:cmake|meson)define(?:01)?\s+(\w+)")


@dataclass(slots=True)
class Filling:
    """What became of each line and each variable of a template."""

    lines: dict[bytes, bytes] = field(default_factory=dict)
    values: dict[bytes, bytes] = field(default_factory=dict)

    def applied_to(self, template: bytes) -> bytes | None:
        """None if it has a variable or a switch whose value is not known."""
        made = []
        for line in template.splitlines():
            if line in self.lines:
                made.append(self.lines[line])
            elif _SWITCH.search(line) or not self.values.keys() >= set(_VARIABLE.findall(line)):
                return None
            else:
                made.append(_VARIABLE.sub(lambda name: self.values[name[0]], line))
        return b"\n".join([*made, b""])


def filling_of(template: bytes, made: bytes) -> Filling | None:
    """None if the template cannot have given this text. A plain copy has no variables."""
    sources, results = template.splitlines(), made.splitlines()
    if len(sources) != len(results):
        return None
    filling = Filling(dict(zip(sources, results, strict=True)))
    for line, result in zip(sources, results, strict=True):
        if switch := _SWITCH.search(line):
            if switch[1] not in result:
                return None
        elif line != result:
            pieces = _VARIABLE.split(line)
            found = re.fullmatch(b"(.*?)".join(map(re.escape, pieces[::2])), result)
            if not found:
                return None
            filling.values.update(zip(pieces[1::2], found.groups(), strict=True))
    return filling
