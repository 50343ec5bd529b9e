"""What some code reads and writes that another thread could see, and what else it does."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from loopfeat.analysis.library import (
    WITH_STATE,
    SideEffect,
    library_function,
    locates_errno,
    never_returns,
)
from loopfeat.analysis.summaries.effects import is_volatile
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import (
    as_written,
    is_string,
    outermost,
    walk,
    without_conversions,
    written_places,
)
from loopfeat.runtime.locks.code import Code
from loopfeat.runtime.locks.operations import Action
from loopfeat.runtime.locks.sharing.cells import (
    ANYTHING,
    LIBRARY,
    Cell,
    cell_behind,
    cell_of,
    pointer_variable,
)
from loopfeat.runtime.locks.sharing.privacy import Privacy

# These touch nothing that threads share, and order nothing.
_HARMLESS = re.compile(
    r"(u|nano)?sleep|(sched|thrd)_yield|pthread_self|__ctype_\w+_loc"
    r"|omp_get_(thread_num|num_threads)"
)


class Use(NamedTuple):
    cell: Cell
    is_write: bool
    # What makes it, and the place that it names if it is no call.
    node: ir.Node
    place: ir.Place | None = None


@dataclass(slots=True)
class Effects:
    uses: list[Use] = field(default_factory=list)
    private_reads: set[ir.Variable] = field(default_factory=set)
    private_writes: set[ir.Variable] = field(default_factory=set)
    # Whether it locks, waits, may leave, or does what is not understood.
    is_opaque: bool = False
    # Whether it has a loop, or calls the library.
    has_work: bool = False

    @property
    def writes(self) -> list[Use]:
        return [use for use in self.uses if use.is_write]


class Scanner:
    def __init__(self, code: Code, privacy: Privacy) -> None:
        self.code, self.privacy = code, privacy

    def of_all(self, nodes: Iterable[ir.Node]) -> Effects:
        """Of just these nodes, without their children."""
        effects = Effects()
        for node in nodes:
            self._scan(node, effects)
        return effects

    def of(self, *roots: ir.Node) -> Effects:
        """With all that they call. A callee's own variables are left out."""
        own = self.of_all(walk(*roots))
        for call in walk(*roots):
            if isinstance(call, ir.Call) and (callee := self.code.definition(call.function)):
                self._include(call, callee, own)
        return own

    def _include(self, call: ir.Call, callee: ir.Function, into: Effects) -> None:
        inner = self.of_all(self.code.reached([callee.body]))
        lent = {}
        # In a recursion a parameter has other values too.
        if not any(
            self.code.definition(n.function) is callee
            for n in self.code.reached([callee.body])
            if isinstance(n, ir.Call)
        ):
            lent = {
                parameter: variable
                for parameter, argument in zip(callee.parameters, call.arguments, strict=False)
                if (variable := self._private_behind(argument))
            }
        into.uses += [u for u in inner.uses if not (u.place and pointer_variable(u.place) in lent)]
        into.private_reads |= {v for v in inner.private_reads if v.outlives_call}
        into.private_writes |= {v for v in inner.private_writes if v.outlives_call}
        into.is_opaque |= inner.is_opaque
        into.has_work |= inner.has_work

    def _private_behind(self, pointer: ir.Expr) -> ir.Variable | None:
        address = without_conversions(pointer)
        whole = outermost(address.place) if isinstance(address, ir.AddressOf) else None
        if isinstance(whole, ir.Named) and self.privacy.is_private(whole.variable, pointer):
            return whole.variable
        return None

    def _scan(self, node: ir.Node, effects: Effects) -> None:
        if isinstance(node, ir.Load | ir.Update):
            self._touch(node, node.place, False, effects)
        for place in written_places(node):
            self._touch(node, place, True, effects)
        if isinstance(node, ir.Call) and not self.code.definition(node.function):
            self._call(node, effects)
        elif isinstance(node, ir.Call):
            lent = set(filter(None, map(self._private_behind, node.arguments)))
            effects.private_reads |= lent
            effects.private_writes |= lent
        elif isinstance(node, ir.Assembly | ir.Unreadable | ir.UnderUnreadable):
            effects.uses.append(Use(ANYTHING, True, node))
            effects.is_opaque = True
        effects.has_work |= isinstance(node, ir.Loop)
        effects.is_opaque |= bool(self.code.directives(node))

    def _touch(self, node: ir.Node, place: ir.Place, is_write: bool, effects: Effects) -> None:
        whole = outermost(place)
        if isinstance(whole, ir.Temporary) or (
            isinstance(node, ir.Declare) and node.place.variable.outlives_call
        ):
            return
        if isinstance(whole, ir.Named) and self.privacy.is_private(whole.variable, node):
            (effects.private_writes if is_write else effects.private_reads).add(whole.variable)
            return
        if isinstance(whole, ir.Pointee) and (variable := self._private_behind(whole.pointer)):
            (effects.private_writes if is_write else effects.private_reads).add(variable)
            return
        effects.uses.append(Use(cell_of(place), is_write, node, place))
        effects.is_opaque |= is_volatile(place)

    def _call(self, call: ir.Call, effects: Effects) -> None:
        function, entry = call.function, library_function(call.function)
        effects.has_work = True
        if function and _HARMLESS.fullmatch(function.name):
            effects.uses += self._behind(call, call.arguments[:1], False, effects)
            effects.uses += self._behind(call, call.arguments[1:], True, effects)
            return
        effects.uses += _library_buffer(call)
        if operation := self.code.operation(call):
            effects.is_opaque = True
            if operation.action is Action.JOIN_THREAD:
                effects.uses += self._behind(call, call.arguments[1:], True, effects)
            elif operation.action is Action.START_THREAD:
                effects.uses += self._behind(call, call.arguments[:1], True, effects)
        elif entry and entry.side_effect not in (SideEffect.UNKNOWN_CALL, SideEffect.VOLATILE):
            written = [call.arguments[position] for position in entry.written(call)]
            is_freed = entry.pointer_flow and entry.side_effect is SideEffect.ALLOCATION
            written += call.arguments[:1] if is_freed else ()
            effects.uses += self._behind(call, written, True, effects)
            effects.uses += self._behind(call, call.arguments, False, effects)
            effects.uses += [Use(LIBRARY, True, call)] * (entry.side_effect in WITH_STATE)
            effects.is_opaque |= never_returns(function)
        elif function and (function.is_system or entry or function.name.startswith("__builtin_")):
            effects.is_opaque = True
            if not locates_errno(call):
                effects.uses += self._behind(call, call.arguments, True, effects, is_deep=True)
        else:
            # A pointer may lead to any function of the program, and those count for all threads.
            is_unseen = function is not None or any(
                not self.code.definition(f) and not f.is_system for f in self.code.pointed_at
            )
            effects.uses += [Use(ANYTHING, True, call)] * is_unseen
            effects.uses += (
                [] if is_unseen else list(self._behind(call, call.arguments, True, effects))
            )
            effects.is_opaque = True

    def _behind(
        self,
        call: ir.Call,
        arguments: Iterable[ir.Expr],
        is_write: bool,
        effects: Effects,
        is_deep: bool = False,
    ) -> Iterator[Use]:
        for argument in arguments:
            target = getattr(as_written(argument).type, "target", None)
            if (
                target is None
                or is_string(argument)
                or isinstance(without_conversions(argument), ir.Constant)
            ):
                continue
            if isinstance(target, types.FunctionType) or _is_handle(call, target):
                continue
            if variable := self._private_behind(argument):
                (effects.private_writes if is_write else effects.private_reads).add(variable)
            else:
                yield Use(cell_behind(argument), is_write, call)
            if is_deep and types.may_hold_pointer(target):
                yield Use(Cell(), is_write, call)


def _library_buffer(call: ir.Call) -> list[Use]:
    """A function such as `localtime` may fill the same object at each call."""
    target, entry = getattr(call.type, "target", None), library_function(call.function)
    is_library = call.function is not None and call.function.is_system
    if not is_library or target is None or locates_errno(call) or _is_handle(call, target):
        return []
    if entry and (entry.returns_fresh or entry.returns_into is not None):
        return []
    return [Use(Cell(), True, call)]


def _is_handle(call: ir.Call, target: types.Type) -> bool:
    """Whether it is the library's own object, such as a stream, a barrier or a condition."""
    if not isinstance(target, types.RecordType):
        return False
    name = call.function.name if call.function else ""
    return "FILE" in target.record.tag or (
        name.startswith(("pthread_", "cnd_", "sem_")) and target.record.is_union
    )
