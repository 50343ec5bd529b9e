"""Constructs of many statements, which the rules would hardly ever put together by chance.

The `.txt` files here hold them as forms, with this notation besides the rules' `$name`:

    == what it is <header.h>    starts one
    --                          ends its definitions at file scope, and starts the kernel's body
    name@                       a name at file scope, made the part's own
    T, and A, B, C              the element type, and three global arrays of it
    `one ~ other`               a choice, as between a construct and its near miss
    %each statement             a plain loop over `i`
    %meet p, q                  a loop whose verdict turns on whether the two pointers meet
    %turn k                     loops whose verdicts turn on the value, which is from 0 to 8

The kernel's `n` is from 0 to 8, and its `m` from 0 to 5.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from ..arrays import global_array
from ..hinges import hinges
from ..scope import Item

_SHORTHANDS = {
    r"(?m)^ *%meet (.+), (.+)$": r"%each \1[i + $digit] = \2[i + $digit] + 1;",
    r"(?m)^ *%each (.+)$": r"for (int i = 0; i < n; i++) {\n\1\n}",
    r"\bT\b": "$element_type",
}


@dataclass(frozen=True)
class Idiom:
    name: str
    headers: tuple[str, ...]
    form: str

    def __call__(self, scope):
        """The body of a kernel."""
        for header in self.headers:
            scope.need(header)
        text = re.sub("`([^`]*)`", lambda m: scope.chance.choice(m[1].split(" ~ ")), self.form)
        for shorthand, meaning in _SHORTHANDS.items():
            text = re.sub(shorthand, meaning, text)
        for letter in "ABC":
            if re.search(rf"\b{letter}\b", text):
                text = re.sub(rf"\b{letter}\b", global_array(scope), text)
        text = scope(text.replace("@", f"_{scope.part.number}"))
        definitions, _, body = text.rpartition("\n--\n")
        scope.part.definitions.append(definitions)
        return re.sub(
            r"(?m)^ *%turn (.+)$", lambda m: "\n".join(hinges(scope, "knob", Item(m[1]))), body
        )


def _read(path):
    for entry in re.split(r"(?m)^== ", path.read_text())[1:]:
        title, _, form = entry.partition("\n")
        yield Idiom(title.partition(" <")[0], tuple(re.findall("<(.+?)>", title)), form)


IDIOMS = [idiom for path in sorted(Path(__file__).parent.glob("*.txt")) for idiom in _read(path)]
