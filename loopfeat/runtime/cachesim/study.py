"""The whole of `cache`: a run for each machine, with its rows, its advice and its gaps."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from loopfeat.features.columns import Column, Row
from loopfeat.features.headings import Simulated
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.runtime.cachesim.advice import Adviser
from loopfeat.runtime.cachesim.counts import Counts, total
from loopfeat.runtime.cachesim.hardware.machine import Machine
from loopfeat.runtime.cachesim.probing.plan import Probing
from loopfeat.runtime.cachesim.reader import Recorded
from loopfeat.runtime.cachesim.request import Request
from loopfeat.runtime.cachesim.rows import Coverage, columns_for, rows_of
from loopfeat.runtime.cachesim.simulator import Simulator
from loopfeat.runtime.cachesim.unseen import TASKS, Unseen
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.process import Finished


@dataclass(frozen=True, slots=True)
class Outcome:
    """Of the whole run on one machine, inside loops or not."""

    machine: Machine
    counts: Counts
    threads: int
    is_of_watched: bool
    advice: dict[LoopFeatures, list[str]]

    @property
    def summary(self) -> str:
        levels = range(1, len(self.machine.levels) + 1)
        misses = ", ".join(f"{self.counts[f'l{n}_misses']:,} in L{n}" for n in levels)
        return (
            f"{'watched memory' if self.is_of_watched else 'whole run'}: "
            f"{self.counts['reads']:,} reads, {self.counts['writes']:,} writes"
            f"{f' by {self.threads} threads' if self.threads > 1 else ''}; misses: {misses}"
        )


@dataclass(slots=True)
class Study:
    columns: list[Column]
    rows: list[Row] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    not_seen: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def study(
    harness: Harness, request: Request, on_run: Callable[[Finished], None] | None = None
) -> Study:
    return study_with(Simulator(harness, request.watched_names), request, on_run)


def study_with(
    simulator: Simulator, request: Request, on_run: Callable[[Finished], None] | None
) -> Study:
    found = Study(columns_for(request))
    unseen = Unseen(simulator.probing)
    is_watching = bool(request.watched_names or request.watched_ranges)
    for machine in request.machines:
        run = simulator.run(machine, request)
        if on_run:
            on_run(run.finished)
        adviser = Adviser(simulator.harness.program, machine, run.tallies)
        advice = adviser.advice() if request.keeps_instructions else {}
        coverage = list(_coverage(simulator.probing, unseen, run.recorded))
        found.rows += rows_of(request, machine, run.tallies, coverage, advice)
        threads = run.recorded.most_threads
        found.outcomes.append(Outcome(machine, total(run.tallies), threads, is_watching, advice))
        found.warnings += [text for text in run.warnings if text not in found.warnings]
    found.not_seen = sorted(unseen.anywhere() - {TASKS})
    return found


def _coverage(probing: Probing, unseen: Unseen, recorded: Recorded) -> Iterator[Coverage]:
    # A header's loop is in each file that includes it.
    copies: dict[int, list[ir.Loop]] = defaultdict(list)
    for node, position in probing.program.positions.items():
        if node in probing.placements:
            copies[position].append(node)
    with_references = {loop for record in recorded.records for loop in record.loops}
    for position, loop in enumerate(probing.program.loops):
        if not copies[position]:
            yield Coverage(loop, Simulated.NOT_BUILT)
        elif not all(probing.placements[node].can_wrap for node in copies[position]):
            yield Coverage(loop, Simulated.FUSED)
        elif position in recorded.lost_loops:
            yield Coverage(loop, Simulated.UNSEEN, ["another process, thread, stack or handler"])
        elif position not in recorded.entered_loops:
            yield Coverage(loop, Simulated.NEVER_RAN)
        else:
            names = {name for node in copies[position] for name in unseen.within(node)}
            names -= {TASKS} if recorded.most_threads == 1 else set()
            state = Simulated.PARTIAL if position in with_references else Simulated.UNSEEN
            yield Coverage(loop, state if names else Simulated.OK, sorted(names))
