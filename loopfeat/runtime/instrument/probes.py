"""The one walk that puts probes into a file."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import children, walk
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.program import Translation


class Probes(ABC):
    """Those of one kind in one function. It is shown each node, parents first."""

    rewrites_expressions = True

    @abstractmethod
    def insert(self, node: ir.Node) -> None: ...


# Of two probes around one node, the earlier is the outer.
Probed = tuple[ir.Function, Sequence[Probes]]
Plan = Callable[[Translation, Edits], Iterable[Probed]]


def instrument(translation: Translation, plan: Plan) -> Edits:
    edits = Edits(translation.text)
    for function, probes in plan(translation, edits):
        body = function.body
        nodes = walk(body)
        if any(each.rewrites_expressions for each in probes):
            nodes = (node for node in rewritable(body) if node.span.first >= body.span.first)
        for node in nodes:
            for each in probes:
                each.insert(node)
    return edits


def rewritable(root: ir.Node, without: Collection[ir.Node] = ()) -> Iterator[ir.Node]:
    """Parents first, and nothing that must stay as it is written."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node in without or isinstance(node, ir.Assembly):
            continue
        yield node
        if isinstance(node, ir.Declare):
            stack += [node.value] if node.value else []
        elif not (isinstance(node, ir.Call) and node.callee.span.text.endswith("_va_start")):
            stack += children(node)[::-1]
