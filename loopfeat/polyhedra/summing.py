"""Sums over the points of a set, in closed form."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce

import islpy as isl

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError, budgeted, number_of_points
from loopfeat.polyhedra.terms import Atom, Cond, Monomial, Poly, Rational, Role, Symbol
from loopfeat.polyhedra.writer import Region, Writer

# barvinok's own work is outside isl's budget, and grows exponentially with these.
_MOST_PIECES = 48
_MOST_DIMENSIONS = 8
_MOST_FACES = 22


def summed_along(value: Poly, where: Cond, counter: Symbol) -> tuple[Poly, Cond] | None:
    """The sum over one counter, and where it is not empty.

    None unless the value is a polynomial in the counter, between one lower and one upper bound.
    """
    lows, highs, rest = [], [], []
    for condition in where.conjuncts:
        if counter not in condition.symbols:
            rest.append(condition)
            continue
        powers = condition.poly.powers_of(counter) if condition.kind == ">=" else None
        if powers is None or len(powers) != 2 or not (slope := powers[1].as_int):
            return None
        if slope > 0:
            lows.append(-fn.floor_divide(powers[0], slope))
        else:
            highs.append(fn.floor_divide(powers[0], -slope))
    if not lows or not highs:
        return None
    low, high = reduce(fn.maximum, lows), reduce(fn.minimum, highs)
    if low not in lows or high not in highs:
        return None
    whole, skipped = fn.sum_below(value, counter, high + 1), fn.sum_below(value, counter, low)
    if whole is None or skipped is None:
        return None
    return whole - skipped, fn.all_of([*rest, fn.at_least(high, low)])


def summed(value: Poly, where: Cond, counters: Sequence[Symbol]) -> Rational | None:
    """None unless the atoms and the set are piecewise affine in the counters alone, and simple.

    A factor f is the number of t with 0 <= t < f, so each sum is a count in more dimensions.
    barvinok has a summation of its own, but that aborts the process on some plain sets.
    """
    terms: list[Poly | Cond] = [*[Poly({(atom,): 1}) for atom in value.atoms], where]
    if not all(fn.is_affine(term, 0) and term.symbols <= set(counters) for term in terms):
        return None
    total: Rational = 0
    for product, coefficient in value.terms.items():
        if (part := _product_sum(product, where.conjuncts, counters)) is None:
            return None
        total += coefficient * part
    return total


def _product_sum(
    product: Monomial, conditions: Sequence[Cond], counters: Sequence[Symbol]
) -> int | None:
    heights = [Symbol(Role.VALUE, 0) for _ in product]
    total = 0
    for sign, solid in _solids(list(zip(product, heights, strict=True)), tuple(conditions)):
        writer = Writer(with_ranges=False)
        space = ", ".join([writer.name(dimension) for dimension in (*counters, *heights)])
        if not solver.is_affordable(solid):
            return None
        if (points := _count(f"{{ [{space}] : {writer.formula(Region(solid))} }}")) is None:
            return None
        total += sign * points
    return total


def _solids(
    factors: list[tuple[Atom, Symbol]], base: tuple[Cond, ...]
) -> Iterator[tuple[int, tuple[Cond, ...]]]:
    """Where a factor is negative, the points below zero count against the sum."""
    if not factors:
        yield 1, base
        return
    (atom, height), rest = factors[0], factors[1:]
    factor = Poly({(atom,): 1})
    for sign, solid in _solids(rest, base):
        yield sign, (*solid, *fn.within(height.poly, 0, factor).conjuncts)
        if not solver.proves(base, fn.at_least(factor, 0)):
            yield -sign, (*solid, *fn.within(height.poly, factor, 0).conjuncts)


@lru_cache(maxsize=5_000)
def _count(text: str) -> int | None:
    try:
        with budgeted() as context:
            points = isl.Set.read_from_str(context, text).detect_equalities().coalesce()
            if not points.is_bounded():
                return None
            points = points.compute_divs().make_disjoint()
            pieces = points.get_basic_sets()
            if len(pieces) > _MOST_PIECES or not all(map(_is_simple, pieces)):
                return None
            return number_of_points(points)
    except OverBudgetError:
        return None


def _is_simple(piece: isl.BasicSet) -> bool:
    constraints = piece.get_constraints()
    fixed = sum(constraint.is_equality() for constraint in constraints)
    free = piece.dim(isl.dim_type.set) + piece.dim(isl.dim_type.div) - fixed
    return free <= _MOST_DIMENSIONS and len(constraints) - fixed <= _MOST_FACES
