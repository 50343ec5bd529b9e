"""The shortest run of whole periods in which each loop has its share of the region."""

from typing import NamedTuple

import numpy as np

from loopfeat.runtime.phases.timeline import Floats, Track

# Errors in a share: the first is wanted, and the second will do to stay within a tenth.
_WANTED, _ENOUGH, _LONGEST = 0.01, 0.03, 0.1
_LEAST_SHARE, _MOST_LOOPS, _MOST_STARTS, _LENGTHS = 0.001, 200, 2048, 40
# A stretch whose periods are a fifth too long or too short counts as one point wrong.
_PACE_WEIGHT = 0.05


class Stretch(NamedTuple):
    start: float
    end: float
    # The largest difference between a loop's share of it, and of its region.
    error: float | None


def representative_of(track: Track, bounds: Floats) -> Stretch:
    loops = track.busiest(bounds[0], bounds[-1], _LEAST_SHARE, _MOST_LOOPS)
    wanted = track.shares(loops, bounds[[0, -1]])[0]
    periods, seconds = len(bounds) - 1, bounds[-1] - bounds[0]
    short_enough: Stretch | None = None
    for length in np.unique(np.geomspace(1, periods, _LENGTHS).round().astype(int)):
        firsts = np.unique(np.linspace(0, periods - length, _MOST_STARTS).astype(int))
        starts, ends = bounds[firsts], bounds[firsts + length]
        shares = (track.spent(loops, ends) - track.spent(loops, starts)) / (ends - starts)[:, None]
        errors = np.abs(shares - wanted).max(axis=1, initial=0)
        pace = np.abs((ends - starts) * periods / (length * seconds) - 1)
        costs = np.maximum(errors, _PACE_WEIGHT * pace)
        best = costs.argmin()
        found = Stretch(float(starts[best]), float(ends[best]), float(errors[best]))
        if short_enough and found.end - found.start > _LONGEST * seconds:
            return short_enough
        if costs[best] <= _WANTED:
            break
        if costs[best] <= _ENOUGH and not short_enough:
            short_enough = found
    return found
