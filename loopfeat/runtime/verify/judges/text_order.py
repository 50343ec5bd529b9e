"""The order of a loop's reads and writes in its text, with its callees inlined."""

from collections import defaultdict
from collections.abc import Iterator

from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import children

# A node's place in its function, after the places of the calls that lead to it.
Position = tuple[int, ...]
_MOST_NODES = 100_000


def positions_in(loop: ir.Loop) -> dict[ir.Node, list[Position]]:
    """A callee's node has one for each call. Empty if the text has no end, or is too long."""
    found: dict[ir.Node, list[Position]] = defaultdict(list)
    pending: list[tuple[ir.Node, Position, tuple[ir.Function, ...]]] = [(loop, (), ())]
    budget = _MOST_NODES
    while pending:
        root, calls, callers = pending.pop()
        for number, node in enumerate(_as_evaluated(root)):
            found[node].append((*calls, number))
            callee = isinstance(node, ir.Call) and node.function and node.function.definition
            if (budget := budget - 1) < 0 or callee in callers:
                return {}
            if callee:
                pending.append((callee.body, (*calls, number), (*callers, callee)))
    return found


def _as_evaluated(root: ir.Node) -> Iterator[ir.Node]:
    """Operands come before what is done with them."""
    backwards, stack = [], [root]
    while stack:
        backwards.append(node := stack.pop())
        is_do = isinstance(node, ir.Loop) and node.kind == "do"
        stack += children(node)[::-1] if is_do else children(node)
    return reversed(backwards)
