"""The values for which two references never meet in different iterations.

    for (i = 0; i < m; i++) for (j = 0; j < n; j++) c[i*ld + j] = 0;   // if ld >= n
    for (i = 0; i < n; i++) a[i] = a[i + k];                           // unless 0 < |k| < n

ld*(i - i') + (j - j') = 0 with |j - j'| < ld needs i = i' and j = j'. So a bound on each stride
turns the equation into affine ones. The values for which those still have a solution are found by
projection, and negated. Every step may only add solutions, so the condition is sufficient.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from loopfeat.analysis.accesses.alias_sets import IndexedReference
from loopfeat.analysis.conditions.bounds import Bounds, UnboundedError, holds, leading_sign
from loopfeat.analysis.dependence.iterations import Copy, Instance, Iterations, same_cell
from loopfeat.declaring import cached_property
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.projection import projected
from loopfeat.polyhedra.terms import FALSE, ONE, ZERO, Cond, Poly, Role, Symbol

# A condition is worth giving only if it lets the loop, and each loop in it, run this far.
_LONG_RUN, _INNER_RUN = 1_000, 2
_MOST_STRIDES = 4


class Separation:
    def __init__(
        self, source: IndexedReference, sink: IndexedReference, iterations: Iterations
    ) -> None:
        self.source, self.sink, self.iterations = source, sink, iterations
        self.depth = iterations.scope.depth
        self.later = Copy(self.depth, 1)
        # That both are reached, the source in an earlier iteration.
        self.reached = (
            *iterations.collision(source, sink, share_cell=False),
            *iterations.scope.outer_facts,
        )

    @cached_property
    def typical(self) -> tuple[Cond, ...]:
        facts = self.reached
        loops = [member.access.loop.chain[self.depth - 1 :] for member in (self.source, self.sink)]
        counters = [loop.counter for loop in loops[0]] + [loop.counter.primed for loop in loops[1]]
        for counter in counters:
            for far in (_LONG_RUN, _INNER_RUN) if counter is counters[0] else (_INNER_RUN,):
                if solver.may_hold(further := (*facts, fn.at_least(counter.poly, far))):
                    facts = further
                    break
        # A call such as `memset` is not there to touch nothing.
        for span in (self.source.span, self.later.of(self.sink.span)):
            further = (*facts, fn.at_least(span, _INNER_RUN))
            if not span.is_constant and solver.may_hold(further):
                facts = further
        return facts

    def conditions(self, given: Sequence[Cond], data: frozenset[Symbol]) -> list[Cond] | None:
        """All must hold. One that names `data` must hold each time that it is loaded."""
        for equations, assumed in self._readings():
            self.iterations.spend(4)
            if any(self._varying(condition) - data for condition in assumed):
                continue
            granted = (*given, *assumed, *map(self.later.of, assumed))
            if (clauses := self._unless_solvable(equations, granted, data)) is not None:
                needed = [c for c in dict.fromkeys(assumed) if not self._is_implied(c)]
                return [*needed, *clauses]
        return None

    def _is_implied(self, condition: Cond) -> bool:
        """What speaks of data was proven, if at all, under the guard of its own reference."""
        return condition.depth < self.depth and holds(condition, self.reached)

    def _varying(self, condition: Poly | Cond) -> frozenset[Symbol]:
        return frozenset(symbol for symbol in condition.symbols if symbol.depth >= self.depth)

    def _is_plausible(self, conditions: Sequence[Cond]) -> bool:
        """Whether they can hold in a long loop, where what is multiplied is a positive size."""
        products = [m for c in conditions for poly in c.polys for m in poly.terms if len(m) > 1]
        sizes = [fn.at_least(atom.poly, 1) for monomial in products for atom in monomial]
        facts = (*sizes, *self.typical)
        is_refuted = any(holds(fn.negate(condition), facts) for condition in conditions)
        return not is_refuted and solver.may_hold((*conditions, *facts))

    def _readings(self) -> Iterator[tuple[list[Cond], list[Cond]]]:
        """The equations of a meeting, and what they assume. The first assumes nothing."""
        whole = self._meeting(self.source.coordinates, self.sink.coordinates, with_spans=True)
        yield whole, []
        pairs = list(zip(self.source.coordinates, self.sink.coordinates, strict=True))
        for position, (one, other) in enumerate(pairs):
            assumed: list[Cond] = []
            with suppress(UnboundedError):
                plain = [
                    Bounds(member.access, self.depth, assumed).unwrapped(coordinate)
                    for member, coordinate in ((self.source, one), (self.sink, other))
                ]
                split = self._split(plain[0], plain[1], position == len(pairs) - 1, tries=0)
                if split and (assumed or split[1]) and self._is_plausible(assumed + split[1]):
                    rest = [c for c in whole if not fn.wraps_in(c) and fn.is_affine(c, self.depth)]
                    yield [*split[0], *rest], assumed + split[1]

    def _meeting(self, one: Sequence[Poly], other: Sequence[Poly], with_spans: bool) -> list[Cond]:
        source, sink = (
            replace(member, coordinates=tuple(own), span=member.span if with_spans else ONE)
            for member, own in ((self.source, one), (self.sink, other))
        )
        return same_cell(Instance(source), Instance(sink, self.later))

    def _split(
        self, one: Poly, other: Poly, with_spans: bool, tries: int
    ) -> tuple[list[Cond], list[Cond]] | None:
        strides = self._strides(one, other)
        if not strides:
            return self._meeting([one], [other], with_spans), []
        for stride in strides[:_MOST_STRIDES] if tries < _MOST_STRIDES else ():
            (row, column), (other_row, other_column) = one.divide(stride), other.divide(stride)
            # In `i*ld + (ld - 1 - j)` one `ld` belongs to the column.
            for carry in (0, 1, -1) if row.denominator == other_row.denominator == 1 else ():
                self.iterations.spend(2)
                columns = column + stride * carry, other_column
                assumed = self._within(stride, *columns, with_spans)
                if assumed is None or not self._is_plausible(assumed):
                    continue
                rows = self._split(row - carry, other_row, False, tries + 1)
                if rows and (rest := self._split(*columns, with_spans, tries + 1)):
                    return rows[0] + rest[0], assumed + rows[1] + rest[1]
        return None

    def _strides(self, *subscripts: Poly) -> list[Poly]:
        """What the loop leaves alone, and multiplies by what it changes. Large ones first."""
        found: dict[Poly, int] = {}
        for subscript in subscripts:
            for atom in [atom for atom in subscript.atoms if atom.depth >= self.depth]:
                factor = Poly(
                    {
                        tuple(part for part in monomial if part != atom): coefficient
                        for monomial, coefficient in subscript.terms.items()
                        if monomial.count(atom) == 1
                    }
                )
                if factor.is_constant or factor.depth >= self.depth or factor.denominator != 1:
                    continue
                factor *= leading_sign(factor)
                for stride in (factor / factor.stride, factor):
                    if stride.denominator == 1:
                        found.setdefault(stride, atom.depth)

        def rank(stride: Poly) -> tuple[int, int]:
            multiples = [
                o for o in found if (parts := o.divide(stride))[1] == ZERO and parts[0].symbols
            ]
            return min(found[other] for other in (stride, *multiples)), len(multiples)

        return sorted(found, key=rank)

    def _within(self, stride: Poly, one: Poly, other: Poly, with_spans: bool) -> list[Cond] | None:
        """That the two columns are less than a stride apart."""
        assumed: list[Cond] = []
        ranges = []
        try:
            for member, column in ((self.source, one), (self.sink, other)):
                bounds = Bounds(member.access, self.depth, assumed)
                last = column + member.span - 1 if with_spans else column
                ranges.append((bounds, bounds.lowest(column), bounds.highest(last)))
        except UnboundedError:
            return None
        (_, low, high), (_, other_low, other_high) = ranges
        if low == high == other_low == other_high and low.depth < self.depth:
            return [*assumed, fn.negate(fn.equal(stride, 0))]
        if max(low.depth, other_low.depth) < self.depth:
            return [*assumed, fn.less(high - other_low, stride), fn.less(other_high - low, stride)]
        for bounds, lowest, highest in ranges:
            bounds.require(fn.all_of([fn.at_least(lowest, 0), fn.less(highest, stride)]))
        return assumed

    def _unless_solvable(
        self, equations: list[Cond], granted: tuple[Cond, ...], data: frozenset[Symbol]
    ) -> list[Cond] | None:
        system = (*equations, *self.reached, *granted)
        if not solver.may_hold(system):
            return []
        earlier = {symbol.primed: symbol.poly for symbol in data}
        pieces = projected(system, self.depth, data.union(earlier))
        clauses = []
        for piece in pieces or ():
            ways = [
                way
                for bound in piece
                for way in _negations(bound)
                if self._is_plausible([way, *granted])
            ]
            steady = [way for way in ways if way.depth < self.depth]
            # What holds each time holds in either iteration, but says nothing of the two together.
            each = [
                w for w in ways if self._varying(w) <= data or self._varying(w).isdisjoint(data)
            ]
            clause = fn.any_of(steady or [fn.substitute_in(way, earlier) for way in each[:1]])
            if clause == FALSE:
                return None
            clauses.append(clause)
        return clauses if pieces is not None and self._is_plausible([*clauses, *granted]) else None

    @property
    def loaded(self) -> frozenset[Symbol]:
        """The values in the subscripts and the conditions that may differ between iterations."""
        members = (self.source, self.sink)
        terms: list[Poly | Cond] = [c for m in members for c in (*m.coordinates, m.span)]
        terms += [condition for member in members for condition in member.access.guard]
        symbols = frozenset().union(*map(self._varying, terms))
        return frozenset(symbol for symbol in symbols if symbol.role is Role.VALUE)


def _negations(bound: Cond) -> list[Cond]:
    negated = fn.negate(bound)
    return list(negated.parts) if negated.kind == "or" else [negated]
