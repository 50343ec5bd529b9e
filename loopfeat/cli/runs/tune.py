"""`loopfeat tune`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from loopfeat.cli.destination import Destination
from loopfeat.cli.extract import Append, DefaultSize, Extended, FormatOption, Numeric, WithFeatures
from loopfeat.cli.launching import (
    Files,
    ShowOutput,
    harness_for,
    show_output_of,
    with_launch_options,
)
from loopfeat.cli.options import Common, Output, Strings, with_common_options
from loopfeat.cli.progress import ProgressBar
from loopfeat.cli.runs.delivery import deliver
from loopfeat.errors import UsageError
from loopfeat.features.rows import RowSpec
from loopfeat.runtime.launch import Launch


@with_common_options
@with_launch_options
def tune(
    launch: Launch,
    common: Common,
    files: Files = None,
    output: Output = None,
    format_: FormatOption = None,
    kinds: Annotated[
        Strings,
        typer.Option(
            "--try",
            metavar="KINDS",
            help="Of interchange, tile, unroll, simd and parallel; by default all.",
        ),
    ] = None,
    try_flags: Annotated[
        Strings,
        typer.Option(metavar="FLAGS", help="Try these after --cflags, as a variant. Repeatable."),
    ] = None,
    patch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the winners as a patch, if they are confirmed."),
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help="Stop trying after this long; until then, search tile sizes too.",
        ),
    ] = None,
    repeat: Annotated[int, typer.Option(min=1, metavar="N", help="Run each variant N times.")] = 3,
    ignore: Annotated[
        Strings,
        typer.Option(metavar="REGEX", help="Leave this out when outputs are compared. Repeatable."),
    ] = None,
    resume: Annotated[bool, typer.Option(help="Go on with a search that was cut short.")] = True,
    show_output: ShowOutput = False,
    append: Append = False,
    with_features: WithFeatures = False,
    extended: Extended = False,
    numeric: Numeric = False,
    default_size: DefaultSize = None,
) -> None:
    """Build and RUN legal variants of your loops, and time them.

    This runs your code many times, with your rights. Your sources are never changed. With neither
    --cflags nor -p it is built with -O2.
    """
    from loopfeat.features.runs.tune import VARIANTS
    from loopfeat.runtime.tables import columns_of
    from loopfeat.runtime.tune.request import Request
    from loopfeat.runtime.tune.study import study
    from loopfeat.runtime.tune.terminal import print_variants

    request = Request.of(kinds or (), try_flags or (), ignore or (), repeat, budget, patch, resume)
    if patch and output and os.path.realpath(patch) == os.path.realpath(output):
        raise UsageError("--patch and -o name the same file")
    destination = Destination.of(output, format_, append)
    spec = RowSpec.for_run(with_features, extended, numeric, default_size)
    destination.require_room_for(columns_of(spec.columns if spec else (), VARIANTS))
    launch, bar = launch.or_with(common.build_dir, "-O2"), ProgressBar("runs of variants")
    with harness_for(launch, files, common, output) as harness:
        try:
            found = study(harness, request, spec, show_output_of if show_output else None, bar.show)
        finally:
            bar.hide()
    deliver(found, destination, common, launch, print_variants)
