"""Building and running the clocked copies of one program."""

from collections.abc import Collection
from pathlib import Path
from statistics import median

from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.loops import loop_plan
from loopfeat.runtime.measure.layouts import Layout
from loopfeat.runtime.measure.readers import (
    Clocked,
    ClockReader,
    PerfCounter,
)


class Experiment:
    def __init__(self, harness: Harness) -> None:
        self.harness, self.program, self.layout = harness, harness.program, Layout()
        self._clocking: dict[tuple[frozenset[int], Layout], Path] = {}

    @property
    def usual_seconds(self) -> float:
        """Of the plain program. Its first run was cold, and may have waited for input."""
        return median(self.harness.plain_seconds[1:] or self.harness.plain_seconds)

    def clock(
        self, chosen: Collection[int], event: PerfCounter | None = None
    ) -> tuple[Clocked, float]:
        """One run with probes on these loops, and the seconds that it took."""
        harness, layout = self.harness, self.layout
        reader = ClockReader(harness.scratch, len(self.program.loops))
        if (key := (frozenset(chosen), layout)) not in self._clocking:
            name = f"clocking-{len(self._clocking)}"
            plan = loop_plan(harness.loops(chosen), counts=False)
            self._clocking[key] = harness.build(name, plan, reader, layout.flags, layout.padding)
        reader.clear((event.type + 1) << 32 | event.config if event else 0)
        finished = harness.run(self._clocking[key], "instruction-counting" if event else "timed")
        clocked = reader.read()
        if clocked.counter_failed:
            # The probes stop a program for which they get no counter.
            del harness.outputs["instruction-counting"]
        return clocked, finished.seconds
