"""The options of the commands that build and run the user's program."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from loopfeat.cli import shared
from loopfeat.cli.options import Common, with_options
from loopfeat.errors import UsageError
from loopfeat.files import refuse_unwritable
from loopfeat.runtime.launch import Launch
from loopfeat.settings import words_in

if TYPE_CHECKING:
    from loopfeat.runtime.harness import Harness
    from loopfeat.runtime.process import Finished

Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="FILE... [-- ARG...]",
        help="The C files of one program, and the arguments to run it with.",
        readable=False,
    ),
]
ShowOutput = Annotated[
    bool, typer.Option("--show-output", help="Copy the program's output to standard error.")
]
_ARGUMENTS = "loopfeat.program_arguments"


class ProgramCommand(TyperCommand):
    """What follows `--` is the program's, and not more files."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_ARGUMENTS] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])


@contextmanager
def harness_for(
    launch: Launch, files: Sequence[Path] | None, common: Common, output: Path | None
) -> Iterator["Harness"]:
    if shared.STANDARD_STREAM in (files or ()):
        raise UsageError("standard input goes to the program, so the source must be a file")
    inputs = shared.gather_inputs(files or (), common, output)
    if output and not shared.is_standard(output):
        refuse_unwritable(output)
    with launch.harness(inputs, common.settings, common.build_dir) as harness:
        for warning in harness.program.warnings:
            shared.warn(warning)
        yield harness


def show_output_of(finished: "Finished") -> None:
    sys.stderr.flush()
    for path in (finished.output, finished.errors):
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stderr.buffer)
    sys.stderr.buffer.flush()


def _launch(
    context: typer.Context,
    cflags: Annotated[
        list[str] | None,
        typer.Option(metavar="FLAGS", help="For the compiler, such as '-O3 -fopenmp'."),
    ] = None,
    ldflags: Annotated[
        list[str] | None, typer.Option(metavar="FLAGS", help="For the linker, such as -lz.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="Stop a run after this long.")
    ] = 0,
    compiler: Annotated[
        str, typer.Option(metavar="COMMAND", help="Build with this, such as a cross compiler.")
    ] = "",
    launcher: Annotated[
        str,
        typer.Option(metavar="COMMAND", help="Start the program with this, such as qemu-aarch64."),
    ] = "",
) -> Launch:
    return Launch(
        words_in("--cflags", *cflags or ()),
        words_in("--ldflags", *ldflags or ()),
        tuple(context.meta[_ARGUMENTS]),
        timeout or None,
        words_in("--compiler", compiler),
        words_in("--launcher", launcher),
    )


with_launch_options = with_options(_launch)
