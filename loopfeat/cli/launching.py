"""The options of the commands that build and run the user's program."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from loopfeat.cli import shared
from loopfeat.cli.options import Common, with_options
from loopfeat.errors import UsageError
from loopfeat.files import refuse_unwritable

if TYPE_CHECKING:
    from loopfeat.runtime.harness import Harness

Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="FILE... [-- ARG...]",
        help="The C files of one program, and the arguments to run it with.",
        readable=False,
    ),
]
_ARGUMENTS = "loopfeat.program_arguments"


class ProgramCommand(TyperCommand):
    """What follows `--` is the program's, and not more files."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_ARGUMENTS] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])


@dataclass(frozen=True, slots=True)
class Launch:
    cflags: tuple[str, ...]
    ldflags: tuple[str, ...]
    arguments: tuple[str, ...]
    timeout: float | None

    @contextmanager
    def harness(
        self, files: Sequence[Path], common: Common, output: Path | None
    ) -> Iterator["Harness"]:
        from loopfeat.inputs.compile_database import read_code_generation_flags
        from loopfeat.runtime.build import Recipe
        from loopfeat.runtime.harness import Harness

        if shared.STANDARD_STREAM in files:
            raise UsageError("standard input goes to the program, so the source must be a file")
        inputs = shared.gather_inputs(files, common, output)
        if output and not shared.is_standard(output):
            refuse_unwritable(output)
        own = read_code_generation_flags(common.build_dir) if common.build_dir else {}
        recipe = Recipe(inputs, common.settings.compile_flags, self.cflags, self.ldflags, own)
        with Harness.open(recipe, common.settings, self.arguments, self.timeout) as harness:
            for warning in harness.program.warnings:
                shared.warn(warning)
            yield harness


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
) -> Launch:
    arguments = tuple(context.meta[_ARGUMENTS])
    return Launch(_words("cflags", cflags), _words("ldflags", ldflags), arguments, timeout or None)


def _words(option: str, values: list[str] | None) -> tuple[str, ...]:
    try:
        return tuple(word for value in values or () for word in shlex.split(value))
    except ValueError as error:
        raise UsageError(f"--{option}: {str(error).lower()}") from None


with_launch_options = with_options(_launch)
