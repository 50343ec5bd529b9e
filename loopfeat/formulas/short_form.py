"""A long formula as people want it: its leading terms at large sizes, such as `~ 8*m*n**2`.

The formula is multiplied out. What `floor` rounds away is carried along as an error, so that
terms which cancel, as in `n - 2*floor(n/2)`, never leave a wrong leader behind.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from loopfeat.declaring import frozen_value
from loopfeat.formulas.evaluator import NEGATE, Formula
from loopfeat.formulas.magnitudes import (
    UNIT,
    VANISHING,
    Factor,
    Product,
    Terms,
    alone,
    is_natural,
    is_negligible,
    is_plain,
    is_positive,
    leading,
    times,
)

LONGEST_SHOWN = 80
_MOST_PRODUCTS = 20_000
_HIGHEST_POWER = 16
_MOST_BITS = 4096
# A logarithm is below every power; this one is small enough to lose against any that occurs.
_LOG_AS_POWER = Fraction(1, 64)


@lru_cache(maxsize=1_000)
def short_form(text: str, longest: int = LONGEST_SHOWN) -> str:
    """The text itself if it is short; else `~ ` and its leading terms.

    If those are unknown or long as well, it is the start of the text and `…`.
    """
    if len(text) <= longest:
        return text
    try:
        terms = _expanded(Formula(text)).leading
    except (ArithmeticError, ValueError, RecursionError):
        terms = None
    if terms is not None and len(short := f"~ {_spelled(terms)}") <= longest:
        return short
    return text[: longest - 1].rstrip() + "…"


@frozen_value
class _Sum:
    """The terms, give or take a constant times each of the errors."""

    terms: Terms
    errors: frozenset[Product] = frozenset()
    # How the formula writes it, for a function that must keep its operand as it is.
    source: str = ""

    @property
    def leading(self) -> Terms | None:
        return leading(self.terms, self.errors)

    @property
    def constant(self) -> Fraction | None:
        is_constant = not self.errors and self.terms.keys() <= {UNIT}
        return self.terms.get(UNIT, Fraction(0)) if is_constant else None

    @property
    def products(self) -> tuple[Product, ...]:
        return (*self.terms, *self.errors)

    @property
    def text(self) -> str:
        return self.source if self.errors else _spelled(self.terms)

    @property
    def is_natural(self) -> bool:
        terms = self.leading
        return terms is not None and all(c > 0 and is_natural(p) for p, c in terms.items())

    @property
    def is_large(self) -> bool:
        return self.is_natural and is_negligible(UNIT, filter(is_positive, self.leading or ()))


def _expanded(formula: Formula) -> _Sum:
    stack: list[_Sum] = []
    for step in formula.steps:
        if isinstance(step, str):
            stack.append(_of(Factor(step, is_name=True)))
        elif isinstance(step, Fraction):
            stack.append(_number(step))
        else:
            name, count = step
            operands = stack[-count:]
            result = _OPERATIONS[name](*operands)
            stack[-count:] = [
                replace(result, source=_written(name, *operands)) if result.errors else result
            ]
    return stack[0]


def _written(operation: str, *operands: _Sum) -> str:
    texts = [operand.text for operand in operands]
    if operation.isalpha():
        return f"{operation}({', '.join(texts)})"
    if operation == "+":
        return " + ".join(texts)
    texts = [text if text.isalnum() else f"({text})" for text in texts]
    return f"-{texts[0]}" if operation == NEGATE else operation.join(texts)


def _number(value: Fraction | int) -> _Sum:
    return _Sum({UNIT: Fraction(value)} if value else {})


def _of(factor: Factor) -> _Sum:
    return _Sum({alone(factor): Fraction(1)})


def _add(left: _Sum, right: _Sum, sign: int = 1) -> _Sum:
    terms = dict(left.terms)
    for product, coefficient in right.terms.items():
        if total := terms.pop(product, 0) + sign * coefficient:
            terms[product] = total
    return _Sum(terms, left.errors | right.errors)


def _multiply(left: _Sum, right: _Sum) -> _Sum:
    if len(left.products) * len(right.products) > _MOST_PRODUCTS:
        raise OverflowError
    terms: Terms = {}
    for one, coefficient in left.terms.items():
        for other, scale in right.terms.items():
            product = times(one, other)
            terms[product] = terms.get(product, 0) + coefficient * scale
    errors = {times(error, p) for error in left.errors for p in right.products}
    errors |= {times(error, p) for error in right.errors for p in left.terms}
    return _Sum({p: c for p, c in terms.items() if c}, frozenset(errors))


def _divide(left: _Sum, right: _Sum) -> _Sum:
    terms = right.leading or {}
    if len(terms) == 1 and all(map(is_plain, terms)):
        ((product, coefficient),) = terms.items()
        inverse = times(UNIT, product, -1)
        errors = [times(inverse, VANISHING)] if len(right.products) > 1 else []
        return _multiply(left, _Sum({inverse: 1 / coefficient}, frozenset(errors)))
    is_base = right.text.removeprefix("log(").removesuffix(")").isdigit()
    return _of(
        Factor(
            f"({_written('/', left, right)})",
            is_natural=left.is_natural and right.is_natural,
            at_most=(left.products,) if is_base or right.is_large else (),
        )
    )


def _power(base: _Sum, exponent: _Sum) -> _Sum:
    power = exponent.constant
    if power == Fraction(1, 2):
        return _concave("sqrt", base, power)
    if power is None or power.denominator != 1 or not 0 <= power <= _HIGHEST_POWER:
        return _of(Factor(f"({_written('**', base, exponent)})", is_natural=base.is_natural))
    result = _number(1)
    for _ in range(int(power)):
        result = _multiply(result, base)
    if any((c.numerator * c.denominator).bit_length() > _MOST_BITS for c in result.terms.values()):
        raise OverflowError
    return result


def _concave(name: str, value: _Sum, power: Fraction) -> _Sum:
    """A root or a logarithm. Only a root grows fast enough to hide a constant factor."""
    powers = tuple([times(UNIT, product, power) for product in value.leading or value.products])
    is_root = name == "sqrt"
    return _of(
        Factor(
            _written(name, value),
            is_natural=is_root or value.is_large or (value.constant or 0) >= 1,
            at_most=((*powers, UNIT),) if is_root or value.is_large else (),
            at_least=(powers,) if is_root and value.is_large else (),
        )
    )


def _rounded(name: str, value: _Sum, rounding: Callable[[Fraction], int]) -> _Sum:
    if (constant := value.constant) is not None:
        return _number(rounding(constant))
    if value.is_large or _multiply(value, _number(-1)).is_large:
        return _Sum(value.terms, value.errors | {UNIT})
    sizes = (*value.products, UNIT)
    return _of(Factor(_written(name, value), is_natural=value.is_natural, at_most=(sizes,)))


def _extreme(name: str, *operands: _Sum) -> _Sum:
    is_max = name == "Max"

    def beats(one: _Sum, other: _Sum) -> bool:
        return (_add(one, other, -1) if is_max else _add(other, one, -1)).is_natural

    rivals: list[_Sum] = []
    for operand in operands:
        if not any(beats(rival, operand) for rival in rivals):
            rivals = [*[rival for rival in rivals if not beats(operand, rival)], operand]
    if len(rivals) == 1:
        return rivals[0]
    if all(rival.is_large for rival in rivals):
        return _extreme_of_large(name, rivals)
    sums = tuple([rival.products for rival in rivals])
    naturals = [rival.is_natural for rival in rivals]
    return _of(
        Factor(
            _written(name, *rivals),
            is_natural=any(naturals) if is_max else all(naturals),
            at_most=sums if all(naturals) and not is_max else (sum(sums, ()),),
        )
    )


def _extreme_of_large(name: str, rivals: list[_Sum]) -> _Sum:
    """Each operand is within a vanishing fraction of its leading terms, and so is the result."""
    leaders = {_spelled(terms): terms for rival in rivals if (terms := rival.leading)}
    sums = tuple([tuple(terms) for terms in leaders.values()])
    bounds = (sum(sums, ()),) if name == "Max" else sums
    factor = Factor(f"{name}({', '.join(sorted(leaders))})", at_most=bounds, at_least=bounds)
    terms = next(iter(leaders.values())) if len(leaders) == 1 else _of(factor).terms
    is_exact = all(len(rival.leading or ()) == len(rival.products) for rival in rivals)
    return _Sum(terms, frozenset([] if is_exact else [times(p, VANISHING) for p in terms]))


def _spelled(terms: Terms) -> str:
    text = ""
    for product in sorted(terms, key=lambda p: (terms[p] < 0, not p, [(f, -k) for f, k in p])):
        size = abs(terms[product])
        above = [_raised(factor, power) for factor, power in product if power > 0]
        below = [_raised(factor, -power) for factor, power in product if power < 0]
        above = [str(size.numerator)] * (size.numerator != 1 or not above) + above
        below = [str(size.denominator)] * (size.denominator != 1) + below
        text += (" + " if terms[product] > 0 else " - ") + "/".join(["*".join(above), *below])
    return "0" if not text else text[3:] if text.startswith(" +") else "-" + text[3:]


def _raised(factor: Factor, power: Fraction) -> str:
    return factor.text if power == 1 else f"{factor.text}**{power}"


_OPERATIONS: dict[str, Callable[..., _Sum]] = {
    "+": _add,
    "-": lambda left, right: _add(left, right, -1),
    "*": _multiply,
    "/": _divide,
    "**": _power,
    NEGATE: lambda value: _multiply(value, _number(-1)),
    "floor": lambda value: _rounded("floor", value, math.floor),
    "ceiling": lambda value: _rounded("ceiling", value, math.ceil),
    "Min": lambda *operands: _extreme("Min", *operands),
    "Max": lambda *operands: _extreme("Max", *operands),
    "log": lambda value: _concave("log", value, _LOG_AS_POWER),
    "sqrt": lambda value: _concave("sqrt", value, Fraction(1, 2)),
}
