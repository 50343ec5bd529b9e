"""The rules of `check`. A new one goes at the end, and its cases in tests/check/rules.test."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from loopfeat.check.openmp.runs import Runs
from loopfeat.config import suggestion
from loopfeat.errors import UsageError

if TYPE_CHECKING:
    from loopfeat.check.judged import Hit, Judged

    Judge = Callable[[Judged], Hit | None]

# In the order of their definitions, by which SARIF numbers them.
RULES: list[Rule] = []
_NOW_RUNS = {
    Runs.EVERY_THREAD: "every thread now runs the whole of it",
    Runs.LANES: "now runs on one thread, with `simd` alone",
    Runs.INSIDE: "no longer has that directive",
    Runs.PERHAPS_SPLIT: "no longer has that directive",
}


class Severity(enum.StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    OFF = "off"


@dataclass(frozen=True, slots=True)
class Rule:
    """Its name never changes, and is that of its page under docs/rules/.

    One with no `judge` is named by the faults that openmp/ finds, and `opening` introduces those.
    """

    name: str
    severity: Severity
    summary: str
    needs_baseline: bool = False
    judge: Judge | None = None
    opening: str = ""

    def __post_init__(self) -> None:
        RULES.append(self)


def rule(
    name: str, severity: Severity, summary: str, needs_baseline: bool = True
) -> Callable[[Judge], Rule]:
    return lambda judge: Rule(name, severity, summary, needs_baseline, judge)


def read_severities(chosen: Mapping[str, str]) -> dict[str, Severity]:
    rules = {rule.name: rule for rule in RULES}
    for name, level in chosen.items():
        if name not in rules:
            raise UsageError(f"severity: unknown rule '{name}'{suggestion(name, rules)}")
        if level not in list(Severity):
            raise UsageError(f"severity of {name}: '{level}' is none of {', '.join(Severity)}")
        if name == gained_parallelism.name and level == Severity.ERROR:
            raise UsageError(f"severity of {name}: a gain never fails the check")
    return {name: Severity(level) for name, level in chosen.items()}


@rule(
    "lost-parallelism",
    Severity.ERROR,
    "A parallel loop is now serial or unknown, or no longer runs correctly in parallel",
)
def lost_parallelism(loop: Judged) -> Hit | None:
    change = loop.change
    if change.status == "lost":
        races = (f for f in loop.faults if f.obstacle.kind in ("flow", "anti", "output"))
        message = f"was parallel and is now {change.new.parallelism}"
        return loop.obstructed(message, loop.likeliest_obstacle(), next(races, None))
    if change.old is None or not loop.nests.has_lost_directive(change):
        return None
    if loop.faults:
        fault = min(loop.faults, key=lambda fault: fault.rule is None)
        message = "ran correctly in parallel, and no longer does"
        return loop.obstructed(message, fault.obstacle, fault)
    under = f" under `{change.old.directive}`" if change.old.directive else ""
    now = _NOW_RUNS.get(change.new.runs or Runs.ONE_THREAD, "now runs on one thread")
    return loop.hit(f"ran in parallel{under}, and {now}")


@rule("needs-no-overlap", Severity.WARNING, "A loop now needs its pointers not to overlap")
def needs_no_overlap(loop: Judged) -> Hit | None:
    if not loop.change.needs_assumption:
        return None
    cause = loop.blame(loop.surveyed.assumed)
    detail = f" ({cause.label})" if cause.label else ""
    return loop.hit(f"is now parallel only if its pointers do not overlap{detail}", cause)


@rule("became-reduction", Severity.WARNING, "A parallel loop has become a reduction")
def became_reduction(loop: Judged) -> Hit | None:
    if loop.change.was != "parallel" or loop.change.new.parallelism != "reduction":
        return None
    cause = loop.blame(loop.surveyed.reductions)
    return loop.hit(f"now needs a reduction on `{cause.text}`", cause)


@rule("big-o-grew", Severity.WARNING, "A loop's Big-O grew")
def big_o_grew(loop: Judged) -> Hit | None:
    """A nest's growth is told once, at its outermost loop."""
    change, parent = loop.change, next(loop.nests.outer(loop.change), None)
    if not change.grew or (parent and parent.grew) or loop.nests.was_interchanged(change):
        return None
    return loop.hit(f"grew from {change.was_big_o} to {change.new.big_o}")


@rule(
    "marked-parallel", Severity.ERROR, "A loop that is marked parallel is not", needs_baseline=False
)
def marked_parallel(loop: Judged) -> Hit | None:
    now = loop.change.new
    if now.is_free or loop.surveyed.marker != "parallel":
        return None
    message = f"is marked parallel but is {now.parallelism}"
    return loop.obstructed(message, loop.likeliest_obstacle())


OPENMP_RACE = Rule(
    "openmp-race",
    Severity.ERROR,
    "An OpenMP loop has a dependence or lacks a clause",
    opening="is unsafe under its OpenMP directive",
)


@rule("gained-parallelism", Severity.NOTE, "A loop has become parallel")
def gained_parallelism(loop: Judged) -> Hit | None:
    return loop.hit("is now parallel") if loop.change.status == "gained" else None


OPENMP_CLAUSE = Rule(
    "openmp-clause",
    Severity.ERROR,
    "An OpenMP clause contradicts its loop",
    opening="contradicts its OpenMP directive",
)
OPENMP_NO_REGION = Rule(
    "openmp-no-region",
    Severity.ERROR,
    "No parallel region can enclose an `omp for`",
    opening="does not run in parallel",
)


@rule("stride-grew", Severity.WARNING, "An inner loop's stride grew from one element to a row")
def stride_grew(loop: Judged) -> Hit | None:
    if not (old := loop.nests.strode_by_element(loop.change)):
        return None
    by_row = loop.surveyed.by_row
    fresh = [place for place in by_row if place.label not in old.row_strides] or by_row
    cause = max(fresh, key=lambda place: place.label in old.element_strides)
    message = f"now moves through `{cause.label}` by a row, and no longer by one element"
    return loop.hit(message, cause)
