"""Telling `probes/cachesim.c` what to simulate, and reading what it summed up."""

import struct
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from loopfeat.errors import ProgramError
from loopfeat.features.headings import CACHE_COUNTS, MOST_CACHE_LEVELS
from loopfeat.runtime.cachesim.hardware.machine import POLICIES, Machine
from loopfeat.runtime.cachesim.probing.arrays import ALLOCATORS
from loopfeat.runtime.cachesim.request import MOST_RANGES, Request
from loopfeat.runtime.shared_buffer import COMMON, SharedBuffer

# The layout of `probes/cachesim/records.h`.
_MOST_RECORDS, _MOST_CONTEXTS, _ALLOCATED_AT = 1 << 20, 1 << 18, 1 << 63
_WORD, _RESULTS, _CONTEXT = struct.Struct("Q"), struct.Struct("6Q"), struct.Struct("2Q16x")
_RECORD = struct.Struct(f"{6 + len(CACHE_COUNTS)}Q")
_LEVEL_WORDS, _RANGE_WORDS = 5, 3
_SETTINGS_WORDS = 2 + MOST_CACHE_LEVELS * _LEVEL_WORDS + 6 + MOST_RANGES * _RANGE_WORDS
_RESULTS_AT = COMMON + _SETTINGS_WORDS * _WORD.size
_CONTEXTS_AT = _RESULTS_AT + _RESULTS.size
_RECORDS_AT = _CONTEXTS_AT + _MOST_CONTEXTS * _CONTEXT.size
_REST_AT = _RECORDS_AT + _MOST_RECORDS * _RECORD.size
_STACK_BYTES = 1 << 16
_FAILURES = (
    "the simulator ran out of memory",
    f"the run needs more than {_MOST_RECORDS:,} sets of counts; watch less, use a coarser "
    "--granularity, or choose some loops with --function",
    f"the program's loops nest in more than {_MOST_CONTEXTS:,} ways; choose some with --function",
    "a thread could not be simulated: at most 1,024 may be alive, and -static is not supported",
    "the simulator could not read the state of a thread in /proc",
)
_NOTES = (
    "the program started other processes, which are not simulated",
    "the references of a thread that `pthread_create` did not start are not simulated",
    "a thread ran for half a second with no reference that is seen, while others waited; they "
    "went on without it, so the counts may differ from run to run",
    "a signal handler broke into the simulator, and its references there are not counted",
)


class Extent(NamedTuple):
    """The addresses of one array."""

    start: int
    end: int
    array: int


class Record(NamedTuple):
    """Instructions are at the addresses that the linker gave them."""

    # The open loops, from the outside in.
    loops: tuple[int, ...]
    instruction: int
    # A number from `Arrays`, unless the block is known only by the instruction that allocated it.
    array: int
    allocated_at: int | None
    core: int
    offset: int
    address: int
    counts: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Recorded:
    records: list[Record]
    entered_loops: set[int]
    # Those that ran somewhere that is not simulated.
    lost_loops: set[int]
    most_threads: int
    notes: list[str]


class CacheReader(SharedBuffer):
    sink = "cachesim.c"

    def __init__(self, scratch: Path, loops: int, is_clang: bool) -> None:
        super().__init__(scratch, loops, 0, _STACK_BYTES)
        wrapped = [*ALLOCATORS, "free", *["memcpy", "memmove", "memset"] * is_clang]
        # The sink takes the place of the sanitiser's own library.
        self.link_flags = ("-fno-sanitize=all", *[f"-Wl,--wrap={name}" for name in wrapped], "-ldl")
        self._lost_at = 0

    def declarations(self) -> str:
        """The compiler may hoist a disguise out of a loop, and OpenMP compare two of them."""
        disguise = "void *__loopfeat_disguise(const volatile void *) __attribute__((__const__));"
        return f"{super().declarations()} {disguise}"

    def prepare(
        self,
        machine: Machine,
        request: Request,
        anchor: int,
        variables: Sequence[Extent],
        ranges: Sequence[Extent],
        watched: Collection[int],
    ) -> None:
        """`anchor` is where the linker put `__loopfeat_buffer`."""
        arrays = max(watched, default=0) + 1
        words = [machine.cores, len(machine.levels)]
        for level in machine.levels:
            policy = POLICIES.index(level.policy)
            words += [level.sets, level.ways, level.line, level.is_shared, policy]
        words += [0] * _LEVEL_WORDS * (MOST_CACHE_LEVELS - len(machine.levels))
        words += [request.granularity, request.keeps_instructions, anchor]
        words += [len(variables), arrays, len(ranges), *[word for one in ranges for word in one]]
        rest = [word for variable in variables for word in variable]
        rest += [number in watched for number in range(arrays)]
        self._lost_at = _REST_AT + len(rest) * _WORD.size
        self.make_room(self._lost_at + self.length * _WORD.size - COMMON)
        self.clear()
        with self.path.open("r+b") as file:
            for offset, values in ((COMMON, words), (_REST_AT, rest)):
                file.seek(offset)
                file.write(struct.pack(f"{len(values)}Q", *values))

    def read(self) -> Recorded:
        self.outcome()
        moved_by, threads, notes, failure, contexts, records = next(
            self.records(_RESULTS_AT, _RESULTS)
        )
        if failure:
            raise ProgramError(_FAILURES[failure - 1])
        if not threads:
            raise ProgramError("the program ended before the simulator had started")
        nests: list[tuple[int, ...]] = [()]
        for parent, loop in self.records(_CONTEXTS_AT + _CONTEXT.size, _CONTEXT, contexts):
            nests.append((*nests[parent], loop))
        lost = self.records(self._lost_at, _WORD, self.length)
        return Recorded(
            list(self._counted(records, nests, moved_by)),
            {nest[-1] for nest in nests[1:]},
            {loop for loop, (is_lost,) in enumerate(lost) if is_lost},
            threads,
            [note for bit, note in enumerate(_NOTES) if notes >> bit & 1],
        )

    def _counted(self, count: int, nests: list[tuple[int, ...]], moved_by: int) -> Iterator[Record]:
        for words in self.records(_RECORDS_AT, _RECORD, count):
            context, instruction, array, core, offset, address = words[:6]
            caller = array - _ALLOCATED_AT - moved_by if array >= _ALLOCATED_AT else None
            yield Record(
                nests[context],
                instruction and instruction - moved_by,
                array if caller is None else 0,
                caller,
                core,
                offset,
                address,
                words[6:],
            )
