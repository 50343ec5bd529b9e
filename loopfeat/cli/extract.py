"""`loopfeat extract`."""

import enum
import os
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.destination import Destination
from loopfeat.cli.failure_list import failure_list
from loopfeat.cli.options import Common, Output, Paths, with_sweeping_options
from loopfeat.cli.remarks import RemarkCflags, Remarks, asking_compiler
from loopfeat.cli.running import on_terminal, with_running_options
from loopfeat.driver.options import RunOptions
from loopfeat.errors import UsageError
from loopfeat.features.columns import Row
from loopfeat.features.rows import RowSpec
from loopfeat.files import refuse_to_overwrite
from loopfeat.tables.formats import Format

if TYPE_CHECKING:
    from loopfeat.driver.run import Run

FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="By default the output's suffix decides, or else csv."),
]
Append = Annotated[bool, typer.Option("--append", help="Add the rows to the output file.")]
WithFeatures = Annotated[
    bool,
    typer.Option("--with-features", help="Add the columns of `extract`; the next three imply it."),
]
Extended = Annotated[bool, typer.Option("--extended", help="Add columns after the 26.")]
Numeric = Annotated[
    bool, typer.Option("--numeric", help="Make every size a number, or leave it empty.")
]
DefaultSize = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="The value of names that have no --param; implies --numeric."
    ),
]


class Loops(enum.StrEnum):
    ALL = "all"
    FOR = "for"


class Counts(enum.StrEnum):
    WRITTEN = "written"
    EXECUTED = "executed"


@with_sweeping_options
@with_running_options
def extract(
    options: RunOptions,
    common: Common,
    context: typer.Context,
    paths: Paths = None,
    output: Output = None,
    format_: FormatOption = None,
    append: Append = False,
    extended: Extended = False,
    with_source: Annotated[
        bool, typer.Option("--with-source", help="Add a column with the loop's text.")
    ] = False,
    numeric: Numeric = False,
    default_size: DefaultSize = None,
    counts: Annotated[
        Counts, typer.Option(help="`executed` gives the totals for one execution of the loop.")
    ] = Counts.WRITTEN,
    loops: Annotated[
        Loops, typer.Option(help="`for` gives just the rows that Cetus would.")
    ] = Loops.ALL,
    remarks: Remarks = False,
    cflags: RemarkCflags = None,
    files_from: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Read more paths, one a line; - for standard input."),
    ] = None,
    errors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="List each file that failed, with its cause, as CSV."),
    ] = None,
) -> None:
    """Write 26 features for every loop. PATH may be - for standard input. No input is run."""
    from loopfeat.driver.run import Run

    destination = Destination.of(output, format_, append)
    common = asking_compiler(common, remarks, cflags)
    settings = replace(common.settings, only_for_loops=loops is Loops.FOR)
    listed = _listed_paths(files_from, output) if files_from else []
    inputs = shared.gather_inputs([*(paths or ()), *listed], common, output)
    spec = destination.fitted(
        RowSpec(
            extended=extended,
            with_source=with_source,
            numeric=numeric or default_size is not None,
            default_size=default_size,
            executed=counts is Counts.EXECUTED,
            sweep=common.sweep,
            remarks=remarks,
        )
    )
    with failure_list(errors, inputs, context.params) as failures:
        listener = on_terminal(failures, shared.is_standard(output) and sys.stdout.isatty())
        run = Run(inputs, settings, spec, replace(options, jobs=common.jobs), listener)
        with closing(run):
            destination.write(_rows(run), spec, replace(common, settings=settings))
    shared.summarise(run, output, destination.is_table)
    raise typer.Exit(shared.exit_status(run))


def _listed_paths(listing: Path, output: Path | None) -> list[Path]:
    if output is not None:
        refuse_to_overwrite(output, [listing])
    data = sys.stdin.buffer.read() if listing == shared.STANDARD_STREAM else listing.read_bytes()
    if b"\0" in data:
        raise UsageError(f"{listing}: holds NUL bytes; save it as UTF-8, with one path a line")
    lines = [
        line.strip() for line in data.decode("utf-8-sig", errors="surrogateescape").splitlines()
    ]
    if not any(lines):
        raise UsageError(f"{listing}: lists no files")
    return [Path(os.path.join(".", line)) for line in lines if line]


def _rows(run: "Run[list[Row]]") -> Iterator[Row]:
    for name, rows in run:
        yield from (row | {"application_name": name} for row in rows)
    if not run.files:
        raise typer.Exit(shared.EXIT_FAILED)
