"""Floating-point arithmetic, as far as it is sure to round nothing.

    double x = i * 0.5, y = i * 0.1;   // x is i/2 exactly; y is unknown

A value is kept only if its type holds every multiple of its unit over its whole range.
"""

import math
import operator
from fractions import Fraction

from loopfeat.analysis.addresses import Real, Value
from loopfeat.analysis.symbolic import integers
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import FloatType, IntType, Type, converts_exactly
from loopfeat.ir.walk import (
    as_written,
    children,
    loaded_variable,
    repeated,
    walk,
    without_conversions,
    written_places,
)
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Cond, Poly

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def fits(value: Poly, type_: FloatType, unit: int = 1) -> bool:
    """Whether the type holds each multiple of 1/unit, or of the value's own unit, that far out."""
    unit = math.lcm(unit, value.denominator)
    is_binary = unit & (unit - 1) == 0 and unit <= 1 << 2 * type_.precision
    low, high = fn.interval(value)
    return type_.is_binary and is_binary and max(-low, high) * unit <= 1 << type_.precision


def exact(value: Poly, type_: Type) -> Real | None:
    return Real(value) if isinstance(type_, FloatType) and fits(value, type_) else None


def constant(number: float, type_: Type) -> Real | None:
    return exact(Poly.of(Fraction(number)), type_) if math.isfinite(number) else None


def of_integer(value: Poly, source: Type, target: FloatType) -> Real | None:
    if not target.is_binary:
        return None
    if converts_exactly(source, target):
        return Real(value)
    return exact(value, target) or Real(value, target.precision)


def converted(real: Real, source: Type, target: Type) -> Value:
    if isinstance(source, FloatType) and isinstance(target, FloatType):
        if source.precision <= target.precision and target.precision > 8:
            return real
        return None if real.rounded_to else exact(real.value, target)
    if isinstance(target, IntType) and real.value.is_constant and not real.rounded_to:
        whole = int(real.value.offset != 0) if target.name == "_Bool" else int(real.value.offset)
        return Poly.of(whole) if target.wrap(whole) == whole else None
    return None


def arithmetic(symbol: str, left: Real, right: Real, type_: Type) -> Real | None:
    if left.rounded_to or right.rounded_to:
        return None
    if symbol == "/" and right.value.is_constant and right.value.offset:
        return exact(left.value / right.value.offset, type_)
    result = _OPERATORS[symbol](left.value, right.value) if symbol in _OPERATORS else None
    return exact(result, type_) if result and integers.is_manageable(result) else None


def compared(symbol: str, left: Real, right: Real) -> Cond | None:
    """Rounding keeps an integer on its side of a constant that is small enough."""
    for own, other in ((left, right), (right, left)):
        limit = 1 << own.rounded_to
        is_small = other.value.is_constant and -limit < other.value.offset < limit
        if own.rounded_to and (other.rounded_to or not is_small):
            return None
    scale = math.lcm(left.value.denominator, right.value.denominator)
    return integers.compared(symbol, left.value * scale, right.value * scale)


def only_step(loop: ir.Loop, variable: ir.Variable) -> tuple[int, ir.Expr] | None:
    """The sign and the amount, if each iteration adds to the variable once and does no more.

    This is read off the text, as a trial cannot tell what rounds.
    """
    writes = [
        node
        for node in repeated(loop)
        if any(isinstance(p, ir.Named) and p.variable is variable for p in written_places(node))
    ]
    is_straight = not any(isinstance(n, (ir.Continue, ir.Goto, ir.Label)) for n in walk(loop.body))
    always: list[ir.Node | None] = [loop.step, loop.body if is_straight else None]
    for node in always:
        always += children(node) if isinstance(node, (ir.Block, ir.Evaluate, ir.Comma)) else []
    if len(writes) != 1 or writes[0] not in always:
        return None
    sum_ = without_conversions(writes[0].value) if isinstance(writes[0], ir.Assign) else writes[0]
    if not isinstance(sum_, (ir.Update, ir.Binary)) or sum_.operator not in ("+", "-"):
        return None
    if isinstance(sum_, ir.Binary) and loaded_variable(as_written(sum_.left)) is not variable:
        return None
    if isinstance(sum_, ir.Update) and sum_ is not writes[0]:
        return None
    amount = sum_.operand if isinstance(sum_, ir.Update) else sum_.right
    is_plain = isinstance(amount.type, FloatType) and not any(
        isinstance(node, ir.Named) and node.variable in _assigned_in(loop) for node in walk(amount)
    )
    is_whole = not isinstance(writes[0], ir.Assign) or as_written(writes[0].value) is sum_
    return (1 if sum_.operator == "+" else -1, amount) if is_plain and is_whole else None


def _assigned_in(loop: ir.Loop) -> set[ir.Variable]:
    places = [place for node in repeated(loop) for place in written_places(node)]
    return {place.variable for place in places if isinstance(place, ir.Named)}
