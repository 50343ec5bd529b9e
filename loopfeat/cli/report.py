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
from loopfeat.wording import counted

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
    labels: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Show the columns of this table, such as measure's, beside each loop. Repeatable.",
        ),
    ] = None,
) -> None:
    """Write one HTML page of the loops, their source and their dependences."""
    if shared.is_terminal(output):
        raise UsageError("report writes HTML: add -o report.html")
    inputs = shared.gather_inputs(paths or (), common, output)
    if baseline is None and os.path.isfile(common.config.baseline):
        baseline = Path(common.config.baseline)
    if output:
        refuse_to_overwrite(output, [path for path in (baseline, *(labels or ())) if path])

    from loopfeat.check.comparison.changes import changes
    from loopfeat.cli.baselines import files_of, stored_baseline
    from loopfeat.cli.label_files import read_label_file
    from loopfeat.driver.run import Run
    from loopfeat.ir.source import SourceFile
    from loopfeat.render.report.labels import joined
    from loopfeat.render.report.page import Report, render_page
    from loopfeat.render.report.title import title_of

    before = stored_baseline(baseline, common)
    tables = {path: read_label_file(path) for path in labels or ()}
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
        locate = partial(_locate, common.root)
        comparison = None
        if baseline:
            since = changes(before, records, common.root, files_of(inputs, common))
            failed = {locate(failure.file) for failure in run.failures}
            comparison = _comparison(baseline, since, failed, common)
        located = {locate(each.label): each.path for each in inputs if each.path}
        results = [
            joined(path.name, cells, entries, locate, located) for path, cells in tables.items()
        ]
        wanted = {file for result in results for file in result.files}
        more = {
            name: SourceFile(name, path).text for name, path in located.items() if name in wanted
        }
        for path, result in zip(tables, results, strict=True):
            if result.unmatched:
                rows = counted(result.unmatched, "row")
                listener.warn(f"{path}: no loop of this report has the file and id of {rows}")
        failures = [_without_root(failure.message, common.root) for failure in run.failures]
        notes = [_without_root(warning, common.root) for warning in warned]
        title = title_of([entry.path for entry in inputs if entry.path])
        report = Report(title, run.files, entries, failures, notes, comparison, results, more)
        stream.write(render_page(report).encode())
    shared.summarise(run, output)
    raise typer.Exit(shared.exit_status(run))


def _without_root(message: str, root: Path) -> str:
    return message if root == root.parent else message.replace(f"{root}{os.sep}", "")


def _locate(root: Path, name: str) -> str:
    from loopfeat.check.records import relative_to

    return name if name == "<stdin>" else relative_to(root, name)


def _describe(
    loop: "LoopFeatures", root: Path, with_record: bool
) -> tuple["Entry", "Record | None"]:
    from loopfeat.check.records import record_of
    from loopfeat.render.report.entries import entry_of

    locate = cache(partial(_locate, root))
    return entry_of(loop, locate), record_of(loop, root) if with_record else None


def _comparison(baseline: Path, found: "Changes", failed: set[str], common: Common) -> "Comparison":
    from loopfeat.render.report.page import Change, Comparison, RemovedLoop

    return Comparison(
        baseline.name,
        [Change(c.status, c.was, c.was_big_o, c.needs_assumption) for c in found.of_record],
        [
            RemovedLoop(old.file, old.loop_id, old.parallelism, old.file in failed)
            for old in found.removed
            if common.settings.selects(old.function)
        ],
    )
