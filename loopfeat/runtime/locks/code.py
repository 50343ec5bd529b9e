"""The functions of all the program's files together, and the calls among them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.walk import children, walk
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.placement import is_obeyed
from loopfeat.runtime.locks.operations import Operation, operation_of


class Code:
    def __init__(self, harness: Harness) -> None:
        self.harness, self.translations = harness, harness.program.translations
        self._cflags = {
            function: harness.builder.cflags_of(translation.entry)
            for translation in self.translations
            for function in translation.unit.functions
            if not function.span.file.is_system
        }
        self.functions = list(self._cflags)
        self._exported = {f.name: f for f in self.functions if not f.callable.is_static}
        self.defined = {function.name for function in self.functions}
        self.parents: dict[ir.Node, ir.Node] = {}
        self.function_of: dict[ir.Node, ir.Function] = {}
        for function in self.functions:
            for node in walk(function.body):
                self.function_of[node] = function
                self.parents |= dict.fromkeys(children(node), node)
        self.calls = [node for node in self.function_of if isinstance(node, ir.Call)]

    def definition(self, function: ir.Callable | None) -> ir.Function | None:
        if function is None:
            return None
        if function.definition in self._cflags:
            return function.definition
        return None if function.is_static else self._exported.get(function.name)

    def operation(self, node: ir.Node) -> Operation | None:
        return operation_of(node, self.defined) if isinstance(node, ir.Call) else None

    def directives(self, node: ir.Node) -> list[Pragma]:
        """The OpenMP directives that the compiler obeys."""
        if not isinstance(node, ir.Loop | ir.Directed):
            return []
        cflags = self._cflags[self.function_of[node]]
        return [p for p in node.pragmas if p.family == "omp" and is_obeyed(p, cflags)]

    def starts_threads(self, node: ir.Node) -> bool:
        words = ("parallel", "task", "taskloop", "teams", "target")
        return any(pragma.starts("omp", *words) for pragma in self.directives(node))

    def around(self, node: ir.Node) -> Iterator[ir.Node]:
        """Innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    @cached_property
    def static_values(self) -> list[ir.Node]:
        return list(walk(*[v.initialiser for t in self.translations for v in t.unit.statics]))

    @cached_property
    def callers(self) -> Mapping[ir.Function, list[ir.Call]]:
        callers: dict[ir.Function, list[ir.Call]] = {function: [] for function in self.functions}
        for call in self.calls:
            if callee := self.definition(call.function):
                callers[callee].append(call)
        return callers

    @cached_property
    def pointed_at(self) -> list[ir.Callable]:
        """The functions that are named other than to be called."""
        callees = {call.callee for call in self.calls}
        nodes = (*self.function_of, *self.static_values)
        return [n.function for n in nodes if isinstance(n, ir.FunctionAddress) and n not in callees]

    @cached_property
    def callbacks(self) -> list[ir.Function]:
        """Those that anything may call at any time, as a thread's own function is."""
        hooks = [f for f in self.functions if {"constructor", "destructor"} & f.callable.attributes]
        return list(dict.fromkeys([*filter(None, map(self.definition, self.pointed_at)), *hooks]))

    def reached(
        self, roots: Iterable[ir.Node], without: Iterable[ir.Node] = ()
    ) -> Iterator[ir.Node]:
        """All in these, and in what they call by name."""
        stack, skipped = list(roots), set(without)
        while stack:
            node = stack.pop()
            if node not in skipped:
                skipped.add(node)
                yield node
                stack += children(node)
                if isinstance(node, ir.Call) and (callee := self.definition(node.function)):
                    stack.append(callee.body)
