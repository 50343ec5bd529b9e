"""An access as one address below its array's start, and the shapes in which lines are counted."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.accesses.alias_sets import BaseObject
from loopfeat.analysis.addresses import Subscript
from loopfeat.analysis.locality.boxes import Box
from loopfeat.analysis.locality.wrapping import straight
from loopfeat.analysis.sizes.executions import Domain, is_countable
from loopfeat.analysis.sizes.footprint import Footprint
from loopfeat.declaring import frozen_entity
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ONE, ZERO, Cond, Poly, Symbol

# The rows of a table of pointers are laid this far apart, so that each has lines of its own.
_ROW_DISTANCE = 1 << 66
# A term of a subscript that moves it farther than this is a dimension of its own.
_LONG_STEP = 512


@frozen_entity
class Reference:
    """It touches `width` bytes at `origin` plus each coordinate times its stride."""

    origin: Poly
    coordinates: dict[Poly, Poly]
    width: Poly
    domain: Domain
    is_exact: bool

    @property
    def shape(self) -> Hashable:
        iterations = (*self.domain.conditions, self.domain.loops[-1])
        return self.origin, *self.coordinates.items(), self.width, iterations, self.is_exact


def reference_of(access: Access, base_object: BaseObject, footprint: Footprint) -> Reference | None:
    """None unless its addresses are affine in the iteration numbers."""
    bind, depth = footprint.names.bind, footprint.scope.depth
    domain = footprint.domain(access.guard, access.loop)
    if access.width is None or access.width.depth >= depth or not domain.is_bounded:
        return None
    address, scale = access.address, 1
    steps = [(step, scale) for step in address.path]
    while address.base is not base_object.root and address.base.source:
        address, scale = address.base.source, scale * _ROW_DISTANCE
        steps += [(step, scale) for step in address.path]
    subscripts = []
    for step, scale in steps:
        size = bind(step.stride) if isinstance(step, Subscript) else step.offset
        index = straight(bind(step.index)) if isinstance(step, Subscript) else ONE
        if size.depth >= depth:
            return None
        subscripts.append((solver.simplified(index, domain.conditions), size, scale))
    if (found := _coordinates(tuple(subscripts), depth)) is None:
        return None
    origin, ordered = found
    is_exact = domain.is_exact and access.is_certain
    return Reference(origin, ordered, bind(access.width), domain, is_exact)


# The arrays of a loop mostly have the same subscripts.
@lru_cache(maxsize=256)
def _coordinates(
    subscripts: tuple[tuple[Poly, Poly, int], ...], depth: int
) -> tuple[Poly, dict[Poly, Poly]] | None:
    """The part of an address that stands still, and the coordinate at each stride."""
    origin, moving = ZERO, defaultdict[Poly, Poly](lambda: ZERO)
    for subscript in subscripts:
        if (parts := _parts(*subscript, depth)) is None:
            return None
        origin += parts[0]
        for stride, value in parts[1]:
            moving[stride] += value
    coordinates = defaultdict[Poly, Poly](lambda: ZERO)
    for stride, value in moving.items():
        if value != ZERO:
            coordinates[stride * value.stride] += value / value.stride
    if not is_countable(list(coordinates.values()), depth):
        return None
    return origin, dict(sorted(coordinates.items(), key=lambda item: _size_order(item[0])))


@lru_cache(maxsize=1_000)
def _parts(
    index: Poly, size: Poly, scale: int, depth: int
) -> tuple[Poly, list[tuple[Poly, Poly]]] | None:
    """The same for one subscript, where a stride may come several times."""
    origin, moving = ZERO, []
    for monomial, coefficient in index.terms.items():
        varying = Poly({tuple(a for a in monomial if a.depth >= depth): coefficient})
        stride = Poly({tuple(a for a in monomial if a.depth < depth): scale}) * size
        if varying.is_constant:
            origin += stride * coefficient
        elif coefficient.denominator != 1:
            return None
        elif stride != ZERO:
            times = abs(int(coefficient))
            factor = times if times * int(stride.offset) > _LONG_STEP else 1
            moving.append((stride * factor, varying / factor))
    return origin, moving


@lru_cache(maxsize=256)
def _size_order(stride: Poly) -> tuple[bool, int, int, str]:
    """The longest first, taking any size for more than a constant."""
    lead = max(stride.terms, key=lambda monomial: (len(monomial), monomial))
    size = abs(int(stride.terms[lead]))
    return size < _ROW_DISTANCE, -len(lead), -size, stride.key


def box_of(reference: Reference, facts: tuple[Cond, ...]) -> Box | None:
    """None unless each loop has a range of its own. `facts` hold while the loop runs."""
    domain = reference.domain
    swept = _swept(
        tuple(reference.coordinates.items()),
        tuple(domain.conditions),
        tuple(domain.counters),
        facts,
    )
    if not isinstance(swept, _Sweep):
        return swept
    is_exact = swept.is_exact and reference.is_exact
    return Box(reference.origin + swept.first, reference.width, swept.axes, is_exact)


class _Sweep(NamedTuple):
    first: Poly
    axes: tuple[tuple[Poly, Poly], ...]
    is_exact: bool


# The references of a stencil differ only in their origins.
@lru_cache(maxsize=256)
def _swept(
    coordinates: tuple[tuple[Poly, Poly], ...],
    conditions: tuple[Cond, ...],
    counters: tuple[Symbol, ...],
    facts: tuple[Cond, ...],
) -> _Sweep | Box | None:
    """The empty box if some loop has no iterations."""
    found = _ranges(conditions, counters, facts)
    if found is None:
        return None
    ranges, is_exact = found
    address = sum((c * stride for stride, c in coordinates), ZERO)
    first, axes = ZERO, []
    for counter, (low, end) in ranges.items():
        powers = address.powers_of(counter)
        if powers is None:
            return None
        count = end - low
        if count.is_constant and count.offset <= 0:
            return Box(ZERO, ZERO)
        if not _is_positive(count, facts):
            count, is_exact = fn.maximum(count, ONE), False
        if len(powers) > 1:
            descends = all(c < 0 for c in powers[1].terms.values())
            first += powers[1] * (end - 1 if descends else low)
            axes.append((-powers[1] if descends else powers[1], count))
    axes.sort(key=lambda axis: _size_order(axis[0]))
    return _Sweep(first, tuple(axes), is_exact)


@lru_cache(maxsize=256)
def _is_positive(count: Poly, facts: tuple[Cond, ...]) -> bool:
    return solver.proves(facts, fn.at_least(count, 1))


@lru_cache(maxsize=256)
def _ranges(
    conditions: tuple[Cond, ...], counters: tuple[Symbol, ...], facts: tuple[Cond, ...]
) -> tuple[dict[Symbol, tuple[Poly, Poly]], bool] | None:
    """Each iteration number's first value and its end, and whether nothing else restricts them."""
    is_exact = True
    lows, ends = dict.fromkeys(counters, ZERO), dict[Symbol, Poly]()
    for condition in conditions:
        own = condition.symbols.intersection(counters)
        if len(own) > 1:
            return None
        counter = min(own, default=None)
        powers = counter and condition.kind == ">=" and condition.poly.powers_of(counter)
        if not counter or not powers or len(powers) != 2 or not (slope := powers[1].as_int):
            is_exact = is_exact and not own and solver.proves(facts, condition)
        elif slope > 0:
            lows[counter] = fn.maximum(lows[counter], fn.ceiling_quotient(-powers[0], powers[1]))
        else:
            end = fn.floor_divide(powers[0], -slope) + 1
            ends[counter] = fn.minimum(ends.get(counter, end), end)
    if len(ends) < len(lows):
        return None
    return {counter: (low, ends[counter]) for counter, low in lows.items()}, is_exact
