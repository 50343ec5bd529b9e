"""What the values of a function's names should satisfy."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from loopfeat.analysis.access_info import Access, AccessInfo, Guard, LoopFrame
from loopfeat.analysis.addresses import Base, Origin, Selection, Subscript
from loopfeat.analysis.sizes.defaults.fitting import Limit, Values, Wish
from loopfeat.analysis.sizes.defaults.reading import Stride, powers_in
from loopfeat.analysis.sizes.defaults.roles import LARGEST_SHIFT
from loopfeat.analysis.sizes.defaults.terms import names_in
from loopfeat.analysis.sizes.naming import Names, has_name
from loopfeat.ir.types import IntType, PointerType, size_of
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import FALSE, ONE, ZERO, Cond, Poly, Role

# A value, the most that it may be, and where in which loop it must not be more.
_Ceiling = tuple[Poly, Poly, Guard, LoopFrame]


class Needs:
    def __init__(self, info: AccessInfo, names_at: Callable[[Values], Names]) -> None:
        self.info, self.names_at = info, names_at

    def limits(self, strides: Sequence[Stride], default_size: int) -> list[Limit]:
        """The shorter strides come first, as the longer ones are made of them."""
        rows = [
            (s.within, s.row - 1, s.access.guard, s.access.loop)
            for s in reversed(strides)
            if s.within.depth
        ]
        others = [
            ceiling
            for loop in self.info.frames
            for ceiling in (*_of_shifts(loop, default_size), *_of_indices(loop))
        ]
        for nest in self.info.frames:
            for access in nest.accesses if nest.parent is None else ():
                others += _of_subscripts(access)
        limits = [self._limit(*ceiling, may_shrink=False) for ceiling in dict.fromkeys(rows)]
        limits += [self._limit(*ceiling) for ceiling in dict.fromkeys(others)]
        for loop in self.info.frames:
            if loop.trips.count and (loop.trips.has_proviso or loop.trips.ends_if.symbols):
                names = names_in(loop.trips.count, loop.trips.ends_if, *loop.trips.entry)
                runs = partial(self._may_hold, loop.body_guard)
                limits.append(Limit(partial(self._ends, loop), names, names, applies=runs))
        return [limit for limit in limits if limit and limit.names]

    def wishes(self) -> list[Wish]:
        """Each test on the way to a loop is a wish too, so that one name at a time can meet all."""
        wishes = []
        tests = (
            part for loop in self.info.frames for c in loop.outer_guard for part in c.conjuncts
        )
        for test in dict.fromkeys(test for test in tests if not test.depth):
            wishes.append(Wish(partial(self._may_hold, (test,)), names_in(test), names_in(test)))
        for loop in self.info.frames:
            trips, bounds = loop.trips, loop.body_guard[len(loop.outer_guard) :]
            own = names_in(trips.count or ZERO, trips.ends_if, *trips.entry, *bounds)
            names = own | names_in(*loop.outer_guard)
            wishes.append(Wish(partial(self._repeats, loop), names, own, in_count=own))
        return [wish for wish in wishes if wish.names]

    def _limit(
        self, value: Poly, most: Poly, guard: Guard, loop: LoopFrame, may_shrink: bool = True
    ) -> Limit | None:
        """None where the data decide the value."""
        excess = fn.less(most, value)
        if excess == FALSE or not all(
            s.role is Role.COUNTER or has_name(s) for s in excess.symbols
        ):
            return None
        room = names_in(most)
        movable = _bearing_on(value, loop) - room if may_shrink else frozenset()
        if not movable and not room:
            return None
        return Limit(
            partial(self._avoids, excess, guard, loop),
            names_in(*guard, excess),
            movable,
            room,
            partial(self._may_hold, guard),
        )

    def _may_hold(self, conditions: Sequence[Cond], values: Values) -> bool:
        return solver.may_hold(map(self.names_at(values).bind, conditions))

    def _avoids(self, excess: Cond, guard: Guard, loop: LoopFrame, values: Values) -> bool:
        """The solver cannot bound a product of indices, so that is tried in the last iteration."""
        bind = self.names_at(values).bind
        if fn.is_affine(bind(excess), 1):
            return not self._may_hold((*guard, excess), values)
        reached = bind(fn.all_of([*guard, excess]))
        for frame in reversed(loop.chain):
            if frame.trips.count:
                reached = fn.substitute_in(reached, {frame.counter: bind(frame.trips.count) - 1})
        return not solver.may_hold([reached])

    def _ends(self, loop: LoopFrame, values: Values) -> bool:
        """A narrow index may wrap before it meets its bound."""
        names = self.names_at(values)
        count = names.bind(loop.trips.count or ZERO)
        is_lost = any(
            symbol.name is None and symbol.role is not Role.COUNTER for symbol in count.symbols
        )
        return names.bind(loop.trips.ends_if) != FALSE and not is_lost

    def _repeats(self, loop: LoopFrame, values: Values) -> bool:
        again = fn.at_least(loop.counter.poly, 1)
        return self._may_hold((*loop.body_guard, again), values) and (
            not loop.trips.has_proviso or self._ends(loop, values)
        )


def _bearing_on(value: Poly, loop: LoopFrame) -> frozenset[str]:
    """Its own names, and those in the counts of the loops that it changes in."""
    terms = [value]
    for frame in reversed(loop.chain):
        indices = {frame.counter, *[index.symbol for index in frame.geometrics]}
        if frame.trips.count and any(indices & term.symbols for term in terms):
            terms.append(frame.trips.count)
    return names_in(*terms)


def _of_shifts(loop: LoopFrame, default_size: int) -> Iterator[_Ceiling]:
    """A power in a count stays within an int, and within the default size where it can."""
    count, outer = loop.trips.count or ZERO, loop.chain[:-1]
    exponents = [(power.operands[1], int(power.operands[0].offset)) for power in powers_in(count)]
    exponents += [
        (frame.counter.poly, index.ratio)
        for frame in outer
        for index in frame.geometrics
        if index.grows and frame.trips.geometric is None and index.symbol in count.symbols
    ]
    for exponent, base in exponents:
        for most in (1 << LARGEST_SHIFT, default_size):
            guard = loop.outer_guard if exponent.depth else ()
            yield exponent, fn.floor_log(Poly.of(most), ONE, base), guard, loop


def _of_indices(loop: LoopFrame) -> Iterator[_Ceiling]:
    """A signed index must not overflow."""
    index = loop.index
    for variable in loop.tested if index else ():
        type_ = variable.type
        if index and variable.name == index.name and isinstance(type_, IntType) and type_.signed:
            following = index.start + index.step * (loop.counter.poly + 1)
            yield following, Poly.of(type_.highest), loop.body_guard, loop


def _written_length(base: Base, first: Subscript) -> int | None:
    """Of a parameter that is declared as an array, if the subscript counts its elements."""
    parameter = base.variable if base.origin is Origin.PARAMETER else None
    if not (parameter and isinstance(parameter.type, PointerType)):
        return None
    is_element = first.stride.as_int == size_of(parameter.type.target)
    return parameter.written_length if is_element else None


def _of_subscripts(access: Access) -> Iterator[_Ceiling]:
    address, where = access.address, (access.guard, access.loop)
    if not address.path and not (access.width and access.width.symbols):
        return
    for power in powers_in(address.offset):
        yield power.operands[1], Poly.of(LARGEST_SHIFT), *where
    first = address.path[0] if address.path else None
    if isinstance(first, Subscript) and (length := _written_length(address.base, first)):
        yield first.index + 1, Poly.of(length), *where
    size = address.base.declared_size
    spans = [(address.offset, access.width or ZERO, size)] if size else []
    for before, step in zip((None, *address.path), address.path, strict=False):
        if isinstance(step, Subscript) and step.extent:
            if step.is_written:
                yield step.index + 1, step.extent, *where
                yield -step.index, ZERO, *where
            elif isinstance(before, Selection) and step is address.path[-1]:
                spans.append((step.offset, access.width or ZERO, step.extent * step.stride))
    for start, width, size in spans:
        yield start + width, size, *where
        yield -start, ZERO, *where
