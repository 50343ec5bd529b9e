"""Each loop's instructions, from the processor's counter and from Valgrind."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

from loopfeat.analysis.library import Role, role_of
from loopfeat.errors import UsageError
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.runtime.counting import Counted
from loopfeat.runtime.measure.experiment import Experiment
from loopfeat.runtime.measure.profile import valgrind
from loopfeat.runtime.measure.readers import PerfCounter
from loopfeat.runtime.measure.timing import lasts, variation
from loopfeat.runtime.program import ProgramUnderTest

HARDWARE, VALGRIND = "hardware", "valgrind"
INSTRUCTIONS = PerfCounter(type=0, config=1)
# Each reading is a system call.
_MOST_ENTRIES = 200_000
# A probe's cost is known to a few instructions, which must be little beside a mean execution.
_LONG_ENOUGH = 10

Pairs = Sequence[tuple[int, int | None] | None]


@dataclass(frozen=True, slots=True)
class Instructions:
    inclusive: int
    exclusive: int | None
    variation: float | None


def count_instructions(
    experiment: Experiment, counted: Sequence[Counted], repeat: int
) -> dict[str, list[Instructions | None]]:
    """By source, for those that work here, with the preferred one first."""
    if experiment.harness.runner.launcher:
        raise UsageError("--instructions would count those of the launcher; leave one of them out")
    sources = {}
    if runs := counter_runs(experiment, counted, repeat, INSTRUCTIONS):
        sources[HARDWARE] = runs
    if valgrind.is_available():
        sources[VALGRIND] = [valgrind.count_instructions(experiment.harness) for _ in range(repeat)]
    if not sources:
        raise UsageError(
            "--instructions: no hardware counter can be used for this program here, and Valgrind "
            "is not installed"
        )
    return {name: list(map(_summary, zip(*runs, strict=True))) for name, runs in sources.items()}


def counter_runs(
    experiment: Experiment, counted: Sequence[Counted], repeat: int, event: PerfCounter
) -> list[Pairs]:
    """No runs if the kernel refuses the counter, or takes it away for a part of the time.

    It counts all threads together, which is right for a loop of the main thread that shares its
    work out, and wrong beside threads that go their own way.
    """
    if _starts_threads(experiment.program):
        return []
    tried = {
        number
        for number, counts in enumerate(counted)
        if 0 < (counts.entries or 0) <= _MOST_ENTRIES and not counts.off_main_thread
    }
    trial, _ = experiment.clock(tried, event)
    if trial.counter_failed:
        return []
    chosen = {number for number in tried if lasts(trial, number, counted[number], _LONG_ENOUGH)}
    runs = [trial] if chosen == tried else []
    runs += [experiment.clock(chosen, event)[0] for _ in range(repeat - len(runs))]
    if any(run.counter_failed for run in runs):
        return []
    return [[pair if n in chosen else None for n, pair in enumerate(run.loops)] for run in runs]


def _starts_threads(program: ProgramUnderTest) -> bool:
    return any(
        isinstance(node, ir.FunctionAddress) and role_of(node.function) is Role.STARTS_THREAD
        for translation in program.translations
        for function in translation.unit.functions
        for node in walk(function.body)
    )


def _summary(runs: Pairs) -> Instructions | None:
    pairs = [pair for pair in runs if pair]
    if len(pairs) < len(runs):
        return None
    inclusive = [whole for whole, _ in pairs]
    exclusive = [own for _, own in pairs if own is not None]
    own = median_low(exclusive) if len(exclusive) == len(runs) else None
    return Instructions(median_low(inclusive), own, variation(inclusive))
