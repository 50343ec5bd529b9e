"""One program, and the means to build and run copies of it. Every run-time command starts here."""

import hashlib
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

from loopfeat.errors import ProgramError
from loopfeat.inputs.sources import contained
from loopfeat.ir import nodes as ir
from loopfeat.runtime.build import Builder, Recipe
from loopfeat.runtime.instrument.loops import Chosen
from loopfeat.runtime.instrument.placement import Placement, placements_of
from loopfeat.runtime.instrument.probes import Plan, instrument
from loopfeat.runtime.process import Finished, Runner, Watch
from loopfeat.runtime.program import read_program
from loopfeat.runtime.setup import Setup, held_still
from loopfeat.runtime.shared_buffer import SharedBuffer
from loopfeat.settings import Settings

_BLOCKS, _BLOCK_BYTES = 256, 1 << 16


class Harness:
    def __init__(self, builder: Builder, settings: Settings, runner: Runner) -> None:
        self.builder, self.runner, self.scratch = builder, runner, builder.scratch
        self.program = read_program(builder, settings)
        self.plain_seconds: list[float] = []
        # What each kind of run wrote to its standard output, as digests.
        self.outputs: dict[str, set[bytes]] = {}
        self._kept: list[Finished] = []

    @classmethod
    @contextmanager
    def open(
        cls,
        recipe: Recipe,
        settings: Settings,
        arguments: Sequence[str],
        timeout: float | None,
        launcher: Sequence[str] = (),
    ) -> Iterator[Self]:
        """All that is built and recorded is gone when the block ends."""
        with tempfile.TemporaryDirectory(prefix="loopfeat-") as folder:
            scratch = Path(folder)
            runner = Runner(arguments, timeout, scratch, launcher)
            yield cls(Builder(recipe, scratch), settings, runner)

    @property
    def prints_much(self) -> bool:
        return any(map(_is_large, self._kept))

    @cached_property
    def setup(self) -> Setup:
        return held_still()

    @cached_property
    def placements(self) -> dict[ir.Loop, Placement]:
        return {
            loop: placement
            for translation in self.program.translations
            for function in translation.unit.functions
            for loop, placement in placements_of(
                function, self.builder.cflags_of(translation.entry)
            ).items()
        }

    @cached_property
    def plain(self) -> Path:
        return self.builder.build("plain", [t.text for t in self.program.translations])

    def build(
        self, name: str, plan: Plan, reader: SharedBuffer, flags: Sequence[str] = (), tail: str = ""
    ) -> Path:
        """A copy with the plan's probes and the reader's sink. `tail` ends its first file."""
        texts: list[str] = []
        declarations = reader.declarations()
        for translation in self.program.translations:
            with contained(translation.entry.label):
                edits = instrument(translation, plan)
                if not texts:
                    texts.append(edits.applied(declarations + reader.definition()) + tail)
                else:
                    # A file with no probes stays the plain program's, and is not compiled again.
                    texts.append(edits.applied(declarations) if edits.changes else edits.text)
        try:
            return self.builder.build(name, texts, [reader.sink], flags, reader.link_flags)
        except ProgramError as error:
            # If the fault is the program's, building it plain tells that without probes in the way.
            if not self.plain_seconds and self.plain:
                raise ProgramError(f"{error} with probes in it, though it builds without") from None
            raise

    def loops(self, positions: Collection[int]) -> Chosen:
        """Every copy of the loops that have these positions in the program."""
        copies = self.program.positions.items()
        return {loop: (n, self.placements[loop]) for loop, n in copies if n in positions}

    def run_plain(self) -> Finished:
        finished = self.run(self.plain, "plain")
        self.plain_seconds.append(finished.seconds)
        return finished

    def run(self, binary: Path, kind: str, watch: Watch | None = None) -> Finished:
        """Under the set-up. What it wrote lasts until the next run; the first's stays, if small."""
        # A program may write much, and there are many runs.
        if len(self._kept) > 1 or self.prints_much:
            previous = self._kept.pop()
            previous.output.unlink()
            previous.errors.unlink()
        # Every copy runs under one name, which a program may print.
        name = self.scratch / "program"
        name.unlink(missing_ok=True)
        name.symlink_to(binary)
        try:
            finished = self.runner.run(name, self.setup, watch)
        except ProgramError as error:
            if kind == "plain" or not self.plain_seconds:
                raise
            raise type(error)(f"{error} (in the {kind} run; the plain one ended well)") from None
        self.outputs.setdefault(kind, set()).add(_digest(finished.output))
        self._kept.append(finished)
        return finished

    def warnings_of_other_output(self) -> list[str]:
        return [
            f"loopfeat: the {kind} run's output differs from the plain program's, so its "
            "figures may be those of another path through the program"
            for kind in self.runs_with_other_output()
        ]

    def runs_with_other_output(self) -> list[str]:
        """None are named for a program whose output varies by itself."""
        plain = self.outputs["plain"]
        odd = [kind for kind, outputs in self.outputs.items() if outputs != plain]
        if odd and len(plain) == 1:
            self.run_plain()
        return odd if len(plain) == 1 else []


def _is_large(run: Finished) -> bool:
    return run.output.stat().st_size + run.errors.stat().st_size > _BLOCKS * _BLOCK_BYTES


def _digest(output: Path) -> bytes:
    """Of its size and of blocks spread over it: hashing is slower than printing."""
    size = output.stat().st_size
    digest = hashlib.sha256(b"%d" % size)
    with output.open("rb") as file:
        for end in range(size, 0, -max(_BLOCK_BYTES, size // _BLOCKS)):
            file.seek(max(0, end - _BLOCK_BYTES))
            digest.update(file.read(_BLOCK_BYTES))
    return digest.digest()
