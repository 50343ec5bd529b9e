"""`loopfeat verify`."""

import enum
import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.launching import Files, Launch, with_launch_options
from loopfeat.cli.options import Common, Output, with_common_options
from loopfeat.errors import UsageError
from loopfeat.files import refuse_to_overwrite
from loopfeat.render.terminal import printable


class Format(enum.StrEnum):
    TEXT = "text"
    JSON = "json"


@with_common_options
@with_launch_options
def verify(
    launch: Launch,
    common: Common,
    files: Files = None,
    output: Output = None,
    features: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Test the rows of this feature file.")
    ] = None,
    max_events: Annotated[
        int, typer.Option(min=1, max=1 << 36, metavar="N", help="Record no more than this many.")
    ] = 10_000_000,
    form: Annotated[
        Format, typer.Option("--format", help="The form of the results.")
    ] = Format.TEXT,
) -> None:
    """Build and RUN your program, and hold its features against what it did.

    Exits with 1 if a figure or a verdict was wrong, or pointers overlapped against an assumption.
    """
    from loopfeat.runtime.verify import report, run
    from loopfeat.runtime.verify.claims import stored_rows

    settings = common.settings
    if settings.whole_program:
        raise UsageError("verify tests each function's own formulas: add --no-whole-program")
    if settings.params.keys() - settings.standing_params:
        raise UsageError("verify takes the values of names from the run: leave out --param")
    common = replace(common, settings=replace(settings, params={}, standing_params=frozenset()))
    if features and output:
        refuse_to_overwrite(output, [features])
    stored = stored_rows(features) if features else None
    with launch.harness(files or (), common, output) as harness:
        keys = {(loop.application, loop.node.id) for loop in harness.program.loops}
        if stored is not None and keys.isdisjoint(stored):
            raise UsageError(f"{features}: no row is for a loop of these files")
        found = run.verify(harness, max_events, stored)
    if form is Format.JSON:
        lines = [json.dumps(report.as_data(found), indent=2)]
    else:
        lines = [printable(line) for result in found.results for line in report.lines_of(result)]
    with shared.opened(output) as stream:
        stream.write("".join(f"{line}\n" for line in lines).encode())
    _summarise(report.totals(found), len(found.results))
    if found.is_cut:
        shared.report("the run outlasted --max-events: raise it, or give a smaller input")
    if any(result.mismatches or result.broken_assumption for result in found.results):
        raise typer.Exit(shared.EXIT_SOME_FAILED)


def _summarise(totals: dict[str, int], loops: int) -> None:
    shared.report(
        f"{shared.counted(loops, 'loop')}: {totals['verified']} verified, "
        f"{totals['partly_checked']} partly checked, {totals['mismatch']} with a mismatch, "
        f"{totals['never_ran']} never ran, {totals['cut_short']} cut short; "
        f"{shared.counted(totals['figures_compared'], 'figure')} compared "
        f"over {shared.counted(totals['events'], 'event')}"
    )
