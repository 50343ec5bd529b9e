"""Syntax that pycparser has no node for. As on its own nodes, `coord` holds a span."""

from typing import Any

from loopfeat.declaring import entity
from loopfeat.ir.source import Span

# pycparser ships no types.
AstNode = Any
# Stands for an attribute that may change a layout, in a way that is not followed.
FOREIGN_LAYOUT = "foreign layout"
# The same for one that can change only an alignment, which no variable's own size depends on.
FOREIGN_ALIGNMENT = "foreign alignment"
# `aligned` after a star sets the alignment of that pointer type, and may lower it.
POINTER_ALIGNMENT = "pointer alignment"


@entity
class Attribute:
    name: str
    argument: AstNode | None
    # Where it stands, if its meaning is not known.
    unknown_at: Span | None = None


@entity
class Placed:
    coord: Span


@entity
class Unparsed(Placed):
    """Tokens that were skipped, and the block that follows them if there is one."""

    why: str
    body: AstNode | None = None


@entity
class Asm(Placed):
    outputs: list[AstNode]
    inputs: list[AstNode]
    labels: list[str]


@entity
class Range(Placed):
    """`low ... high`, in a case label or a designator."""

    low: AstNode
    high: AstNode


@entity
class CaseLabel(Placed):
    values: Range | None


@entity
class NamedLabel(Placed):
    name: str


@entity
class Labelled(Placed):
    labels: list[CaseLabel | NamedLabel]
    statement: AstNode | None


@entity
class LocalLabels(Placed):
    names: list[str]


@entity
class LabelAddress(Placed):
    name: str


@entity
class ComputedGoto(Placed):
    target: AstNode


@entity
class ExpressionStatement(Placed):
    expression: AstNode


@entity
class Declarations(Placed):
    items: list[AstNode]


class SyntaxProblem(Exception):
    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.span = span
        self.message = message
