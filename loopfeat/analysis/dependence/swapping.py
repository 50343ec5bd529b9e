"""Running two iterations on sample values, in both orders.

    for (i...) h = h * 31 + a[i];   // (h*31 + x)*31 + y is not (h*31 + y)*31 + x

A value that each iteration reads and writes back may be a reduction in a form that the matcher
does not know. That its order matters is proven only by two runs that differ.
"""

import math
import operator
from collections.abc import Callable, Collection, Hashable
from dataclasses import field
from functools import lru_cache
from random import Random
from typing import Any

from loopfeat.analysis.library import library_name
from loopfeat.declaring import entity, frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import children

Number = int | float

# Small values meet thresholds, and large ones wrap narrow types.
_MAGNITUDES = (3, 4, 20, 1000) * 8
_MOST_STEPS = 4_000
_PASSES_OF_INNER_FOR = 2
_TOLERANCE = 1e-6
_REAL_TYPES = (types.FloatType, types.ComplexType, types.VectorType)
# fmt: off
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_,
    "|": operator.or_, "^": operator.xor, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
    "<<": lambda a, b: a << b % 32, ">>": lambda a, b: a >> b % 32,
}
_FUNCTIONS: dict[str, Callable[..., Number]] = {
    "abs": abs, "labs": abs, "llabs": abs, "fabs": abs, "fmin": min, "fmax": max,
    "fma": lambda a, b, c: a * b + c, "sqrt": math.sqrt, "hypot": math.hypot, "exp": math.exp,
    "log": math.log, "log1p": math.log1p, "pow": math.pow, "fmod": math.fmod, "sin": math.sin,
    "cos": math.cos, "tanh": math.tanh, "floor": math.floor, "ceil": math.ceil,
}
# fmt: on


@frozen_value
class Recurrence:
    """The references in a loop, by what they are to the value that goes round."""

    loop: ir.Loop
    type: types.Type
    own: Collection[ir.Place]
    # Those that read the same in every iteration, and those whose writes no one sees later.
    steady: Collection[ir.Place]
    temporary: Collection[ir.Place]


def depends_on_order(recurrence: Recurrence) -> bool:
    for trial, magnitude in enumerate(_MAGNITUDES):
        try:
            one, other = (_Run(recurrence, trial, magnitude).of(o) for o in ((0, 1), (1, 0)))
        except (ArithmeticError, ValueError, TypeError):
            continue
        except _NotUnderstood:
            return False
        if one.keys() != other.keys() or not all(_is_close(one[k], other[k]) for k in one):
            return True
    return False


def _is_close(one: Number, other: Number) -> bool:
    if isinstance(one, int) and isinstance(other, int):
        return one == other
    return math.isclose(one, other, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


@lru_cache(maxsize=10_000)
def _drawn(seed: str, magnitude: int, is_real: bool) -> Number:
    chance = Random(seed)
    return chance.uniform(-magnitude, magnitude) if is_real else chance.randrange(magnitude)


@lru_cache(maxsize=1_000)
def _address(cell: str) -> int:
    return Random(cell).getrandbits(40)


def _spelling(node: ir.Expr) -> str:
    """Unlike its position, no edit elsewhere changes this, nor the verdict that rests on it."""
    return " ".join([token.value for token in node.span.tokens])


class _NotUnderstood(Exception):
    pass


class _Jump(Exception):
    def __init__(self, node: ir.Statement, value: Number = 0) -> None:
        self.node, self.value = node, value


@entity
class _Run:
    recurrence: Recurrence
    trial: int
    magnitude: int
    iteration: int = 0
    steps: int = 0
    carried: Number = 0
    cells: dict[Hashable, Number] = field(default_factory=dict)
    # What each iteration leaves behind, and at the end the value that went round.
    results: dict[Hashable, Number] = field(default_factory=dict)
    sought: ir.Case | None = None

    def of(self, order: tuple[int, int]) -> dict[Hashable, Number]:
        loop = self.recurrence.loop
        self.carried = self._sample("start", self.recurrence.type)
        for self.iteration in order:
            self.cells = {}
            self._pass(loop)
        return self.results | {None: self.carried}

    def _sample(self, key: object, type_: types.Type) -> Number:
        """Integers are not negative, or a remainder would never commute."""
        is_real = isinstance(type_, _REAL_TYPES)
        drawn = _drawn(f"{self.trial} {key}", self.magnitude, is_real)
        return drawn if is_real else _converted(drawn, type_)

    def _cell(self, place: ir.Place) -> tuple[object, ...]:
        if isinstance(place, ir.Named):
            return (place.variable.name,)
        if isinstance(place, ir.Temporary):
            return (place.variable.name, *[self.value(p) for p in children(place)])  # type: ignore[arg-type]
        parts = [
            self._cell(part) if isinstance(part, ir.Place) else self.value(part)  # type: ignore[arg-type]
            for part in children(place)
        ]
        return (*parts, place.field.name) if isinstance(place, ir.Member) else tuple(parts)

    def load(self, place: ir.Place, cell: Hashable) -> Number:
        if place in self.recurrence.own:
            return self.carried
        if cell in self.cells:
            return self.cells[cell]
        when = None if place in self.recurrence.steady else self.iteration
        return self._sample((cell, when), place.type)

    def store(self, place: ir.Place, cell: Hashable, value: Number) -> Number:
        if place in self.recurrence.own:
            self.carried = value
        else:
            self.cells[cell] = value
            if place not in self.recurrence.temporary:
                self.results[self.iteration, cell] = value
        return value

    def value(self, node: ir.Expr) -> Number:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise _NotUnderstood
        match node:
            case ir.Load():
                return self.load(node.place, self._cell(node.place))
            case ir.Constant(value=int(number) | float(number)):
                return number
            case ir.Constant() | ir.SizeOf():
                return self._sample(_spelling(node), node.type)
            case ir.AddressOf():
                return _address(str(self._cell(node.place)))
            case ir.Convert():
                return _converted(self.value(node.operand), node.type)
            case ir.Unary(operator="!"):
                return int(not self.value(node.operand))
            case ir.Unary():
                operand = self.value(node.operand)
                results = {"+": operand, "-": -operand, "~": -operand - 1}
                return _converted(results[node.operator], node.type)
            case ir.Binary():
                left, right = self.value(node.left), self.value(node.right)
                return _converted(_computed(node.operator, left, right), node.type)
            case ir.Logical():
                is_settled = bool(self.value(node.left)) == (node.operator == "||")
                return int(node.operator == "||" if is_settled else bool(self.value(node.right)))
            case ir.Conditional():
                return self.value(node.if_true if self.value(node.condition) else node.if_false)
            case ir.Assign():
                return self.store(node.place, self._cell(node.place), self.value(node.value))
            case ir.Update():
                cell = self._cell(node.place)
                operand, old = self.value(node.operand), self.load(node.place, cell)
                new = _computed(node.operator, _converted(old, node.computed_in), operand)
                new = self.store(node.place, cell, _converted(new, node.type))
                return old if node.yields_old else new
            case ir.Comma():
                self.value(node.first)
                return self.value(node.second)
            case ir.StatementExpr():
                self.run(node.body)
                return self.value(node.result) if node.result else 0
            case ir.Braced():
                return sum(self.value(item) * rank for rank, item in enumerate(node.items, 1))
            case ir.Call():
                return self._call(node, [self.value(argument) for argument in node.arguments])
        raise _NotUnderstood

    def _call(self, call: ir.Call, arguments: list[Number]) -> Number:
        name, function = library_name(call), call.function and call.function.definition
        if not function:
            # A sample cannot follow the lanes of a vector through an intrinsic.
            if any(isinstance(argument.type, types.VectorType) for argument in call.arguments):
                raise _NotUnderstood
            if compute := _FUNCTIONS.get(name) or _FUNCTIONS.get(name[:-1]):
                return _converted(compute(*arguments), call.type)
            # It may as well be a maximum as a hash, so only one that takes data can be sampled.
            if len(arguments) > 1 and self.carried in arguments:
                raise _NotUnderstood
            return self._sample((_spelling(call), arguments), call.type)
        for parameter, argument in zip(function.parameters, arguments, strict=False):
            self.cells[parameter.name,] = argument
        try:
            self.run(function.body)
        except _Jump as jump:
            return jump.value
        return 0

    def _pass(self, loop: ir.Loop) -> bool:
        """False if it is left by `break`."""
        try:
            self.run(loop.body)
        except _Jump as jump:
            if isinstance(jump.node, ir.Return) and loop is not self.recurrence.loop:
                raise
            if not isinstance(jump.node, ir.Continue):
                return False
        if loop.step is not None:
            self.value(loop.step)
        return True

    def run(self, node: ir.Statement | None) -> None:
        if self.sought and not isinstance(node, ir.Block):
            self.sought = None if node is self.sought else self.sought
            return
        match node:
            case None | ir.Case() | ir.Label() | ir.Declare(value=None):
                pass
            case ir.Block() | ir.Directed():
                for part in children(node):
                    self.run(part)  # type: ignore[arg-type]
            case ir.Evaluate():
                self.value(node.expression)
            case ir.Declare(value=ir.Expr() as value):
                self.store(node.place, self._cell(node.place), self.value(value))
            case ir.If():
                self.run(node.if_true if self.value(node.condition) else node.if_false)
            case ir.Loop():
                self._loop(node)
            case ir.Switch() | ir.Once():
                self._leavable(node)
            case ir.Return():
                raise _Jump(node, self.value(node.value) if node.value else 0)
            case ir.Break() | ir.Continue():
                raise _Jump(node)
            case _:
                raise _NotUnderstood

    def _loop(self, loop: ir.Loop) -> None:
        self.run(loop.initialiser)
        is_counted = loop.kind == "for" and loop.initialiser is not None
        for passes in range(_PASSES_OF_INNER_FOR if is_counted else _MOST_STEPS):
            is_tested = loop.test is not None and (passes or loop.kind != "do")
            if (loop.test and is_tested and not self.value(loop.test)) or not self._pass(loop):
                return

    def _leavable(self, node: ir.Switch | ir.Once) -> None:
        if isinstance(node, ir.Switch):
            selector = self.value(node.selector)
            cases = [
                case
                for case in sorted(node.cases, key=lambda case: case.values is None)
                if not case.values
                or self.value(case.values[0]) <= selector <= self.value(case.values[1])
            ]
            if not cases:
                return
            self.sought = cases[0]
        try:
            self.run(node.body)
        except _Jump as jump:
            is_own = isinstance(node, ir.Once) or isinstance(jump.node, ir.Break)
            if isinstance(jump.node, ir.Return) or not is_own:
                raise
        if self.sought:
            raise _NotUnderstood


def _converted(value: Number, type_: types.Type) -> Number:
    if isinstance(type_, types.IntType):
        return type_.wrap(int(value != 0) if type_.name == "_Bool" else int(value))
    return float(value) if isinstance(type_, types.FloatType) else value


def _computed(symbol: str, left: Number, right: Number) -> Number:
    if symbol not in ("/", "%"):
        result: Number = _OPERATORS[symbol](left, right)
        return result
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return quotient if symbol == "/" else left - quotient * right
