"""`loopfeat scale`."""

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
def scale(
    launch: Launch,
    common: Common,
    files: Files = None,
    output: Output = None,
    format_: FormatOption = None,
    threads: Annotated[
        Strings,
        typer.Option(
            metavar="N,N...", help="Run with these; by default 1, 2, 4 and on to all cores."
        ),
    ] = None,
    predict: Annotated[
        Strings, typer.Option(metavar="N,N...", help="Predict these counts without running them.")
    ] = None,
    repeat: Annotated[
        int, typer.Option(min=1, metavar="N", help="Take the best of N runs at each count.")
    ] = 3,
    show_output: ShowOutput = False,
) -> None:
    """Build and RUN your OpenMP program, and tell what limits its speed-up.

    This runs your code many times, with your rights. With neither --cflags nor -p it is built with
    -O2 -fopenmp.
    """
    from loopfeat.runtime.scale.request import Request
    from loopfeat.runtime.scale.study import study
    from loopfeat.runtime.scale.terminal import print_scaling

    request = Request.of(threads or (), predict or (), repeat)
    destination = Destination.of(output, format_, appends=False)
    launch = launch.or_with(common.build_dir, "-O2", "-fopenmp")
    with harness_for(launch, files, common, output) as harness:
        found = study(harness, request, show_output_of if show_output else None)
    deliver(found, destination, common, launch, print_scaling)
