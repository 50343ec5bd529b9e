"""Naming local arrays and heap blocks, and showing the compiler's probes what they would skip."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass

from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.walk import outermost, walk, without_conversions, written_places
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.calls import library_name
from loopfeat.runtime.instrument.jumps import Jumps
from loopfeat.runtime.instrument.probes import Probes
from loopfeat.runtime.instrument.tokens import balanced

ALLOCATORS = ("malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign")
# A compiler may keep anything smaller in registers, which taking its address would prevent.
_REGISTER_BYTES = 64
_COPYING = ("private", "firstprivate", "lastprivate", "reduction")
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


@dataclass(frozen=True, slots=True)
class Array:
    """`name` is what the source calls it, and `where` tells it from its namesakes."""

    name: str
    where: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.where})" if self.where else self.name

    def answers_to(self, asked: str) -> bool:
        """`s->rows[i]` answers to `s->rows` and to `rows` too."""
        whole = re.sub(r"\[.*\]$", "", self.name)
        return asked in (str(self), self.name, whole, re.split(r"->|\.|\*", whole)[-1])


class Arrays(list[Array]):
    """The simulator knows each by its place here."""

    def __init__(self) -> None:
        super().__init__([Array("(other)")])
        self._numbers: dict[Array, int] = {}

    def number_of(self, array: Array) -> int:
        if array not in self._numbers:
            self._numbers[array] = len(self)
            self.append(array)
        return self._numbers[array]


def place_text(span: Span) -> str:
    return f"{os.path.basename(span.file.name)}:{span.line}"


class ArrayProbes(Probes):
    def __init__(
        self, function: ir.Function, edits: Edits, arrays: Arrays, defined: Collection[str]
    ) -> None:
        self.function, self.edits, self.arrays, self.defined = function, edits, arrays, defined
        self.jumps = Jumps(function)
        nodes = list(walk(function.body))
        self.starts_threads = any(map(_starts_threads, nodes))
        self.indexed = {
            root.variable
            for node in nodes
            if isinstance(node, ir.Element)
            and not isinstance(without_conversions(node.index), ir.Constant)
            and isinstance(root := outermost(node), ir.Named)
        }
        directed = [node for node in nodes if isinstance(node, ir.Loop | ir.Directed)]
        # Each thread's copy of one of these is a local, whatever the original is.
        self.copied = {
            name
            for node in directed
            for pragma in node.pragmas
            for name in pragma.listed(*_COPYING)
        }
        atomics = [n.body for n in directed if any(p.starts("omp", "atomic") for p in n.pragmas)]
        self.atomic = {
            place.variable
            for node in walk(*atomics)
            for place in written_places(node)
            if isinstance(place, ir.Named)
        }
        self.in_headers = set(walk(*[loop.initialiser for loop in function.loops]))

    def insert(self, node: ir.Node) -> None:
        if isinstance(node, ir.Named) and self._would_be_skipped(node):
            name = node.variable.name
            self.edits.wrap(node.span, f"(*(__typeof__({name}) *)__loopfeat_disguise(&", "))")
        if isinstance(node, ir.Declare) and self._deserves_name(node):
            self._name_local(node)
        if isinstance(node, ir.Assign | ir.Declare) and node.value:
            value = without_conversions(node.value)
            if isinstance(value, ir.Call) and self._may_allocate(value):
                self._name_block(value, node.place, "__loopfeat_result")
        if isinstance(node, ir.Call) and library_name(node, self.defined) == "posix_memalign":
            match without_conversions(node.arguments[0]) if node.arguments else None:
                case ir.AddressOf(place=ir.Named() as held):
                    self._name_block(node, held, f"__loopfeat_result ? 0 : {held.variable.name}")

    def _would_be_skipped(self, place: ir.Named) -> bool:
        """A race detector has no use for constants, or for what no other thread can reach."""
        variable = place.variable
        is_constant = "const" in types.innermost_element(variable.type).qualifiers
        return (
            (is_constant or not variable.outlives_call or variable.name in self.copied)
            and (_is_large(variable) or variable in self.indexed)
            and isinstance(variable.type, types.ArrayType | types.RecordType)
            and place.span.text.strip("()") == variable.name
        )

    def _deserves_name(self, declaration: ir.Declare) -> bool:
        variable = declaration.place.variable
        if variable.is_hidden or declaration in self.in_headers:
            return False
        may_be_shared = (
            self.starts_threads
            and (variable.address_taken or variable in self.indexed or variable in self.atomic)
            and not any(loop.span.holds(declaration.span) for loop in self.function.loops)
        )
        return may_be_shared or _is_large(variable)

    def _name_local(self, declaration: ir.Declare) -> None:
        variable, span = declaration.place.variable, declaration.place.span
        end, depth, tokens = span.last, 0, span.source.tokens
        while depth > 0 or tokens[end].value != ";":
            end += 1
            depth = max(0, depth + _NESTING.get(tokens[end].value, 0))
        # No jump may pass the declaration of a variable that has a cleanup.
        if not (variable.scope and self.jumps.is_closed(variable.scope._replace(first=end))):
            return
        name, number = variable.name, self.arrays.number_of(Array(variable.name, place_text(span)))
        guard = f"__loopfeat_local_{span.first}"
        self.edits.wrap(
            Span(span.source, end, end),
            "",
            f"const volatile void *{guard} __attribute__((__cleanup__(__loopfeat_end_local))); "
            f"__loopfeat_begin_local(&{guard}, &{name}, sizeof {name}, {number});",
        )

    def _may_allocate(self, call: ir.Call) -> bool:
        # A compound literal would not outlive the probe's braces.
        has_literal = any(isinstance(node, ir.Temporary) and node.value for node in walk(call))
        return (
            isinstance(call.type, types.PointerType)
            and not isinstance(call.type.target, types.FunctionType)
            and library_name(call, self.defined) in (None, *ALLOCATORS)
            and not has_literal
        )

    def _name_block(self, call: ir.Call, holder: ir.Place, address: str) -> None:
        name = holder.variable.name if isinstance(holder, ir.Named) else balanced(holder.span).text
        number = self.arrays.number_of(Array(name, place_text(call.span)))
        self.edits.wrap(
            balanced(call.span),
            "__extension__ ({ unsigned long __loopfeat_before = __loopfeat_allocations(); "
            "__auto_type __loopfeat_result =",
            f"; __loopfeat_name_block({address}, __loopfeat_before, {number}); "
            "__loopfeat_result; })",
        )


def _is_large(variable: ir.Variable) -> bool:
    is_aggregate = isinstance(variable.type, types.ArrayType | types.RecordType)
    size = types.size_of(variable.type)
    return is_aggregate and (size is None or size > _REGISTER_BYTES)


def _starts_threads(node: ir.Node) -> bool:
    if isinstance(node, ir.Call):
        return node.function is not None and node.function.name in ("pthread_create", "thrd_create")
    return isinstance(node, ir.Loop | ir.Directed) and any(
        pragma.starts("omp", "parallel") for pragma in node.pragmas
    )
