"""The options and the behaviour that the commands have in common."""

import enum
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from loopfeat import limits
from loopfeat.corpus.inputs import Input, find_inputs
from loopfeat.errors import UsageError
from loopfeat.output.files import as_output_errors, refuse_to_overwrite, replacing
from loopfeat.output.terminal import printable

EXIT_SOME_FAILED = 1
EXIT_FAILED = 2
STANDARD_STREAM = Path("-")


class Alias(enum.StrEnum):
    ASSUME = "assume"
    STRICT = "strict"


Strings = list[str] | None
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Write here, not to standard output."),
]
IncludeDirs = Annotated[Strings, typer.Option("-I", metavar="DIR", help="Search DIR for headers.")]
Defines = Annotated[Strings, typer.Option("-D", metavar="NAME[=VALUE]", help="Define a macro.")]
Undefines = Annotated[
    Strings, typer.Option("-U", metavar="NAME", help="Undefine a macro, after all -D.")
]
Standard = Annotated[
    str | None, typer.Option("--std", metavar="DIALECT", help="c89 to c23, or gnu89 to gnu23.")
]
BuildDir = Annotated[
    Path | None,
    typer.Option(
        "-p", metavar="BUILD_DIR", help="Take each file's flags from compile_commands.json."
    ),
]
Functions = Annotated[
    Strings, typer.Option("--function", metavar="GLOB", help="Only the loops of these functions.")
]
Params = Annotated[
    Strings,
    typer.Option("--param", metavar="NAME=INT", help="Give a value to a name in the formulas."),
]
AliasMode = Annotated[
    Alias,
    typer.Option(
        "--alias", help="Whether distinct pointers from outside are assumed not to overlap."
    ),
]
Strict = Annotated[bool, typer.Option("--strict", help="Make any guess an error.")]
WholeProgram = Annotated[
    bool,
    typer.Option(
        "--whole-program", help="Link the files, and carry sizes and call counts down from main."
    ),
]
IncludeHeaders = Annotated[
    bool, typer.Option("--include-headers", help="Add the loops of the project's own headers.")
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "-j", "--jobs", min=1, metavar="N", help="Worker processes; one a core by default."
    ),
]


def report(message: str) -> None:
    for line in message.split("\n"):
        print(printable(line), file=sys.stderr)


def warn(message: str) -> None:
    place, _, text = message.partition(": ")
    report(f"{place}: warning: {text}")


def parse_params(params: Strings) -> dict[str, int]:
    values = {}
    for param in params or ():
        name, _, value = param.partition("=")
        try:
            values[name.strip()] = int(value)
        except ValueError:
            raise UsageError(f"--param {param}: expected NAME=INT, such as n=1000") from None
    return values


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def gather_inputs(
    paths: Sequence[Path], exclude: Sequence[str], build_dir: Path | None, output: Path | None
) -> list[Input]:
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
