"""Executing a loop once, for an iteration that stands for all of them.

    for (i = 2; i < n; i += 3) a[i] = 0;   // a store at 2 + 3*k, for 0 <= k and 2 + 3*k < n

An induction variable is a function of the iteration number k. All else that the loop may change is
unknown at the top of the iteration and after the loop, so the one pass covers every real one.
"""

from collections.abc import Hashable
from dataclasses import replace
from math import lcm

from loopfeat import limits
from loopfeat.analysis.access_info import AccessInfo, Definition, Index, LoopFrame, TripCount
from loopfeat.analysis.addresses import Base, Origin, Pointer, Real, Value
from loopfeat.analysis.library import SideEffect, returns_twice
from loopfeat.analysis.pointers.graph import Kind
from loopfeat.analysis.summaries.effects import Effects, is_exposed, is_scalar
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.analysis.symbolic import integers, reals
from loopfeat.analysis.symbolic.inductions import (
    Induction,
    InductionFinder,
    Recurrences,
    has_effects,
    tested_variables,
)
from loopfeat.analysis.symbolic.machine import Purpose
from loopfeat.analysis.symbolic.row_tables import filled_table
from loopfeat.analysis.symbolic.size_names import tell_sizes_apart
from loopfeat.analysis.symbolic.state import unknown_truth
from loopfeat.analysis.symbolic.statements import Jumps, stays_in_body
from loopfeat.analysis.symbolic.trip_count import Question, runs, solve_last_test, solve_trip_count
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import repeated
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import FALSE, TRUE, ZERO, Atom, Cond, Derived, Poly, Role, Symbol

# More iterations than a machine can run, which is why a 64-bit index that counts up never wraps.
_MOST_ITERATIONS = 1 << 56
_LANDING = (ir.Switch, ir.Case, ir.Label, ir.Call)


def execute(facts: ProgramFacts, function: ir.Function, purpose: Purpose) -> AccessInfo:
    executor = Executor(facts, function, purpose)
    executor.run()
    while executor.has_late_tie:
        ties, executor = executor.ties, Executor(facts, function, purpose)
        executor.ties += ties
        executor.run()
    return executor.info


class Executor(InductionFinder):
    def run(self) -> None:
        self.jumps = Jumps()
        for parameter in filter(is_scalar, self.function.parameters):
            value = self.unknown_value(parameter)
            if isinstance(value, Pointer):
                targets = self.points_to.passed_as(parameter)
                base = Base(Origin.PARAMETER, parameter.name, targets, 0, parameter, ties=self.ties)
                value = self.restricted(parameter, Pointer(base))
            elif isinstance(value, Poly):
                self.info.parameters |= dict.fromkeys(value.symbols, parameter)
            self.state.values[parameter] = value
        if self.facts.starts_program(self.function):
            for constructor in self.facts.constructors:
                self.invalidate_all(self.facts.effects.of_function(constructor))
        self.statement(self.function.body)
        for frame in self.info.frames if self.purpose is Purpose.FUNCTION else ():
            if frame.parent is None:
                tell_sizes_apart(frame)

    def loop(self, node: ir.Loop) -> None:
        if node.initialiser is not None:
            self.statement(node.initialiser)
        is_regular = not has_side_entry(node)
        if not is_regular:
            self.state.guard = self.state.guard[: self.settled]
            self.assume(unknown_truth(self.depth))
            self.forget_what_passed(None)
        found = self._open(node)
        frame, parent = found.frame, self.frame
        waiting = {target: len(states) for target, states in self.jumps.waiting.items()}
        logged, kept = len(self.jumps.log), dict(self.kept_past_stores)
        self.frame = frame
        if is_regular:
            self.find_recurrences(found)
            frame.trips = self._count(found)
        self._name_index(found)
        leaves_otherwise = any(not isinstance(jump, ir.Break) for jump in frame.exits)
        finished = None
        if self.is_recording or leaves_otherwise or not is_regular:
            finished = self._iterate(found)
        self.frame = parent
        self._close(found, finished, waiting)
        for store in [access for access in frame.accesses if access.is_write and is_regular]:
            if table := filled_table(store, frame, self.may_meet):
                base = store.address.base
                self.row_tables[base, self.versions.read(base.targets, None, 0).serial] = table
                frame.leaves_known_values = True
        if frame.leaves_known_values:
            self.kept_past_stores |= frame.steady_past_stores
        else:
            self.kept_past_stores = kept
        log = self.jumps.log
        log[logged:] = [target for target in log[logged:] if target is not node]
        if leaves_otherwise or SideEffect.EXIT in found.effects.side_effects or not is_regular:
            log.append((node, "left"))
            if not is_regular:
                self.state.guard = self.state.guard[: self.settled]
            self.assume(unknown_truth(self.depth))

    def _open(self, node: ir.Loop) -> Recurrences:
        effects, exits = self.facts.effects.of_loop(node), self.facts.jumps_out(node)
        counter = Symbol(Role.COUNTER, self.depth + 1, None, 0, _MOST_ITERATIONS)
        may_stop = not effects.side_effects.isdisjoint((SideEffect.EXIT, SideEffect.UNREADABLE))
        may_repeat = node.span.first <= self.jumps.repeats_until
        where = node, self.frame, counter, self.state.guard, self.calls
        frame = LoopFrame(*where, exits, bool(exits) or may_stop, may_repeat)
        if self.is_recording:
            self.info.frames.append(frame)
            if self.frame:
                self.frame.children.append(frame)
        frame.stores_before = self.versions.serial
        frame.may_be_cut_short = frame.may_leave_early or effects.clobbers_all
        entry = self.state
        if self.frame is None:
            self._resolve_sure_wraps()
        for variable in effects.assigned:
            if variable.is_shared and variable not in entry.values:
                entry.values[variable] = self.value_of(variable)
        for variable, definition in entry.definitions.items():
            # One that only some paths have set holds one unknown value throughout the loop.
            if definition.merged and variable not in entry.values and not is_exposed(variable):
                is_steady = (
                    isinstance(variable.type, types.IntType) and variable not in effects.assigned
                )
                entry.values |= {variable: self.unknown_value(variable)} if is_steady else {}
        frame.kept_past_stores = dict(self.kept_past_stores)
        frame.first_values = {variable: entry.values.get(variable) for variable in effects.assigned}
        entry.guard += (fn.at_least(counter.poly, 0),)
        if self.is_over_budget:
            frame.is_blurred = True
            self._blur_starts(node, effects)
        frame.body_guard = entry.guard
        return Recurrences(frame, effects, entry, tested_variables(node))

    def _resolve_sure_wraps(self) -> None:
        """A formula takes it that nothing wide wraps, which `while (n--);` disproves for `n`."""
        guard, values = self.state.guard, self.state.values

        def resolved(atom: Atom) -> Poly | None:
            if not isinstance(atom, Derived) or atom.kind != "wrap":
                return None
            value, lowest, modulus = atom.operands
            is_below = solver.proves(guard, fn.within(value, lowest - modulus, lowest))
            return value + modulus if is_below else None

        for variable, value in values.items() if guard else ():
            if isinstance(value, Poly):
                values[variable] = fn.rewrite(value, resolved)

    def _blur_starts(self, node: ir.Loop, effects: Effects) -> None:
        """An index that starts at the greatest of some values is still at least each of them."""
        values = self.state.values
        for variable in tested_variables(node):
            if variable in effects.assigned and isinstance(start := values.get(variable), Poly):
                first = values[variable] = self.blurred(start)
                bounds = fn.all_of([fn.at_least(first, start), fn.at_least(start, first)])
                self.state.guard += fn.map_condition(bounds, self.blurred).conjuncts

    def _count(self, found: Recurrences) -> TripCount:
        trips = self._count_by_test(found)
        while rounded := [v for v, each in found.inductions.items() if _may_round(v, each, trips)]:
            # The others may have been derived from these.
            found.give_up(rounded)
            self.find_recurrences(found)
            trips = self._count_by_test(found)
        if trips.count is None and found.frame.exits and found.inductions:
            return self._count_by_exits(found, trips)
        return trips

    def _count_by_test(self, found: Recurrences) -> TripCount:
        frame, node = found.frame, found.frame.node
        with self.trial():
            self.begin_iteration(found)
            frame.body_guard = self.state.guard
            if node.kind == "do":
                self.run_body(node)
            test = self.test_of(node)
        # An index that can wrap may meet its test by wrapping, so the loop's ending proves nothing.
        tested = [v for v in found.tested if v in found.inductions]
        may_wrap = any(
            isinstance(v.type, types.IntType) and (v.type.wraps or v.type.bits < 32) for v in tested
        )
        must_end = not frame.may_be_cut_short and not may_wrap
        question = Question(frame.counter, frame.outer_guard, must_end)
        geometrics = list(found.geometrics.values())
        if node.kind == "do":
            return solve_last_test(test, question, geometrics)
        trips = solve_trip_count(test, question, geometrics)
        return replace(trips, ends_if=fn.all_of([_stays_in_range(v, found, trips) for v in tested]))

    def _count_by_exits(self, found: Recurrences, trips: TripCount) -> TripCount:
        """As in `while (1) { if (i == n) break; ... }`: no pass follows one that is left."""
        frame, node = found.frame, found.frame.node
        if self.followed_nodes > limits.FOLLOWED_NODES_PER_FUNCTION:
            return trips
        self.followed_nodes += found.effects.nodes
        with self.trial():
            self.begin_iteration(found)
            frame.body_guard = self.state.guard
            if node.kind != "do":
                self.test_of(node)
            frame.body_guard = self.state.guard
            self.run_body(node)
            goes_on = fn.all_of(self.state.guard[len(frame.body_guard) :])
        passes = solve_last_test(goes_on, Question(frame.counter, frame.outer_guard, False), [])
        if passes.count is None:
            return trips
        return replace(passes, entry=trips.entry, unexplained=trips.unexplained)

    def _name_index(self, found: Recurrences) -> None:
        frame = found.frame
        frame.geometrics = tuple(found.geometrics.values())
        frame.tested = set(found.tested)
        for variable in sorted(found.inductions, key=lambda variable: variable not in frame.tested):
            induction = found.inductions[variable]
            is_steady = induction.step.depth < frame.depth
            target = getattr(variable.type, "target", None)
            is_whole = target is None or induction.stride == self.size_of(target)
            frame.inductions[variable] = induction.step if is_steady and is_whole else None
            frame.has_wrapping_index |= variable in frame.tested and bool(induction.wraps_as)
            if isinstance(induction.start, Real):
                frame.inductions[variable] = None
                continue
            start: Poly | Pointer | None = induction.start
            if isinstance(start, Pointer):
                start = self.position(start, induction.stride)
            if start and is_steady and induction.step.terms and frame.index is None:
                frame.index = Index(variable.name, start, induction.step)
        for variable, geometric in found.geometrics.items():
            if geometric is frame.trips.geometric:
                frame.inductions[variable] = None

    def _iterate(self, found: Recurrences) -> dict[ir.Variable, Definition]:
        """Run the iteration, and give the definitions that hold when the test fails."""
        frame, node, trips = found.frame, found.frame.node, found.frame.trips
        self.begin_iteration(found)
        for variable in self._written_scalars(found) if self.is_recording else ():
            earlier = self.state.definitions.get(variable)
            head = frame.heads[variable] = Definition(None, [earlier] if earlier else [])
            self.state.definitions[variable] = head
        top = self.state.guard
        # An iteration that the bounds allow may still not be reached.
        is_certain = trips.is_complete and not frame.may_leave_early
        frame.reached = None if is_certain else unknown_truth(frame.depth)
        reached = (frame.reached,) if frame.reached else ()
        within = (*trips.entry, *trips.bounds, *trips.implied, *reached)
        if node.kind != "do":
            tested = (fn.less(frame.counter.poly, runs(trips, ()) + 1),) if trips.count else ()
            frame.body_guard = self.state.guard = (*top, *tested, *reached)
            test = self.test_of(node)
            frame.test_visits, frame.visits = frame.visits, []
            failed = dict(self.state.definitions)
            within += test.conjuncts if trips.unexplained else ()
        frame.body_guard = self.state.guard = (*top, *within)
        for variable in frame.tested.intersection(found.inductions):
            if isinstance(value := self.state.values.get(variable), Poly):
                self.state.values[variable] = solver.simplified(value, self.state.guard)
        self.run_body(node)
        frame.end_guard = self.state.guard
        if node.kind == "do":
            self.test_of(node)
            failed = dict(self.state.definitions)
        repeats = FALSE not in self.state.guard[self.settled :]
        for variable, head in frame.heads.items():
            last = frame.at_end[variable] = (
                self.state.definitions.get(variable) if repeats else None
            )
            head.merged += [last] if last else []
        return failed

    def _written_scalars(self, found: Recurrences) -> list[ir.Variable]:
        targets = self.points_to.resolve(target for target, _ in found.effects.writes)
        indirect = [t.origin for t in targets if t.kind is Kind.VARIABLE]
        return found.changed + [
            variable
            for variable in indirect
            if isinstance(variable, ir.Variable)
            and is_scalar(variable)
            and variable not in found.effects.assigned
        ]

    def _close(
        self,
        found: Recurrences,
        failed: dict[ir.Variable, Definition] | None,
        waiting: dict[Hashable, int],
    ) -> None:
        """Nothing that names this loop's iteration may outlive it."""
        frame, node = found.frame, found.frame.node
        found.entry.guard = frame.outer_guard
        broken = self.jumps.waiting.pop(node, [])
        pending = self.jumps.waiting.items()
        left = [state for target, states in pending for state in states[waiting.get(target, 0) :]]
        definitions = dict(found.entry.definitions)
        for variable in frame.heads:
            ends = [failed or {}, *[state.definitions for state in (*broken, *left)]]
            last = Definition(None, [end[variable] for end in ends if variable in end])
            definitions[variable] = frame.after[variable] = last
        is_seen = not self.facts.confined_indices(self.function).issuperset(found.changed)
        is_exact = is_seen and frame.trips.is_complete and not frame.may_leave_early
        count = (
            runs(frame.trips, frame.outer_guard)
            if is_exact
            else Symbol(Role.VALUE, self.depth, None, 0).poly
        )
        if not integers.is_manageable(count):
            count, is_exact = Symbol(Role.VALUE, self.depth, None, 0).poly, False
        frame.leaves_known_values = is_seen or bool(frame.exits)
        for state in left:
            self._leave(found, None)
            if FALSE in state.guard[len(frame.body_guard) :]:
                self.assume(FALSE)
            self.assume(unknown_truth(self.depth))
            if result := self.jumps.result:
                self.state.values[result] = None
            state.values, state.guard = self.state.values, self.state.guard
            state.definitions = dict(definitions)
        self._leave(found, count if is_exact else None)
        self.state.definitions = definitions

    def _leave(self, found: Recurrences, count: Poly | None) -> None:
        """Set the state after the loop, which ran `count` times if that is known."""
        node = found.frame.node
        inductions = {v: each for v, each in found.inductions.items() if each.holds_at_exit}
        found = replace(
            found,
            inductions={} if count is None else inductions,
            geometrics={} if count is None else found.geometrics,
            staying=found.staying - found.straying,
            swapped=found.swapped if found.leaves_swapped else [],
        )
        self.begin_iteration(found, count)
        if count is not None and node.kind != "do" and has_effects(node.test):
            heads = dict(self.state.values)
            with self.trial():
                self.test_of(node)
                values, spared = self.state.values, self.state.spared
            self.state.values, self.state.spared = values, spared
            self._forget_overwritten(found, heads)

    def _forget_overwritten(self, found: Recurrences, heads: dict[ir.Variable, Value]) -> None:
        """An unknown that the last test overwrites has the name of a variable that has moved on."""
        values, solved = self.state.values, {*found.inductions, *found.geometrics}
        stale = {
            symbol
            for variable in found.changed
            if variable not in solved and isinstance(head := heads.get(variable), Poly)
            if values.get(variable) != head
            for symbol in head.symbols
        }
        for variable, value in list(values.items()):
            if isinstance(value, Poly) and not stale.isdisjoint(value.symbols):
                values[variable] = self.unknown_value(variable)


def _may_round(variable: ir.Variable, induction: Induction, trips: TripCount) -> bool:
    start, type_ = induction.start, variable.type
    if not isinstance(start, Real) or not isinstance(type_, types.FloatType):
        return False
    if trips.count is None:
        return True
    unit = lcm(start.value.denominator, induction.step.denominator)
    last = start.value + induction.step * fn.maximum(ZERO, trips.count)
    return not all(reals.fits(end, type_, unit) for end in (start.value, last))


def _stays_in_range(index: ir.Variable, found: Recurrences, trips: TripCount) -> Cond:
    """Whether the index fits its type in the last iteration, and one step after if it rises."""
    induction, type_ = found.inductions[index], index.type
    if trips.count is None or induction.wraps_as or not isinstance(type_, types.IntType):
        return TRUE
    if (
        not isinstance(induction.start, Poly)
        or not induction.step.is_constant
        or (not type_.wraps and type_.bits >= 32)
    ):
        return TRUE
    past = int(induction.step.offset > 0)
    last = induction.start + induction.step * (trips.count - 1 + past)
    return fn.any_of([fn.less(trips.count, 1), fn.within(last, type_.lowest, type_.highest + 1)])


def has_side_entry(loop: ir.Loop) -> bool:
    """Whether a jump can land inside it from outside."""
    own_cases: set[ir.Case] = set()
    for node in [node for node in repeated(loop) if isinstance(node, _LANDING)]:
        if isinstance(node, ir.Switch):
            own_cases.update(node.cases)
        elif isinstance(node, ir.Case) and node not in own_cases:
            return True
        elif isinstance(node, ir.Label) and not stays_in_body(node.target, loop):
            sources = node.target.sources
            if node.target.address_taken or any(
                not loop.body.span.first <= s < node.span.first for s in sources
            ):
                return True
        elif isinstance(node, ir.Call) and returns_twice(node.function):
            return True
    return False
