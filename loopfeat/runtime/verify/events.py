"""What a run did, as records of one size. probes/events.c writes them."""

import enum
import struct
from collections.abc import Iterator
from pathlib import Path

from loopfeat.runtime.shared_buffer import COMMON, SharedBuffer

# The site of the write that a library function makes when it changes `errno`.
ERRNO_SITE = 0
# The option of `clear` under which nothing is recorded while no loop with probes runs.
ONLY_IN_LOOPS = 1
_BYTES_PER_EVENT = 16
_HEADER, _RECORD = struct.Struct("=Q8x"), struct.Struct("=IHHqQ")


class Kind(enum.IntEnum):
    """References wait for their thread's first loop. Regions are recorded only within loops."""

    NOTHING = 0
    READ = enum.auto()
    WRITE = enum.auto()
    LIFETIME_START = enum.auto()  # an object begins its life
    REGION = enum.auto()  # a region of straight-line code is reached
    VALUE = enum.auto()
    ENTRY = enum.auto()  # the top of a loop's first pass, before its test, with its index
    PASS = enum.auto()  # the top of each later one
    ITERATION = enum.auto()  # its body is reached
    EXIT = enum.auto()  # with whether its test failed
    CALL = enum.auto()  # with an address in its frame
    RETURN = enum.auto()
    TOP = enum.auto()  # a variable's value at the top of a pass
    EFFECT = enum.auto()  # a library function is about to do what no probe sees
    RESUME = enum.auto()  # `setjmp` returns, with the address that its CALL had
    ORIGIN = enum.auto()  # where an array starts
    LOADED = enum.auto()  # the value that the last read gave
    FREE = enum.auto()


class EventLog(SharedBuffer):
    """It has room for `capacity` events. A run goes on, unrecorded, once it is full."""

    sink = "events.c"

    def __init__(self, scratch: Path, capacity: int) -> None:
        super().__init__(scratch, capacity, _HEADER.size + capacity * _RECORD.size, slot_bytes=0)

    def wanted(self) -> int:
        """How many events the run had. It is more than `length` if the log was cut."""
        return next(self.records(COMMON, _HEADER))[0]

    def events(self) -> Iterator[tuple[int, ...]]:
        """Each has a site, a kind, a thread, an address or a value, and a width in bytes."""
        return self._from(0, min(self.wanted(), self.length))

    def last(self) -> tuple[int, ...] | None:
        """None if the log is empty or was cut."""
        count = self.wanted()
        return next(self._from(count - 1, 1)) if 0 < count <= self.length else None

    def written(self, start: int, most: int) -> tuple[list[tuple[int, ...]], int]:
        """For a run that goes on: the events that are complete, and where the next one starts."""
        found, end = [], start
        records = self._from(start, min(most, self.wanted() - start, self.length - start))
        for position, event in enumerate(records, start):
            if position < end:
                continue
            if event[1] == Kind.NOTHING:
                break
            found.append(event)
            end += 1 if event[1] == Kind.LIFETIME_START else 1 + event[4] // _BYTES_PER_EVENT
        return found, end

    def _from(self, start: int, number: int) -> Iterator[tuple[int, ...]]:
        return self.records(COMMON + _HEADER.size + start * _RECORD.size, _RECORD, number)
