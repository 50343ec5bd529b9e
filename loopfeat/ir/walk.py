"""Walking and comparing the IR, without recursion."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from loopfeat.ir import nodes as ir
from loopfeat.ir.nodes import Node

_CHILDREN: dict[type, Callable[[Any], tuple[Node | None, ...]]] = {
    ir.Pointee: lambda n: (n.pointer, n.index),
    ir.Element: lambda n: (n.array, n.index),
    ir.Member: lambda n: (n.record,),
    ir.Temporary: lambda n: (n.value,),
    ir.Load: lambda n: (n.place,),
    ir.AddressOf: lambda n: (n.place,),
    ir.Convert: lambda n: (n.operand,),
    ir.Unary: lambda n: (n.operand,),
    ir.Binary: lambda n: (n.left, n.right),
    ir.Logical: lambda n: (n.left, n.right),
    ir.Conditional: lambda n: (n.condition, n.if_true, n.if_false),
    ir.Assign: lambda n: (n.place, n.value),
    ir.Update: lambda n: (n.place, n.operand),
    ir.Call: lambda n: (n.callee, *n.arguments),
    ir.Comma: lambda n: (n.first, n.second),
    ir.Braced: lambda n: n.items,
    ir.StatementExpr: lambda n: (n.body, n.result),
    ir.Assembly: lambda n: (*n.outputs, *n.inputs),
    ir.Block: lambda n: n.statements,
    ir.Once: lambda n: (n.body,),
    ir.Directed: lambda n: (n.body,),
    ir.Declare: lambda n: (n.place, n.value),
    ir.Evaluate: lambda n: (n.expression,),
    ir.If: lambda n: (n.condition, n.if_true, n.if_false),
    ir.Loop: lambda n: (n.initialiser, n.test, n.body, n.step),
    ir.Switch: lambda n: (n.selector, n.body),
    ir.Goto: lambda n: (n.target,) if isinstance(n.target, ir.Expr) else (),
    ir.Return: lambda n: (n.value,),
    ir.UnderUnreadable: lambda n: (n.head, n.body),
}

_PARTS = (ir.Element, ir.Member)
_INDEXED = (ir.Pointee, ir.Element)
_WRITING = (ir.Assign, ir.Update, ir.Declare)


def children(node: Node) -> list[Node]:
    getter = _CHILDREN.get(type(node))
    return [child for child in getter(node) if child is not None] if getter else []


def walk(*roots: Node | None) -> Iterator[Node]:
    """Every node at or below the roots, parents first, in source order."""
    nodes: list[Node] = []
    for root in roots:
        if isinstance(root, ir.Statement):
            nodes += _listed(root)
            continue
        stack: list[Node | None] = [root]
        while stack:
            if (node := stack.pop()) is not None:
                nodes.append(node)
                if getter := _CHILDREN.get(type(node)):
                    stack += getter(node)[::-1]
    return iter(nodes)


def _listed(root: ir.Statement) -> list[Node]:
    """Each loop of a nest is walked many times, so one pass notes where every statement lies."""
    nodes: list[Node] = []
    stack: list[Node | tuple[ir.Statement, int] | None] = [] if root.listed else [root]
    while stack:
        node = stack.pop()
        if isinstance(node, tuple):
            node[0].listed[:] = [(nodes, node[1], len(nodes))]
        elif node is not None:
            if isinstance(node, ir.Statement):
                stack.append((node, len(nodes)))
            nodes.append(node)
            if getter := _CHILDREN.get(type(node)):
                stack += getter(node)[::-1]
    ((nodes, start, end),) = root.listed
    return nodes[start:end]


def repeated(loop: ir.Loop) -> Iterator[Node]:
    """The nodes that a loop repeats: all but its initialiser."""
    return walk(loop.test, loop.body, loop.step)


def without_conversions(expression: ir.Expr) -> ir.Expr:
    while isinstance(expression, ir.Convert):
        expression = expression.operand
    return expression


def as_written(expression: ir.Expr) -> ir.Expr:
    """The expression without the conversions that C applies to it by itself."""
    while isinstance(expression, ir.Convert) and not expression.is_cast:
        expression = expression.operand
    return expression


def is_string(expression: ir.Expr) -> bool:
    value = without_conversions(expression)
    place = value.place if isinstance(value, ir.AddressOf) else None
    return isinstance(place, ir.Temporary) and place.value is None


def loaded_variable(expression: ir.Expr) -> ir.Variable | None:
    if isinstance(expression, ir.Load) and isinstance(expression.place, ir.Named):
        return expression.place.variable
    return None


def outermost(place: ir.Place) -> ir.Place:
    """The variable, temporary or pointee that a place is a part of."""
    while isinstance(place, _PARTS):
        place = place.array if isinstance(place, ir.Element) else place.record
    return place


def goes_through_memory(place: ir.Place) -> bool:
    """Whether a place is reached by `[]`, `*` or `->`."""
    while isinstance(place, ir.Member):
        place = place.record
    return isinstance(place, _INDEXED)


def written_places(node: Node) -> tuple[ir.Place, ...]:
    if isinstance(node, _WRITING):
        return (node.place,)
    return node.outputs if isinstance(node, ir.Assembly) else ()


def _label(node: Node) -> object:
    match node:
        case ir.Named() | ir.Temporary():
            return node.variable
        case ir.Member():
            return node.field
        case ir.Constant():
            return node if node.value is None else (repr(node.value), node.type)
        case ir.FunctionAddress():
            return node.function
        case ir.Unary() | ir.Binary() | ir.Logical():
            return node.operator
        case ir.Convert() | ir.AddressOf():
            return node.type
        case ir.Call():
            return len(node.arguments)
        case ir.SizeOf():
            return node.measured
        case ir.Pointee() | ir.Element() | ir.Load() | ir.Conditional():
            return None
    return node


def same_code(first: Node, second: Node, renamed: Mapping[object, object] | None = None) -> bool:
    """Whether two expressions or places are spelled alike and assign nothing.

    `renamed` gives the variables that stand in the second for those of the first.
    """
    for a, b in zip(walk(first), walk(second), strict=False):
        label = _label(a)
        if type(a) is not type(b) or (renamed.get(label, label) if renamed else label) != _label(b):
            return False
    return True
