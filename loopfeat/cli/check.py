"""`loopfeat check`."""

import enum
import os
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.options import Common, Output, Paths, Strings, with_common_options
from loopfeat.cli.remarks import RemarkCflags, Remarks, asking_compiler
from loopfeat.cli.running import on_terminal, with_cache_options
from loopfeat.driver.options import RunOptions
from loopfeat.errors import UsageError
from loopfeat.files import refuse_to_overwrite
from loopfeat.wording import counted

if TYPE_CHECKING:
    from loopfeat.check.findings import Finding


class Format(enum.StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"
    GITLAB = "gitlab"


@with_common_options
@with_cache_options
def check(
    options: RunOptions,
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
    remarks: Remarks = False,
    cflags: RemarkCflags = None,
) -> None:
    """Fail when a loop has lost its parallelism."""
    common = asking_compiler(common, remarks, cflags)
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

    from loopfeat.check.builds import baseline_of, by_file, findings_in
    from loopfeat.check.revision.old_side import both_sides
    from loopfeat.check.rules import read_severities
    from loopfeat.check.survey import Surveyor
    from loopfeat.check.wanted import Wanted, wanted_against
    from loopfeat.cli import baselines

    options = replace(options, jobs=common.jobs)
    surveyor = Surveyor(common.settings, common.root, common.exclude, options, on_terminal())
    inputs = surveyor.each_entry_of(inputs)
    if update:
        baselines.update(baseline, inputs, lambda: baseline_of(surveyor.builds(inputs)), common)
        return
    chosen = {rule: level for rule, _, level in (pair.partition("=") for pair in severity or ())}
    severities = read_severities(common.config.severity | chosen)
    if against is None:
        before = baselines.stored_baseline(baseline, common)
        old = chain(before.records, *(before.other_builds or {}).values())
        wanted = wanted_against(old) if baseline else Wanted(is_any=False)
        surveyor = replace(surveyor, conditions=wanted)
        builds = surveyor.builds(inputs)
    else:
        before, builds = both_sides(against, inputs, paths or (), surveyor, common.build_dir)
    files = baselines.files_of(inputs, common) | {build.file for build in builds}
    findings = findings_in(builds, before, common.root, severities, files)
    # A fault has its example already.
    if obstructed := {f.loop.file for f in findings if f.obstacle and f.rule.judge}:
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

    shared.write_text(output, _written(findings, output_format, common.root, output))
    levels = [finding.severity.value for finding in findings]
    errors, warnings = levels.count("error"), levels.count("warning")
    basis = f"against {baseline or against}" if baseline or against else "with no baseline"
    shared.report(
        f"checked {counted(loops, 'loop')} {basis}: "
        f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
    )
    raise typer.Exit(shared.EXIT_SOME_FAILED if errors else 0)


def _written(findings: "list[Finding]", form: Format, root: Path, output: Path | None) -> str:
    if form is not Format.TEXT:
        from loopfeat.check.formats import WRITERS

        return WRITERS[form](findings)
    # Most runs find nothing, and are spared the import of rich.
    if not findings:
        return ""
    from loopfeat.check.formats.text import as_text

    return as_text(findings, root, shared.is_terminal(output))
