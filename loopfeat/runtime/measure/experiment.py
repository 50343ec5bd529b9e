"""Building and running the plain, the counting and the clocked copies of one program."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from loopfeat.errors import ProgramError
from loopfeat.runtime.build import Builder
from loopfeat.runtime.instrument.loops import clocking_texts, counting_texts
from loopfeat.runtime.instrument.placement import Placement, sites_of
from loopfeat.runtime.measure.layouts import Layout
from loopfeat.runtime.process import Finished, Runner
from loopfeat.runtime.program import ProgramUnderTest
from loopfeat.runtime.setup import held_still
from loopfeat.runtime.shared_buffer import Clocked, LoopCounts, PerfCounter, SharedBuffer


@dataclass(frozen=True, slots=True)
class Counted:
    """A figure that cannot be had is None. `entries` is how often a clock's probe would run."""

    executions: int | None = None
    iterations: int | None = None
    entries: int | None = None
    off_main_thread: bool = False
    is_built: bool = False


class Experiment:
    def __init__(self, program: ProgramUnderTest, builder: Builder, runner: Runner) -> None:
        self.program, self.builder, self.runner = program, builder, runner
        self.setup = held_still()
        self.layout = Layout()
        self.plain_seconds: list[float] = []
        # What each kind of run wrote, as digests.
        self._outputs: dict[str, set[bytes]] = {}
        self._buffer = SharedBuffer(builder.scratch, len(program.loops))
        self._sites = {
            loop: site
            for translation in program.translations
            for function in translation.unit.functions
            for loop, site in sites_of(function, builder.cflags_of(translation.entry)).items()
        }
        self._plain = builder.build("plain", [t.text for t in program.translations])
        self._clocking: dict[tuple[frozenset[int], Layout], Path] = {}

    def run_plain(self) -> Finished:
        finished = self._run(self._plain, "plain")
        self.plain_seconds.append(finished.seconds)
        return finished

    @property
    def usual_seconds(self) -> float:
        """Of the plain program. Its first run was cold, and may have waited for input."""
        return median(self.plain_seconds[1:])

    def count(self) -> list[Counted]:
        texts = counting_texts(self.program, self._sites, self._buffer)
        binary = self.builder.build("counting", texts, ["counts.c"])
        self._buffer.clear()
        self._run(binary, "counting")
        # A header's loop is in each file that includes it.
        copies: list[list[Placement]] = [[] for _ in self.program.loops]
        for loop, position in self.program.positions.items():
            copies[position].append(self._sites[loop])
        return list(map(_counted, self._buffer.counts(), copies))

    def clock(
        self, chosen: Collection[int], event: PerfCounter | None = None
    ) -> tuple[Clocked, float]:
        """One run with probes on these loops, and the seconds that it took."""
        key = (frozenset(chosen), self.layout)
        if key not in self._clocking:
            texts = clocking_texts(self.program, self._sites, self._buffer, key[0])
            texts[0] += self.layout.padding
            name = f"clocking-{len(self._clocking)}"
            self._clocking[key] = self.builder.build(name, texts, ["clocks.c"], self.layout.flags)
        self._buffer.clear(event)
        finished = self._run(self._clocking[key], "instruction-counting" if event else "timed")
        clocked = self._buffer.clocked()
        if clocked.counter_failed:
            # The probes stop a program for which they get no counter.
            del self._outputs["instruction-counting"]
        return clocked, finished.seconds

    def runs_with_other_output(self) -> list[str]:
        """None are named for a program whose output varies by itself."""
        plain = self._outputs["plain"]
        odd = [kind for kind, outputs in self._outputs.items() if outputs != plain]
        if odd and len(plain) == 1:
            self.run_plain()
        return odd if len(plain) == 1 else []

    def _run(self, binary: Path, kind: str) -> Finished:
        # Every copy runs under one name, which a program may print.
        setup, name = self.setup, self.builder.scratch / "program"
        name.unlink(missing_ok=True)
        name.symlink_to(binary)
        try:
            finished = self.runner.run(
                name, setup.environment, setup.launcher, whole_environment=True
            )
        except ProgramError as error:
            if kind == "plain":
                raise
            raise ProgramError(f"{error} (in the {kind} run; the plain one ended well)") from None
        with finished.output.open("rb") as output:
            self._outputs.setdefault(kind, set()).add(
                hashlib.file_digest(output, "sha256").digest()
            )
        # A program may write much, and there are many runs.
        if self.plain_seconds:
            finished.output.unlink()
        return finished


def _counted(counts: LoopCounts, sites: list[Placement]) -> Counted:
    if not sites:
        return Counted()
    is_wrapped = all(site.can_wrap for site in sites)
    is_vague = counts.entries > 1 and any(site.has_vague_executions for site in sites)
    return Counted(
        counts.executions if is_wrapped and not is_vague else None,
        counts.iterations if all(site.can_count_iterations for site in sites) else None,
        counts.entries if is_wrapped else None,
        counts.off_main_thread,
        is_built=True,
    )
