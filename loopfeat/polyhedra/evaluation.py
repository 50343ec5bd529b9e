"""Sums that have no closed form. Each term becomes a function, as substituting is too slow."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import isqrt, prod

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Atom, Cond, Derived, Poly, Rational, Symbol

_Point = Mapping[Symbol, Rational]
_RELATIONS = {">=": operator.ge, "=": operator.eq, "!=": operator.ne}
_FUNCTIONS: dict[str, Callable[..., Rational]] = {
    "floor": operator.floordiv,
    "ceiling": lambda value, divisor: -(-value // divisor) if divisor > 0 else 0,
    "min": min,
    "max": max,
    "root": lambda value: isqrt(max(0, int(value))),
}


class _NoValueError(Exception):
    """The term divides by zero, or is too large to compute."""


def summed_by_points(value: Poly, where: Cond, counter: Symbol, count: int) -> Rational | None:
    """The sum for counter = 0 .. count - 1. None if some term has no value."""
    if not value.symbols | where.symbols <= {counter}:
        return None
    holds, function = _as_predicate(where), _as_function(value * value.denominator)
    points = ({counter: iteration} for iteration in range(count))
    try:
        return Fraction(sum(function(point) for point in points if holds(point)), value.denominator)
    except _NoValueError:
        return None


def _as_function(value: Poly) -> Callable[[_Point], Rational]:
    atoms = {atom: _atom(atom) for atom in value.atoms}
    terms = [(c, [atoms[atom] for atom in monomial]) for monomial, c in value.terms.items()]
    return lambda point: sum([c * prod([f(point) for f in factors]) for c, factors in terms])


def _as_predicate(condition: Cond) -> Callable[[_Point], bool]:
    if condition.kind in ("and", "or"):
        parts = [_as_predicate(part) for part in condition.parts]
        joined = all if condition.kind == "and" else any
        return lambda point: joined(part(point) for part in parts)
    relation, value = _RELATIONS[condition.kind], _as_function(condition.poly)
    return lambda point: bool(relation(value(point), 0))


def _atom(atom: Atom) -> Callable[[_Point], Rational]:
    if isinstance(atom, Symbol):
        return operator.itemgetter(atom)
    assert isinstance(atom, Derived)
    operands = [_as_function(operand) for operand in atom.operands]
    if atom.condition:
        holds = _as_predicate(atom.condition)
        return lambda point: operands[0 if holds(point) else 1](point)

    def folded(*values: Rational) -> Rational:
        result = fn.rebuild(atom, [Poly.of(value) for value in values], None)
        if not result.is_constant:
            raise _NoValueError
        return result.offset

    function = _FUNCTIONS.get(atom.kind, folded)
    return lambda point: function(*[operand(point) for operand in operands])
