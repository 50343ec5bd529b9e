"""`loopfeat phases`."""

import enum
import os
from pathlib import Path
from typing import Annotated

import typer

from loopfeat.cli.destination import Destination
from loopfeat.cli.extract import FormatOption
from loopfeat.cli.launching import (
    Files,
    ShowOutput,
    harness_for,
    show_output_of,
    with_launch_options,
)
from loopfeat.cli.options import Common, Output, with_common_options
from loopfeat.cli.runs.delivery import deliver
from loopfeat.errors import UsageError
from loopfeat.runtime.launch import Launch


class By(enum.StrEnum):
    REGION = "region"
    LOOP = "loop"


@with_common_options
@with_launch_options
def phases(
    launch: Launch,
    common: Common,
    files: Files = None,
    output: Output = None,
    format_: FormatOption = None,
    by: Annotated[By, typer.Option(help="What a row stands for.")] = By.REGION,
    trace: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the representative stretches, for Perfetto."),
    ] = None,
    show_output: ShowOutput = False,
) -> None:
    """Build and RUN your program, and find its periods and their loops.

    This runs your code three times, with your rights. With neither --cflags nor -p it is built
    with -O2.
    """
    from loopfeat.runtime.phases.extra import require_extra

    require_extra()
    from loopfeat.runtime.phases.study import study
    from loopfeat.runtime.phases.terminal import print_loops, print_regions

    destination = Destination.of(output, format_, appends=False)
    if trace and output and os.path.realpath(trace) == os.path.realpath(output):
        raise UsageError("--trace and -o name the same file")
    launch = launch.or_with(common.build_dir, "-O2")
    with harness_for(launch, files, common, output) as harness:
        found = study(harness, by, trace, show_output_of if show_output else None)
    deliver(found, destination, common, launch, print_loops if by is By.LOOP else print_regions)
