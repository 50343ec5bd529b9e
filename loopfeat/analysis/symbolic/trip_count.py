"""Solving a loop's test for the number of iterations.

    for (i = 0; i < n && a[i]; i += 2)   // 2*k < n gives ceil(n/2); `a[i]` makes that a bound

The test is a condition on the iteration number k. A part of it gives a bound only if, once false,
it would stay false, so that the iterations that run are exactly those for which it holds. Any
other part is left unexplained, and then the count is not exact.
"""

from dataclasses import field, replace
from functools import reduce
from math import isqrt
from typing import NamedTuple

from loopfeat.analysis.access_info import Geometric, Guard, TripCount
from loopfeat.analysis.symbolic import integers
from loopfeat.declaring import entity
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import FALSE, ONE, TRUE, ZERO, Atom, Cond, Derived, Poly, Role, Symbol

# An index of this many values or more wraps only at sizes for which no formula is promised.
_WIDE = 1 << 32
_MOST_CASES = 2


class Question(NamedTuple):
    counter: Symbol
    facts: Guard
    # True if only this test can end the loop, and no index wraps. C then lets us take it that the
    # test is met: the alternative is an overflow, or a loop that never ends.
    must_end: bool
    cases: int = 0


@entity
class _Solver:
    counter: Symbol
    facts: Guard
    must_end: bool
    cases: int
    geometrics: list[Geometric] = field(default_factory=list)
    counts: list[Poly] = field(default_factory=list)
    entry: list[Cond] = field(default_factory=list)
    bounds: list[Cond] = field(default_factory=list)
    implied: list[Cond] = field(default_factory=list)
    # What `must_end` let it take for granted.
    assumed: list[Cond] = field(default_factory=list)
    geometric: Geometric | None = None
    has_proviso: bool = False

    def solve(self, part: Cond) -> bool:
        if self.explain(part):
            return True
        if any(s.depth >= self.counter.depth and s is not self.counter for s in part.symbols):
            return False
        if part.kind == "or":
            return self._by_cases(part)
        return self._meets_by_wrapping(part) or self._unless_it_wraps(part)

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
        self.assumed.append(descends)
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
        is_met = fn.equal(integers.reduced(start, 0, step, self.facts), 0) if step > 1 else TRUE
        self.assumed += [fn.at_least(start, 0), is_met]
        return self.explain(fn.less(self.counter.poly * step, start))

    def _meets_by_wrapping(self, part: Cond) -> bool:
        """wrap(a + s*k) != b first fails at k = ((b - a) mod M) / s, if s divides that."""
        varying = [atom for atom in part.poly.atoms if self.counter in atom.symbols]
        index = varying[0] if part.kind == "!=" and len(varying) == 1 else None
        if not isinstance(index, Derived) or index.kind != "wrap":
            return False
        value, lowest, modulus = index.operands
        sign, powers = part.poly.terms.get((index,), 0), value.powers_of(self.counter) or []
        goal = index.poly - part.poly * sign
        step = powers[1].as_int if len(powers) == 2 else None
        if not step or abs(sign) != 1 or self.counter in goal.symbols:
            return False
        way = (goal - powers[0]) * (1 if step > 0 else -1)
        distance = integers.reduced(way, 0, int(modulus.offset), self.facts)
        is_whole = fn.equal(integers.reduced(distance, 0, abs(step), self.facts), 0)
        if (abs(step) & (abs(step) - 1) and not distance.is_constant) or not solver.proves(
            self.facts, fn.all_of([fn.within(goal, lowest, lowest + modulus), is_whole])
        ):
            return False
        self.counts.append(count := fn.floor_divide(distance, abs(step)))
        self.bounds.append(fn.less(self.counter.poly, count))
        return True

    def _unless_it_wraps(self, part: Cond) -> bool:
        """Solve it as if no index wrapped or missed its bound, and then ask where that is so."""
        k = self.counter.poly

        def unwrap(atom: Atom) -> Poly | None:
            is_own = isinstance(atom, Derived) and atom.kind == "wrap" and atom.depth >= k.depth
            return atom.operands[0] if isinstance(atom, Derived) and is_own else None

        wraps = [
            (fn.rewrite(wrap.operands[0], unwrap), *wrap.operands[1:])
            for wrap in fn.wraps_in(part)
            if wrap.depth >= k.depth
        ]
        plain = _Solver(self.counter, self.facts, True, self.cases)
        is_linear = all(len(value.powers_of(self.counter) or ()) == 2 for value, _, _ in wraps)
        if not (is_linear and plain.explain(fn.rewrite_condition(part, unwrap)) and plain.counts):
            return False
        above = fn.all_of([fn.at_least(value, lowest) for value, lowest, _ in wraps])
        below = fn.all_of([fn.less(value, lowest + size) for value, lowest, size in wraps])
        inside, assumed = fn.all_of([above, below]), fn.all_of(plain.assumed)
        running = (*self.facts, fn.at_least(k, 0), *plain.bounds, *plain.implied, inside)
        if solver.proves(self.facts, fn.all_of([assumed, self._at(inside, ZERO)])) and (
            solver.proves(running, self._at(inside, k + 1))
        ):
            self.counts += plain.counts
            self.entry += plain.entry
            self.bounds += plain.bounds
            self.implied += plain.implied
            return True
        count = fn.maximum(ZERO, plain.counts[0])
        proviso = fn.all_of([assumed, self._at(inside, ZERO), self._at(inside, count)])
        if not solver.may_hold((*self.facts, proviso)):
            return False
        rises = all(fn.interval(value - self._start(value))[0] >= 0 for value, _, _ in wraps)
        needed = [assumed, self._at(above, ZERO), TRUE if rises else self._at(above, count)]
        is_usual = all(size.offset >= _WIDE for _, _, size in wraps) and solver.proves(
            (*self.facts, *fn.natural_sizes(proviso.symbols), *plain.implied[:-1]),
            fn.all_of(needed),
        )
        otherwise = Symbol(Role.ODD_COUNT if is_usual else Role.VALUE, k.depth - 1, None, 0)
        self.has_proviso = True
        self.entry.append(self._at(part, ZERO))
        return self._nonaffine(part, fn.select(proviso, count, otherwise.poly))

    def _at(self, condition: Cond, iteration: Poly) -> Cond:
        return fn.substitute_in(condition, {self.counter: iteration})

    def _start(self, value: Poly) -> Poly:
        return fn.substitute(value, {self.counter: ZERO})

    def _by_cases(self, part: Cond) -> bool:
        """As in `step < 0 ? i >= last : i <= last`, where the choice is made once and for all."""
        leaves = [leaf for way in part.parts for leaf in way.conjuncts if not leaf.parts]
        choice = next((leaf for leaf in leaves if leaf.depth < self.counter.depth), None)
        if choice is None or self.cases >= _MOST_CASES:
            return False
        counts, granted = [], []
        for case in (choice, fn.negate(choice)):
            facts = (*self.facts, case)
            question = Question(self.counter, facts, self.must_end, self.cases + 1)
            trips = solve_trip_count(_given(case, part), question, [])
            if not trips.is_complete:
                return False
            counts.append(runs(trips, facts))
            steady = [fact for fact in trips.implied if fact.depth < self.counter.depth]
            granted.append(fn.any_of([fn.negate(case), fn.all_of(steady)]))
            self.has_proviso |= trips.has_proviso
        self.implied += granted
        return self._nonaffine(part, fn.select(choice, *counts))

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


def _given(case: Cond, condition: Cond) -> Cond:
    if not condition.parts:
        return {case: TRUE, fn.negate(case): FALSE}.get(condition, condition)
    parts = [_given(case, part) for part in condition.parts]
    return fn.all_of(parts) if condition.kind == "and" else fn.any_of(parts)


def solve_trip_count(test: Cond, question: Question, geometrics: list[Geometric]) -> TripCount:
    counter, facts, must_end, cases = question
    if test == FALSE:
        return TripCount(ZERO, bounds=(fn.less(counter.poly, 0),))
    is_alone = sum(part.depth >= counter.depth for part in test.conjuncts) == 1
    found = _Solver(counter, facts, must_end and is_alone, cases, geometrics)
    unexplained = tuple([part for part in test.conjuncts if not found.solve(part)])
    return TripCount(
        reduce(fn.minimum, found.counts) if found.counts else None,
        fn.all_of(found.entry).conjuncts,
        tuple(found.bounds),
        fn.all_of(found.implied).conjuncts,
        unexplained,
        found.geometric,
        has_proviso=found.has_proviso,
    )


def runs(trips: TripCount, facts: Guard) -> Poly:
    """The count for any values, which is 0 where the loop does not run."""
    assert trips.count is not None
    count = fn.rewrite(trips.count, _defined_at_zero) if trips.entry else trips.count
    return solver.simplified(
        fn.select(fn.all_of(trips.entry), fn.maximum(ZERO, count), ZERO), facts
    )


def solve_last_test(test: Cond, question: Question, geometrics: list[Geometric]) -> TripCount:
    """A loop whose test comes last runs once more than the test holds."""
    # That test sees a shrinking index after its step, which is an index that starts a step later.
    stepped = {_after_step(index): index for index in geometrics if not index.grows}
    later = {
        atom: replace(index, symbol=index.symbol.primed, start=_start_after_step(index))
        for atom, index in stepped.items()
    }
    symbols = {atom: index.symbol.poly for atom, index in later.items()}
    test = fn.map_condition(test, lambda poly: poly.with_atoms(symbols)) if symbols else test
    repeats = solve_trip_count(test, question, [*geometrics, *later.values()])
    if repeats.count is None:
        return TripCount(unexplained=repeats.unexplained)
    count = solver.simplified(_once_more(repeats.count, fn.all_of(repeats.entry)), question.facts)
    originals = {index.symbol: stepped[atom] for atom, index in later.items()}
    index = repeats.geometric
    return TripCount(
        count,
        bounds=fn.less(question.counter.poly, count).conjuncts,
        unexplained=repeats.unexplained,
        geometric=index and originals.get(index.symbol, index),
        has_proviso=repeats.has_proviso,
    )


def _once_more(count: Poly, entry: Cond) -> Poly:
    steps = (count - 1).as_atom
    if isinstance(steps, Derived) and steps.kind == "log":
        value, unit, base = steps.operands
        if entry == fn.at_least(value, unit):
            return fn.floor_log(fn.maximum(value * base, unit), unit, int(base.offset)) + 1
    if fn.is_affine(count, 0) and solver.proves([fn.negate(entry)], fn.less(count, 1)):
        return fn.maximum(ONE, count + 1)
    return fn.select(entry, fn.maximum(ONE, fn.rewrite(count, _defined_at_zero) + 1), ONE)


def _defined_at_zero(atom: Atom) -> Poly | None:
    """A formula multiplies the arm that it does not choose by 0, so that must have a value too."""
    if not isinstance(atom, Derived) or atom.kind not in ("log", "root", "ceiling"):
        return None
    first, *rest = atom.operands
    if atom.kind == "ceiling":
        return fn.ceiling_quotient(first, fn.maximum(rest[0], ONE))
    return fn.rebuild(atom, [fn.maximum(first, rest[0] if rest else ZERO), *rest], None)


def _divided(index: Geometric, value: Poly) -> Poly:
    return (fn.floor_divide if index.is_shifted else fn.truncate)(value, index.ratio)


def _after_step(index: Geometric) -> Atom:
    return _divided(index, index.symbol.poly).atoms[0]


def _start_after_step(index: Geometric) -> Poly:
    return _divided(index, index.start)
