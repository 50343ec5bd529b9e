"""`loopfeat report`."""

import os
import sys
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.baselines import files_of, warn_of_other_settings
from loopfeat.cli.options import Common, Output, Paths, with_common_options
from loopfeat.cli.running import Running, with_limit_options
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
    running: Running,
    common: Common,
    paths: Paths = None,
    output: Output = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Show what has changed since this baseline.")
    ] = None,
) -> None:
    """Write one HTML page of the loops, their source and their dependences."""
    if output is None and sys.stdout.isatty():
        raise UsageError("report writes HTML: add -o report.html")
    inputs = shared.gather_inputs(paths or (), common, output)
    if baseline is None and os.path.isfile(common.config.baseline):
        baseline = Path(common.config.baseline)
    if baseline and output:
        refuse_to_overwrite(output, [baseline])

    from loopfeat.check.baseline import read_baseline
    from loopfeat.check.comparison.changes import changes, growth_rate
    from loopfeat.driver.run import Extraction
    from loopfeat.render.report.page import Report, render_page

    if baseline:
        before = read_baseline(baseline)
        warn_of_other_settings(baseline, before, common)
    warnings: list[str] = []
    failures: list[str] = []

    def warn(message: str) -> None:
        shared.warn(message)
        warnings.append(_without_root(message, common.root))

    def fail(message: str) -> None:
        shared.report(message)
        failures.append(_without_root(message, common.root))

    describe = partial(_describe, root=common.root, with_record=baseline is not None)
    settings = replace(common.settings, include_sources=True)
    with shared.opened(output) as stream, running.runner(inputs, common.jobs) as run:
        extraction = Extraction(inputs, settings, describe, warn, fail, run)
        found = [described for _, described in extraction]
        if not extraction.files:
            raise typer.Exit(shared.EXIT_FAILED)
        entries, records = [entry for entry, _ in found], [record for _, record in found if record]
        comparison = None
        if baseline:
            # A file that failed has no loops either, and those were not removed.
            read = set() if failures else files_of(inputs, common)
            comparison = _comparison(baseline, changes(before, records, common.root, read), common)
        growths = sorted({str(entry.row["bigo_notation"]) for entry in entries})
        growths.sort(key=growth_rate)
        report = Report(
            common.root.name, extraction.files, entries, growths, failures, warnings, comparison
        )
        stream.write(render_page(report).encode())
    shared.summarise(extraction, output)
    raise typer.Exit(shared.EXIT_SOME_FAILED if extraction.failed else 0)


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
