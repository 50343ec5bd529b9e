"""Syntax that pycparser has no node for. As on its own nodes, `coord` holds a span."""

from dataclasses import dataclass
from typing import Any

from loopfeat.ir.source import Span

# pycparser ships no types.
AstNode = Any


@dataclass(slots=True)
class Attribute:
    name: str
    argument: AstNode | None
    # Where it stands, if its meaning is not known.
    unknown_at: Span | None = None


@dataclass(slots=True)
class Unparsed:
    """Tokens that were skipped, and the block that follows them if there is one."""

    coord: Span
    why: str
    body: AstNode | None = None


@dataclass(slots=True)
class Asm:
    coord: Span
    outputs: list[AstNode]
    inputs: list[AstNode]
    labels: list[str]


@dataclass(slots=True)
class Range:
    """`low ... high`, in a case label or a designator."""

    coord: Span
    low: AstNode
    high: AstNode


@dataclass(slots=True)
class CaseLabel:
    coord: Span
    values: Range | None


@dataclass(slots=True)
class NamedLabel:
    coord: Span
    name: str


@dataclass(slots=True)
class Labelled:
    coord: Span
    labels: list[CaseLabel | NamedLabel]
    statement: AstNode | None


@dataclass(slots=True)
class LocalLabels:
    coord: Span
    names: list[str]


@dataclass(slots=True)
class LabelAddress:
    coord: Span
    name: str


@dataclass(slots=True)
class ComputedGoto:
    coord: Span
    target: AstNode


@dataclass(slots=True)
class ExpressionStatement:
    coord: Span
    expression: AstNode


@dataclass(slots=True)
class Declarations:
    coord: Span
    items: list[AstNode]


class SyntaxProblem(Exception):
    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.span = span
        self.message = message
