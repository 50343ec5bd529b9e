"""What the replay finds out about calls, executions of loops, and their passes."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from loopfeat.ir import nodes as ir
from loopfeat.runtime.verify.replay.footprints import Run
from loopfeat.runtime.verify.replay.objects import Objects
from loopfeat.runtime.verify.sites import FunctionSite, Gaps, InductionSite, LoopSite, Name, Names

# The sites of the source and the sink of a dependence.
Pair = tuple[int, int]
# A site, an address and a width.
Access = tuple[int, int, int]


@dataclass(eq=False)
class Activation:
    """One call of a function."""

    site: FunctionSite
    frame: int
    # The length of the trace when it began.
    began: int
    values: dict[Name, int] = field(default_factory=dict)
    # The width of each of its objects, by address.
    objects: dict[int, int] = field(default_factory=dict)
    origins: dict[ir.Variable, int] = field(default_factory=dict)
    totals: Counter[LoopSite] = field(default_factory=Counter)
    is_finished: bool = False

    def values_of(self, names: Names) -> dict[str, int]:
        """Those that the run showed one value of."""
        values = {}
        for name, candidates in names.items():
            seen = {self.values[candidate] for candidate in candidates if candidate in self.values}
            if len(seen) == 1:
                values[name] = seen.pop()
        return values


@dataclass(slots=True, eq=False)
class Pass:
    """An iteration, or the test that fails after the last."""

    loop: Course
    number: int
    index: int

    def carrier(self) -> Pass:
        """The innermost pass around it, or itself, whose loop is still running."""
        found = self
        while not found.loop.is_open:
            found = found.loop.outer
        return found

    def within(self, course: Course) -> list[Pass]:
        """The passes around it, and itself, of the loops inside that one. Outermost first."""
        chain, found = [], self
        while found.loop is not course:
            chain.append(found)
            found = found.loop.outer
        return chain[::-1]


class Course:
    """The little of an execution that its passes keep alive."""

    __slots__ = ("depth", "is_open", "now", "outer", "site", "step")
    outer: Pass
    now: Pass
    site: LoopSite

    def __init__(self, depth: int) -> None:
        self.depth, self.is_open = depth, True
        # How far the index moved in the first pass.
        self.step = 0


def _outside() -> Pass:
    course = Course(-1)
    course.now = Pass(course, 0, 0)
    return course.now


# Where no loop runs. It never ends, so nothing is carried from it.
OUTSIDE = _outside()


class Trace:
    """The references since the outermost loop began, in parallel arrays to save memory."""

    def __init__(self) -> None:
        self.sites, self.addresses, self.widths = array("I"), array("q"), array("q")
        self.passes: list[Pass] = []
        # By position, for the reads that a premise speaks of.
        self.values: dict[int, int] = {}

    def clear(self) -> None:
        del self.sites[:], self.addresses[:], self.widths[:], self.passes[:]
        self.values.clear()

    def between(self, start: int, end: int) -> Iterator[Access]:
        columns = self.sites[start:end], self.addresses[start:end], self.widths[start:end]
        return zip(*columns, strict=True)


class Loss(NamedTuple):
    """Called with the site of a read, unless unseen code may have written since `epoch`."""

    report: Callable[[int], None]
    epoch: int


@dataclass(eq=False)
class Execution:
    """Its references can be asked for only while its observer is told of its end."""

    site: LoopSite
    call: Activation
    course: Course
    trace: Trace
    objects: Objects
    gaps: Gaps
    # The length of the trace at the top of each pass, and at the end.
    marks: list[int]
    iterations: int = 0
    regions: Counter[int] = field(default_factory=Counter)
    # The least distance of each dependence that it carried.
    carried: dict[Pair, int] = field(default_factory=dict)
    # The two passes in which each of them first showed.
    first_met: dict[Pair, tuple[Pass, Pass]] = field(default_factory=dict)
    # The dependences that a loop of its band carried, back in the index of one further in.
    backwards: dict[tuple[ir.Loop, ir.Loop, Pair], None] = field(default_factory=dict)
    # The loops in it that a jump left.
    left_early: set[ir.Loop] = field(default_factory=set)
    # The objects that began their lives in it.
    made: set[Run] = field(default_factory=set)
    tops: dict[InductionSite, list[int]] = field(default_factory=dict)
    ran: set[ir.Loop] = field(default_factory=set)
    # The parts of the trace that calls into other files made, which its analysis cannot see.
    foreign: list[tuple[int, int]] = field(default_factory=list)
    # The first I/O, volatile access or the like.
    ordered_by: str | None = None
    # A call of `free` on what another iteration used.
    freed_early: str | None = None
    # Whether a callee's loop in it had no iterations.
    has_idle_callee: bool = False
    # Whether objects of callees or of the heap began in it, which may have shared addresses.
    reuses_memory: bool = False
    # For each premise about an exit, the last pass that made a call on its line.
    checks: dict[str, int] = field(default_factory=dict)
    # Whether it made a call that does not return.
    has_quit: bool = False
    is_finished: bool = False
    is_left_early: bool = False

    @cached_property
    def values(self) -> dict[str, int]:
        return self.call.values_of(self.site.names)

    @cached_property
    def accesses(self) -> set[Access]:
        return set(self.trace.between(self.marks[0], self.marks[-1]))

    @cached_property
    def visible(self) -> set[Access]:
        if not self.foreign:
            return self.accesses
        found: set[Access] = set()
        start = self.marks[0]
        for gap_start, gap_end in sorted(self.foreign):
            found.update(self.trace.between(start, gap_start))
            start = max(start, gap_end)
        return found.union(self.trace.between(start, self.marks[-1]))

    def by_pass(self) -> Iterator[Iterator[Access]]:
        return (self.trace.between(start, end) for start, end in pairwise(self.marks))
