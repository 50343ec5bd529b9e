"""A region's signal and spectrum, small enough for a cell of its row, for the report to draw."""

import json
from itertools import pairwise

import numpy as np
from scipy import signal

from loopfeat.runtime.phases.periods import inner_loops
from loopfeat.runtime.phases.regions import Region
from loopfeat.runtime.phases.timeline import Floats, Track

_RUN_POINTS, _FEWEST_POINTS = 400, 8
_SAMPLES, _BANDS, _MOST_PERIODS, _FINEST = 16_384, 120, 64, 2048


def signal_of(track: Track, region: Region, run_seconds: float) -> str:
    """Loop events a second."""
    seconds = region.end - region.start
    points = max(_FEWEST_POINTS, round(_RUN_POINTS * seconds / run_seconds))
    passed = np.interp(
        np.linspace(region.start, region.end, points + 1),
        np.append(0, track.events),
        np.arange(len(track.events) + 1),
    )
    return _packed([round(float(f"{rate:.3g}")) for rate in np.diff(passed) * points / seconds])


def spectrum_of(track: Track, region: Region) -> str | None:
    """The power of its loops' signals, in per cent of the greatest, by the period's logarithm."""
    start, end = region.start, region.end
    if region.rhythm:
        # Over more periods their jitter would spread each line out.
        bounds = region.rhythm.bounds
        first = max(0, (len(bounds) - _MOST_PERIODS) // 2)
        bounds = bounds[first : first + _MOST_PERIODS]
        start, end = bounds[0], bounds[-1]
    moments = np.linspace(start, end, _SAMPLES)
    signals = [track.is_running(n, moments) for n in inner_loops(track, np.array([start, end]))]
    if region.rhythm:
        signals.append(_progress(region.rhythm.bounds, moments))
    if not signals:
        return None
    power = signal.periodogram(np.array(signals), window="hann")[1].sum(axis=0)
    cycles = np.geomspace(_FINEST, 2, _BANDS + 1)
    bands = [power[round(low) : round(high) + 1].max() for high, low in pairwise(cycles)]
    shortest, longest = (float(f"{(end - start) / n:.4g}") for n in cycles[[0, -1]])
    heights = [round(100 * band / (max(bands) or 1)) for band in bands]
    return _packed({"shortest": shortest, "longest": longest, "power": heights})


def _progress(bounds: Floats, moments: Floats) -> Floats:
    """How far the loop is through its period."""
    return np.interp(moments, bounds, np.arange(len(bounds))) % 1


def _packed(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
