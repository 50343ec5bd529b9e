"""The shape of a nest as it is written. The loops of callees are no part of it."""

from collections.abc import Iterator

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import goes_through_memory, walk


def statements_of(statement: ir.Statement | None) -> Iterator[ir.Statement]:
    """Without the braces, pragmas and bare declarations, which do nothing."""
    match statement:
        case ir.Block():
            for inner in statement.statements:
                yield from statements_of(inner)
        case ir.Directed():
            yield from statements_of(statement.body)
        case None | ir.Declare(value=None):
            pass
        case _:
            yield statement


def inner_loops(frame: LoopFrame) -> list[LoopFrame]:
    return [child for child in frame.children if child.calls == frame.calls]


def height(frame: LoopFrame) -> int:
    return 1 + max(map(height, inner_loops(frame)), default=0)


def band(frame: LoopFrame) -> list[LoopFrame]:
    """The loop, the loop that is its whole body, and so on."""
    frames = [frame]
    for outer in frames:
        inner = inner_loops(outer)
        if len(inner) == 1 and list(statements_of(outer.node.body)) == [inner[0].node]:
            frames += inner
    return frames


def is_perfect(frame: LoopFrame) -> bool:
    return not inner_loops(band(frame)[-1])


def conditional_stores(loop: ir.Loop) -> int:
    """Those in its body that lie in an arm of an `if`, a `switch`, `?:`, `&&` or `||`."""
    arms: list[ir.Node | None] = []
    for node in walk(loop.body):
        if isinstance(node, (ir.If, ir.Conditional)):
            arms += [node.if_true, node.if_false]
        elif isinstance(node, (ir.Switch, ir.Logical)):
            arms.append(node.body if isinstance(node, ir.Switch) else node.right)
    stores = {node for node in walk(*arms) if isinstance(node, (ir.Assign, ir.Update))}
    return sum(goes_through_memory(store.place) for store in stores)
