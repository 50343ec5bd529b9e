"""Conditions that relate two iterations. The second one's symbols are twins of the first one's."""

from dataclasses import dataclass, field
from typing import overload

from loopfeat import limits
from loopfeat.analysis.lanes import Member
from loopfeat.analysis.scope import LoopScope
from loopfeat.analysis.trace import Access, Guard, LoopFrame
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.terms import ONE, Cond, Poly, Role, Symbol
from loopfeat.polyhedra.writer import connected


@dataclass(frozen=True, slots=True)
class Copy:
    """Symbols at `depth` or deeper, renamed to their twins `times` times over."""

    depth: int
    times: int

    def symbol(self, symbol: Symbol) -> Symbol:
        for _ in range(self.times if symbol.depth >= self.depth else 0):
            symbol = symbol.twin
        return symbol

    @overload
    def of(self, term: Poly) -> Poly: ...
    @overload
    def of(self, term: Cond) -> Cond: ...
    def of(self, term: Poly | Cond) -> Poly | Cond:
        if not self.times or term.depth < self.depth:
            return term
        twins = {s: self.symbol(s).poly for s in sorted(term.symbols) if s.depth >= self.depth}
        if isinstance(term, Poly):
            return fn.substitute(term, twins)
        return fn.substitute_in(term, twins)


ORIGINAL = Copy(0, 0)


@dataclass(frozen=True, slots=True)
class Instance:
    """One execution of an access."""

    member: Member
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
    _copies: dict[tuple[Cond, Copy], Cond] = field(default_factory=dict)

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
        conditions = []
        for condition in self.scope.inner_guard(instance.access.guard):
            if with_implied or condition not in self.scope.implied:
                key = (condition, instance.copy)
                if key not in self._copies:
                    self._copies[key] = instance.copy.of(condition)
                conditions.append(self._copies[key])
        return conditions

    def in_context(self, conditions: list[Cond]) -> Guard:
        symbols = frozenset().union(*[condition.symbols for condition in conditions])
        return (*conditions, *connected(self.scope.outer_facts, symbols))

    def collision(self, earlier: Member, later: Member, share_cell: bool = True) -> Guard:
        """Two instances touch one cell, in different iterations of this loop."""
        frame = self.scope.frame
        first, second = Instance(earlier), Instance(later, Copy(frame.depth, 1))
        conditions = [fn.less(first.counter(frame), second.counter(frame))]
        if share_cell:
            conditions += same_cell(first, second)
        if index := frame.trips.geometric:
            one, other = index.symbol.poly, index.symbol.twin.poly
            larger, smaller = (other, one) if index.grows else (one, other)
            is_positive = solver.proves(frame.body_guard, fn.at_least(one, 1))
            conditions.append(
                fn.at_least(larger, smaller * index.ratio)
                if is_positive
                else fn.negate(fn.equal(one, other))
            )
        reached = self.reaches(first) + self.reaches(second)
        return self.in_context(conditions + [c for c in reached if not self._is_free_choice(c)])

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
    ways: list[Cond] = []
    so_far: list[Cond] = []
    for loop in common_loops(first.access, second.access, depth):
        ways.append(fn.all_of([*so_far, fn.less(first.counter(loop), second.counter(loop))]))
        so_far.append(fn.equal(first.counter(loop), second.counter(loop)))
    if first.access.order < second.access.order:
        ways.append(fn.all_of(so_far))
    return fn.any_of(ways)
