"""Every dependence that a loop carries. A verdict lists only enough of them to explain itself."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.analysis.accesses.alias_sets import Lane, is_local_to_iteration
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.analysis.dependence.conflicts import Conflict, carried_conflicts
from loopfeat.analysis.dependence.iterations import Iterations
from loopfeat.analysis.dependence.reasons import Dependence, Sharing
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver

KINDS = ("flow", "anti", "output")
# The other obstacles that hide no dependence.
_HIDING_NOTHING = ("early-exit", "trip-count", "volatile")
_FARTHEST = 1 << 62


@dataclass(eq=False)
class WrittenLane:
    lane: Lane
    scope: LoopScope
    sharing: Sharing | None
    # Whether each iteration makes the object anew.
    is_local: bool
    is_independent: bool

    @property
    def accesses(self) -> list[Access]:
        return [member.access for member in self.lane.members]

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """With those that its sharing removes.

        The verdict has found the others within the work budget, so only these can exceed it.
        """
        return [] if self.is_independent else carried_conflicts(self.lane, Iterations(self.scope))


# A row's columns are computed one after another, and those of a nest's inner loops follow.
@lru_cache(maxsize=8)
def written_lanes(loop: LoopAnalysis) -> list[WrittenLane] | None:
    """None unless the conflicts within these lanes are all that the loop may carry."""
    verdict, depth = loop.verdict, loop.frame.depth
    if any(obstacle.kind not in (*KINDS, *_HIDING_NOTHING) for obstacle in verdict.obstacles):
        return None
    sharings = {access: sharing for sharing in verdict.sharings for access in sharing.accesses}
    involved = {dependence.source for dependence in verdict.dependences}.union(sharings)
    found = []
    for family in loop.families:
        is_local = is_local_to_iteration(family, depth)
        for lane in family.lanes:
            accesses = [member.access for member in lane.members]
            if not any(access.is_write for access in accesses):
                continue
            if not is_local and family.root and family.root.depth >= depth:
                return None
            sharing = next((sharings[a] for a in accesses if a in sharings), None)
            is_independent = involved.isdisjoint(accesses)
            found.append(WrittenLane(lane, loop.scope, sharing, is_local, is_independent))
    return found


def _remaining(lanes: list[WrittenLane]) -> list[Conflict]:
    return [conflict for lane in lanes if lane.sharing is None for conflict in lane.conflicts]


def count_by_kind(loop: LoopAnalysis) -> Counter[str] | None:
    """The pairs of references that no private copy, reduction or induction variable explains."""
    if (lanes := written_lanes(loop)) is None:
        return None
    counts: Counter[str] = Counter()
    for conflict in _remaining(lanes):
        kind = Dependence(conflict.sources[0].access, conflict.sinks[0].access).kind
        counts[kind] += len(conflict.sources) * len(conflict.sinks)
    return counts


def least_distance(loop: LoopAnalysis) -> int | None:
    """Over the same pairs. None if there are none, or one that is in doubt may be the nearest."""
    conflicts = _remaining(written_lanes(loop) or [])
    proven = [conflict for conflict in conflicts if not conflict.doubt]
    if not proven:
        return None

    def any_within(some: list[Conflict], distance: int) -> bool:
        return any(may_be_within(conflict, loop.frame, distance) for conflict in some)

    too_near, enough = 0, 1
    while enough < _FARTHEST and not any_within(conflicts, enough):
        too_near, enough = enough, 2 * enough
    while enough - too_near > 1:
        middle = (too_near + enough) // 2
        too_near, enough = (too_near, middle) if any_within(conflicts, middle) else (middle, enough)
    is_reached = any(_within(conflict, loop.frame, enough) for conflict in proven)
    return enough if is_reached else None


def may_be_within(conflict: Conflict, frame: LoopFrame, distance: int) -> bool:
    return _within(conflict, frame, distance) is not False


def _within(conflict: Conflict, frame: LoopFrame, distance: int) -> bool | None:
    is_near = fn.at_least(frame.counter.poly + distance, frame.counter.twin.poly)
    return solver.has_point((is_near, *conflict.collision))
