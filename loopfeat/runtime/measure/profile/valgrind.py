"""Counting each loop's instructions with Valgrind. The program has no probes to disturb it."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from loopfeat.errors import ProgramError
from loopfeat.frontend.preprocessing.compiler import run_preprocessor
from loopfeat.runtime.build import Builder
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.measure.profile.callgrind import Frame, read_profile
from loopfeat.runtime.measure.profile.line_table import LineTable, binutil

_OPTIONS = (
    *("--tool=callgrind", "--command-line-only=yes", "--vgdb=no", "--fair-sched=try"),
    *("--child-silent-after-fork=yes", "--separate-callers=8", "--skip-plt=no"),
    *("--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--collect-jumps=yes"),
)


def is_available() -> bool:
    return all(shutil.which(tool) for tool in ("valgrind", "addr2line", "strip"))


def version() -> str:
    command = ["valgrind", "--command-line-only=yes", "--version"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    return run.stdout.strip().removeprefix("valgrind-")


def count_instructions(harness: Harness) -> list[tuple[int, int | None] | None]:
    """Each loop's inclusive and exclusive count. A loop of which no instruction ran has neither."""
    # networkx is slow to import, and most measurements count no instructions.
    from loopfeat.runtime.measure.profile.attribution import Attribution
    from loopfeat.runtime.measure.profile.cycles import with_whole_cycles

    table = LineTable(harness.program)
    binary, stripped = _build(table, harness.builder)
    frames = _profile(stripped, harness)
    addresses = {at for frame in frames.values() for at in frame.executed if at is not None}
    shares = Attribution(frames, with_whole_cycles(table.nests(binary, addresses), frames.values()))
    return [
        None
        if (inclusive := shares.inclusive(loop)) is None
        else (inclusive, shares.exclusive(loop))
        for loop in range(len(harness.program.loops))
    ]


def _build(table: LineTable, builder: Builder) -> tuple[Path, Path]:
    folder = builder.scratch.resolve() / "callgrind"
    binary, stripped = folder / "program", folder / "stripped"
    if not stripped.exists():
        flags = ["-g", "-gdwarf-4", "-gno-split-dwarf"]
        # gcc folds identical functions, which would give one's loops the counts of both.
        if run_preprocessor(["-E", "-Werror", "-fno-ipa-icf"], "", builder.scratch, "").succeeded:
            flags.append("-fno-ipa-icf")
        folder.mkdir()
        builder.build("with-lines", table.texts, more=flags).rename(binary)
        # callgrind takes any jump to a symbol for a call, be it a loop's own or one to cold code.
        binutil(["strip", "-o", str(stripped), str(binary)])
    return binary, stripped


def _profile(binary: Path, harness: Harness) -> dict[str, Frame]:
    with tempfile.TemporaryDirectory(dir=binary.parent) as folder:
        stem = folder.replace("%", "%%") + "/%p"
        files = [f"--log-file={stem}.log", f"--callgrind-out-file={stem}.out"]
        launcher = (*harness.setup.launcher, "valgrind", *_OPTIONS, *files)
        try:
            harness.runner.run(binary, replace(harness.setup, launcher=launcher))
        except ProgramError as error:
            logs = Path(folder).glob("*.log")
            if any(b"Unrecognised instruction" in log.read_bytes() for log in logs):
                raise ProgramError(
                    "Valgrind does not know an instruction of this program, as with AVX-512: "
                    "add -mno-avx512f to --cflags, or leave out -march"
                ) from None
            raise ProgramError(f"{error} (under Valgrind)") from None
        # A forked child leaves a profile too, which repeats its parent's, but no log.
        profile = next(Path(folder).glob("*.log")).with_suffix(".out")
        if not profile.exists() or not profile.stat().st_size:
            raise ProgramError("Valgrind left no counts, as when the program ends by calling exec")
        with profile.open(errors="surrogateescape") as lines:
            return read_profile(lines, str(binary))
