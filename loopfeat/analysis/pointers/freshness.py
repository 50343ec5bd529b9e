"""Which pointers are newly allocated and have no other copy."""

from collections import defaultdict
from dataclasses import field

from loopfeat.analysis.library import (
    PointerFlow,
    SideEffect,
    library_function,
    pointer_flow_of,
    returns_twice,
)
from loopfeat.declaring import entity
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import PointerType, RecordType, may_hold_pointer
from loopfeat.ir.walk import (
    children,
    loaded_variable,
    outermost,
    walk,
    without_conversions,
    written_places,
)

# The library functions of these kinds keep no pointer that they are given.
_FORGETFUL = (None, SideEffect.ALLOCATION, SideEffect.INPUT_OUTPUT, SideEffect.ENVIRONMENT)


@entity
class _Uses:
    """How one local pointer gets its values, and where they go."""

    sources: list[tuple[ir.Expr | None, ir.Loop | None]] = field(default_factory=list)
    stores: list[ir.Loop | None] = field(default_factory=list)
    is_returned: bool = False
    escapes: bool = False


class Freshness:
    def __init__(self) -> None:
        self._uses: dict[ir.Function, dict[ir.Variable, _Uses]] = {}
        self._returned: dict[ir.Function, list[ir.Expr]] = {}
        self._allocates: dict[ir.Function, bool] = {}

    def is_allocation(self, expression: ir.Expr) -> bool:
        call = without_conversions(expression)
        if not isinstance(call, ir.Call) or call.function is None:
            return False
        if entry := library_function(call.function):
            return entry.returns_fresh
        if definition := call.function.definition:
            return self._is_allocator(definition)
        return "malloc" in call.function.attributes

    def is_only_copy(self, value: ir.Expr, function: ir.Function) -> bool:
        """Whether storing this value puts a new allocation in its one and only cell."""
        if self.is_allocation(value) or (isinstance(value, ir.Constant) and value.value == 0):
            return True
        if isinstance(value, ir.Braced):
            items = [item for item in value.items if may_hold_pointer(item.type)]
            is_shared = value.has_repeats and bool(items)
            return not is_shared and all(self.is_only_copy(item, function) for item in items)
        if isinstance(value.type, RecordType):
            return self._is_moved(value)
        uses = self._fresh_local(value, function)
        # A local whose address `posix_memalign` has taken is a cell too.
        is_cell = getattr(loaded_variable(without_conversions(value)), "address_taken", False)
        if uses is None or uses.is_returned or len(uses.stores) != 1 or is_cell:
            return False
        nodes = list(walk(function.body))
        if any(isinstance(node, ir.Call) and returns_twice(node.function) for node in nodes):
            return False
        labels = [node for node in nodes if isinstance(node, ir.Label)]
        if (loop := uses.stores[0]) is None:
            return not any(
                label.target.address_taken
                or max(label.target.sources, default=0) > label.span.first
                for label in labels
            )
        source, sources_loop = uses.sources[0]
        if len(uses.sources) != 1 or source is None or sources_loop is not loop or labels:
            return False
        return (
            _always_runs(source, loop.body)
            and not any(isinstance(node, ir.Case) for node in walk(loop.body))
            and loop.body.span.holds(value.span)
            and source.span.first < value.span.first
        )

    def _is_moved(self, value: ir.Expr) -> bool:
        """A struct that is made on the spot, or that its maker returns, leaves no copy behind."""
        if isinstance(value, ir.Load):
            return isinstance(value.place, ir.Temporary)
        callee = value.function if isinstance(value, ir.Call) else None
        if callee is None or (function := callee.definition) is None:
            return False
        self._scan(function)
        places = [v.place if isinstance(v, ir.Load) else None for v in self._returned[function]]
        return all(
            isinstance(place, (ir.Named, ir.Temporary))
            and place.variable.storage is ir.Storage.AUTOMATIC
            and not place.variable.is_captured
            for place in places
        )

    def _is_allocator(self, function: ir.Function) -> bool:
        if function not in self._allocates:
            self._allocates[function] = False
            if isinstance(function.callable.type.returns, PointerType):
                self._scan(function)
                values = self._returned[function]
                self._allocates[function] = bool(values) and all(
                    self._is_new(value)
                    or ((uses := self._fresh_local(value, function)) and not uses.stores)
                    for value in values
                )
        return self._allocates[function]

    def _is_new(self, value: ir.Expr | None) -> bool:
        if value is None or isinstance(value, ir.Constant):
            return value is None or value.value == 0
        return self.is_allocation(value)

    def _fresh_local(self, value: ir.Expr, function: ir.Function) -> _Uses | None:
        variable = loaded_variable(without_conversions(value))
        if variable is None or variable.storage is not ir.Storage.AUTOMATIC or variable.is_captured:
            return None
        uses = self._scan(function)[variable]
        is_fresh = bool(uses.sources) and all(self._is_new(source) for source, _ in uses.sources)
        return uses if is_fresh and not uses.escapes else None

    def _scan(self, function: ir.Function) -> dict[ir.Variable, _Uses]:
        if function in self._uses:
            return self._uses[function]
        uses = self._uses[function] = defaultdict(_Uses)
        returned = self._returned[function] = []
        stack: list[tuple[ir.Node, ir.Node, ir.Loop | None]] = [
            (function.body, function.body, None)
        ]
        while stack:
            node, user, loop = stack.pop()
            if isinstance(node, ir.Return) and node.value:
                returned.append(node.value)
            elif isinstance(node, (ir.Assign, ir.Declare)) and isinstance(node.place, ir.Named):
                if node.value is not None:
                    uses[node.place.variable].sources.append((node.value, loop))
                    uses[node.place.variable].escapes |= not isinstance(node, ir.Declare) and (
                        not isinstance(user, ir.Evaluate) and not _only_inspects(user)
                    )
            elif isinstance(node, (ir.Update, ir.Assembly, ir.Unreadable)):
                is_lost = isinstance(node, ir.Unreadable)
                returned += [node] if is_lost else []
                for place in walk(function.body) if is_lost else written_places(node):
                    if isinstance(place, ir.Named):
                        uses[place.variable].escapes = True
            elif isinstance(node, ir.AddressOf):
                _note_address(node, user, uses, loop)
            elif isinstance(node, ir.Load) and (variable := loaded_variable(node)):
                if isinstance(user, ir.Return):
                    uses[variable].is_returned = True
                elif isinstance(user, ir.Braced) or (
                    isinstance(user, ir.Assign) and not _is_local(user.place)
                ):
                    uses[variable].stores.append(loop)
                elif not _only_inspects(user):
                    uses[variable].escapes = True
            elif isinstance(node, ir.Evaluate) and _discards_pointer(node.expression):
                stack += [(part, node, loop) for part in children(node.expression)]
                continue
            inner = node if isinstance(node, ir.Loop) else loop
            is_cast = isinstance(node, ir.Convert) and isinstance(node.type, PointerType)
            stack += [(child, user if is_cast else node, inner) for child in children(node)]
        return uses


def _note_address(
    node: ir.AddressOf, user: ir.Node, uses: dict[ir.Variable, _Uses], loop: ir.Loop | None
) -> None:
    whole = outermost(node.place)
    if isinstance(whole, ir.Named):
        if isinstance(user, ir.Call) and pointer_flow_of(user) is PointerFlow.ALLOCATES_INTO:
            uses[whole.variable].sources.append((None, loop))
        else:
            uses[whole.variable].escapes = True
    elif isinstance(whole, ir.Pointee) and not _only_inspects(user):
        for part in walk(whole.pointer):
            if isinstance(part, ir.Named) and _leads_to(part, whole.pointer):
                uses[part.variable].escapes = True


def _leads_to(local: ir.Named, pointer: ir.Expr) -> bool:
    """False only if the pointer is loaded from memory, which the local at most helps to find."""
    source = without_conversions(pointer)
    return not isinstance(source, ir.Load) or source.place is local


def _always_runs(expression: ir.Expr, body: ir.Statement) -> bool:
    """Whether it is reached in each iteration that gets past it."""
    pending: list[ir.Node] = [body]
    while pending:
        node = pending.pop()
        if node is expression:
            return True
        is_branching = isinstance(node, (ir.If, ir.Switch, ir.Conditional, ir.Logical))
        if not isinstance(node, ir.Once):
            pending += children(node)[: 1 if is_branching else None]
    return False


def _discards_pointer(expression: ir.Expr) -> bool:
    """`memset(p, ...);` gives its argument back, but to no one."""
    entry = library_function(expression.function) if isinstance(expression, ir.Call) else None
    if entry is None or entry.returns_into is None or entry.side_effect is SideEffect.UNKNOWN_CALL:
        return False
    return set(entry.writes) <= {entry.returns_into}


def _is_local(place: ir.Place) -> bool:
    return isinstance(place, ir.Named) and not place.variable.is_shared


def _only_inspects(user: ir.Node) -> bool:
    if isinstance(user, ir.Call):
        entry = library_function(user.function)
        return entry is not None and entry.returns_into is None and entry.side_effect in _FORGETFUL
    if isinstance(user, ir.Binary):
        return not isinstance(user.type, PointerType)
    return isinstance(user, (ir.Pointee, ir.Unary, ir.Logical, ir.If, ir.Loop, ir.Evaluate))
