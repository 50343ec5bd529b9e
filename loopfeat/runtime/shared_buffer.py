"""The file that a sink writes its figures to, as `probes/core.h` sees it."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

from loopfeat.errors import ProgramError
from loopfeat.frontend.preprocessing.spelling import path_literal
from loopfeat.runtime.build import PROBES

SLOTS, _PAGE, _CACHE_LINE = 4096, 4096, 64
_SETTINGS, _RESULTS = struct.Struct("5Q"), struct.Struct("2Q")
# Where the part starts that all threads share.
COMMON = _CACHE_LINE + SLOTS
_TOO_MANY_THREADS, _SINK_FAILED = 1, 2
_RECORDS_PER_READ = 1 << 14
_HEADER = re.compile(r'#include "(.*)"')
_STRUCT = re.compile(r"^struct __loopfeat_.*;", re.MULTILINE)
_PROBE = re.compile(r"^(?:__attribute__\S+ )?(\w[\w *]+__loopfeat_\w+\(.*?\))\s\{", re.MULTILINE)


class SharedBuffer:
    """Each sink has one reader, a subclass, which names its C file and what room it needs."""

    sink: str
    link_flags: tuple[str, ...] = ()

    def __init__(self, scratch: Path, length: int, common_bytes: int, slot_bytes: int) -> None:
        self.path, self.length = scratch / "buffer", length
        self.slot_bytes = _whole_pages(slot_bytes)
        self.make_room(common_bytes)

    def make_room(self, common_bytes: int) -> None:
        """It takes effect with the next `clear`."""
        self.first_slot = _whole_pages(COMMON + common_bytes)

    def declarations(self) -> str:
        """Of all that the sink calls `__loopfeat_`, on one line. They are read off its C."""
        text = (PROBES / self.sink).read_text()
        text += "".join((PROBES / header).read_text() for header in _HEADER.findall(text))
        # `leaf` lets the compiler keep what it knows of a file's static variables across a probe.
        probes = [f"{p} __attribute__((__nothrow__, __leaf__));" for p in _PROBE.findall(text)]
        return " ".join([*_STRUCT.findall(text), *probes]).replace("size_t", "unsigned long")

    def definition(self) -> str:
        """The C that tells the sink where the buffer is."""
        path = path_literal(self.path.absolute())
        return f"const char __loopfeat_buffer[] = {path};"

    def clear(self, option: int = 0) -> None:
        size = self.first_slot + SLOTS * self.slot_bytes
        with self.path.open("wb") as file:
            file.write(_SETTINGS.pack(size, self.first_slot, self.slot_bytes, self.length, option))
            file.truncate(size)

    def outcome(self) -> tuple[int, bool]:
        """How many slots the run used, and whether the sink gave up."""
        slots, failure = next(self.records(_SETTINGS.size, _RESULTS))
        if failure == _TOO_MANY_THREADS:
            raise ProgramError(
                f"the program ran loops in more than {SLOTS:,} processes or simultaneous threads"
            )
        return slots, failure == _SINK_FAILED

    def records(
        self, offset: int, record: struct.Struct, number: int = 1
    ) -> Iterator[tuple[int, ...]]:
        with self.path.open("rb") as file:
            file.seek(offset)
            for done in range(0, number, _RECORDS_PER_READ):
                size = min(_RECORDS_PER_READ, number - done) * record.size
                yield from record.iter_unpack(file.read(size))


def _whole_pages(size: int) -> int:
    return max(_PAGE, size + -size % _PAGE)
