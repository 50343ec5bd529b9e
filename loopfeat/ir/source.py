"""Places in the user's files, and the way back to them from preprocessed tokens."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

NUMBER = r"\.?\d(?:[eEpP][+-]|'\w|[\w.])*"
LITERAL = r"""(?:u8|[uUL])?(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)++')"""
NAME = r"(?:[^\W\d]|\$|\\[uU])(?:[\w$]++|\\[uU])*+"
PUNCTUATOR = r"\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|::|<:|:>|<%|%>|\S"
_COMMENT = r"/\*[\s\S]*?(?:\*/|\Z)|//(?:\\\n|[^\n])*+"
_WRITTEN_TOKEN = re.compile(f"(\n|{_COMMENT})|{LITERAL}|{NAME}|{NUMBER}|{PUNCTUATOR}")
# Aligning a line is quadratic, so a huge one is matched by its ends alone.
_LONGEST_ALIGNED_LINE = 1_000


@dataclass(frozen=True, slots=True, order=True)
class Position:
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Word(NamedTuple):
    """A token as it is written in a file."""

    text: str
    column: int


@dataclass(eq=False)
class SourceFile:
    name: str
    path: Path | None = None
    given_text: str | None = None
    is_main: bool = False
    is_system: bool = False

    @cached_property
    def text(self) -> str:
        if self.given_text is not None:
            return self.given_text
        if self.path is None or not self.path.is_file():
            return ""
        return self.path.read_text(encoding="utf-8-sig", errors="replace")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def words(self) -> dict[int, list[Word]]:
        by_line: dict[int, list[Word]] = {}
        line, line_start = 1, 0
        for match in _WRITTEN_TOKEN.finditer(self.text):
            skipped = match[1]
            if skipped is None:
                by_line.setdefault(line, []).append(Word(match[0], match.start() - line_start + 1))
            elif "\n" in skipped:
                line += skipped.count("\n")
                line_start = match.start() + skipped.rindex("\n") + 1
        return by_line


@dataclass(slots=True, eq=False)
class Token:
    """A preprocessed token. `type` is pycparser's name for its kind."""

    type: str
    value: str
    index: int
    file: SourceFile
    line: int
    column: int


@dataclass(eq=False)
class SourceMap:
    tokens: list[Token]
    # For each line of the preprocessed text, the index of its first token and its own offset.
    line_starts: list[tuple[int, int]] = field(default_factory=list)
    # The preprocessor writes `ü` as `\U000000fc`, so such a name is longer there than its token.
    escaped_lengths: dict[int, int] = field(default_factory=dict)
    _columns: dict[int, tuple[int, int]] = field(default_factory=dict)

    def offset(self, index: int) -> int:
        """Where a token starts in the preprocessed text."""
        line = bisect_right(self.line_starts, index, key=lambda start: start[0]) - 1
        return self.line_starts[line][1] + self.tokens[index].column - 1

    def end_offset(self, index: int) -> int:
        return self.offset(index) + self.escaped_lengths.get(index, len(self.tokens[index].value))

    def columns(self, index: int) -> tuple[int, int]:
        """Where a token starts and ends in its file. A macro's tokens lie at the macro's use."""
        if index not in self._columns:
            self._align_line(index)
        return self._columns[index]

    def _align_line(self, index: int) -> None:
        token = self.tokens[index]

        def on_line(other: int) -> bool:
            return (
                0 <= other < len(self.tokens)
                and self.tokens[other].line == token.line
                and self.tokens[other].file is token.file
            )

        first = last = index
        while on_line(first - 1):
            first -= 1
        while on_line(last + 1):
            last += 1
        expanded = self.tokens[first : last + 1]
        written = token.file.words.get(token.line) or [Word(t.value, t.column) for t in expanded]
        origins = _origins([t.value for t in expanded], [word.text for word in written])
        for offset, (start, end) in enumerate(origins):
            past_end = written[end].column + len(written[end].text)
            self._columns[first + offset] = (written[start].column, past_end)


def _origins(expanded: list[str], written: list[str]) -> list[tuple[int, int]]:
    """For each expanded token, the first and last written token that it came from."""
    if expanded == written:
        return [(index, index) for index in range(len(written))]
    is_huge = len(expanded) + len(written) > _LONGEST_ALIGNED_LINE
    matcher = SequenceMatcher(None, expanded, written, autojunk=is_huge)
    origins: list[tuple[int, int]] = []
    for tag, start, end, written_start, written_end in matcher.get_opcodes():
        if tag == "equal":
            origins += [(index, index) for index in range(written_start, written_end)]
        else:
            first = min(written_start, len(written) - 1)
            origins += [(first, max(first, written_end - 1))] * (end - start)
    return origins


class Span(NamedTuple):
    """A run of tokens, both ends included."""

    source: SourceMap
    first: int
    last: int

    @property
    def file(self) -> SourceFile:
        return self.source.tokens[self.first].file

    @property
    def line(self) -> int:
        return self.source.tokens[self.first].line

    @property
    def start(self) -> Position:
        return Position(self.file.name, self.line, self.source.columns(self.first)[0])

    @property
    def end(self) -> Position:
        """The position just past the last token."""
        token = self.source.tokens[self.last]
        return Position(token.file.name, token.line, self.source.columns(self.last)[1])

    def holds(self, other: Span) -> bool:
        """Whether the other starts inside it."""
        return other.source is self.source and self.first <= other.first <= self.last

    @property
    def tokens(self) -> list[Token]:
        return self.source.tokens[self.first : self.last + 1]

    @property
    def text(self) -> str:
        """The tokens after macro expansion, spaced the same however the file spaces them."""
        pieces: list[str] = []
        after_operand = False
        for token in self.tokens:
            is_word = token.value[0].isalnum() or token.value[0] in "_\"'"
            if is_word and pieces and (pieces[-1][-1].isalnum() or pieces[-1][-1] == "_"):
                pieces.append(" ")
            if token.value in (",", ";"):
                pieces.append(token.value + " ")
            elif after_operand and not is_word and token.value not in _TIGHT:
                pieces.append(f" {token.value} ")
            else:
                pieces.append(token.value)
            after_operand = is_word or token.value in (")", "]", "++", "--")
        return "".join(pieces).strip()


_TIGHT = frozenset(["(", ")", "[", "]", ".", "->", "++", "--"])
