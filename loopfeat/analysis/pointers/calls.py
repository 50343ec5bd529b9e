"""How pointers pass into and out of calls: of visible code, of allocators and of unseen code."""

from collections.abc import Sequence

from loopfeat.analysis.library import (
    LibraryFunction,
    PointerFlow,
    Result,
    SideEffect,
    declared_pure,
    library_function,
    may_be_library,
    may_point_at_counter,
    pointer_flow_of,
)
from loopfeat.analysis.pointers.graph import ANYTHING, Kind, Node, Target
from loopfeat.analysis.pointers.library_calls import LibraryFlows
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import is_string

# The attributes that make a name stand for another function.
_ALIASES = frozenset(["alias", "ifunc", "weakref"])


class CallFlows(LibraryFlows):
    def __init__(self, functions: Sequence[ir.Function]) -> None:
        super().__init__()
        self._address_taken = [f for f in functions if f.callable.address_taken]
        self._moved: set[Target] = set()

    def _enter(self, call: ir.Call, callee: Target, arguments: list[Node], returned: Node) -> None:
        function = callee.origin if isinstance(callee.origin, ir.Callable) else None
        if function and function.definition:
            self._bind(function.definition, arguments, returned)
            # It may pass these on to `vprintf`.
            extras = list(zip(call.arguments, arguments, strict=True))
            for extra, node in extras[len(function.definition.parameters) :]:
                if may_point_at_counter(extra):
                    self._flow(node, self._nodes["handed"])
            return
        if types.may_hold_pointer(call.type):
            self._add(returned, self.outside(call))
            # What cannot allocate is likely to return a part of what it is given.
            for argument in arguments if declared_pure(function) else ():
                self._flow(argument, returned)
        if (entry := library_function(function)) and entry.returns_kept:
            self._add(returned, ANYTHING)
        self._hand_over(call, arguments, function is not None and may_be_library(function))
        if callee is ANYTHING or (function and function.attributes & _ALIASES):
            for candidate in self._address_taken:
                self._bind(candidate, arguments, returned)
        if callee is ANYTHING or (function and may_be_library(function)):
            self._mingle(call, arguments, returned)
        if function and function.name == "pthread_exit" and arguments:
            self._flow(self._resolved(arguments[0]), self._nodes["given back"])
        if function and "scanf" in function.name:
            # The format `%p` reads a pointer from text.
            for node in (*arguments, self._nodes["variadic"]):
                self._scramble(node, spares_unknown=True)

    def _enter_library(
        self, call: ir.Call, entry: LibraryFunction, arguments: list[Node], returned: Node
    ) -> None:
        self._library_call(call, entry, arguments)
        if entry.returns_kept or entry.side_effect is SideEffect.UNKNOWN_CALL:
            self._hand_over(call, arguments, entry.returns_kept)
        gives_pointer = types.may_hold_pointer(call.type)
        if entry.returns_into is not None and entry.returns_into < len(arguments):
            self._flow(arguments[entry.returns_into], returned)
        elif gives_pointer and not entry.returns_fresh:
            self._add(returned, self.outside(call))
        is_exchange = entry.side_effect is SideEffect.VOLATILE and arguments
        if entry.returns_kept or (is_exchange and gives_pointer):
            self._add(returned, ANYTHING)
        if entry.result is Result.NEXT_VARARG and gives_pointer:
            self._flow(self._nodes["variadic"], returned)
            # A list may be copied or started again, and then gives one argument twice.
            self._add(returned, self.outside("a variadic argument"))

    def _hand_over(self, call: ir.Call, arguments: list[Node], may_keep: bool) -> None:
        """Unseen code may keep its arguments, and call a function among them with the others."""
        given = self._nodes["given", call]
        for argument, node in zip(call.arguments, arguments, strict=True):
            if not is_string(argument):
                self._flow(self._resolved(node), given)
        self._flow(given, self._nodes["lent"])
        if not declared_pure(call.function):
            self._flow(given, self._nodes["kept"])
        if may_keep:
            self._flow(given, self._nodes["handed"])
        if self._address_taken:
            self._call_back(given)
            self._call_back(self._behind(given))

    def _call_back(self, given: Node) -> None:
        def call(target: Target) -> None:
            named = target.origin.definition if isinstance(target.origin, ir.Callable) else None
            for function in self._address_taken if target is ANYTHING else filter(None, [named]):
                self._bind(function, [given] * len(function.parameters), self._nodes["given back"])

        self._watch(given, call)

    def _allocate(self, call: ir.Call, inner: Node, result: Node) -> None:
        """Each call of an allocator makes an object of its own, filled as the allocator's is."""
        heap = self._target(Kind.HEAP, call)
        self._add(result, heap)
        is_moved = pointer_flow_of(call) is PointerFlow.REALLOCATES

        def inherit(source: Target) -> None:
            is_own = source.kind is Kind.HEAP and source not in self._moved
            if is_moved or not is_own:
                self._moved.add(heap)
            if is_moved and source.kind is not Kind.HEAP:
                self._add(self._cell(heap, None), ANYTHING)
            if heap in self._moved:
                self._add(self._cell(heap, None), self._first_contents(source, None))
            self._heirs[source][heap] = None
            self._inherit_views(heap, source)
            for name, cell in list(self._fields[source].items()):
                self._flow(cell, self._cell(heap, name))

        self._watch(self._resolved(inner), inherit)

    def _bind(self, function: ir.Function, arguments: list[Node], result: Node) -> None:
        passed = dict(zip(function.parameters, arguments, strict=False))
        for parameter, argument in passed.items():
            self._flow(self._resolved(argument), self._nodes["in", parameter])

        for extra in arguments[len(passed) :]:
            self._flow(self._resolved(extra), self._nodes["variadic"])

        def give_back(target: Target) -> None:
            if target.kind is Kind.ARGUMENT and isinstance(target.origin, ir.Variable):
                self._flow(passed.get(target.origin) or self._nodes["in", target.origin], result)
            else:
                self._add(result, target)

        self._watch(self._nodes["returned", function], give_back)
