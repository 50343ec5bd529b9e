"""`loopfeat verify`."""

import enum
import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.launching import (
    Files,
    harness_for,
    with_launch_options,
)
from loopfeat.cli.options import Common, Output, with_common_options
from loopfeat.errors import UsageError
from loopfeat.files import refuse_to_overwrite
from loopfeat.render.terminal import printable
from loopfeat.runtime.launch import Launch
from loopfeat.wording import counted

if TYPE_CHECKING:
    from loopfeat.features.loop import LoopFeatures
    from loopfeat.runtime.harness import Harness
    from loopfeat.runtime.verify.focus.trial import Trial

_EVENTS, _EVENTS_OF_ONE_LOOP, _ITERATIONS = 10_000_000, 2_000_000, 100_000
_IDS_SHOWN, _REDRAWN_AFTER = 10, 0.1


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
    loop_ids: Annotated[
        list[str] | None,
        typer.Option(
            "--loop",
            metavar="LOOP_ID",
            help="Only tell whether this loop's iterations collide. Such as 'main#0', or a line "
            "number. Repeatable.",
        ),
    ] = None,
    max_iterations: Annotated[
        int | None,
        typer.Option(
            min=2,
            metavar="N",
            help=f"With --loop, stop the program after this many. {_ITERATIONS:,} by default.",
        ),
    ] = None,
    max_events: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=1 << 36,
            metavar="N",
            help=f"Record no more than this many. {_EVENTS:,} by default, or "
            f"{_EVENTS_OF_ONE_LOOP:,} with --loop.",
        ),
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", help="The form of the results.")
    ] = Format.TEXT,
) -> None:
    """Build and RUN your program, and compare its features with what it did.

    Exits with 1 if a claim was wrong or an assumption broken, or if a --loop's iterations collided.
    """
    from loopfeat.runtime.verify import report, run
    from loopfeat.runtime.verify.claims import stored_rows

    settings = common.settings
    if settings.whole_program:
        raise UsageError("verify tests each function's own formulas: add --no-whole-program")
    if settings.params.keys() - settings.standing_params:
        raise UsageError("verify takes the values of names from the run: leave out --param")
    common = replace(common, settings=replace(settings, params={}, standing_params=frozenset()))
    if loop_ids and features:
        raise UsageError("--loop tests no row: leave out --features")
    if max_iterations and not loop_ids:
        raise UsageError("--max-iterations needs --loop")
    if loop_ids:
        budget = max_iterations or _ITERATIONS, max_events or _EVENTS_OF_ONE_LOOP
        with harness_for(launch, files, common, output) as harness:
            raise typer.Exit(_try_loops(harness, loop_ids, budget, form, output))
    if features and output:
        refuse_to_overwrite(output, [features])
    stored = stored_rows(features) if features else None
    with harness_for(launch, files, common, output) as harness:
        keys = {(loop.application, loop.node.id) for loop in harness.program.loops}
        if stored is not None and keys.isdisjoint(stored):
            raise UsageError(f"{features}: no row is for a loop of these files")
        found = run.verify(harness, max_events or _EVENTS, stored)
    if form is Format.JSON:
        lines = [json.dumps(report.as_data(found), indent=2)]
    else:
        lines = [printable(line) for result in found.results for line in report.lines_of(result)]
    _write(lines, output)
    if found.failure:
        shared.report(found.failure)
    _summarise(report.totals(found), len(found.results))
    if found.is_cut:
        shared.report("the run outlasted --max-events: raise it, or give a smaller input")
    if any(result.has_failed for result in found.results):
        raise typer.Exit(shared.EXIT_SOME_FAILED)


def _try_loops(
    harness: "Harness",
    wanted: list[str],
    budget: tuple[int, int],
    form: Format,
    output: Path | None,
) -> int:
    from loopfeat.runtime.verify.focus import report
    from loopfeat.runtime.verify.focus.trial import try_loop

    positions = [position for one in wanted for position in _named(harness.program.loops, one)]
    with _progress(budget) as show:
        trials = [try_loop(harness, at, *budget, show) for at in dict.fromkeys(positions)]
    if form is Format.JSON:
        lines = [json.dumps({"loops": list(map(report.as_data, trials))}, indent=2)]
    else:
        lines = [printable(line) for trial in trials for line in report.lines_of(trial)]
    _write(lines, output)
    return shared.EXIT_SOME_FAILED if any(trial.has_failed for trial in trials) else 0


def _named(loops: list["LoopFeatures"], wanted: str) -> list[int]:
    found = [at for at, x in enumerate(loops) if wanted in (x.node.id, str(x.node.span.line))]
    if not found:
        near = [loop for loop in loops if loop.function.name == wanted.partition("#")[0]] or loops
        ids = ", ".join(loop.node.id for loop in near[:_IDS_SHOWN])
        ids += ", ..." if near[_IDS_SHOWN:] else ""
        raise UsageError(f"no loop '{wanted}'; the program has {ids or 'none'}")
    return found


@contextmanager
def _progress(budget: tuple[int, int]) -> Iterator[Callable[["Trial"], None]]:
    """One line on a terminal, which is wiped at the end."""
    is_terminal, started, due = sys.stderr.isatty(), time.monotonic(), 0.0

    def draw(text: str) -> None:
        if is_terminal:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r\x1b[K{text[:width]}", end="", file=sys.stderr, flush=True)

    def show(trial: "Trial") -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + _REDRAWN_AFTER
            share = max(trial.iterations / budget[0], trial.events / budget[1])
            state = f"{counted(trial.iterations, 'iteration')}, {share:.0%} of the budget"
            state = state if trial.events else "waiting for the program to reach it"
            draw(printable(f"{trial.loop.node.id}: {state}, {now - started:.0f} s"))

    try:
        yield show
    finally:
        draw("")


def _write(lines: list[str], output: Path | None) -> None:
    with shared.opened(output) as stream:
        stream.write("".join(f"{line}\n" for line in lines).encode())


def _summarise(totals: dict[str, int], loops: int) -> None:
    shared.report(
        f"{counted(loops, 'loop')}: {totals['verified']} verified, "
        f"{totals['partly_checked']} partly checked, {totals['mismatch']} with a mismatch, "
        f"{totals['never_ran']} never ran, {totals['cut_short']} cut short; "
        f"{counted(totals['figures_compared'], 'figure')} compared "
        f"over {counted(totals['events'], 'event')}"
    )
