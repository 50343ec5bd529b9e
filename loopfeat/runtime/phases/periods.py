"""The periods of one stretch of a loop's iterations."""

from dataclasses import dataclass
from math import lcm

import numpy as np

from loopfeat.runtime.phases.patterns import least_regularity, regularity, repeats_in
from loopfeat.runtime.phases.timeline import SHORTEST_ITERATION, Floats, Track

_LEAST_SHARE, _MOST_SIGNALS = 0.01, 12
# Added to an inner loop's time, in iterations, so that a change in a trifle is none.
_FLOOR = 0.25


@dataclass(frozen=True, slots=True)
class Rhythm:
    """`bounds` are the ends of whole periods, or of runs of `periods_a_step` of them."""

    bounds: Floats
    iterations: int
    # The shorter patterns inside a period, in iterations.
    inner_lags: tuple[int, ...] = ()
    periods_a_step: float = 1

    @property
    def confidence(self) -> float:
        return regularity(np.diff(self.bounds))

    @property
    def is_periodic(self) -> bool:
        steps = len(self.bounds) - 1
        return self.confidence >= least_regularity(steps) and self.seconds >= SHORTEST_ITERATION

    @property
    def seconds(self) -> float:
        return float(np.median(np.diff(self.bounds))) / self.periods_a_step

    @property
    def periods(self) -> int:
        return round((len(self.bounds) - 1) * self.periods_a_step)


def inner_loops(track: Track, bounds: Floats) -> list[int]:
    """Those that run for a part of the time, and so can tell one iteration from another."""
    loops = track.busiest(bounds[0], bounds[-1], _LEAST_SHARE, 2 * _MOST_SIGNALS)
    shares = track.shares(loops, bounds[[0, -1]])[0]
    return [loop for loop, share in zip(loops, shares, strict=True) if share < 1 - 1e-6][
        :_MOST_SIGNALS
    ]


def rhythm_of(track: Track, bounds: Floats) -> Rhythm:
    """`bounds` are the ends of iterations."""
    lengths = np.diff(bounds)
    inside = np.diff(track.spent(inner_loops(track, bounds), bounds), axis=0)
    signals = np.column_stack([lengths, inside + _FLOOR * np.median(lengths)])
    lags = repeats_in(np.log(np.maximum(signals, 1e-9)))
    period = lcm(*lags)
    return Rhythm(bounds[::period], period, tuple(lag for lag in lags if lag < period))


def strided(head: Rhythm, rest: Rhythm, stride: int) -> Rhythm:
    """Of a loop whose first iterations all have marks, and the rest only one in `stride`."""
    if rest.iterations > 1:
        return Rhythm(
            rest.bounds, rest.iterations * stride, (head.iterations,) * (head.iterations > 1)
        )
    # Sums of many random lengths are alike, so only the head can tell.
    bounds = rest.bounds if head.is_periodic else rest.bounds[[0, -1]]
    return Rhythm(bounds, head.iterations, head.inner_lags, stride / head.iterations)
