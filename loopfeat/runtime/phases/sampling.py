"""How often to look at a run to learn each loop's share of it.

Taking n samples at equal intervals folds every multiple of frequency n onto frequency 0, which is
the share. So the variance of the estimate is the power that the signal has at those multiples.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from loopfeat.runtime.phases.timeline import Floats, Ints, Track

_WANTED_ERROR = 0.01
_POINTS, _MOST_SIGNALS, _OFFSETS = 1 << 17, 24, 64
_COUNTS = np.unique(np.geomspace(10, 10_000, 400).astype(np.int64))
# The next run's periods will differ by about this much, so a narrow gap in the spectrum is none.
_BLUR = 0.01


class Sampling(NamedTuple):
    seconds: float
    # For each loop, the root mean square error over the moments at which sampling may start.
    errors: dict[int, float]


def best_sampling(track: Track, loops: Sequence[int], seconds: float) -> Sampling:
    """The longest interval that should give every share within a point. Busiest loops first."""
    moments = (np.arange(_POINTS) + 0.5) * seconds / _POINTS
    expected = np.zeros(len(_COUNTS))
    for loop in loops[:_MOST_SIGNALS]:
        expected = np.maximum(expected, expected_errors(track.is_running(loop, moments), _COUNTS))
    count = _COUNTS[np.argmax(expected <= max(_WANTED_ERROR, expected.min()))]
    offsets = (np.arange(_OFFSETS) + 0.5) / _OFFSETS
    samples = (offsets[:, None] + np.arange(count)) * seconds / count
    shares = track.shares(loops, np.array([0, seconds]))[0]
    errors = {
        loop: float(np.sqrt(((track.is_running(loop, samples).mean(axis=1) - share) ** 2).mean()))
        for loop, share in zip(loops, shares, strict=True)
    }
    return Sampling(float(seconds / count), errors)


def expected_errors(signal: Floats, counts: Ints) -> Floats:
    """For each number of samples, the root mean square error of their mean."""
    power = np.abs(np.fft.rfft(signal) / len(signal)) ** 2
    below = np.append(0, np.cumsum(power))
    variances = []
    for count in counts:
        folded = np.arange(count, len(power), count)
        low = np.rint(folded * (1 - _BLUR)).astype(int)
        high = np.minimum(np.rint(folded * (1 + _BLUR)).astype(int) + 1, len(power))
        variances.append(2 * ((below[high] - below[low]) / (high - low)).sum())
    errors: Floats = np.sqrt(np.maximum(variances, 0))
    return errors
