"""Solving a loop's test for the number of iterations.

The test is a condition on the iteration number k. A part of it gives a bound only if, once false,
it would stay false, so that the iterations that run are exactly those for which it holds.
"""

from dataclasses import dataclass, field, replace
from functools import reduce
from math import isqrt

from loopfeat.analysis.trace import Geometric, Guard, Trips
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import FALSE, ONE, ZERO, Cond, Poly, Symbol


@dataclass(slots=True)
class _Solver:
    counter: Symbol
    facts: Guard
    geometrics: list[Geometric]
    # True if only this test can end the loop, and no index wraps. C then lets us take it that the
    # test is met: the alternative is an overflow, or a loop that never ends.
    must_end: bool
    counts: list[Poly] = field(default_factory=list)
    entry: list[Cond] = field(default_factory=list)
    bounds: list[Cond] = field(default_factory=list)
    implied: list[Cond] = field(default_factory=list)
    geometric: Geometric | None = None

    def explain(self, part: Cond) -> bool:
        if part.depth < self.counter.depth:
            self.entry.append(part)
            return True
        if part.kind not in (">=", "!="):
            return False
        varying = [symbol for symbol in part.symbols if symbol.depth >= self.counter.depth]
        powers = part.poly.powers_of(varying[0]) if len(varying) == 1 else None
        if powers is None:
            return False
        if varying[0] is not self.counter:
            found = [g for g in self.geometrics if g.symbol is varying[0]]
            return bool(found) and len(powers) == 2 and self._geometric(part, found[0], *powers)
        if part.kind == "!=":
            return len(powers) == 2 and self._inequality(*powers)
        if len(powers) == 3:
            return self._quadratic(part, *powers)
        return len(powers) == 2 and self._linear(part, *powers)

    def _nonaffine(self, part: Cond, count: Poly) -> bool:
        self.counts.append(count)
        self.bounds.append(fn.less(self.counter.poly, count))
        self.implied.append(part)
        return True

    def _linear(self, part: Cond, start: Poly, slope: Poly) -> bool:
        """start + slope*k >= 0 with a negative slope holds for k <= start / -slope."""
        if (step := (-slope).as_int) is not None:
            if step > 0:
                self.counts.append(fn.floor_divide(start, step) + 1)
                self.bounds.append(part)
            else:
                self.entry.append(fn.at_least(start, 0))
            return True
        descends = fn.less(slope, 0)
        if not self.must_end and not solver.proves(self.facts, descends):
            return False
        self.entry.append(fn.at_least(start, 0))
        self.implied.append(descends)
        return self._nonaffine(part, fn.ceiling_quotient(start + 1, -slope))

    def _inequality(self, start: Poly, slope: Poly) -> bool:
        """start - step*k != 0 is start - step*k > 0, if it does reach zero."""
        step = slope.as_int
        if step is None:
            return False
        start, step = (start, -step) if step < 0 else (-start, step)
        reaches = step == 1 and solver.proves(self.facts, fn.at_least(start, 0))
        is_hopeless = fn.interval(start)[1] < 0 or (start.is_constant and step != 1)
        if not reaches and (not self.must_end or is_hopeless):
            return False
        return self.explain(fn.less(self.counter.poly * step, start))

    def _quadratic(self, part: Cond, constant: Poly, linear: Poly, square: Poly) -> bool:
        """limit - (first + step*k)**2 >= 0 holds for k <= (sqrt(limit) - first) / step."""
        a, b = (-square).as_int, (-linear).as_int
        if a is None or b is None or a <= 0 or b < 0:
            return False
        # Scaled so that the square is whole: (2ak + b)**2 <= 4a*constant + b**2.
        step, first, limit = 2 * a, b, constant * (4 * a) + b * b
        if isqrt(a) ** 2 == a and b % (2 * isqrt(a)) == 0:
            step, first = isqrt(a), b // (2 * isqrt(a))
            limit = constant + first * first
        self.entry.append(fn.at_least(constant, 0))
        return self._nonaffine(part, fn.floor_divide(fn.square_root(limit) - first, step) + 1)

    def _geometric(self, part: Cond, index: Geometric, constant: Poly, factor: Poly) -> bool:
        scale, start, value = factor.as_int, index.start, index.symbol.poly
        if scale is None:
            return False
        if index.grows:
            is_positive = self.must_end or solver.proves(self.facts, fn.at_least(start, 1))
            if part.kind != ">=" or scale > 0 or not is_positive or fn.interval(start)[1] < 1:
                return False
            largest, smallest = fn.floor_divide(constant, -scale), start
            self.implied += [fn.at_least(value, start), fn.at_least(value, 1)]
        else:
            if part.kind == "!=":
                if constant != ZERO:
                    return False
                is_natural = solver.proves(self.facts, fn.at_least(start, 0))
                if index.is_shifted and not is_natural:
                    if not self.must_end:
                        return False
                    self.implied.append(fn.at_least(start, 0))
                    is_natural = True
                largest, smallest = start if is_natural else fn.maximum(start, -start), ONE
                if is_natural:
                    self.implied.append(fn.within(value, 1, start + 1))
            else:
                largest, smallest = start, -fn.floor_divide(constant, abs(scale))
                if scale < 0 or not solver.proves(self.facts, fn.at_least(smallest, 1)):
                    return False
                self.implied.append(fn.at_least(start, value))
        self.geometric = index
        self.entry.append(fn.at_least(largest, smallest))
        return self._nonaffine(part, fn.floor_log(largest, smallest, index.ratio) + 1)


def solve_trips(
    test: Cond, counter: Symbol, facts: Guard, geometrics: list[Geometric], must_end: bool
) -> Trips:
    if test == FALSE:
        return Trips(ZERO, bounds=(fn.less(counter.poly, 0),))
    is_alone = sum(part.depth >= counter.depth for part in test.conjuncts) == 1
    found = _Solver(counter, facts, geometrics, must_end and is_alone)
    unexplained = tuple([part for part in test.conjuncts if not found.explain(part)])
    return Trips(
        reduce(fn.minimum, found.counts) if found.counts else None,
        fn.all_of(found.entry).conjuncts,
        tuple(found.bounds),
        fn.all_of(found.implied).conjuncts,
        unexplained,
        found.geometric,
    )


def runs(trips: Trips, facts: Guard) -> Poly:
    """The count for any values, which is 0 where the loop does not run."""
    assert trips.count is not None
    count = fn.select(fn.all_of(trips.entry), fn.maximum(ZERO, trips.count), ZERO)
    return solver.simplified(count, facts)


def with_first_pass(repeats: Trips, counter: Symbol, facts: Guard) -> Trips:
    """A `do` loop runs once more than its test holds."""
    if repeats.count is None:
        return Trips(unexplained=repeats.unexplained)
    count = fn.select(fn.all_of(repeats.entry), fn.maximum(ONE, repeats.count + 1), ONE)
    count = solver.simplified(count, facts)
    bounds = fn.less(counter.poly, count).conjuncts
    return replace(Trips(count, (), bounds), unexplained=repeats.unexplained)
