"""From what was surveyed, and what it was before, to findings."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from loopfeat.check import findings
from loopfeat.check.baseline import Baseline
from loopfeat.check.comparison.changes import Change, changes
from loopfeat.check.comparison.nests import NestChanges
from loopfeat.check.findings import Finding, Rule, Severity
from loopfeat.check.openmp.faults import EVERY_THREAD, Fault
from loopfeat.check.openmp.runs import Runs
from loopfeat.check.records import relative_to
from loopfeat.check.surveyed import Surveyed
from loopfeat.config import suggestion
from loopfeat.errors import UsageError
from loopfeat.features.explanation import ExplainedObstacle, Mark

_OPENING = {
    findings.OPENMP_RACE: "is unsafe under its OpenMP directive",
    findings.OPENMP_CLAUSE: "contradicts its OpenMP directive",
    findings.OPENMP_NO_REGION: "does not run in parallel",
}
_NOW_RUNS = {
    Runs.EVERY_THREAD: "every thread now runs the whole of it",
    Runs.LANES: "now runs on one thread, with `simd` alone",
    Runs.INSIDE: "no longer has that directive",
    Runs.PERHAPS_SPLIT: "no longer has that directive",
}


@dataclass(frozen=True, slots=True)
class _Hit:
    rule: Rule
    message: str
    cause: Mark
    obstacle: ExplainedObstacle | None = None


def read_severities(chosen: Mapping[str, str]) -> dict[str, Severity]:
    rules = {rule.name: rule for rule in findings.RULES}
    for name, level in chosen.items():
        if name not in rules:
            raise UsageError(f"severity: unknown rule '{name}'{suggestion(name, rules)}")
        if level not in list(Severity):
            raise UsageError(f"severity of {name}: '{level}' is none of {', '.join(Severity)}")
        if name == findings.GAINED_PARALLELISM.name and level == Severity.ERROR:
            raise UsageError(f"severity of {name}: a gain never fails the check")
    return {name: Severity(level) for name, level in chosen.items()}


def findings_for(
    surveyed: Sequence[Surveyed],
    baseline: Baseline,
    root: Path,
    severities: Mapping[str, Severity],
    files: Collection[str] = (),
) -> list[Finding]:
    compared = changes(baseline, [loop.record for loop in surveyed], root, files).of_record
    old_code: dict[tuple[str, str], str] = defaultdict(str)
    for record in baseline.records:
        old_code[record.file, record.function] += f" {record.header} {record.body}"
    grown = {(c.new.file, c.new.loop_id) for c in compared if c.grew}
    nests = NestChanges(compared)
    faults = _faults_to_tell(surveyed, compared, nests)
    levels = {rule: severities.get(rule.name, rule.severity) for rule in findings.RULES}
    found = []
    seen: Counter[str] = Counter()
    for loop, change, own in zip(surveyed, compared, faults, strict=True):
        record, old = loop.record, change.old
        judge = _Judge(loop, change, old_code[old.file, old.function] if old else "", nests)
        for hit in () if loop.marker == "ignore" else judge.hits(own, levels):
            severity = levels[hit.rule]
            # A nest's growth is told once, at its outermost loop.
            is_repeat = hit.rule is findings.GROWTH and (record.file, record.parent_id) in grown
            if severity is Severity.OFF or is_repeat:
                continue
            identity = "\0".join((hit.rule.name, record.file, record.function, record.header))
            seen[identity] += 1
            digest = hashlib.sha256(f"{identity}\0{seen[identity]}".encode(errors="replace"))
            found.append(_finding(hit, severity, loop, root, digest.hexdigest()[:32]))
    return found


def _faults_to_tell(
    surveyed: Sequence[Surveyed], compared: Sequence[Change], nests: NestChanges
) -> list[list[Fault]]:
    """A nest that every thread runs is told once: where a directive was lost, or else outermost."""
    replicated = {
        change.new
        for loop, change in zip(surveyed, compared, strict=True)
        if any(fault.obstacle.kind == EVERY_THREAD for fault in loop.faults)
    }

    def is_told_elsewhere(change: Change) -> bool:
        if change.new not in replicated or nests.has_lost_directive(change):
            return False
        return any(outer.new in replicated for outer in nests.outer(change)) or any(
            inner.new in replicated and nests.has_lost_directive(inner)
            for inner in nests.inner(change)
        )

    return [
        [f for f in loop.faults if f.obstacle.kind != EVERY_THREAD or not is_told_elsewhere(change)]
        for loop, change in zip(surveyed, compared, strict=True)
    ]


def _finding(
    hit: _Hit, severity: Severity, loop: Surveyed, root: Path, fingerprint: str
) -> Finding:
    def located(place: Mark) -> Mark:
        # GitHub shows nothing at a link, so name the project's file that it leads to.
        target = relative_to(root, os.path.realpath(place.file))
        is_outside = target.startswith("../")
        return replace(place, file=relative_to(root, place.file) if is_outside else target)

    obstacle = hit.obstacle and replace(hit.obstacle, marks=list(map(located, hit.obstacle.marks)))
    message = f"loop {loop.record.loop_id} (line {loop.location.line}) {hit.message}"
    return Finding(
        hit.rule,
        severity,
        message,
        loop.record.loop_id,
        located(loop.location),
        located(hit.cause),
        obstacle,
        fingerprint,
    )


class _Judge:
    def __init__(self, loop: Surveyed, change: Change, old_code: str, nests: NestChanges) -> None:
        self.loop = loop
        self.change = change
        self.old_code = old_code
        self.nests = nests
        where = loop.location
        self.keyword = replace(
            where, end_line=where.line, end_column=where.column + len(where.text)
        )

    def hits(self, faults: list[Fault], levels: Mapping[Rule, Severity]) -> Iterator[_Hit]:
        loop, change, record = self.loop, self.change, self.loop.record
        loss, cause_of_loss = self._loss(faults)
        if loss and cause_of_loss and cause_of_loss.rule:
            # One fault is told once, under the sterner of its two rules.
            rule, order = cause_of_loss.rule, list(Severity)
            if order.index(levels[rule]) < order.index(levels[findings.LOST_PARALLELISM]):
                loss = None
            else:
                loss = replace(loss, message=f"{loss.message} ({rule.name})")
                faults = [fault for fault in faults if fault is not cause_of_loss]
        for fault in faults:
            if fault.rule:
                message = f"{_OPENING[fault.rule]}: {fault.obstacle.message}"
                yield _Hit(fault.rule, message, self._blame(fault.obstacle.marks), fault.obstacle)
        if not record.is_free and loop.marker == "parallel":
            yield self._obstructed(
                findings.MARKED_PARALLEL, f"is marked parallel but is {record.parallelism}"
            )
        if loss:
            yield loss
        if change.status == "gained":
            yield _Hit(findings.GAINED_PARALLELISM, "is now parallel", self.keyword)
        if change.needs_assumption:
            cause = self._blame(loop.assumed)
            detail = f" ({cause.label})" if cause.label else ""
            yield _Hit(
                findings.NEEDS_NO_OVERLAP,
                f"is now parallel only if its pointers do not overlap{detail}",
                cause,
            )
        if change.was == "parallel" and record.parallelism == "reduction":
            cause = self._blame(loop.reductions)
            yield _Hit(findings.BECAME_REDUCTION, f"now needs a reduction on `{cause.text}`", cause)
        if change.grew and not self.nests.was_interchanged(change):
            yield _Hit(
                findings.GROWTH, f"grew from {change.was_big_o} to {record.big_o}", self.keyword
            )
        if old := self.nests.strode_by_element(change):
            fresh = [m for m in loop.by_row if m.label not in old.row_strides] or loop.by_row
            cause = max(fresh, key=lambda place: place.label in old.element_strides)
            message = f"now moves through `{cause.label}` by a row, and no longer by one element"
            yield _Hit(findings.STRIDE_GREW, message, cause)

    def _loss(self, faults: list[Fault]) -> tuple[_Hit | None, Fault | None]:
        """How it lost its parallelism, if it did, and the fault that says the same."""
        change, rule = self.change, findings.LOST_PARALLELISM
        if change.status == "lost":
            hit = self._obstructed(rule, f"was parallel and is now {change.new.parallelism}")
            races = (f for f in faults if f.obstacle.kind in ("flow", "anti", "output"))
            return hit, next(races, None)
        if change.old is None or not self.nests.has_lost_directive(change):
            return None, None
        if faults:
            fault = min(faults, key=lambda fault: fault.rule is None)
            message = f"ran correctly in parallel, and no longer does: {fault.obstacle.message}"
            return _Hit(rule, message, self._blame(fault.obstacle.marks), fault.obstacle), fault
        under = f" under `{change.old.directive}`" if change.old.directive else ""
        now = _NOW_RUNS.get(change.new.runs or Runs.ONE_THREAD, "now runs on one thread")
        return _Hit(rule, f"ran in parallel{under}, and {now}", self.keyword), None

    def _novelty(self, place: Mark) -> int:
        """A changed line of the loop is the likeliest cause, and after that a callee's line."""
        where = self.loop.location
        if place.file != where.file or not where.line <= place.line <= where.end_line:
            return 1
        line = self.loop.lines.get((place.file, place.line), "")
        return 2 if self.old_code and line not in self.old_code else 0

    def _blame(self, marks: list[Mark]) -> Mark:
        return max(marks, key=self._novelty, default=self.keyword)

    def _obstructed(self, rule: Rule, message: str) -> _Hit:
        obstacle = max(
            self.loop.obstacles, key=lambda o: (max(map(self._novelty, o.marks)), o.proven)
        )
        return _Hit(rule, f"{message}: {obstacle.message}", self._blame(obstacle.marks), obstacle)
