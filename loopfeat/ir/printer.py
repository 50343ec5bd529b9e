"""The IR as text, for tests and debugging: a statement a line, and expressions in prefix form."""

from collections.abc import Iterator, Sequence

from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import children


def function_text(function: ir.Function) -> str:
    parameters = ", ".join(parameter.name for parameter in function.parameters)
    return "\n".join([f"{function.name}({parameters})", *_lines(function.body, "  ")])


def _lines(statement: ir.Statement, indent: str) -> Iterator[str]:
    if isinstance(statement, (ir.Loop, ir.Directed)):
        yield from [f"{indent}#pragma {pragma.text}" for pragma in statement.pragmas]
    parts = children(statement)
    operands = [part for part in parts if not isinstance(part, ir.Statement)]
    yield indent + _applied(statement, operands)
    for part in parts:
        if isinstance(part, ir.Statement):
            yield from _lines(part, indent + "  ")


def node_text(node: ir.Node) -> str:
    match node:
        case ir.Named():
            return node.variable.name
        case ir.FunctionAddress():
            return node.function.name
        case ir.Constant() if node.value is not None:
            return str(node.value)
    return _applied(node, children(node))


def _applied(node: ir.Node, operands: Sequence[ir.Node]) -> str:
    head = type(node).__name__ + (f"[{detail}]" if (detail := _detail(node)) else "")
    return f"{head}({', '.join(map(node_text, operands))})" if operands else head


def _detail(node: ir.Node) -> str | None:
    match node:
        case ir.Unary() | ir.Binary() | ir.Logical() | ir.Update():
            return node.operator
        case ir.Convert():
            return getattr(node.type, "name", type(node.type).__name__)
        case ir.Member():
            return node.field.name
        case ir.Loop():
            return f"{node.kind} {node.id}"
        case ir.Label(target=target) | ir.Goto(target=ir.JumpTarget() as target):
            return target.name
        case ir.Unreadable():
            return node.why
    return None
