"""What the commands do with a baseline file. It imports the analysis, so they import it late."""

from collections.abc import Callable
from pathlib import Path

from loopfeat.check.baseline import Baseline, described, read_baseline, write_baseline
from loopfeat.check.records import Record, relative_to
from loopfeat.cli import shared
from loopfeat.cli.options import Common
from loopfeat.errors import UsageError
from loopfeat.files import refuse_to_overwrite
from loopfeat.inputs.discovery import Input
from loopfeat.wording import counted


def files_of(inputs: list[Input], common: Common) -> set[str]:
    return {relative_to(common.root, entry.path) for entry in inputs if entry.path}


def stored_baseline(path: Path | None, common: Common) -> Baseline:
    if path is None:
        return Baseline([])
    baseline = read_baseline(path)
    has_remarks = "remarks" in baseline.settings or any(r.vectorised for r in baseline.records)
    if common.settings.remarks and not has_remarks:
        raise UsageError(
            f"{path}: it has no remarks to compare with; record it with --update --remarks"
        )
    _warn_of_other_settings(path, baseline, common)
    return baseline


def update(
    path: Path | None, inputs: list[Input], survey: Callable[[], Baseline], common: Common
) -> None:
    """It surveys only once the path is known to be safe to write."""
    if path is None:
        raise UsageError("--update needs --baseline FILE, or `baseline` in loopfeat.toml")
    refuse_to_overwrite(path, [entry.path for entry in inputs if entry.path])
    old = read_baseline(path) if path.exists() and path.stat().st_size else Baseline([])
    if old.is_feature_file:
        raise UsageError(f"{path}: --update writes JSON, and would destroy this feature file")
    new = survey()
    read = files_of(inputs, common) | {record.file for record in new.records}

    def lasting(records: list[Record]) -> list[Record]:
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
        _warn_of_other_settings(path, old, common)
    settings = described(common.settings, common.build_dir, common.root)
    write_baseline(path, Baseline([*kept, *new.records], settings, other_builds=builds))
    others = f", and kept {len(kept):,} others" if kept else ""
    shared.report(f"recorded {counted(len(new.records), 'loop')} in {path}{others}")


def _warn_of_other_settings(path: Path, baseline: Baseline, common: Common) -> None:
    for name, value in described(common.settings, common.build_dir, common.root).items():
        if baseline.settings.get(name, value) != value:
            shared.warn(
                f"{path}: made under other settings: "
                f"{name} was {baseline.settings[name]}, and is now {value}"
            )
