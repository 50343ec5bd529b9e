"""From what was surveyed, and what it was before, to findings."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from loopfeat.check import findings
from loopfeat.check.baseline import Baseline
from loopfeat.check.changes import Change, changes
from loopfeat.check.findings import Finding, Rule, Severity
from loopfeat.check.records import relative_to
from loopfeat.check.surveyed import Surveyed
from loopfeat.config import suggestion
from loopfeat.errors import UsageError
from loopfeat.features.explanation import ExplainedObstacle, Mark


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
    found = []
    seen: Counter[str] = Counter()
    for loop, change in zip(surveyed, compared, strict=True):
        record, old = loop.record, change.old
        judge = _Judge(loop, change, old_code[old.file, old.function] if old else "")
        for hit in () if loop.marker == "ignore" else judge.hits():
            severity = severities.get(hit.rule.name, hit.rule.severity)
            # A nest's growth is told once, at its outermost loop.
            is_repeat = hit.rule is findings.GROWTH and (record.file, record.parent_id) in grown
            if severity is Severity.OFF or is_repeat:
                continue
            identity = "\0".join((hit.rule.name, record.file, record.function, record.header))
            seen[identity] += 1
            digest = hashlib.sha256(f"{identity}\0{seen[identity]}".encode(errors="replace"))
            found.append(_finding(hit, severity, loop, root, digest.hexdigest()[:32]))
    return found


def _finding(
    hit: _Hit, severity: Severity, loop: Surveyed, root: Path, fingerprint: str
) -> Finding:
    def located(place: Mark) -> Mark:
        return replace(place, file=relative_to(root, place.file))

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
    def __init__(self, loop: Surveyed, change: Change, old_code: str) -> None:
        self.loop = loop
        self.change = change
        self.old_code = old_code
        where = loop.location
        self.keyword = replace(
            where, end_line=where.line, end_column=where.column + len(where.text)
        )

    def hits(self) -> Iterator[_Hit]:
        loop, change, record = self.loop, self.change, self.loop.record
        for race in loop.races:
            yield _Hit(
                findings.OPENMP_RACE,
                f"is unsafe under its OpenMP directive: {race.message}",
                self._blame(race.marks),
                race,
            )
        if not record.is_free:
            if loop.marker == "parallel":
                yield self._obstructed(
                    findings.MARKED_PARALLEL, f"is marked parallel but is {record.parallelism}"
                )
            if change.status == "lost":
                yield self._obstructed(
                    findings.LOST_PARALLELISM, f"was parallel and is now {record.parallelism}"
                )
        elif change.status == "gained":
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
        if change.grew:
            yield _Hit(
                findings.GROWTH, f"grew from {change.was_big_o} to {record.big_o}", self.keyword
            )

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
