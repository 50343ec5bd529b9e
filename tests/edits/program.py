"""A C file as tokens that keep their identity through edits, so a loop can be found again."""

import re
from dataclasses import dataclass, field, replace
from itertools import count

from loopfeat.ir.source import LITERAL, NAME, NUMBER, PUNCTUATOR

_TOKEN = re.compile(
    r"((?:\s|/\*[\s\S]*?\*/|//.*)*+)"
    rf"(#(?:\\\n|/\*[\s\S]*?\*/|.)*|{LITERAL}|{NAME}|{NUMBER}|{PUNCTUATOR})"
)


@dataclass(eq=False)
class Token:
    """A directive is one token. Only the original's own tokens have a `role`."""

    gap: str
    text: str
    # "variable" or "function" on a name; "free" or "bound" on a loop's keyword.
    role: str = ""
    # A loop that holds a pinned token is neither removed nor copied.
    is_pinned: bool = False


def tokenise(text):
    return [Token(*match.groups()) for match in _TOKEN.finditer(text)]


def spelled(tokens):
    return "".join(token.gap + token.text for token in tokens)


@dataclass
class Program:
    name: str
    tokens: list[Token]
    headers: dict[str, str] = field(default_factory=dict)

    def copy(self):
        return Program(self.name, [replace(token) for token in self.tokens], dict(self.headers))

    def insert(self, position, text):
        added = tokenise(text)
        self.tokens[position:position] = added
        return added

    def prepend(self, line):
        self.tokens[0].gap = "\n" + self.tokens[0].gap
        return self.insert(0, line)

    def fresh(self, stem):
        taken = {token.text for token in self.tokens}
        return next(name for number in count() if (name := f"{stem}{number}") not in taken)

    def places(self):
        """Each token's line and column."""
        places, line, column = {}, 1, 1
        for token in self.tokens:
            line, column = _after(token.gap, line, column)
            places[token] = (line, column)
            line, column = _after(token.text, line, column)
        return places

    def write(self, folder):
        folder.mkdir(parents=True)
        for name, text in {self.name: spelled(self.tokens) + "\n", **self.headers}.items():
            (folder / name).write_text(text)
        return folder / self.name


def _after(text, line, column):
    if "\n" in text:
        return line + text.count("\n"), len(text) - text.rindex("\n")
    return line, column + len(text)
