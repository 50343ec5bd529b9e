"""`loopfeat locks`."""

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
from loopfeat.cli.options import Common, Output, Strings, with_common_options
from loopfeat.cli.runs.delivery import deliver
from loopfeat.runtime.launch import Launch


@with_common_options
@with_launch_options
def locks(
    launch: Launch,
    common: Common,
    files: Files = None,
    output: Output = None,
    format_: FormatOption = None,
    weight: Annotated[
        Strings,
        typer.Option(
            metavar="NAME=NUMBER",
            help="Change the priority's weight of wait, hold, contention, gain or effort.",
        ),
    ] = None,
    show_output: ShowOutput = False,
) -> None:
    """Build and RUN your program, and find the locks that cost time.

    This runs your code once, with your rights. With neither --cflags nor -p it is built with
    -O2 -fopenmp. It exits with 1 if the program deadlocks or times out.
    """
    from loopfeat.runtime.locks.ranking import Weights
    from loopfeat.runtime.locks.study import study
    from loopfeat.runtime.locks.terminal import print_sections

    weights = Weights.of(common.config.weights, weight or ())
    destination = Destination.of(output, format_, appends=False)
    launch = launch.or_with(common.build_dir, "-O2", "-fopenmp")
    with harness_for(launch, files, common, output) as harness:
        found = study(harness, weights, show_output_of if show_output else None)
    deliver(found, destination, common, launch, print_sections)
