"""The mean of a size over the executions of its loop, once the names in it have values."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.sizes.executions import Executions
from loopfeat.analysis.sizes.naming import has_name
from loopfeat.declaring import cached_property, frozen_value
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.evaluation import summed_by_points
from loopfeat.polyhedra.summing import summed, summed_along
from loopfeat.polyhedra.terms import FALSE, ONE, TRUE, Cond, Monomial, Poly, Rational, Role, Symbol

# What is not affine is summed one iteration at a time, within this many steps.
_MOST_STEPS = 200_000
_STEPS_OF_CLOSED_SUM = 50

# What a size is in an execution with no iterations. Most formulas take it that the loop runs.
Idle = Literal["zero", "same formula", "none"]


@frozen_value
class Mean:
    value: Rational
    # False if the data decide which of the executions happen, and all were taken to.
    is_certain: bool = True


class Means:
    def __init__(self, frame: LoopFrame, executions: Executions) -> None:
        self.frame = frame
        self.executions = executions
        self.names = executions.names
        self.enclosing = frame.chain[:-1]
        self._varying = frozenset(s for loop in self.enclosing for s in _indices(loop))
        self._sums: dict[tuple[Monomial, Cond, tuple[LoopFrame, ...]], Rational | None] = {}
        self._steps = 0

    def of(self, size: Poly, idle: Idle) -> Mean | None:
        """None if a name has no value, or if the loop never executes."""
        if size.is_constant:
            return Mean(size.offset)
        value = self.names.in_counters(size, self.frame.parent)
        if not value.symbols <= self._varying or not self.may_execute:
            return None
        running = TRUE if idle == "same formula" else self._running
        loops = self._bearing_on(value.symbols | running.symbols)
        total = self._total(value, running, loops)
        executions = self._total(ONE, running if idle == "none" else TRUE, loops)
        if total is None or not executions:
            return None
        return Mean(Fraction(total) / executions, self._is_certain(loops))

    def weight(self, idle: Idle) -> Mean | None:
        """How often the loop executes: the weight of its means beside those of other calls."""
        if not self.may_execute:
            return Mean(0)
        total = self._total(ONE, self._running if idle == "none" else TRUE, self.enclosing)
        is_certain = all(c.symbols <= self._varying for c in self._reaching)
        is_certain &= not any(loop.may_repeat for loop in self.frame.chain)
        return None if total is None else Mean(total, is_certain)

    @cached_property
    def _reaching(self) -> tuple[Cond, ...]:
        """The conditions under which the loop executes."""
        conditions = [
            self.names.bind(c) for c in self.frame.without_implied(self.frame.outer_guard)
        ]
        conditions += [
            fn.less(loop.counter.poly, self.names.unknown(loop.node.id))
            for loop in self.enclosing
            if self.executions.trips(loop) is None
        ]
        return fn.all_of(conditions).conjuncts

    @cached_property
    def may_execute(self) -> bool:
        return solver.may_hold(self._reaching)

    @cached_property
    def _running(self) -> Cond:
        trips, first = self.frame.trips, {self.frame.counter: Poly.of(0)}
        own = fn.substitute_in(self.names.bind(fn.all_of([*trips.entry, *trips.bounds])), first)
        return fn.all_of(c for c in own.conjuncts if c.symbols <= self._varying)

    def _is_on_data(self, condition: Cond) -> bool:
        return not all(s.role is Role.COUNTER or has_name(s) for s in condition.symbols)

    def _bearing_on(self, symbols: frozenset[Symbol]) -> tuple[LoopFrame, ...]:
        """The other loops repeat every execution alike, so their counts need not be known."""
        links = [c.symbols for c in self._reaching if not self._is_on_data(c)]
        for loop in self.enclosing:
            links += [index.start.symbols | index.symbol.symbols for index in loop.geometrics]
        linked = [{symbol.depth for symbol in link if symbol.depth} for link in links]
        depths = {symbol.depth for symbol in symbols}
        for _ in self.enclosing:
            depths = depths.union(*[link for link in linked if link & depths])
        return tuple(loop for loop in self.enclosing if loop.depth in depths)

    def _is_certain(self, loops: Sequence[LoopFrame]) -> bool:
        return not loops or not any(
            condition.depth >= loops[0].depth and self._is_on_data(condition)
            for condition in self._reaching
        )

    def _total(self, value: Poly, running: Cond, loops: tuple[LoopFrame, ...]) -> Rational | None:
        depths = {loop.depth for loop in loops}
        own = [c for c in self._reaching if c.depth in depths and not self._is_on_data(c)]
        where = fn.all_of([*own, running])
        if not where.symbols <= self._varying:
            return None
        total: Rational = 0
        for product, coefficient in solver.simplified(value, where.conjuncts).terms.items():
            if (key := (product, where, loops)) not in self._sums:
                self._steps = 0
                self._sums[key] = self._sum(Poly({product: 1}), where, loops, {})
            if (part := self._sums[key]) is None:
                return None
            total += coefficient * part
        return total

    def _sum(
        self, value: Poly, where: Cond, loops: Sequence[LoopFrame], known: Mapping[Symbol, Poly]
    ) -> Rational | None:
        """`known` holds the iterations of the outer loops, and is already put into the rest."""
        if where == FALSE or not value.terms:
            return 0
        if not loops:
            return value.offset if value.is_constant and where == TRUE else None
        self._steps += _STEPS_OF_CLOSED_SUM
        last = loops[-1]
        is_plain = (value.symbols | where.symbols).isdisjoint(_indices(last)[1:])
        if is_plain and (along := summed_along(value, where, last.counter)):
            return self._sum(*along, loops[:-1], known)
        closed = summed(value, where, [loop.counter for loop in loops])
        return self._enumerated(value, where, loops, known) if closed is None else closed

    def _enumerated(
        self, value: Poly, where: Cond, loops: Sequence[LoopFrame], known: Mapping[Symbol, Poly]
    ) -> Rational | None:
        loop, *inner = loops
        trips = self.executions.trips(loop) or self.names.unknown(loop.node.id)
        count = fn.substitute(trips, known).as_int
        if count is None:
            return None
        is_last = not inner and not loop.geometrics
        self._steps += max(0, count) * (1 if is_last else _STEPS_OF_CLOSED_SUM)
        if self._steps > _MOST_STEPS:
            return None
        if is_last:
            return summed_by_points(value, where, loop.counter, count)
        total: Rational = 0
        for iteration in range(count):
            now = {**known, **self._values_in(loop, iteration, known)}
            part = self._sum(fn.substitute(value, now), fn.substitute_in(where, now), inner, now)
            if part is None:
                return None
            total += part
        return total

    def _values_in(
        self, loop: LoopFrame, iteration: int, known: Mapping[Symbol, Poly]
    ) -> dict[Symbol, Poly]:
        values = {loop.counter: Poly.of(iteration)}
        for index in loop.geometrics:
            start = fn.substitute(self.names.bind(index.start), known)
            shrunk = fn.floor_divide if index.is_shifted else fn.truncate
            scale = index.ratio**iteration
            values[index.symbol] = start * scale if index.grows else shrunk(start, scale)
        return values


def _indices(loop: LoopFrame) -> list[Symbol]:
    return [loop.counter, *[index.symbol for index in loop.geometrics]]
