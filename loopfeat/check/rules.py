"""The rules of `check`. A new one goes at the end, and its cases in tests/check/rules.test."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from loopfeat.check.openmp.runs import Runs
from loopfeat.config import suggestion
from loopfeat.declaring import frozen_value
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
_NOW_REDUCES = {
    "flag": "now sets the flag `{}`, which threads must not write at once",
    "position": "now keeps a best value's position with `{}`, which threads must find apart",
}


class Severity(enum.StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    OFF = "off"


@frozen_value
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
        if name in (gained_parallelism.name, gained_condition.name) and level == Severity.ERROR:
            raise UsageError(f"severity of {name}: a gain never fails the check")
    return {name: Severity(level) for name, level in chosen.items()}


def _where(condition: str) -> str:
    return condition if condition.startswith("provided ") else f"if `{condition}`"


def _verdict(loop: Judged) -> str:
    verdict, condition = loop.change.new.parallelism, loop.surveyed.condition
    return f"{verdict} (parallel {_where(condition)})" if condition else verdict


@rule(
    "lost-parallelism",
    Severity.ERROR,
    "A parallel loop is now serial or unknown, or no longer runs correctly in parallel",
)
def lost_parallelism(loop: Judged) -> Hit | None:
    change = loop.change
    if change.status == "lost":
        return loop.blocked(f"was parallel and is now {_verdict(loop)}")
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
    old, new = loop.change.old, loop.change.new
    if not (old and loop.change.keeps_freedom and old.at_best == "parallel" != new.at_best):
        return None
    cause = loop.blame(loop.surveyed.reductions)
    message = _NOW_REDUCES.get(cause.label, "now needs a reduction on `{}`")
    return loop.hit(message.format(cause.text), cause)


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
    message = f"is marked parallel but is {_verdict(loop)}"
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


@rule("lost-condition", Severity.ERROR, "A loop that was parallel under a condition now has none")
def lost_condition(loop: Judged) -> Hit | None:
    change, old = loop.change, loop.change.old
    if not (old and old.parallel_if and change.lost_condition) or old.is_free or change.new.is_free:
        return None
    # A directive that has gained a fault is `lost-parallelism`.
    if loop.faults and loop.nests.has_lost_directive(change):
        return None
    return loop.blocked(f"was parallel {_where(old.parallel_if)}, and is now {_verdict(loop)}")


@rule("needs-condition", Severity.WARNING, "A loop's iterations now need a condition to be apart")
def needs_condition(loop: Judged) -> Hit | None:
    if not (loop.change.keeps_freedom and loop.change.gained_condition):
        return None
    return loop.conditional(
        f"now needs a condition: it is parallel {_where(loop.surveyed.condition)}"
    )


@rule("stricter-condition", Severity.WARNING, "A loop's condition has become stricter")
def stricter_condition(loop: Judged) -> Hit | None:
    change = loop.change
    if not change.old or change.status == "lost" or not change.has_stricter_condition:
        return None
    was, now = _where(change.old.parallel_if or ""), _where(loop.surveyed.condition)
    return loop.conditional(f"has a stricter condition: it was parallel {was}, and is now {now}")


@rule(
    "gained-condition", Severity.NOTE, "A serial or unknown loop is now parallel under a condition"
)
def gained_condition(loop: Judged) -> Hit | None:
    change = loop.change
    if change.status == "lost" or change.new.is_free or not change.gained_condition:
        return None
    return loop.hit(f"was {change.was}, and is now parallel {_where(loop.surveyed.condition)}")


@rule("needs-stated-fact", Severity.WARNING, "A loop's verdict now rests on a stated fact")
def needs_stated_fact(loop: Judged) -> Hit | None:
    change = loop.change
    # A fact that only spares it a reduction takes away no proof.
    is_as_proven = loop.surveyed.unaided == change.was == "reduction"
    if not change.keeps_freedom or is_as_proven or not change.rests_on_more:
        return None
    return loop.hit(f"is now parallel only by what is stated: {change.new.stated}")


@rule(
    "unused-assume",
    Severity.WARNING,
    "An `assume` comment matches nothing in its loop's condition",
    needs_baseline=False,
)
def unused_assume(loop: Judged) -> Hit | None:
    if not (comments := loop.surveyed.unused_comments):
        return None
    if condition := loop.surveyed.condition:
        reason = f"it is parallel {_where(condition)}"
    elif loop.change.new.is_free:
        reason = "it is parallel without that"
    else:
        reason = f"it is {loop.change.new.parallelism}, and no condition is known"
    facts = " and ".join(f"`assume {comment.label}`" for comment in comments)
    return loop.hit(f"makes no use of {facts}: {reason}", comments[0])


@rule(
    "lost-vectorisation",
    Severity.ERROR,
    "With `--remarks`: the compiler no longer vectorises a loop",
)
def lost_vectorisation(loop: Judged) -> Hit | None:
    old, new = loop.change.old, loop.change.new
    if not old or not old.vectorised or new.vectorised is not False:
        return None
    return loop.hit(f"was vectorised, and no longer is: {new.remark}")
