"""Whether two iterations of a loop touch one element, and how few iterations may part them."""

from bisect import bisect_left
from dataclasses import replace
from itertools import chain, permutations

from loopfeat.analysis.access_info import Guard
from loopfeat.analysis.accesses.alias_sets import AliasSet, BaseObject, IndexedReference
from loopfeat.analysis.addresses import Origin
from loopfeat.analysis.dependence.iterations import Copy, Iterations
from loopfeat.analysis.locality.wrapping import straight
from loopfeat.analysis.sizes.footprint import Footprint, stays_in_place
from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.terms import Role

_FARTHEST = 1 << 40
# Each question is charged as this many, which leaves a loop a few hundred of them.
_COST = 8
_MOST_DOUBTFUL = 500


@frozen_value
class Reuse:
    """Each part is None where it is not known. `iterations` is the least distance."""

    is_carried: bool | None
    iterations: int | None = None


def find_reuse(footprint: Footprint, base_objects: list[BaseObject], has_doubt: bool) -> Reuse:
    """`has_doubt` says that iterations may also meet where these base objects do not show it."""
    search = _Search(footprint, has_doubt)
    try:
        for base_object in base_objects:
            if stays_in_place(base_object, footprint.scope.depth):
                if any(search.meets_at_once(alias_set) for alias_set in base_object.alias_sets):
                    return Reuse(True, 1)
            elif base_object.base.origin is not Origin.FRESH:
                search.has_doubt = True
        return search.farther()
    except OverBudgetError:
        return Reuse(True if search.sure else None)


class _Search:
    def __init__(self, footprint: Footprint, has_doubt: bool) -> None:
        self.footprint = footprint
        self.scope = footprint.scope
        self.has_doubt = has_doubt
        self.iterations = Iterations(self.scope)
        self.sure: list[Guard] = []
        self.doubtful: list[tuple[IndexedReference, IndexedReference]] = []

    def meets_at_once(self, alias_set: AliasSet) -> bool:
        """Whether one iteration surely meets the next. Other meetings are kept for later."""
        if self._keeps_to_own_cells([m for m in alias_set.members if m.access.is_memory]):
            return False
        members = [
            replace(member, coordinates=tuple(map(straight, member.coordinates)))
            for member in self.footprint.members(alias_set)
        ]
        members = list({(m.coordinates, m.span, m.access.guard): m for m in members}.values())
        # Rows that were told apart without proof may yet run into each other.
        self.has_doubt |= any(
            len(m.coordinates) > len(alias_set.members[0].coordinates) for m in members
        )
        certain = {member for member in members if self._surely_runs(member)}
        for pair in chain(zip(members, members, strict=True), permutations(members, 2)):
            if not (certain.issuperset(pair) and self._is_plain(*pair)):
                if len(self.doubtful) < _MOST_DOUBTFUL:
                    self.doubtful.append(pair)
                else:
                    self.has_doubt = True
            elif (meeting := self._meeting(*pair)) is not None:
                if not solver.is_affordable(meeting):
                    self.doubtful.append(pair)
                elif self._within(meeting, 1):
                    return True
                else:
                    self.sure.append(meeting)
        return False

    def _meeting(self, earlier: IndexedReference, later: IndexedReference) -> Guard | None:
        """The conditions under which they meet, or None if they never do."""
        self.iterations.spend(_COST)
        conditions = self.iterations.collision(earlier, later)
        meeting = fn.all_of(map(self.footprint.names.bind, conditions)).conjuncts
        return meeting if _has_point(meeting) else None

    def _keeps_to_own_cells(self, members: list[IndexedReference]) -> bool:
        """Whether all share a subscript step*k + start, on which no two iterations agree."""
        counter = self.scope.frame.counter
        cells = [m.coordinates if m.span.as_int == 1 else m.coordinates[:-1] for m in members]
        for first, *others in zip(*cells, strict=False):
            step = first.terms.get((counter,), 0)
            is_plain = step and (first - counter.poly * step).depth < self.scope.depth
            if is_plain and all(other == first for other in others):
                return True
        return False

    def _surely_runs(self, member: IndexedReference) -> bool:
        """Whether the data have no say in it, given only that the loop goes on long enough."""
        scope, bind = self.scope, self.footprint.names.bind
        granted = scope.frame.body_guard
        guard = scope.inner_guard(member.access.stated_guard)
        return (
            member.is_whole
            and not member.access.loop.is_blurred
            and scope.is_exact(member.span)
            and all(c in granted or scope.is_exact(bind(c)) for c in guard)
        )

    def _is_plain(self, earlier: IndexedReference, later: IndexedReference) -> bool:
        """Whether only the iterations and the loops' bounds decide if the subscripts are equal."""
        self.iterations.spend()
        copy = Copy(self.scope.depth, 1)
        gaps = [a - copy.of(b) for a, b in zip(earlier.coordinates, later.coordinates, strict=True)]
        loops = {*earlier.access.loop.chain, *later.access.loop.chain}
        sizes = frozenset().union(*[c.symbols for loop in loops for c in loop.trips.bounds])
        return all(
            fn.is_affine(gap, 0)
            and self.scope.is_exact(gap)
            and all(symbol.role is Role.COUNTER or symbol in sizes for symbol in gap.symbols)
            for gap in gaps
        )

    def _within(self, meeting: Guard, distance: int) -> bool:
        counter = self.scope.frame.counter
        return _has_point((fn.at_least(counter.poly + distance, counter.primed.poly), *meeting))

    def farther(self) -> Reuse:
        """The answer once no two iterations in a row are known to meet."""
        if self.has_doubt:
            return Reuse(True if self.sure else None)
        meetings = (m for pair in self.doubtful if (m := self._meeting(*pair)) is not None)
        if not self.sure:
            return Reuse(False if next(meetings, None) is None else None)
        least = self._least()
        is_known = least and not any(self._within(meeting, least - 1) for meeting in meetings)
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


def _has_point(conditions: Guard) -> bool:
    if (answer := solver.has_point(conditions)) is None:
        raise OverBudgetError
    return answer
