"""Two concrete iterations that collide, and the distance between all that do.

    for (i = 1; i < n; i++) a[i] = a[i - 1];   // i = 1 and i = 2, with n = 3; the distance is 1

A witness is one solution of the collision's conditions. A dependence in doubt gets none, as that
solution may not be real, and a distance is given only if it is proven for every pair.
"""

from functools import lru_cache

from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.analysis.dependence.iterations import ORIGINAL, Copy
from loopfeat.analysis.dependence.reasons import Dependence
from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Cond, Poly, Role, Symbol


@frozen_value
class Witness:
    """Each iteration is the values of its indices. `sizes` are values that let it happen."""

    source: dict[str, int]
    sink: dict[str, int]
    sizes: dict[str, int]


def distance(dependence: Dependence, loop: LoopFrame) -> int | None:
    """In iterations of the loop; None unless it is proven, and the same for every pair."""
    if dependence.doubt or not dependence.collision:
        return None
    return _fixed_gap(tuple(dependence.collision), loop.counter)


@lru_cache(maxsize=2_000)
def _fixed_gap(collision: tuple[Cond, ...], counter: Symbol) -> int | None:
    """The edges of one variable mostly share their conditions."""
    point = solver.example(collision)
    if point is None:
        return None
    gap = point[counter.primed] - point[counter]
    return (
        gap if solver.proves(collision, fn.equal(counter.primed.poly - counter.poly, gap)) else None
    )


def witness(dependence: Dependence, loop: LoopFrame) -> Witness | None:
    if dependence.doubt or not dependence.collision:
        return None
    point = solver.example(
        tuple(dict.fromkeys((*dependence.collision, *loop.outer_guard)))
    ) or solver.example(dependence.collision)
    if point is None:
        return None
    values = {symbol: Poly.of(value) for symbol, value in point.items()}

    def indices(access: Access, copy: Copy) -> dict[str, int]:
        found = {}
        for frame in access.loop.chain:
            if frame.calls != loop.calls:
                break
            name, value = f"iteration of {frame.node.id}", frame.counter.poly
            if index := frame.index:
                own = index.start + index.step * value
                if fn.substitute(copy.of(own), values).as_int is not None:
                    name, value = index.name, own
            if (number := fn.substitute(copy.of(value), values).as_int) is not None:
                found[name] = number
        return found

    sizes = {
        s.name: value
        for s, value in point.items()
        if s.name and s.role is Role.VALUE and not s.depth
    }
    return Witness(
        indices(dependence.source, ORIGINAL), indices(dependence.sink, Copy(loop.depth, 1)), sizes
    )
