"""What the user asked for, checked before anything is read or built."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from loopfeat.errors import UsageError
from loopfeat.runtime.cachesim.hardware.host import own_cores, own_machine
from loopfeat.runtime.cachesim.hardware.machine import Level, Machine, bytes_in, count_in
from loopfeat.runtime.cachesim.hardware.machine_file import at, read_machines

KEYS = ("loop", "array", "address", "reference", "core")
MOST_RANGES = 16
_GRANULARITY = 4096
_RANGE = re.compile(r"(0x[0-9a-f]{1,15})\s*(?:(?:-|\.\.|:)\s*(0x[0-9a-f]{1,15})|\+(.+))", re.I)


@dataclass(frozen=True, slots=True)
class Request:
    machines: tuple[Machine, ...]
    keys: tuple[str, ...]
    watched_names: tuple[str, ...]
    watched_ranges: tuple[range, ...]
    # 0 unless the rows are by address.
    granularity: int

    @staticmethod
    def of(
        levels: Sequence[str],
        cores: int | None,
        machine_files: Sequence[str],
        by: Sequence[str],
        watch: Sequence[str],
        granularity: int | str | None,
    ) -> "Request":
        keys = _keys(by)
        if "address" in keys and not watch:
            raise UsageError("--by address needs something to watch: add --watch NAME")
        if granularity is not None and "address" not in keys:
            raise UsageError("--granularity is the size of a row of --by address: add that")
        with at("--granularity"):
            part = bytes_in(_GRANULARITY if granularity is None else granularity)
        return Request(
            _machines(levels, None if cores is None else count_in(cores, "--cores"), machine_files),
            keys,
            tuple(text for text in watch if not text[:1].isdigit()),
            _ranges([text for text in watch if text[:1].isdigit()]),
            part if "address" in keys else 0,
        )

    @property
    def keeps_instructions(self) -> bool:
        """A record for each part and each instruction would be too many, unless it is asked for."""
        return not self.granularity or "reference" in self.keys


def _keys(by: Sequence[str]) -> tuple[str, ...]:
    words = {word.strip() for text in by for word in text.split(",")} or {"loop"}
    if unknown := sorted(words.difference(KEYS)):
        raise UsageError(f"--by: '{unknown[0]}' is not one of {', '.join(KEYS)}")
    return tuple(key for key in KEYS if key in words or (key == "array" and "address" in words))


def _machines(texts: Sequence[str], cores: int | None, files: Sequence[str]) -> tuple[Machine, ...]:
    if files and texts:
        raise UsageError("give the caches with either --level or --machine")
    if files:
        machines = [machine for file in files for machine in read_machines(Path(file), cores)]
        names = [machine.name for machine in machines]
        if twice := [name for name in names if names.count(name) > 1]:
            raise UsageError(f"--machine: two machines are called '{twice[0]}'")
        return tuple(machines)
    levels = []
    for text in texts:
        with at(f"--level {text}"):
            levels.append(Level.of(text))
    # A machine with any one level shows whether the number of cores will do.
    given = Machine("custom", cores or own_cores(), tuple(levels or [Level(64, 1, 64)]))
    return (given if levels else own_machine(given.cores),)


def _ranges(texts: Sequence[str]) -> tuple[range, ...]:
    ranges: list[range] = []
    for text in texts:
        with at(f"--watch {text}"):
            if not (found := _RANGE.fullmatch(text.strip())):
                raise UsageError("a range is written 0x4000-0x8000 or 0x4000+16K")
            start = int(found[1], 16)
            end = int(found[2], 16) if found[2] else start + bytes_in(found[3])
            if end <= start:
                raise UsageError("the range is empty")
            if any(start < other.stop and other.start < end for other in ranges):
                raise UsageError("it overlaps another watched range")
            if len(ranges) == MOST_RANGES:
                raise UsageError(f"at most {MOST_RANGES} ranges can be watched")
        ranges.append(range(start, end))
    return tuple(ranges)
