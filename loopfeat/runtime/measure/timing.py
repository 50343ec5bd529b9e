"""Choosing the loops that can be timed without disturbing them, and timing those."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from statistics import fmean, median, stdev

from loopfeat.features.headings import Timing
from loopfeat.runtime.counting import Counted
from loopfeat.runtime.measure.experiment import Experiment
from loopfeat.runtime.measure.layouts import LAYOUTS, Layout
from loopfeat.runtime.measure.readers import Clocked

NANOSECONDS = 1e9
# All probes together may take this share of the run.
_BUDGET = 0.015
# A mean execution must last this many times as long as its probes.
_LONG_ENOUGH = 50
# Nanoseconds for entering and leaving a loop, until a run has measured it.
_LIKELY_COST = 100
# Threads contend for a stopwatch.
_CONTENTION = 4
_TRIALS = 2
_ALIKE = 0.03
# A shorter run is mostly the start of a process.
_BRIEF_SECONDS = 0.015
_MOST_TURNS, _SECONDS_A_LAYOUT = 5, 0.5
_NOISY = 0.05
# A run is not made again just because its probes came to a little more than the budget.
_OVERDRAFT = 1.5
# A first run that took this many times as long as a later one was mostly waiting.
_WAITED = 1.5
_DISTURBED, _START_UP_SECONDS, _SECOND_LOOKS = 1.1, 0.002, 2


@dataclass(frozen=True, slots=True)
class Timed:
    timing: Timing
    inclusive: float | None = None
    exclusive: float | None = None
    share: float | None = None
    variation: float | None = None


@dataclass(frozen=True, slots=True)
class Times:
    loops: list[Timed]
    seconds: float


def variation(values: Sequence[float]) -> float | None:
    """The coefficient of variation."""
    if len(values) < 2:
        return None
    return stdev(values) / fmean(values) if any(values) else 0.0


def choose_loops(
    experiment: Experiment, counted: Sequence[Counted]
) -> tuple[set[int], tuple[Clocked, float] | None]:
    """The loops to time, and a run with just their probes if there is one to keep."""
    experiment.harness.run_plain()
    cost, seconds = _LIKELY_COST, min(experiment.harness.plain_seconds)
    left = {number: counts for number, counts in enumerate(counted) if counts.entries}
    tried = _affordable(left, cost, seconds)
    # A loop that proves too short gives its part of the budget to those not yet tried.
    for _ in range(_TRIALS):
        trial, taken = experiment.clock(tried)
        cost, seconds = trial.probe_cost, min(seconds, taken)
        left = {n: c for n, c in left.items() if n not in tried or lasts(trial, n, c, _LONG_ENOUGH)}
        chosen, tried = tried, _affordable(left, cost, seconds)
        if tried <= chosen:
            break
    last = (trial, taken) if chosen == tried else experiment.clock(chosen & tried)
    return chosen & tried, None if _tries_layouts(experiment, chosen & tried, last[1]) else last


def _tries_layouts(experiment: Experiment, chosen: set[int], seconds: float) -> bool:
    """Whether layouts were tried. The timed copy gets the one nearest the plain one's speed."""
    plain = min(experiment.harness.plain_seconds)
    turns = min(_MOST_TURNS, ceil(_SECONDS_A_LAYOUT / plain))
    # One short run may be alike by chance.
    is_alike = turns == 1 and abs(seconds - plain) <= _ALIKE * plain
    if is_alike or not chosen or plain < _BRIEF_SECONDS:
        return False
    gaps: dict[Layout, float] = {}
    for layout in LAYOUTS:
        experiment.layout = layout
        # A machine's speed drifts, so each run is held against the plain one after it.
        ratios = [
            experiment.clock(chosen)[1] / experiment.harness.run_plain().seconds
            for _ in range(turns)
        ]
        gaps[layout] = abs(median(ratios) - 1)
        if gaps[layout] <= _ALIKE:
            break
    experiment.layout = min(gaps, key=gaps.__getitem__)
    return True


def time_loops(experiment: Experiment, counted: Sequence[Counted], repeat: int) -> Times:
    chosen, trial = choose_loops(experiment, counted)
    runs = [trial] if trial else []
    while True:
        runs += [experiment.clock(chosen) for _ in range(repeat - len(runs))]
        # Chance may have slowed a loop in the trial. The margin lets a borderline one stay.
        short = {
            n
            for n in chosen
            if 2 * sum(lasts(run, n, counted[n], _LONG_ENOUGH / 2) for run, _ in runs) < len(runs)
        }
        if not short:
            break
        chosen, runs = chosen - short, []
    is_disturbed = _is_disturbed(experiment, chosen, [seconds for _, seconds in runs])
    loops = [
        _timed(runs, number, is_disturbed) if number in chosen else _untimed(counts)
        for number, counts in enumerate(counted)
    ]
    return Times(loops, median(seconds for _, seconds in runs))


def time_briefly(experiment: Experiment, counted: Sequence[Counted]) -> Times:
    """In as few runs as give true times: no layouts, and no second round of loops."""
    harness = experiment.harness
    if (first := harness.plain_seconds[0]) < _BRIEF_SECONDS:
        return time_loops(experiment, counted, 1)
    left = {number: counts for number, counts in enumerate(counted) if counts.entries}
    ran, chosen = set(left), _affordable(left, _LIKELY_COST, first)
    run, taken = experiment.clock(chosen)
    seconds, margin = [taken], float(_LONG_ENOUGH)
    while True:
        for number in [n for n in chosen if not lasts(run, n, counted[n], margin)]:
            del left[number]
        # The first run may have waited for input, and so have promised too large a budget.
        affordable = _affordable(left, run.probe_cost, min(first, *seconds) * _OVERDRAFT)
        if chosen <= affordable:
            break
        # The probes that go are part of other loops' times, so those are taken again.
        chosen &= affordable
        run, taken = experiment.clock(chosen)
        seconds, margin = [*seconds, taken], _LONG_ENOUGH / 2
    # To delete a large output adds a third to the cost of a run, and short loops need one more.
    has_run_to_spare = len(seconds) == 1 and not harness.prints_much and chosen >= ran
    if (has_run_to_spare or first > _WAITED * min(seconds)) and _is_apart(experiment, seconds):
        harness.run_plain()
    is_disturbed = _is_apart(experiment, [taken])
    untried = _affordable(left, run.probe_cost, min(first, *seconds)) - chosen
    loops = [
        _timed([(run, taken)], number, is_disturbed)
        if number in chosen
        else (Timed(Timing.NOT_TRIED) if number in untried else _untimed(counts))
        for number, counts in enumerate(counted)
    ]
    return Times(loops, taken)


def lasts(run: Clocked, number: int, counts: Counted, probes: float) -> bool:
    """Whether a mean execution took as long as so many probes, or had no end."""
    spent, executions = run.loops[number], counts.executions or counts.entries or 0
    return spent is None or spent[0] >= probes * run.probe_cost * executions


def _affordable(counted: Mapping[int, Counted], probe_cost: int, seconds: float) -> set[int]:
    """The loops that are entered least often, as far as the budget goes."""
    costs = [
        (counts.entries * probe_cost * (_CONTENTION if counts.off_main_thread else 1), number)
        for number, counts in counted.items()
        if counts.entries
    ]
    left, chosen = _BUDGET * seconds * NANOSECONDS, set()
    for cost, number in sorted(costs):
        left -= cost
        # One entry is too few to disturb anything, however many such loops there are.
        if left >= 0 or counted[number].entries == 1:
            chosen.add(number)
    return chosen


def _is_disturbed(experiment: Experiment, chosen: set[int], seconds: list[float]) -> bool:
    """A probe may cost an optimisation. An odd run may also be chance, so it is tried again."""
    for _ in range(_SECOND_LOOKS):
        if _is_apart(experiment, seconds):
            experiment.harness.run_plain()
            seconds.append(experiment.clock(chosen)[1])
    return _is_apart(experiment, seconds)


def _is_apart(experiment: Experiment, seconds: Sequence[float]) -> bool:
    plain = experiment.harness.plain_seconds
    pairs = [(min(seconds), experiment.usual_seconds), (min(plain), max(seconds))]
    return any(slow > _DISTURBED * fast + _START_UP_SECONDS for slow, fast in pairs)


def _untimed(counts: Counted) -> Timed:
    if not counts.is_built:
        return Timed(Timing.NOT_BUILT)
    if counts.entries is None:
        return Timed(Timing.FUSED)
    return Timed(Timing.TOO_SHORT) if counts.entries else Timed(Timing.NEVER_RAN, 0.0, 0.0, 0.0)


def _timed(runs: Sequence[tuple[Clocked, float]], number: int, is_disturbed: bool) -> Timed:
    spent = [pair for run, _ in runs if (pair := run.loops[number])]
    if len(spent) < len(runs):
        return Timed(Timing.UNFINISHED)
    inclusive, exclusive = ([pair[side] / NANOSECONDS for pair in spent] for side in (0, 1))
    whole = [run.elapsed / NANOSECONDS or seconds for run, seconds in runs]
    share = median(min(1.0, part / run) for part, run in zip(inclusive, whole, strict=True))
    spread = variation(inclusive)
    if is_disturbed:
        timing = Timing.DISTURBED
    elif spread is None:
        timing = Timing.UNCHECKED
    else:
        timing = Timing.NOISY if spread > _NOISY else Timing.OK
    return Timed(timing, median(inclusive), median(exclusive), share, spread)
