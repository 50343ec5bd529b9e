"""Cutting a run into regions: by its loops first, and then where their periods change."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from loopfeat.features.runs.phases import RegionKind
from loopfeat.runtime.phases.changes import change_points
from loopfeat.runtime.phases.patterns import FEWEST_PERIODS
from loopfeat.runtime.phases.periods import Rhythm, inner_loops, rhythm_of, strided
from loopfeat.runtime.phases.representative import Stretch, representative_of
from loopfeat.runtime.phases.timeline import HEAD, Execution, Floats, Timeline

# Shares of the run: a shorter loop is no region, and a shorter gap joins the one before.
_LEAST_REGION, _LEAST_GAP = 0.05, 0.005
# Of a region: a shorter loop is not searched for nested periods.
_LEAST_NESTED = 0.1
# Cutting favours runs of like lengths, so a piece needs more periods than a whole loop does.
_FEWEST_IN_A_PIECE = 8
_FEWEST_CALLS = 5
# A stretch is disturbed if it is slower than two alike around it, and takes at most this share.
_ALIKE, _MOST_DISTURBED = 1.3, 0.3
# A larger part of the run is more than its start or its end.
_MOST_OF_AN_END = 0.25
_DEEPEST = 16


@dataclass(slots=True)
class Region:
    kind: RegionKind
    start: float
    end: float
    # The loop whose iterations make the period. Recursion or repeated calls have none.
    loop: int | None = None
    rhythm: Rhythm | None = None
    representative: Stretch | None = None
    nested: list["Region"] = field(default_factory=list)


class RegionFinder:
    def __init__(self, timeline: Timeline, printing_loops: Collection[int] = ()) -> None:
        self.timeline, self.track, self.printing = timeline, timeline.lead, printing_loops
        self.least = _LEAST_REGION * timeline.seconds

    def regions(self) -> list[Region]:
        """They follow one another, and cover the run."""
        seconds = self.timeline.seconds
        regions: list[Region] = []
        for found in [
            *self._search(0, 0.0, seconds),
            Region(RegionKind.IRREGULAR, seconds, seconds),
        ]:
            done = regions[-1].end if regions else 0.0
            if found.start - done > _LEAST_GAP * seconds or (
                not regions and found.start == seconds
            ):
                regions.append(Region(RegionKind.IRREGULAR, done, found.start))
            elif regions:
                regions[-1].end = found.start
            else:
                found.start = 0.0
            regions += [found] * (found.end > found.start)
        for place, kind in ((0, RegionKind.START_UP), (-1, RegionKind.ENDING)):
            end = regions[place]
            if end.kind is RegionKind.IRREGULAR and end.end - end.start < _MOST_OF_AN_END * seconds:
                end.kind = kind
        for region in regions:
            self._complete(region)
        return regions

    def _search(self, depth: int, start: float, end: float) -> Iterator[Region]:
        if depth > _DEEPEST or end - start < self.least:
            return
        if repeated := self._repeated_calls(depth, start, end):
            yield from self._search(depth, start, repeated.start)
            yield repeated
            yield from self._search(depth, repeated.end, end)
            return
        for execution in self.track.executions(depth, start, end, self.least):
            if execution.loop in self.printing:
                yield Region(RegionKind.INPUT_OUTPUT, execution.start, execution.end)
            elif pieces := self._pieces(execution):
                yield from pieces
            else:
                yield from self._search(depth + 1, execution.start, execution.end)

    def _repeated_calls(self, depth: int, start: float, end: float) -> Region | None:
        """A loop that is run again and again by something that is no loop with marks."""
        if depth or not (inside := self.track.levels[0].within(start, end)):
            return None
        level, own = self.track.levels[0], slice(inside.start, inside.stop)
        loops, starts, ends = level.loops[own], level.starts[own], level.ends[own]
        times = np.bincount(loops, ends - starts) * (np.bincount(loops) >= _FEWEST_CALLS)
        if times.max() < self.least:
            return None
        is_busiest = loops == times.argmax()
        rhythm = rhythm_of(self.track, starts[is_busiest])
        if not rhythm.is_periodic:
            return None
        first, last = float(starts[is_busiest][0]), float(ends[is_busiest][-1])
        return Region(RegionKind.PERIODIC, first, last, None, rhythm)

    def _pieces(self, execution: Execution) -> list[Region]:
        """Its periodic and its disturbed stretches."""
        bounds, head, stride = self._bounds(execution)
        if len(bounds) <= FEWEST_PERIODS:
            return []

        def piece(own: Floats, found: Rhythm | None = None) -> Region:
            rhythm = found or rhythm_of(self.track, own)
            rhythm = strided(head, rhythm, stride) if head else rhythm
            start = execution.start if own[0] == bounds[0] else float(own[0])
            end = execution.end if own[-1] == bounds[-1] else float(own[-1])
            is_enough = found is not None or len(rhythm.bounds) > _FEWEST_IN_A_PIECE
            kind = RegionKind.PERIODIC if is_enough and rhythm.is_periodic else RegionKind.IRREGULAR
            return Region(kind, start, end, execution.loop, rhythm)

        whole = rhythm_of(self.track, bounds)
        shares = self.track.shares(inner_loops(self.track, bounds), whole.bounds)
        cuts = [
            0,
            *[n * whole.iterations for n in change_points(whole.bounds, shares)],
            len(bounds) - 1,
        ]
        pieces = [piece(bounds[a : b + 1]) for a, b in pairwise(cuts) if len(cuts) > 2]
        periodic = [each for each in pieces if each.kind is RegionKind.PERIODIC]
        if 2 * sum(each.end - each.start for each in periodic) < execution.seconds:
            if (uncut := piece(bounds, whole)).kind is RegionKind.PERIODIC:
                return [uncut]
            periodic = [each for each in periodic if each.end - each.start > 2 * self.least]
        return list(_with_disturbances(periodic, execution.seconds))

    def _bounds(self, execution: Execution) -> tuple[Floats, Rhythm | None, int]:
        """The ends of equally many iterations, the rhythm of the head before them, and how many."""
        bounds = self.track.iteration_bounds(execution)
        stride = self.timeline.strides.get(execution.loop, 1)
        if stride == 1 or len(bounds) <= HEAD + 1:
            return bounds, None, 1
        # The last stride is not whole.
        return bounds[HEAD:-1], rhythm_of(self.track, bounds[: HEAD + 1]), stride

    def _complete(self, region: Region, depth: int = 0) -> None:
        if not (rhythm := region.rhythm):
            return
        stretch = region.representative = representative_of(self.track, rhythm.bounds)
        if depth < _DEEPEST:
            region.nested = [*self._shorter_patterns(region, rhythm, stretch)]
            least = _LEAST_NESTED * (stretch.end - stretch.start)
            for inner in self._nested(0, stretch, least):
                self._complete(inner, depth + 1)
                region.nested.append(inner)

    def _shorter_patterns(
        self, region: Region, rhythm: Rhythm, stretch: Stretch
    ) -> Iterator[Region]:
        for lag in rhythm.inner_lags[::-1]:
            within = rhythm.periods_a_step * rhythm.iterations / lag
            inner = replace(rhythm, iterations=lag, inner_lags=(), periods_a_step=within)
            yield Region(RegionKind.PERIODIC, region.start, region.end, region.loop, inner, stretch)

    def _nested(self, depth: int, stretch: Stretch, least: float) -> Iterator[Region]:
        """For each loop that takes so long inside the stretch, the periods of a usual execution."""
        for level in range(depth, min(len(self.track.levels), _DEEPEST)):
            by_loop: dict[int, list[Execution]] = {}
            for each in self.track.executions(level, stretch.start, stretch.end, 0):
                if each.end <= stretch.end:
                    by_loop.setdefault(each.loop, []).append(each)
            for own in by_loop.values():
                if sum(each.seconds for each in own) < least:
                    continue
                usual = sorted(own, key=lambda each: each.seconds)[len(own) // 2]
                pieces = [each for each in self._pieces(usual) if each.rhythm]
                if pieces:
                    yield max(pieces, key=lambda each: each.end - each.start)
                else:
                    inside = Stretch(usual.start, usual.end, None)
                    yield from self._nested(level + 1, inside, least / len(own))
            if by_loop:
                return


def _with_disturbances(periodic: list[Region], seconds: float) -> Iterator[Region]:
    """What lies between two like pieces, and is short and slow, says nothing of the program."""
    place = 0
    while place < len(periodic):
        before = periodic[place]
        yield before
        place += 1
        for later, after in enumerate(periodic[place:], place):
            gap, between = after.start - before.end, periodic[place:later]
            if gap > _MOST_DISTURBED * seconds or any(_pace(p, before) < _ALIKE for p in between):
                break
            if gap > 0 and 1 / _ALIKE < _pace(after, before) < _ALIKE:
                yield Region(RegionKind.DISTURBED, before.end, after.start)
                place = later
                break


def _pace(region: Region, other: Region) -> float:
    """How many times as long its iterations take."""
    assert region.rhythm and other.rhythm
    mine, theirs = (each.seconds / each.iterations for each in (region.rhythm, other.rhythm))
    return mine / theirs
