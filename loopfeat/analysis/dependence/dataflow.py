"""Which reads get their value from which writes, cell by cell.

    for (i...) { for (j...) t[j] = a[i][j]; for (j...) b[i][j] = t[j]; }   // `t` is written first

A write covers a read if each instance of the read has an earlier one of the write, on its cell and
in its iteration. Reads are taken at their widest. A write covers only if it is known exactly.
"""

from collections import defaultdict
from collections.abc import Hashable
from math import inf

from loopfeat.analysis.accesses.alias_sets import AliasSet, IndexedReference
from loopfeat.analysis.dependence.iterations import (
    Copy,
    Instance,
    Iterations,
    common_loops,
    precedes,
    touches,
)
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import FALSE, ONE, Cond, Poly, Role, Symbol
from loopfeat.polyhedra.writer import Region


def _chain_key(member: IndexedReference) -> Hashable:
    return member.coordinates, member.span, member.access.guard, member.access.loop


class ArrayDataflow:
    def __init__(self, alias_set: AliasSet, iterations: Iterations) -> None:
        self.iterations = iterations
        self.scope = iterations.scope
        self.depth = self.scope.depth
        self.writes = [member for member in alias_set.members if member.access.is_write]
        self._last_cell = Symbol(Role.VALUE, 0).poly
        # Writes that always run together and touch the same cell, in the order of the text.
        self._chains: dict[Hashable, list[IndexedReference]] = defaultdict(list)
        for write in self.writes:
            if write.is_whole:
                self._chains[_chain_key(write)].append(write)
        # The first write of its chain after each write, and the last before each read.
        self._overwritten: dict[IndexedReference, float] = {}
        self._latest: dict[IndexedReference, IndexedReference | None] = {}
        self._covers: dict[IndexedReference, list[Region]] = {}
        self._is_exact: dict[tuple[IndexedReference, int], bool] = {}

    def _written_just_before(self, read: IndexedReference) -> IndexedReference | None:
        if read not in self._latest:
            chain = self._chains.get(_chain_key(read), [])
            earlier = (w for w in reversed(chain) if w.access.order < read.access.order)
            self._latest[read] = next(earlier, None)
        return self._latest[read]

    def _overwritten_at(self, write: IndexedReference) -> float:
        if write not in self._overwritten:
            chain = self._chains.get(_chain_key(write), []) if write.is_whole else []
            later = (w.access.order for w in chain if w.access.order > write.access.order)
            self._overwritten[write] = next(later, inf)
        return self._overwritten[write]

    def _cell(self, member: IndexedReference) -> tuple[tuple[Poly, ...], list[Cond]]:
        """A cell that the access touches, with the conditions for that."""
        conditions = self.iterations.reaches(Instance(member))
        if member.span == ONE:
            return member.coordinates, conditions
        cell = (*member.coordinates[:-1], self._last_cell)
        return cell, conditions + touches(Instance(member), cell)

    def _surely_writes(
        self, write: Instance, cell: tuple[Poly, ...], when: list[Cond]
    ) -> list[Region]:
        """Where an instance is certain to write the cell; nothing if that is not known exactly."""
        member, copy = write.member, write.copy
        if FALSE in when or not self._is_known_exactly(member, copy.depth):
            return []
        whole = fn.all_of([*touches(write, cell), *when])
        if whole == FALSE:
            return []
        loops = member.access.loop.chain[copy.depth - 1 :]
        hidden = frozenset(copy.symbol(loop.counter) for loop in loops)
        return [Region((whole, *self.iterations.reaches(write, with_implied=False)), hidden)]

    def _is_known_exactly(self, write: IndexedReference, depth: int) -> bool:
        if (write, depth) not in self._is_exact:
            guard = self.scope.inner_guard(write.access.stated_guard)
            terms: list[Poly | Cond] = [*write.coordinates, write.span, *guard]
            is_exact = write.is_whole and all(fn.is_exact(term, depth) for term in terms)
            self._is_exact[write, depth] = is_exact
        return self._is_exact[write, depth]

    def _earlier_in_iteration(self, read: IndexedReference, cell: tuple[Poly, ...]) -> list[Region]:
        """The writes of the cell that come before the read within its own iteration.

        Whatever stands still in the loops that the two share is the same for both, be it data.
        """
        if read in self._covers:
            return self._covers[read]
        covers = self._covers[read] = []
        for write, *_ in self._chains.values():
            shared = common_loops(write.access, read.access, self.depth)
            for loop, deeper in zip(shared, [*shared[1:], None], strict=True):
                instance = Instance(write, Copy(loop.depth + 1, 2))
                if deeper is not None:
                    before = fn.less(instance.counter(deeper), deeper.counter.poly)
                    covers += self._surely_writes(instance, cell, [before])
                elif write.access.order < read.access.order:
                    covers += self._surely_writes(instance, cell, [])
        return covers

    def _is_covered(self, conditions: list[Cond], covers: list[Region]) -> bool:
        target = Region(self.iterations.in_context(conditions))
        self.iterations.spend((1 + len(covers)) * solver.weight(target.conditions))
        return self.iterations.answered(solver.has_point_outside(target, covers)) is False

    def is_always_written_first(self, read: IndexedReference) -> bool:
        if self._written_just_before(read):
            return True
        cell, conditions = self._cell(read)
        covers = self._earlier_in_iteration(read, cell)
        return bool(covers) and self._is_covered(conditions, covers)

    def is_shielded_from(self, read: IndexedReference, write: IndexedReference) -> bool:
        """Whether its own iteration first writes each cell that the write touches in another."""
        cell, conditions = self._cell(read)
        covers = self._earlier_in_iteration(read, cell)
        other, frame = Instance(write, Copy(self.depth, 1)), self.scope.frame
        elsewhere = fn.negate(fn.equal(other.counter(frame), frame.counter.poly))
        conditions += [*self.iterations.reaches(other), *touches(other, cell), elsewhere]
        return bool(covers) and self._is_covered(conditions, covers)

    def is_rewritten_last(self, write: IndexedReference) -> bool:
        """Whether the last iteration writes each cell that this write touches in any iteration."""
        frame = self.scope.frame
        if frame.trips.count is None:
            return False
        cell, conditions = self._cell(write)
        covers = []
        for other, *_ in self._chains.values():
            last = Instance(other, Copy(self.depth, 1))
            is_last = fn.equal(last.counter(frame), frame.trips.count - 1)
            covers += self._surely_writes(last, cell, [is_last])
        return bool(covers) and self._is_covered(conditions, covers)

    def may_flow(self, write: IndexedReference, read: IndexedReference, across: bool) -> bool:
        """Whether the read may get the write's value, across iterations or within one."""
        written, read_at = write.access.order, read.access.order
        latest, overwritten = self._written_just_before(read), self._overwritten_at(write)
        if latest or overwritten < inf:
            if (
                across
                or not (latest.access.order if latest else 0) <= written < read_at < overwritten
            ):
                return False
            if write is latest and not any(written < w.access.order < read_at for w in self.writes):
                return True
        frame = self.scope.frame
        source, sink = Instance(write, Copy(self.depth, 1)), Instance(read)
        cell, conditions = self._cell(read)
        if across:
            order = [fn.less(source.counter(frame), sink.counter(frame))]
        else:
            order = [
                fn.equal(source.counter(frame), sink.counter(frame)),
                precedes(source, sink, self.depth + 1),
            ]
        meeting = fn.all_of([*touches(source, cell), *order])
        if meeting == FALSE:
            return False
        conditions += [meeting, *self.iterations.reaches(source)]
        if self._is_covered(conditions, []):
            return False
        kills = [*self._earlier_in_iteration(read, cell)] if across else []
        for chain in self._chains.values():
            before_read = [other for other in chain if other.access.order < read_at]
            for other in dict.fromkeys([*before_read[-1:], chain[-1]]):
                between = Instance(other, Copy(self.depth, 2))
                # What lies between two instances of one iteration is in that iteration.
                level = self.depth if across else self.depth + 1
                when = [precedes(source, between, level), precedes(between, sink, level)]
                when += [] if across else [fn.equal(between.counter(frame), sink.counter(frame))]
                kills += self._surely_writes(between, cell, when)
        return not kills or not self._is_covered(conditions, kills)
