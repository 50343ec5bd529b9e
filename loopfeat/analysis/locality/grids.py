"""Cache lines of references whose iterations form any affine shape, from counting points."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import field, replace

from loopfeat.analysis.locality.boxes import LINE, Box, alignment, nearest_multiple
from loopfeat.analysis.locality.references import Reference
from loopfeat.analysis.sizes.size import Size
from loopfeat.declaring import entity
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.blocks import Spread, count_blocks
from loopfeat.polyhedra.counting import count
from loopfeat.polyhedra.terms import ZERO, Cond, Poly, Role, Symbol, total
from loopfeat.polyhedra.writer import Region

# An array whose place in a line changes between executions is counted at up to this many places.
_MOST_PLACES = 16


@entity
class _Grid:
    """References with the same strides, as cells. Each touches some bytes near its cell."""

    origin: Poly
    strides: list[Poly]
    dimensions: list[Symbol]
    # A reference, how many cells it is moved along each dimension, and by how many bytes more.
    placed: list[tuple[Reference, list[Poly], int]] = field(default_factory=list)

    def place(self, reference: Reference) -> bool:
        rest, moves = reference.origin - self.origin, []
        for stride in self.strides:
            times, rest = nearest_multiple(rest, stride)
            moves.append(times)
        if rest.as_int is None or abs(rest.as_int) >= LINE:
            return False
        self.placed.append((reference, moves, rest.as_int))
        return True

    def cells(self, reference: Reference, moves: list[Poly], ahead: int = 0) -> Region:
        """With `ahead`, as many cells after each one too."""
        pairs = zip(reference.coordinates.values(), moves, self.dimensions, strict=True)
        gaps = [dimension.poly - value - move for value, move, dimension in pairs]
        conditions = [fn.equal(gap, 0) for gap in gaps]
        if ahead:
            conditions[-1] = fn.within(gaps[-1], 0, ahead + 1)
        domain = reference.domain
        return Region((*conditions, *domain.conditions), frozenset(domain.counters))


def _grids(references: list[Reference]) -> list[_Grid]:
    grids: dict[Hashable, list[_Grid]] = defaultdict(list)
    for reference in references:
        strides, depth = list(reference.coordinates), reference.domain.loops[0].depth
        alike = grids[tuple(strides), reference.width]
        if not any(grid.place(reference) for grid in alike):
            dimensions = [Symbol(Role.COUNTER, depth) for _ in strides]
            alike.append(_Grid(reference.origin, strides, dimensions))
            alike[-1].place(reference)
    return [grid for alike in grids.values() for grid in alike]


def counted_lines(references: list[Reference], facts: Sequence[Cond]) -> Size | None:
    """The very lines, if the shape is fixed and only its place may change. Else None."""
    place = references[0].origin - references[0].origin.offset
    unit = alignment(place)
    if LINE // unit > _MOST_PLACES:
        return None
    fixed = []
    for reference in references:
        if (found := _fixed(reference, place, facts)) is None:
            return None
        fixed.append(found)
    counts = _at_each_place(fixed, unit)
    sure = [reference for reference in fixed if reference.is_exact]
    is_exact = len(set(counts)) == 1 and (
        len(sure) == len(references) or (bool(sure) and _at_each_place(sure, unit) == counts)
    )
    return Size(Poly.of(max(counts)), is_exact)


def _at_each_place(references: list[Reference], unit: int) -> list[int]:
    spreads = []
    for grid in _grids(references):
        by_shift: dict[int, list[Region]] = defaultdict(list)
        for reference, moves, shift in grid.placed:
            by_shift[shift].append(grid.cells(reference, moves))
        strides = tuple(int(stride.offset) for stride in grid.strides)
        width = int(grid.placed[0][0].width.offset)
        spreads += [
            Spread(regions, grid.dimensions, strides, int(grid.origin.offset) + shift, width)
            for shift, regions in by_shift.items()
        ]
    return count_blocks(spreads, LINE, range(0, LINE, unit))


def _fixed(reference: Reference, place: Poly, facts: Sequence[Cond]) -> Reference | None:
    """The reference in numbers alone. A bound that never bites, as in a full tile, is left out."""
    domain = reference.domain
    counters = frozenset(domain.counters)
    numbers = (reference.origin - place, reference.width, *reference.coordinates)
    if any(number.as_int is None for number in numbers):
        return None
    closed = [condition for condition in domain.conditions if condition.symbols <= counters]
    is_fixed = all(value.symbols <= counters for value in reference.coordinates.values()) and all(
        c in closed or solver.proves([*closed, *facts], c) for c in domain.conditions
    )
    return replace(reference, domain=replace(domain, conditions=closed)) if is_fixed else None


def bounded_lines(references: list[Reference], context: list[Region]) -> Poly:
    return total(_most_lines(grid, context) for grid in _grids(references))


def _most_lines(grid: _Grid, context: list[Region]) -> Poly:
    """A run of c cells spans (c - 1)*step + reach bytes, and may share a line at either end."""

    def cells_with(ahead: int) -> Poly:
        regions = dict.fromkeys(grid.cells(r, moves, ahead) for r, moves, _ in grid.placed)
        return count(list(regions), grid.dimensions, context)

    shifts = [shift for _, _, shift in grid.placed]
    first = grid.origin + min(shifts)
    reach = grid.placed[0][0].width + max(shifts) - min(shifts)
    cells = cells_with(0)
    step = grid.strides[-1].as_int if grid.strides else None
    if step is None or not 0 < step < LINE:
        once = tuple((stride, Poly.of(1)) for stride in grid.strides)
        return cells * Box(first, reach, once).most_lines()[0]
    runs = cells_with(1) - cells
    unit = alignment(first, reach, *grid.strides)
    spanned = cells * step + runs * (reach - step + 2 * (LINE - unit))
    return fn.floor_divide(spanned / unit, LINE // unit) if spanned != ZERO else ZERO
