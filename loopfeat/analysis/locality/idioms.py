"""The idiom that an innermost loop is an instance of. docs/columns-body.md defines each."""

from collections import defaultdict

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.locality.strides import Stride, strides_by_access
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.shape.nests import statements_of
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import children, goes_through_memory, walk, without_conversions

_MOVING = (Stride.UNIT, Stride.CONSTANT)
_POINTS_OF_A_STENCIL = 3


def idiom_of(loop: LoopAnalysis) -> str:
    """The first that fits."""
    frame, strides = loop.frame, strides_by_access(loop.frame)
    stores = [access for access in strides if access.is_write]
    loads = [access for access in strides if not access.is_write]
    moving_loads = [access for access in loads if strides[access] is not Stride.ZERO]
    if moving_loads and not stores and (frame.exits or _tests_memory(loop.node, moving_loads)):
        return "search"
    for name, accesses in (("scatter", stores), ("gather", loads)):
        if any(strides[access] is Stride.IRREGULAR and _is_indirect(access) for access in accesses):
            return name
    only = _only_assignment(loop.node)
    if isinstance(only, ir.Assign) and len(stores) == 1 and strides[stores[0]] in _MOVING:
        value = without_conversions(only.value)
        if isinstance(value, ir.Load) and any(
            a.place is value.place and strides[a] in _MOVING for a in loads
        ):
            return "copy"
        if not moving_loads and _is_steady(value, loop):
            return "fill"
    sums = [sharing for sharing in loop.verdict.sharings if sharing.operator == "+"]
    if (
        only
        and len(sums) == 1
        and _multiplies_two(only, [a for a in loads if strides[a] in _MOVING])
    ):
        return "dot_product"
    if any(strides[store] in _MOVING for store in stores) and _has_neighbours(loads, strides):
        return "stencil"
    return "other"


def _tests_memory(loop: ir.Loop, loads: list[Access]) -> bool:
    tested = set(walk(loop.test))
    return any(access.place in tested for access in loads)


def _is_indirect(access: Access) -> bool:
    """Whether its address is computed from a load, in its own subscript or through a local."""
    place = access.place
    parts = walk(*children(place)) if place else ()
    loads_index = any(isinstance(n, ir.Load) and goes_through_memory(n.place) for n in parts)
    loaded = {
        symbol
        for other in access.loop.accesses
        if other.is_memory and not other.is_write
        for symbol in getattr(other.value, "symbols", ())
        if symbol.depth >= access.loop.depth and symbol is not access.loop.counter
    }
    return loads_index or not loaded.isdisjoint(access.address.offset.symbols)


def _only_assignment(loop: ir.Loop) -> ir.Assign | ir.Update | None:
    match list(statements_of(loop.body)):
        case [ir.Evaluate(expression=ir.Assign() | ir.Update() as only)]:
            return only
    return None


def _is_steady(value: ir.Expr, loop: LoopAnalysis) -> bool:
    assigned = loop.program.facts.effects.of_loop(loop.node).assigned
    return not any(
        isinstance(node, ir.Call) or (isinstance(node, ir.Named) and node.variable in assigned)
        for node in walk(value)
    )


def _multiplies_two(statement: ir.Assign | ir.Update, loads: list[Access]) -> bool:
    places = {access.place for access in loads}
    return any(
        isinstance(node, ir.Binary)
        and node.operator == "*"
        and all(not places.isdisjoint(walk(side)) for side in (node.left, node.right))
        for node in walk(statement)
    )


def _has_neighbours(loads: list[Access], strides: dict[Access, Stride]) -> bool:
    """Whether one array is read at three places that keep their distances as the loop moves."""
    offsets = defaultdict(set)
    for access in loads:
        if strides[access] in _MOVING:
            offset = access.address.offset
            moving = offset.powers_of(access.loop.counter) or []
            offsets[access.address.base.name, *moving[1:]].add((access.address.base, offset))
    return any(len(own) >= _POINTS_OF_A_STENCIL for own in offsets.values())
