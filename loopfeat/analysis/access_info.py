"""What symbolic execution records about one function."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from loopfeat.analysis.addresses import Pointer, Value
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.pointers.graph import Targets
from loopfeat.analysis.summaries.reductions import Reduction
from loopfeat.declaring import cached_property, entity, frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import TRUE, Cond, Poly, Symbol

Guard = tuple[Cond, ...]


@entity
class Definition:
    """Where a scalar's value came from: a write, or a meeting of other definitions."""

    write: Access | None = None
    merged: list[Definition] = field(default_factory=list)


@dataclass(eq=False)
class Access:
    """One read or write. `width` is None where its extent is not known."""

    span: Span
    is_write: bool
    address: Pointer
    width: Poly | None
    guard: Guard
    loop: LoopFrame
    order: int
    calls: tuple[ir.Call, ...]
    # Whether it is a load or store as the columns count them, and not a named scalar.
    is_memory: bool
    # False if it may touch less than its width, or nothing.
    is_certain: bool = True
    # The scalar variable, if the access is to the whole of one.
    scalar: ir.Variable | None = None
    reads: Definition | None = None
    reduction: Reduction | None = None
    # None for what a library function or a summary touches.
    place: ir.Place | None = None
    # What is loaded or stored, where the executor follows that.
    value: Value = None

    @cached_property
    def stated_guard(self) -> Guard:
        return self.loop.without_implied(self.guard)

    @property
    def site(self) -> Span:
        """Where it happens in the function being analysed: a callee's accesses are at the call."""
        return self.calls[0].span if self.calls else self.span


@frozen_value
class EffectSite:
    side_effect: SideEffect
    span: Span
    subject: str
    calls: tuple[ir.Call, ...]
    is_reached: bool = True
    # For a call of code that is not visible: whether its declaration lets it be `pure`.
    may_be_pure: bool = False
    # For text that is not understood and has no fault of syntax: the reason.
    why: str = ""


@frozen_value
class HiddenWork:
    """Work inside a call that no recorded loop shows. `amount` is None if it is not known."""

    call: ir.Call
    name: str
    amount: Poly | None
    is_library: bool
    loop: LoopFrame


class Visit(NamedTuple):
    """A statement, a loop's test or step, or an operand that is not always evaluated."""

    node: ir.Node
    guard: Guard
    function: ir.Function
    calls: tuple[ir.Call, ...]


@frozen_value
class Index:
    """A variable whose value in iteration k is start + step * k."""

    name: str
    start: Poly
    step: Poly


@frozen_value
class Geometric:
    """An index that is multiplied by `ratio` in each iteration, or divided if it shrinks."""

    symbol: Symbol
    start: Poly
    ratio: int
    grows: bool
    # A shift rounds down, so a negative index sticks at -1 where a division reaches 0.
    is_shifted: bool


@frozen_value
class TripCount:
    """How often a loop's test lets it run: `count` times if `entry` holds, else never."""

    count: Poly | None = None
    entry: Guard = ()
    bounds: Guard = ()
    # Facts that follow from the bounds, though not by affine reasoning.
    implied: Guard = ()
    # The parts of the test that gave no bound.
    unexplained: Guard = ()
    geometric: Geometric | None = None
    # Where this fails, a narrow index wraps before it meets the test, and the loop never ends.
    ends_if: Cond = TRUE
    # Whether the count is an unknown at sizes that make an index wrap, or miss its bound.
    has_proviso: bool = False

    @property
    def is_complete(self) -> bool:
        return self.count is not None and not self.unexplained


@dataclass(eq=False)
class LoopFrame:
    """One loop, as reached through one chain of calls."""

    node: ir.Loop
    parent: LoopFrame | None
    counter: Symbol
    outer_guard: Guard
    calls: tuple[ir.Call, ...]
    exits: list[ir.Statement]
    may_leave_early: bool
    # Whether a backward goto may run it again.
    may_repeat: bool
    # Whether choices in its bounds were taken for unknowns, to stay within the budget.
    is_blurred: bool = False
    body_guard: Guard = ()
    # The unknown condition in `body_guard` that stands for "the loop has not been left yet".
    reached: Cond | None = None
    # Where an iteration runs to its end, so that the test comes next.
    end_guard: Guard = ()
    trips: TripCount = field(default_factory=TripCount)
    index: Index | None = None
    # The values with which the variables that it assigns start.
    first_values: dict[ir.Variable, Value] = field(default_factory=dict)
    # Whether an index that it tests is reduced to the range of its type at each step.
    has_wrapping_index: bool = False
    # The induction variables, each with its step if that is an integer that never changes.
    inductions: dict[ir.Variable, Poly | None] = field(default_factory=dict)
    geometrics: tuple[Geometric, ...] = ()
    # The objects whose values it takes to have outlasted a store through a pointer from outside.
    kept_past_stores: dict[str, None] = field(default_factory=dict)
    # Whether something other than its test may end it, be it only a call that never comes back.
    may_be_cut_short: bool = False
    # Those that it loads and takes to stay the same, though it makes such a store itself.
    steady_past_stores: dict[str, None] = field(default_factory=dict)
    # The serial number of the last store before it.
    stores_before: int = 0
    # Whether code after it may rely on what was found in it.
    leaves_known_values: bool = False
    tested: set[ir.Variable] = field(default_factory=set)
    heads: dict[ir.Variable, Definition] = field(default_factory=dict)
    at_end: dict[ir.Variable, Definition | None] = field(default_factory=dict)
    after: dict[ir.Variable, Definition] = field(default_factory=dict)
    children: list[LoopFrame] = field(default_factory=list)
    # What runs in this loop and in none nested in it. The test's visits are listed apart.
    visits: list[Visit] = field(default_factory=list)
    test_visits: list[Visit] = field(default_factory=list)
    # Whether it calls a visible function that was not followed.
    skips_callee: bool = False
    # Whether code that is not visible may load or store, here or in a nested loop.
    has_unseen_accesses: bool = False
    # These three hold what nested loops and followed callees do as well.
    accesses: list[Access] = field(default_factory=list)
    effect_sites: list[EffectSite] = field(default_factory=list)
    hidden_work: list[HiddenWork] = field(default_factory=list)

    @cached_property
    def depth(self) -> int:
        return self.counter.depth

    @cached_property
    def chain(self) -> tuple[LoopFrame, ...]:
        """The enclosing loops, outermost first, and this one."""
        return (*self.parent.chain, self) if self.parent else (self,)

    @cached_property
    def counters(self) -> tuple[Symbol, ...]:
        return tuple([loop.counter for loop in self.chain])

    def without_implied(self, guard: Guard) -> Guard:
        """A guard inside this loop, with TRUE for each fact that its loops' bounds imply.

        They are known by their position, as an `if` elsewhere may test the very same thing.
        """
        stated = guard
        for loop in self.chain:
            if count := len(loop.trips.implied):
                end = len(loop.body_guard) - (loop.reached is not None)
                is_in_body = guard[:end] == loop.body_guard[:end]
                if is_in_body and guard[end - count : end] == loop.trips.implied:
                    stated = (*stated[: end - count], *[TRUE] * count, *stated[end:])
        return stated

    @cached_property
    def signed(self) -> frozenset[Symbol]:
        """The values that some of its code runs for only if they are negative, and so no sizes."""
        guards = {visit.guard for frame in self.nest() for visit in frame.visits}
        tests = {
            test for guard in guards for test in guard[len(self.body_guard) :] if not test.depth
        }
        return frozenset(
            symbol
            for test in tests
            for symbol in test.symbols
            if len(test.symbols) == 1 and not solver.may_hold([test, fn.at_least(symbol.poly, 0)])
        )

    def nest(self) -> list[LoopFrame]:
        frames = [self]
        for frame in frames:
            frames += frame.children
        return frames


@frozen_value
class CallSite:
    call: ir.Call
    callee: ir.Function
    arguments: tuple[Value, ...]


@dataclass(eq=False)
class AccessInfo:
    function: ir.Function
    frames: list[LoopFrame] = field(default_factory=list)
    call_sites: list[CallSite] = field(default_factory=list)
    # The visible functions that were called but not followed.
    skipped: set[ir.Function] = field(default_factory=set)
    used: list[Definition] = field(default_factory=list)
    # The value of each integer parameter on entry.
    parameters: dict[Symbol, ir.Variable] = field(default_factory=dict)
    # The objects that may rule out a branch, as their values are taken to outlast a store.
    kept_for_branches: dict[str, None] = field(default_factory=dict)
    # What all its bases share as their `ties`.
    ties: list[tuple[Targets, Targets]] = field(default_factory=list)
    has_goto_cycle: bool = False
    has_constant_size: bool = False

    @cached_property
    def live(self) -> set[Definition]:
        """The definitions that some read may get its value from."""
        found = set(self.used)
        pending = list(found)
        while pending:
            fresh = [earlier for earlier in pending.pop().merged if earlier not in found]
            found.update(fresh)
            pending += fresh
        return found
