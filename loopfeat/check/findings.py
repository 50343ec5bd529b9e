"""From what was surveyed, and what it was before, to findings."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from loopfeat.check.baseline import Baseline
from loopfeat.check.comparison.changes import Change, changes
from loopfeat.check.comparison.nests import NestChanges
from loopfeat.check.judged import Hit, Judged
from loopfeat.check.openmp.faults import EVERY_THREAD, Fault
from loopfeat.check.records import relative_to
from loopfeat.check.rules import RULES, Rule, Severity
from loopfeat.check.surveyed import Surveyed
from loopfeat.declaring import frozen_value
from loopfeat.features.explanation import ExplainedObstacle, Mark

# What is wrong with a loop as it stands is told first, then a new verdict, and then the warnings.
_AS_TOLD = sorted(RULES, key=lambda rule: (rule.needs_baseline, rule.severity is Severity.WARNING))


@frozen_value
class Finding:
    """Every path in it is relative to the repository's root, with forward slashes.

    `cause` is the statement to blame, and `loop` is the whole loop. The fingerprint is unique in a
    run, and stays the same when lines move.
    """

    rule: Rule
    severity: Severity
    message: str
    loop_id: str
    loop: Mark
    cause: Mark
    obstacle: ExplainedObstacle | None
    fingerprint: str

    @property
    def sentences(self) -> list[str]:
        """For where there is no room to quote the source. Nothing is said twice."""
        said = [self.message]
        if obstacle := self.obstacle:
            if obstacle.message not in self.message:
                title = "proven" if obstacle.proven else "could not be ruled out"
                said.append(f"{title}: {obstacle.message}")
            if obstacle.remedy and obstacle.remedy not in self.message:
                said.append(f"help: {obstacle.remedy}")
        return said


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
    nests = NestChanges(compared)
    faults = _faults_to_tell(surveyed, compared, nests)
    levels = {rule: severities.get(rule.name, rule.severity) for rule in RULES}
    located = partial(_located, root=root)
    found = []
    seen: Counter[str] = Counter()
    for loop, change, own in zip(surveyed, compared, faults, strict=True):
        record, old = loop.record, change.old
        judged = Judged(loop, change, nests, own, old_code[old.file, old.function] if old else "")
        for rule, hit in () if loop.marker == "ignore" else _hits(judged, levels):
            if levels[rule] is Severity.OFF:
                continue
            identity = "\0".join((rule.name, record.file, record.function, record.header))
            seen[identity] += 1
            message = f"loop {record.loop_id} (line {loop.location.line}) {hit.message}"
            where, cause = located(loop.location), located(hit.cause)
            if obstacle := hit.obstacle:
                obstacle = replace(obstacle, marks=list(map(located, obstacle.marks)))
            level, digest = levels[rule], digest_of(f"{identity}\0{seen[identity]}")
            found.append(
                Finding(rule, level, message, record.loop_id, where, cause, obstacle, digest)
            )
    return found


def digest_of(identity: str) -> str:
    return hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:32]


def _hits(loop: Judged, levels: Mapping[Rule, Severity]) -> list[tuple[Rule, Hit]]:
    hits, faults, rank = [], loop.faults, list(Severity).index
    for rule in _AS_TOLD:
        if not (rule.judge and (hit := rule.judge(loop))):
            continue
        if hit.fault and (other := hit.fault.rule):
            # One fault is told once, under the sterner of its two rules.
            if rank(levels[other]) < rank(levels[rule]):
                continue
            faults = [fault for fault in faults if fault is not hit.fault]
            hit = replace(hit, message=f"{hit.message} ({other.name})")
        hits.append((rule, hit))
    return [(f.rule, loop.obstructed(f.rule.opening, f.obstacle)) for f in faults if f.rule] + hits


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


def _located(place: Mark, root: Path) -> Mark:
    """GitHub shows nothing at a link, so name the project's file that it leads to."""
    target = relative_to(root, os.path.realpath(place.file))
    is_outside = target.startswith("../")
    return replace(place, file=relative_to(root, place.file) if is_outside else target)
