"""Reading what `probes/clocks.c` summed up."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from loopfeat.runtime.instrument.loops import LIGHT
from loopfeat.runtime.shared_buffer import COMMON, SharedBuffer

_RUN, _LOOP_TOTAL = struct.Struct("2Q"), struct.Struct("QqQqQ24x")
_SPARE_LOOP_TOTALS = 2
_STACK_BYTES, _STACK_BYTES_A_LOOP = 1 << 16, 24


class PerfCounter(NamedTuple):
    """A counter, as `perf_event_open` names it."""

    type: int
    config: int


@dataclass(frozen=True, slots=True)
class Clocked:
    """In nanoseconds, or in the counter's events."""

    # Inclusive and exclusive; None for a loop that was still open at the end.
    loops: list[tuple[int, int] | None]
    # 0 if the program ended unseen.
    elapsed: int
    probe_cost: int
    counter_failed: bool


class ClockReader(SharedBuffer):
    sink = "clocks.c"

    def __init__(self, scratch: Path, loops: int) -> None:
        self._totals_bytes = (loops + _SPARE_LOOP_TOTALS) * _LOOP_TOTAL.size
        stack_bytes = max(_STACK_BYTES, loops * _STACK_BYTES_A_LOOP)
        super().__init__(scratch, loops, self._totals_bytes + _RUN.size, stack_bytes)

    def declarations(self) -> str:
        return f"{super().declarations()} {LIGHT}"

    def read(self) -> Clocked:
        elapsed, probe_cost = next(self.records(COMMON + self._totals_bytes, _RUN))
        loop_totals = self.records(COMMON, _LOOP_TOTAL, self.length)
        loops = [
            None if holders or is_lost else (inclusive, max(0, min(inclusive, exclusive)))
            for holders, inclusive, _, exclusive, is_lost in loop_totals
        ]
        return Clocked(loops, elapsed, probe_cost, counter_failed=self.outcome()[1])
