"""Counting a union of boxes without barvinok. It may give up, but is never wrong.

If what is assumed puts the ends of the boxes in order along each axis, they cut space into cells.
Each cell is wholly inside the union or outside it, and its volume is a product of its widths.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cmp_to_key, lru_cache
from itertools import chain, pairwise
from math import prod
from typing import NamedTuple

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.shadows import rest_of, shadow_of
from loopfeat.polyhedra.terms import FALSE, ONE, ZERO, Cond, Derived, Poly, Symbol, total
from loopfeat.polyhedra.writer import Region

Facts = tuple[Cond, ...]
# The first point, and the one after the last.
_Side = tuple[Poly, Poly]
_Box = tuple[_Side, ...]


class _UndecidedError(Exception):
    """The answer depends on the sizes."""


class _Axis(NamedTuple):
    """The points `origin + stride*counter`. A single point has no counter."""

    origin: Poly
    stride: int = 0
    counter: Symbol | None = None


class Shape(NamedTuple):
    """A region in which no bound names a second counter, and no counter moves two dimensions."""

    axes: tuple[_Axis, ...]
    # By counter: its lower bounds, and the ends that it stays below.
    ranges: dict[Symbol, tuple[list[Poly], list[Poly]]]
    needs: tuple[Cond, ...]


@lru_cache(maxsize=5_000)
def shape_of(region: Region, dimensions: tuple[Symbol, ...]) -> Shape | None:
    inner = region.hidden.union(dimensions)
    ranges: dict[Symbol, tuple[list[Poly], list[Poly]]] = {}
    axes: dict[Symbol, _Axis] = {}
    needs = []
    for condition in fn.conjuncts_of(region.conditions):
        own = condition.symbols & inner
        if not all(map(_is_straight, condition.polys)):
            return None
        if not own:
            needs.append(condition)
        elif (rest := rest_of(condition, own)) is None:
            return None
        elif condition.kind == "=" and not own <= region.hidden:
            dimension, *others = sorted(own, key=region.hidden.__contains__)
            sign, counter = condition.poly.terms[dimension,], others[0] if others else None
            is_simple = len(others) < 2 and region.hidden.issuperset(others) and sign in (1, -1)
            if not is_simple or dimension in axes:
                return None
            stride = int(-sign * condition.poly.terms[counter,]) if counter else 0
            axes[dimension] = _Axis(rest * -sign, stride, counter)
        else:
            counter, *others = own
            sign = condition.poly.terms[counter,]
            if others or sign not in (1, -1):
                return None
            lows, ends = ranges.setdefault(counter, ([], []))
            if sign == 1 or condition.kind == "=":
                lows.append(rest * -sign)
            if sign == -1 or condition.kind == "=":
                ends.append(rest * -sign + 1)
    placed = tuple([axes.get(d) or _Axis(ZERO, 1, d) for d in dimensions])
    counters = [axis.counter for axis in placed if axis.counter]
    is_box = len(ranges.keys() & counters) == len(counters) and ranges.keys().isdisjoint(axes)
    is_bounded = all(lows and ends for lows, ends in ranges.values())
    return Shape(placed, ranges, tuple(needs)) if is_box and is_bounded else None


def _is_straight(poly: Poly) -> bool:
    """A count such as `max(0, n)` may bound a counter."""
    return poly.is_plain or all(
        atom.kind == "max" and all(operand.is_plain for operand in atom.operands)
        for atom in poly.atoms
        if isinstance(atom, Derived)
    )


def facts_of(assumed: Sequence[Region]) -> Facts | None:
    """What regions say of the sizes. One that contradicts those before it is passed over.

    None if that is not found, or may fix a size, as the count then has a simpler form.
    """
    shadows = [shadow for region in assumed if (shadow := shadow_of(region)) is not None]
    if len(shadows) < len(assumed):
        return None
    facts = fn.conjuncts_of(chain(*shadows))
    if _leave_room(facts):
        return facts
    facts = ()
    for shadow in shadows:
        if (more := fn.conjuncts_of([*facts, *shadow])) != facts:
            holds = solver.has_point(more) if solver.is_affordable(more) else None
            if holds is None:
                return None
            facts = more if holds else facts
    return facts if _leave_room(facts) else None


@lru_cache(maxsize=2_000)
def _leave_room(facts: Facts) -> bool:
    inside = [fn.at_least(fact.poly, 1) if fact.kind == ">=" else FALSE for fact in facts]
    return solver.is_affordable(facts) and bool(solver.has_point(inside))


def count_boxes(shapes: Sequence[Shape], facts: Facts) -> Poly | None:
    """The points of their union, if that is one polynomial wherever the facts hold."""
    try:
        columns = zip(*[shape.axes for shape in shapes], strict=True)
        units = [max([abs(axis.stride) for axis in column]) or 1 for column in columns]
        boxes = tuple(dict.fromkeys([_box(shape, units, facts) for shape in shapes]))
        try:
            return _volume(boxes, facts)
        except _UndecidedError:
            return _volume(_joined(boxes, facts), facts)
    except _UndecidedError:
        return None


def _box(shape: Shape, units: list[int], facts: Facts) -> _Box:
    """Measured in strides. It must be known to have a point."""
    if not all(_holds(need, facts) for need in shape.needs):
        raise _UndecidedError
    spans = {}
    for counter, (lows, ends) in shape.ranges.items():
        spans[counter] = first, end = _ordered(lows, facts)[-1], _ordered(ends, facts)[0]
        if not _holds(fn.less(first, end), facts):
            raise _UndecidedError
    pairs = zip(shape.axes, units, strict=True)
    return tuple(
        [
            _side(origin, stride, spans[c] if c else None, unit)
            for (origin, stride, c), unit in pairs
        ]
    )


@lru_cache(maxsize=5_000)
def _side(origin: Poly, stride: int, span: _Side | None, unit: int) -> _Side:
    origin /= unit
    first, end = span or (ZERO, ONE)
    if stride < 0:
        first, end = ONE - end, ONE - first
    first, end = origin + first, origin + end
    is_on_grid = abs(stride) in (0, unit) and origin.denominator == 1
    if not (is_on_grid and first.is_plain and end.is_plain):
        raise _UndecidedError
    return first, end


@lru_cache(maxsize=10_000)
def _holds(condition: Cond, facts: Facts) -> bool:
    return condition in facts or solver.proves(facts, condition)


def _ordered(values: list[Poly], facts: Facts) -> list[Poly]:
    def compare(one: Poly, other: Poly) -> int:
        if _holds(fn.at_least(other, one), facts):
            return -1
        if _holds(fn.at_least(one, other), facts):
            return 1
        raise _UndecidedError

    return sorted(values, key=cmp_to_key(compare)) if len(values) > 1 else values


@lru_cache(maxsize=5_000)
def _volume(boxes: tuple[_Box, ...], facts: Facts) -> Poly:
    if len(boxes) < 2:
        return prod([end - first for first, end in boxes[0]], start=ONE) if boxes else ZERO
    cuts = _ordered(list(dict.fromkeys([cut for box in boxes for cut in box[0]])), facts)
    position = {cut: at for at, cut in enumerate(cuts)}
    slices: list[dict[_Box, None]] = [{} for _ in cuts[1:]]
    for box in boxes:
        first, end = box[0]
        for crossed in slices[position[first] : position[end]]:
            crossed[box[1:]] = None
    return total(
        (end - first) * _volume(tuple(crossed), facts)
        for (first, end), crossed in zip(pairwise(cuts), slices, strict=True)
    )


def _joined(boxes: tuple[_Box, ...], facts: Facts) -> tuple[_Box, ...]:
    """The same union with fewer ends: a stencil's `2` and `n - 2` have no order, and need none."""
    # Each round lengthens the boxes along one more axis.
    for _ in boxes[0]:
        longer: list[_Box] = []
        absorbed: set[_Box] = set()
        for axis in range(len(boxes[0])):
            rows: dict[tuple[_Box, _Box], list[_Side]] = defaultdict(list)
            for box in boxes:
                rows[box[:axis], box[axis + 1 :]].append(box[axis])
            for (before, after), sides in rows.items():
                if len(sides) > 1 and (whole := _in_one(sides, facts)):
                    longer.append((*before, whole, *after))
                    absorbed.update([(*before, side, *after) for side in sides if side != whole])
        boxes = tuple([box for box in dict.fromkeys([*boxes, *longer]) if box not in absorbed])
    return boxes


def _in_one(sides: list[_Side], facts: Facts) -> _Side | None:
    """Their union, if it surely has no gap."""
    (first, end), *later = sorted(sides, key=lambda side: side[0].offset)
    for start, stop in later:
        if not _holds(fn.within(start, first, end + 1), facts):
            return None
        end = _ordered([end, stop], facts)[-1]
    return first, end
