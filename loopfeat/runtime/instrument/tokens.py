"""Finding the places for probes that the IR's spans do not give, by the tokens."""

from itertools import accumulate

from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span

_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def token_at(span: Span, index: int) -> Span:
    return Span(span.source, index, index)


def balanced(span: Span) -> Span:
    """A span may start or end inside the parentheses of its first or last operand."""
    depth = lowest = 0
    for token in span.tokens:
        depth += _NESTING.get(token.value, 0)
        lowest = min(lowest, depth)
    tokens, first, last = span.source.tokens, span.first, span.last
    unopened, unclosed = -lowest, depth - lowest
    while unopened:
        first -= 1
        unopened -= _NESTING.get(tokens[first].value, 0)
    while unclosed:
        last += 1
        unclosed += _NESTING.get(tokens[last].value, 0)
    return Span(span.source, first, last)


def with_colon(label: Span) -> Span:
    tokens, last, open_conditions = label.source.tokens, label.first, 0
    while open_conditions >= 0:
        last += 1
        open_conditions += (tokens[last].value == "?") - (tokens[last].value == ":")
    return label._replace(last=last)


def condition_of(loop: ir.Loop) -> Span:
    """By its tokens, which may be none, as the IR's test may be folded."""
    span, body = loop.span, loop.body.span
    if loop.kind == "do":
        tail = span._replace(first=body.last + 2)
        return span._replace(first=tail.first + 1, last=(next_outer(tail, ")") or 0) - 1)
    closing = next_outer(span._replace(first=span.first + 1, last=body.first), ")") or 0
    header = span._replace(first=span.first + 2, last=closing - 1)
    if loop.kind == "while":
        return header
    start = next_outer(header, ";") or 0
    return span._replace(first=start + 1, last=(next_outer(header, ";", after=start) or 0) - 1)


def next_outer(span: Span, value: str, after: int = -1) -> int | None:
    """The position of the first such token that leaves no bracket of the span open."""
    tokens = span.tokens
    depths = accumulate(_NESTING.get(token.value, 0) for token in tokens)
    outer = (token for token, depth in zip(tokens, depths, strict=True) if not depth)
    return next((t.index for t in outer if t.value == value and t.index > after), None)
