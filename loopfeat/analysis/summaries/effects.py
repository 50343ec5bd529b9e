"""What a function or a loop may read, write and do, its callees included."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import field

from loopfeat.analysis.library import (
    LibraryFunction,
    Result,
    SideEffect,
    declared_pure,
    is_errno,
    library_function,
    may_set_errno,
    never_returns,
)
from loopfeat.analysis.pointers.graph import BEHIND_POINTERS, Kind, Target
from loopfeat.analysis.pointers.points_to import PointsTo
from loopfeat.declaring import entity
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import (
    children,
    outermost,
    repeated,
    walk,
    without_conversions,
    written_places,
)

# The outermost struct member that an access stays within, if there is one.
Part = tuple[types.Record, types.Field] | None
Cell = tuple[Target, Part]
_ARGUMENT = Kind.ARGUMENT
_LEAVING = frozenset([ir.Return, ir.Break, ir.Goto])
_INERT = frozenset([ir.Named, ir.Element, ir.Pointee, ir.Member, ir.Constant, ir.Binary, ir.Block])
_TOUCHING = (ir.Load, ir.Update, ir.Assign)
CLOBBERS_ALL = frozenset([SideEffect.UNKNOWN_CALL, SideEffect.ASSEMBLY, SideEffect.UNREADABLE])


@entity
class Effects:
    """Writes to named scalars are in `assigned`, and only those made by name in this very code."""

    assigned: dict[ir.Variable, ir.Place] = field(default_factory=dict)
    declared: set[ir.Variable] = field(default_factory=set)
    writes: set[Cell] = field(default_factory=set)
    reads: set[Target] = field(default_factory=set)
    side_effects: set[SideEffect] = field(default_factory=set)
    calls: list[tuple[ir.Call, ir.Function]] = field(default_factory=list)
    has_loop: bool = False
    sets_errno: bool = False
    # Whether a pointer is given another type, by which it may leave the member that it is in.
    recasts: bool = False
    is_recursive: bool = False
    nodes: int = 0

    @property
    def clobbers_all(self) -> bool:
        return not CLOBBERS_ALL.isdisjoint(self.side_effects)

    @property
    def extent(self) -> tuple[int, ...]:
        """This grows whenever anything is added."""
        sizes = len(self.writes), len(self.reads), len(self.side_effects)
        return *sizes, self.has_loop, self.sets_errno, self.recasts

    def take_marks(self, other: "Effects") -> None:
        self.has_loop |= other.has_loop
        self.sets_errno |= other.sets_errno
        self.recasts |= other.recasts


def is_scalar(variable: ir.Variable) -> bool:
    return not types.is_aggregate(variable.type)


def is_exposed(variable: ir.Variable) -> bool:
    """Whether anything but this function's own use of its name can touch a variable."""
    return variable.address_taken or variable.is_shared


def is_volatile(place: ir.Place) -> bool:
    return not _qualifiers_within(place.type).isdisjoint(("volatile", "_Atomic"))


def _qualifiers_within(type_: types.Type) -> frozenset[str]:
    if type(type_) is types.RecordType:
        return type_.qualifiers.union(
            *[_qualifiers_within(member.type) for member in type_.record.fields or ()]
        )
    if type(type_) is types.ArrayType:
        return _qualifiers_within(type_.element)
    return type_.qualifiers


def effect_of_touching(place: ir.Place) -> SideEffect | None:
    """Why a read or write of the place may have to keep its order, whatever else happens."""
    if qualifiers := _qualifiers_within(place.type):
        if is_volatile(place):
            return SideEffect.VOLATILE
        if any(word[0] == types.DOUBTFUL_WORD for word in qualifiers):
            return SideEffect.PERHAPS_VOLATILE
    if is_errno(place):
        return SideEffect.ERRNO
    whole = outermost(place)
    if isinstance(whole, ir.Named) and whole.variable.has_second_name:
        return SideEffect.PERHAPS_VOLATILE
    if isinstance(whole, ir.Named) and whole.variable.is_undeclared:
        return None if whole.variable.is_size else SideEffect.PERHAPS_VOLATILE
    return None


def _is_plain_local(place: ir.Place) -> bool:
    """Most loads are of such a variable, and have no effect."""
    if type(place) is not ir.Named or place.type.qualifiers:
        return False
    return not is_exposed(place.variable) and type(place.type) is not types.RecordType


def part_of(place: ir.Place) -> Part:
    part: Part = None
    while isinstance(place, (ir.Element, ir.Member)):
        if isinstance(place, ir.Member) and isinstance(place.record.type, types.RecordType):
            part = (place.record.type.record, place.field)
        place = place.array if isinstance(place, ir.Element) else place.record
    return part


def parts_overlap(first: Part, second: Part) -> bool:
    if first is None or second is None or first[0] is not second[0]:
        return True
    one, other = sorted((first[1], second[1]), key=lambda member: member.offset)
    return not one.size or one.may_overrun or other.offset < one.offset + one.size


def filled_by(call: ir.Call, entry: LibraryFunction) -> ir.Place | None:
    """An element of what `memset` or `memcpy` writes, with the type that the caller gives it."""
    if entry.result is not Result.FIRST_ARGUMENT or not call.arguments:
        return None
    pointer = without_conversions(call.arguments[0])
    target = getattr(pointer.type, "target", None)
    return target and ir.Pointee(target, call.span, pointer, ir.Constant(types.INT, call.span, 0))


class EffectAnalysis:
    def __init__(
        self, points_to: PointsTo, ignores: Callable[[ir.Place], bool] | None = None
    ) -> None:
        """It leaves out the stores to the places that it `ignores`."""
        self.points_to = points_to
        self._ignores = ignores
        self._own: dict[ir.Function, Effects] = {}
        self._summaries: dict[ir.Function, Effects] = {}
        self._loops: dict[ir.Loop, Effects] = {}
        self._calls: dict[tuple[ir.Call, ir.Function], Effects] = {}
        self._written: dict[Effects, dict[Part, frozenset[Target]]] = {}

    def callee(self, call: ir.Call) -> ir.Callable | None:
        """The function called, also through a pointer that can hold only one."""
        if call.function is not None:
            return call.function
        targets = self.points_to.resolve(self.points_to.of_value(call.callee))
        only = next(iter(targets)) if len(targets) == 1 else None
        is_function = only is not None and only.kind is Kind.FUNCTION
        return (
            only.origin if only and is_function and isinstance(only.origin, ir.Callable) else None
        )

    def is_pure(self, call: ir.Call) -> bool:
        function = self.callee(call)
        if entry := library_function(function):
            return entry.is_pure
        if declared_pure(function):
            return True
        if function is None or function.definition is None:
            return False
        summary = self.of_function(function.definition)
        return not summary.writes and not summary.side_effects

    def of_loop(self, loop: ir.Loop) -> Effects:
        if loop not in self._loops:
            self._loops[loop] = self.of_nodes(repeated(loop))
        return self._loops[loop]

    def of_nodes(self, nodes: Iterable[ir.Node]) -> Effects:
        effects = self._scan(nodes)
        for call, function in effects.calls:
            self._include(effects, call, function, self.of_function(function))
        return effects

    def of_call(self, call: ir.Call, function: ir.Function) -> Effects:
        if (call, function) not in self._calls:
            effects = self._calls[call, function] = Effects()
            self._include(effects, call, function, self.of_function(function))
        return self._calls[call, function]

    def written_objects(self, effects: Effects) -> dict[Part, frozenset[Target]]:
        """For each member that is written, the objects in which it may be."""
        if effects not in self._written:
            holders = defaultdict(list)
            for target, part in effects.writes:
                holders[part].append(target)
            # Which write is logged last decides which loads are alike, so a set's order must not.
            parts = sorted(holders, key=lambda p: (0, p[0].tag, p[1].offset) if p else (1, "", 0))
            self._written[effects] = {p: self.points_to.resolve(holders[p]) for p in parts}
        return self._written[effects]

    def own(self, function: ir.Function) -> Effects:
        if function not in self._own:
            self._own[function] = self._scan(walk(function.body))
        return self._own[function]

    def of_function(self, function: ir.Function) -> Effects:
        """What a caller can see of it: nothing in the function's own frame."""
        if function not in self._summaries:
            self._summarise(function, [], {})
        return self._summaries[function]

    def _summarise(
        self, function: ir.Function, stack: list[ir.Function], order: dict[ir.Function, int]
    ) -> int:
        """Tarjan's walk, so that the functions of one recursion are summarised together."""
        lowest = order[function] = len(order)
        stack.append(function)
        for _, callee in self.own(function).calls:
            if callee not in self._summaries:
                reached = (
                    order[callee] if callee in order else self._summarise(callee, stack, order)
                )
                lowest = min(lowest, reached)
        if lowest == order[function]:
            start = stack.index(function)
            self._summarise_together(stack[start:])
            del stack[start:]
        return lowest

    def _summarise_together(self, group: list[ir.Function]) -> None:
        is_recursive = len(group) > 1 or any(f is group[0] for _, f in self.own(group[0]).calls)
        summaries = {function: Effects(is_recursive=is_recursive) for function in group}
        self._summaries |= summaries
        frames = {function: self._frame(function) for function in group}
        changed = True
        while changed:
            changed = False
            for function, summary in summaries.items():
                before = summary.extent
                own = self.own(function)
                summary.writes |= own.writes
                summary.writes |= {(self.points_to.variable(v), None) for v in own.assigned}
                summary.reads |= own.reads
                summary.side_effects |= own.side_effects
                summary.take_marks(own)
                summary.nodes = own.nodes
                for call, callee in own.calls:
                    self._include(summary, call, callee, self._summaries[callee])
                summary.writes = {
                    cell for cell in summary.writes if cell[0] not in frames[function]
                }
                summary.reads -= frames[function]
                changed |= is_recursive and before != summary.extent

    def _frame(self, function: ir.Function) -> set[Target]:
        own = self.own(function)
        variables = [*function.parameters, *own.declared, *[v for v in own.assigned if v.is_hidden]]
        # A recursive call may be handed a pointer into its caller's frame, which this would hide.
        is_recursive = self._summaries[function].is_recursive
        return {
            self.points_to.variable(v) for v in variables if not (is_recursive and v.address_taken)
        }

    def _include(
        self, into: Effects, call: ir.Call, function: ir.Function, callee: Effects
    ) -> None:
        passed = dict(zip(function.parameters, call.arguments, strict=False))

        def at_call(target: Target) -> Iterable[Target]:
            if target.kind is Kind.ARGUMENT and isinstance(target.origin, ir.Variable):
                argument = passed.get(target.origin)
                return (
                    self.points_to.of_value(argument)
                    if argument
                    else self.points_to.resolve([target])
                )
            return (target,)

        written = [cell for cell in callee.writes if cell[0].kind is _ARGUMENT]
        read = [target for target in callee.reads if target.kind is _ARGUMENT]
        given = {target: at_call(target) for target in {*read, *[cell[0] for cell in written]}}
        into.writes |= callee.writes.difference(written)
        into.writes.update([(t, part) for target, part in written for t in given[target]])
        into.reads.update(callee.reads.difference(read), *[given[target] for target in read])
        into.side_effects |= callee.side_effects
        into.take_marks(callee)
        into.nodes += 0 if callee.is_recursive else callee.nodes

    def _scan(self, nodes: Iterable[ir.Node]) -> Effects:
        listed = list(nodes)
        effects = Effects(nodes=len(listed))
        for node in [node for node in listed if type(node) not in _INERT]:
            if type(node) is ir.Load and _is_plain_local(node.place):
                continue
            for place in written_places(node):
                if isinstance(place, ir.Named) and is_scalar(place.variable):
                    effects.assigned[place.variable] = place
                elif not (self._ignores and self._ignores(place)):
                    part = part_of(place)
                    effects.writes |= {(target, part) for target in self.points_to.of_place(place)}
            if isinstance(node, _TOUCHING):
                place = node.place
                if side_effect := effect_of_touching(place):
                    effects.side_effects.add(side_effect)
                is_register = isinstance(place, ir.Named) and not is_exposed(place.variable)
                if not isinstance(node, ir.Assign) and not is_register:
                    effects.reads |= self.points_to.of_place(place)
            elif isinstance(node, ir.Declare):
                effects.declared.add(node.place.variable)
            elif isinstance(node, ir.Temporary) and node.value is not None:
                effects.declared.add(node.variable)
                effects.writes.add((self.points_to.variable(node.variable), None))
            elif isinstance(node, ir.Call):
                self._scan_call(node, effects)
            elif isinstance(node, ir.Convert):
                effects.recasts = effects.recasts or self._recasts(node)
            elif isinstance(node, (ir.Loop, ir.Label)):
                effects.has_loop = True
            elif isinstance(node, ir.Assembly):
                effects.side_effects.add(SideEffect.ASSEMBLY)
            elif isinstance(node, ir.Unreadable):
                effects.side_effects.add(SideEffect.UNREADABLE)
        return effects

    def _recasts(self, cast: ir.Convert) -> bool:
        source, result = cast.operand.type, cast.type
        if not isinstance(source, types.PointerType) or self.points_to.freshness.is_allocation(
            cast
        ):
            return False
        if not isinstance(result, types.PointerType):
            return result != types.BOOL
        return types.unqualified(result.target) != types.unqualified(source.target)

    def _scan_call(self, call: ir.Call, effects: Effects) -> None:
        function = self.callee(call)
        if never_returns(function):
            effects.side_effects.add(SideEffect.EXIT)
        if function is not None and function.definition is not None:
            effects.calls.append((call, function.definition))
        elif comparison := self.comparison_of(call):
            entry = library_function(function)
            arrays = [self.points_to.of_value(argument) for argument in call.arguments[:-3]]
            effects.reads.update(*arrays, self.read_beside_arguments(comparison))
            effects.writes |= {(target, None) for target in arrays[0] if entry and entry.writes}
            effects.take_marks(self.own(comparison))
        elif function is not None and (entry := library_function(function)):
            effects.sets_errno |= may_set_errno(function, call)
            effects.writes |= {(target, None) for target in self.points_to.errno}
            if entry.side_effect:
                effects.side_effects.add(entry.side_effect)
            if entry.has_state:
                effects.writes |= {(target, None) for target in self.points_to.kept_by_library}
            filled = self._ignores and filled_by(call, entry)
            for position in (
                [] if filled and self._ignores and self._ignores(filled) else entry.written(call)
            ):
                effects.writes |= {
                    (t, None) for t in self.points_to.of_value(call.arguments[position])
                }
            for position in entry.read(call):
                effects.reads |= self.points_to.of_value(call.arguments[position])
        elif function is not None and declared_pure(function):
            if "const" not in function.attributes:
                effects.reads |= self.read_by_pure_call(call)
        else:
            effects.side_effects.add(SideEffect.UNKNOWN_CALL)
            # The executor may know where a pointer leads, and find `log` or a cast there.
            effects.sets_errno |= function is None
            effects.recasts |= function is None

    def comparison_of(self, call: ir.Call) -> ir.Function | None:
        """What `qsort` or `bsearch` compares with, if that is visible and only reads."""
        entry = library_function(call.function)
        if entry is None or entry.compares_at != len(call.arguments) - 1:
            return None
        given = without_conversions(call.arguments[-1])
        function = given.function.definition if isinstance(given, ir.FunctionAddress) else None
        if function is None:
            return None
        calls = [node for node in walk(function.body) if isinstance(node, ir.Call)]
        if not all((inner := library_function(c.function)) and inner.is_pure for c in calls):
            return None
        own = self.own(function)
        is_quiet = not (own.writes or own.side_effects or any(map(is_exposed, own.assigned)))
        return function if is_quiet else None

    def read_beside_arguments(self, function: ir.Function) -> frozenset[Target]:
        reads = self.of_function(function).reads
        return frozenset(target for target in reads if target.kind is not _ARGUMENT)

    def read_by_pure_call(self, call: ir.Call) -> frozenset[Target]:
        """All that its arguments lead to, and every global, as it may call back into this file."""
        passed = [t for argument in call.arguments for t in self.points_to.of_value(argument)]
        roots = [
            *self.points_to.resolve(passed),
            *self.points_to.globals,
            *self.points_to.disguised,
            *self.points_to.escaped,
            *self.points_to.kept_unseen,
        ]
        return self.points_to.reachable(roots) | {self.points_to.outside(call), BEHIND_POINTERS}


def jumps_out(loop: ir.Loop) -> list[ir.Statement]:
    """The statements that leave a loop before its test fails."""
    found: list[ir.Statement] = []
    if _LEAVING.isdisjoint(map(type, repeated(loop))):
        return found
    stack: list[tuple[ir.Node, bool]] = [
        (part, True) for part in (loop.step, loop.body, loop.test) if part
    ]
    while stack:
        node, breaks_this = stack.pop()
        if isinstance(node, ir.Return) or (isinstance(node, ir.Break) and breaks_this):
            found.append(node)
        elif isinstance(node, ir.Goto):
            position = node.target.position if isinstance(node.target, ir.JumpTarget) else None
            if position is None or not loop.span.first <= position <= loop.span.last:
                found.append(node)
        # A `break` in the header of a loop or a switch is not yet inside it.
        inside = node.body if isinstance(node, (ir.Loop, ir.Switch, ir.Once)) else None
        stack += [(part, breaks_this and part is not inside) for part in reversed(children(node))]
    return found
