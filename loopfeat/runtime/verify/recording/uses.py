"""The references that could not belong to a reduction, as something else needs their value."""

from collections.abc import Iterable, Iterator

from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import children, walk, without_conversions
from loopfeat.runtime.verify.sites import Use


def other_uses(function: ir.Function) -> dict[ir.Node, list[Use]]:
    """A load that decides on nothing but its own place's next value has an empty list."""
    nodes = list(walk(function.body))
    found: dict[ir.Node, list[Use]] = {}
    unused = {part for node in nodes for part in _discarded_by(node)}
    for node in nodes:
        if isinstance(node, ir.Assign | ir.Update) and node not in unused:
            found[node] = [Use("its running value is used")]
        elif choice := _choice(node):
            for load, uses in _deciders(*choice):
                found.setdefault(load, []).extend(uses)
    return found


def _discarded_by(node: ir.Node) -> Iterator[ir.Node]:
    pending: list[ir.Expr | None] = []
    match node:
        case ir.Evaluate():
            pending.append(node.expression)
        case ir.Loop():
            pending.append(node.step)
        case ir.Comma():
            pending.append(node.first)
        case ir.Convert(type=types.VoidType()):
            pending.append(node.operand)
    while pending:
        match part := pending.pop():
            case ir.Comma():
                pending.append(part.second)
            case ir.Logical():
                pending.append(part.right)
            case ir.Conditional():
                pending += [part.if_true, part.if_false]
            case ir.Convert():
                pending.append(part.operand)
            case ir.StatementExpr():
                pending.append(part.result)
            case ir.Expr():
                yield part


def _choice(node: ir.Node) -> tuple[ir.Expr, Iterable[ir.Node]] | None:
    """A condition, and the nodes that run or not by it."""
    match node:
        case ir.If() | ir.Conditional():
            return node.condition, walk(node.if_true, node.if_false)
        case ir.Logical():
            return node.left, walk(node.right)
        case ir.Switch():
            return node.selector, walk(node.body)
        case ir.Loop(test=ir.Expr() as test):
            return test, walk(node.body, node.step)
    return None


def _deciders(
    condition: ir.Expr, guarded: Iterable[ir.Node]
) -> Iterator[tuple[ir.Node, list[Use]]]:
    """Loads alone may run in any case, and so may what the condition has itself computed."""
    hazards = [node for node in guarded if _is_hazard(node)]
    if not hazards:
        return
    tested = list(_deciding(condition))
    computed = {node.span.text for node in tested if _is_hazard(node)}
    for load in tested:
        if isinstance(load, ir.Load):
            own, uses = load.place.span.text, []
            for hazard in hazards:
                is_update = isinstance(hazard, ir.Assign | ir.Update) and (
                    hazard.place.span.text == own
                )
                if not is_update and (text := hazard.span.text) not in computed:
                    uses.append(Use(f"its value decides whether `{text}` runs", hazard))
            yield load, uses


def _deciding(node: ir.Node | None) -> Iterator[ir.Node]:
    """The nodes of a condition, without those that only run before its value is found."""
    if isinstance(node, ir.Comma | ir.StatementExpr):
        yield from _deciding(node.second if isinstance(node, ir.Comma) else node.result)
    elif node is not None:
        yield node
        for part in children(node):
            yield from _deciding(part)


def _is_hazard(node: ir.Node) -> bool:
    """Whether running it once more could change something, or trap."""
    if isinstance(node, ir.Binary) and node.operator in ("/", "%"):
        is_fixed = isinstance(without_conversions(node.right), ir.Constant)
        return isinstance(node.type, types.IntType) and not is_fixed
    return isinstance(node, ir.Assign | ir.Update | ir.Jump)
