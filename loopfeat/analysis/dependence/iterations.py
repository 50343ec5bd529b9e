"""Conditions that relate two iterations. The second one's symbols are primed, as in i'.

    for (i...) a[at[i]] = a[m];   // at[i] and at[i]' are two unknowns; m is one

Whatever may change within the loop gets a primed copy that nothing ties to the first. That can
only add solutions, so it may hide parallelism but never invent it.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, overload

from loopfeat import limits
from loopfeat.analysis.access_info import Access, Guard, LoopFrame
from loopfeat.analysis.accesses.alias_sets import IndexedReference
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.terms import ONE, Cond, Poly, Role, Symbol
from loopfeat.polyhedra.writer import connected


class Copy(NamedTuple):
    """Symbols at `depth` or deeper, primed `times` times over."""

    depth: int
    times: int

    def symbol(self, symbol: Symbol) -> Symbol:
        for _ in range(self.times if symbol.depth >= self.depth else 0):
            symbol = symbol.primed
        return symbol

    @overload
    def of(self, term: Poly) -> Poly: ...
    @overload
    def of(self, term: Cond) -> Cond: ...
    def of(self, term: Poly | Cond) -> Poly | Cond:
        if not self.times or term.depth < self.depth:
            return term
        return _renamed(term, self)


@lru_cache(maxsize=10_000)
def _renamed(term: Poly | Cond, copy: Copy) -> Poly | Cond:
    primes = {s: copy.symbol(s).poly for s in sorted(term.symbols) if s.depth >= copy.depth}
    return fn.substitute(term, primes) if isinstance(term, Poly) else fn.substitute_in(term, primes)


ORIGINAL = Copy(0, 0)


class Instance(NamedTuple):
    """One execution of an access."""

    member: IndexedReference
    copy: Copy = ORIGINAL

    @property
    def access(self) -> Access:
        return self.member.access

    def counter(self, loop: LoopFrame) -> Poly:
        return self.copy.symbol(loop.counter).poly


@dataclass(eq=False)
class Iterations:
    scope: LoopScope
    queries: int = 0
    _reached: dict[tuple[Guard, Copy], list[Cond]] = field(default_factory=dict)
    _constraining: dict[tuple[Guard, Copy], list[Cond]] = field(default_factory=dict)

    def spend(self, queries: int = 1) -> None:
        self.queries += queries
        if self.queries > limits.QUERIES_PER_LOOP:
            raise OverBudgetError

    def answered(self, answer: bool | None) -> bool | None:
        """A query that ran out of its own budget has cost as much as very many others."""
        if answer is None:
            self.spend(limits.QUERIES_PER_LOOP // 4)
        return answer

    def reaches(self, instance: Instance, with_implied: bool = True) -> list[Cond]:
        """The conditions under which the instance happens."""
        guard = instance.access.guard if with_implied else instance.access.stated_guard
        key = (guard, instance.copy)
        if key not in self._reached:
            self._reached[key] = [instance.copy.of(c) for c in self.scope.inner_guard(guard)]
        return list(self._reached[key])

    def in_context(self, conditions: list[Cond]) -> Guard:
        if not self.scope.outer_facts:
            return tuple(conditions)
        symbols = frozenset().union(*[condition.symbols for condition in conditions])
        return (*conditions, *connected(self.scope.outer_facts, symbols))

    def collision(
        self, earlier: IndexedReference, later: IndexedReference, share_cell: bool = True
    ) -> Guard:
        """Two instances touch one cell, in different iterations of this loop."""
        frame = self.scope.frame
        first, second = Instance(earlier), Instance(later, Copy(frame.depth, 1))
        conditions = [fn.less(first.counter(frame), second.counter(frame))]
        if share_cell:
            conditions += same_cell(first, second)
        if index := frame.trips.geometric:
            one, other = index.symbol.poly, index.symbol.primed.poly
            larger, smaller = (other, one) if index.grows else (one, other)
            is_positive = solver.proves(frame.body_guard, fn.at_least(one, 1))
            conditions.append(
                fn.at_least(larger, smaller * index.ratio)
                if is_positive
                else fn.negate(fn.equal(one, other))
            )
        return self.in_context(conditions + self._constraints(first) + self._constraints(second))

    def _constraints(self, instance: Instance) -> list[Cond]:
        key = (instance.access.guard, instance.copy)
        if key not in self._constraining:
            reached = self.reaches(instance)
            self._constraining[key] = [c for c in reached if not self._is_free_choice(c)]
        return self._constraining[key]

    def _is_free_choice(self, condition: Cond) -> bool:
        return all(s.role is Role.TRUTH and self.scope.varies(s) for s in condition.symbols)


def same_cell(first: Instance, second: Instance) -> list[Cond]:
    pairs = [
        (first.copy.of(one), second.copy.of(other))
        for one, other in zip(first.member.coordinates, second.member.coordinates, strict=True)
    ]
    if first.member.span == second.member.span == ONE:
        return [fn.equal(one, other) for one, other in pairs]
    one, other = pairs.pop()
    ends = one + first.copy.of(first.member.span), other + second.copy.of(second.member.span)
    return [*[fn.equal(a, b) for a, b in pairs], fn.less(one, ends[1]), fn.less(other, ends[0])]


def touches(instance: Instance, cell: tuple[Poly, ...]) -> list[Cond]:
    member, copy = instance.member, instance.copy
    conditions = [fn.equal(copy.of(c), x) for c, x in zip(member.coordinates, cell, strict=True)]
    if member.span != ONE:
        start = copy.of(member.coordinates[-1])
        conditions[-1] = fn.within(cell[-1], start, start + copy.of(member.span))
    return conditions


def common_loops(first: Access, second: Access, depth: int) -> list[LoopFrame]:
    pairs = zip(first.loop.chain[depth - 1 :], second.loop.chain[depth - 1 :], strict=False)
    return [one for one, other in pairs if one is other]


def precedes(first: Instance, second: Instance, depth: int) -> Cond:
    """Execution order: by the iterations of the loops that they share, and then by the text."""
    one, other = first.member.access, second.member.access
    counters = _shared_counters(one.loop.counters, other.loop.counters, depth)
    return _earlier(counters, first.copy, second.copy, one.order < other.order)


@lru_cache(maxsize=2_000)
def _shared_counters(
    first: tuple[Symbol, ...], second: tuple[Symbol, ...], depth: int
) -> tuple[Symbol, ...]:
    pairs = zip(first[depth - 1 :], second[depth - 1 :], strict=False)
    return tuple([one for one, other in pairs if one is other])


@lru_cache(maxsize=2_000)
def _earlier(
    counters: tuple[Symbol, ...], first: Copy, second: Copy, is_first_in_text: bool
) -> Cond:
    ways: list[Cond] = []
    so_far: list[Cond] = []
    for counter in counters:
        one, other = first.symbol(counter), second.symbol(counter)
        ways.append(fn.all_of([*so_far, fn.less(one.poly, other.poly)]))
        so_far.append(fn.equal(one.poly, other.poly))
    if is_first_in_text:
        ways.append(fn.all_of(so_far))
    return fn.any_of(ways)
