"""Where a section is written, and what a fix consists of."""

from dataclasses import dataclass
from typing import NamedTuple

from loopfeat.features.runs.locks import FixKind
from loopfeat.features.source_text import is_written_plainly, written_text
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import SourceFile, Span
from loopfeat.runtime.instrument.tokens import balanced
from loopfeat.runtime.locks.sections import Section
from loopfeat.runtime.patches import (
    Change,
    Stretch,
    UnwritableError,
    directive_before,
    is_blank,
    side_by_side,
)


class Fix(NamedTuple):
    kind: FixKind
    evidence: str
    changes: list[Change]
    is_proven: bool = True


@dataclass(frozen=True, slots=True)
class Layout:
    """`entry` is the statement that locks, or the directive, which has no `exit`."""

    entry: Stretch
    statements: list[Stretch]
    exit: Stretch | None
    # Of a `critical`, with its braces.
    body: Stretch | None = None

    @staticmethod
    def of(section: Section) -> "Layout":
        spans = _whole_statements(section)
        if section.block and section.entry and section.exit:
            entry, *statements, end = side_by_side([section.entry.span, *spans, section.exit.span])
            _require_own_text(section.block, section.entry, section.exit, entry, end)
            return Layout(entry, statements, end)
        body, statements = Stretch.of(section.site.node.span), side_by_side(spans)
        if section.block and statements:
            gaps = [(body.start + 1, statements[0].start), (statements[-1].end, body.end - 1)]
            if not all(is_blank(body.file, *gap) for gap in gaps):
                raise UnwritableError
        return Layout(directive_before(body, r"omp critical\b"), statements, None, body)

    def without_lock(self) -> list[Change]:
        return [each.removed() for each in (self.entry, self.exit) if each]


def _whole_statements(section: Section) -> list[Span]:
    """A declaration's own span may lack its type and its semicolon."""
    spans = []
    for statement in section.statements:
        span, tokens = statement.span, statement.span.source.tokens
        if tokens[span.first - 1].value not in ";{})" or tokens[span.last].value not in ";}":
            raise UnwritableError
        spans.append(span)
    return spans


def _require_own_text(
    block: ir.Block, entry: ir.Statement, end: ir.Statement, first: Stretch, last: Stretch
) -> None:
    """The macro that locks must not hold a neighbour too."""
    place, past = block.statements.index(entry), block.statements.index(end) + 1
    whole = Stretch.of(block.span)
    before = max(
        [whole.start + 1, *[Stretch.of(s.span).end for s in block.statements[place - 1 : place]]]
    )
    after = min(
        [whole.end - 1, *[Stretch.of(s.span).start for s in block.statements[past : past + 1]]]
    )
    if first.start < before or last.end > after:
        raise UnwritableError


def text_of(node: ir.Expr | ir.Place) -> str:
    """As it is written, or else with its macros expanded."""
    span = balanced(node.span)
    if is_written_plainly(span):
        return written_text(span)
    if span.would_expand_again:
        raise UnwritableError
    return span.text


def words_in(file: SourceFile, span: Span) -> set[str]:
    """Those that a new name must avoid: the file's own, and those of its headers."""
    written = {word.text for line in file.words.values() for word in line}
    return written | {token.value for token in span.source.tokens}
