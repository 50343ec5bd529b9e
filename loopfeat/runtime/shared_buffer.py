"""The file that the probes write their figures to, as `probes/board.h` sees it."""

import os
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from loopfeat.errors import ProgramError

_SLOTS = 4096
_PAGE = 4096
_SETTINGS, _RESULTS = struct.Struct("5Q"), struct.Struct("4Q")
_CACHE_LINE = 64
_FIRST_LOOP_TOTAL = 2 * _CACHE_LINE + _SLOTS
_LOOP_TOTAL, _COUNTS = struct.Struct("QqQqQ24x"), struct.Struct("3Q")
_SPARE_LOOP_TOTALS = 2
_STACK_BYTES = 1 << 16
_TOO_MANY_THREADS, _NO_COUNTER = 1, 2


class PerfCounter(NamedTuple):
    """A counter, as `perf_event_open` names it."""

    type: int
    config: int


@dataclass(slots=True)
class LoopCounts:
    # Each thread of a team enters a worksharing loop, for one execution.
    entries: int = 0
    executions: int = 0
    iterations: int = 0
    off_main_thread: bool = False


@dataclass(frozen=True, slots=True)
class Clocked:
    """In nanoseconds, or in the counter's events."""

    # Inclusive and exclusive; None for a loop that was still open at the end.
    loops: list[tuple[int, int] | None]
    # 0 if the program ended unseen.
    elapsed: int
    probe_cost: int
    counter_failed: bool


class SharedBuffer:
    def __init__(self, scratch: Path, loops: int) -> None:
        self.path, self.loops = scratch / "buffer", loops
        self._first_slot = _whole_pages(
            _FIRST_LOOP_TOTAL + (loops + _SPARE_LOOP_TOTALS) * _LOOP_TOTAL.size
        )
        self._slot_bytes = max(_STACK_BYTES, _whole_pages(loops * _COUNTS.size))

    @property
    def definition(self) -> str:
        """The C that tells the probes where it is."""
        path = "".join(f"\\{byte:03o}" for byte in os.fsencode(self.path.absolute()))
        return f'const char __loopfeat_buffer[] = "{path}";'

    def clear(self, event: PerfCounter | None = None) -> None:
        size = self._first_slot + _SLOTS * self._slot_bytes
        counter = (event.type + 1) << 32 | event.config if event else 0
        with self.path.open("wb") as file:
            file.write(
                _SETTINGS.pack(size, self._first_slot, self._slot_bytes, self.loops, counter)
            )
            file.truncate(size)

    def counts(self) -> list[LoopCounts]:
        totals = [LoopCounts() for _ in range(self.loops)]
        for slot in range(self._results()[0]):
            data = self._read(self._first_slot + slot * self._slot_bytes, _COUNTS, self.loops)
            for total, (entries, executions, iterations) in zip(totals, data, strict=True):
                total.entries += entries
                total.executions += executions
                total.iterations += iterations
                total.off_main_thread |= bool(slot and entries)
        return totals

    def clocked(self) -> Clocked:
        _, failure, elapsed, probe_cost = self._results()
        loop_totals = self._read(_FIRST_LOOP_TOTAL, _LOOP_TOTAL, self.loops)
        loops = [
            None if holders or is_lost else (inclusive, max(0, min(inclusive, exclusive)))
            for holders, inclusive, _, exclusive, is_lost in loop_totals
        ]
        return Clocked(loops, elapsed, probe_cost, failure == _NO_COUNTER)

    def _results(self) -> tuple[int, ...]:
        (results,) = self._read(_SETTINGS.size, _RESULTS, 1)
        if results[1] == _TOO_MANY_THREADS:
            raise ProgramError(
                f"the program ran loops in more than {_SLOTS:,} processes or simultaneous threads"
            )
        return results

    def _read(self, offset: int, record: struct.Struct, number: int) -> list[tuple[int, ...]]:
        with self.path.open("rb") as file:
            file.seek(offset)
            return list(record.iter_unpack(file.read(record.size * number)))


def _whole_pages(size: int) -> int:
    return size + -size % _PAGE
