"""What an inner loop keeps while an outer one takes a step, by the definition of a stride."""

import enum
from collections.abc import Sequence

from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import outermost, repeated, walk, written_places
from loopfeat.runtime.verify.recording.gaps import uses_of_plain_index
from loopfeat.runtime.verify.syntax import index_of


class Held(enum.Enum):
    """The values are attributes of a pass."""

    INDEX = "index"
    NUMBER = "number"


def what_is_held(inner: ir.Loop, outer: ir.Loop) -> Sequence[Held]:
    """All that the text leaves possible, or nothing if a window may slide at an unknown pace."""
    index = index_of(inner)
    if index is None or inner.initialiser is None:
        return ()
    nodes = list(repeated(outer))
    roots = {outermost(place) for node in nodes for place in written_places(node)}
    changed = {root.variable for root in roots if isinstance(root, ir.Named)} - {index}
    indices = {index_of(node) for node in (outer, *nodes) if isinstance(node, ir.Loop)}
    start, test = list(walk(inner.initialiser)), list(walk(inner.test))
    chooses = any(isinstance(node, ir.Conditional | ir.Call) for node in start)
    if index not in _named(start) or chooses or (_named(start) & changed) - indices:
        return ()
    if _is_direct(start) and _named(start).isdisjoint(changed):
        return (Held.NUMBER,)
    has_fixed_end = _is_direct(test) and _named(test).isdisjoint(changed)
    is_counted = (
        uses_of_plain_index(inner)
        and isinstance(index.type, types.IntType)
        and index.type.holds(types.INT)
        and getattr(inner.test, "operator", "") in ("<", "<=", ">", ">=")
    )
    is_sure = is_counted and has_fixed_end and _is_direct(start)
    return (Held.INDEX,) if is_sure else (Held.INDEX, Held.NUMBER)


def _named(nodes: Sequence[ir.Node]) -> set[ir.Variable]:
    return {node.variable for node in nodes if isinstance(node, ir.Named)}


def _is_direct(nodes: Sequence[ir.Node]) -> bool:
    """Whether it is signed arithmetic on variables, with nothing from memory."""
    return all(
        not isinstance(node, ir.Call | ir.Pointee | ir.Element | ir.Member)
        and (not isinstance(node, ir.Expr) or getattr(node.type, "signed", False))
        for node in nodes
    )
