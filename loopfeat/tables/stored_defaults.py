"""Default sizes for the names of one function, from the formulas that a file holds for it."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import partial

from loopfeat.analysis.sizes.defaults.fitting import Fitting, Limit, Values, Wish
from loopfeat.analysis.sizes.defaults.roles import LARGEST_SHIFT, Role, Use, Uses
from loopfeat.formulas.evaluator import NEGATE, Formula

_OPPOSITE = {Use.BOUND: Use.START, Use.START: Use.BOUND}
_Found = set[tuple[str, Use]]


def stored_defaults(
    counts: Iterable[Formula], sizes: Collection[str], params: Mapping[str, int], default_size: int
) -> dict[str, int]:
    """`counts` are the loops' iterations. A size that none of them has is taken for a length."""
    uses, counts = Uses(), list(counts)
    for count in counts:
        uses.add_count([(name, use) for name, use in _uses_in(count) if name in sizes])
    uses.add(set(sizes) - uses.by_name.keys(), Use.LENGTH)

    def is_within(least: int, most: int | None, count: Formula, values: Values) -> bool:
        value = count.at({**params, **values})
        return value is not None and least <= value and (most is None or value <= most)

    limits, wishes = [], []
    for count in counts:
        if (names := count.names.difference(params)) and names.issubset(sizes):
            wishes.append(Wish(partial(is_within, 2, None, count), names, names, names))
            if all(uses.role(name) is Role.EXPONENT for name in names):
                most = min(default_size, 1 << LARGEST_SHIFT)
                limits.append(Limit(partial(is_within, -most, most, count), names, names))
    return Fitting(uses, default_size, limits, wishes, {}).values()


def _uses_in(count: Formula) -> _Found:
    stack: list[_Found] = []
    for step in count.steps:
        if isinstance(step, tuple):
            operation, operands = step
            stack[-operands:] = [_combined(operation, stack[-operands:])]
        else:
            stack.append(set() if isinstance(step, Fraction) else {(step, Use.BOUND)})
    return stack[0]


def _combined(operation: str, operands: list[_Found]) -> _Found:
    *others, last = operands
    if operation in ("-", NEGATE):
        last = {(name, _OPPOSITE.get(use, use)) for name, use in last}
    elif operation == "**":
        last = {(name, Use.EXPONENT) for name, _ in last}
    elif operation == "/":
        last = {(name, Use.SCALING if use is Use.EXPONENT else Use.DIVISOR) for name, use in last}
    elif operation in ("ceiling", "log"):
        last = _replaced(last, Use.DIVISOR, Use.STEP)
    found = last.union(*others)
    is_product = operation == "*" and all(operands)
    return _replaced(found, Use.EXPONENT, Use.SCALING) if is_product else found


def _replaced(found: _Found, old: Use, new: Use) -> _Found:
    return {(name, new if use is old else use) for name, use in found}
