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
class Placed:
    coord: Span


@dataclass(slots=True)
class Unparsed(Placed):
    """Tokens that were skipped, and the block that follows them if there is one."""

    why: str
    body: AstNode | None = None


@dataclass(slots=True)
class Asm(Placed):
    outputs: list[AstNode]
    inputs: list[AstNode]
    labels: list[str]


@dataclass(slots=True)
class Range(Placed):
    """`low ... high`, in a case label or a designator."""

    low: AstNode
    high: AstNode


@dataclass(slots=True)
class CaseLabel(Placed):
    values: Range | None


@dataclass(slots=True)
class NamedLabel(Placed):
    name: str


@dataclass(slots=True)
class Labelled(Placed):
    labels: list[CaseLabel | NamedLabel]
    statement: AstNode | None


@dataclass(slots=True)
class LocalLabels(Placed):
    names: list[str]


@dataclass(slots=True)
class LabelAddress(Placed):
    name: str


@dataclass(slots=True)
class ComputedGoto(Placed):
    target: AstNode


@dataclass(slots=True)
class ExpressionStatement(Placed):
    expression: AstNode


@dataclass(slots=True)
class Declarations(Placed):
    items: list[AstNode]


class SyntaxProblem(Exception):
    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.span = span
        self.message = message
