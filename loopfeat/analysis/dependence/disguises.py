"""Dependences that are real, but that a reduction, induction or private copy might yet remove.

    for (i...) s = s + a[i] + s * a[i];   // the order does not matter, though no operator says so

`serial` means proven, so a loop with no other obstacle is `unknown`. This only ever takes a proof
away, and makes no loop free.
"""

from collections.abc import Sequence

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.dependence.set_verdicts import SetVerdict
from loopfeat.analysis.dependence.swapping import Recurrence, depends_on_order
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import same_code, walk

_SCALING = frozenset(["*", "/", "<<", ">>"])
_MIXING = frozenset(["+", "-", "^"])


def disguise_of(alias_set: SetVerdict, others: Sequence[SetVerdict]) -> str:
    """What it may be, or nothing if its dependences are sure to stand."""
    scope = alias_set.iterations.scope
    involved = list(dict.fromkeys(a for d in alias_set.dependences for a in (d.source, d.sink)))
    writes = [access for access in involved if access.is_write]
    reads = [access for access in involved if not access.is_write]
    if not all(access.place for access in involved):
        return ""
    updates = _updates(alias_set, writes)
    if not reads:
        values = [getattr(update, "value", None) for update in updates]
        numbers = {v.value if isinstance(v, ir.Constant) else None for v in values}
        is_flag = len(updates) == len(writes) and len(numbers) == 1 and None not in numbers
        is_flag = is_flag and not any(map(scope.is_unconditional, writes))
        return "every iteration that writes it stores the same value" if is_flag else ""
    if all(_may_be_written_first(read, writes, alias_set) for read in reads):
        return "it may be a temporary, written under the condition that it is read under"
    places = {m.coordinates for m in alias_set.alias_set.members if m.access in involved}
    type_ = next(access.place.type for access in involved if access.place)
    if isinstance(type_, types.UnknownType):
        return "its type is not known, so it may be an induction variable or a reduction"
    if len(places) > 1 or isinstance(type_, (types.PointerType, types.RecordType)):
        return ""
    if not _takes_data(alias_set, updates):
        is_integer = isinstance(type_, types.IntType)
        return "it may be an induction variable" if is_integer and _is_plain(updates) else ""
    accesses = scope.accesses
    written = {access.address.base for access in accesses if access.is_write}
    temporary = [
        access
        for other in others
        if other.is_local or (other.sharing and other.sharing.role != "reduction")
        for access in other.accesses
    ]
    steady = [
        a for a in accesses if a.address.base not in written and a.address.depth < scope.depth
    ]
    recurrence = Recurrence(scope.frame.node, type_, *map(_places, (involved, steady, temporary)))
    return "" if depends_on_order(recurrence) else "it may be a reduction of a form not recognised"


def _places(accesses: list[Access]) -> set[ir.Place]:
    return {access.place for access in accesses if access.place}


def _updates(alias_set: SetVerdict, writes: list[Access]) -> list[ir.Assign | ir.Update]:
    """Those in callees that are called by name, too."""
    callees = [c.function.definition for w in writes for c in w.calls[-1:] if c.function]
    loop, updates_in = alias_set.iterations.scope.frame.node, alias_set.facts.updates_in
    roots = [loop.test, loop.body, loop.step, *dict.fromkeys(f.body for f in callees if f)]
    places = _places(writes)
    found = [node for root in roots for node in updates_in(root) if node.place in places]
    return list(dict.fromkeys(found))


def _may_be_written_first(read: Access, writes: list[Access], alias_set: SetVerdict) -> bool:
    """Two conditions on data may well be one, as in `if (x > 0) t = ...; if (x > 0) use(t);`."""
    is_unconditional = alias_set.iterations.scope.is_unconditional
    return not is_unconditional(read) and any(
        write.order < read.order and write.guard != read.guard and not is_unconditional(write)
        for write in writes
    )


def _takes_data(alias_set: SetVerdict, updates: list[ir.Assign | ir.Update]) -> bool:
    """Whether what is written, or whether it is, differs with more than the iteration's number."""
    scope = alias_set.iterations.scope
    frame, own = scope.frame, _places(alias_set.accesses)
    if not all(scope.is_unconditional(access) for access in alias_set.accesses if access.is_write):
        return True
    operands = set(walk(*map(_operand, updates)))
    written = {access.address.base for access in scope.accesses if access.is_write}
    indices_are_data = not updates or isinstance(updates[0].type, types.FloatType)
    return any(isinstance(node, ir.Call) and _is_visible(node) for node in operands) or any(
        access.place in operands - own
        and (indices_are_data or access.scalar not in frame.inductions)
        and (access.address.base in written or access.address.depth >= scope.depth)
        for access in scope.accesses
    )


def _operand(update: ir.Assign | ir.Update) -> ir.Expr:
    return update.value if isinstance(update, ir.Assign) else update.operand


def _is_visible(call: ir.Call) -> bool:
    return call.function is not None and call.function.definition is not None


def _is_plain(updates: list[ir.Assign | ir.Update]) -> bool:
    """A counter, a toggle or a power has a closed form. A hash or a chain of links has none."""
    nodes = [*updates, *walk(*map(_operand, updates))]
    operators = {getattr(node, "operator", "") for node in nodes}
    own = [update.place for update in updates]
    is_looked_up = any(
        isinstance(node, ir.Call)
        or (
            isinstance(node, (ir.Pointee, ir.Element))
            and not any(same_code(node, place) for place in own)
        )
        for node in nodes
    )
    return not is_looked_up and not (operators & _SCALING and operators & _MIXING)
