"""What each thread did when: executions of loops, and the starts of their iterations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
# As in `probes/timeline.c`.
EVENT = np.dtype([("time", "u8"), ("loop", "u4"), ("depth", "u2"), ("kind", "u2")])
ENTER, LEAVE, MARK = 1, 2, 3
HEAD = 2048
# In seconds. The time of a shorter one is mostly that of its mark.
SHORTEST_ITERATION = 400e-9


class Execution(NamedTuple):
    loop: int
    depth: int
    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start


@dataclass(slots=True)
class Level:
    """The executions that have so many others around them, in order, and their marks."""

    loops: Ints
    starts: Floats
    ends: Floats
    marks: Floats

    def within(self, start: float, end: float) -> range:
        return range(*np.searchsorted(self.starts, [start, end]))


@dataclass(slots=True)
class Track:
    """One thread. Times are seconds from the start of the run."""

    levels: list[Level]
    events: Floats
    _spent: dict[int, tuple[Floats, Floats]] = field(default_factory=dict)

    @staticmethod
    def of(events: NDArray[Any], started: int, ended: int) -> "Track":
        events = events[(events["kind"] > 0) & (events["time"] <= ended)]
        # A coarse clock gives events one time, and they must keep their order.
        steps = np.arange(len(events))
        times = (
            np.maximum.accumulate(events["time"].astype(np.int64) - started - steps) + steps
        ) / 1e9
        end = max((ended - started) / 1e9, times.max(initial=0))
        levels = []
        order = np.argsort(events["depth"], kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(events["depth"][order])) + 1):
            entries, exits, marks = (own[events["kind"][own] == k] for k in (ENTER, LEAVE, MARK))
            # A loop that its thread never left is still open at the end.
            ends = np.append(times[exits], end)[np.searchsorted(exits, entries)]
            loops = events["loop"][entries].astype(np.int64)
            levels.append(Level(loops, times[entries], ends, times[marks]))
        return Track(levels, times)

    def executions(self, depth: int, start: float, end: float, least: float) -> list[Execution]:
        """Those that start in this stretch, and last at least so many seconds."""
        if depth >= len(self.levels):
            return []
        level = self.levels[depth]
        inside = level.within(start, end)
        own = slice(inside.start, inside.stop)
        return [
            Execution(int(level.loops[n]), depth, float(level.starts[n]), float(level.ends[n]))
            for n in inside.start + np.flatnonzero(level.ends[own] - level.starts[own] >= least)
        ]

    def iteration_bounds(self, execution: Execution) -> Floats:
        """Each mark, and the end."""
        marks = self.levels[execution.depth].marks
        first, last = np.searchsorted(marks, [execution.start, execution.end])
        return np.append(marks[first:last], execution.end)

    def busiest(self, start: float, end: float, least_share: float, most: int) -> list[int]:
        """The loops that take the most of this stretch."""
        loops = sorted({int(loop) for level in self.levels for loop in np.unique(level.loops)})
        shares = self.shares(loops, np.array([start, end]))[0]
        return [loops[n] for n in np.argsort(-shares)[:most] if shares[n] >= least_share]

    def spent(self, loops: Sequence[int], times: Floats) -> Floats:
        """For each time and loop, the seconds so far inside that loop."""
        columns = [np.interp(times, *self._running_total(loop)) for loop in loops]
        return np.column_stack(columns) if columns else np.zeros((len(times), 0))

    def shares(self, loops: Sequence[int], bounds: Floats) -> Floats:
        """For each stretch between two bounds, the part of it inside each loop."""
        lengths = np.maximum(np.diff(bounds), 1e-12)
        return np.diff(self.spent(loops, bounds), axis=0) / lengths[:, None]

    def is_running(self, loop: int, times: Floats) -> Floats:
        edges = self._running_total(loop)[0]
        return (np.searchsorted(edges, times, "right") % 2).astype(np.float64)

    def _running_total(self, loop: int) -> tuple[Floats, Floats]:
        if loop not in self._spent:
            starts = np.concatenate([level.starts[level.loops == loop] for level in self.levels])
            ends = np.concatenate([level.ends[level.loops == loop] for level in self.levels])
            order = np.argsort(starts)
            starts, ends = starts[order], ends[order]
            # An execution inside another, by recursion, adds nothing.
            is_outer = starts >= np.maximum.accumulate(np.append(-1.0, ends))[:-1]
            edges = np.column_stack([starts[is_outer], ends[is_outer]]).ravel()
            steps = np.diff(edges, prepend=0) * (np.arange(len(edges)) % 2)
            self._spent[loop] = edges, np.cumsum(steps)
        return self._spent[loop]


@dataclass(frozen=True, slots=True)
class Timeline:
    # By thread. The one that ran `main` is 0.
    tracks: Mapping[int, Track]
    seconds: float
    strides: Mapping[int, int]
    is_cut_short: bool = False

    @property
    def lead(self) -> Track:
        """The main thread, unless another spends far longer in loops."""

        def busy(thread: int) -> float:
            outermost = self.tracks[thread].levels[0]
            return float((outermost.ends - outermost.starts).sum()) * (1 if thread else 0.8)

        return self.tracks[max(self.tracks, key=busy)]
