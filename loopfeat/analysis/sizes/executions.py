"""How often a point inside a nest of loops is reached."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod

from loopfeat.analysis.access_info import Geometric, Guard, LoopFrame
from loopfeat.analysis.sizes.naming import Names, has_name
from loopfeat.analysis.sizes.size import Size
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.counting import count
from loopfeat.polyhedra.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Atom,
    Cond,
    Derived,
    Poly,
    Role,
    Symbol,
    total,
)
from loopfeat.polyhedra.writer import Region, connected

# A loop that no formula covers is summed one iteration at a time, up to this many in all.
_MOST_ENUMERATED = 20_000
# A formula takes it for granted that this many innermost loops run. To assume less is safe.
MOST_NESTS_ASSUMED = 32
_LONGEST_JOINT_PERIOD = 256
_LONGEST_PERIOD = 1 << 16


@dataclass(slots=True)
class Domain:
    """The iterations of `loops` that reach a point, or more of them if it is not exact."""

    loops: Sequence[LoopFrame]
    conditions: list[Cond] = field(default_factory=list)
    is_exact: bool = True
    # False if some loop's own bound is not affine, so that the conditions do not bound it.
    is_bounded: bool = True

    @property
    def counters(self) -> list[Symbol]:
        return [loop.counter for loop in self.loops]

    @property
    def as_context(self) -> Region:
        return Region(tuple(self.conditions), frozenset(self.counters))


class Executions:
    def __init__(self, names: Names) -> None:
        self.names = names
        self._derived: dict[LoopFrame, Poly | None] = {}
        self._enumerated = 0
        self._dimensions: dict[LoopFrame, list[Symbol]] = {}

    def dimensions(self, loop: LoopFrame, rank: int) -> list[Symbol]:
        """The axes of an array. A nest shares them, so that sets of one shape are counted once."""
        own = self._dimensions.setdefault(loop.chain[0], [])
        own += [Symbol(Role.COUNTER, 1) for _ in range(len(own), rank)]
        return own[:rank]

    def trips(self, loop: LoopFrame) -> Poly | None:
        """The loop's count, if it can be said in the program's names."""
        if loop not in self._derived:
            # What the count takes for granted may be false for the values that were given.
            granted = fn.all_of(
                [loop.trips.ends_if, *[c for c in loop.trips.implied if not c.depth]]
            )
            is_skipped = self.names.bind(fn.all_of(loop.trips.entry)) == FALSE
            ends = is_skipped or self.names.bind(granted) != FALSE
            found = self.names.bind(loop.trips.count) if loop.trips.count and ends else None
            self._derived[loop] = (
                found if found and self.names.in_indices(found, loop.parent) else None
            )
        return self._derived[loop]

    def domain(self, guard: Guard, loops: Sequence[LoopFrame]) -> Domain:
        """The guard's conditions from the first of the loops on."""
        domain, depth = Domain(loops), loops[0].depth
        stated = loops[-1].without_implied(guard)
        for condition in dict.fromkeys(stated[len(loops[0].outer_guard) :]):
            self.restrict(domain, condition, depth)
        for loop in loops:
            if self.trips(loop) is None:
                own = [self.names.bind(c) for c in loop.body_guard[len(loop.outer_guard) + 1 :]]
                tested = {part for condition in own for part in condition.conjuncts}
                domain.conditions = [c for c in domain.conditions if c not in tested]
                domain.conditions.append(
                    fn.less(loop.counter.poly, self.names.unknown(loop.node.id))
                )
            elif not any(
                _bounds_above(c, loop) and c.depth == loop.depth for c in domain.conditions
            ):
                domain.is_bounded = FALSE in domain.conditions and domain.is_bounded
        return domain

    def restrict(self, domain: Domain, condition: Cond, depth: int) -> None:
        for part in self.names.bind(condition).conjuncts:
            is_named = all(s.role is Role.COUNTER or has_name(s) for s in part.symbols)
            # Only a remainder's period adds to what the others cost.
            others = [] if solver.are_plain([part]) else domain.conditions
            if is_named and is_countable([*others, part], depth):
                domain.conditions.append(part)
            else:
                domain.is_exact = False

    def context(self, loop: LoopFrame, domains: Sequence[Domain]) -> list[Region]:
        """What a formula may take for granted: this loop and those in it run, on ordinary sizes."""
        own = [self.names.bind(c) for c in (*loop.trips.entry, *loop.trips.bounds)]
        symbols = frozenset().union(*[c.symbols for d in domains for c in d.conditions])
        outer = connected([self.names.bind(c) for c in loop.outer_guard], symbols)
        hidden = frozenset([loop.counter])
        runs = fn.all_of([fn.substitute_in(c, {loop.counter: ZERO}) for c in own])
        regions = [Region(runs.conjuncts, hidden), Region(tuple(c for c in outer if _is_simple(c)))]
        enclosing = frozenset(frame.counter for frame in loop.chain[:-1])
        enclosing |= {index.symbol for frame in loop.chain[:-1] for index in frame.geometrics}
        for domain in domains:
            regions.append(
                Region(
                    (*regions[1].conditions, *domain.conditions),
                    enclosing | domain.as_context.hidden,
                )
            )
        return regions + [Region((fact,)) for fact in fn.natural_sizes(symbols - loop.signed)]

    def of(self, domain: Domain, context: Sequence[Region]) -> Size:
        if FALSE in domain.conditions:
            return Size(ZERO)
        if domain.is_bounded:
            try:
                return Size(
                    count([Region(tuple(domain.conditions))], domain.counters, context),
                    domain.is_exact,
                )
            except OverBudgetError:
                pass
        self._enumerated = 0
        summed = self._summed(domain.loops, {})
        is_plain = all(_is_plain(loop, domain) for loop in domain.loops)
        if summed is not None:
            return Size(summed, is_plain)
        *outer, last = domain.loops
        mean = Size(self.names.unknown(last.node.id))
        return self.of(self.domain(last.outer_guard, outer), context) * mean if outer else mean

    def _summed(self, loops: Sequence[LoopFrame], values: Mapping[Symbol, Poly]) -> Poly | None:
        """The iterations of the innermost loop, where the bounds are not affine."""
        if not loops:
            return ONE
        loop = loops[0]
        trips = fn.substitute(self.trips(loop) or self.names.unknown(loop.node.id), values)
        entry = fn.substitute_in(self.names.bind(fn.all_of(loop.trips.entry)), values)
        if entry == FALSE or (trips.is_constant and trips.offset <= 0):
            return ZERO
        if max(trips.depth, entry.depth) > 0 and not self._never_negative(loop, trips, entry):
            return None
        # At given sizes the loop may run in some of the enumerated iterations, and not in others.
        if not trips.is_constant and not values.keys().isdisjoint(_inputs(loop)):
            runs = fn.all_of([entry, fn.at_least(trips, 0)])
            if not trips.depth and not solver.proves(fn.natural_sizes(runs.symbols), runs):
                return None
        inner = self._summed(loops[1:], values)
        if inner is not None and (closed := self._closed_sum(inner, loop, trips, values)):
            return closed
        self._enumerated += trips.as_int or _MOST_ENUMERATED + 1
        if self._enumerated > _MOST_ENUMERATED:
            return None
        parts = []
        for iteration in range(trips.as_int or 0):
            now = {**values, loop.counter: Poly.of(iteration)}
            if index := loop.trips.geometric:
                start, scale = (
                    fn.substitute(self.names.bind(index.start), values),
                    index.ratio**iteration,
                )
                now[index.symbol] = start * scale if index.grows else fn.truncate(start, scale)
            if (part := self._summed(loops[1:], now)) is None:
                return None
            parts.append(part)
        return total(parts)

    def _never_negative(self, loop: LoopFrame, trips: Poly, entry: Cond) -> bool:
        facts = [self.names.bind(c) for c in loop.outer_guard] + fn.natural_sizes(trips.symbols)
        if entry != TRUE and entry.depth > 0 and not solver.proves(facts, entry):
            return False
        return bool(loop.trips.entry) or solver.proves(facts, fn.at_least(trips, 0))

    def _closed_sum(
        self, inner: Poly, loop: LoopFrame, trips: Poly, values: Mapping[Symbol, Poly]
    ) -> Poly | None:
        index = loop.trips.geometric
        if index is None or index.symbol not in inner.symbols:
            return fn.sum_below(inner, loop.counter, trips)
        start = fn.substitute(self.names.bind(index.start), values)
        return None if loop.counter in inner.symbols else _geometric_sum(inner, index, start, trips)


def _inputs(loop: LoopFrame) -> frozenset[Symbol]:
    own = fn.all_of(loop.trips.entry).symbols
    return own | loop.trips.count.symbols if loop.trips.count else own


def _geometric_sum(value: Poly, index: Geometric, start: Poly, trips: Poly) -> Poly | None:
    """The sum of (s * r**k)**p for k below T is s**p * (r**(p*T) - 1) / (r**p - 1)."""
    powers = value.powers_of(index.symbol)
    if powers is None or not index.grows:
        return None
    return powers[0] * trips + total(
        coefficient * start**p * (fn.power(index.ratio, trips * p) - 1) / (index.ratio**p - 1)
        for p, coefficient in enumerate(powers)
        if p
    )


def is_countable(terms: Sequence[Poly | Cond], depth: int) -> bool:
    """Whether barvinok can count with these in good time, and give a formula that can be read."""
    return _is_countable(tuple(terms), depth)


@lru_cache(maxsize=2_000)
def _is_countable(terms: tuple[Poly | Cond, ...], depth: int) -> bool:
    periods = {atom: period for term in terms for atom, period in _periods(term, depth).items()}
    longest = _LONGEST_PERIOD if len(periods) == 1 else _LONGEST_JOINT_PERIOD
    return prod(periods.values()) <= longest and all(fn.is_exact(term, depth) for term in terms)


@lru_cache(maxsize=5_000)
def _periods(term: Poly | Cond, depth: int) -> dict[Atom, int]:
    found: dict[Atom, int] = {}
    for poly in term.polys if isinstance(term, Cond) else (term,):
        for atom in poly.atoms:
            if isinstance(atom, Derived) and atom.depth >= depth:
                if atom.kind in ("floor", "truncate", "wrap"):
                    found[atom] = int(atom.operands[-1].offset)
                for part in atom.parts:
                    found |= _periods(part, depth)
    return found


def _bounds_above(condition: Cond, loop: LoopFrame) -> bool:
    return condition.kind == ">=" and condition.poly.terms.get((loop.counter,), 0) < 0


def _is_simple(condition: Cond) -> bool:
    return all(symbol.role is not Role.TRUTH for symbol in condition.symbols)


def _is_plain(loop: LoopFrame, domain: Domain) -> bool:
    """Whether it always runs, and to its end, whenever the loop around it does."""
    is_unconditional = loop is domain.loops[0] or (
        loop.parent and loop.outer_guard == loop.parent.body_guard
    )
    return bool(is_unconditional) and loop.trips.is_complete and not loop.may_leave_early
