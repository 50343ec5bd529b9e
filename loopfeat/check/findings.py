"""The rules, and what one of them found."""

import enum
from dataclasses import dataclass

from loopfeat.features.explanation import ExplainedObstacle, Mark


class Severity(enum.StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    OFF = "off"


@dataclass(frozen=True, slots=True)
class Rule:
    """Its name never changes, and is that of its page under docs/rules/."""

    name: str
    severity: Severity
    summary: str


LOST_PARALLELISM = Rule(
    "lost-parallelism",
    Severity.ERROR,
    "A parallel loop is now serial or unknown, or no longer runs correctly in parallel",
)
NEEDS_NO_OVERLAP = Rule(
    "needs-no-overlap", Severity.WARNING, "A loop now needs its pointers not to overlap"
)
BECAME_REDUCTION = Rule(
    "became-reduction", Severity.WARNING, "A parallel loop has become a reduction"
)
GROWTH = Rule("big-o-grew", Severity.WARNING, "A loop's Big-O grew")
MARKED_PARALLEL = Rule("marked-parallel", Severity.ERROR, "A loop that is marked parallel is not")
OPENMP_RACE = Rule(
    "openmp-race", Severity.ERROR, "An OpenMP loop has a dependence or lacks a clause"
)
GAINED_PARALLELISM = Rule("gained-parallelism", Severity.NOTE, "A loop has become parallel")
OPENMP_CLAUSE = Rule("openmp-clause", Severity.ERROR, "An OpenMP clause contradicts its loop")
OPENMP_NO_REGION = Rule(
    "openmp-no-region", Severity.ERROR, "No parallel region can enclose an `omp for`"
)
STRIDE_GREW = Rule(
    "stride-grew", Severity.WARNING, "An inner loop's stride grew from one element to a row"
)
RULES = (
    LOST_PARALLELISM,
    NEEDS_NO_OVERLAP,
    BECAME_REDUCTION,
    GROWTH,
    MARKED_PARALLEL,
    OPENMP_RACE,
    GAINED_PARALLELISM,
    OPENMP_CLAUSE,
    OPENMP_NO_REGION,
    STRIDE_GREW,
)


@dataclass(frozen=True, slots=True)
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
