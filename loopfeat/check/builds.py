"""Comparing each build of a file with what that build was, as it may lose what the others keep."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path

from loopfeat.check.baseline import Baseline
from loopfeat.check.comparison.changes import changes
from loopfeat.check.findings import Finding, digest_of, findings_for
from loopfeat.check.records import Record
from loopfeat.check.rules import Severity
from loopfeat.check.survey import Build
from loopfeat.check.surveyed import Surveyed
from loopfeat.errors import UsageError


def by_file(builds: Sequence[Build]) -> dict[str, list[Build]]:
    """A file's first build is the one that reads it on its own, if there is one."""
    found: dict[str, list[Build]] = {build.file: [] for build in builds}
    for build in sorted(builds, key=lambda build: build.is_included):
        found[build.file].append(build)
    return found


def baseline_of(builds: Sequence[Build]) -> Baseline:
    groups = by_file(builds).values()
    return Baseline(
        [record for first, *_ in groups for record in first.records],
        other_builds={
            (build.input_name, build.file): build.records
            for first, *others in groups
            for build in others
            if _contents(build.records) != _contents(first.records)
        },
    )


def findings_in(
    builds: Sequence[Build],
    baseline: Baseline,
    root: Path,
    severities: Mapping[str, Severity],
    files: Collection[str] = (),
) -> list[Finding]:
    """Loops are matched by file, so each round holds one build of a file at the most."""
    found: dict[object, Finding] = {}
    for number, chosen in enumerate(_rounds(builds, baseline)):
        before = _as_built(chosen, baseline, is_first=not number)
        loops = [loop for build in chosen for loop in build.loops]
        _refuse_misread(loops, before, root)
        for finding in findings_for(loops, before, root, severities, () if number else files):
            if number:
                digest = digest_of(f"{finding.fingerprint}\0{number}")
                finding = replace(finding, fingerprint=digest)
            places = (finding.rule, finding.loop, finding.cause)
            if not number or not any(places == (f.rule, f.loop, f.cause) for f in found.values()):
                found[finding.fingerprint] = finding
    return list(found.values())


def _contents(records: Sequence[Record]) -> tuple[object, ...]:
    return tuple(map(astuple, records))


def _rounds(builds: Sequence[Build], baseline: Baseline) -> list[list[Build]]:
    """A build is left out if another is the same, and was the same."""
    rounds: dict[int, list[Build]] = defaultdict(list)
    for group in by_file(builds).values():
        distinct: dict[object, Build] = {}
        for build in group:
            old = (baseline.other_builds or {}).get((build.input_name, build.file), [])
            faults = tuple(len(loop.faults) for loop in build.loops)
            distinct.setdefault((_contents(build.records), faults, _contents(old)), build)
        for number, build in enumerate(distinct.values()):
            rounds[number].append(build)
    return list(rounds.values())


def _as_built(builds: Sequence[Build], baseline: Baseline, is_first: bool) -> Baseline:
    if baseline.other_builds is None:
        return baseline if is_first else Baseline([])
    own = {
        build.file: old
        for build in builds
        if (old := baseline.other_builds.get((build.input_name, build.file)))
    }
    rest = [record for record in baseline.records if record.file not in own]
    return replace(baseline, records=rest + [record for old in own.values() for record in old])


def _refuse_misread(loops: Sequence[Surveyed], before: Baseline, root: Path) -> None:
    """An old loop that was unknown only for want of its own build's flags could lose nothing."""
    whole = {loop.record for loop in loops if not loop.file_has_guesses}
    if not (whole and before.misread):
        return
    for change in changes(before, [loop.record for loop in loops], root).of_record:
        if change.old in before.misread and change.new in whole and not change.new.is_free:
            raise UsageError(
                f"{change.new.file}: cannot compare loop {change.new.loop_id}: its old self uses "
                "a name that today's flags and generated files do not declare; record a baseline "
                "with the old build, and compare with --baseline"
            )
