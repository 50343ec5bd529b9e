"""Executing a function again, in hope, for the loops at one depth.

    for (i = 0; i < s->n; i++) { assert(k[i] >= 0); s->x[i] = 0; }

In those loops a check that would end the program is taken to pass, and a store of numbers is taken
to change no value that is followed. Each hope becomes a premise, and none outlives its loop.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import lru_cache

from loopfeat.analysis.access_info import Access, Guard, LoopFrame
from loopfeat.analysis.addresses import Base, Origin, Pointer, Selection, Value
from loopfeat.analysis.library import LibraryFunction, PointerFlow, SideEffect, never_returns
from loopfeat.analysis.pointers.graph import Kind, Target
from loopfeat.analysis.summaries.effects import EffectAnalysis, Effects, Part, filled_by
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.analysis.summaries.indices import redeclared
from loopfeat.analysis.symbolic.inductions import Recurrences
from loopfeat.analysis.symbolic.loops import Executor
from loopfeat.analysis.symbolic.machine import Purpose
from loopfeat.declaring import frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.walk import children, walk, without_conversions, written_places
from loopfeat.polyhedra.terms import FALSE, TRUE, ZERO, Cond, Poly

_PATHS = (ir.Load, ir.Named, ir.Member, ir.Pointee, ir.Element, ir.Constant, ir.Convert)
_DIVERTING = (ir.Goto, ir.Break, ir.Continue, ir.Return, ir.Label, ir.Case, ir.Unreadable)
_MOST_WRAPPERS = 3


@frozen_value
class Spelling:
    """C that has this value just before a loop. It is safe if evaluating it there cannot fault."""

    text: str
    type: types.Type
    value: Value
    is_safe: bool = True


@frozen_value
class Check:
    """A branch that ends the program. `callee` holds it, if the loop's own function does not."""

    span: Span
    is_assertion: bool
    callee: ir.Function | None


def holds_reals(place: ir.Place) -> bool:
    """A static is left out, as its first value is trusted until a store to it is seen."""
    is_real = isinstance(place.type, (types.FloatType, types.ComplexType))
    return is_real and not (isinstance(place, ir.Named) and place.variable.outlives_call)


def holds_numbers(place: ir.Place) -> bool:
    is_integer = isinstance(place.type, types.IntType) and isinstance(place, ir.Pointee)
    return is_integer or holds_reals(place)


Hope = Callable[[ir.Place], bool]


@lru_cache(maxsize=2)
def _effects_with(facts: ProgramFacts, hope: Hope) -> EffectAnalysis:
    return EffectAnalysis(facts.points_to, ignores=hope)


class HopefulExecutor(Executor):
    def __init__(self, facts: ProgramFacts, function: ir.Function, depth: int, hope: Hope) -> None:
        super().__init__(facts, function, Purpose.FUNCTION)
        self.hoped_depth, self.hope = depth, hope
        # The stores that were taken to change nothing, and the calls of `free` among them.
        self.ignored: set[Access] = set()
        self.freed: set[Access] = set()
        self._is_ignoring = False
        self.spellings: dict[ir.Loop, list[Spelling]] = {}
        self.checks: dict[LoopFrame, list[Check]] = defaultdict(list)
        self._hoped_effects: dict[Effects, Effects] = {}
        self._dereferenced: dict[Base, list[Guard]] = defaultdict(list)
        self._unsure_loads: list[Base | None] = []

    @property
    def _is_hoping(self) -> bool:
        return self.depth >= self.hoped_depth

    def loop(self, node: ir.Loop) -> None:
        is_own = self.depth == self.hoped_depth - 1
        if is_own and self.is_recording and not self.calls:
            self.spellings[node] = self._spellings(node)
        tables = dict(self.row_tables)
        super().loop(node)
        self.row_tables = tables if is_own else self.row_tables

    def _open(self, node: ir.Loop) -> Recurrences:
        found = super()._open(node)
        frame, effects = found.frame, found.effects
        if frame.depth >= self.hoped_depth:
            self._hoped_effects[effects] = _effects_with(self.facts, self.hope).of_loop(node)
            # An exit that is no such check is still noted, and stands in the way.
            frame.may_leave_early = (
                bool(frame.exits) or SideEffect.UNREADABLE in effects.side_effects
            )
            frame.may_be_cut_short = frame.may_leave_early or effects.clobbers_all
        return found

    def _leave(self, found: Recurrences, count: Poly | None) -> None:
        super()._leave(found, None if found.frame.depth == self.hoped_depth else count)

    def invalidate_all(self, effects: Effects) -> None:
        hoped = self._hoped_effects.get(effects, effects)
        super().invalidate_all(hoped if self._is_hoping else effects)

    def invalidate(self, targets: Collection[Target], part: Part) -> None:
        if self._is_hoping:
            reals = [target for target in targets if _is_real_local(target)]
            for target in reals:
                self.state.values.pop(target.origin, None)  # type: ignore[call-overload]
            targets = [target for target in targets if target not in reals]
        if targets and not self._is_ignoring:
            super().invalidate(targets, part)

    def record(
        self, span: Span, is_write: bool, address: Pointer, width: Poly | None, is_memory: bool
    ) -> Access | None:
        access = super().record(span, is_write, address, width, is_memory)
        if (
            access
            and is_write
            and (self._is_ignoring or any(map(_is_real_local, address.base.targets)))
        ):
            self.ignored.add(access)
        return access

    def store(self, place: ir.Place, address: Pointer, value: Value) -> None:
        is_hoped = self._is_hoping and self.hope(place)
        self._is_ignoring = is_hoped and not self._scalar_at(place, address)
        super().store(place, address, value)
        self._is_ignoring = False

    def _library_call(
        self, node: ir.Call, name: str, entry: LibraryFunction, arguments: list[Value]
    ) -> Value:
        block = arguments[0] if self._is_hoping and arguments else None
        is_row = isinstance(block, Pointer) and block.base.origin is Origin.LOADED
        if isinstance(block, Pointer) and is_row and entry.pointer_flow is PointerFlow.FREES:
            if access := self.record(node.span, True, block, None, is_memory=False):
                access.is_certain = False
                self.freed.add(access)
            return None
        filled = filled_by(node, entry)
        self._is_ignoring = self._is_hoping and filled is not None and self.hope(filled)
        result = super()._library_call(node, name, entry, arguments)
        self._is_ignoring = False
        return result

    def branch(
        self, condition: Cond, arms: tuple[ir.Node | None, ir.Node | None], as_truth: bool = False
    ) -> list[Value | Cond]:
        ends = [_last_exit(arm) if self._is_hoping and not as_truth else None for arm in arms]
        if ends.count(None) != 1:
            return super().branch(condition, arms, as_truth)
        call = ends[0] or ends[1]
        assert call is not None and call.function is not None and self.frame is not None
        is_assertion = "assert" in call.function.name
        for frame in self.frame.chain if self.is_recording else ():
            callee = self.function if self.calls else None
            self.checks[frame].append(Check(call.span, is_assertion, callee))
        rest = (None, arms[1]) if ends[0] else (arms[0], None)
        return super().branch(FALSE if ends[0] else TRUE, rest)

    def _touch(
        self, place: ir.Place, address: Pointer, is_write: bool, scalar: ir.Variable | None
    ) -> Access | None:
        is_first = all(isinstance(step, Selection) or step.index == ZERO for step in address.path)
        if self.is_recording and is_first:
            self._dereferenced[address.base].append(self.state.guard)
        elif not self.is_recording and not (is_first and address.base.origin is Origin.VARIABLE):
            self._unsure_loads.append(address.base if is_first else None)
        return super()._touch(place, address, is_write, scalar)

    def _spellings(self, node: ir.Loop) -> list[Spelling]:
        """Those that the loop itself uses come first."""
        inside = list(walk(node))
        changed = {getattr(p, "variable", None) for part in inside for p in written_places(part)}
        guard, in_header = self.state.guard, _always_evaluated(node)
        sure = {
            base
            for base, guards in self._dereferenced.items()
            if any(guard[: len(earlier)] == earlier for earlier in guards)
        }
        found: dict[str, Spelling] = {}
        taken = redeclared(node.span)
        with self.trial():
            for part in sorted(inside, key=lambda part: part not in in_header):
                if _is_path(part, changed, taken) and part.span.text not in found:
                    assert isinstance(part, ir.Expr)
                    self._unsure_loads = []
                    value = self.value(part)
                    is_safe = part in in_header or sure.issuperset(self._unsure_loads)
                    sure.update(filter(None, self._unsure_loads if is_safe else ()))
                    found[part.span.text] = Spelling(part.span.text, part.type, value, is_safe)
        for variable in self._visible(node):
            spelling = Spelling(variable.name, variable.type, self.state.values[variable])
            found.setdefault(variable.name, spelling)
        return list(found.values())

    def _visible(self, node: ir.Loop) -> list[ir.Variable]:
        """The locals with a value whose names surely mean them where the loop starts."""
        own = self.facts.effects.own(self.function).declared
        around = [v for v in own if v.scope and v.scope != node.span and v.scope.holds(node.span)]
        names = [variable.name for variable in (*around, *self.function.parameters)]
        taken = redeclared(self.function.body.span)
        return [
            variable
            for variable in self.state.values
            if variable in around or variable in self.function.parameters
            if names.count(variable.name) == 1 and variable.name not in taken
            if not variable.is_hidden and variable not in self.state.spared
            if "volatile" not in variable.type.qualifiers
        ]


def _is_real_local(target: Target) -> bool:
    variable = target.origin
    if target.kind is not Kind.VARIABLE or not isinstance(variable, ir.Variable):
        return False
    return isinstance(variable.type, types.FloatType) and not variable.outlives_call


def _is_path(node: ir.Node, changed: set[ir.Variable | None], taken: set[str]) -> bool:
    """A name, or members and elements of one, that can be written before the loop as well."""
    is_array = isinstance(node, ir.AddressOf) and isinstance(node.place.type, types.ArrayType)
    if not (is_array or isinstance(node, ir.Load)):
        return False
    assert isinstance(node, (ir.Load, ir.AddressOf))
    parts = list(walk(node.place))
    variables = [part.variable for part in parts if isinstance(part, ir.Named)]
    return (
        isinstance(node.type, (types.IntType, types.PointerType))
        and node.span.tokens[0].value not in ("&", "(")
        and all(isinstance(part, _PATHS) and not part.span.would_expand_again for part in parts)
        and not any(v in changed or v.is_hidden or v.name in taken for v in variables)
    )


def _always_evaluated(loop: ir.Loop) -> set[ir.Node]:
    found: list[ir.Node | None] = [loop.initialiser, None if loop.kind == "do" else loop.test]
    for node in found:
        if node is not None and not isinstance(node, ir.StatementExpr):
            found += children(node)[: 1 if isinstance(node, (ir.Logical, ir.Conditional)) else None]
    return set(filter(None, found))


def _last_exit(node: ir.Node | None, wrappers: int = 0) -> ir.Call | None:
    """The call that ends the program, if the code is sure to come to it."""
    last = node
    while isinstance(last, (ir.Block, ir.Once, ir.Evaluate, ir.Comma)) and children(last):
        last = children(last)[-1]
    call = without_conversions(last) if isinstance(last, ir.Expr) else None
    if not isinstance(call, ir.Call) or call.function is None or "jmp" in call.function.name:
        return None
    callee = call.function.definition
    ends = never_returns(call.function) or (
        callee and wrappers < _MOST_WRAPPERS and _last_exit(callee.body, wrappers + 1)
    )
    return call if ends and not any(isinstance(part, _DIVERTING) for part in walk(node)) else None
