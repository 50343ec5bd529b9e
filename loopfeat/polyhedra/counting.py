"""Counting the points of integer sets with barvinok, as one formula."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import NamedTuple

import islpy as isl

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.boxes import Facts, count_boxes, facts_of, shape_of
from loopfeat.polyhedra.context import OverBudgetError, budgeted, cardinality
from loopfeat.polyhedra.matrices import Columns, System, Written, as_matrices, system_of
from loopfeat.polyhedra.terms import (
    ONE,
    ZERO,
    Atom,
    Cond,
    Derived,
    Poly,
    Rational,
    Role,
    Symbol,
    total,
)
from loopfeat.polyhedra.writer import Region, Writer, connected

_MOST_PIECES = 24
_MOST_DIMENSIONS = 9
_MOST_SIZES_OF_UNION = 5
_MOST_FLOORS = 3
_MOST_PERIODIC_SIZES = 2
_MOST_SLANTED = 8
_MOST_WORK = 24
_MOST_ROWS = 240
_PARAMETER, _DIVISION = isl.dim_type.param, isl.dim_type.div
_Piece = tuple[isl.Set, isl.QPolynomial]


def count(
    regions: Sequence[Region], dimensions: Sequence[Symbol], assumed: Sequence[Region]
) -> Poly:
    """The number of points in the union of the regions, in terms of the other symbols.

    The formula holds wherever the assumed regions do. They are taken in order, and one that
    contradicts those before it is passed over.
    """
    formula = _count_regions(tuple(regions), tuple(dimensions), tuple(assumed))
    if formula is None:
        raise OverBudgetError
    return formula


@lru_cache(maxsize=2_000)
def _count_regions(
    regions: tuple[Region, ...], dimensions: tuple[Symbol, ...], assumed: tuple[Region, ...]
) -> Poly | None:
    if len(regions) != 1:
        return _count_union(regions, dimensions, assumed)
    product = ONE
    for part, own in _independent(regions[0], dimensions):
        if (factor := _count_factor(part, tuple(own), assumed)) is None:
            return None
        product *= factor
    return product


def _independent(region: Region, dimensions: Sequence[Symbol]) -> list[tuple[Region, list[Symbol]]]:
    """Split a set into a product of sets, whose counts multiply."""
    inner = region.hidden.union(dimensions)
    groups: list[tuple[frozenset[Symbol], list[Cond]]] = [(frozenset([d]), []) for d in dimensions]
    for condition in fn.conjuncts_of(region.conditions):
        symbols = condition.symbols & inner
        joined = [group for group in groups if not group[0].isdisjoint(symbols)]
        groups = [group for group in groups if group[0].isdisjoint(symbols)]
        conditions = [c for _, earlier in joined for c in earlier]
        groups.append((symbols.union(*[own for own, _ in joined]), [*conditions, condition]))
    return [
        (Region(tuple(conditions), region.hidden & own), [d for d in dimensions if d in own])
        for own, conditions in groups
    ]


@lru_cache(maxsize=2_000)
def _count_factor(
    region: Region, dimensions: tuple[Symbol, ...], assumed: tuple[Region, ...]
) -> Poly | None:
    if len(dimensions) == 1 and len(region.conditions) == 1 and not region.hidden:
        (only,) = region.conditions
        is_point = only.kind == "=" and only.poly.terms.get((dimensions[0],)) in (1, -1)
        if is_point and only.poly.powers_of(dimensions[0]) is not None:
            return ONE
    return _count_union([region], dimensions, assumed)


def _count_union(
    regions: Sequence[Region], dimensions: tuple[Symbol, ...], assumed: tuple[Region, ...]
) -> Poly | None:
    inner = frozenset(dimensions).union(*[region.hidden for region in regions])
    sizes = frozenset().union(*[c.symbols for region in regions for c in region.conditions]) - inner
    if volume := _as_boxes(regions, dimensions, assumed, sizes):
        return volume
    # barvinok's own work is outside isl's budget, so only simple and small sets are counted.
    if not all(_is_simple(region, inner) for region in regions):
        return None
    parts = [_part(region, inner) for region in regions]
    bearing = [_part(region, inner) for region in _all_bearing_on(assumed, sizes)]
    own = tuple([(dimension,) for dimension in dimensions])
    shared = dict.fromkeys(
        [monomial for part in parts + bearing for monomial in part.system.shared]
    )
    parameters = tuple([monomial for monomial in shared if monomial not in own])
    if len(own) + len(parameters) > _MOST_DIMENSIONS:
        return None
    names = tuple([f"v{len(own) + position}" for position in range(len(parameters))])

    def written(write: _Writing) -> tuple[tuple[Written, ...], tuple[Written, ...]]:
        sets = dict.fromkeys([write(part, own, parameters, names) for part in parts])
        return tuple(sets), tuple(
            dict.fromkeys([write(p, None, parameters, names) for p in bearing])
        )

    sets, contexts = written(_as_matrix)
    if len(sets) > 1 and len(parameters) > _MOST_SIZES_OF_UNION:
        return None
    # A polynomial has one form, but the cases of any other count follow the way isl reads the sets.
    formula = _count(sets, contexts, names, False) if _is_small(sets + contexts) else None
    formula = formula or _count(*written(_as_text), names, True)
    if formula is None:
        return None
    values = {_placeholder(name): Poly({m: 1}) for name, m in zip(names, parameters, strict=True)}
    return fn.substitute(formula, values)


def _as_boxes(
    regions: Sequence[Region],
    dimensions: tuple[Symbol, ...],
    assumed: tuple[Region, ...],
    sizes: frozenset[Symbol],
) -> Poly | None:
    """Only a quicker way to barvinok's answer, so it has the same limits."""
    is_small = len(dimensions) + len(sizes) <= _MOST_DIMENSIONS and (
        len(regions) == 1 or len(sizes) <= _MOST_SIZES_OF_UNION
    )
    if not is_small:
        return None
    shapes = [shape for region in regions if (shape := shape_of(region, dimensions))]
    if len(shapes) < len(regions):
        return None
    facts = _facts(assumed, sizes)
    return None if facts is None else count_boxes(shapes, facts)


class _Part(NamedTuple):
    region: Region
    # The wraps that are sizes, as nothing in them varies.
    opaque: frozenset[Derived]
    system: System


@lru_cache(maxsize=5_000)
def _part(region: Region, inner: frozenset[Symbol]) -> _Part:
    opaque = frozenset([wrap for wrap in _wraps_in(region) if inner.isdisjoint(wrap.symbols)])
    return _Part(region, opaque, system_of(region, False, opaque))


@lru_cache(maxsize=5_000)
def _wraps_in(region: Region) -> list[Derived]:
    return [wrap for condition in region.conditions for wrap in fn.wraps_in(condition)]


# With no dimensions at all, it writes a condition on the parameters.
_Writing = Callable[[_Part, Columns | None, Columns, tuple[str, ...]], Written]


def _as_matrix(
    part: _Part, dimensions: Columns | None, parameters: Columns, names: tuple[str, ...]
) -> Written:
    if not part.system.is_convex:
        return _as_text(part, dimensions, parameters, names)
    return as_matrices(part.system, dimensions or (), parameters)


def _as_text(
    part: _Part, dimensions: Columns | None, parameters: Columns, names: tuple[str, ...]
) -> Written:
    writer = Writer(with_ranges=False, is_opaque=part.opaque.__contains__)
    own = {monomial: f"v{number}" for number, monomial in enumerate(dimensions or ())}
    writer.shared = own | dict(zip(parameters, names, strict=True))
    point = "" if dimensions is None else f"[{', '.join(own.values())}] "
    return Written(f"[{', '.join(names)}] -> {{ {point}: {writer.formula(part.region)} }}")


def _is_small(sets: Sequence[Written]) -> bool:
    """Whether it would fit the budget as text too, so that both ways count the same sets."""
    return sum([written.text.count("\n") for written in sets]) <= _MOST_ROWS


@lru_cache(maxsize=5_000)
def _is_simple(region: Region, inner: frozenset[Symbol]) -> bool:
    """Each slanted face, floor and case multiplies the chambers that barvinok must treat."""
    faces = [poly for c in region.conditions if c.kind != "=" for poly in c.polys]
    floors = {a for poly in faces for a in poly.atoms if "floor" in _kinds(a)}
    sizes = frozenset().union(*[c.symbols for c in region.conditions]) - inner
    polys = [poly for c in region.conditions for poly in c.polys]
    is_periodic = any(_kinds(a) & {"floor", "truncate"} for poly in polys for a in poly.atoms)
    if len(floors) > _MOST_FLOORS or (is_periodic and len(sizes) > _MOST_PERIODIC_SIZES):
        return False
    if sizes and any(_has_two_periods(poly, inner) for poly in polys):
        return False
    slanted = sum(len(poly.symbols & inner) > 1 for poly in faces)
    cases = solver.weight(region.conditions)
    if cases > 1 and slanted * len(sizes) > _MOST_SLANTED:
        return False
    return slanted <= _MOST_SLANTED and cases * max(1, slanted) <= _MOST_WORK


def _kinds(atom: Atom) -> set[str]:
    """The functions that an atom is made of."""
    if not isinstance(atom, Derived):
        return set()
    polys = [*atom.operands, *(atom.condition.polys if atom.condition else ())]
    return {atom.kind}.union(*[_kinds(part) for poly in polys for part in poly.atoms])


def _has_two_periods(poly: Poly, inner: frozenset[Symbol]) -> bool:
    """Whether an index that wraps is added to a strided one, as when it runs past its row."""
    varying = {m: c for m, c in poly.terms.items() if m and not inner.isdisjoint(m[0].symbols)}
    wrapping = [m for m in varying if "wrap" in _kinds(m[0])]
    is_slanted = any(len(m[0].symbols & inner) > 1 for m in wrapping)
    return is_slanted and any(c not in (1, -1) for m, c in varying.items() if m not in wrapping)


@lru_cache(maxsize=500)
def _facts(assumed: tuple[Region, ...], sizes: frozenset[Symbol]) -> Facts | None:
    return facts_of(_all_bearing_on(assumed, sizes)) if sizes else ()


@lru_cache(maxsize=500)
def _all_bearing_on(assumed: tuple[Region, ...], sizes: frozenset[Symbol]) -> list[Region]:
    bearing = dict.fromkeys([_bearing_on(region, sizes) for region in assumed])
    return [region for region in bearing if region.conditions]


@lru_cache(maxsize=2_000)
def _bearing_on(region: Region, sizes: frozenset[Symbol]) -> Region:
    """What a region says of these sizes alone. To assume less is always safe."""
    allowed = sizes | region.hidden
    conditions = [c for c in region.conditions if c.symbols and c.symbols <= allowed]
    return Region(solver.affordable(connected(conditions, sizes - region.hidden)), region.hidden)


@cache
def _placeholder(name: str) -> Symbol:
    """Made in order of their numbers, so that no result depends on what was counted before."""
    if number := int(name[1:]):
        _placeholder(f"v{number - 1}")
    return Symbol(Role.VALUE, 0, name)


@lru_cache(maxsize=5_000)
def _count(
    sets: tuple[Written, ...],
    contexts: tuple[Written, ...],
    names: tuple[str, ...],
    with_cases: bool,
) -> Poly | None:
    def read(written: Written) -> isl.Set:
        points = written.read(context)
        # A matrix names nothing.
        for position, name in enumerate(names if written.is_matrix else ()):
            points = points.set_dim_name(_PARAMETER, position, name)
        return points

    try:
        with budgeted() as context:
            points = reduce(isl.Set.union, map(read, sets))
            assumed = isl.Set.universe(points.params().get_space())
            for written in contexts:
                sizes = read(written)
                narrowed = assumed.intersect(sizes.params() if written.is_matrix else sizes)
                assumed = assumed if narrowed.is_empty() else narrowed
            assumed = assumed.coalesce()
            points = points.intersect_params(assumed).coalesce()
            if not points.is_bounded():
                return None
            return _as_formula(cardinality(points), assumed, with_cases)
    except OverBudgetError:
        return None


def _as_formula(counted: isl.PwQPolynomial, assumed: isl.Set, with_cases: bool) -> Poly | None:
    pieces: list[_Piece] = list(counted.get_pieces())
    if not pieces:
        return ZERO
    rest = reduce(isl.Set.subtract, [where for where, _ in pieces], assumed)
    if not rest.is_empty():
        pieces.append((rest, pieces[0][1].sub(pieces[0][1])))
    pieces = _merged(pieces)
    (_, general), *special = pieces
    if len(pieces) > _MOST_PIECES:
        return None
    result = _polynomial(general)
    if not with_cases and (special or not result.is_plain):
        return None
    for where, value in special:
        correction = _polynomial(value.sub(general).gist_params(where))
        basics = where.compute_divs().make_disjoint().get_basic_sets()
        # A piece outside what is assumed has no simpler form, and would pass for everywhere.
        for basic in [b for b in basics if not assumed.is_disjoint(isl.Set.from_basic_set(b))]:
            result = _corrected(result, correction, basic, assumed, alone=len(pieces) == 2)
    return result


def _merged(pieces: list[_Piece]) -> list[_Piece]:
    """Join each piece to an earlier one whose polynomial is right on it too, general ones first."""

    def generality(piece: _Piece) -> tuple[int, int]:
        equalities = len(piece[0].affine_hull().get_constraints())
        count = piece[0].dim(_PARAMETER)
        bounded = sum(piece[0].dim_has_upper_bound(_PARAMETER, k) for k in range(count))
        return equalities, bounded

    merged: list[_Piece] = []
    for where, value in sorted(pieces, key=generality) if len(pieces) > 1 else pieces:
        for position, (earlier, known) in enumerate(merged):
            difference = value.sub(known)
            if all(_vanishes(difference, part) for part in where.get_basic_sets()):
                merged[position] = (earlier.union(where).coalesce(), known)
                break
        else:
            merged.append((where, value))
    return merged


def _vanishes(value: isl.QPolynomial, where: isl.BasicSet) -> bool:
    return value.is_zero() or value.gist_params(isl.Set.from_basic_set(where)).is_zero()


def _corrected(
    formula: Poly, correction: Poly, where: isl.BasicSet, assumed: isl.Set, alone: bool
) -> Poly:
    """Add a correction that applies only on one piece."""
    bounds = []
    for basic in isl.Set.from_basic_set(where).gist(assumed).compute_divs().get_basic_sets()[:1]:
        for constraint in basic.get_constraints():
            bound = _affine(constraint.get_aff())
            bounds += [bound, -bound] if constraint.is_equality() else [bound]
    if len(bounds) == 1:
        for edge in (bounds[0], bounds[0] + 1):
            factor, remainder = _exact_division(correction, edge)
            if remainder != ZERO:
                continue
            if alone and factor.is_constant:
                extreme = fn.maximum if factor.offset > 0 else fn.minimum
                return extreme(formula, formula + correction)
            return formula + factor * fn.maximum(ZERO, edge)
    for bound in bounds:
        correction *= fn.minimum(ONE, fn.maximum(ZERO, bound + 1))
    return formula + correction


def _exact_division(value: Poly, divisor: Poly) -> tuple[Poly, Poly]:
    if divisor.is_constant:
        return ZERO, value
    scale = value.denominator
    factor, remainder = (value * scale).divide(divisor)
    return factor / scale, remainder


def _rational(value: isl.Val) -> Rational:
    # Printing counts against the budget too, and past it gives None in place of an error.
    text: str | None = value.to_str()
    if text is None:
        raise OverBudgetError
    return Fraction(text) if "/" in text else int(text)


def _parameters(space: isl.Space) -> list[Poly]:
    names = [space.get_dim_name(_PARAMETER, k) or "" for k in range(space.dim(_PARAMETER))]
    return [_placeholder(name).poly for name in names]


def _affine(expression: isl.Aff) -> Poly:
    result = Poly.of(_rational(expression.get_constant_val()))
    for position, parameter in enumerate(_parameters(expression.get_space())):
        result += parameter * _rational(expression.get_coefficient_val(_PARAMETER, position))
    for position in range(expression.dim(_DIVISION)):
        if coefficient := _rational(expression.get_coefficient_val(_DIVISION, position)):
            result += fn.floor_divide(_affine(expression.get_div(position)), 1) * coefficient
    return result


def _polynomial(value: isl.QPolynomial) -> Poly:
    parameters = _parameters(value.get_space())
    terms = []
    for term in value.get_terms():
        product = Poly.of(_rational(term.get_coefficient_val()))
        for position, parameter in enumerate(parameters):
            product *= parameter ** term.get_exp(_PARAMETER, position)
        for position in range(term.dim(_DIVISION)):
            if exponent := term.get_exp(_DIVISION, position):
                product *= fn.floor_divide(_affine(term.get_div(position)), 1) ** exponent
        terms.append(product)
    return total(terms)
