"""Executing statements other than loops, and the jumps between them.

    if (i == m) continue; a[i] = 0;   // the store has the guard i != m

A forward jump waits with its state, and is merged in where it lands. A label that a backward or
outside jump may reach forgets all that may have changed, and is an obstacle to its loops.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import field
from itertools import chain, pairwise

from loopfeat.analysis.access_info import Definition
from loopfeat.analysis.addresses import Value
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.pointers.graph import ANYTHING
from loopfeat.analysis.symbolic.conditions import ConditionExecutor
from loopfeat.analysis.symbolic.state import State, unknown_truth
from loopfeat.declaring import entity
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.ir.walk import walk
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import FALSE, Cond, Poly

RETURN = "return"


@entity
class Jumps:
    """The jumps of one function's execution that have not yet landed."""

    waiting: dict[Hashable, list[State]] = field(default_factory=lambda: defaultdict(list))
    # Every jump and label so far, but for those that a finished statement kept inside itself.
    log: list[Hashable] = field(default_factory=list)
    break_to: Hashable = None
    continue_to: Hashable = None
    # The switch that each case label belongs to.
    switches: dict[ir.Case, ir.Switch] = field(default_factory=dict)
    # Token positions up to which a backward goto may repeat the code.
    repeats_until: int = -1
    result: ir.Variable | None = None


class StatementExecutor(ConditionExecutor):
    jumps: Jumps

    @abstractmethod
    def loop(self, node: ir.Loop) -> None: ...

    def statement(self, node: ir.Statement) -> None:
        self.visit(node)
        assemblies, unordered = self.assemblies, self.unordered
        if unordered:
            # No other operand runs in the middle of a block or of a callee.
            self.forget_effects_of(unordered)
            self.unordered = None
        self._execute(node)
        self.unordered = unordered
        if self.assemblies > assemblies:
            self.run_cleanups()

    def run_cleanups(self) -> None:
        """A handler runs where its block is left, be it at the end or by a jump."""
        for state in [*chain(*self.jumps.waiting.values()), self.state]:
            self.state = state
            self.invalidate([ANYTHING], None)

    def _execute(self, node: ir.Statement) -> None:
        match node:
            case ir.Evaluate():
                self.discard(node.expression)
            case ir.Block():
                for pair in pairwise(node.statements) if self.frame and self.is_recording else ():
                    self.mark_reduction(
                        self.facts.reductions.through_temporary(*pair, self.function)
                    )
                for inner in node.statements:
                    self.statement(inner)
            case ir.Declare():
                # A variable is in scope in its own initialiser.
                self.allocate(node.place.variable, self.depth)
                self.initialise(
                    node.place, self.value(node.value) if node.value else None, bool(node.value)
                )
            case ir.If():
                if self.frame and self.is_recording:
                    for reduction in self.facts.reductions.in_branch(node):
                        self.mark_reduction(reduction)
                self.branch(self.condition(node.condition), (node.if_true, node.if_false))
            case ir.Loop():
                self.loop(node)
            case ir.Directed():
                self.statement(node.body)
            case ir.Once():
                with self.landing(node), self.targets(node, node):
                    self.statement(node.body)
            case ir.Switch():
                self._switch(node)
            case ir.Case():
                self._case(node)
            case ir.Label():
                self._label(node)
            case ir.Goto():
                if isinstance(node.target, ir.Expr):
                    self.value(node.target)
                self.jump(node.target)
            case ir.Break():
                self.jump(self.jumps.break_to)
            case ir.Continue():
                self.jump(self.jumps.continue_to)
            case ir.Return():
                value = self.value(node.value) if node.value else None
                if self.jumps.result:
                    self.state.values[self.jumps.result] = value
                self.jump(RETURN)
            case ir.UnderUnreadable():
                self.value(node.head)
                self.jumps.repeats_until = max(self.jumps.repeats_until, node.body.span.last)
                with self.landing(node), self.targets(node, node):
                    self.statement(node.body)
                self.forget_everything()

    def initialise(self, place: ir.Named, value: Value, has_value: bool) -> None:
        variable = place.variable
        address = self.storage_of(variable)
        if has_value:
            self.store(place, address, self.restricted(variable, value))
        else:
            self.invalidate(address.base.targets, None)
            self.state.definitions[variable] = Definition()

    def branch(
        self, condition: Cond, arms: tuple[ir.Node | None, ir.Node | None], as_truth: bool = False
    ) -> list[Value | Cond]:
        before, logged = self.state, len(self.jumps.log)
        if not condition.symbols:
            self.info.kept_for_branches |= self.kept_past_stores
        guard = before.guard
        results: list[Value | Cond] = []
        ends = []
        for arm, taken, state in zip(
            arms, (condition, fn.negate(condition)), (before.copy(), before), strict=True
        ):
            self.state = state
            self.assume(taken)
            if isinstance(arm, ir.Expr):
                self.visit(arm)
                results.append(self.condition(arm) if as_truth else self.value(arm))
            else:
                results.append(None)
                if isinstance(arm, ir.Statement):
                    self.statement(arm)
            ends.append(self.state)
        self.merge(ends)
        if len(self.jumps.log) == logged:
            self.state.guard = guard
        return results

    def jump(self, target: Hashable) -> None:
        self.jumps.waiting[target].append(self.state.copy())
        self.jumps.log.append(target)
        self.assume(FALSE)

    def perhaps_leave(self) -> None:
        """By `break`, `continue` or `return`. A `goto` is allowed for at each label."""
        jumps = self.jumps
        for target in filter(None, (jumps.break_to, jumps.continue_to, RETURN)):
            jumps.waiting[target].append(self.state.copy())
            jumps.log.append(target)

    def land(self, target: Hashable) -> None:
        self.merge([self.state, *self.jumps.waiting.pop(target, [])])

    @contextmanager
    def landing(self, target: Hashable) -> Iterator[None]:
        """Around a statement whose end is the target of jumps inside it."""
        guard, logged = self.state.guard, len(self.jumps.log)
        yield
        self.land(target)
        log = self.jumps.log
        log[logged:] = [other for other in log[logged:] if other != target]
        if len(log) == logged:
            self.state.guard = guard

    @contextmanager
    def targets(self, break_to: Hashable, continue_to: Hashable) -> Iterator[None]:
        jumps = self.jumps
        outer = jumps.break_to, jumps.continue_to
        jumps.break_to, jumps.continue_to = break_to, continue_to
        yield
        jumps.break_to, jumps.continue_to = outer

    def _switch(self, node: ir.Switch) -> None:
        selector = self.value(node.selector)
        start = self.state
        self.info.kept_for_branches |= self.kept_past_stores
        tests = {case: self._matches(selector, case) for case in node.cases if case.values}
        otherwise = fn.negate(fn.any_of(tests.values()))
        with self.landing(node), self.targets(node, self.jumps.continue_to):
            default = next((case for case in node.cases if case.values is None), node)
            for target, test in (*tests.items(), (default, otherwise)):
                self.state = start.copy()
                self.assume(test)
                self.jumps.waiting[target].append(self.state)
            self.jumps.switches |= dict.fromkeys(node.cases, node)
            self.state = start
            self.assume(FALSE)
            self.statement(node.body)

    def _matches(self, selector: Value, case: ir.Case) -> Cond:
        assert case.values is not None
        low, high = (self.value(end) for end in case.values)
        if not (isinstance(selector, Poly) and isinstance(low, Poly) and isinstance(high, Poly)):
            return unknown_truth(self.depth)
        return fn.equal(selector, low) if low == high else fn.within(selector, low, high + 1)

    def _case(self, node: ir.Case) -> None:
        switch = self.jumps.switches.get(node)
        self.jumps.log.append(switch)
        if switch is None or self._is_outside_loop(switch.span.first, node):
            self.arrive_from_anywhere(node, node.span)
        else:
            self.land(node)

    def _label(self, node: ir.Label) -> None:
        target = node.target
        self.jumps.log.append(target)
        latest = (
            self.function.span.last if target.address_taken else max(target.sources, default=-1)
        )
        if latest > node.span.first:
            self.jumps.repeats_until = max(self.jumps.repeats_until, latest)
            self.arrive_from_anywhere(target, node.span, self._loop_around(target))
        elif any(self._is_outside_loop(source, node) for source in target.sources):
            self.arrive_from_anywhere(target, node.span)
        else:
            self.land(target)

    def _is_outside_loop(self, position: int, label: ir.Statement) -> bool:
        """A loop's step stands before its body, and runs after it."""
        if self.frame is None or self.frame.calls != self.calls:
            return False
        loop = self.frame.node
        return position < (loop.body if loop.body.span.holds(label.span) else loop).span.first

    def _loop_around(self, target: ir.JumpTarget) -> ir.Loop | None:
        """The innermost loop whose body holds every jump to a label."""
        for frame in reversed(self.frame.chain) if self.frame else ():
            if frame.calls == self.calls and stays_in_body(target, frame.node):
                return frame.node
        return None

    def arrive_from_anywhere(
        self, target: Hashable, span: Span, within: ir.Loop | None = None
    ) -> None:
        self.note(SideEffect.GOTO_CYCLE, span, span.text)
        self.info.has_goto_cycle = True
        arrivals = [self.state, *self.jumps.waiting.pop(target, [])]
        guard = self.state.guard[: self.settled]
        for state in arrivals:
            state.guard = guard
        self.merge(arrivals)
        self.assume(unknown_truth(self.depth))
        self.forget_what_passed(within)

    def forget_what_passed(self, within: ir.Loop | None) -> None:
        """Forget all that a loop's body, or else the function, may change before a jump."""
        effects = self.facts.effects
        passed = effects.of_nodes(walk(within.body)) if within else effects.own(self.function)
        self.forget_everything(
            None if SideEffect.UNREADABLE in passed.side_effects else passed.assigned
        )


def stays_in_body(target: ir.JumpTarget, loop: ir.Loop) -> bool:
    body = loop.body.span
    return not target.address_taken and all(body.first <= s <= body.last for s in target.sources)
