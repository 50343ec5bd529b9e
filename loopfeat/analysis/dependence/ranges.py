"""The range test, for subscripts that are not affine, such as those of a packed triangle.

    for (i...) for (j = 0; j <= i; j++) a[i*(i + 1)/2 + j] = 0;

Let lo(k) and hi(k) bound a subscript within iteration k. If the source's hi(k) is below the sink's
lo(k + 1), and that lo never falls, then no later sink can meet the source. Likewise downwards.
Each step needs a proof; without one, the conflict stands.
"""

from loopfeat.analysis.access_info import Guard, LoopFrame
from loopfeat.analysis.accesses.alias_sets import IndexedReference
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ONE, Poly


def never_catches_up(source: IndexedReference, sink: IndexedReference, scope: LoopScope) -> bool:
    curved = [
        (one, other)
        for one, other in zip(source.coordinates, sink.coordinates, strict=True)
        if not (fn.is_affine(one, scope.depth) and fn.is_affine(other, scope.depth))
    ]
    if not curved or not all(m.span == ONE and _is_in_bodies(m, scope) for m in (source, sink)):
        return False
    for one, other in curved:
        for sign in (1, -1):
            highest = _greatest(one * sign, source.access.loop, scope)
            negated_lowest = highest and _greatest(other * -sign, sink.access.loop, scope)
            if highest and negated_lowest and _stays_below(highest, -negated_lowest, scope):
                return True
    return False


def _is_in_bodies(member: IndexedReference, scope: LoopScope) -> bool:
    """A loop's test runs once more than its bounds allow."""
    access = member.access
    loops = access.loop.chain[scope.depth - 1 :]
    return all(access.guard[: len(loop.body_guard)] == loop.body_guard for loop in loops)


def _next(value: Poly, loop: LoopFrame) -> Poly:
    return fn.substitute(value, {loop.counter: loop.counter.poly + 1})


def _with_next(loop: LoopFrame, facts: Guard) -> Guard:
    """What is known in an iteration that is not the last."""
    following = {loop.counter: loop.counter.poly + 1}
    return (*facts, *[fn.substitute_in(bound, following) for bound in loop.trips.bounds])


def _greatest(value: Poly, innermost: LoopFrame, scope: LoopScope) -> Poly | None:
    """An upper bound within one iteration of the scope's loop."""
    if (value, innermost) not in scope.greatest:
        scope.greatest[value, innermost] = _at_greatest(value, innermost, scope)
    return scope.greatest[value, innermost]


def _at_greatest(value: Poly, innermost: LoopFrame, scope: LoopScope) -> Poly | None:
    for loop in reversed(innermost.chain[scope.depth :]):
        if loop.counter not in value.symbols:
            continue
        if any(s.depth >= loop.depth and s is not loop.counter for s in value.symbols):
            return None
        rise, facts = _next(value, loop) - value, _with_next(loop, loop.body_guard)
        if solver.proves(facts, fn.at_least(-rise, 0)):
            value = fn.substitute(value, {loop.counter: Poly.of(0)})
        elif (
            loop.trips.count
            and loop.trips.is_complete
            and solver.proves(facts, fn.at_least(rise, 0))
        ):
            value = fn.substitute(value, {loop.counter: loop.trips.count - 1})
        else:
            return None
    counter = scope.frame.counter
    return None if any(scope.varies(s) and s is not counter for s in value.symbols) else value


def _stays_below(highest: Poly, lowest: Poly, scope: LoopScope) -> bool:
    loop = scope.frame
    facts = _with_next(loop, (*scope.outer_facts, *scope.inner_guard(loop.body_guard)))
    following = _next(lowest, loop)
    return solver.proves(
        facts, fn.all_of([fn.less(highest, following), fn.at_least(following, lowest)])
    )
