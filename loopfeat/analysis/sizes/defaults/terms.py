"""Where a function's access info mentions names that may take a default."""

from collections.abc import Iterable, Iterator

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.addresses import Subscript
from loopfeat.polyhedra.terms import Cond, Poly, Role, Symbol


def is_size(symbol: Symbol) -> bool:
    """An address has no range, and is no size: `end - begin` must not become 0."""
    is_integer = symbol.role is Role.VALUE and symbol.high is not None
    return is_integer and symbol.depth == 0 and symbol.name is not None


def sizes_in(terms: Iterable[Poly | Cond]) -> set[Symbol]:
    return set(filter(is_size, frozenset[Symbol]().union(*[term.symbols for term in terms])))


def names_in(*terms: Poly | Cond) -> frozenset[str]:
    return frozenset(str(symbol.name) for symbol in sizes_in(terms))


def header_terms(loop: LoopFrame) -> Iterator[Poly | Cond]:
    """What says when it runs, and with which values of its index."""
    yield from (*loop.body_guard, *loop.trips.entry, loop.trips.ends_if)
    yield from [loop.trips.count] if loop.trips.count else []
    yield from (loop.index.start, loop.index.step) if loop.index else ()
    yield from (index.start for index in loop.geometrics)


def nest_terms(loop: LoopFrame) -> Iterator[Poly | Cond]:
    """All that its sizes may rest on."""
    for frame in (*loop.chain[:-1], *loop.nest()):
        yield from header_terms(frame)
    for frame in loop.nest():
        for guard in {visit.guard for visit in (*frame.visits, *frame.test_visits)}:
            yield from guard
    for access in loop.accesses:
        yield from access.guard
        yield from filter(None, (access.width, access.address.base.declared_size))
        for step in access.address.path:
            if isinstance(step, Subscript):
                yield from filter(None, (step.stride, step.index, step.extent))
    yield from (work.amount for work in loop.hidden_work if work.amount)
