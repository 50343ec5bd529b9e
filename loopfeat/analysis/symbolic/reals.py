"""Floating-point arithmetic, as far as it is sure to round nothing.

    double x = i * 0.5, y = i * 0.1;   // x is i/2 exactly; y is unknown

A value is kept only if its type holds every multiple of its unit over its whole range.
"""

import math
import operator
from fractions import Fraction

from loopfeat.analysis.addresses import Real, Value
from loopfeat.analysis.symbolic import integers
from loopfeat.ir.types import FloatType, IntType, Type, converts_exactly
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Cond, Poly

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def fits(value: Poly, type_: FloatType, unit: int = 1) -> bool:
    """Whether the type holds each multiple of 1/unit, or of the value's own unit, that far out."""
    unit = math.lcm(unit, value.denominator)
    is_binary = unit & (unit - 1) == 0 and unit <= 1 << 2 * type_.precision
    low, high = fn.interval(value)
    return is_binary and max(-low, high) * unit <= 1 << type_.precision


def exact(value: Poly, type_: Type) -> Real | None:
    return Real(value) if isinstance(type_, FloatType) and fits(value, type_) else None


def constant(number: float, type_: Type) -> Real | None:
    return exact(Poly.of(Fraction(number)), type_) if math.isfinite(number) else None


def of_integer(value: Poly, source: Type, target: FloatType) -> Real:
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
