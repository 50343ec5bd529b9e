"""One run that counts how often each loop is entered, and how often it iterates."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from loopfeat.runtime.edits import Edits
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.loops import LoopProbes, loop_plan
from loopfeat.runtime.instrument.placement import Placement
from loopfeat.runtime.instrument.probes import Plan, Probed
from loopfeat.runtime.instrument.tallies import HAND_IN, TallyProbes
from loopfeat.runtime.program import Translation
from loopfeat.runtime.shared_buffer import SharedBuffer

_COUNTS = struct.Struct("4Q")


@dataclass(frozen=True, slots=True)
class Counted:
    """A figure that cannot be had is None. `entries` is how often a clock's probe would run."""

    executions: int | None = None
    iterations: int | None = None
    entries: int | None = None
    off_main_thread: bool = False
    is_built: bool = False


@dataclass(slots=True)
class LoopCounts:
    # Each thread of a team enters a worksharing loop, for one execution.
    entries: int = 0
    executions: int = 0
    iterations: int = 0
    off_main_thread: bool = False
    has_lost_tally: bool = False


class CountReader(SharedBuffer):
    sink = "counts.c"

    def __init__(self, scratch: Path, loops: int) -> None:
        super().__init__(scratch, loops, 0, loops * _COUNTS.size)

    def declarations(self) -> str:
        return f"{super().declarations()} {HAND_IN}"

    def read(self) -> list[LoopCounts]:
        slots, has_failed = self.outcome()
        totals = [LoopCounts(has_lost_tally=has_failed) for _ in range(self.length)]
        for slot in range(slots):
            data = self.records(self.first_slot + slot * self.slot_bytes, _COUNTS, self.length)
            for total, (entries, executions, iterations, lost) in zip(totals, data, strict=True):
                total.entries += entries
                total.executions += executions
                total.iterations += iterations
                total.off_main_thread |= bool(slot and entries)
                total.has_lost_tally |= bool(lost)
        return totals


def count_loops(harness: Harness) -> list[Counted]:
    program = harness.program
    loops = harness.loops(range(len(program.loops)))

    def tallying(translation: Translation, edits: Edits) -> Iterator[Probed]:
        cflags = harness.builder.cflags_of(translation.entry)
        for function in translation.unit.functions:
            tallies = TallyProbes(function, edits, loops, cflags)
            rest = {
                loop: loops[loop]
                for loop in function.loops
                if loop in loops and loop not in tallies.loops
            }
            yield function, [LoopProbes(function, edits, rest, counts=True), tallies]

    counts = _run(harness, "tallying", tallying)
    if any(each.has_lost_tally for each in counts):
        counts = _run(harness, "counting", loop_plan(loops, counts=True))
    # A header's loop is in each file that includes it.
    copies: list[list[Placement]] = [[] for _ in program.loops]
    for position, placement in loops.values():
        copies[position].append(placement)
    return list(map(_counted, counts, copies))


def _run(harness: Harness, name: str, plan: Plan) -> list[LoopCounts]:
    reader = CountReader(harness.scratch, len(harness.program.loops))
    reader.clear()
    harness.run(harness.build(name, plan, reader), "counting")
    return reader.read()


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
