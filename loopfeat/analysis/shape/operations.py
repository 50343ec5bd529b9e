"""What a loop does, counted as written."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from loopfeat.analysis.library import Role, library_function, role_of
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.types import UnknownType, ValueClass
from loopfeat.ir.walk import as_written, children, goes_through_memory, loaded_variable

_CONSTANTS = (ir.Constant, ir.SizeOf)
_FLOPS = frozenset("+-*/")
_COUNTED_STATEMENTS = ir.Evaluate | ir.If | ir.Switch | ir.Loop | ir.Jump


@dataclass(slots=True)
class Counts:
    loads: int = 0
    stores: int = 0
    bits: int = 0
    conversions: int = 0
    calls: int = 0
    pure_calls: int = 0
    math_calls: int = 0
    flops: int = 0
    branches: int = 0
    statements: int = 0
    by_class: Counter[ValueClass | None] = field(default_factory=Counter)
    by_operator: Counter[str] = field(default_factory=Counter)
    # What keeps some of the counts from being known.
    has_unreadable: bool = False
    has_unknown_class: bool = False
    has_unknown_width: bool = False

    @property
    def instructions(self) -> int:
        work = self.by_class.total() + self.conversions + self.calls + self.branches
        return self.loads + self.stores + work

    def add(self, other: "Counts") -> None:
        for name in self.__slots__:
            own, more = getattr(self, name), getattr(other, name)
            setattr(self, name, own or more if isinstance(own, bool) else own + more)

    def by_name(self) -> dict[str, int | None]:
        """The counts that add up over a run. One is None rather than too low."""
        operators = self.by_operator
        typed = {f"{c.name.lower()}_operations": self.by_class[c] for c in ValueClass} | {
            "instructions": self.instructions,
            "conversions": self.conversions,
            "flops": self.flops,
        }
        counts = {
            "loads": self.loads,
            "stores": self.stores,
            "bits": None if self.has_unknown_width else self.bits,
            "multiplications": operators["*"],
            "subtractions": operators["-"],
            "sums": operators["+"],
            "divisions": operators["/"] + operators["%"],
            "comparisons": sum([operators[operator] for operator in ir.COMPARISONS]),
            "branches": self.branches,
            "pure_calls": self.pure_calls,
            "math_calls": self.math_calls,
            "other_calls": self.calls - self.math_calls,
            **(dict.fromkeys(typed) if self.has_unknown_class else typed),
        }
        return dict.fromkeys(counts) if self.has_unreadable else counts


def count_operations(
    loop: ir.Loop, is_pure: Callable[[ir.Call], bool], known: dict[ir.Loop, Counts] | None = None
) -> Counts:
    """`known` keeps the counts of nested loops, which are part of those of each loop around."""
    known = {} if known is None else known
    if loop not in known:
        counter = _NestCounter(is_pure, known)
        counter.repeated_part(loop)
        known[loop] = counter.counts
    return known[loop]


def _is_math(call: ir.Call) -> bool:
    """Whether it is a library function that only computes, and on a floating-point argument."""
    function = call.function
    if entry := library_function(function):
        computes = entry.side_effect is None
    else:
        computes = role_of(function) is Role.MATH and not (function and function.definition)
    return computes and any(_is_floating(types.value_class(a.type)) for a in call.arguments)


def _is_floating(value_class: ValueClass | None) -> bool:
    return value_class is not None and value_class >= ValueClass.FLOAT


def _is_constant(expression: ir.Expr) -> bool:
    variable = loaded_variable(expression)
    is_macro = variable is not None and variable.is_undeclared and variable.name.isupper()
    return is_macro or isinstance(expression, _CONSTANTS)


class OperationCounter:
    def __init__(self, is_pure: Callable[[ir.Call], bool]) -> None:
        self.counts = Counts()
        self.is_pure = is_pure

    def apart(self, node: ir.Node) -> AbstractContextManager[None]:
        """Around a part that need not run as often as the code around it."""
        return nullcontext()

    def repeated_part(self, loop: ir.Loop) -> None:
        if loop.test is not None:
            with self.apart(loop.test):
                self.counts.branches += not isinstance(loop.test, ir.Constant)
                self.value(loop.test)
        if loop.step is not None:
            self.part(loop.step)
        self.statement(loop.body)

    def nested_loop(self, loop: ir.Loop) -> None:
        self.repeated_part(loop)

    def part(self, expression: ir.Expr) -> ValueClass | None:
        with self.apart(expression):
            return self.value(expression)

    def statement(self, node: ir.Statement) -> None:
        self.own_work(node)

    def own_work(self, node: ir.Statement) -> None:
        counts = self.counts
        counts.statements += isinstance(node, _COUNTED_STATEMENTS)
        match node:
            case ir.Loop():
                if node.initialiser is not None:
                    statements = counts.statements
                    self.statement(node.initialiser)
                    counts.statements = statements
                self.nested_loop(node)
            case ir.Declare(value=value):
                if value is not None:
                    counts.statements += not node.place.variable.is_hidden
                    self.converted(value)
            case ir.Return(value=value):
                if value is not None:
                    self.converted(value)
            case _:
                counts.branches += isinstance(node, (ir.If, ir.Switch))
                self.parts(node)

    def parts(self, node: ir.Node) -> None:
        for child in children(node):
            if isinstance(child, ir.Statement):
                self.statement(child)
            elif isinstance(child, ir.Place):
                self.parts(child)
            else:
                self.value(child)

    def touch(self, place: ir.Place, loads: int, stores: int) -> None:
        self.parts(place)
        if goes_through_memory(place):
            size = types.size_of(place.type)
            self.counts.loads += loads
            self.counts.stores += stores
            self.counts.bits += 8 * (size or 0) * (loads + stores)
            self.counts.has_unknown_width |= size is None

    def class_of(self, type_: types.Type) -> ValueClass | None:
        self.counts.has_unknown_class |= isinstance(type_, UnknownType)
        return types.value_class(type_)

    def change(self, source: ValueClass | None, target: ValueClass | None) -> None:
        self.counts.conversions += None not in (source, target) and source != target

    def converted(self, expression: ir.Expr) -> None:
        """A value that is assigned, passed or returned takes the class of its destination."""
        source = self.value(expression)
        if not _is_constant(expression):
            written = as_written(expression).type
            self.counts.has_unknown_class |= written != expression.type and (
                isinstance(written, UnknownType) or isinstance(expression.type, UnknownType)
            )
            self.change(source, types.value_class(expression.type))

    def operation(self, operator: str, value_class: ValueClass | None) -> ValueClass | None:
        self.counts.by_class[value_class] += 1
        self.counts.by_operator[operator] += 1
        self.counts.flops += operator in _FLOPS and _is_floating(value_class)
        self.counts.has_unknown_class |= value_class is None
        return value_class

    def common_class(
        self, operands: list[tuple[ir.Expr | None, ValueClass | None]], are_arms: bool = False
    ) -> ValueClass | None:
        """The highest class, to which the others convert. An int constant takes no part."""
        varying = [(node, c) for node, c in operands if node is None or not _is_constant(node)]
        fixed = [c for _, c in operands if c is not ValueClass.INTEGER or not varying]
        if None in (classes := [c for _, c in varying] + fixed):
            return None
        highest = max(c for c in classes if c is not None)
        for node, value_class in varying:
            if are_arms and node is not None:
                with self.apart(node):
                    self.change(value_class, highest)
            else:
                self.change(value_class, highest)
        return highest

    def arithmetic(
        self, operator: str, left: ir.Expr | None, left_class: ValueClass | None, right: ir.Expr
    ) -> ValueClass | None:
        right_class = self.value(right)
        if operator in ("<<", ">>"):
            return self.operation(operator, left_class)
        common = self.common_class([(left, left_class), (right, right_class)])
        return self.operation(operator, common)

    def value(self, expression: ir.Expr) -> ValueClass | None:
        """Count an expression, and give its class before any implicit conversion."""
        node = as_written(expression)
        match node:
            case ir.Load():
                self.touch(node.place, 1, 0)
            case ir.Binary(operator=operator):
                left = self.value(node.left)
                if isinstance(node.type, types.PointerType):
                    self.value(node.right)
                    return self.operation(operator, left)
                result = self.arithmetic(operator, node.left, left, node.right)
                return ValueClass.INTEGER if operator in ir.COMPARISONS else result
            case ir.Update(operator=operator):
                self.touch(node.place, 1, 1)
                own = self.class_of(node.type)
                if isinstance(node.type, types.PointerType):
                    self.value(node.operand)
                    return self.operation(operator, own)
                self.change(self.arithmetic(operator, None, own, node.operand), own)
            case ir.Assign():
                self.touch(node.place, 0, 1)
                self.converted(node.value)
            case ir.Unary(operator=operator):
                operand = self.value(node.operand)
                result = ValueClass.INTEGER if operator == "!" else operand
                return self.operation("unary " + operator, result)
            case ir.Logical():
                self.value(node.left)
                self.part(node.right)
                self.operation(node.operator, ValueClass.INTEGER)
            case ir.Conditional():
                self.counts.branches += 1
                self.value(node.condition)
                arms = [node.if_true, node.if_false]
                return self.common_class([(arm, self.part(arm)) for arm in arms], are_arms=True)
            case ir.Convert():
                source = self.value(node.operand)
                if not _is_constant(node.operand):
                    self.class_of(node.operand.type)
                    self.change(source, self.class_of(node.type))
            case ir.Call():
                self.counts.calls += 1
                self.counts.pure_calls += self.is_pure(node)
                self.counts.math_calls += _is_math(node)
                self.value(node.callee)
                for argument in node.arguments:
                    self.converted(argument)
            case ir.Braced():
                for item in node.items:
                    self.converted(item)
            case ir.Comma():
                self.value(node.first)
                return self.value(node.second)
            case _:
                self.counts.has_unreadable |= isinstance(node, ir.Unreadable)
                self.counts.statements += isinstance(node, ir.StatementExpr) and bool(node.result)
                self.parts(node)
        return types.value_class(node.type)


class _NestCounter(OperationCounter):
    def __init__(self, is_pure: Callable[[ir.Call], bool], known: dict[ir.Loop, Counts]) -> None:
        super().__init__(is_pure)
        self.known = known

    def nested_loop(self, loop: ir.Loop) -> None:
        self.counts.add(count_operations(loop, self.is_pure, self.known))
