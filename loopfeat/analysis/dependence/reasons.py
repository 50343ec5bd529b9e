"""The verdict on a loop, and the reasons behind it. Every command shows these same objects.

    for (i = 1; i < n; i++) a[i] = a[i - 1];   // a flow `Dependence`, in a proven `Obstacle`

The four values of `parallelism` are derived from the obstacles and never stored. So no loop with
an obstacle can be called free, and none without a proven one serial.
"""

import enum
from dataclasses import dataclass, field

from loopfeat.analysis.access_info import Access, Guard
from loopfeat.declaring import frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span

# In place of a name in `assumed_apart`: whatever was written through pointers before.
EARLIER_STORES = "earlier stores"


class Parallelism(enum.StrEnum):
    PARALLEL = "parallel"
    REDUCTION = "reduction"
    SERIAL = "serial"
    UNKNOWN = "unknown"


@frozen_value
class Dependence:
    """`source` runs in an earlier iteration than `sink`. `doubt` is empty if it is proven."""

    source: Access
    sink: Access
    doubt: str = ""
    # Whether it needs conditions on data to hold, for both references to be reached.
    is_conditional: bool = False
    # What two colliding iterations satisfy; the later one is in the primed symbols.
    collision: Guard = ()
    # The reason that it does not stand in the way: private, reduction or induction.
    resolved_by: str = ""

    @property
    def kind(self) -> str:
        if self.source.is_write:
            return "output" if self.sink.is_write else "flow"
        return "anti"


@frozen_value
class Obstacle:
    """One thing that keeps a loop from being parallel."""

    kind: str
    message: str
    is_proven: bool
    spans: tuple[Span, ...]
    remedy: str = ""
    dependence: Dependence | None = None


@frozen_value
class Sharing:
    """How a variable or an array must be treated for the iterations to be independent."""

    name: str
    role: str  # private, reduction or induction
    variable: ir.Variable | None
    accesses: tuple[Access, ...]
    operator: str = ""
    keeps_first_value: bool = False
    keeps_last_value: bool = False
    # Whether every read gets a value that its own iteration wrote.
    reads_only_own: bool = False


@dataclass(slots=True)
class Verdict:
    obstacles: list[Obstacle] = field(default_factory=list)
    dependences: list[Dependence] = field(default_factory=list)
    sharings: list[Sharing] = field(default_factory=list)
    assumed_apart: list[tuple[str, str]] = field(default_factory=list)
    reordered: list[str] = field(default_factory=list)
    # What its author has stated, or its callers show, in place of a proof.
    granted: list[str] = field(default_factory=list)
    reduction_statements: int = 0
    # The pairs of objects, one of them written, that are not proven to lie apart.
    pairs_not_apart: int = 0
    # Of the pairs of a write and a read that may get its value, the share that cross iterations.
    crossing_share: float = 0.0

    @property
    def is_free(self) -> bool:
        return not self.obstacles

    @property
    def parallelism(self) -> Parallelism:
        if self.obstacles:
            is_proven = any(obstacle.is_proven for obstacle in self.obstacles)
            return Parallelism.SERIAL if is_proven else Parallelism.UNKNOWN
        has_reduction = any(sharing.role == "reduction" for sharing in self.sharings)
        return Parallelism.REDUCTION if has_reduction else Parallelism.PARALLEL

    @property
    def assumptions(self) -> list[str]:
        """Only a loop that is called dependence-free rests on any."""
        if self.obstacles:
            return []
        apart = [
            f"no overlap: rows of {one}" if one == other else f"no overlap: {one}, {other}"
            for one, other in self.assumed_apart
        ]
        reordered = [f"reordered floating-point reduction: {name}" for name in self.reordered]
        return [*self.granted, *apart, *reordered]
