"""Whether two iterations of a loop touch one element, and how few iterations may part them."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import permutations

from loopfeat.analysis.addresses import Origin
from loopfeat.analysis.dependence.iterations import Copy, Iterations
from loopfeat.analysis.lanes import Family, Lane, Member
from loopfeat.analysis.locality.wrapping import straight
from loopfeat.analysis.sizes.footprint import Footprint, stays_in_place
from loopfeat.analysis.trace import Guard
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.terms import Role

_FARTHEST = 1 << 40
# Each question is charged as this many, which leaves a loop a few hundred of them.
_COST = 8


@dataclass(frozen=True, slots=True)
class Reuse:
    """Each part is None where it is not known. `iterations` is the least distance."""

    is_carried: bool | None
    iterations: int | None = None


def find_reuse(footprint: Footprint, families: list[Family], has_doubt: bool) -> Reuse:
    """`has_doubt` says that iterations may also meet where these families do not show it."""
    search = _Search(footprint)
    try:
        for family in families:
            if stays_in_place(family, footprint.scope.depth):
                if any(search.meets_at_once(lane) for lane in family.lanes):
                    return Reuse(True, 1)
            elif family.base.origin is not Origin.FRESH:
                has_doubt = True
        return search.farther(has_doubt)
    except OverBudgetError:
        return Reuse(None)


class _Search:
    def __init__(self, footprint: Footprint) -> None:
        self.footprint = footprint
        self.scope = footprint.scope
        self.iterations = Iterations(self.scope)
        self.sure: list[Guard] = []
        self.doubtful: list[Guard] = []
        # Whether rows were told apart without proof that they do not run into each other.
        self.has_loose_rows = False

    def meets_at_once(self, lane: Lane) -> bool:
        """Whether one iteration surely meets the next. Other meetings are kept for later."""
        if self._keeps_to_own_cells([member for member in lane.members if member.access.is_memory]):
            return False
        found = [
            replace(member, coordinates=tuple(map(straight, member.coordinates)))
            for member in self.footprint.members(lane)
        ]
        members = list({(m.coordinates, m.span, m.access.guard): m for m in found}.values())
        if members and len(members[0].coordinates) != len(lane.members[0].coordinates):
            self.has_loose_rows = True
        for earlier, later in [*zip(members, members, strict=True), *permutations(members, 2)]:
            conditions = self.iterations.collision(earlier, later)
            meeting = fn.all_of(map(self.footprint.names.bind, conditions)).conjuncts
            self.iterations.spend(_COST)
            exists = self.iterations.answered(solver.has_point(meeting))
            if exists and solver.is_affordable(meeting) and self._is_sure(earlier, later):
                if self._within(meeting, 1):
                    return True
                self.sure.append(meeting)
            elif exists is not False:
                self.doubtful.append(meeting)
        return False

    def _keeps_to_own_cells(self, members: list[Member]) -> bool:
        """Whether all share a subscript step*k + start, on which no two iterations agree."""
        counter = self.scope.frame.counter
        cells = [m.coordinates if m.span.as_int == 1 else m.coordinates[:-1] for m in members]
        for first, *others in zip(*cells, strict=False):
            step = first.terms.get((counter,), 0)
            is_plain = step and (first - counter.poly * step).depth < self.scope.depth
            if is_plain and all(other == first for other in others):
                return True
        return False

    def _is_sure(self, earlier: Member, later: Member) -> bool:
        """Whether a solution is a real meeting, given only that the loop goes on long enough."""
        scope, bind = self.scope, self.footprint.names.bind
        if not (earlier.is_whole and later.is_whole) or earlier.access.loop.is_blurred:
            return False
        guard = [c for m in (earlier, later) for c in scope.inner_guard(m.access.guard)]
        granted = scope.implied.union(scope.frame.body_guard)
        if not all(c in granted or scope.is_exact(bind(c)) for c in guard):
            return False
        copy = Copy(scope.depth, 1)
        gaps = [a - copy.of(b) for a, b in zip(earlier.coordinates, later.coordinates, strict=True)]
        sizes = frozenset().union(*[c.symbols for c in (*guard, *scope.outer_facts)])
        return all(scope.is_exact(span) for span in (earlier.span, later.span)) and all(
            fn.is_affine(gap, 0)
            and scope.is_exact(gap)
            and all(symbol.role is Role.COUNTER or symbol in sizes for symbol in gap.symbols)
            for gap in gaps
        )

    def _within(self, meeting: Guard, distance: int) -> bool:
        counter = self.scope.frame.counter
        is_near = fn.at_least(counter.poly + distance, counter.twin.poly)
        answer = solver.has_point((is_near, *meeting))
        if answer is None:
            raise OverBudgetError
        return answer

    def farther(self, has_doubt: bool) -> Reuse:
        has_doubt = has_doubt or self.has_loose_rows
        if not self.sure:
            return Reuse(None if has_doubt or self.doubtful else False)
        try:
            least = None if has_doubt else self._least()
            is_known = least and not any(self._within(m, least - 1) for m in self.doubtful)
        except OverBudgetError:
            return Reuse(True)
        return Reuse(True, least if is_known else None)

    def _least(self) -> int | None:
        def is_met(distance: int) -> bool:
            self.iterations.spend(len(self.sure))
            return any(self._within(meeting, distance) for meeting in self.sure)

        reach = 2
        while not is_met(reach):
            if (reach := reach * 2) > _FARTHEST:
                return None
        return bisect_left(range(reach), True, reach // 2 + 1, key=is_met)
