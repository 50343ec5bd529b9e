"""`loopfeat cache`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.destination import Destination, described
from loopfeat.cli.extract import FormatOption
from loopfeat.cli.launching import (
    Files,
    ShowOutput,
    harness_for,
    show_output_of,
    with_launch_options,
)
from loopfeat.cli.options import Common, Output, Strings, with_common_options
from loopfeat.features.rows import RowSpec
from loopfeat.files import refuse_to_overwrite
from loopfeat.runtime.launch import Launch
from loopfeat.wording import counted

if TYPE_CHECKING:
    from loopfeat.runtime.cachesim.study import Study


@with_common_options
@with_launch_options
def cache(
    launch: Launch,
    common: Common,
    files: Files = None,
    output: Output = None,
    format_: FormatOption = None,
    level: Annotated[
        Strings,
        typer.Option(
            metavar="SIZE,WAYS,LINE",
            help="A cache, such as 32K,8,64. Repeat it from L1 outwards. Add ,shared for one that "
            "all cores share, and ,fifo or ,random in place of LRU. The default is this machine's.",
        ),
    ] = None,
    cores: Annotated[
        int | None, typer.Option(metavar="N", help="Simulated cores, and OpenMP's threads.")
    ] = None,
    machine: Annotated[
        Strings,
        typer.Option(metavar="FILE", help="Compare the machines of this TOML file. Repeatable."),
    ] = None,
    by: Annotated[
        Strings,
        typer.Option(
            metavar="KEYS",
            help="What a row stands for: loop (the default), array, reference, core, address, or "
            "several, as in loop,array.",
        ),
    ] = None,
    watch: Annotated[
        Strings,
        typer.Option(
            metavar="WHAT",
            help="Report only on this variable, or range such as 0x4000-0x8000. Repeatable.",
        ),
    ] = None,
    granularity: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="The bytes in a row of --by address; 4K by default."),
    ] = None,
    show_output: ShowOutput = False,
) -> None:
    """Build and RUN your program on simulated caches and cores.

    This runs your code with your rights, once for each machine. With neither --cflags nor -p it is
    built with -O2.
    """
    from loopfeat.runtime.cachesim.request import Request
    from loopfeat.runtime.cachesim.study import study
    from loopfeat.runtime.cachesim.terminal import print_study

    request = Request.of(level or (), cores, machine or (), by or (), watch or (), granularity)
    destination = Destination.of(output, format_, appends=False)
    if destination.path:
        refuse_to_overwrite(destination.path, [Path(file) for file in machine or ()])
    launch = launch.or_with(common.build_dir, "-O2")
    with harness_for(launch, files, common, output) as harness:
        found = study(harness, request, show_output_of if show_output else None)
    for warning in found.warnings:
        shared.warn(warning)
    if destination.is_table:
        print_study(found, request)
    else:
        machines = {each.name: str(each) for each in request.machines}
        settings = described(RowSpec(), common) | {"machines": machines, "cflags": launch.cflags}
        destination.write_afresh(iter(found.rows), found.columns, settings)
    _summarise(found, destination)


def _summarise(found: "Study", destination: Destination) -> None:
    for outcome in found.outcomes:
        shared.report(f"{outcome.machine.name}: {outcome.machine}")
        shared.report(f"  {outcome.summary}")
        for loop, advice in outcome.advice.items():
            for sentence in advice:
                shared.report(f"{loop.position}: {loop.node.id}: {sentence}")
    if found.not_seen:
        shared.report(f"not seen: the references of {', '.join(found.not_seen)}")
    end = f"; written to {destination.path}" if destination.path else ""
    end += "; add -o FILE for every column" if destination.is_table else ""
    shared.report(counted(len(found.rows), "row") + end)
