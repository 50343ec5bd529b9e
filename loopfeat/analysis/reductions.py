"""Statements that fold a value into an accumulator with an operator whose order is free.

Matching a statement is only half of the proof. The dependence analysis must also find that nothing
else in the loop touches the accumulator.
"""

from collections.abc import Callable
from dataclasses import dataclass

from loopfeat.analysis.library import library_name
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.types import ComplexType, FloatType, IntType, Type, UnknownType, VectorType
from loopfeat.ir.walk import children, loaded_variable, same_code, walk, without_conversions

_FAMILIES = {"+": "+", "-": "+", "*": "*", "&": "&", "|": "|", "^": "^", "&&": "&&", "||": "||"}
_ORDERINGS = {">": "max", ">=": "max", "<": "min", "<=": "min"}
_OPPOSITE = {"max": "min", "min": "max"}
_LIBRARY_EXTREMES = {f"f{kind}{suffix}": kind for kind in _OPPOSITE for suffix in ("", "f", "l")}


@dataclass(frozen=True, slots=True, eq=False)
class Reduction:
    """`places` are the accumulator's references; `statements` is how many make it up."""

    operator: str
    type: Type
    places: tuple[ir.Place, ...]
    span: Span
    statements: int = 1

    @property
    def reorders_floats(self) -> bool:
        return not isinstance(self.type, IntType)


class ReductionMatcher:
    def __init__(self, is_pure: Callable[[ir.Call], bool]) -> None:
        self.is_pure = is_pure

    def in_expression(self, node: ir.Expr) -> Reduction | None:
        """The expression's own value must be unused."""
        if isinstance(node, ir.Update):
            family = _FAMILIES.get(node.operator)
            if family and _keeps_order_free(node.type, node.computed_in, node.operand):
                return Reduction(family, node.type, (node.place,), node.span)
        elif isinstance(node, ir.Assign) and self._is_repeatable(node.place):
            return self._folded(node) or self._extreme(node)
        return None

    def in_branch(self, node: ir.If) -> Reduction | None:
        """`if (x > m) m = x;`, also with further conditions before the comparison."""
        assignment = _only_expression(node.if_true)
        if node.if_false is not None or not isinstance(assignment, ir.Assign):
            return None
        test = node.condition
        if isinstance(test, ir.Logical) and test.operator == "&&":
            test = test.right
        place = assignment.place
        kept = ir.Load(types.unqualified(place.type), place.span, place)
        found = self._choice(place, test, assignment.value, kept)
        if found is None or not self._is_repeatable(place):
            return None
        return Reduction(found[0], assignment.type, (place, *found[1]), node.span, statements=2)

    def _is_repeatable(self, node: ir.Node) -> bool:
        return not any(
            isinstance(part, ir.Assign | ir.Update | ir.StatementExpr | ir.Unreadable)
            or (isinstance(part, ir.Call) and not self.is_pure(part))
            for part in walk(node)
        )

    def _folded(self, node: ir.Assign) -> Reduction | None:
        """`x = a + x - b`: the accumulator stands once in a chain of one operator, not negated."""
        top = without_conversions(node.value)
        family = _FAMILIES.get(top.operator) if isinstance(top, ir.Binary | ir.Logical) else None
        if family is None:
            return None
        is_logical = family in ("&&", "||")
        if is_logical and not (isinstance(node.type, IntType) and self._is_repeatable(top)):
            return None
        pending = [node.value]
        while pending:
            part = pending.pop()
            if not is_logical and not _keeps_order_free(node.type, part.type, top):
                continue
            if place := _reads(part, node.place):
                return Reduction(family, node.type, (node.place, place), node.span)
            if isinstance(part, ir.Convert):
                pending += [] if is_logical else [part.operand]
            elif (
                isinstance(part, ir.Binary | ir.Logical) and _FAMILIES.get(part.operator) == family
            ):
                pending += [part.left] if part.operator == "-" else [part.right, part.left]
        return None

    def _extreme(self, node: ir.Assign) -> Reduction | None:
        value, found = without_conversions(node.value), None
        if isinstance(value, ir.Conditional):
            found = self._choice(node.place, value.condition, value.if_true, value.if_false)
        elif isinstance(value, ir.Call) and len(value.arguments) == 2:
            kind = _LIBRARY_EXTREMES.get(library_name(value)) or self._extreme_function(value)
            for own, other in (value.arguments, value.arguments[::-1]):
                place = _reads(without_conversions(own), node.place)
                if kind and place and _is_monotone(own) and _is_monotone(node.value, other):
                    found = (kind, [place])
        if found is None or not _is_monotone(node.value, value):
            return None
        return Reduction(found[0], node.type, (node.place, *found[1]), node.span)

    def _extreme_function(self, call: ir.Call) -> str | None:
        """The program's own `max(a, b)`, whose body returns the choice between its parameters."""
        function = call.function and call.function.definition
        if not function or len(function.parameters) != 2 or len(function.body.statements) != 1:
            return None
        (only,) = function.body.statements
        choice = only.value if isinstance(only, ir.Return) else None
        if not isinstance(choice, ir.Conditional):
            return None
        arms = {loaded_variable(choice.if_true), loaded_variable(choice.if_false)}
        if arms != set(function.parameters) or not isinstance(choice.if_false, ir.Load):
            return None
        found = self._choice(
            choice.if_false.place, choice.condition, choice.if_true, choice.if_false
        )
        return found and found[0]

    def _choice(
        self, accumulator: ir.Place, test: ir.Expr, if_true: ir.Expr, if_false: ir.Expr
    ) -> tuple[str, list[ir.Place]] | None:
        """Whether `test ? if_true : if_false` is the max or min of the accumulator and a value."""
        if not isinstance(test, ir.Binary) or test.operator not in _ORDERINGS:
            return None
        operands = (test.left, test.right, if_true, if_false)
        if not all(map(_is_monotone, operands)) or not self._is_repeatable(test):
            return None
        left, right, chosen, other = map(without_conversions, operands)
        kind = _ORDERINGS[test.operator]
        if same_code(left, other) and same_code(right, chosen):
            kind = _OPPOSITE[kind]
        elif not (same_code(left, chosen) and same_code(right, other)):
            return None
        places = [p for part in (left, right, chosen, other) if (p := _reads(part, accumulator))]
        is_number = isinstance(accumulator.type, IntType | FloatType | UnknownType)
        return (kind, places) if len(places) == 2 and is_number else None


def _only_expression(statement: ir.Statement) -> ir.Expr | None:
    while isinstance(statement, ir.Block | ir.Directed) and len(children(statement)) == 1:
        statement = (
            statement.body if isinstance(statement, ir.Directed) else statement.statements[0]
        )
    return statement.expression if isinstance(statement, ir.Evaluate) else None


def _reads(expression: ir.Expr, place: ir.Place) -> ir.Place | None:
    is_same = isinstance(expression, ir.Load) and same_code(expression.place, place)
    return expression.place if isinstance(expression, ir.Load) and is_same else None


def _keeps_order_free(accumulator: Type, computed_in: Type, operand: ir.Expr) -> bool:
    """Integers that wrap still commute; an integer that is rounded at each step does not."""
    if isinstance(accumulator, IntType):
        is_wide = isinstance(computed_in, IntType) and computed_in.bits >= accumulator.bits
        return is_wide and accumulator.name != "_Bool"
    if isinstance(accumulator, UnknownType):
        return not any(isinstance(part, ir.Convert) for part in walk(operand))
    kinds = (FloatType, ComplexType, VectorType)
    return isinstance(accumulator, kinds) and isinstance(computed_in, kinds)


def _is_monotone(value: ir.Expr, down_to: ir.Expr | None = None) -> bool:
    """Whether the conversions around a value keep the order of any two values."""
    while isinstance(value, ir.Convert) and value is not down_to:
        source, target = value.operand.type, value.type
        fits = isinstance(source, IntType) and isinstance(target, IntType) and target.holds(source)
        if not fits and not (
            isinstance(target, FloatType) and isinstance(source, FloatType | IntType)
        ):
            return False
        value = value.operand
    return True
