"""What a piece of code may run whose references the simulator does not see."""

import re
from collections import defaultdict
from collections.abc import Iterator

from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import is_string, walk
from loopfeat.runtime.cachesim.probing.library import STAND_INS
from loopfeat.runtime.cachesim.probing.plan import Probing
from loopfeat.runtime.instrument.calls import library_name

# These are instrumented, or touch nothing through their pointers.
_ACCOUNTED_FOR = re.compile(
    r"__(atomic|sync|c11_atomic)_\w+|va_\w+|__assert_fail|free|posix_memalign|assume_aligned|(dynamic_)?object_size"
)
_CLANG_WIDTHS = (1, 2, 4, 8, 16)
TASKS = "tasks on other threads"


class Unseen:
    def __init__(self, probing: Probing) -> None:
        self._probing = probing
        self._functions: dict[str, list[ir.Function]] = defaultdict(list)
        for translation in probing.program.translations:
            for function in translation.unit.functions:
                if function.name in probing.defined:
                    self._functions[function.name].append(function)
        self._direct: dict[ir.Node, tuple[set[str], set[ir.Function]]] = {}

    def within(self, statement: ir.Statement) -> set[str]:
        """With all that it calls by name."""
        found: set[str] = set()
        reached, waiting = set[ir.Function](), [statement]
        while waiting:
            own, callees = self._directly_in(waiting.pop())
            found |= own
            waiting += [callee.body for callee in callees - reached]
            reached |= callees
        return found

    def anywhere(self) -> set[str]:
        bodies = [function.body for each in self._functions.values() for function in each]
        return {name for body in bodies for name in self._directly_in(body)[0]}

    def _directly_in(self, statement: ir.Statement) -> tuple[set[str], set[ir.Function]]:
        if statement not in self._direct:
            nodes = list(walk(statement))
            called = {n.function for n in nodes if isinstance(n, ir.Call) and n.function}
            self._direct[statement] = (
                {name for node in nodes for name in self._names(node)},
                {f for callee in called for f in self._definitions(callee)},
            )
        return self._direct[statement]

    def _definitions(self, callee: ir.Callable) -> list[ir.Function]:
        namesakes = self._functions.get(callee.name, [])
        return [f for f in namesakes if f is callee.definition] or namesakes

    def _names(self, node: ir.Node) -> Iterator[str]:
        if isinstance(node, ir.Assembly) and "asm" in node.span.tokens[0].value:
            if node.inputs or node.outputs:
                yield "asm"
        elif isinstance(node, ir.Call) and (name := library_name(node, self._probing.defined)):
            takes_memory = name == "calloc" or any(
                isinstance(argument.type, types.PointerType) and not is_string(argument)
                for argument in node.arguments
            )
            if takes_memory and name not in STAND_INS and not _ACCOUNTED_FOR.fullmatch(name):
                yield name
        elif isinstance(node, ir.Loop | ir.Directed):
            # They are simulated, but count for the loops that the other thread is in.
            if any(
                pragma.family == "omp" and pragma.has("task", "taskloop") for pragma in node.pragmas
            ):
                yield TASKS
        elif self._probing.is_clang and isinstance(node, ir.Load | ir.Assign | ir.Update):
            if isinstance(node.type, types.VectorType) and node.type.size not in _CLANG_WIDTHS:
                yield "wide vectors"
            elif types.value_class(node.type) is types.ValueClass.LONG_DOUBLE:
                yield "long double"
