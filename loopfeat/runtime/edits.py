"""Changing preprocessed text, at its tokens. No line of the user's changes its number."""

from math import inf

from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.source import Span


class Edits:
    """Add wrappers from the outside in: of two around the same tokens, the first is the outer."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Where each starts, its rank among those that start there, where it ends, and its text.
        self.changes: list[tuple[int, float, int, str]] = []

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

    def wrap_construct(self, pragma: Pragma, span: Span, before: str, after: str) -> None:
        """Around a statement with this one of its pragmas, and those that follow it."""
        assert pragma.offset is not None
        self._open(pragma.offset, before + "\n")
        self._close(span, after)

    def replace(self, span: Span, text: str) -> None:
        """Token by token, so that the line ends and line markers between them stay."""
        for index in range(span.first, span.last + 1):
            new = f" {text} " if index == span.first else ""
            self.replace_between(span.source.offset(index), span.source.end_offset(index), new)

    def replace_pragma(self, pragma: Pragma, text: str) -> None:
        """`text` takes the place of its whole line."""
        assert pragma.offset is not None
        self.replace_between(pragma.offset, self.text.index("\n", pragma.offset), text)

    def replace_between(self, start: int, end: int, text: str) -> None:
        self.changes.append((start, inf, end, text))

    def applied(self, prelude: str = "") -> str:
        """The prelude comes after the first line marker, which names the file."""
        parts, done = [], 0
        for start, _, end, text in sorted(self.changes):
            if start < done:
                raise ValueError(f"two edits overlap at {self.text[start:done]!r}")
            parts += [self.text[done:start], text]
            done = end
        first, _, rest = "".join([*parts, self.text[done:]]).partition("\n")
        return f"{first}\n{prelude}\n{first}\n{rest}"

    def _open(self, offset: int, text: str) -> None:
        # A directive's `#` must stay in the first column.
        spaced = f" {text}" if text.endswith("\n") else f" {text} "
        self.changes.append((offset, len(self.changes) + 1, offset, spaced))

    def _close(self, span: Span, text: str) -> None:
        end = span.source.end_offset(span.last)
        self.changes.append((end, -len(self.changes), end, f" {text} "))
