"""Finding induction variables: run one iteration from unknown values, and see what each became.

    for (i...) { j += 2; k += j; }   // j = j0 + 2*i, and k = k0 + j0*i + i*(i + 1)

If v became v + step on every path, with a step that is a polynomial in the iteration number, then
v is its start plus the sum of the steps. Any other variable is unknown in each iteration.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from loopfeat import limits
from loopfeat.analysis.access_info import Geometric, LoopFrame
from loopfeat.analysis.addresses import Base, Pointer, Real, Value, in_elements
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.summaries.effects import Effects, is_exposed
from loopfeat.analysis.symbolic import integers
from loopfeat.analysis.symbolic.calls import CallExecutor
from loopfeat.analysis.symbolic.reals import only_step
from loopfeat.analysis.symbolic.state import State
from loopfeat.analysis.symbolic.statements import Jumps
from loopfeat.declaring import frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import INT, LONG, IntType, PointerType
from loopfeat.ir.walk import loaded_variable, walk
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ONE, TRUE, ZERO, Cond, Derived, Poly, Role, Symbol

_MOST_TRIALS = 3
_ACTING = frozenset([ir.Assign, ir.Update, ir.Call, ir.StatementExpr, ir.Temporary])


@frozen_value
class Induction:
    """Its value at the top of iteration k is `start` moved by `travelled`, a polynomial in k."""

    start: Poly | Pointer | Real
    step: Poly
    travelled: Poly
    stride: Poly = ONE
    wraps_as: IntType | None = None
    # False if the last pass of a `do` loop, after which the test fails, may take another step.
    holds_at_exit: bool = True

    def at(self, counter: Symbol, iteration: Poly) -> Poly | Pointer | Real:
        travelled = fn.substitute(self.travelled, {counter: iteration})
        if isinstance(self.start, Real):
            return Real(self.start.value + travelled)
        if isinstance(self.start, Pointer):
            return self.start.advanced(travelled, self.stride)
        value = self.start + travelled
        return integers.fitted(value, self.wraps_as, ()) if self.wraps_as else value


@dataclass(slots=True)
class Recurrences:
    """How the variables that a loop assigns change from one iteration to the next."""

    frame: LoopFrame
    effects: Effects
    entry: State
    tested: list[ir.Variable]
    inductions: dict[ir.Variable, Induction] = field(default_factory=dict)
    geometrics: dict[ir.Variable, Geometric] = field(default_factory=dict)
    # Pointers that stay within the array that they started in, or that take turns.
    staying: set[ir.Variable] = field(default_factory=set)
    swapped: list[ir.Variable] = field(default_factory=list)
    # Those that a way out of the loop may leave in another array all the same.
    straying: set[ir.Variable] = field(default_factory=set)
    # False if the loop can be left halfway through a swap.
    leaves_swapped: bool = False
    # The floating-point variables whose steps turned out to round.
    rounding: set[ir.Variable] = field(default_factory=set)

    def give_up(self, rounding: list[ir.Variable]) -> None:
        self.rounding.update(rounding)
        self.inductions, self.geometrics, self.staying, self.swapped = {}, {}, set(), []

    @property
    def changed(self) -> list[ir.Variable]:
        return [v for v in self.effects.assigned if v not in self.effects.declared]


class InductionFinder(CallExecutor):
    @contextmanager
    def trial(self) -> Iterator[None]:
        """Execute without recording, and leave the state and the pending jumps as they were."""
        saved = self.is_recording, self.jumps, self.state
        self.is_recording = False
        self.jumps = Jumps(switches=dict(self.jumps.switches), result=self.jumps.result)
        self.state = self.state.copy()
        yield
        self.is_recording, self.jumps, self.state = saved

    def begin_iteration(self, found: Recurrences, iteration: Poly | None = None) -> None:
        """Set up the state at the top of an iteration: any iteration, unless one is given."""
        counter = found.frame.counter
        self.state = found.entry.copy()
        self.invalidate_all(found.effects)
        values = self.state.values
        for variable in found.changed:
            start = found.entry.values.get(variable)
            if induction := found.inductions.get(variable):
                values[variable] = induction.at(counter, iteration or counter.poly)
            elif variable in found.geometrics and self.frame is found.frame:
                values[variable] = found.geometrics[variable].symbol.poly
            elif variable in found.staying and isinstance(start, Pointer):
                values[variable] = self.somewhere_in(start)
            else:
                values[variable] = self.unknown_value(variable)
        starts = [p for v in found.swapped if isinstance(p := found.entry.values[v], Pointer)]
        turns = {v: self.either(v.name, starts, self.depth) for v in found.swapped}
        for variable, pointer in turns.items():
            pointer.base.swapped_from = tuple(start.base for start in starts)
            pointer.base.swapped_with += [other.base for other in turns.values()]
            values[variable] = pointer

    def run_body(self, node: ir.Loop) -> None:
        """The body and the step. A `break` is left waiting for the loop itself."""
        next_pass = (node, "continue")
        with self.landing(next_pass), self.targets(node, next_pass):
            self.statement(node.body)
        if node.step is not None:
            self.visit(node.step)
            self.discard(node.step)

    def test_of(self, node: ir.Loop) -> Cond:
        if node.test is None:
            return TRUE
        self.visit(node.test)
        return self.condition(node.test)

    def find_recurrences(self, found: Recurrences) -> None:
        node, effects = found.frame.node, found.effects
        if SideEffect.UNREADABLE in effects.side_effects or found.frame.depth > limits.NEST_DEPTH:
            return
        # A variable that a callee or a pointer may also write shows that when the body is run.
        starts = found.entry.values
        candidates = [v for v in found.changed if isinstance(starts.get(v), (Poly, Pointer))]
        for variable in found.tested:
            start = starts.get(variable)
            if isinstance(start, Real) and not start.rounded_to and variable not in found.rounding:
                self._try_real(found, variable, start)
        in_body, inner_indices = self.facts.assigned_in_body(node)
        in_header = [v for v in candidates if v not in in_body and not is_exposed(v)]
        step = _plain_step(node, in_header[0]) if len(in_header) == 1 else None
        if step and isinstance(start := starts[in_header[0]], Poly):
            found.inductions[in_header[0]] = Induction(start, step, step * found.frame.counter.poly)
        elif in_header:
            self._try(found, in_header, runs_body=False)
        rest = [v for v in candidates if v not in in_header and v not in inner_indices]
        for _ in range(_MOST_TRIALS):
            if not rest or self.followed_nodes > limits.FOLLOWED_NODES_PER_FUNCTION:
                break
            self.followed_nodes += effects.nodes
            if not self._try(found, rest, runs_body=True):
                break
            rest = [v for v in rest if v not in found.inductions and v not in found.geometrics]

    def _try_real(self, found: Recurrences, variable: ir.Variable, start: Real) -> None:
        """It is an induction only if no step rounds, which is checked once the count is known."""
        update = None if is_exposed(variable) else only_step(found.frame.node, variable)
        if update is None:
            return
        with self.trial():
            self.begin_iteration(found)
            amount = self.value(update[1])
        if isinstance(amount, Real) and amount.value.is_constant and not amount.rounded_to:
            step = amount.value * update[0]
            found.inductions[variable] = Induction(start, step, step * found.frame.counter.poly)

    def _try(self, found: Recurrences, variables: list[ir.Variable], runs_body: bool) -> bool:
        """True if another trial may find more."""
        frame, node = found.frame, found.frame.node
        with self.trial():
            self.begin_iteration(found)
            for variable in variables:
                self.state.values[variable] = self.unknown_value(variable)
            heads = dict(self.state.values)
            frame.body_guard = self.state.guard
            test = TRUE if node.kind == "do" else self.test_of(node)
            self.assume(test)
            frame.body_guard = self.state.guard
            exits = [self.state.copy()]
            if runs_body:
                self.run_body(node)
            else:
                self._skip_body(found)
            if node.kind == "do":
                test = self.test_of(node)
                exits.append(self.state.copy())
                self.assume(test)
            ends = {variable: self.state.values.get(variable) for variable in variables}
            for variable, end in ends.items():
                if isinstance(end, Poly):
                    ends[variable] = solver.simplified(end, self.state.guard)
                self._classify(found, variable, heads[variable], ends[variable], test)
                if node.kind == "do" and variable in found.inductions:
                    _check_last_pass(found, variable, exits[-1], ends[variable])
            exits += [state for states in self.jumps.waiting.values() for state in states]
        for variable in variables:
            if not all(_has_same_base(heads[variable], s.values.get(variable)) for s in exits):
                found.straying.add(variable)
        _find_swaps(found, heads, ends, exits)
        solved = [heads[v] for v in variables if v in found.inductions]
        symbols = frozenset().union(*[head.symbols for head in solved if isinstance(head, Poly)])
        unsolved = [end for variable, end in ends.items() if variable not in found.inductions]
        offsets = [end.offset if isinstance(end, Pointer) else end for end in unsolved]
        return any(isinstance(end, Poly) and not symbols.isdisjoint(end.symbols) for end in offsets)

    def _skip_body(self, found: Recurrences) -> None:
        """What the test has just set or shown, the body may change before the step reads it."""
        node = found.frame.node
        inputs = [n for n in walk(node.step) if isinstance(n, (ir.Place, ir.Call))]
        if has_effects(node.test) or len(inputs) > 1:
            self.invalidate_all(found.effects)
            for variable in self.facts.assigned_in_body(node)[0].intersection(found.changed):
                self.state.values[variable] = self.unknown_value(variable)
        if node.step is not None:
            self.discard(node.step)

    def _classify(
        self, found: Recurrences, variable: ir.Variable, head: Value, end: Value, test: Cond
    ) -> None:
        start, type_, frame = found.entry.values[variable], variable.type, found.frame
        if isinstance(head, Pointer) and isinstance(end, Pointer) and isinstance(start, Pointer):
            if end.base is head.base and isinstance(type_, PointerType):
                found.staying.add(variable)
                stride = self.size_of(type_.target)
                step = in_elements(end.offset, stride)
                step, stride = (step, stride) if step else (end.offset, ONE)
                if travelled := _travelled(step, frame.counter):
                    found.inductions[variable] = Induction(start, step, travelled, stride)
            return
        if not (isinstance(head, Poly) and isinstance(end, Poly) and isinstance(start, Poly)):
            return
        assert isinstance(type_, IntType)
        exact = fn.unwrapped(end, 1 << type_.bits)
        wraps = exact != end
        if wraps and type_.name == "_Bool":
            # It may be given a value that wrapped, but it does not wrap as a bit does.
            return
        if travelled := _travelled(exact - head, frame.counter):
            wraps = wraps and not _would_never_end(frame, head, exact - head, test)
            wraps_as = type_ if wraps else None
            found.inductions[variable] = Induction(start, exact - head, travelled, ONE, wraps_as)
        elif geometric := _geometric(variable, start, head, exact, frame):
            is_one_bit = geometric.grows and all(
                map(_is_power_of_two, (start.as_int, geometric.ratio))
            )
            # A single bit that is shifted out leaves 0, and the loop would never end.
            if not wraps or (is_one_bit and _bounds_alone(test, head, 1, frame)):
                found.geometrics[variable] = geometric


def _plain_step(loop: ir.Loop, index: ir.Variable) -> Poly | None:
    """That of the usual `i++` or `i -= 2`, which cannot wrap and so needs no trial."""
    step, type_ = loop.step, index.type
    if not isinstance(step, ir.Update) or not isinstance(step.operand, ir.Constant):
        return None
    is_plain = (
        isinstance(step.place, ir.Named)
        and step.place.variable is index
        and step.operator in ("+", "-")
        and type_ in (INT, LONG)
        and type_ == step.computed_in
        and not any(getattr(each, "wraps", True) for each in (type_, step.computed_in))
        and not has_effects(loop.test)
    )
    amount = step.operand.value
    if not is_plain or not isinstance(amount, int):
        return None
    return Poly.of(amount if step.operator == "+" else -amount)


def has_effects(expression: ir.Expr | None) -> bool:
    return not _ACTING.isdisjoint(map(type, walk(expression)))


def _has_same_base(head: Value, value: Value) -> bool:
    return isinstance(head, Pointer) and isinstance(value, Pointer) and value.base is head.base


def _check_last_pass(found: Recurrences, variable: ir.Variable, last: State, end: Value) -> None:
    """The step was found with the test holding, which in the last pass it does not."""
    induction, value = found.inductions[variable], last.values.get(variable)
    if isinstance(value, Poly) and isinstance(variable.type, IntType):
        modulus = 1 << variable.type.bits
        value = solver.simplified(value, last.guard)
        plain = fn.unwrapped(value, modulus)
        is_alike = isinstance(end, Poly) and plain == fn.unwrapped(end, modulus)
        holds = is_alike and (plain == value or induction.wraps_as is not None)
        found.inductions[variable] = replace(induction, holds_at_exit=holds)


def tested_variables(loop: ir.Loop) -> list[ir.Variable]:
    found = []
    for node in walk(loop.test):
        if isinstance(node, ir.Update) and isinstance(node.place, ir.Named):
            found.append(node.place.variable)
        elif isinstance(node, ir.Load) and (variable := loaded_variable(node)):
            found.append(variable)
    return list(dict.fromkeys(found))


def _travelled(step: Poly, counter: Symbol) -> Poly | None:
    """The sum of the steps before iteration k, if they depend on nothing else that changes."""
    if any(symbol.depth >= counter.depth and symbol is not counter for symbol in step.symbols):
        return None
    return fn.sum_below(step, counter, counter.poly)


def _is_power_of_two(value: int | None) -> bool:
    return value is not None and value > 0 and value & (value - 1) == 0


def _would_never_end(frame: LoopFrame, head: Poly, step: Poly, test: Cond) -> bool:
    """A step that divides the type's range revisits the same values after wrapping.

    If the test bounds the index, and held for the last of those values, it holds for all of them.
    """
    size = step.as_int
    is_even = size is not None and _is_power_of_two(abs(size))
    return is_even and _bounds_alone(test, head, size or 0, frame)


def _bounds_alone(test: Cond, head: Poly, direction: int, frame: LoopFrame) -> bool:
    """Whether nothing ends the loop but a bound that the index moves towards."""
    index = head.as_atom
    if frame.may_be_cut_short:
        return False
    if test.kind != ">=" or not isinstance(index, Symbol) or fn.interval(test.poly)[0] >= 0:
        return False
    powers = test.poly.powers_of(index)
    if powers is None or len(powers) != 2 or powers[0].depth >= frame.depth:
        return False
    return (powers[1].as_int or 0) * direction < 0


def _geometric(
    variable: ir.Variable, start: Poly, head: Poly, end: Poly, frame: LoopFrame
) -> Geometric | None:
    ratio, atom = (in_elements(end, head) or ZERO).as_int or 0, end.as_atom
    grows = ratio > 1
    if not grows:
        if not isinstance(atom, Derived) or atom.kind not in ("floor", "truncate"):
            return None
        if atom.operands[0] != head:
            return None
        ratio = int(atom.operands[1].offset)
    assert isinstance(variable.type, IntType)
    symbol = Symbol(
        Role.GEOMETRIC, frame.depth, variable.name, variable.type.lowest, variable.type.highest
    )
    return Geometric(symbol, start, ratio, grows, getattr(atom, "kind", "") == "floor")


def _find_swaps(
    found: Recurrences,
    heads: dict[ir.Variable, Value],
    ends: dict[ir.Variable, Value],
    exits: list[State],
) -> None:
    """Pointers whose values are, after an iteration, a rearrangement of those before it."""
    own = {
        v: head.base
        for v in ends
        if isinstance(head := heads[v], Pointer) and v not in found.staying
    }
    held = {
        base
        for end in ends.values()
        if isinstance(end, Pointer)
        for base in end.base.options or (end.base,)
    }
    group = [
        variable
        for variable, base in own.items()
        if base in held
        and isinstance(end := ends[variable], Pointer)
        and set(end.base.options or (end.base,)) <= set(own.values())
    ]
    starts = _whole_bases([found.entry.values[variable] for variable in group])

    def is_rearranged(values: dict[ir.Variable, Value]) -> bool:
        bases = _whole_bases([values.get(variable) for variable in group])
        while bases and set(bases) == set(bases[0].swapped_with):
            bases = list(bases[0].swapped_from)
        return set(bases) == {own[variable] for variable in group}

    if len(set(starts)) == len(group) > 1 and is_rearranged(ends):
        found.swapped = group
        found.leaves_swapped = all(is_rearranged(state.values) for state in exits)


def _whole_bases(values: list[Value]) -> list[Base]:
    return [
        v.base for v in values if isinstance(v, Pointer) and v.offset == ZERO and v.base.targets
    ]
