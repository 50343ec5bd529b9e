"""The distinct bytes of a few consecutive iterations in the middle of a loop."""

from dataclasses import replace

from loopfeat.analysis.access_info import Guard, LoopFrame
from loopfeat.analysis.accesses.alias_sets import BaseObject
from loopfeat.analysis.accesses.overlap import OverlapAnalysis
from loopfeat.analysis.sizes.executions import Domain
from loopfeat.analysis.sizes.footprint import Footprint
from loopfeat.analysis.sizes.size import Size
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Poly, Role, Symbol
from loopfeat.polyhedra.writer import Region


def middle_bytes(
    whole: Footprint, length: int, base_objects: list[BaseObject], overlaps: OverlapAnalysis
) -> Size | None:
    """None if the result depends on something that has no name."""
    frame, names = whole.frame, whole.names
    trips = whole.executions.trips(frame) or names.unknown(frame.node.id)
    middle = fn.floor_divide(trips - length, 2)
    # No C name has a space, so `--param` cannot bind it.
    first = Symbol(Role.VALUE, 0, "first iteration", 0)
    window = _Window(whole, middle if middle.is_constant else first.poly, length)
    size = window.of(base_objects, overlaps)
    if first not in size.value.symbols:
        return size
    start = names.in_indices(middle, frame.parent)
    value = start and whole.named(fn.substitute(size.value, {first: start}))
    return replace(size, value=value) if value else None


class _Window(Footprint):
    def __init__(self, whole: Footprint, first: Poly, length: int) -> None:
        counter = whole.frame.counter
        self.whole, self.first, self.length = whole, first, length
        self.inside = fn.within(counter.poly, first, first + length).conjuncts
        if length == 1:
            self.inside = (fn.equal(counter.poly, first),)
        super().__init__(whole.scope, whole.executions)
        self._members, self._named = whole._members, whole._named

    def _assumed(self) -> list[Region]:
        whole, counter = self.whole, self.frame.counter
        own = whole.domain(whole.frame.body_guard, whole.frame).conditions
        ends = [{counter: self.first}, {counter: self.first + self.length - 1}]
        goes_on = fn.all_of(fn.substitute_in(c, end) for c in own for end in ends)
        return [*whole.context, Region(goes_on.conjuncts)]

    def domain(self, guard: Guard, loop: LoopFrame) -> Domain:
        domain = self.whole.domain(guard, loop)
        return replace(domain, conditions=[*self.inside, *domain.conditions])
