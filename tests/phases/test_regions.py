"""Regions and periods of timelines that are written down, with seeded noise."""

import numpy as np
import pytest

from loopfeat.runtime.counting import Counted
from loopfeat.runtime.phases.recording import MOST_EVENTS, choose
from loopfeat.runtime.phases.regions import RegionFinder
from loopfeat.runtime.phases.sampling import best_sampling
from loopfeat.runtime.phases.timeline import ENTER, EVENT, HEAD, LEAVE, MARK, Timeline, Track

MAIN, A, B = 0, 1, 2


def timeline_of(steps, jitter=0.1, before=0, after=0, stride=1):
    """Each step is the milliseconds that it spends in the loops A and B."""
    rng, now = np.random.default_rng(7), before * 1e6
    events = [(now, MAIN, 0, ENTER)]
    for number, step in enumerate(steps):
        if number <= HEAD or (number - HEAD) % stride == 0:
            events.append((now, MAIN, 0, MARK))
        for loop, length in zip((A, B), step, strict=True):
            start, now = now, now + length * 1e6 * (1 + jitter * rng.uniform(-1, 1))
            events += [(start, loop, 1, ENTER), (now, loop, 1, LEAVE)] * (
                length > 0 and stride == 1
            )
    events.append((now, MAIN, 0, LEAVE))
    end = int(now + after * 1e6)
    return Timeline({0: Track.of(np.array(events, EVENT), 0, end)}, end / 1e9, {MAIN: stride})


def regions_of(*arguments, **options):
    return RegionFinder(timeline_of(*arguments, **options)).regions()


def summary(regions):
    return [region.rhythm.iterations if region.rhythm else str(region.kind) for region in regions]


@pytest.mark.parametrize(
    ("step", "iterations"),
    [
        (lambda t: (1, 1), 1),
        (lambda t: (1, 6 * (t % 8 == 7)), 8),
        (lambda t: (1 + 2 * (t % 7 == 0), 0), 7),
        (lambda t: (t % 2, 1 - t % 2), 2),
        (lambda t: (1 + t % 5, 0), 5),
        (lambda t: (1 + (t % 3 == 0), 2 * (t % 5 == 0)), 15),
        (lambda t: (1, 30 * (t % 100 == 50)), 100),
    ],
)
def test_a_planted_period_is_found(step, iterations):
    steps = [step(t) for t in range(600)]
    (region,) = regions_of(steps)
    assert (region.loop, region.rhythm.iterations) == (MAIN, iterations)
    assert region.rhythm.periods == 600 // iterations
    assert region.rhythm.seconds == pytest.approx(np.sum(steps[:iterations]) / 1e3, rel=0.03)


def test_a_pattern_within_a_period_is_nested_in_it():
    (region,) = regions_of([(1 + (t % 4 == 0), 3 * (t % 12 == 0)) for t in range(360)])
    assert (region.rhythm.iterations, summary(region.nested)) == (12, [4])


@pytest.mark.parametrize("count", [12, 60, 1000])
@pytest.mark.parametrize(
    "lengths",
    [
        lambda rng, n: rng.uniform(0.2, 2, n),
        lambda rng, n: rng.exponential(1, n) + 0.01,
        lambda rng, n: rng.choice([0.5, 2], n),
        lambda rng, n: np.arange(1, n + 1),
        lambda rng, n: np.arange(n, 0, -1) ** 2 / n,
    ],
)
def test_random_and_triangular_loops_have_no_period(lengths, count):
    steps = [(length, 0) for length in lengths(np.random.default_rng(count), count)]
    assert summary(regions_of(steps)) == ["irregular"]


def test_a_core_whose_speed_wanders_does_not_hide_the_period():
    slow = np.repeat([1, 1.7, 1, 1.7, 1.7, 1], 50)
    assert summary(regions_of([(pace, pace) for pace in slow], jitter=0.02)) == [1]


def test_the_ends_and_a_stall_are_ruled_out():
    steps = [(1, 2 * (t % 4 == 0)) for t in range(400)]
    steps[201] = (80, 0)
    regions = regions_of(steps, before=50, after=30)
    assert summary(regions) == ["start_up", 4, "disturbed", 4, "ending"]
    assert regions[2].end - regions[2].start == pytest.approx(0.08, abs=0.02)
    assert [r.end for r in regions[:-1]] == [r.start for r in regions[1:]]


@pytest.mark.parametrize(
    ("first", "second", "found"),
    [
        (lambda t: (1, 0), lambda t: (0, 1), [1, 1]),
        (lambda t: (1, 0), lambda t: (3, 0), [1, 1]),
        (lambda t: (1, 0), lambda t: (1, 6 * (t % 3 == 0)), [1, 3]),
    ],
)
def test_a_loop_that_changes_its_ways_is_split_there(first, second, found):
    regions = regions_of([*map(first, range(300)), *map(second, range(300))])
    assert summary(regions) == found
    assert regions[0].end == pytest.approx(0.3, rel=0.05)


def test_the_representative_has_each_loops_share():
    timeline = timeline_of([(1, 4 * (t % 4 == 0)) for t in range(400)])
    (region,) = RegionFinder(timeline).regions()
    start, end, _ = region.representative
    assert end - start == pytest.approx(0.008, rel=0.1)
    assert timeline.lead.shares([A, B], np.array([start, end]))[0] == pytest.approx(0.5, abs=0.015)


def test_the_head_of_a_strided_loop_tells_its_period():
    (region,) = regions_of([(0.01 + 0.02 * (t % 8 == 0), 0) for t in range(6000)], stride=100)
    assert region.rhythm.iterations == 8
    assert region.rhythm.seconds == pytest.approx(100e-6, rel=0.03)


def test_the_sampling_interval_is_not_in_step_with_the_period():
    timeline = timeline_of([(0.3, 0.7)] * 200, jitter=0)
    seconds, errors = best_sampling(timeline.lead, [A, B], timeline.seconds)
    moments = np.arange(seconds / 3, 0.2, seconds)
    assert (moments % 0.001 < 0.0003).mean() == pytest.approx(0.3, abs=0.025)
    # Random samples would need 2,100 for an error of one point.
    assert len(moments) < 1000 and max(errors.values()) < 0.02


def test_the_events_of_any_run_fit_the_timeline():
    counted = [Counted(n, 10**9, n) for n in (1, 10**5, 10**9)]
    choice = choose(counted, 86_400, may_stride={0})
    assert (choice.entered, list(choice.strides)) == ({0, 1}, [0])
    assert 2 * 10**5 + 10**9 // choice.strides[0] + HEAD < MOST_EVENTS
