"""Counting the aligned blocks of addresses that sets of cells fall in, where all is a number."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce

import islpy as isl

from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError, budgeted, number_of_points
from loopfeat.polyhedra.terms import Symbol
from loopfeat.polyhedra.writer import Region, Writer

# barvinok cannot be stopped, so it gets only a few pieces of a few dimensions.
_MOST_PIECES = 64
_MOST_DIVISIONS = 4
_MOST_CONSTRAINTS = 14


@frozen_value
class Spread:
    """Cells, each of which covers `width` addresses from `origin` plus its strided coordinates."""

    regions: Sequence[Region]
    dimensions: Sequence[Symbol]
    strides: tuple[int, ...]
    origin: int
    width: int


_Written = tuple[tuple[str, ...], tuple[int, ...], int, int]


def count_blocks(spreads: Sequence[Spread], block: int, shifts: Iterable[int]) -> list[int]:
    """The number of blocks when all addresses are moved by each of the shifts."""
    counts = _count(tuple(map(_written, spreads)), block, tuple(shifts))
    if counts is None:
        raise OverBudgetError
    return list(counts)


def _written(spread: Spread) -> _Written:
    writer = Writer(with_ranges=False)
    names = ", ".join([writer.name(dimension) for dimension in spread.dimensions])
    sets = dict.fromkeys(f"{{ [{names}] : {writer.formula(r)} }}" for r in spread.regions)
    is_closed = len(writer.shared) == len(spread.dimensions)
    if not is_closed or not all(solver.is_affordable(r.conditions) for r in spread.regions):
        raise OverBudgetError
    return tuple(sets), spread.strides, spread.origin, spread.width


@lru_cache(maxsize=2_000)
def _count(
    spreads: tuple[_Written, ...], block: int, shifts: tuple[int, ...]
) -> tuple[int, ...] | None:
    try:
        with budgeted() as context:
            cells = [
                reduce(isl.Set.union, [isl.Set.read_from_str(context, s) for s in sets]).coalesce()
                for sets, *_ in spreads
            ]
            counts = []
            for shift in shifts:
                context.reset_operations()
                texts = [_to_blocks(spread, shift, block) for spread in spreads]
                maps = [isl.Map.read_from_str(context, text) for text in texts]
                counts.append(_size(reduce(isl.Set.union, map(isl.Set.apply, cells, maps))))
            return tuple(counts)
    except OverBudgetError:
        return None


def _to_blocks(spread: _Written, shift: int, block: int) -> str:
    _, strides, origin, width = spread
    names = [f"x{position}" for position in range(len(strides))]
    address = " + ".join([str(origin + shift), *map("{} * {}".format, strides, names)])
    touches = f"{block}b - {width} < {address} < {block}b + {block}" if width > 0 else "false"
    return f"{{ [{', '.join(names)}] -> [b] : {touches} }}"


def _size(points: isl.Set) -> int:
    pieces = points.coalesce().compute_divs().make_disjoint().get_basic_sets()
    if len(pieces) > _MOST_PIECES or not all(map(_is_simple, pieces)):
        raise OverBudgetError
    return sum(number_of_points(isl.Set.from_basic_set(piece)) for piece in pieces)


def _is_simple(piece: isl.BasicSet) -> bool:
    return (
        piece.dim(isl.dim_type.div) <= _MOST_DIVISIONS
        and piece.n_constraint() <= _MOST_CONSTRAINTS
        and piece.is_bounded()
    )
