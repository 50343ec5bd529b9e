"""What has become of a loop's directive and strides, seen together with the rest of its nest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from loopfeat.check.comparison.changes import Change, growth_rate
from loopfeat.check.openmp.directives import SHARING
from loopfeat.check.openmp.runs import Runs
from loopfeat.check.records import Record
from loopfeat.ir.pragmas import Pragma

_IN_PARALLEL = (Runs.THREADS, Runs.LANES)


class NestChanges:
    def __init__(self, changes: Sequence[Change]) -> None:
        self._by_id = {(c.new.file, c.new.loop_id): c for c in changes}
        self._children: dict[tuple[str, str | None], list[Change]] = defaultdict(list)
        for change in changes:
            self._children[change.new.file, change.new.parent_id].append(change)

    def outer(self, change: Change) -> Iterator[Change]:
        """The loops around it, from the inside out."""
        while parent := self._by_id.get((change.new.file, change.new.parent_id or "")):
            change = parent
            yield change

    def children(self, change: Change) -> list[Change]:
        return self._children[change.new.file, change.new.loop_id]

    def inner(self, change: Change) -> Iterator[Change]:
        for child in self.children(change):
            yield child
            yield from self.inner(child)

    def has_lost_directive(self, change: Change) -> bool:
        """Whether it ran correctly in parallel, and no longer does. A move is no loss."""
        was, now = _ran(change), change.new.runs
        if was not in _IN_PARALLEL or now in (Runs.THREADS, was):
            return False
        if now is Runs.WRONGLY:
            return True
        outer = list(self.outer(change))
        if was is Runs.LANES:
            return not any(map(_has_gained_directive, [*outer, *self.inner(change)]))
        if now is Runs.PERHAPS_SPLIT and not _reads_the_same(change):
            return False
        is_within = any(c.new.runs in (Runs.THREADS, Runs.WRONGLY) for c in outer)
        return not (now is Runs.INSIDE or is_within or self._is_covered(change))

    def _is_covered(self, change: Change) -> bool:
        """Whether the directive has moved to the loops inside it, leaving none of them out."""
        children = self.children(change)
        return bool(children) and all(
            (_has_gained_directive(c) and c.new.runs is not Runs.LANES) or self._is_covered(c)
            for c in children
        )

    def was_interchanged(self, change: Change) -> bool:
        """Whether a loop that is now inside it already did as much work as it does."""
        rate = growth_rate(change.new.big_o)
        return any(c.old and growth_rate(c.old.big_o) >= rate for c in self.inner(change))

    def strode_by_element(self, change: Change) -> Record | None:
        """The old innermost loop, if this one now has more row strides and fewer by element."""
        new = change.new
        # After an interchange, the loop that was innermost is further out.
        olds = [c.old for c in (change, *self.outer(change)) if c.old]
        old = next((old for old in olds if old.element_strides or old.row_strides), None)
        if old is None or len(new.row_strides) <= len(old.row_strides):
            return None
        return old if len(new.element_strides) < len(old.element_strides) else None


def _ran(change: Change) -> Runs | None:
    """A feature file holds the directive and not its faults, so only a new text can be a loss."""
    old = change.old
    if old is None or old.runs is not None:
        return old.runs if old else None
    texts = old.directive.split(";") if old.directive != change.new.directive else []
    if any(Pragma(text).has(*SHARING) for text in texts):
        return Runs.THREADS
    return Runs.LANES if any(Pragma(text).has("simd") for text in texts) else None


def _reads_the_same(change: Change) -> bool:
    """Sharing a loop out by hand takes a new text, and more than dropping its directive."""
    old, new = change.old, change.new
    return bool(old and old.directive and (old.header, old.body) == (new.header, new.body))


def _has_gained_directive(change: Change) -> bool:
    old, now = change.old, change.new
    runs_in_parallel = now.runs in (*_IN_PARALLEL, Runs.WRONGLY)
    if old is None or ("simd" in now.directive and "simd" not in old.directive):
        return runs_in_parallel
    had_it = old.runs is now.runs if old.runs else old.directive == now.directive
    return runs_in_parallel and not had_it
