"""Statements that fold a value into an accumulator with an operator whose order is free.

Matching a statement is only half of the proof. The dependence analysis must also find that nothing
else in the loop touches the accumulator.
"""

from collections.abc import Callable
from dataclasses import replace

from loopfeat.analysis.intrinsics import summands_of
from loopfeat.analysis.library import Result, is_arithmetic, library_name, result_of
from loopfeat.analysis.summaries.effects import is_exposed, is_scalar
from loopfeat.declaring import frozen_entity, frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.types import FLOAT, ComplexType, FloatType, IntType, Type, VectorType
from loopfeat.ir.walk import as_written, children, loaded_variable, same_code, walk

# In place of an operator: where an extreme was found, and a constant that some iterations store.
POSITION, FLAG = "position", "flag"
_FAMILIES = {"+": "+", "-": "+", "*": "*", "&": "&", "|": "|", "^": "^", "&&": "&&", "||": "||"}
_LOGICAL = ("&&", "||")
_ORDERINGS = {">": "max", ">=": "max", "<": "min", "<=": "min"}
_OPPOSITE = {"max": "min", "min": "max"}
_LIBRARY_EXTREMES: dict[Result | None, str] = {Result.MIN: "min", Result.MAX: "max"}
_CANNOT_FAIL = (ir.Constant, ir.Load, ir.Place, ir.Convert, ir.Unary, ir.Logical, ir.Conditional)


@frozen_entity
class Reduction:
    """`places` are the accumulator's references; `statements` is how many make it up."""

    operator: str
    type: Type
    places: tuple[ir.Place, ...]
    span: Span
    statements: int = 1
    # The operands that the accumulator's value may skip, and that another order would evaluate.
    skipped: tuple[ir.Expr, ...] = ()
    # For a maximum with its position: all of the references that stand or fall together.
    partners: tuple[ir.Named, ...] = ()
    # The `x[at]` of `if (x[i] > x[at]) at = i`, in which nothing but `at` may change.
    key: ir.Expr | None = None
    # The `t` of `t = s + x; s = t;`.
    temporary: ir.Variable | None = None

    @property
    def reorders_floats(self) -> bool:
        compared = self.key.type if self.key else None
        return isinstance(compared, FloatType) or (
            not isinstance(self.type, IntType) and self.operator != POSITION
        )


@frozen_value
class _Fold:
    """An expression that is the accumulator, combined with other values if there is an operator."""

    operator: str | None
    places: tuple[ir.Place, ...]
    # The types that the accumulator's value passes through, and those of what joins it.
    stages: tuple[Type, ...]
    operands: tuple[ir.Expr, ...] = ()
    skipped: tuple[ir.Expr, ...] = ()

    def then(self, operator: str | None, type_: Type, *operands: ir.Expr) -> "_Fold | None":
        if operator and self.operator not in (None, operator):
            return None
        return replace(
            self,
            operator=operator or self.operator,
            stages=(*self.stages, type_),
            operands=(*self.operands, *operands),
        )

    def beside(self, other: "_Fold | None") -> "_Fold | None":
        if other is None or len({self.operator, other.operator} - {None}) > 1:
            return None
        return _Fold(
            self.operator or other.operator,
            self.places + other.places,
            self.stages + other.stages,
            self.operands + other.operands,
            self.skipped + other.skipped,
        )


class ReductionMatcher:
    def __init__(self, is_pure: Callable[[ir.Call], bool]) -> None:
        self.is_pure = is_pure

    def in_expression(self, node: ir.Expr) -> Reduction | None:
        """The expression's own value must be unused."""
        if isinstance(node, ir.Update) and (family := _FAMILIES.get(node.operator)):
            fold = _Fold(family, (), (node.computed_in,), (node.operand,))
            return _reduction(fold, node.place, node.span)
        if isinstance(node, ir.Assign) and self._is_repeatable(node.place):
            return _reduction(self._fold(node.value, node.place), node.place, node.span)
        return None

    def through_temporary(
        self, first: ir.Statement, second: ir.Statement, function: ir.Function
    ) -> Reduction | None:
        """`t = s + x; s = t;`, where nothing else reads `t`."""
        sets, hands_on = _only_step(first), _only_step(second)
        if not isinstance(sets, (ir.Assign, ir.Declare)) or not isinstance(hands_on, ir.Assign):
            return None
        temporary = loaded_variable(as_written(hands_on.value))
        if temporary is None or getattr(sets.place, "variable", None) != temporary:
            return None
        place = hands_on.place
        is_plain = not is_exposed(temporary) and self._is_repeatable(place)
        fold = self._fold(sets.value, place) if sets.value and is_plain else None
        if fold is None or _uses(temporary, function) > 1:
            return None
        # The second statement finds its place anew, so what the first folds in must not move it.
        if not all(map(self._is_repeatable, fold.operands)):
            return None
        span = first.span._replace(last=second.span.last)
        found = _reduction(fold.then(None, hands_on.value.type), place, span)
        return found and replace(found, statements=2, temporary=temporary)

    def in_branch(self, node: ir.If) -> list[Reduction]:
        """`if (x > m) m = x;`, also with further conditions, or with the position of `x`."""
        steps = _expressions_in(node.if_true)
        assignments = [step for step in steps if isinstance(step, ir.Assign)]
        if node.if_false is not None or len(assignments) < len(steps):
            return []
        for assignment in assignments:
            if extreme := self._extreme(node, assignment) or self._best_index(node, assignment):
                others = [other for other in assignments if other is not assignment]
                is_alone = not others and not extreme.key
                if is_alone:
                    return [extreme]
                # Rounding makes ties of values that differ, and their order then decides.
                return (
                    []
                    if _may_be_rounded(assignment.value)
                    else self._with_positions(extreme, others)
                )
        return []

    def _with_positions(self, extreme: Reduction, others: list[ir.Assign]) -> list[Reduction]:
        places = [*extreme.places, *[other.place for other in others]]
        named = tuple(p for p in places if isinstance(p, ir.Named) and not is_exposed(p.variable))
        if len(named) < len(places) or not all(is_scalar(p.variable) for p in named):
            return []
        own = {place.variable for place in named[: len(extreme.places)]}
        if not own.isdisjoint(place.variable for place in named[len(extreme.places) :]):
            return []
        if not all(self._is_repeatable(o.value) for o in others):
            return []
        # Another order finds other records, and so evaluates what this one skips.
        if not all(map(_cannot_fail, walk(*[other.value for other in others]))):
            return []
        positions = [
            Reduction(POSITION, o.type, (o.place,), extreme.span, skipped=(o.value,))
            for o in others
        ]
        # A position may turn out to be dead, and the extreme still decides what is loaded.
        extreme = replace(extreme, skipped=(*extreme.skipped, *[o.value for o in others]))
        return [replace(each, partners=named) for each in (extreme, *positions)]

    def _best_index(self, node: ir.If, assignment: ir.Assign) -> Reduction | None:
        """`if (x[i] > x[at]) at = i;`"""
        test, place, index = node.condition, assignment.place, loaded_variable(assignment.value)
        if not (isinstance(test, ir.Binary) and test.operator in _ORDERINGS and index):
            return None
        if not isinstance(place, ir.Named) or index is place.variable:
            return None
        for key, candidate in ((test.left, test.right), (test.right, test.left)):
            own = [n for n in walk(key) if isinstance(n, ir.Named) and n.variable is place.variable]
            is_alike = same_code(key, candidate, {place.variable: index})
            if own and is_alike and all(map(_cannot_fail, walk(key))):
                return Reduction(POSITION, place.type, (place, *own), node.span, 2, key=key)
        return None

    def _extreme(self, node: ir.If, assignment: ir.Assign) -> Reduction | None:
        place, value = assignment.place, assignment.value
        if isinstance(place.type, FloatType) and isinstance(value, ir.Convert):
            # Rounding what is stored keeps the order of any two values.
            is_rounded = isinstance(value.operand.type, (IntType, FloatType))
            values = [value, value.operand] if is_rounded else [value]
        else:
            values = [value]
        kept = ir.Load(assignment.type, place.span, place)
        folds = (self._choice(place, node.condition, each, kept) for each in values)
        fold = next(filter(None, folds), None) if self._is_repeatable(place) else None
        found = _reduction(fold, place, node.span)
        return found and replace(found, statements=2)

    def _is_repeatable(self, node: ir.Node) -> bool:
        return not any(
            isinstance(part, (ir.Assign, ir.Update, ir.StatementExpr, ir.Unreadable))
            or (isinstance(part, ir.Call) and not self.is_pure(part))
            for part in walk(node)
        )

    def _fold(self, node: ir.Expr, accumulator: ir.Place) -> _Fold | None:
        """`a + x - b`: the accumulator stands once in a chain of one operator, not negated."""
        match node:
            case ir.Load() if same_code(node.place, accumulator):
                return _Fold(None, (node.place,), ())
            case ir.Convert():
                inner = self._fold(node.operand, accumulator)
                return inner and inner.then(None, node.type)
            case ir.Binary() | ir.Logical() if family := _FAMILIES.get(node.operator):
                if inner := self._fold(node.left, accumulator):
                    skipped = (node.right,) if family in _LOGICAL else ()
                    inner = replace(inner, skipped=inner.skipped + skipped)
                    return inner.then(family, node.type, node.right)
                inner = None if node.operator == "-" else self._fold(node.right, accumulator)
                return inner and inner.then(family, node.type, node.left)
            case ir.Conditional():
                arms = (node.if_true, node.if_false)
                if extreme := self._choice(accumulator, node.condition, *arms):
                    return extreme.then(None, node.type)
                first = self._fold(node.if_true, accumulator)
                return first and first.beside(self._fold(node.if_false, accumulator))
            case ir.Call():
                return self._fold_in_call(node, accumulator)
        return None

    def _fold_in_call(self, call: ir.Call, accumulator: ir.Place) -> _Fold | None:
        result, arguments = result_of(call), call.arguments
        if result is Result.MULTIPLY_ADD and len(arguments) == 3:
            inner = self._fold(arguments[2], accumulator)
            return inner and inner.then("+", call.type, *arguments[:2])
        for position in summands_of(library_name(call), len(arguments)):
            if inner := self._fold(arguments[position], accumulator):
                others = [*arguments[:position], *arguments[position + 1 :]]
                return inner.then("+", call.type, *others)
        if len(arguments) == 2 and (
            kind := _LIBRARY_EXTREMES.get(result) or self._extreme_of(call)
        ):
            for own, other in (arguments, arguments[::-1]):
                if inner := self._fold(own, accumulator):
                    return inner.then(kind, call.type, other)
        return None

    def _extreme_of(self, call: ir.Call) -> str | None:
        """The program's own `max(a, b)`, whose body returns the choice between its parameters."""
        function = call.function and call.function.definition
        if not function or len(function.parameters) != 2 or len(function.body.statements) != 1:
            return None
        declared = [types.unqualified(parameter.type) for parameter in function.parameters]
        (only,) = function.body.statements
        choice = only.value if isinstance(only, ir.Return) else None
        if not isinstance(choice, ir.Conditional) or not isinstance(choice.condition, ir.Binary):
            return None
        arms = {loaded_variable(choice.if_true), loaded_variable(choice.if_false)}
        if arms != set(function.parameters) or not isinstance(choice.if_false, ir.Load):
            return None
        found = self._choice(
            choice.if_false.place, choice.condition, choice.if_true, choice.if_false
        )
        is_typed = declared == [argument.type for argument in call.arguments]
        return found.operator if found and is_typed else None

    def _choice(
        self, accumulator: ir.Place, test: ir.Expr, if_true: ir.Expr, if_false: ir.Expr
    ) -> _Fold | None:
        """Whether `test ? if_true : if_false` is the max or min of the accumulator and a value."""
        if not self._is_repeatable(test):
            return None
        conditions = _conjuncts(test)
        for position, comparison in enumerate(conditions):
            if not isinstance(comparison, ir.Binary) or comparison.operator not in _ORDERINGS:
                continue
            operands = (comparison.left, comparison.right, if_true, if_false)
            left, right, chosen, other = map(_without_exact_conversions, operands)
            kind = _ORDERINGS[comparison.operator]
            if same_code(left, other) and same_code(right, chosen):
                kind, left, right = _OPPOSITE[kind], right, left
            elif not (same_code(left, chosen) and same_code(right, other)):
                continue
            # Where a further condition fails, the accumulator must be what is left.
            ways = [(right, other, chosen), (left, chosen, other)][: 1 if conditions[1:] else 2]
            for compared, arm, value in ways:
                own = self._fold(compared, accumulator)
                own = own and own.beside(self._fold(arm, accumulator))
                if own:
                    skipped = (*own.skipped, *conditions[position + 1 :])
                    return replace(own, skipped=skipped).then(kind, arm.type, value)
        return None


def _uses(variable: ir.Variable, function: ir.Function) -> int:
    """Its mentions, other than as the whole of what is assigned."""
    nodes = list(walk(function.body))
    assigned = {node.place for node in nodes if isinstance(node, (ir.Assign, ir.Declare))}
    return sum(
        isinstance(node, ir.Named) and node.variable is variable and node not in assigned
        for node in nodes
    )


def _conjuncts(test: ir.Expr) -> list[ir.Expr]:
    if isinstance(test, ir.Logical) and test.operator == "&&":
        return [*_conjuncts(test.left), *_conjuncts(test.right)]
    return [test]


def _expressions_in(statement: ir.Statement) -> list[ir.Node]:
    """Any other statement stands for itself."""
    if isinstance(statement, (ir.Block, ir.Directed)):
        inner = [part for part in children(statement) if isinstance(part, ir.Statement)]
        return [expression for part in inner for expression in _expressions_in(part)]
    return _operands(statement.expression) if isinstance(statement, ir.Evaluate) else [statement]


def _operands(value: ir.Expr) -> list[ir.Node]:
    if isinstance(value, ir.Comma):
        return [*_operands(value.first), *_operands(value.second)]
    return [value]


def _only_step(statement: ir.Statement) -> ir.Node | None:
    steps = _expressions_in(statement)
    return steps[0] if len(steps) == 1 else None


def _may_be_rounded(stored: ir.Expr) -> bool:
    """Arithmetic in half precision is compared in `float`, and rounded only when it is stored."""
    value = _without_exact_conversions(stored)
    is_half = isinstance(value.type, FloatType) and value.type.size < FLOAT.size
    return isinstance(value, ir.Convert) or (is_half and not isinstance(value, ir.Load))


def _without_exact_conversions(value: ir.Expr) -> ir.Expr:
    while isinstance(value, ir.Convert) and types.converts_exactly(value.operand.type, value.type):
        value = value.operand
    return value


def _reduction(fold: _Fold | None, place: ir.Place, span: Span) -> Reduction | None:
    type_ = types.unqualified(place.type)
    if fold is None or fold.operator is None or not _keeps_order_free(fold, type_):
        return None
    if not all(_cannot_fail(node) for node in walk(*fold.skipped)):
        return None
    places = tuple(dict.fromkeys((place, *fold.places)))
    return Reduction(fold.operator, type_, places, span, skipped=fold.skipped)


def _cannot_fail(node: ir.Node) -> bool:
    """Whether its loads are safe is for the dependence analysis to say."""
    if isinstance(node, ir.Binary):
        divisor = node.right.value if isinstance(node.right, ir.Constant) else None
        is_division = node.operator in ("/", "%") and not isinstance(node.type, FloatType)
        return not is_division or (divisor or 0) > 0
    if isinstance(node, ir.Call):
        has_integers = any(isinstance(e.type, IntType) for e in node.arguments)
        return is_arithmetic(node) and (not has_integers or result_of(node) is Result.ABS)
    return isinstance(node, (*_CANNOT_FAIL, ir.FunctionAddress))


def _keeps_order_free(fold: _Fold, accumulator: Type) -> bool:
    if fold.operator in _OPPOSITE:
        return _keeps_extreme(fold, accumulator)
    if fold.operator in _LOGICAL:
        # A truth value fits every integer but a signed one of a single bit.
        return isinstance(accumulator, IntType) and all(
            isinstance(stage, IntType) and stage.highest > 0 and stage.holds(accumulator)
            for stage in (accumulator, *fold.stages)
        )
    if accumulator == types.BOOL and fold.operator not in ("&", "|"):
        return False
    return all(_loses_nothing(accumulator, stage) for stage in (accumulator, *fold.stages))


def _loses_nothing(accumulator: Type, stage: Type) -> bool:
    """Integers that wrap still commute. One that is rounded at each step does not."""
    match accumulator, stage:
        case IntType(), IntType():
            is_truth = stage == types.BOOL and accumulator != types.BOOL
            return stage.bits >= accumulator.bits and not is_truth
        case FloatType(), FloatType():
            return types.converts_exactly(accumulator, stage)
        case ComplexType(), ComplexType():
            return _loses_nothing(accumulator.element, stage.element)
    return isinstance(accumulator, VectorType) and accumulator == stage


def _keeps_extreme(fold: _Fold, accumulator: Type) -> bool:
    """The accumulator must pass unchanged. Another value may be rounded, but not wrapped."""
    if not (isinstance(accumulator, IntType) or getattr(accumulator, "is_binary", False)):
        return False
    sources = [_without_exact_conversions(operand).type for operand in fold.operands]
    return all(
        types.converts_exactly(accumulator, stage)
        and all(
            types.converts_exactly(source, stage)
            or (isinstance(stage, FloatType) and isinstance(source, (IntType, FloatType)))
            for source in sources
        )
        for stage in (accumulator, *fold.stages)
    )
