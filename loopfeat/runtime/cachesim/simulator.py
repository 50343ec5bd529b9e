"""Building the simulated copy once, and running it for each machine."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from loopfeat.errors import UsageError
from loopfeat.runtime.cachesim.binary import read_variables, require_binutils, sites_at
from loopfeat.runtime.cachesim.counts import Tally
from loopfeat.runtime.cachesim.hardware.machine import Machine
from loopfeat.runtime.cachesim.probing.arrays import Array, place_text
from loopfeat.runtime.cachesim.probing.plan import Probing
from loopfeat.runtime.cachesim.reader import CacheReader, Extent, Record, Recorded
from loopfeat.runtime.cachesim.request import Request
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.process import Finished
from loopfeat.runtime.setup import held_still

# A thread that waits must sleep, or it would keep its turn. A team's size must not follow the load.
_OPENMP = {
    "OMP_WAIT_POLICY": "passive",
    "GOMP_SPINCOUNT": "0",
    "KMP_BLOCKTIME": "0",
    "KMP_LOCK_KIND": "futex",
    "OMP_DYNAMIC": "false",
    "OMP_TOOL": "disabled",
}


@dataclass(frozen=True, slots=True)
class Simulation:
    finished: Finished
    recorded: Recorded
    # Of the watched memory, if any is watched.
    tallies: list[Tally]
    warnings: list[str]


class Simulator:
    def __init__(self, harness: Harness, watched_names: tuple[str, ...] = ()) -> None:
        """The names are checked before anything is built."""
        require_binutils()
        self.harness, self.probing = harness, Probing(harness)
        arrays = self.probing.arrays
        statics = {
            variable.name
            for translation in harness.program.translations
            for variable in translation.unit.statics
            if variable.is_defined and not variable.is_thread_local and not variable.is_hidden
        }
        if watched_names:
            self.probing.rehearse()
            _refuse_unknown(watched_names, [*map(Array, sorted(statics)), *arrays[1:]])
        loops = len(harness.program.loops)
        self.reader = CacheReader(harness.scratch, loops, self.probing.is_clang)
        self.binary = harness.build("simulated", self.probing, self.reader, self.probing.flags)
        self.anchor, self.variables = read_variables(self.binary, statics, arrays)

    def run(self, machine: Machine, request: Request) -> Simulation:
        arrays = self.probing.arrays
        ranges = [
            Extent(one.start, one.stop, arrays.number_of(Array(f"{one.start:#x}-{one.stop:#x}")))
            for one in request.watched_ranges
        ]
        names = [*request.watched_names, *[arrays[one.array].name for one in ranges]]
        watched = {n for n, array in enumerate(arrays) if any(map(array.answers_to, names))}
        threads = os.environ.get("OMP_NUM_THREADS") or str(machine.cores)
        self.harness.setup = held_still(_OPENMP | {"OMP_NUM_THREADS": threads})
        self.reader.prepare(machine, request, self.anchor, self.variables, ranges, watched)
        finished = self.harness.run(self.binary, "simulated")
        recorded = self.reader.read()
        tallies = list(
            self._tallies([r for r in recorded.records if not names or r.array in watched])
        )
        warnings = [*recorded.notes, *self._doubts(machine, recorded, threads, names)]
        return Simulation(finished, recorded, tallies, [f"loopfeat: {text}" for text in warnings])

    def _tallies(self, records: list[Record]) -> Iterator[Tally]:
        wanted = {r.instruction for r in records} | {r.allocated_at or 0 for r in records}
        sites = sites_at(self.binary, wanted, self.probing.sites)
        names = list(map(str, self.probing.arrays))
        for record in records:
            name, address = names[record.array], record.address if record.array else None
            if record.allocated_at is not None:
                call = sites.get(record.allocated_at)
                name, address = (
                    str(Array("heap", place_text(call.span) if call else "")),
                    record.address,
                )
            site = sites.get(record.instruction)
            yield Tally(
                record.loops, name, address, record.offset, record.core, site, record.counts
            )

    def _doubts(
        self, machine: Machine, recorded: Recorded, threads: str, watched: list[str]
    ) -> Iterator[str]:
        if recorded.most_threads > machine.cores:
            cause = f" (OMP_NUM_THREADS is {threads})" if threads != str(machine.cores) else ""
            yield (
                f"{machine.name}: {recorded.most_threads} threads{cause} ran on {machine.cores} "
                f"core{'s' * (machine.cores > 1)}, so some shared their private caches; "
                f"--cores {recorded.most_threads} gives each its own"
            )
        if not self.harness.setup.launcher:
            yield "`setarch -R` is missing or refused, so addresses and counts may vary by run"
        touched = [self.probing.arrays[n] for n in {record.array for record in recorded.records}]
        for name in watched:
            if not any(array.answers_to(name) for array in touched):
                yield (
                    f"--watch {name}: no reference to it was seen; it may be unused, optimised "
                    "away, or a pointer to memory that has another name in --by array"
                )


def _refuse_unknown(names: tuple[str, ...], known: list[Array]) -> None:
    for name in names:
        # Which file a static variable is qualified with shows only once it is linked.
        if not any(array.answers_to(name) or name.startswith(f"{array} (") for array in known):
            close = get_close_matches(name, [array.name for array in known], 1)
            raise UsageError(
                f"--watch {name}: the program has no static variable, local array or allocation "
                f"of that name; {f'did you mean {close[0]}?' if close else '--by array lists them'}"
            )
