"""`loopfeat check`."""

import enum
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.baselines import files_of, warn_of_other_settings
from loopfeat.cli.options import Common, Output, Paths, Strings, with_common_options
from loopfeat.cli.running import Running, with_limit_options
from loopfeat.errors import UsageError
from loopfeat.files import refuse_to_overwrite
from loopfeat.inputs.discovery import Input

if TYPE_CHECKING:
    from loopfeat.check.baseline import Baseline
    from loopfeat.check.findings import Finding
    from loopfeat.check.records import Record
    from loopfeat.check.survey import Surveyor

_EXIT_FINDINGS = 1


class Format(enum.StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"
    GITLAB = "gitlab"


@with_common_options
@with_limit_options
def check(
    running: Running,
    common: Common,
    paths: Paths = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Compare with this baseline or feature file."),
    ] = None,
    update: Annotated[bool, typer.Option("--update", help="Record the baseline.")] = False,
    against: Annotated[
        str | None, typer.Option(metavar="REV", help="Compare with a git revision.")
    ] = None,
    output_format: Annotated[Format, typer.Option("--format")] = Format.TEXT,
    output: Output = None,
    severity: Annotated[
        Strings,
        typer.Option(metavar="RULE=LEVEL", help="Set a rule to error, warning, note or off."),
    ] = None,
) -> None:
    """Fail when a loop has lost its parallelism."""
    if against is not None and (baseline or update):
        raise UsageError(
            "--against compares with git, and goes with neither --baseline nor --update"
        )
    if against is None and baseline is None and common.config.baseline:
        baseline = Path(common.config.baseline)
    if shared.STANDARD_STREAM in (paths or ()):
        raise UsageError("check needs files, as it knows each loop by its file")
    inputs = shared.gather_inputs(paths or (), common, output)
    if output and baseline:
        refuse_to_overwrite(output, [baseline])

    from loopfeat.check.builds import by_file, findings_in
    from loopfeat.check.findings import LOST_PARALLELISM, MARKED_PARALLEL
    from loopfeat.check.revision.old_side import both_sides
    from loopfeat.check.rules import read_severities
    from loopfeat.check.survey import Surveyor

    chosen = {rule: level for rule, _, level in (pair.partition("=") for pair in severity or ())}
    with running.runner(inputs, common.jobs) as run:
        surveyor = Surveyor(common.settings, common.root, common.exclude, run, shared.warn)
        inputs = surveyor.each_entry_of(inputs)
        if update:
            _update(baseline, inputs, surveyor, common)
            return
        severities = read_severities(common.config.severity | chosen)
        before, builds = (
            (_stored_baseline(baseline, common), surveyor.builds(inputs))
            if against is None
            else both_sides(against, inputs, paths or (), surveyor, common.build_dir, common.jobs)
        )
        files = files_of(inputs, common) | {build.file for build in builds}
        findings = findings_in(builds, before, common.root, severities, files)
        told = (LOST_PARALLELISM, MARKED_PARALLEL)
        if obstructed := {finding.loop.file for finding in findings if finding.rule in told}:
            builds = surveyor.in_detail(builds, obstructed, inputs)
            findings = findings_in(builds, before, common.root, severities, files)
    if not builds and common.settings.functions:
        raise UsageError(
            f"--function {common.settings.functions[0]}: matches no function with a loop"
        )
    known = {os.path.basename(record.file) for record in before.records}
    if baseline and known and known.isdisjoint(map(os.path.basename, files)):
        shared.warn(f"{baseline}: has no loop of any file by these names")
    loops = sum(len(first.loops) for first, *_ in by_file(builds).values())
    with shared.opened(output) as stream:
        is_terminal = output is None and sys.stdout.isatty()
        stream.write(
            _render(findings, output_format, common.root, is_terminal).encode(
                errors="backslashreplace"
            )
        )
    errors, warnings = (
        sum(f.severity == level for f in findings) for level in ("error", "warning")
    )
    basis = f"against {baseline or against}" if baseline or against else "with no baseline"
    shared.report(
        f"checked {shared.counted(loops, 'loop')} {basis}: "
        f"{shared.counted(errors, 'error')}, {shared.counted(warnings, 'warning')}"
    )
    raise typer.Exit(_EXIT_FINDINGS if errors else 0)


def _stored_baseline(path: Path | None, common: Common) -> "Baseline":
    from loopfeat.check.baseline import Baseline, read_baseline

    if path is None:
        return Baseline([])
    baseline = read_baseline(path)
    warn_of_other_settings(path, baseline, common)
    return baseline


def _update(path: Path | None, inputs: list[Input], surveyor: "Surveyor", common: Common) -> None:
    from loopfeat.check.baseline import Baseline, described, read_baseline, write_baseline
    from loopfeat.check.builds import baseline_of

    if path is None:
        raise UsageError("--update needs --baseline FILE, or `baseline` in loopfeat.toml")
    refuse_to_overwrite(path, [entry.path for entry in inputs if entry.path])
    old = read_baseline(path) if path.exists() and path.stat().st_size else Baseline([])
    if old.is_feature_file:
        raise UsageError(f"{path}: --update writes JSON, and would destroy this feature file")
    new = baseline_of(surveyor.builds(inputs))
    read = files_of(inputs, common) | {record.file for record in new.records}

    def lasting(records: list["Record"]) -> list["Record"]:
        return [
            record
            for record in records
            if (common.root / record.file).exists()
            and (record.file not in read or not common.settings.selects(record.function))
        ]

    kept = lasting(old.records)
    builds = {
        key: own for key, records in (old.other_builds or {}).items() if (own := lasting(records))
    }
    for key, records in (new.other_builds or {}).items():
        builds[key] = [*builds.get(key, []), *records]
    if kept:
        warn_of_other_settings(path, old, common)
    settings = described(common.settings, common.build_dir, common.root)
    write_baseline(path, Baseline([*kept, *new.records], settings, other_builds=builds))
    others = f", and kept {len(kept):,} others" if kept else ""
    shared.report(f"recorded {shared.counted(len(new.records), 'loop')} in {path}{others}")


def _render(findings: list["Finding"], output_format: Format, root: Path, is_terminal: bool) -> str:
    from loopfeat.check import formats
    from loopfeat.check.formats.text import as_text
    from loopfeat.render.explanations import rendered

    if output_format is Format.TEXT:
        return rendered(as_text(findings, root), is_terminal)
    writers = {
        Format.JSON: formats.as_json,
        Format.GITHUB: formats.as_github,
        Format.SARIF: formats.as_sarif,
        Format.GITLAB: formats.as_gitlab,
    }
    return writers[output_format](findings)
