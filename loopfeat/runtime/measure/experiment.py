"""Building and running the counting and the clocked copies of one program."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from loopfeat.ir import nodes as ir
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.loops import Chosen, LoopProbes
from loopfeat.runtime.instrument.placement import Placement, placements_of
from loopfeat.runtime.instrument.probes import Plan, Probed
from loopfeat.runtime.measure.layouts import Layout
from loopfeat.runtime.measure.readers import (
    Clocked,
    ClockReader,
    CountReader,
    LoopCounts,
    PerfCounter,
)
from loopfeat.runtime.measure.tallies import TallyProbes
from loopfeat.runtime.program import Translation


@dataclass(frozen=True, slots=True)
class Counted:
    """A figure that cannot be had is None. `entries` is how often a clock's probe would run."""

    executions: int | None = None
    iterations: int | None = None
    entries: int | None = None
    off_main_thread: bool = False
    is_built: bool = False


class Experiment:
    def __init__(self, harness: Harness) -> None:
        self.harness, self.program, self.layout = harness, harness.program, Layout()
        self._placements: dict[ir.Loop, Placement] = {}
        for translation in self.program.translations:
            for function in translation.unit.functions:
                cflags = harness.builder.cflags_of(translation.entry)
                self._placements |= placements_of(function, cflags)
        self._clocking: dict[tuple[frozenset[int], Layout], Path] = {}

    @property
    def usual_seconds(self) -> float:
        """Of the plain program. Its first run was cold, and may have waited for input."""
        return median(self.harness.plain_seconds[1:] or self.harness.plain_seconds)

    def count(self) -> list[Counted]:
        counts = self._count("tallying", self._tallying_plan)
        if any(each.has_lost_tally for each in counts):
            counts = self._count("counting", self._plan(range(len(counts)), counts=True))
        # A header's loop is in each file that includes it.
        copies: list[list[Placement]] = [[] for _ in self.program.loops]
        for loop, position in self.program.positions.items():
            copies[position].append(self._placements[loop])
        return list(map(_counted, counts, copies))

    def _count(self, name: str, plan: Plan) -> list[LoopCounts]:
        reader = CountReader(self.harness.scratch, len(self.program.loops))
        reader.clear()
        self.harness.run(self.harness.build(name, plan, reader), "counting")
        return reader.read()

    def clock(
        self, chosen: Collection[int], event: PerfCounter | None = None
    ) -> tuple[Clocked, float]:
        """One run with probes on these loops, and the seconds that it took."""
        harness, layout = self.harness, self.layout
        reader = ClockReader(harness.scratch, len(self.program.loops))
        if (key := (frozenset(chosen), layout)) not in self._clocking:
            name, plan = f"clocking-{len(self._clocking)}", self._plan(key[0], counts=False)
            self._clocking[key] = harness.build(name, plan, reader, layout.flags, layout.padding)
        reader.clear((event.type + 1) << 32 | event.config if event else 0)
        finished = harness.run(self._clocking[key], "instruction-counting" if event else "timed")
        clocked = reader.read()
        if clocked.counter_failed:
            # The probes stop a program for which they get no counter.
            del harness.outputs["instruction-counting"]
        return clocked, finished.seconds

    def _loops(self, chosen: Collection[int]) -> Chosen:
        positions = self.program.positions.items()
        return {loop: (n, self._placements[loop]) for loop, n in positions if n in chosen}

    def _tallying_plan(self, translation: Translation, edits: Edits) -> Iterator[Probed]:
        loops = self._loops(range(len(self.program.loops)))
        cflags = self.harness.builder.cflags_of(translation.entry)
        for function in translation.unit.functions:
            tallies = TallyProbes(function, edits, loops, cflags)
            rest = {
                loop: loops[loop]
                for loop in function.loops
                if loop in loops and loop not in tallies.loops
            }
            yield function, [LoopProbes(function, edits, rest, counts=True), tallies]

    def _plan(self, chosen: Collection[int], counts: bool) -> Plan:
        loops = self._loops(chosen)
        return lambda translation, edits: (
            (function, [LoopProbes(function, edits, loops, counts)])
            for function in translation.unit.functions
        )


def _counted(counts: LoopCounts, copies: list[Placement]) -> Counted:
    if not copies:
        return Counted()
    is_wrapped = all(copy.can_wrap for copy in copies)
    is_vague = counts.entries > 1 and any(copy.has_vague_executions for copy in copies)
    return Counted(
        counts.executions if is_wrapped and not is_vague else None,
        counts.iterations if all(copy.can_count_iterations for copy in copies) else None,
        counts.entries if is_wrapped else None,
        counts.off_main_thread,
        is_built=True,
    )
