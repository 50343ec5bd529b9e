"""Every dependence that a loop carries. A verdict lists only enough of them to explain itself.

    for (i = 4; i < n; i++) a[i] = a[i - 4] + a[i - 2];   // two flows; the least distance is 2

The least distance is the least k' - k over all conflicts. Where an obstacle may hide a dependence,
or one that is in doubt may be the nearest, the answer is None.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.analysis.accesses.alias_sets import AliasSet, is_local_to_iteration
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.analysis.dependence.conflicts import Conflict, carried_conflicts
from loopfeat.analysis.dependence.iterations import Iterations
from loopfeat.analysis.dependence.reasons import Dependence, Sharing
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.declaring import cached_property
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver

KINDS = ("flow", "anti", "output")
# The other obstacles that hide no dependence.
_HIDING_NOTHING = ("early-exit", "trip-count", "volatile")
_FARTHEST = 1 << 62


@dataclass(eq=False)
class WrittenSet:
    alias_set: AliasSet
    scope: LoopScope
    sharing: Sharing | None
    # Whether each iteration makes the object anew.
    is_local: bool
    is_independent: bool

    @property
    def accesses(self) -> list[Access]:
        return [member.access for member in self.alias_set.members]

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """With those that its sharing removes.

        The verdict has found the others within the work budget, so only these can exceed it.
        """
        return (
            [] if self.is_independent else carried_conflicts(self.alias_set, Iterations(self.scope))
        )


# A row's columns are computed one after another, and those of a nest's inner loops follow.
@lru_cache(maxsize=8)
def written_sets(loop: LoopAnalysis) -> list[WrittenSet] | None:
    """None unless the conflicts within these alias sets are all that the loop may carry."""
    verdict, depth = loop.verdict, loop.frame.depth
    if any(obstacle.kind not in (*KINDS, *_HIDING_NOTHING) for obstacle in verdict.obstacles):
        return None
    sharings = {access: sharing for sharing in verdict.sharings for access in sharing.accesses}
    involved = {dependence.source for dependence in verdict.dependences}.union(sharings)
    found = []
    for base_object in loop.base_objects:
        is_local = is_local_to_iteration(base_object, depth)
        for alias_set in base_object.alias_sets:
            accesses = [member.access for member in alias_set.members]
            if not any(access.is_write for access in accesses):
                continue
            if not is_local and base_object.root and base_object.root.depth >= depth:
                return None
            sharing = next((sharings[a] for a in accesses if a in sharings), None)
            is_independent = involved.isdisjoint(accesses)
            found.append(WrittenSet(alias_set, loop.scope, sharing, is_local, is_independent))
    return found


def _remaining(alias_sets: list[WrittenSet]) -> list[Conflict]:
    return [
        conflict
        for alias_set in alias_sets
        if alias_set.sharing is None
        for conflict in alias_set.conflicts
    ]


def count_by_kind(loop: LoopAnalysis) -> Counter[str] | None:
    """The pairs of references that no private copy, reduction or induction variable explains."""
    if (alias_sets := written_sets(loop)) is None:
        return None
    counts: Counter[str] = Counter()
    for conflict in _remaining(alias_sets):
        kind = Dependence(conflict.sources[0].access, conflict.sinks[0].access).kind
        counts[kind] += len(conflict.sources) * len(conflict.sinks)
    return counts


def least_distance(loop: LoopAnalysis) -> int | None:
    """Over the same pairs. None if there are none, or one that is in doubt may be the nearest."""
    conflicts = _remaining(written_sets(loop) or [])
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
    is_near = fn.at_least(frame.counter.poly + distance, frame.counter.primed.poly)
    return solver.has_point((is_near, *conflict.collision))
