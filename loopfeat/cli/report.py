"""`loopfeat report`."""

import os
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.options import Common, Output, Paths, with_common_options
from loopfeat.cli.running import on_terminal, with_limit_options
from loopfeat.driver.options import Listener, RunOptions
from loopfeat.errors import UsageError
from loopfeat.files import refuse_to_overwrite

if TYPE_CHECKING:
    from loopfeat.check.comparison.changes import Changes
    from loopfeat.check.records import Record
    from loopfeat.features.loop import LoopFeatures
    from loopfeat.render.report.entries import Entry
    from loopfeat.render.report.page import Comparison


@with_common_options
@with_limit_options
def report_command(
    options: RunOptions,
    common: Common,
    paths: Paths = None,
    output: Output = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Show what has changed since this baseline.")
    ] = None,
) -> None:
    """Write one HTML page of the loops, their source and their dependences."""
    if shared.is_terminal(output):
        raise UsageError("report writes HTML: add -o report.html")
    inputs = shared.gather_inputs(paths or (), common, output)
    if baseline is None and os.path.isfile(common.config.baseline):
        baseline = Path(common.config.baseline)
    if baseline and output:
        refuse_to_overwrite(output, [baseline])

    from loopfeat.check.comparison.changes import changes, growth_rate
    from loopfeat.cli.baselines import files_of, stored_baseline
    from loopfeat.driver.run import Run
    from loopfeat.render.report.page import Report, render_page

    before = stored_baseline(baseline, common)
    warned: list[str] = []
    listener = on_terminal(Listener(warn=warned.append))
    query = partial(_describe, root=common.root, with_record=baseline is not None)
    settings = replace(common.settings, include_sources=True)
    with shared.opened(output) as stream:
        run = Run(inputs, settings, query, replace(options, jobs=common.jobs), listener)
        found = [described for _, described in run]
        if not run.files:
            raise typer.Exit(shared.EXIT_FAILED)
        entries, records = [entry for entry, _ in found], [record for _, record in found if record]
        comparison = None
        if baseline:
            # A file that failed has no loops either, and those were not removed.
            read = set() if run.failures else files_of(inputs, common)
            comparison = _comparison(baseline, changes(before, records, common.root, read), common)
        growths = sorted({str(entry.row["bigo_notation"]) for entry in entries})
        growths.sort(key=growth_rate)
        failures = [_without_root(failure.message, common.root) for failure in run.failures]
        notes = [_without_root(warning, common.root) for warning in warned]
        report = Report(common.root.name, run.files, entries, growths, failures, notes, comparison)
        stream.write(render_page(report).encode())
    shared.summarise(run, output)
    raise typer.Exit(shared.EXIT_SOME_FAILED if run.failures else 0)


def _without_root(message: str, root: Path) -> str:
    return message if root == root.parent else message.replace(f"{root}{os.sep}", "")


def _describe(
    loop: "LoopFeatures", root: Path, with_record: bool
) -> tuple["Entry", "Record | None"]:
    from loopfeat.check.records import record_of, relative_to
    from loopfeat.render.report.entries import entry_of

    @cache
    def locate(name: str) -> str:
        return name if name == "<stdin>" else relative_to(root, name)

    return entry_of(loop, locate), record_of(loop, root) if with_record else None


def _comparison(baseline: Path, found: "Changes", common: Common) -> "Comparison":
    from loopfeat.render.report.page import Change, Comparison, RemovedLoop

    return Comparison(
        baseline.name,
        [Change(c.status, c.was, c.was_big_o, c.needs_assumption) for c in found.of_record],
        [
            RemovedLoop(old.file, old.loop_id, old.parallelism)
            for old in found.removed
            if common.settings.selects(old.function)
        ],
    )
