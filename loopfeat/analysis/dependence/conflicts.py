"""The pairs of accesses in one alias set that may touch the same cell in different iterations.

    for (i = 0; i < n; i++) a[i + 2] = a[i];   // i + 2 = i' and i < i' has a solution

A pair conflicts if f(k) = g(k') and k < k' can hold where both are reached. It is dropped only if
that is shown to have no solution. A solution that may not be real is kept, with its doubt.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache

from loopfeat.analysis.access_info import Guard
from loopfeat.analysis.accesses.alias_sets import AliasSet, IndexedReference
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.analysis.dependence.iterations import Copy, Iterations
from loopfeat.analysis.dependence.ranges import never_catches_up
from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ONE, Poly, Role, Symbol

# This many pairs, sifted by the cheap test, cost about as much as one question to isl.
_PAIRS_PER_QUERY = 50
# A remainder up to this is meant to go round, as in `a[i & 3]`.
_NARROW_MASK = 128


@frozen_value
class Conflict:
    """Every one of `sources` conflicts with every one of `sinks`."""

    sources: list[IndexedReference]
    sinks: list[IndexedReference]
    doubt: str
    is_conditional: bool
    collision: Guard


def alike(members: list[IndexedReference]) -> list[list[IndexedReference]]:
    groups: dict[Hashable, list[IndexedReference]] = defaultdict(list)
    for member in members:
        access = member.access
        groups[
            access.is_write, member.coordinates, member.span, member.is_whole, access.guard
        ].append(member)
    return list(groups.values())


def carried_conflicts(alias_set: AliasSet, iterations: Iterations) -> list[Conflict]:
    scope = iterations.scope
    groups = alike(alias_set.members)
    writes = [group for group in groups if group[0].access.is_write]
    forms = {id(group): _forms(group[0], scope) for group in groups}
    for column in zip(*forms.values(), strict=False):
        if column[0] is not None and column[0][0] and len(set(column)) == 1:
            return []
    iterations.spend(len(writes) * len(groups) // _PAIRS_PER_QUERY)
    conflicts = []
    for sources in groups:
        for sinks in groups if sources[0].access.is_write else writes:
            is_possible = _may_be_later(forms[id(sources)], forms[id(sinks)])
            if is_possible and (conflict := _conflict(sources, sinks, iterations)):
                conflicts.append(conflict)
    return conflicts


_Form = tuple[int, Poly] | None


def _forms(member: IndexedReference, scope: LoopScope) -> list[_Form]:
    """Each coordinate as step*k + start, where it is so simple."""
    forms = [_form(coordinate, scope.frame.counter) for coordinate in member.coordinates]
    if member.span != ONE:
        forms[-1] = None
    return forms


@lru_cache(maxsize=2_000)
def _form(coordinate: Poly, counter: Symbol) -> _Form:
    step = coordinate.terms.get((counter,), 0)
    start = coordinate - counter.poly * step
    return (step, start) if isinstance(step, int) and start.depth < counter.depth else None


def _may_be_later(source: list[_Form], sink: list[_Form]) -> bool:
    """step*k + a = step*k' + b needs k' - k = (a - b) / step to be a positive whole number."""
    for one, other in zip(source, sink, strict=True):
        if one and other and one[0] == other[0]:
            gap = (one[1] - other[1]).as_int
            if gap is not None and (gap != 0 if one[0] == 0 else gap % one[0] or gap * one[0] <= 0):
                return False
    return True


def _conflict(
    sources: list[IndexedReference], sinks: list[IndexedReference], iterations: Iterations
) -> Conflict | None:
    scope, source, sink = iterations.scope, sources[0], sinks[0]
    collision = iterations.collision(source, sink)
    iterations.spend(1 + solver.weight(collision) // 8)
    exists = iterations.answered(solver.has_point(collision))
    if exists is False or never_catches_up(source, sink, scope):
        return None
    doubt = _doubt(source, sink, scope)
    if not doubt and not (exists and solver.is_affordable(fn.conjuncts_of(collision))):
        doubt = "the test is over its work budget"
    if not doubt and _needs_wrapping(collision, scope):
        doubt = "only if a subscript wraps around"
    is_conditional = not all(scope.is_unconditional(member.access) for member in (source, sink))
    return Conflict(sources, sinks, doubt, is_conditional, collision)


def _needs_wrapping(collision: Guard, scope: LoopScope) -> bool:
    """A narrow subscript does wrap in a loop that is known to be long enough. Others may not."""
    if solver.are_plain(collision):
        return False
    wraps = [
        atom
        for atom in dict.fromkeys([wrap for c in collision for wrap in fn.wraps_in(c)])
        if atom.depth >= scope.depth and atom.operands[2].offset > _NARROW_MASK
    ]
    if wraps and all(f.trips.is_complete and not f.trips.has_proviso for f in scope.frame.nest()):
        return False
    return bool(wraps) and not solver.may_hold((*map(fn.is_in_range, wraps), *collision))


def _doubt(source: IndexedReference, sink: IndexedReference, scope: LoopScope) -> str:
    """Why a solution to the equations may not be a real collision. Imprecise, never unsound."""
    if not source.is_whole or not sink.is_whole:
        return "it is not known which bytes are touched"
    if source.access.loop.is_blurred or sink.access.loop.is_blurred:
        return "the loops' bounds are over the work budget"
    gaps = [
        _gap(a, b, scope.depth) for a, b in zip(source.coordinates, sink.coordinates, strict=True)
    ]
    gaps += [source.span, sink.span]
    symbols = frozenset().union(*[gap.symbols for gap in gaps])
    if varying := {s for s in symbols if scope.varies(s) and s.role is Role.VALUE}:
        return _origin_of(varying, scope)
    guard = [c for m in (source, sink) for c in scope.inner_guard(m.access.stated_guard)]
    if not all(fn.is_affine(gap, 0) for gap in gaps) or any(
        s.role is Role.GEOMETRIC for s in symbols
    ):
        return _stride_in_doubt(source, scope) or "a subscript is not linear in the indices"
    if not all(fn.is_affine(condition, scope.depth) for condition in guard):
        return "a condition is not affine"
    bounded = frozenset().union(*[c.symbols for c in (*guard, *scope.outer_facts)])
    if free := sorted(symbol for symbol in symbols - bounded if _is_input(symbol)):
        return f"it depends on the value of {free[0].name or 'an offset'}"
    return ""


@lru_cache(maxsize=2_000)
def _gap(earlier: Poly, later: Poly, depth: int) -> Poly:
    return earlier - Copy(depth, 1).of(later)


def _origin_of(symbols: set[Symbol], scope: LoopScope) -> str:
    if loads := [scope.first_loads[symbol] for symbol in symbols if symbol in scope.first_loads]:
        return f"a subscript depends on data, `{min(loads, key=lambda load: load.order).span.text}`"
    return "a subscript is computed in a way that is not followed"


def _stride_in_doubt(member: IndexedReference, scope: LoopScope) -> str:
    """For `y[i*inc]` and `c[i*ld + j]`."""
    counters = [loop.counter for loop in member.access.loop.chain[scope.depth - 1 :]]
    for coordinate in member.coordinates:
        used = [counter for counter in counters if counter in coordinate.symbols]
        for counter in used:
            powers = coordinate.powers_of(counter) or []
            is_stride = len(powers) == 2 and powers[1].depth < scope.depth
            names = sorted(s.name for s in powers[1].symbols if s.name) if is_stride else []
            listed = " or ".join(f"`{name}`" for name in names)
            if names and len(used) == 1:
                return f"the stride may be 0, as it depends on {listed}"
            if names:
                return f"one row may run into the next, as their distance depends on {listed}"
    return ""


def _is_input(symbol: Symbol) -> bool:
    return symbol.role in (Role.VALUE, Role.UNKNOWN_COUNT)
