"""Running `check` on random changes to a file, and judging what it finds."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from edits.change import Change, breaking_change, harmless_change
from edits.original import read_original
from loopfeat.check.baseline import Baseline
from loopfeat.check.findings import Finding, findings_for
from loopfeat.check.rules import Severity, lost_parallelism, needs_condition, stricter_condition
from loopfeat.check.survey import survey
from loopfeat.inputs.discovery import Input
from loopfeat.settings import CompileFlags, Settings

_OF_CONDITIONS = (needs_condition, stricter_condition)


@dataclass
class Result:
    folder: Path
    change: Change
    false_alarms: list[Finding]
    is_missed: bool

    def __str__(self):
        faults = [f"false alarm at line {f.loop.line}: {f.message}" for f in self.false_alarms]
        faults += [f"missed the loop at line {self.change.broken[0]}"] if self.is_missed else []
        return f"{self.folder} ({', '.join(self.change.edits)}): {'; '.join(faults)}"


def _surveyed(program, root, settings):
    return survey([Input(program.name, program.write(root))], settings, root)


def _baseline(program, root, settings):
    return Baseline(records=[loop.record for loop in _surveyed(program, root, settings)])


def _judged(folder, change, findings):
    alarms = [f for f in findings if f.severity is Severity.ERROR or f.rule in _OF_CONDITIONS]
    errors = [(f, (f.loop.line, f.loop.column)) for f in alarms]
    lost = [place for finding, place in errors if finding.rule is lost_parallelism]
    false_alarms = [finding for finding, place in errors if place not in change.may_break]
    return Result(folder, change, false_alarms, bool(change.broken) and change.broken not in lost)


def run_trials(path, include_dirs, numbers, seed, scratch):
    """An even number makes a harmless change. A file without a free loop gives no results."""
    include_dirs = [path.parent, *include_dirs]
    settings = Settings(CompileFlags.of([str(d.resolve()) for d in include_dirs], [], [], None))
    original = read_original(path, include_dirs, settings)
    if not any(token.role == "free" for token in original.tokens):
        return
    unedited = _baseline(original, scratch / "original", settings)
    for number in numbers:
        make = breaking_change if number % 2 else harmless_change
        change = make(original, Random(f"{seed} {path.name} {number}"))
        folder, baseline = scratch / str(number), unedited
        if change.before is not original:
            baseline = _baseline(change.before, folder / "before", settings)
        surveyed = _surveyed(change.after, folder / "after", settings)
        findings = findings_for(surveyed, baseline, folder / "after", severities={})
        yield _judged(folder, change, findings)
