"""The sum of a product over the points of a set that has no parameters.

A factor f is the number of t with 0 <= t < f, so the sum is a count in more dimensions. barvinok
has a summation of its own, but that aborts the process on some plain sets.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import islpy as isl

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError, budgeted
from loopfeat.polyhedra.terms import Atom, Cond, Monomial, Poly, Role, Symbol
from loopfeat.polyhedra.writer import Region, Writer

# barvinok's own work is outside isl's budget, and grows exponentially with these.
_MOST_PIECES = 48
_MOST_DIMENSIONS = 8
_MOST_FACES = 22


def summed(product: Monomial, conditions: Sequence[Cond], counters: Sequence[Symbol]) -> int | None:
    """None unless every factor and condition is piecewise affine, and the set is simple."""
    terms: list[Poly | Cond] = [*[Poly({(atom,): 1}) for atom in product], *conditions]
    if not all(fn.is_affine(term, 0) and term.symbols <= set(counters) for term in terms):
        return None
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
            # barvinok crashes if isl stops under it.
            context.set_max_operations(0)
            counted = points.card()
            return int(counted.eval(isl.Point.zero(counted.get_domain_space())).to_str())
    except OverBudgetError:
        return None


def _is_simple(piece: isl.BasicSet) -> bool:
    constraints = piece.get_constraints()
    fixed = sum(constraint.is_equality() for constraint in constraints)
    free = piece.dim(isl.dim_type.set) + piece.dim(isl.dim_type.div) - fixed
    return free <= _MOST_DIMENSIONS and len(constraints) - fixed <= _MOST_FACES
