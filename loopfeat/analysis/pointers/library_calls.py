"""Where the C library's functions may put the pointers that they are given."""

from itertools import product
from math import inf

from loopfeat.analysis.library import LibraryFunction, PointerFlow, SideEffect
from loopfeat.analysis.pointers.casts import CastFlows
from loopfeat.analysis.pointers.cells import is_plain_variable
from loopfeat.analysis.pointers.graph import Kind, Node, Target
from loopfeat.analysis.pointers.places import is_table, pointer_fields
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import is_string, without_conversions


class LibraryFlows(CastFlows):
    def _library_call(self, call: ir.Call, entry: LibraryFunction, arguments: list[Node]) -> None:
        flow = entry.pointer_flow
        if flow is PointerFlow.ALLOCATES_INTO and arguments:
            self._store_in(arguments[0], None, self._holding(self._target(Kind.HEAP, call)), False)
        elif flow is PointerFlow.END_POINTER:
            for end in arguments[1:2]:
                self._store_in(end, None, arguments[0], True)
        elif flow is PointerFlow.FILLS and len(arguments) > 1:
            if not isinstance(call.arguments[1], ir.Constant):
                self._scramble(arguments[0], spares_unknown=True)
        elif entry.side_effect in (None, SideEffect.UNKNOWN_CALL):
            for source, into in product(entry.reads, entry.written(call)):
                if source < len(arguments):
                    self._copy(call, arguments, source, into)
        elif flow is not PointerFlow.VARARGS:
            # What an atomic operation stores comes back as a pointer to anything.
            if entry.side_effect is SideEffect.VOLATILE and arguments:
                self._disguise_contents(arguments[0])
                for stored in arguments[1:]:
                    self._flow(self._resolved(stored), self._disguised)
            for position in entry.written(call):
                if _may_receive_pointer(call.arguments[position]):
                    self._scramble(arguments[position], spares_unknown=True)

    def _copy(self, call: ir.Call, arguments: list[Node], source: int, into: int) -> None:
        """Bytes are copied, so each pointer among them may land in any part."""
        holders, destination = arguments[source], arguments[into]
        kinds = [_pointee_type(call.arguments[position]) for position in (source, into)]
        old, new = map(types.unqualified, kinds)
        if old != new or not types.may_hold_pointer(new) or _may_pass_member(call):
            self._scramble(destination, spares_unknown=True)
        for kind in kinds:
            if is_table(kind):
                self._store_in(destination, None, self._load_typed(holders, None, kind), True)
        for name in pointer_fields(new):
            self._show_in_field(destination, name, self._load_from(holders, name))

        def take(holder: Target) -> None:
            self._store_in(destination, None, self._nodes["all", holder], True)
            if is_plain_variable(holder):
                self._scramble(destination, spares_unknown=True)

        self._watch(self._resolved(holders), take)

    def _mingle(self, call: ir.Call, arguments: list[Node], result: Node) -> None:
        """A library function that the table lacks may return or store any pointer it can reach."""
        given = [
            (argument, node)
            for argument, node in zip(call.arguments, arguments, strict=True)
            if types.may_hold_pointer(argument.type) and not is_string(argument)
        ]
        for argument, holders in given:
            if _may_receive_pointer(argument):
                self._store_in(holders, None, self._nodes["given back"], True)
                # What takes any type may write raw bytes.
                is_builtin = call.callee.span.text.startswith("__builtin_")
                if is_builtin or argument.type == types.VOID_POINTER:
                    self._scramble(holders, spares_unknown=True)
            pointee = _pointee_type(argument)
            loaded = [self._load_typed(holders, None, pointee)] if is_table(pointee) else []
            for pointers in (holders, *loaded):
                if types.may_hold_pointer(call.type):
                    self._flow(pointers, result)
                for other, destination in given:
                    if other is not argument and _may_receive_pointer(other):
                        self._store_in(destination, None, pointers, True)


def _may_pass_member(call: ir.Call) -> bool:
    """Whether it may copy past a member whose address it is given, into the members after it."""
    last = call.arguments[-1]
    length = last.value if isinstance(last, ir.Constant) and last.value is not None else inf
    for argument in map(without_conversions, call.arguments[:2]):
        member = argument.place if isinstance(argument, ir.AddressOf) else None
        is_one = isinstance(member, ir.Member) and not isinstance(member.type, types.ArrayType)
        if member and is_one and length > (types.size_of(member.type) or 0):
            return True
    return False


def _may_receive_pointer(argument: ir.Expr) -> bool:
    declared = getattr(argument.type, "target", argument.type)
    return is_table(_pointee_type(argument)) and "const" not in declared.qualifiers


def _pointee_type(argument: ir.Expr) -> types.Type:
    type_ = without_conversions(argument).type
    return type_.target if isinstance(type_, types.PointerType) else type_
