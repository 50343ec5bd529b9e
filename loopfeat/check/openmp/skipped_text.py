"""The OpenMP text of a function that the preprocessor left out.

A file is often read without `_OPENMP`, though it is built with it. A directive that only waits
for that macro is still the loop's directive, and other text under it is a reason for doubt.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.source import SourceFile, Span
from loopfeat.ir.walk import walk

_NEGATED = re.compile(r"ifndef _OPENMP|(el)?if (\( )?! (defined )?(\( )?_OPENMP[ )]*")
_PRAGMA_OPERATOR = re.compile(r'_Pragma \( " *(omp [^"]*)" \)')
_HINT = re.compile(r"(?<![a-z])(omp|openmp|parallel|parfor|simd)(?![a-z])", re.IGNORECASE)
_MACRO_USE = re.compile(r"\w+( \( [^;{}]*\))?")
_ON_ONE_THREAD = ("master", "masked", "single", "atomic")


@dataclass(slots=True)
class Skipped:
    pragmas: dict[ir.Statement, list[str]] = field(default_factory=dict)
    # What hints at a directive that cannot be read, such as a macro that came to nothing.
    hints: dict[ir.Statement, str] = field(default_factory=dict)
    # The lines that may do anything to the threads, in a build with OpenMP.
    doubtful_lines: set[int] = field(default_factory=set)

    def is_under_hint(self, span: Span) -> bool:
        return any(statement.span.holds(span) for statement in self.hints)


@dataclass(frozen=True, slots=True)
class _Line:
    """A line and its continuations, as tokens with a space between each two."""

    text: str
    needs_openmp: bool
    is_conditional: bool

    @property
    def pragma(self) -> str | None:
        if self.text.startswith("# pragma omp "):
            return self.text.removeprefix("# pragma ")
        found = _PRAGMA_OPERATOR.fullmatch(self.text)
        return found[1] if found else None


@lru_cache(maxsize=8)
def skipped_in(function: ir.Function) -> Skipped:
    span, skipped = function.body.span, Skipped()
    file, tokens = span.file, span.source.tokens
    starts: dict[int, ir.Statement] = {}
    for node in walk(function.body):
        if isinstance(node, ir.Statement):
            starts.setdefault(node.span.first, node)
    lines = _lines_of(file)
    for index in range(span.first + 1, span.last + 1):
        before, token = tokens[index - 1], tokens[index]
        if before.file is not file or token.file is not file or before.line >= token.line:
            continue
        gap = {n: lines[n] for n in range(before.line + 1, token.line) if n in lines}
        statement = starts.get(index)
        if isinstance(statement, ir.Loop):
            column = statement.span.start.column
            words = [word.text for word in file.words.get(token.line, []) if word.column < column]
            gap |= {token.line: _Line(" ".join(words), False, False)} if words else {}
        _read_gap(gap, statement, skipped)
    return skipped


def _read_gap(gap: dict[int, _Line], statement: ir.Statement | None, skipped: Skipped) -> None:
    """The lines between two tokens. `statement` starts at the second."""
    seen = statement.pragmas if isinstance(statement, ir.Loop | ir.Directed) else ()
    live = [pragma.terms for pragma in seen if pragma.family == "omp"]
    waiting: dict[int, _Line] = {}
    for number, line in gap.items():
        if line.pragma:
            if Pragma(line.pragma).terms not in live:
                waiting[number] = line
        elif line.text.startswith("#"):
            continue
        elif _MACRO_USE.fullmatch(line.text) and _HINT.search(line.text) and statement:
            if not live or line.needs_openmp:
                skipped.hints[statement] = line.text
        elif line.needs_openmp or waiting:
            # This code was left out too, and the waiting pragmas are its own.
            pragmas = [own.pragma or "" for own in waiting.values() if own.needs_openmp]
            is_alone = any(Pragma(text).starts("omp", *_ON_ONE_THREAD) for text in pragmas)
            if not (line.text.endswith(";") and is_alone):
                skipped.doubtful_lines.add(number)
                if statement and any(_HINT.search(p.removeprefix("omp")) for p in pragmas):
                    skipped.hints[statement] = pragmas[0]
            waiting = {}
    for number, line in waiting.items():
        if line.needs_openmp and statement and line.pragma:
            skipped.pragmas.setdefault(statement, []).append(line.pragma)
        elif line.is_conditional:
            skipped.doubtful_lines.add(number)


@lru_cache(maxsize=4)
def _lines_of(file: SourceFile) -> dict[int, _Line]:
    texts: dict[int, str] = {}
    start = None
    for number, words in file.words.items():
        start = number if start is None else start
        own = [word.text for word in words if word.text != "\\"]
        texts[start] = " ".join([texts[start], *own] if start in texts else own)
        start = start if words[-1].text == "\\" else None
    lines = {}
    # For each open `#if`, the test of the present branch.
    tests: list[str] = []
    for number, text in texts.items():
        if text.startswith("# if"):
            tests.append(text[2:])
        elif text.startswith("# el") and tests:
            is_flipped = text == "# else" and _NEGATED.fullmatch(tests[-1])
            tests[-1] = "ifdef _OPENMP" if is_flipped else text[2:]
        elif text.startswith("# endif") and tests:
            tests.pop()
        is_possible = bool(tests) and "if 0" not in tests
        is_awaited = any("_OPENMP" in t.split() and not _NEGATED.fullmatch(t) for t in tests)
        lines[number] = _Line(text, is_possible and is_awaited, is_possible)
    return lines


def is_written_in(span: Span, name: str) -> bool:
    """On its lines, also in a pragma, in text that was left out, or that a macro replaced."""
    lines = range(span.line, span.source.tokens[span.last].line + 1)
    return any(word.text == name for line in lines for word in span.file.words.get(line, []))
