"""Inserting C into preprocessed text, at its tokens. No line of the user's changes its number."""

import re

from loopfeat.ir.source import Span

_PRAGMA = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+(.*)$", re.MULTILINE)
_BINDS_TO_LOOP = re.compile(
    r"(omp|acc) [\w ]*?\b(for|simd|loop|taskloop|distribute|tile|unroll)\b(?<!simd\()"
    r"|GCC (ivdep|unroll|novector)|clang loop|(no)?unroll|ivdep|vector|simd"
)


def binds_to_loop(pragma: str) -> bool:
    """Whether nothing may stand between this pragma and its loop."""
    return _BINDS_TO_LOOP.match(" ".join(pragma.split())) is not None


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
        self._open(self._gap_before(span)[0], before)
        self._close(span, after)

    def wrap_loop(self, span: Span, before: str, after: str) -> None:
        """Around a loop with the pragmas that bind to it, and inside of any others."""
        start, end = self._gap_before(span)
        pragmas = _PRAGMA.finditer(self._text, start, end)
        if first := next((pragma for pragma in pragmas if binds_to_loop(pragma[1])), None):
            self._open(first.start(), before + "\n")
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

    def _gap_before(self, span: Span) -> tuple[int, int]:
        return span.source.end_offset(span.first - 1), span.source.offset(span.first)

    def _open(self, offset: int, text: str) -> None:
        # A directive's `#` must stay in the first column.
        spaced = f" {text}" if text.endswith("\n") else f" {text} "
        self._insertions.append((offset, len(self._insertions) + 1, spaced))

    def _close(self, span: Span, text: str) -> None:
        end = span.source.end_offset(span.last)
        self._insertions.append((end, -len(self._insertions), f" {text} "))
