"""Constant folding, by C's rules. None stands for a constant whose value is not computed."""

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from loopfeat.ir.types import FloatType, IntType, PointerType, Type

Number = int | float | None

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_WIDEST_SHIFT = 127
_FLOAT_BITS, _DOUBLE_BITS = 24, 53


def convert(value: Number, target: Type) -> Number:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(target, IntType):
        return target.wrap(int(value != 0) if target.name == "_Bool" else int(value))
    if isinstance(target, FloatType):
        if abs(value) > sys.float_info.max:
            return None
        # Python computes in double, which gives another type's result only where it is exact.
        is_exact = abs(value) <= 1 << min(target.precision, _FLOAT_BITS) and value == int(value)
        return float(value) if target.precision == _DOUBLE_BITS or is_exact else None
    return int(value) % (1 << 64) if isinstance(target, PointerType) else None


def binary(symbol: str, left: Number, right: Number, result: Type) -> Number:
    if left is None or right is None:
        return None
    if symbol in ("/", "%") and right == 0:
        return None
    if isinstance(result, FloatType) and result.precision != _DOUBLE_BITS:
        return _if_exact(symbol, left, right, result)
    if symbol in ("/", "%"):
        if isinstance(left, float) or isinstance(right, float):
            return convert(left / right, result)
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        return convert(quotient if symbol == "/" else left - quotient * right, result)
    if symbol in ("&", "|", "^", "<<", ">>") and float in (type(left), type(right)):
        return None
    if symbol in ("<<", ">>") and not 0 <= right <= _WIDEST_SHIFT:
        return None
    return convert(_OPERATORS[symbol](left, right), result)


def _if_exact(symbol: str, left: float, right: float, result: FloatType) -> Number:
    """A whole number that a double has rounded to need not be another type's result."""
    if symbol not in ("+", "-", "*", "/") or not (math.isfinite(left) and math.isfinite(right)):
        return None
    compute = _OPERATORS.get(symbol, operator.truediv)
    rounded = convert(compute(left, right), result)
    return rounded if rounded == compute(Fraction(left), Fraction(right)) else None


def unary(symbol: str, operand: Number, result: Type) -> Number:
    if operand is None:
        return None
    if symbol == "~":
        return convert(~int(operand), result)
    return convert({"-": -operand, "+": operand, "!": int(not operand)}[symbol], result)
