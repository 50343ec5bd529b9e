"""Places in the user's files, and the way back to them from preprocessed tokens."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from loopfeat.declaring import cached_property, entity
from loopfeat.ir.alignment import is_lost_name, origins

NUMBER = r"\.?\d(?:[eEpP][+-]|'\w|[\w.])*"
LITERAL = r"""(?:u8|[uUL])?(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)++')"""
NAME = r"(?:[^\W\d]|\$|\\[uU])(?:[\w$]++|\\[uU])*+"
PUNCTUATOR = r"\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|::|<:|:>|<%|%>|\S"
_COMMENT = r"/\*[\s\S]*?(?:\*/|\Z)|//(?:\\\n|[^\n])*+"
_WRITTEN_TOKEN = re.compile(f"(\n|{_COMMENT})|{LITERAL}|{NAME}|{NUMBER}|{PUNCTUATOR}")
_MOST_LINES_OF_ARGUMENTS = 200
_LONGEST_EXPANSION = 1_000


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


class _Origin(NamedTuple):
    """Where a token is written: the line and column of its start, and just past its end."""

    start: tuple[int, int]
    end: tuple[int, int]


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


@entity
class Token:
    """A preprocessed token. `type` is pycparser's name for its kind."""

    type: str
    value: str
    index: int
    file: SourceFile
    line: int
    column: int

    def is_beside(self, other: Token) -> bool:
        return self.line == other.line and self.file is other.file


@dataclass(eq=False)
class SourceMap:
    tokens: list[Token]
    # For each line of the preprocessed text, the index of its first token and its own offset.
    line_starts: list[tuple[int, int]] = field(default_factory=list)
    # The preprocessor writes `ü` as `\U000000fc`, so such a name is longer there than its token.
    escaped_lengths: dict[int, int] = field(default_factory=dict)
    _origins: dict[int, _Origin] = field(default_factory=dict)

    def offset(self, index: int) -> int:
        """Where a token starts in the preprocessed text."""
        line = bisect_right(self.line_starts, index, key=lambda start: start[0]) - 1
        return self.line_starts[line][1] + self.tokens[index].column - 1

    def end_offset(self, index: int) -> int:
        return self.offset(index) + self.escaped_lengths.get(index, len(self.tokens[index].value))

    def columns(self, index: int) -> tuple[int, int]:
        """Where a token starts and ends in its file."""
        (_, start), (_, end) = self.origin(index)
        return start, end

    def origin(self, index: int) -> _Origin:
        """A token of a macro's argument lies at the argument, and one of its body at the use."""
        if index not in self._origins:
            self._align(self._line_of(index))
        return self._origins[index]

    def _line_of(self, index: int) -> range:
        """The tokens that the preprocessor puts on a line with this one."""
        token = self.tokens[index]

        def on_line(other: int) -> bool:
            return 0 <= other < len(self.tokens) and self.tokens[other].is_beside(token)

        first = last = index
        while on_line(first - 1):
            first -= 1
        while on_line(last + 1):
            last += 1
        return range(first, last + 1)

    def _align(self, line: range) -> None:
        tokens = self.tokens[line.start : line.stop]
        written = self._words_behind(line)
        if line.start and self.tokens[line.start - 1].file is tokens[0].file:
            # The end of a macro's use may begin this line, and its tokens are on an earlier one.
            taken = set(self._words_behind(self._line_of(line.start - 1)))
            written = [word for word in written if word not in taken] or written
        written = written or [(t.line, Word(t.value, t.column)) for t in tokens]
        found = origins([t.value for t in tokens], [word.text for _, word in written])
        for index, (first, last) in zip(line, found, strict=True):
            (start_line, start), (end_line, end) = written[first], written[last]
            self._origins[index] = _Origin(
                (start_line, start.column), (end_line, end.column + len(end.text))
            )

    def _words_behind(self, line: range) -> list[tuple[int, Word]]:
        """Those of the line, and on to the end of a macro's arguments, each with its line."""
        token, expanded = self.tokens[line.start], [self.tokens[index].value for index in line]
        words = list(_to_end_of_arguments(token.file, token.line, set(expanded)))
        # A macro that only renames a function leaves the call open, and its later lines in place.
        if _open_brackets([word.text for _, word in words]) == _open_brackets(expanded):
            return words
        return [(number, word) for number, word in words if number == token.line]


def _to_end_of_arguments(file: SourceFile, line: int, kept: set[str]) -> Iterator[tuple[int, Word]]:
    depth, previous = 0, ""
    for number in range(line, line + _MOST_LINES_OF_ARGUMENTS):
        for word in file.words.get(number, []):
            if number > line and not depth:
                return
            yield number, word
            if depth or (word.text == "(" and is_lost_name(previous, kept)):
                depth += (word.text == "(") - (word.text == ")")
            previous = word.text
        if not depth:
            return


def _open_brackets(texts: list[str]) -> int:
    return texts.count("(") - texts.count(")")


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
        """A later token may be written earlier, as in `AT(a, i)` for `a[i]`."""
        return Position(self.file.name, *min(o.start for o in self._origins_near(self.first)))

    @property
    def end(self) -> Position:
        """The position just past the last token."""
        file = self.source.tokens[self.last].file
        return Position(file.name, *max(o.end for o in self._origins_near(self.last)))

    def _origins_near(self, index: int) -> Iterator[_Origin]:
        """Of the token at one end, and of the span's others on its line."""
        tokens = self.source.tokens
        yield self.source.origin(index)
        step = 1 if index == self.first else -1
        for other in range(index + step, index + step * _LONGEST_EXPANSION, step):
            if not self.first <= other <= self.last or not tokens[other].is_beside(tokens[index]):
                return
            yield self.source.origin(other)

    def holds(self, other: Span) -> bool:
        """Whether the other starts inside it."""
        return other.source is self.source and self.first <= other.first <= self.last

    @property
    def would_expand_again(self) -> bool:
        """Whether its text has the name of a macro that it came from, as by `#define n s->n`."""
        start, end, values = self.start, self.end, [token.value for token in self.tokens]
        words = self.file.words.get(start.line, []) if start.line == end.line else []
        written = [word.text for word in words if start.column <= word.column < end.column]
        return len(written) == 1 and written != values and written[0] in values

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
