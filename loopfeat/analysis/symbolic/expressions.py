"""Executing expressions.

    p = a + 2*i; p[1] = 0;   // a store to `a` at 2*i + 1

An integer becomes a polynomial, and a pointer a base with a path of subscripts and members. An
expression that has no rule here still makes its loads and stores, and gives a fresh unknown.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from loopfeat.analysis.addresses import (
    Base,
    Origin,
    Pointer,
    Real,
    Selection,
    Subscript,
    Value,
    in_elements,
)
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.pointers.graph import ANYTHING
from loopfeat.analysis.summaries.effects import CLOBBERS_ALL, Effects
from loopfeat.analysis.summaries.reductions import Reduction
from loopfeat.analysis.symbolic import integers, reals
from loopfeat.analysis.symbolic.offsets import OffsetReader
from loopfeat.analysis.symbolic.size_names import readable_name
from loopfeat.analysis.symbolic.state import unknown_truth
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.types import ArrayType, FloatType, IntType, PointerType, Type
from loopfeat.ir.walk import walk, written_places
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import FALSE, ONE, TRUE, ZERO, Cond, Poly, Role, Symbol

_SEEING = (ir.Load, ir.Update, ir.Call)


class ExpressionExecutor(OffsetReader, ABC):
    # The test of a `?:` is never blurred, or it could not be recognised as a min or a max.
    _is_choosing = False
    # How much unseen code has run, which may be a cleanup handler that is yet to come.
    assemblies = 0
    # Within an expression whose order is open, any of these may come just before an operand.
    unordered: Effects | None = None

    @abstractmethod
    def call(self, node: ir.Call) -> Value: ...

    @abstractmethod
    def condition(self, node: ir.Expr) -> Cond: ...

    @abstractmethod
    def statement(self, node: ir.Statement) -> None: ...

    @abstractmethod
    def run_cleanups(self) -> None: ...

    @abstractmethod
    def perhaps_leave(self) -> None: ...

    @abstractmethod
    def branch(
        self, condition: Cond, arms: tuple[ir.Node | None, ir.Node | None], as_truth: bool = False
    ) -> list[Value | Cond]: ...

    def discard(self, node: ir.Expr) -> None:
        """Execute an expression whose value is unused, and so may be a reduction."""
        if isinstance(node, ir.Comma):
            self.discard(node.first)
            self.discard(node.second)
            return
        if self.frame and self.is_recording:
            self.mark_reduction(self.facts.reductions.in_expression(node))
        self.value(node)

    def mark_reduction(self, reduction: Reduction | None) -> None:
        for place in reduction.places if reduction else ():
            self.reductions.setdefault(place, reduction)  # type: ignore[arg-type]

    def value(self, node: ir.Expr) -> Value:
        """An integer expression always gives a polynomial."""
        if self.unordered and type(node) in _SEEING:
            self.forget_effects_of(self.unordered)
        if node in self.facts.order_dependent(self.function):
            with self.in_any_order(node):
                self._evaluate(node)
            result = None
        else:
            result = self._evaluate(node)
        if not isinstance(node.type, IntType):
            return None if isinstance(result, Poly) else result
        if not isinstance(result, Poly):
            return self.unknown_integer(node.type, self.depth)
        is_small = integers.is_manageable(result)
        return result if is_small else self.unknown_integer(node.type, result.depth)

    def forget_effects_of(self, effects: Effects) -> None:
        self.invalidate_all(effects)
        for variable in effects.assigned:
            self.state.values[variable] = self.unknown_value(variable)

    @contextmanager
    def in_any_order(self, node: ir.Expr) -> Iterator[None]:
        """It is executed in one order, and the compiler may choose another."""
        outer, effects = self.unordered, self.facts.effects.of_nodes(walk(node))
        # Nor is it known which write a read sees.
        self.info.has_goto_cycle |= bool(effects.assigned)
        self.unordered = outer or effects
        self.forget_effects_of(effects)
        yield
        self.unordered = outer
        self.forget_effects_of(effects)
        # Code that is not visible is the plainer reason.
        if self.frame and not any(
            effect.side_effect in CLOBBERS_ALL for effect in self.frame.effect_sites
        ):
            self.note(SideEffect.UNORDERED, node.span, node.span.text[:40])

    def _evaluate(self, node: ir.Expr) -> Value:
        match node:
            case ir.Load():
                return self.load(node.place, self.address(node.place))
            case ir.Constant():
                if isinstance(node.type, PointerType) and node.value == 0:
                    return Pointer(Base(Origin.FRESH, "NULL", frozenset(), 0))
                if isinstance(node.value, float):
                    return reals.constant(node.value, node.type)
                return None if node.value is None else Poly.of(node.value)
            case ir.Binary() if node.operator not in ir.COMPARISONS:
                left, right = self.value(node.left), self.value(node.right)
                if isinstance(node.right.type, PointerType) and None in (left, right):
                    self.tie_operands(node, left, right)
                return self._binary(node.operator, left, right, node.left.type, node.type)
            case ir.Binary() | ir.Logical() | ir.Unary(operator="!"):
                return fn.select(self.condition(node), ONE, ZERO)
            case ir.Convert():
                return self.converted(self.value(node.operand), node.operand.type, node.type)
            case ir.Assign():
                value = self.value(node.value)
                self.store(node.place, self.address(node.place), value)
                return value
            case ir.Update():
                return self._update(node)
            case ir.Call():
                return self.call(node)
            case ir.AddressOf():
                return self._address_of(node)
            case ir.Unary():
                operand = self.value(node.operand)
                if node.operator == "+":
                    return operand
                if isinstance(operand, Real):
                    return replace(operand, value=-operand.value)
                if not isinstance(operand, Poly):
                    return None
                start = ZERO if node.operator == "-" else -ONE
                return self._binary("-", start, operand, node.type, node.type)
            case ir.Conditional():
                return self._conditional(node)
            case ir.Comma():
                self.discard(node.first)
                return self.value(node.second)
            case ir.FunctionAddress():
                return node.function
            case ir.SizeOf():
                return self.size_of(node.measured)
            case ir.StatementExpr():
                assemblies = self.assemblies
                self.statement(node.body)
                result = self.value(node.result) if node.result else None
                if self.assemblies > assemblies:
                    self.run_cleanups()
                return result
            case ir.Braced():
                for item in node.items:
                    self.value(item)
            case ir.Assembly():
                self._assembly(node)
            case ir.Unreadable():
                why = node.why if node.is_valid_c else ""
                self.note(SideEffect.UNREADABLE, node.span, node.span.text[:40], why=why)
                self.forget_everything()
                self.info.has_goto_cycle = True
                self.perhaps_leave()
                self.assume(unknown_truth(self.depth))
        return None

    def _assembly(self, node: ir.Assembly) -> None:
        self.note(SideEffect.ASSEMBLY, node.span, node.span.text[:40])
        for operand in node.inputs:
            self.value(operand)
        for place in node.outputs:
            address = self.address(place)
            self.load(place, address)
            self.store(place, address, None)
        self.invalidate([ANYTHING], None)
        self.note_unseen_accesses()
        self.assemblies += 1

    def converted(self, value: Value, source: Type, target: Type) -> Value:
        if isinstance(value, Poly):
            if isinstance(source, IntType) and isinstance(target, IntType):
                return integers.fitted(value, target, self.known, source)
            return (
                reals.of_integer(value, source, target) if isinstance(target, FloatType) else None
            )
        if isinstance(value, Real):
            return reals.converted(value, source, target)
        return value if types.may_hold_pointer(target) else None

    def _update(self, node: ir.Update) -> Value:
        address = self.address(node.place)
        operand = self.value(node.operand)
        old = self.load(node.place, address)
        widened = self.converted(old, node.type, node.computed_in)
        result = self._binary(node.operator, widened, operand, node.computed_in, node.computed_in)
        new = self.converted(result, node.computed_in, node.type)
        if isinstance(new, Poly) and not integers.is_manageable(new):
            new = None
        self.store(node.place, address, new)
        return old if node.yields_old else new

    def _binary(
        self, operator: str, left: Value, right: Value, source: Type, result: Type
    ) -> Value:
        if isinstance(left, Pointer) and isinstance(source, PointerType):
            stride = self.size_of(source.target)
            if isinstance(right, Pointer) and isinstance(result, IntType):
                return self._distance(left, right, stride, shows_overlap=True)
            if not left.base.targets:
                return None
            offset = self.offset(right)
            return left.advanced(offset if operator == "+" else -offset, stride)
        if isinstance(left, Real) and isinstance(right, Real):
            return reals.arithmetic(operator, left, right, result)
        if not (isinstance(left, Poly) and isinstance(right, Poly) and isinstance(result, IntType)):
            return None
        if exact := integers.arithmetic(operator, left, right, result, self.known):
            return exact
        key = (operator, left, right, result)
        if key not in self.remembered:
            low, high = result.lowest, result.highest
            masks = [mask for mask in (left.as_int, right.as_int) if mask is not None and mask >= 0]
            if operator == "&" and masks:
                low, high = 0, masks[0]
            depth = max(left.depth, right.depth)
            symbol = Symbol(Role.VALUE, depth, None, low, high)
            symbol.remainder_of = (left, right) if operator == "%" else None
            self.remembered[key] = symbol.poly
        return self.remembered[key]

    def position(self, pointer: Pointer, stride: Poly) -> Poly | None:
        """An address as a number of elements, so that `end - p` reads as it does in C."""
        elements = in_elements(pointer.offset, stride)
        if elements is None:
            return None
        base = pointer.base
        if (base, stride) not in self.remembered:
            name = readable_name(base.name) if base.depth == 0 else None
            self.remembered[base, stride] = Symbol(Role.VALUE, base.depth, name or None).poly
        start = self.remembered[base, stride]
        return elements + start if isinstance(start, Poly) else None

    def tie_operands(self, node: ir.Binary, left: Value, right: Value) -> None:
        """For pointers whose values are not known, as after a `volatile` load."""
        one, other = self.as_pointer(left, node.left), self.as_pointer(right, node.right)
        self.tie(one.base.targets, other.base.targets)

    def _distance(
        self, left: Pointer, right: Pointer, stride: Poly, shows_overlap: bool
    ) -> Poly | None:
        if left.base is right.base:
            return in_elements(left.offset - right.offset, stride)
        if not left.base.targets or not right.base.targets:
            return None
        if shows_overlap:
            self.tie(left.base.targets, right.base.targets)
        one, other = self.position(left, stride), self.position(right, stride)
        return one - other if one and other else None

    def _conditional(self, node: ir.Conditional) -> Value:
        outer, self._is_choosing = self._is_choosing, True
        condition = self.condition(node.condition)
        self._is_choosing = outer
        first, second = self.branch(condition, (node.if_true, node.if_false))
        if isinstance(first, Cond) or isinstance(second, Cond):
            return None
        if condition in (TRUE, FALSE) or first == second:
            return second if condition == FALSE else first
        if isinstance(first, Poly) and isinstance(second, Poly):
            return integers.chosen(condition, first, second)
        return self.join_pointers(node.span.text, [first, second])

    def pointer(self, node: ir.Expr) -> Pointer:
        return self.as_pointer(self.value(node), node)

    def as_pointer(self, value: Value, node: ir.Expr) -> Pointer:
        if isinstance(value, Pointer):
            return value
        return self.unknown_pointer(node.span.text, self.points_to.of_value(node))

    def _address_of(self, node: ir.AddressOf) -> Pointer:
        address, array = self.address(node.place), node.place.type
        if _is_in_undeclared_member(node.place):
            return self.somewhere_in(address)
        if isinstance(array, ArrayType) and node.type == PointerType(array.element):
            extent = self._extent(node.place)
            return address.then(Subscript(self.size_of(array.element), ZERO, extent))
        return address

    def _extent(self, array: ir.Place) -> Poly | None:
        may_overrun = isinstance(array, ir.Member) and array.field.may_overrun
        if may_overrun or not isinstance(array.type, ArrayType):
            return None
        return self.length_of(array.type)

    def address(self, place: ir.Place) -> Pointer:
        match place:
            case ir.Named():
                return self.storage_of(place.variable)
            case ir.Pointee():
                pointer = self.pointer(place.pointer)
                if not pointer.base.targets and _may_be_address(place):
                    pointer = self.unknown_pointer(place.pointer.span.text, frozenset())
                return pointer.advanced(
                    self.offset(self.value(place.index)), self.size_of(place.type)
                )
            case ir.Element():
                array, index = self.address(place.array), self.offset(self.value(place.index))
                extent = self._extent(place.array)
                return array.then(
                    Subscript(self.size_of(place.type), index, extent, is_written=True)
                )
            case ir.Member(field=field):
                record = self.address(place.record)
                if field.size is None:
                    return record
                if field.offset and types.has_variable_length(place.record.type):
                    return record.then(Subscript(ONE, self.offset(None)))
                if _has_guessed_layout(place):
                    shift = self.remembered.setdefault(field, Symbol(Role.VALUE, 0).poly)
                    return record.then(Subscript(ONE, self.offset(shift)))
                return record.then(self._selection(place))
        assert isinstance(place, ir.Temporary)
        if place.value is None:
            return self.storage_of(place.variable)
        value = self.value(place.value)
        address = Pointer(self.allocate(place.variable, self.depth))
        self.store(place, address, value)
        return address

    def _selection(self, member: ir.Member) -> Selection:
        field, whole = member.field, member.record.type
        size = None if field.may_overrun else field.size
        if not isinstance(whole, types.RecordType) or whole.record.size is not None:
            return Selection(field.offset, size)
        key = whole.record, field.offset
        start = self.remembered.setdefault(key, Symbol(Role.VALUE, 0, None, 1).poly)
        assert isinstance(start, Poly)
        return Selection(field.offset, size, self.size_of(whole), start if field.offset else None)

    def restricted(self, variable: ir.Variable, value: Value) -> Value:
        """A callee's own promise says nothing about the caller's other iterations."""
        is_promised = "restrict" in variable.type.qualifiers and not self.calls
        if not isinstance(value, Pointer) or not is_promised:
            return value
        # If it is set again or becomes an integer, any pointer may come to be based on it.
        is_set_again = variable.address_taken or any(
            getattr(place, "variable", None) is variable
            for node in walk(self.function.body)
            if isinstance(node, (ir.Assign, ir.Assembly))
            for place in written_places(node)
        )
        if is_set_again or self.points_to.is_cast_to_integer(value.base.targets):
            return value
        return replace(value, restricted_by=value.restricted_by or (variable, self.depth))


def _is_in_undeclared_member(place: ir.Place) -> bool:
    """`address` gives the whole struct for it, which is right only with a doubt about the bytes."""
    while isinstance(place, (ir.Member, ir.Element)):
        if isinstance(place, ir.Member) and place.field.size is None:
            return True
        place = place.record if isinstance(place, ir.Member) else place.array
    return False


def _has_guessed_layout(member: ir.Member) -> bool:
    """The offsets in a struct of unknown size keep its members apart, and say no more."""
    whole = member.record.type
    is_overlaid = isinstance(whole, types.RecordType) and whole.record.is_union
    is_aggregate = isinstance(member.type, (types.RecordType, ArrayType))
    return is_overlaid and is_aggregate and types.unknown_part(member.type) is not None


def _may_be_address(place: ir.Pointee) -> bool:
    """Whether its index is as wide as one, and so may lead from null to any object."""
    index, pointer = (types.size_of(part.type) or 0 for part in (place.index, place.pointer))
    return not isinstance(place.index, ir.Constant) and not 0 < index < pointer
