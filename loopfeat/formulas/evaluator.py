"""The value of a size formula, exactly. The text is never handed to Python or to sympy.

A word is a function only before `(`, so `lambda`, `N` and `log` are all good names. Neither the
parser nor the evaluation recurses, so no depth of nesting can overflow the stack.
"""

import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from loopfeat.declaring import frozen_value

_LETTER = r"A-Za-z_$\x80-\U0010ffff"
NAME = re.compile(rf"[{_LETTER}][{_LETTER}0-9]*")
_TOKEN = re.compile(rf"([0-9]+)|({NAME.pattern})( *\()?|(\*\*|[^ ])")
NEGATE = "unary -"
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, NEGATE: 3, "**": 4}
_MOST_BITS = 4096
_ROOT_BITS = 128
_NEAR = Fraction(1, 2**40)


@frozen_value
class _Log:
    """`scale * log(of)`, kept apart so that a quotient of two can be exact."""

    scale: Fraction
    of: Fraction


@frozen_value
class _Root:
    """`scale * sqrt(of)`, kept apart so that a product of two can be exact."""

    scale: Fraction
    of: Fraction


_Value = Fraction | _Log | _Root
# A number, a name, or an operation with the number of its operands.
_Step = Fraction | str | tuple[str, int]


class Formula:
    """Raises ValueError if the text is not a formula."""

    def __init__(self, text: str) -> None:
        self.steps = _postfix(text)
        self.names = frozenset(step for step in self.steps if isinstance(step, str))

    def at(self, values: Mapping[str, int]) -> Fraction | None:
        """None if a name has no value, or the result is undefined or beyond all reason."""
        if not self.names <= values.keys():
            return None
        stack: list[_Value] = []
        try:
            for step in self.steps:
                if isinstance(step, tuple):
                    name, count = step
                    stack[-count:] = [_bounded(_OPERATIONS[name](*stack[-count:]))]
                else:
                    stack.append(Fraction(values[step]) if isinstance(step, str) else step)
            return _number(stack[0])
        except (ArithmeticError, ValueError):
            return None


def _postfix(text: str) -> list[_Step]:
    """Dijkstra's shunting yard."""
    steps: list[_Step] = []
    waiting: list[str] = []
    # For each open parenthesis: its function, or "", and the arguments so far.
    calls: list[tuple[str, int]] = []

    def apply_down_to(precedence: int) -> None:
        while waiting and _PRECEDENCE.get(waiting[-1], 0) >= precedence:
            sign = waiting.pop()
            steps.append((sign, 1 if sign == NEGATE else 2))

    wants_operand = True
    for digits, word, opens_call, sign in _TOKEN.findall(text):
        if wants_operand and (sign == "(" or (opens_call and word in _OPERATIONS)):
            waiting.append("(")
            calls.append((word, 1))
        elif wants_operand and sign == "-":
            waiting.append(NEGATE)
        elif wants_operand and not sign and not opens_call:
            steps.append(word or Fraction(int(digits)))
            wants_operand = False
        elif not wants_operand and sign in _PRECEDENCE:
            apply_down_to(_PRECEDENCE[sign] + (sign == "**"))
            waiting.append(sign)
            wants_operand = True
        elif not wants_operand and sign == "," and calls and calls[-1][0] in ("Min", "Max"):
            apply_down_to(1)
            calls[-1] = (calls[-1][0], calls[-1][1] + 1)
            wants_operand = True
        elif not wants_operand and sign == ")" and calls:
            apply_down_to(1)
            waiting.pop()
            if (call := calls.pop())[0]:
                steps.append(call)
        else:
            raise ValueError(f"unexpected '{digits}{word}{opens_call}{sign}'")
    if wants_operand or calls:
        raise ValueError("it ends too soon")
    apply_down_to(1)
    return steps


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _bounded(value: _Value) -> _Value:
    parts = [value] if isinstance(value, Fraction) else [value.scale, value.of]
    if max(map(_bits, parts)) > _MOST_BITS:
        raise OverflowError
    return value


def _ln(number: Fraction) -> float:
    return math.log(number.numerator) - math.log(number.denominator)


def _number(value: _Value) -> Fraction:
    """An irrational root comes out on the right side of every whole number."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, _Log):
        return value.scale * Fraction(_ln(value.of))
    square = value.scale**2 * value.of
    scaled = square.numerator * square.denominator << 2 * _ROOT_BITS
    root = math.isqrt(scaled)
    size = Fraction(2 * root + (root * root != scaled), square.denominator << _ROOT_BITS + 1)
    return size if value.scale >= 0 else -size


def _log_in_base(number: Fraction, base: Fraction) -> Fraction:
    """Floating point only finds the nearest simple fraction; powers say on which side it lies."""
    estimate = Fraction(_ln(number) / _ln(base))
    simple = estimate.limit_denominator(16)
    if abs(estimate - simple) > _NEAR:
        return estimate
    excess = number**simple.denominator - _number(_power(base, Fraction(simple.numerator), 16))
    return simple + (0 if not excess else _NEAR if (excess > 0) == (base > 1) else -_NEAR)


def _multiply(left: _Value, right: _Value) -> _Value:
    if isinstance(left, _Root) and isinstance(right, _Root):
        return _Root(left.scale * right.scale, left.of * right.of)
    if isinstance(left, Fraction):
        left, right = right, left
    if isinstance(left, Fraction):
        return left * _number(right)
    return type(left)(left.scale * _number(right), left.of)


def _divide(left: _Value, right: _Value) -> _Value:
    if isinstance(left, _Log) and isinstance(right, _Log):
        return left.scale / right.scale * _log_in_base(left.of, right.of)
    if isinstance(right, _Root):
        return _multiply(left, _Root(1 / right.scale, 1 / right.of))
    return _multiply(left, 1 / _number(right))


def _power(base: _Value, exponent: _Value, leeway: int = 1) -> _Value:
    base, exponent = _number(base), _number(exponent)
    if (_bits(base) - 1) * abs(exponent.numerator) > _MOST_BITS * leeway:
        raise OverflowError
    whole: Fraction = base**exponent.numerator
    if exponent.denominator == 1:
        return whole
    if exponent.denominator != 2 or base < 0:
        raise ValueError
    return _Root(Fraction(1), whole)


def _log(value: _Value) -> _Value:
    if (number := _number(value)) <= 0:
        raise ValueError
    return _Log(Fraction(1), number)


def _on_numbers(function: Callable[..., Fraction | int]) -> Callable[..., _Value]:
    return lambda *operands: Fraction(function(*map(_number, operands)))


_OPERATIONS: dict[str, Callable[..., _Value]] = {
    "+": _on_numbers(operator.add),
    "-": _on_numbers(operator.sub),
    "*": _multiply,
    "/": _divide,
    "**": _power,
    NEGATE: lambda value: _multiply(value, Fraction(-1)),
    "floor": _on_numbers(math.floor),
    "ceiling": _on_numbers(math.ceil),
    "Min": _on_numbers(lambda *numbers: min(numbers)),
    "Max": _on_numbers(lambda *numbers: max(numbers)),
    "log": _log,
    "sqrt": lambda value: _power(value, Fraction(1, 2)),
}
