"""Executing calls.

    for (i...) scale(&a[i*n], n);   // the stores in `scale` are at i*n + j, in this loop

A visible callee is followed, with the caller's own addresses. One that is recursive or too large
is stood in for by its summary, which touches whole objects. Unseen code may do anything.
"""

from math import inf

from loopfeat import limits
from loopfeat.analysis.access_info import CallSite, HiddenWork
from loopfeat.analysis.addresses import Base, Origin, Pointer, Value
from loopfeat.analysis.library import (
    LibraryFunction,
    PointerFlow,
    Result,
    SideEffect,
    declared_pure,
    library_function,
    library_name,
    never_returns,
    returns_twice,
)
from loopfeat.analysis.pointers.graph import ANYTHING, BEHIND_POINTERS, Targets
from loopfeat.analysis.summaries.effects import Effects
from loopfeat.analysis.symbolic import integers
from loopfeat.analysis.symbolic.machine import Purpose
from loopfeat.analysis.symbolic.statements import RETURN, Jumps, StatementExecutor
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.types import IntType, PointerType
from loopfeat.ir.walk import as_written, goes_through_memory, is_string, walk, without_conversions
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ONE, Poly

# Outside loops only a callee's result matters, and only a small one is likely to give a formula.
_SMALL_CALLEE = 60
_EXIT = "exit"


class CallExecutor(StatementExecutor):
    followed_nodes = 0

    def call(self, node: ir.Call) -> Value:
        known = self.value(node.callee)
        function = known if isinstance(known, ir.Callable) else self.facts.effects.callee(node)
        if node.function is None:
            # Which function a pointer holds decides what runs, as a branch does.
            self.info.kept_for_branches |= self.kept_past_stores
        arguments = [self.value(argument) for argument in node.arguments]
        name = function.name if function else node.callee.span.text
        result: Value = None
        if function is not None and function.definition is not None:
            result = self._visible_call(node, function.definition, arguments)
        elif comparison := self.facts.effects.comparison_of(node):
            self._sort_or_search(node, name, comparison, arguments)
        elif entry := library_function(function):
            result = self._library_call(node, name, entry, arguments)
        elif function is not None and declared_pure(function):
            if "const" not in function.attributes:
                self._touch_unseen(node, self.facts.effects.read_by_pure_call(node), is_write=False)
        elif not never_returns(function):
            self.note(SideEffect.UNKNOWN_CALL, node.span, name, may_be_pure=_may_be_pure(node))
            self.note_unseen_accesses()
            self.invalidate([ANYTHING], None)
        if returns_twice(function):
            self.jumps.repeats_until = self.function.span.last
            self.jumps.log.append(node)
            self.arrive_from_anywhere(node, node.span)
        if never_returns(function):
            self.note(SideEffect.EXIT, node.span, name)
            self.jump(_EXIT)
        if self.points_to.freshness.is_allocation(node):
            targets = self.points_to.of_value(node)
            return Pointer(Base(Origin.FRESH, f"{name}()", targets, self.depth, ties=self.ties))
        if result is None and types.may_hold_pointer(node.type):
            return self.as_pointer(None, node)
        return result

    def _visible_call(self, node: ir.Call, function: ir.Function, arguments: list[Value]) -> Value:
        if self.is_recording and not self.calls:
            self.info.call_sites.append(CallSite(node, function, tuple(arguments)))
        summary = self.facts.effects.of_function(function)
        if self._should_follow(node, function, summary):
            self.followed_nodes += self.facts.effects.own(function).nodes
            return self._follow(node, function, arguments)
        self.info.skipped.add(function)
        effects = self.facts.effects.of_call(node, function)
        if self.frame is not None:
            self.frame.skips_callee |= self.is_recording
            if effects.clobbers_all:
                self.note_unseen_accesses()
            for side_effect in sorted(effects.side_effects, key=lambda effect: effect.name):
                self.note(side_effect, node.span, function.name)
            self._touch_unseen(node, frozenset(effects.reads), is_write=False)
            self._touch_unseen(
                node, frozenset(target for target, _ in effects.writes), is_write=True
            )
            is_bounded = not summary.has_loop and not summary.is_recursive
            if not is_bounded or effects.reads or effects.writes:
                self._note_work(node, function.name, ONE if is_bounded else None)
        self.invalidate_all(effects)
        return None

    def _should_follow(self, node: ir.Call, function: ir.Function, summary: Effects) -> bool:
        running = [self.info.function, *[callee for _, callee in self.names.callees]]
        if summary.is_recursive or function in running:
            return False
        # A nested function may be using these locals, as they are in another call.
        if any(
            v.is_captured
            for v in (*function.parameters, *self.facts.effects.own(function).declared)
        ):
            return False
        is_spent = self.followed_nodes > limits.FOLLOWED_NODES_PER_FUNCTION
        if is_spent or self.depth > limits.NEST_DEPTH:
            return False
        if self.purpose is Purpose.WHOLE_PROGRAM:
            return True
        if self.frame is not None:
            # A callee that calls unseen code settles the verdict, and is followed only for sizes.
            return summary.nodes <= (
                limits.OPEN_CALLEE_NODES if summary.clobbers_all else limits.CALLEE_NODES
            )
        gives_formula = isinstance(node.type, (IntType, PointerType)) and not summary.has_loop
        return gives_formula and summary.nodes <= _SMALL_CALLEE and not summary.side_effects

    def _follow(self, node: ir.Call, function: ir.Function, arguments: list[Value]) -> Value:
        caller = self.function, self.calls, self.jumps
        result = ir.Variable(
            function.name, function.callable.type.returns, ir.Storage.AUTOMATIC, is_hidden=True
        )
        self.results[result] = node
        may_repeat = node.span.first <= self.jumps.repeats_until
        self.function, self.calls = function, (*self.calls, node)
        self.names.callees.append((node, function))
        self.jumps = Jumps(result=result, repeats_until=function.span.last if may_repeat else -1)
        for position, parameter in enumerate(function.parameters):
            value = None
            if position < len(arguments):
                value = self.converted(
                    arguments[position], node.arguments[position].type, parameter.type
                )
            self.allocate(parameter, self.depth)
            self.initialise(ir.Named(parameter.type, function.span, parameter), value, True)
        with self.landing(RETURN):
            self.statement(function.body)
            # Gotos have all landed by now, so only an exit can change the caller's guard.
            self.jumps.log[:] = [target for target in self.jumps.log if target == _EXIT]
        exits = self.jumps.log
        self.function, self.calls, self.jumps = caller
        self.names.callees.pop()
        self.jumps.log += exits[:1]
        for local in (*function.parameters, *self.facts.effects.own(function).declared):
            self.state.values.pop(local, None)
            self.state.definitions.pop(local, None)
        return self.converted(self.state.values.pop(result, None), result.type, node.type)

    def _touch_unseen(self, node: ir.Call, targets: Targets, is_write: bool) -> None:
        if targets and self.frame is not None:
            address = self.unknown_pointer(f"what {node.callee.span.text}() touches", targets)
            if access := self.record(node.span, is_write, address, None, is_memory=False):
                access.is_certain = False

    def _note_work(self, node: ir.Call, name: str, amount: Poly | None) -> None:
        if self.frame is not None and self.is_recording:
            for frame in self.frame.chain:
                frame.hidden_work.append(
                    HiddenWork(node, name, amount, bool(library_name(node)), self.frame)
                )

    def _library_call(
        self, node: ir.Call, name: str, entry: LibraryFunction, arguments: list[Value]
    ) -> Value:
        # A function that the library keeps may be the handler of a conversion.
        only_formats = entry.only_formats(node) and ANYTHING not in self.points_to.kept_by_library
        if entry.side_effect not in (None, SideEffect.EXIT) and not only_formats:
            self.note(entry.side_effect, node.span, name, self._loops_spared(entry, arguments))
        if entry.side_effect is SideEffect.UNKNOWN_CALL:
            self.invalidate([ANYTHING], None)
        elif entry.has_state and (kept := self.points_to.kept_by_library):
            self.invalidate(kept, None)
        if errno := self.points_to.errno:
            self.invalidate(errno, None)
        has_length = entry.length is not None and entry.length < len(arguments)
        length = arguments[entry.length or 0] if has_length else None
        length = self._length(entry, length) if isinstance(length, Poly) else None
        reads = [position for position in entry.reads if position < len(arguments)]
        reads += range((entry.format_at or 0) + 1, len(arguments)) if only_formats else ()
        touched = [(p, False) for p in reads] + [(p, True) for p in entry.written(node)]
        # Code that is not visible may change the locale, and with it a result.
        seen: list[object] = [name, self.versions.read([BEHIND_POINTERS], None, self.depth)]
        if any(entry.hides_access(node, position) for position in range(len(arguments))):
            self.note_unseen_accesses()
        for position, is_write in touched:
            argument = node.arguments[position]
            if not any(
                types.may_hold_pointer(each.type) for each in (argument, as_written(argument))
            ):
                continue
            address = self.as_pointer(arguments[position], argument)
            seen.append(self.versions.read(address.base.targets, None, self.depth))
            width = None if only_formats and not is_write else length
            is_one = entry.touches_one or (
                is_write and entry.pointer_flow is PointerFlow.END_POINTER
            )
            if is_one and isinstance(argument.type, PointerType):
                is_typed = not isinstance(argument.type.target, types.VoidType)
                width = self.size_of(argument.type.target) if is_typed else None
            is_io = entry.side_effect is SideEffect.INPUT_OUTPUT
            is_buffer = is_io and position in entry.reads + entry.writes
            if (entry.side_effect is None or is_buffer or only_formats) and address.base.targets:
                is_memory = not is_string(argument)
                if access := self.record(node.span, is_write, address, width, is_memory):
                    access.is_certain = not entry.may_stop_short
            if is_write:
                self.invalidate(address.base.targets, None)
        if touched and entry.side_effect is None and not entry.touches_one:
            self._note_work(node, name.removeprefix("__builtin_"), length)
        return self._library_result(node, entry, arguments, seen)

    def _loops_spared(self, entry: LibraryFunction, arguments: list[Value]) -> int:
        """Allocating orders no iterations, and nor does freeing what the iteration allocated."""
        if entry.pointer_flow is PointerFlow.ALLOCATES:
            return self.depth
        block = arguments[0] if arguments else None
        frees = entry.pointer_flow in (PointerFlow.FREES, PointerFlow.REALLOCATES)
        if not frees or not isinstance(block, Pointer):
            return 0
        bases = [base for base in block.base.options or (block.base,) if base.targets]
        depths = [base.depth if base.origin is Origin.FRESH else 0 for base in bases]
        return min(depths, default=self.depth)

    def _sort_or_search(
        self, node: ir.Call, name: str, comparison: ir.Function, arguments: list[Value]
    ) -> None:
        *pointers, count, size, _ = arguments
        *keys, array = map(self.as_pointer, pointers, node.arguments)
        width = None
        if isinstance(count, Poly) and isinstance(size, Poly):
            width = self.offset(count) * self.offset(size)
        is_inside = isinstance(size, Poly) and _reach_of(comparison) <= (size.as_int or 0)
        touched = [
            (array, width, False) if is_inside else (self.somewhere_in(array), None, False),
            *[(self.somewhere_in(key), None, False) for key in keys],
        ]
        for address, extent, is_write in touched if keys else [*touched, (array, width, True)]:
            if access := self.record(node.span, is_write, address, extent, is_memory=True):
                access.is_certain = False
        self._touch_unseen(node, self.facts.effects.read_beside_arguments(comparison), False)
        if not keys:
            self.invalidate(array.base.targets, None)
        self.info.skipped.add(comparison)
        self.note_unseen_accesses()
        self._note_work(node, name, None)

    def _length(self, entry: LibraryFunction, passed: Poly) -> Poly:
        """A negative length would be out of bounds, but a negative limit is no limit at all."""
        plain = self.offset(passed)
        is_sure = not entry.may_stop_short or solver.proves(self.known, fn.at_least(plain, 0))
        return plain if is_sure else passed

    def _library_result(
        self, node: ir.Call, entry: LibraryFunction, arguments: list[Value], seen: list[object]
    ) -> Value:
        first = arguments[0] if arguments else None
        gives_first = entry.returns_into == 0 and isinstance(node.type, PointerType)
        if isinstance(first, Pointer) and first.base.targets and gives_first:
            return first if entry.result is Result.FIRST_ARGUMENT else self.somewhere_in(first)
        if isinstance(first, Poly) and entry.result is Result.ABS and _keeps_signed_type(node):
            return integers.magnitude(first, node.type, self.known)
        known = [value for value in arguments if isinstance(value, (Poly, Pointer))]
        if not entry.is_pure or not isinstance(node.type, IntType) or len(known) < len(arguments):
            return None
        # A pure function gives the same result for the same arguments and the same memory.
        key = (*seen, *[(v.base, v.offset) if isinstance(v, Pointer) else v for v in known])
        if key not in self.remembered:
            depth = max([getattr(part, "depth", 0) for part in (*seen, *known)])
            self.remembered[key] = self.spelled_integer(node.type, depth, node.span)
        for pointer in known if self.is_recording else ():
            if isinstance(pointer, Pointer):
                self.check_reload((key, pointer.base), pointer.base)
        return self.remembered[key]


def _keeps_signed_type(call: ir.Call) -> bool:
    """With no prototype, nothing has converted the argument."""
    return (
        isinstance(call.type, IntType) and call.type.signed and call.arguments[0].type == call.type
    )


def _may_be_pure(call: ir.Call) -> bool:
    """One that returns nothing, or takes a pointer to what it may change, is there to write."""
    targets = [getattr(argument.type, "target", None) for argument in call.arguments]
    is_read_only = all(target is None or "const" in target.qualifiers for target in targets)
    return call.function is not None and is_read_only and not isinstance(call.type, types.VoidType)


def _reach_of(comparison: ir.Function) -> float:
    """The most bytes that it reads at an argument. A search may read the next element too."""
    reach: float = 0
    for node in walk(comparison.body):
        is_pointer = isinstance(node, ir.Expr) and isinstance(node.type, PointerType)
        if isinstance(node, ir.Pointee):
            is_first = isinstance(node.index, ir.Constant) and node.index.value == 0
            reach = max(reach, (is_first and types.size_of(node.type)) or inf)
        moves = is_pointer and isinstance(node, (ir.Binary, ir.Update))
        moves |= isinstance(node, ir.AddressOf) and goes_through_memory(node.place)
        moves |= isinstance(node, ir.Member) and (node.field.may_overrun or not node.field.size)
        if moves or (isinstance(node, ir.Call) and any(map(_may_be_argument, node.arguments))):
            return inf
    return reach


def _may_be_argument(value: ir.Expr) -> bool:
    source = without_conversions(value)
    is_stored = isinstance(source, ir.Load) and goes_through_memory(source.place)
    return isinstance(value.type, PointerType) and not is_stored
