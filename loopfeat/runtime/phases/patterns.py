"""After how many iterations a loop repeats itself, and how regular those periods are.

The signals here have a point for each iteration, and not for each moment. So the jitter of one
iteration does not blur the lags of all that follow, as it does along the clock.
"""

from math import lcm, sqrt

import numpy as np
from scipy import ndimage, signal, stats

from loopfeat.runtime.phases.timeline import Floats

FEWEST_PERIODS = 3
_MOST_POINTS = 16_384
# Logarithms of ratios of times: a fifth more is an effect, and a signal is cut off at four times.
_LEAST_EFFECT, _CLIPPED = 0.18, 1.4
_ALWAYS_TRIED, _PEAKS = 16, 12
_CHANCE, _CONSISTENT = 0.01, 0.75
_LEFT_OVER, _FEWEST_DEGREES = 0.25, 6
# Periods that grow or shrink steadily by the first, as in a triangular nest, have no one length.
# A core that is shared with another machine wanders by up to the second.
_MOST_TREND, _MOST_WANDERING, _STEADY = 1.6, 2.5, 0.9
# A pattern must move this part of the time, so a rare hiccup is none, however regular.
_LEAST_WEIGHT = 0.004
_DRIFT_WINDOW = 9


def repeats_in(series: Floats) -> list[int]:
    """The lags of its patterns, from the shortest. Each column is one signal, as a logarithm."""
    first = max(0, (len(series) - _MOST_POINTS) // 2)
    rest = series[first : first + _MOST_POINTS].copy()
    lags: list[int] = []
    for lag in _candidates(rest):
        if lcm(lag, *lags) * FEWEST_PERIODS > len(series):
            continue
        folded = _folded(rest, lag)
        profile = np.median(folded, axis=0)
        if any(
            _is_pattern(folded[:, :, n], profile[:, n], rest.shape[1]) for n in range(rest.shape[1])
        ):
            lags.append(lag)
            rest -= profile[np.arange(len(rest)) % lag]
    return lags


def _folded(series: Floats, lag: int) -> Floats:
    """By period, phase and signal, without the drift over several periods."""
    periods = len(series) // lag
    folded = series[: periods * lag].reshape(periods, lag, -1)
    levels = np.median(folded, axis=1)
    levels = ndimage.median_filter(levels, (_DRIFT_WINDOW, 1), mode="nearest")
    slopes = ndimage.median_filter(np.gradient(levels, axis=0), (3, 1), mode="nearest")
    phases = (np.arange(lag) + 0.5) / lag - 0.5
    level: Floats = folded - levels[:, None] - slopes[:, None] * phases[:, None]
    return level


def _candidates(series: Floats) -> list[int]:
    """The peaks of the autocorrelation, and their divisors."""
    longest = len(series) // FEWEST_PERIODS
    if longest < 2:
        return []
    # Differences have no drift.
    changes = np.clip(np.diff(series, axis=0), -_CLIPPED, _CLIPPED)
    power = (np.abs(np.fft.rfft(changes, 2 * len(changes), axis=0)) ** 2).sum(axis=1)
    correlation = np.fft.irfft(power)[: longest + 2]
    peaks = signal.find_peaks(correlation)[0]
    highest = peaks[np.argsort(-correlation[peaks])[:_PEAKS]]
    lags = np.arange(2, longest + 1)
    is_tried = (lags <= _ALWAYS_TRIED) | (highest[:, None] % lags == 0).any(axis=0)
    return [int(lag) for lag in lags[is_tried]]


def _is_pattern(folded: Floats, profile: Floats, signals: int) -> bool:
    """`folded` has a row for each period, and `profile` is their median."""
    periods, lag = folded.shape
    # A median is no guide where half of the periods have the effect, as at half the true lag.
    high, low = folded[:, profile.argmax()], folded[:, profile.argmin()]
    usual_gap = np.quantile(high - low, 1 - _CONSISTENT)
    if np.ptp(profile) < _LEAST_EFFECT or usual_gap < _LEAST_EFFECT * _CONSISTENT:
        return False
    if np.abs(np.expm1(profile[np.abs(profile) > _LEAST_EFFECT / 2])).sum() < _LEAST_WEIGHT * lag:
        return False
    explains_nearly_all = np.abs(folded - profile).mean() < _LEFT_OVER * np.abs(folded).mean()
    if explains_nearly_all and (periods - 1) * (lag - 1) >= _FEWEST_DEGREES:
        return True
    middle = (profile.max() + profile.min()) / 2
    for phase, stands_out in (
        (profile.argmax(), folded > middle),
        (profile.argmin(), folded < middle),
    ):
        hits = stands_out[:, phase].sum()
        # Any phase of any lag could have been the lucky one, and 1/lag**2 adds up to less than 1.
        chance = stats.binom.sf(hits - 1, periods, stands_out.mean()) * lag**2 * signals
        if hits >= _CONSISTENT * periods and chance < _CHANCE:
            return True
    return False


def regularity(lengths: Floats) -> float:
    """From 0 to 1: how well a wave with the length of one period fits the next."""
    if len(lengths) < FEWEST_PERIODS or _drifts(lengths):
        return 0.0
    offsets = np.abs(np.diff(np.log(lengths))) / sqrt(2)
    fits = np.cos(2 * np.pi * np.minimum(offsets, 0.25))
    # Neither many short odd periods nor a few long ones may hide.
    return float(min(fits.mean(), np.average(fits, weights=lengths[1:] + lengths[:-1])))


def least_regularity(periods: int) -> float:
    """A few lengths can be alike by chance."""
    return 0.5 + 0.45 / sqrt(max(1, periods - 1))


def _drifts(lengths: Floats) -> bool:
    usual = ndimage.median_filter(lengths, min(_DRIFT_WINDOW, len(lengths) | 1), mode="nearest")
    ordered = np.sort(usual)
    low, high = ordered[np.searchsorted(np.cumsum(ordered) / ordered.sum(), [0.1, 0.9])]
    if high <= _MOST_TREND * low:
        return False
    trend = stats.spearmanr(usual, np.arange(len(usual))).statistic
    return bool(high > _MOST_WANDERING * low or abs(trend) > _STEADY)
