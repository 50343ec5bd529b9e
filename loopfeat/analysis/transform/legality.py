"""Whether a loop may be interchanged, tiled or vectorised. False means only "not proven"."""

from collections.abc import Iterable
from functools import lru_cache

from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.analysis.dependence.carried import KINDS, WrittenSet, may_be_within, written_sets
from loopfeat.analysis.dependence.conflicts import Conflict
from loopfeat.analysis.dependence.iterations import Copy
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.shape.nests import band
from loopfeat.analysis.summaries.effects import is_exposed
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import IntType
from loopfeat.ir.walk import walk, written_places
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.terms import Cond, Poly

VECTOR_LENGTH = 4


def _has_only_dependences(loop: LoopAnalysis) -> bool:
    """Whether it is counted, and has no exit, I/O, unknown callee or doubt about overlap."""
    is_plain = all(obstacle.kind in KINDS for obstacle in loop.verdict.obstacles)
    return is_plain and written_sets(loop) is not None


def can_vectorise(loop: LoopAnalysis) -> bool:
    """Each read and write runs for a block of iterations at once, in the order of the text.

    That keeps a dependence whose source comes first in the text, or whose ends no block can hold.
    """
    frame = loop.frame
    if frame.children or frame.hidden_work or not _has_only_dependences(loop):
        return False
    try:
        return all(
            _is_forward(conflict) or not may_be_within(conflict, frame, VECTOR_LENGTH - 1)
            for alias_set in written_sets(loop) or ()
            if not _becomes_a_vector(alias_set, frame)
            for conflict in alias_set.conflicts
        )
    except OverBudgetError:
        return False


def _becomes_a_vector(alias_set: WrittenSet, frame: LoopFrame) -> bool:
    """A vector can hold copies of one temporary or accumulator, but not of a whole histogram."""
    return alias_set.sharing is not None and all(
        access.address.depth < frame.depth for access in alias_set.sharing.accesses
    )


def _is_forward(conflict: Conflict) -> bool:
    last_source = max(member.access.order for member in conflict.sources)
    return all(last_source < member.access.order for member in conflict.sinks)


# Three columns ask, mostly the same.
@lru_cache(maxsize=4)
def can_permute(loop: LoopAnalysis, frames: tuple[LoopFrame, ...]) -> bool:
    """Whether perfectly nested loops, from `loop` inwards, may be nested in any order and tiled.

    They may if no dependence that one of them carries runs backwards in the index of another.
    """
    loops = [loop.program.analysis_of(loop.info, frame) for frame in frames]
    if not all(map(_has_only_dependences, loops)):
        return False
    indices = [_own_index(each, is_outermost=each is loop) for each in loops]
    if None in indices or not all(_has_affine_range(inner, loop.frame) for inner in frames[1:]):
        return False
    try:
        return _Band(loops, {index for index in indices if index}).keeps_dependences()
    except OverBudgetError:
        return False


def permutable_band(loop: LoopAnalysis) -> list[LoopFrame]:
    """The most perfectly nested loops, from this one inwards, that may be nested in any order."""
    frames = band(loop.frame)
    while len(frames) > 1 and not can_permute(loop, tuple(frames)):
        frames.pop()
    return frames


def _own_index(loop: LoopAnalysis, is_outermost: bool) -> ir.Variable | None:
    """The one variable that the header sets and steps, if nothing would notice a new header."""
    node, frame = loop.node, loop.frame
    candidates = frame.tested.intersection(frame.inductions)
    if len(candidates) != 1 or node.kind != "for":
        return None
    (index,) = candidates
    start = [] if is_outermost else list(walk(node.initialiser))
    if not is_outermost:
        # Its one mention there gives it a value that owes nothing to the execution before.
        mentions = [part for part in start if _variable(part) is index]
        assigned = [part.place for part in start if isinstance(part, (ir.Assign, ir.Declare))]
        if len(mentions) != 1 or mentions != assigned or not isinstance(index.type, IntType):
            return None
    is_noticed = is_exposed(index) or any(
        sharing.variable is index and sharing.keeps_last_value for sharing in loop.verdict.sharings
    )
    sets_only_index = _written([*start, *walk(node.step)]) == {index}
    is_disturbed = index in _written(walk(node.body)) or _written(walk(node.test))
    return index if sets_only_index and not is_disturbed and not is_noticed else None


def _variable(node: ir.Node) -> ir.Variable | None:
    return node.variable if isinstance(node, ir.Named) else None


def _written(nodes: Iterable[ir.Node]) -> set[ir.Variable | None]:
    return {_variable(place) for node in nodes for place in written_places(node)}


def _range_of(frame: LoopFrame) -> list[Poly | Cond]:
    assert frame.index and frame.trips.count is not None
    return [frame.index.start, frame.trips.count, *frame.trips.entry]


def _has_affine_range(inner: LoopFrame, outermost: LoopFrame) -> bool:
    """Only then can the bounds be worked out anew for another order."""
    index, depth = inner.index, outermost.depth
    if index is None or inner.trips.count is None or inner.is_blurred:
        return False
    has_known_way = index.step.is_constant or max(index.start.depth, index.step.depth) < depth
    return has_known_way and all(fn.is_exact(part, depth) for part in _range_of(inner))


class _Band:
    def __init__(self, loops: list[LoopAnalysis], indices: set[ir.Variable]) -> None:
        self.loops = loops
        self.indices = indices
        self.depth = loops[0].frame.depth
        self.innermost = loops[-1].frame
        # Only in a box does every order end with the same iteration.
        is_box = all(
            part.depth < self.depth for loop in loops[1:] for part in _range_of(loop.frame)
        )
        self.temporaries = {
            access
            for sharing in loops[-1].verdict.sharings
            if sharing.role == "private" and not sharing.keeps_first_value
            if is_box or not sharing.keeps_last_value
            for access in sharing.accesses
        }

    def keeps_dependences(self) -> bool:
        return all(
            self._keeps(alias_set, loop.frame)
            for loop in self.loops[:-1]
            for alias_set in written_sets(loop) or ()
        )

    def _keeps(self, alias_set: WrittenSet, carrier: LoopFrame) -> bool:
        accesses = alias_set.accesses
        if all(access.scalar in self.indices for access in accesses):
            return True
        if alias_set.is_local and all(map(self._is_made_anew, accesses)):
            return True
        if not all(map(self._is_in_body, accesses)):
            return False
        if self.temporaries.issuperset(accesses):
            return True
        if alias_set.is_local:
            # Declared between two of the loops, and kept from one inner iteration to the next.
            return False
        if alias_set.sharing and alias_set.sharing.role == "reduction":
            return True
        inner = self.innermost.chain[carrier.depth :]
        return not any(
            solver.may_hold((self._goes_back(frame, carrier), *conflict.collision))
            for conflict in alias_set.conflicts
            for frame in inner
        )

    def _is_in_body(self, access: Access) -> bool:
        body = self.innermost.node.body.span
        return body.first <= access.site.first <= body.last

    def _is_made_anew(self, access: Access) -> bool:
        """In each run of the body, or by each call in a header."""
        is_callees = bool(access.calls) and not self._is_in_body(access)
        return is_callees or access.address.base.depth >= self.innermost.depth

    def _goes_back(self, frame: LoopFrame, carrier: LoopFrame) -> Cond:
        """Iteration numbers count from a start that may move, so indices are compared."""
        index, position = frame.index, frame.counter.poly
        assert index is not None
        if index.start.depth >= self.depth:
            position = (index.start + index.step * position) * (1 if index.step.offset > 0 else -1)
        return fn.less(Copy(carrier.depth, 1).of(position), position)
