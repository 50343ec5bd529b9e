"""Reading what `probes/locks.c` summed up."""

import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from loopfeat.runtime.shared_buffer import COMMON, SharedBuffer

_MOST_HELD, _LOCKS, _ORDERS, _PAIRS = 32, 1 << 16, 1 << 14, 1 << 12
_RUN, _PAIR, _ORDER, _LOCK = (struct.Struct(f"{words}Q") for words in (8, 1, 6, 5))
_THREAD, _HELD, _COUNTS = struct.Struct("8Q"), struct.Struct("2Q16x"), struct.Struct("10Q48x")
_PAIRS_AT = COMMON + _RUN.size
_ORDERS_AT = _PAIRS_AT + _PAIRS * _PAIR.size
_LOCKS_AT = _ORDERS_AT + _ORDERS * _ORDER.size
_COUNTS_AT = _THREAD.size + _MOST_HELD * _HELD.size
SECOND = 1e9


class Counts(NamedTuple):
    """Of one site, over all threads. Times are in nanoseconds."""

    acquisitions: int = 0
    contended: int = 0
    failures: int = 0
    wait: int = 0
    hold: int = 0
    movable: int = 0
    caused: int = 0
    condition: int = 0
    threads: int = 0
    # Acquisitions of locks for which a table had no room.
    untracked: int = 0


class Thread(NamedTuple):
    """As it is now. The one that ran `main` is 1."""

    number: int
    # Each lock's address, and the site that took it.
    held: tuple[tuple[int, ...], ...]
    awaited: int
    awaited_site: int
    awaited_since: int
    is_on_condition: bool
    blamed: int


class Order(NamedTuple):
    """`gate` is a third lock that was always held, or 0."""

    first: int
    second: int
    first_site: int
    second_site: int
    gate: int


@dataclass(slots=True)
class Record:
    counts: list[Counts]
    threads: list[Thread]
    orders: list[Order]
    were_all_joined: bool
    has_lost_orders: bool
    # A lock that a thread still held when it ended, and its site.
    abandoned: tuple[int, int]
    # For each site, those that took one of the same locks, and itself.
    partners: list[set[int]] = field(default_factory=list)
    # For each site, how many locks it was the first to take.
    locks: list[int] = field(default_factory=list)
    # The sites that were the first to take a lock that another thread took too.
    shared: set[int] = field(default_factory=set)


class LockReader(SharedBuffer):
    sink = "locks.c"

    def __init__(self, scratch: Path, sites: int) -> None:
        common = _LOCKS_AT + _LOCKS * _LOCK.size - COMMON
        super().__init__(scratch, sites, common, _COUNTS_AT + sites * _COUNTS.size)

    def declarations(self) -> str:
        """As with a lock's own functions, other threads change the file's variables meanwhile."""
        return super().declarations().replace(" __attribute__((__nothrow__, __leaf__))", "")

    def threads(self) -> list[Thread]:
        found = []
        for start in self._slots():
            number, depth, awaited, site, since, on_condition, blamed, _ = next(
                self.records(start, _THREAD)
            )
            held = tuple(self.records(start + _THREAD.size, _HELD, min(depth, _MOST_HELD)))
            found.append(Thread(number, held, awaited, site, since, bool(on_condition), blamed))
        return found

    def read(self) -> Record:
        _, _, created, joined, overflowed, _, *abandoned = next(self.records(COMMON, _RUN))
        by_slot = [
            self.records(start + _COUNTS_AT, _COUNTS, self.length) for start in self._slots()
        ]
        counts = [Counts(*map(sum, zip(*own, strict=True))) for own in zip(*by_slot, strict=True)]
        orders = [Order(*each[1:]) for each in self.records(_ORDERS_AT, _ORDER, _ORDERS) if each[1]]
        record = Record(
            counts,
            self.threads(),
            orders,
            created == joined,
            bool(overflowed),
            (abandoned[0], abandoned[1]),
        )
        record.partners = [{site} for site in range(self.length)]
        for (pair,) in self.records(_PAIRS_AT, _PAIR, _PAIRS):
            if pair:
                both = record.partners[(pair >> 32) - 1] | record.partners[pair & 0xFFFFFFFF]
                for site in both:
                    record.partners[site] = both
        record.locks = [0] * self.length
        for _, _, first_site, is_shared, _ in self.records(_LOCKS_AT, _LOCK, _LOCKS):
            if first_site:
                record.locks[first_site - 1] += 1
                record.shared |= {first_site - 1} if is_shared else set()
        return record

    def _slots(self) -> range:
        return range(
            self.first_slot, self.first_slot + self.outcome()[0] * self.slot_bytes, self.slot_bytes
        )
