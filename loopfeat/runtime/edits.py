"""Inserting C into preprocessed text, at its tokens. No line of the user's changes its number."""

from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span


class Edits:
    """Add wrappers from the outside in: of two around the same tokens, the first is the outer."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._insertions: list[tuple[int, int, str]] = []

    @property
    def is_empty(self) -> bool:
        return not self._insertions

    def wrap(self, span: Span, before: str, after: str) -> None:
        """Around an expression, or right at the first and last token of anything else."""
        self._open(span.source.offset(span.first), before)
        self._close(span, after)

    def wrap_statement(self, span: Span, before: str, after: str) -> None:
        """Around a statement with all of its pragmas."""
        self._open(span.source.end_offset(span.first - 1), before)
        self._close(span, after)

    def wrap_loop(self, loop: ir.Loop, before: str, after: str) -> None:
        """Around a loop with the pragmas that bind to it, and inside of any others."""
        span = loop.span
        end = span.source.offset(span.first)
        if first := next((pragma.offset for pragma in loop.pragmas if pragma.binds_to_loop), None):
            self._open(first, before + "\n")
            self._open(end, f"\n# {span.line}\n")
        else:
            self._open(end, before)
        self._close(span, after)

    def applied(self, prelude: str = "") -> str:
        """The prelude comes after the first line marker, which names the file."""
        pieces, done = [], 0
        for offset, _, text in sorted(self._insertions):
            pieces += [self._text[done:offset], text]
            done = offset
        first, _, rest = "".join([*pieces, self._text[done:]]).partition("\n")
        return f"{first}\n{prelude}\n{first}\n{rest}"

    def _open(self, offset: int, text: str) -> None:
        # A directive's `#` must stay in the first column.
        spaced = f" {text}" if text.endswith("\n") else f" {text} "
        self._insertions.append((offset, len(self._insertions) + 1, spaced))

    def _close(self, span: Span, text: str) -> None:
        end = span.source.end_offset(span.last)
        self._insertions.append((end, -len(self._insertions), f" {text} "))
