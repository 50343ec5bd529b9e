"""Which subscripts stay inside their dimension, and how a flattened one splits into several.

    for (i...) for (j = 0; j < n; j++) a[i*n + j] = 0;   // (i, j), as 0 <= j < n

i*n + j = i'*n + j' means i = i' and j = j' only if both columns lie in [0, n). A subscript with no
such proof stays flat, and one that leaves its dimension is merged with the one around it.
"""

from functools import lru_cache

from loopfeat.analysis.access_info import Access, Guard
from loopfeat.analysis.addresses import Selection, Step, Subscript
from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.small_runs import holds_throughout_small_run
from loopfeat.polyhedra.terms import ONE, ZERO, Cond, Poly, Role, Symbol, total
from loopfeat.polyhedra.writer import Region, connected

# Enough iterations that a subscript's leaving is no accident of a tiny size.
_TYPICAL_ITERATION = 2


@frozen_value
class Location:
    """`width` bytes at `tail` bytes into the element that `steps` lead to, and wholly inside it."""

    steps: tuple[Step, ...]
    tail: Poly
    width: Poly
    is_whole_width: bool = True


def locate(access: Access) -> Location:
    path, facts = access.address.path, access.guard
    if access.width is None:
        last = path[-1] if path else None
        if isinstance(last, Subscript) and last.extent is not None:
            # A string ends inside the array that it starts in.
            array = Subscript(last.extent * last.stride, ZERO)
            if not _leaves(last, array, facts):
                return _contained(path[:-1], ZERO, array.stride, facts, False)
        return Location((), Symbol(Role.VALUE, access.loop.depth).poly, ONE, False)
    return _contained(path, ZERO, access.width, facts, True)


def _size(step: Step) -> Poly | None:
    if isinstance(step, Subscript):
        return step.stride
    return None if step.size is None else Poly.of(step.size)


def _contained(
    path: tuple[Step, ...], tail: Poly, width: Poly, facts: Guard, is_whole: bool
) -> Location:
    """Give up steps from the inside out, until what is left holds everything after it."""
    kept = next((p for p in range(1, len(path)) if _leaves(path[p], path[p - 1], facts)), len(path))
    if kept < len(path):
        kept -= 1
    while True:
        rest = total([step.offset for step in path[kept:]]) + tail if path[kept:] else tail
        room = _size(path[kept - 1]) if kept else None
        if not kept or (rest == ZERO and room == width) or _fits(rest, width, room, facts):
            return Location(path[:kept], rest, width, is_whole)
        kept -= 1


@lru_cache(maxsize=2_000)
def _fits(offset: Poly, width: Poly, room: Poly | None, facts: Guard) -> bool:
    """A member that has no size has no end, but it still has a start."""
    ends = [] if room is None else [fn.at_least(room, offset + width)]
    return solver.proves(facts, fn.all_of([fn.at_least(offset, 0), *ends]))


@lru_cache(maxsize=2_000)
def _leaves(step: Step, parent: Step, facts: Guard) -> bool:
    room = _size(parent)
    if room is None:
        is_trusted = isinstance(step, Subscript) and step.is_written
        return not is_trusted and not _fits(step.offset, ZERO, None, facts)
    if isinstance(step, Selection):
        if step.size is not None and step.guessed_in == room:
            return False
        return step.size is None or not _fits(step.offset, Poly.of(step.size), room, facts)
    if step.extent is None:
        return not _fits(step.offset, step.stride, room, facts)
    inside = fn.within(step.index, 0, step.extent)
    if not step.is_written:
        return not solver.proves(facts, inside)
    return _must_leave(tuple(connected(facts, inside.symbols)), inside)


@lru_cache(maxsize=2_000)
def _must_leave(facts: Guard, inside: Cond) -> bool:
    """C forbids leaving a dimension, so a subscript is trusted unless no sizes keep it inside."""
    if holds_throughout_small_run(facts, inside, _TYPICAL_ITERATION):
        return False
    doubtful = [part for part in inside.conjuncts if not solver.proves(facts, part)]
    if not doubtful or not fn.is_affine(inside, 1):
        return False
    everything = fn.all_of([*facts, inside]).symbols
    counters = frozenset(symbol for symbol in everything if symbol.role is Role.COUNTER)
    typical = (
        *facts,
        *[fn.at_least(counter.poly, _TYPICAL_ITERATION) for counter in sorted(counters)],
    )
    runs = typical if solver.may_hold(typical) else facts
    outside = Region((*facts, fn.negate(fn.all_of(doubtful))), counters)
    if not solver.may_hold(facts) or _is_missed_by_example(runs, outside):
        return False
    return solver.is_covered(Region(runs, counters), [outside])


def _is_missed_by_example(runs: Guard, outside: Region) -> bool:
    """With remainders, one set of sizes is far cheaper to try than all of them."""
    has_floor = any(getattr(a, "kind", "") == "floor" for c in runs for a in c.poly.atoms)
    point = solver.example(runs) if has_floor else None
    if point is None:
        return False
    sizes = {s: Poly.of(value) for s, value in point.items() if s not in outside.hidden}
    return not solver.may_hold([fn.substitute_in(c, sizes) for c in outside.conditions])


@frozen_value
class Flattened:
    """One access's subscript, which covers `span` elements."""

    index: Poly
    span: Poly
    facts: Guard


def delinearise(
    subscripts: list[Flattened], depth: int, needs_proof: bool
) -> list[tuple[Poly, ...]]:
    """Split `row*n + column` into (row, column) for all of these subscripts alike.

    Two addresses are then equal just when their rows and their columns are, provided that every
    column lies in [0, n). Without that proof the split can only tell more addresses apart.
    Rows are compared across the iterations of the loop at `depth`, so n must not change in it.
    """
    for radix in [radix for radix in _radices(subscripts) if radix.depth < depth]:
        parts = []
        for subscript in subscripts:
            if (split := _split(subscript, radix, needs_proof)) is None:
                break
            parts.append(split)
        else:
            rows = [
                Flattened(row, ONE, s.facts) for (row, _), s in zip(parts, subscripts, strict=True)
            ]
            outer = delinearise(rows, depth, needs_proof)
            return [(*row, column) for row, (_, column) in zip(outer, parts, strict=True)]
    return [(subscript.index,) for subscript in subscripts]


def _radices(subscripts: list[Flattened]) -> list[Poly]:
    """The sizes that something is multiplied by, simplest first."""
    found: dict[Poly, None] = {}
    for index in dict.fromkeys(subscript.index for subscript in subscripts):
        products = [monomial for monomial in index.terms if len(monomial) > 1]
        for atom in dict.fromkeys(atom for monomial in products for atom in monomial):
            powers = index.powers_of(atom) if isinstance(atom, Symbol) else None
            if powers and len(powers) == 2 and powers[1].depth < max(atom.depth, 1) and atom.depth:
                factor = powers[1] if powers[1].terms[max(powers[1].terms)] > 0 else -powers[1]
                found[factor] = None
                if factor.denominator == 1 and factor.offset % factor.stride == 0:
                    found[factor / factor.stride] = None
    return sorted(found, key=lambda radix: (max(map(len, radix.terms)), -radix.stride))


def _split(subscript: Flattened, radix: Poly, needs_proof: bool) -> tuple[Poly, Poly] | None:
    row, column = subscript.index.divide(radix)
    if any(len(m) > 1 and any(atom.depth for atom in m) for m in column.terms):
        return None
    if not needs_proof:
        return row, column
    facts, span = subscript.facts, subscript.span
    for carry in (0, 1, -1):
        if _fits(column + radix * carry, span, radix, facts):
            return row - carry, column + radix * carry
    if span != ONE or not _fits(column + radix, ONE, radix * 3, facts):
        return None
    # The column strays into the row before or after.
    before, after = fn.less(column, 0), fn.at_least(column, radix)
    carry_row = fn.select(before, row - 1, fn.select(after, row + 1, row))
    wrapped = fn.select(before, column + radix, fn.select(after, column - radix, column))
    return solver.simplified(carry_row, facts), solver.simplified(wrapped, facts)
