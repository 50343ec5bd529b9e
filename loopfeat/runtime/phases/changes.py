"""Where a loop's periods change in length or in content, by the Haar wavelet transform."""

import numpy as np
import pywt
from scipy import signal

from loopfeat.runtime.phases.timeline import Floats

_POINTS = 1024
# A step is as high at both, and a slope or a spike is not. Level j compares 2**(j-1) points.
_LEVELS = (5, 6)
# The least steps: in the logarithm of a period, in its scatter, and in one loop's share of it.
_LENGTH_STEP, _SCATTER_STEP, _SHARE_STEP = np.log(1.8), 0.6, 0.3
_ABOVE_NOISE = 3.5


def change_points(bounds: Floats, shares: Floats) -> list[int]:
    """Positions in `bounds`, the ends of the periods. `shares` has a row for each period."""
    lengths = np.log(np.diff(bounds))
    scatter = np.abs(np.diff(lengths, prepend=lengths[0]))
    by_period = np.column_stack([lengths, scatter, shares])
    least = np.array([_LENGTH_STEP, _SCATTER_STEP, *[_SHARE_STEP] * shares.shape[1]])
    noise = np.median(np.abs(np.diff(by_period, axis=0)), axis=0)
    grid = np.linspace(bounds[0], bounds[-1], _POINTS + 1)
    steps = _steps(_along_the_clock(by_period, bounds, grid))
    heights = (steps / np.maximum(least, _ABOVE_NOISE * noise)).max(axis=1)
    peaks = signal.find_peaks(heights, height=1, distance=2 ** (_LEVELS[0] - 1))[0]
    nearest = np.rint(np.interp(grid[peaks], bounds, np.arange(len(bounds))))
    return sorted({int(position) for position in nearest} - {0, len(bounds) - 1})


def _along_the_clock(by_period: Floats, bounds: Floats, grid: Floats) -> Floats:
    """So one long stall is as wide as the many periods that it displaces."""
    areas = np.cumsum(by_period * np.diff(bounds)[:, None], axis=0)
    totals = [np.interp(grid, bounds, np.append(0, column)) for column in areas.T]
    return np.diff(np.column_stack(totals), axis=0) / float(grid[1] - grid[0])


def _steps(signals: Floats) -> Floats:
    """For each point, by how much the mean after it differs from that before, at every level."""
    margin = 2 ** _LEVELS[-1]
    padded = np.pad(signals, ((margin, margin), (0, 0)), "reflect")
    details = pywt.swt(padded, "haar", _LEVELS[-1], axis=0, trim_approx=True, norm=True)[:0:-1]
    # A coefficient is half that difference, and stands at the first point that it covers.
    centred = [2 * np.roll(details[level - 1], 2 ** (level - 1), axis=0) for level in _LEVELS]
    steps: Floats = np.abs(centred).min(axis=0)[margin:-margin]
    return steps
