"""What each pointer may point into, as far as the program's own text shows.

This is an inclusion-based analysis that ignores the order of statements. A pointer that comes from
outside points into an object of its own; that two such objects differ is the no-overlap
assumption, which overlap.py records or drops.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from loopfeat.analysis.library import (
    LibraryFunction,
    SideEffect,
    is_errno,
    library_function,
    locates_errno,
)
from loopfeat.analysis.pointers import places
from loopfeat.analysis.pointers.calls import CallFlows
from loopfeat.analysis.pointers.cells import is_plain_variable
from loopfeat.analysis.pointers.freshness import Freshness
from loopfeat.analysis.pointers.graph import ANYTHING, Kind, Node, Target, Targets
from loopfeat.declaring import cached_property
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.types import PointerType
from loopfeat.ir.walk import outermost, walk, without_conversions

_WITHOUT_CONSTRAINTS = frozenset(
    [ir.Constant, ir.Binary, ir.Element, ir.Member, ir.Pointee, ir.Block, ir.Evaluate, ir.If]
)


class PointsTo(CallFlows):
    def __init__(self, functions: Sequence[ir.Function], statics: Iterable[ir.Variable]) -> None:
        super().__init__(functions)
        self.freshness = Freshness()
        self._values: dict[ir.Node, Node] = {}
        self._resolutions: dict[Targets, Targets] = {}
        self.globals: list[Target] = []
        self._captured: set[Target] = set()
        self._statics = list(statics)
        for variable in self._statics:
            self.globals.append(self.variable(variable))
            is_shown = variable.storage is ir.Storage.EXTERNAL and places.pointer_fields(
                variable.type
            )
            if types.may_hold_pointer(variable.type) and not is_shown:
                # It is a second home for a pointer that also fills a field.
                self._flow(self._nodes["all", self.variable(variable)], self._filling("a global"))
            if variable.initialiser is not None and types.may_hold_pointer(variable.type):
                value = self._resolved(self._value(variable.initialiser))
                self._flow(value, self._cell(self.variable(variable), None))
                self._flow(value, self._copied)
                for name in places.pointer_fields(variable.type):
                    self._show_in_field(self._holding(self.variable(variable)), name, value)
            self._read(variable.initialiser, None)
        for function in functions:
            self._read_function(function)
        self._scramble(self._disguised, spares_unknown=True)
        self._solve()

    # Questions.

    def of_value(self, expression: ir.Expr) -> Targets:
        return self._settled(self._value(expression))

    def of_place(self, place: ir.Place) -> Targets:
        """The objects that a place may lie in. An offset from null may be the address of any."""
        return self._settled(self._holders(place)) or frozenset([ANYTHING])

    def of_contents(self, place: ir.Place) -> Targets:
        return self._settled(self._contents(place))

    def passed_as(self, parameter: ir.Variable) -> Targets:
        return self._settled(self._nodes["in", parameter])

    def resolve(self, targets: Iterable[Target]) -> Targets:
        """Replace each argument by all that any call passes for it."""
        given = frozenset(targets)
        if given not in self._resolutions:
            arguments = [target for target in given if target.kind is Kind.ARGUMENT]
            passed = [self._nodes["in", target.origin].targets for target in arguments]
            self._resolutions[given] = given.difference(arguments).union(*passed)
        return self._resolutions[given]

    def reachable(self, targets: Iterable[Target]) -> Targets:
        found = list(dict.fromkeys(targets))
        for target in found:
            # A pointer in the bytes of a plain array is among those that are disguised.
            if is_plain_variable(target):
                continue
            found += [t for t in self._nodes["all", target].targets if t not in found]
        return frozenset(found)

    def is_stored(self, target: Target) -> bool:
        """Whether a pointer into the object is put in memory, or in an integer, anywhere."""
        kept = (self._copied.targets, self._disguised.targets)
        return any(target in targets or ANYTHING in targets for targets in kept)

    def is_lent(self, target: Target) -> bool:
        """Whether code that is not seen is given a pointer into it, which may come back."""
        return not self._nodes["lent"].targets.keys().isdisjoint((target, ANYTHING))

    @property
    def kept_unseen(self) -> Targets:
        """What unseen code is given, and may store for later."""
        return self._settled(self._nodes["kept"]) - {ANYTHING}

    def has_one_owner(self, target: Target) -> bool:
        """Whether no two cells are shown to hold pointers into one instance of the object."""
        return target.kind in (Kind.HEAP, Kind.OUTSIDE) and target not in self._copied.targets

    @property
    def disguised(self) -> Targets:
        """The objects that a pointer from an integer or from raw bytes may lead to."""
        return self._settled(self._disguised) - {ANYTHING}

    def is_cast_to_integer(self, targets: Targets) -> bool:
        cast = self._settled(self._nodes["cast to integer"])
        return ANYTHING in cast or not targets.isdisjoint(cast)

    @cached_property
    def escaped(self) -> Targets:
        """What unseen code may find: in objects from outside, in a `va_list`, or by a callback."""
        self._solve()
        holders = [t for t in self._fields if t.kind in (Kind.OUTSIDE, Kind.ANYTHING)]
        nodes = [self._nodes["variadic"], *[self._nodes["all", holder] for holder in holders]]
        # What ANYTHING stands for there is among the disguised.
        return frozenset(self._captured).union(*[node.targets for node in nodes]) - {ANYTHING}

    def may_be_moved(self, target: Target) -> bool:
        """Whether `realloc` may have filled it with the pointers of another object."""
        return target in self._moved

    @cached_property
    def kept_by_library(self) -> Targets:
        """What the library may hold on to, as `strtok` and `open_memstream` do."""
        handed = self._settled(self._resolved(self._nodes["handed"]))
        # A function that it keeps, as `fopencookie` does, may write anything.
        return frozenset(ANYTHING if t.kind is Kind.FUNCTION else t for t in self.reachable(handed))

    @cached_property
    def errno(self) -> Targets:
        """What a pointer to `errno` leads to. Any call of the library may change it."""
        return self._settled(self._nodes["errno"])

    # Constraints from the program.

    def _read_function(self, function: ir.Function) -> None:
        for parameter in function.parameters:
            if types.may_hold_pointer(parameter.type):
                incoming = self._nodes["in", parameter]
                if not types.is_aggregate(parameter.type):
                    self._add(incoming, self.outside(parameter))
                place = ir.Named(parameter.type, function.span, parameter)
                self._store(place, self._holding(self._target(Kind.ARGUMENT, parameter)), True)
        self._read(function.body, function)

    def _read(self, root: ir.Node | None, function: ir.Function | None) -> None:
        def is_copy(value: ir.Expr) -> bool:
            return function is None or not self.freshness.is_only_copy(value, function)

        # Those of the library's functions that take blocks are followed however these are cast.
        passed: set[ir.Expr] = set()
        nodes = list(walk(root))
        for relation in [node for node in nodes if type(node) is ir.Binary]:
            if _relates_tables(relation):
                self._join_tables(self._value(relation.left), self._value(relation.right))
        discarded = {node.expression for node in nodes if type(node) is ir.Evaluate}
        for node in [node for node in nodes if type(node) not in _WITHOUT_CONSTRAINTS]:
            if type(node) is ir.Named:
                if node.variable.is_captured:
                    self._captured.add(self.variable(node.variable))
            elif type(node) is ir.Load:
                if places.is_byte(node.place) or places.overlays_pointer(node.place):
                    self._disguise_contents(self._holders(node.place))
                self._retype(node.place)
            elif isinstance(node, (ir.Assign, ir.Declare)) and node.value is not None:
                if types.may_hold_pointer(node.place.type):
                    copies = places.is_register(node.place) or is_copy(node.value)
                    self._store(node.place, self._value(node.value), copies)
                    self._show_fields(node.place, node.value)
                if not isinstance(node.value, ir.Constant):
                    self._overlay(node.place)
            elif isinstance(node, ir.Update):
                self._overlay(node.place)
                self._retype(node.place)
            elif isinstance(node, ir.Temporary) and node.value is not None:
                self._store(node, self._value(node.value), is_copy(node.value))
            elif isinstance(node, ir.Return) and node.value is not None:
                self._flow(self._value(node.value), self._nodes["returned", function])
            elif isinstance(node, ir.Call):
                result = self._value(node)
                if locates_errno(node):
                    self._flow(result, self._nodes["errno"])
                entry = library_function(node.function)
                if entry and _keeps_to_itself(entry, is_discarded=node in discarded):
                    passed.update(*map(_conversions_around, node.arguments))
            elif isinstance(node, ir.AddressOf):
                self._overlay(node.place, is_write=False)
                if is_errno(node.place):
                    self._flow(self._holders(node.place), self._nodes["errno"])
                if types.may_hold_pointer(node.place.type):
                    self._lend_fields(node.place)
                    self._retype(node.place)
            elif isinstance(node, ir.Convert) and node not in passed:
                if isinstance(node.operand.type, PointerType):
                    is_fresh = self.freshness.is_allocation(node)
                    self._reinterpret(node, self._value(node.operand), is_fresh)
            elif isinstance(node, ir.Assembly):
                for output in node.outputs:
                    self._store(output, self._holding(ANYTHING), is_copy=False)
                    for name in (*places.shown_names(output), *places.pointer_fields(output.type)):
                        self._show_in_field(self._holders(output), name, self._holding(ANYTHING))
                inputs = [self._value(operand) for operand in node.inputs]
                for pointers in inputs:
                    self._scramble(pointers)
                for handler in self._address_taken:
                    self._bind(handler, inputs[:1], Node())
            elif isinstance(node, ir.Unreadable) and function is not None:
                self._lose_track(node, function)

    def _join_tables(self, one: Node, other: Node) -> None:
        """Two tables from outside that are one array hold the same pointers."""
        sides = self._resolved(one), self._resolved(other)

        def join(_: Target) -> None:
            tables = {t: None for side in sides for t in side.targets if t.kind is Kind.OUTSIDE}
            for table in tables if len(tables) > 1 else ():
                self._scramble(self._holding(table))

        for side in sides:
            self._watch(side, join)

    def _lose_track(self, text: ir.Unreadable, function: ir.Function) -> None:
        """It may have set any pointer that the function names, or that its own words lead to."""
        anything, words = self._holding(ANYTHING), {token.value for token in text.span.tokens}
        named = [node for node in walk(function.body) if isinstance(node, ir.Named)]
        if self._is_first("unreadable", function):
            self._flow(anything, self._nodes["returned", function])
            for place in named:
                if types.may_hold_pointer(place.type):
                    self._store(place, anything, is_copy=False)
        variables = [*self._statics, *function.parameters, *[place.variable for place in named]]
        for variable in dict.fromkeys(variables):
            if variable.name in words and types.may_hold_pointer(variable.type):
                place = ir.Named(variable.type, text.span, variable)
                self._store(place, anything, is_copy=False)
                pointers = self._contents(place)
                for holders in (pointers, self._behind(pointers)):
                    self._scramble(holders, spares_unknown=True)
        for callee in [each for each in self._address_taken if each.name in words]:
            self._bind(callee, [anything] * len(callee.parameters), Node())
        for word in sorted(words):
            self._add(self._nodes["field", word], ANYTHING)

    def _lend_fields(self, place: ir.Place) -> None:
        """Through its address a field is read without its name, so its cell must be filled."""
        if name := places.field_name(replace(place, type=types.innermost_element(place.type))):
            self._store_in(self._holders(place), name, self._holding(self.outside(name)), False)
        for repeated in places.repeated_fields(place):
            self._show_all_that_fills(repeated)
        for shown in places.shown_names(place) if not places.pointer_fields(place.type) else ():
            self._lend_field(self._holders(place), shown)

    def _show_fields(self, place: ir.Place, value: ir.Expr) -> None:
        if places.is_register(place):
            return
        holders, pointers = self._holders(place), self._value(value)
        route, own = places.route_to(place), places.shown_names(place)
        inner = places.pointer_fields(place.type)
        if None in route:
            for name in (*own, *inner):
                self._show_all_that_fills(name)
        if not types.is_aggregate(place.type):
            for name in own or ["a table"]:
                self._show_in_field(holders, name, pointers, route)
            return
        for position, name in enumerate(inner):
            # A copy of a whole struct keeps each pointer in its own field.
            if isinstance(value, ir.Load):
                pointers = self._load_from(self._holders(value.place), name)
            self._show_in_field(holders, name, pointers, (place.type, position, route))

    def _overlay(self, place: ir.Place, is_write: bool = True) -> None:
        """Bytes, or another member of a union, may overwrite a pointer."""
        if (is_write and places.is_byte(place)) or places.lies_under_array(place):
            self._scramble(self._holders(place), spares_unknown=True)
        if places.overlays_pointer(place):
            self._scramble(self._holders(place))
            self._show_in_field(self._holders(place), places.IN_UNION, self._holding(ANYTHING))

    def _retype(self, place: ir.Place) -> None:
        """A pointer that shares its bytes may have been put there as one to another type."""
        if places.has_rival_pointers(place):
            self._scramble(self._contents(place), spares_unknown=True)
        if places.lies_under_array(place):
            self._scramble(self._holders(place), spares_unknown=True)

    def _holders(self, place: ir.Place) -> Node:
        place = outermost(place)
        if isinstance(place, ir.Pointee):
            return self._value(place.pointer)
        assert isinstance(place, (ir.Named, ir.Temporary))
        return self._holding(self.variable(place.variable))

    def _store(self, place: ir.Place, value: Node, is_copy: bool) -> None:
        if isinstance(place, ir.Named) and places.is_register(place):
            self._flow(value, self._nodes[place.variable])
        else:
            self._store_in(self._holders(place), places.field_name(place), value, is_copy)

    def _contents(self, place: ir.Place) -> Node:
        if isinstance(place, ir.Named) and places.is_register(place):
            return self._nodes[place.variable]
        holders, name = self._holders(place), places.field_name(place)
        result = self._load_typed(holders, name, place.type)
        for member in places.shown_names(place) if name is None else ():
            self._flow(self._load_from(holders, member), result)
        return result

    def _value(self, expression: ir.Expr) -> Node:
        if expression not in self._values:
            self._values[expression] = self._evaluate(expression)
        return self._values[expression]

    def _call(self, call: ir.Call) -> Node:
        result = Node()
        arguments = [self._value(argument) for argument in call.arguments]
        is_fresh = self.freshness.is_allocation(call)
        returned = Node() if is_fresh else result
        if entry := library_function(call.function):
            self._enter_library(call, entry, arguments, returned)
        else:
            callees = self._resolved(self._value(call.callee))
            self._watch(callees, lambda callee: self._enter(call, callee, arguments, returned))
        if is_fresh:
            self._allocate(call, returned, result)
        return result

    def _evaluate(self, node: ir.Expr) -> Node:
        if isinstance(node, ir.Call):
            return self._call(node)
        if not types.may_hold_pointer(node.type):
            return self._nodes[None]
        result = Node()
        parts: Iterable[ir.Expr] = ()
        match node:
            case ir.Load() | ir.Update():
                return self._contents(node.place)
            case ir.AddressOf():
                return self._holders(node.place)
            case ir.FunctionAddress():
                return self._holding(self._target(Kind.FUNCTION, node.function))
            case ir.Constant():
                return self._nodes[None] if node.value == 0 else self._holding(ANYTHING)
            case ir.Convert() | ir.Unary():
                is_unknown = isinstance(node.type, types.UnknownType)
                if is_unknown or types.may_hold_pointer(node.operand.type):
                    return self._value(node.operand)
                return self._holding(ANYTHING)
            case ir.Assign():
                return self._value(node.value)
            case ir.Comma():
                return self._value(node.second)
            case ir.StatementExpr() if node.result:
                return self._value(node.result)
            case ir.Binary():
                if isinstance(node.type, PointerType):
                    is_integer = isinstance(node.left, ir.Constant)
                    return self._holding(ANYTHING) if is_integer else self._value(node.left)
                parts = (node.left, node.right)
            case ir.Conditional():
                parts = (node.if_true, node.if_false)
            case ir.Braced():
                parts = node.items
                is_number = any(not isinstance(item.type, PointerType) for item in parts)
                if is_number and places.has_union_with_pointer(node.type):
                    self._add(result, ANYTHING)
            case _:
                return self._holding(ANYTHING)
        for part in parts:
            self._flow(self._value(part), result)
        return result


def _relates_tables(node: ir.Binary) -> bool:
    """Whether it orders or subtracts two pointers to what holds pointers."""
    if node.operator not in ("<", "<=", ">", ">=", "-") or type(node.right.type) is not PointerType:
        return False
    sides = [without_conversions(side).type for side in (node.left, node.right)]
    targets = [side.target for side in (node.right.type, *sides) if isinstance(side, PointerType)]
    return any(map(places.is_table, targets))


def _keeps_to_itself(entry: LibraryFunction, is_discarded: bool) -> bool:
    """Whether it takes blocks, and passes none on to a result or a callback."""
    gives_back = entry.returns_into is not None and not is_discarded
    passes_on = gives_back or entry.side_effect is SideEffect.UNKNOWN_CALL
    return not (passes_on or entry.touches_one) and entry.writes_from is None


def _conversions_around(argument: ir.Expr) -> list[ir.Expr]:
    found: list[ir.Expr] = []
    while isinstance(argument, ir.Convert) and isinstance(argument.type, PointerType):
        found.append(argument)
        argument = argument.operand
    return found
