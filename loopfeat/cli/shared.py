"""The behaviour that the commands have in common."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from loopfeat import limits
from loopfeat.cli.options import Common
from loopfeat.errors import IS_A_BUG, UsageError
from loopfeat.files import as_output_errors, refuse_to_overwrite, replacing
from loopfeat.inputs.discovery import Input, find_inputs
from loopfeat.render.terminal import printable
from loopfeat.wording import counted

if TYPE_CHECKING:
    from loopfeat.driver.run import Run

EXIT_SOME_FAILED = 1
EXIT_FAILED = 2
STANDARD_STREAM = Path("-")
# A message may quote the input, which has no such bound.
_LONGEST_MESSAGE = 2_000


def report(message: str) -> None:
    for line in message.split("\n"):
        if len(line) > _LONGEST_MESSAGE:
            line = f"{line[: _LONGEST_MESSAGE // 2]} ... {line[-_LONGEST_MESSAGE // 2 :]}"
        try:
            print(printable(line), file=sys.stderr)
        except BrokenPipeError:
            raise
        except OSError:
            # A full log is no reason to fail the job, and there is nowhere to say so.
            return


def warn(message: str) -> None:
    place, _, text = message.partition(": ")
    report(f"{place}: warning: {text}")


def is_standard(output: Path | str | None) -> bool:
    return output is None or Path(output) == STANDARD_STREAM


def gather_inputs(paths: Sequence[Path], common: Common, output: Path | None) -> list[Input]:
    exclude, build_dir = common.exclude, common.build_dir
    files = [path for path in paths if path != STANDARD_STREAM]
    inputs = find_inputs(files, exclude, build_dir) if files or not paths else []
    if STANDARD_STREAM in paths:
        inputs.append(Input("<stdin>", data=sys.stdin.buffer.read(limits.SOURCE_BYTES + 1)))
    if not inputs:
        searched = ", ".join(map(str, paths)) or build_dir
        raise UsageError(
            f"{searched}: no C files found"
            if paths or build_dir
            else "no input: name a C file or a folder"
        )
    if output is not None:
        database = [build_dir, build_dir / "compile_commands.json"] if build_dir else []
        refuse_to_overwrite(output, [*database, *[entry.path for entry in inputs if entry.path]])
    return inputs


@contextmanager
def opened(output: Path | None) -> Iterator[BinaryIO]:
    if output is None or output == STANDARD_STREAM:
        with as_output_errors(Path("standard output")):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    else:
        with replacing(output) as stream:
            yield stream


def is_terminal(output: Path | None) -> bool:
    return output is None and sys.stdout.isatty()


def write_text(output: Path | None, text: str) -> None:
    with opened(output) as stream:
        stream.write(text.encode(errors="backslashreplace"))


def exit_status(run: "Run[Any]") -> int:
    """A bug of ours must not pass for a fault in the input, even where the rest was written."""
    if any(IS_A_BUG in failure.message for failure in run.failures):
        return EXIT_FAILED
    return EXIT_SOME_FAILED if run.failures else 0


def summarise(run: "Run[Any]", output: Path | None, is_table: bool = False) -> None:
    summary = f"{counted(run.loops, 'loop')} in {counted(run.files, 'file')}"
    loops = sum(failure.is_of_loop for failure in run.failures)
    for count, noun in ((len(run.failures) - loops, "file"), (loops, "loop")):
        summary += f"; {counted(count, noun)} failed" if count else ""
    if not is_standard(output):
        summary += f"; written to {output}"
    report(summary + ("; add -o FILE for every column" if is_table else ""))
    # A build that runs one command for each file gets one line for each.
    if len(run.inputs) > 1 or run.cached:
        cached = f"; {counted(run.cached, 'file')} from the cache" * bool(run.cached)
        report(f"took {time.monotonic() - run.started:,.1f} s{cached}")
    if count := run.needing_no_overlap:
        report(
            f"assumed for {counted(count, 'loop')}: distinct pointers do not overlap "
            "(--alias strict drops this)"
        )
    if count := run.reordering:
        report(f"assumed for {counted(count, 'loop')}: a floating-point reduction may be reordered")
