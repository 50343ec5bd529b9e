"""A loop's iterations: in one execution of it, and in one call of its function."""

from functools import lru_cache

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.sizes.executions import Executions
from loopfeat.analysis.sizes.naming import is_readable
from loopfeat.analysis.sizes.size import Size
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import FALSE, ZERO, Cond, Derived, Poly, Role, Symbol
from loopfeat.polyhedra.writer import Region


def tidied(value: Poly, loop: LoopFrame, executions: Executions) -> Poly:
    """Take the branches that hold wherever the loop runs on ordinary sizes."""
    if all(isinstance(atom, Symbol) for atom in value.atoms) or not is_readable(value):
        return value
    return solver.simplified(value, _while_running(loop, value, executions))


def _while_running(loop: LoopFrame, value: Poly, executions: Executions) -> list[Cond]:
    """The loop is reached now, and runs at some time, though perhaps not now."""
    outer, elsewhere = _reached_and_running(loop, executions)
    natural = fn.natural_sizes(value.symbols - loop.signed) + _natural_products(value)
    for facts in ([*outer, *elsewhere, *natural], [*outer, *elsewhere], outer):
        if solver.may_hold(facts):
            return facts
    return []


@lru_cache(maxsize=64)
def _reached_and_running(loop: LoopFrame, executions: Executions) -> tuple[list[Cond], list[Cond]]:
    bind = executions.names.bind
    enclosing = {frame.counter: frame.counter.primed.poly for frame in loop.chain}
    elsewhere = [fn.substitute_in(bind(c), enclosing) for c in loop.body_guard]
    return [bind(c) for c in loop.outer_guard], elsewhere


def _natural_products(value: Poly) -> list[Cond]:
    products = [
        m
        for m in value.terms
        if len(m) > 1 and all(isinstance(a, Symbol) and not a.depth for a in m)
    ]
    facts = [fn.at_least(Poly({product: 1}), 0) for product in products]
    for atom in value.atoms:
        for operand in atom.operands if isinstance(atom, Derived) else ():
            facts += _natural_products(operand)
    return facts


def per_execution(loop: LoopFrame, executions: Executions) -> Size:
    names = executions.names
    trips = executions.trips(loop)
    if trips is None:
        return Size(names.unknown(loop.node.id), is_exact=False)
    entry = names.bind(fn.all_of(loop.trips.entry))
    if entry == FALSE:
        return Size(ZERO)
    is_exact = loop.trips.is_complete and not loop.may_leave_early
    if any(s.depth > 0 and s.role in (Role.VALUE, Role.TRUTH) for s in entry.symbols):
        # Data that changes in an outer loop decides whether it runs.
        is_exact = False
    if entry.depth > 0 and not loop.trips.implied:
        trips = fn.select(entry, trips, ZERO)
    elif not all(
        s.name for s in entry.symbols if s.depth == 0
    ) or not entry.symbols <= trips.symbols | _counters(loop):
        is_exact = False
    if trips.is_constant or (trips.depth > 0 and not loop.trips.implied):
        trips = fn.maximum(ZERO, trips)
    named = names.in_indices(tidied(trips, loop, executions), loop.parent)
    return Size(named, is_exact) if named else Size(names.unknown(loop.node.id), is_exact=False)


def _counters(loop: LoopFrame) -> frozenset[object]:
    return frozenset(frame.counter for frame in loop.chain)


def per_call(loop: LoopFrame, executions: Executions) -> Size:
    domain = executions.domain(loop.body_guard, loop.chain)
    sizes = frozenset().union(*[c.symbols for c in domain.conditions if c.depth > 0])
    for condition in loop.chain[0].outer_guard:
        executions.restrict(domain, condition, 1)
    # A condition on something that is no size may be false for all that the formula can tell.
    is_conditional = any(not condition.symbols <= sizes for condition in domain.conditions)
    context = [domain.as_context, *[Region((fact,)) for fact in fn.natural_sizes(sizes)]]
    size = executions.of(domain, context)
    value = tidied(size.value, loop, executions)
    if not is_readable(value):
        return Size(executions.names.unknown(loop.node.id + "_total"))
    if any(frame.may_repeat for frame in loop.chain):
        value *= executions.names.unknown(loop.chain[0].node.id + "_executions")
    return Size(value, value == ZERO or (size.is_exact and not is_conditional))
