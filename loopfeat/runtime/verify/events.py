"""What a run did, as records of one size. probes/events.c writes them."""

import enum
import struct
from collections.abc import Iterator
from pathlib import Path

from loopfeat.runtime.shared_buffer import COMMON, SharedBuffer

# The site of the write that a library function makes when it changes `errno`.
ERRNO_SITE = 0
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
        return self.records(COMMON + _HEADER.size, _RECORD, min(self.wanted(), self.length))
