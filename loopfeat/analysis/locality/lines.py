"""The cache lines that one execution of a loop touches, if each array starts on a line."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.accesses.alias_sets import BaseObject
from loopfeat.analysis.addresses import Subscript
from loopfeat.analysis.locality.boxes import LINE, Box, fewest, line_of, spanned_lines
from loopfeat.analysis.locality.grids import bounded_lines, counted_lines
from loopfeat.analysis.locality.references import Reference, box_of, reference_of
from loopfeat.analysis.sizes.footprint import Footprint, stays_in_place
from loopfeat.analysis.sizes.size import Size
from loopfeat.declaring import cached_property
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.terms import FALSE, ZERO, Cond, Poly, Role, Symbol, total

# More distinct references to one array than this are not counted as a union.
_MOST_REFERENCES = 160
_MOST_LOOPS = 32
# A bound with a longer formula gives way to a looser one that can be read.
_LONGEST_BOUND = 1_000
_NARROW_REACH = 1 << 20


def count_lines(footprint: Footprint, base_objects: list[BaseObject], has_unseen: bool) -> Size:
    counter = _Lines(footprint)
    size = sum(map(counter.of, base_objects), Size(ZERO))
    if has_unseen or counter.has_uncounted:
        size += Size(footprint.names.unknown(f"{footprint.frame.node.id}_lines"))
    return size


class _Lines:
    def __init__(self, footprint: Footprint) -> None:
        self.footprint = footprint
        self.bind = footprint.names.bind
        self.has_uncounted = False
        # Arrays that are used alike have as many lines.
        self._shapes: dict[Hashable, Size | None] = {}

    @cached_property
    def facts(self) -> tuple[Cond, ...]:
        """The loop runs now, and so do those in it whose bounds are the same each time."""
        footprint, own = self.footprint, self.footprint.frame
        facts = [self.bind(condition) for condition in footprint.scope.outer_facts]
        for loop in own.nest()[:_MOST_LOOPS]:
            conditions = footprint.domain(loop.body_guard, loop).conditions
            bounds = [c for c in conditions if loop.counter in c.symbols or not c.depth]
            starts = [fn.substitute_in(bound, {loop.counter: ZERO}) for bound in bounds]
            facts += [c for c in starts if c.symbols and (loop is own or not c.depth)]
        distinct = tuple(dict.fromkeys(facts))
        return distinct if solver.may_hold(distinct) else ()

    def of(self, base_object: BaseObject) -> Size:
        footprint = self.footprint
        is_fixed = stays_in_place(base_object, footprint.scope.depth)
        distinct = {(a.address, a.width, a.guard): a for a in base_object.accesses if a.is_memory}
        accesses = [
            a
            for a in distinct.values()
            if FALSE not in footprint.domain(a.guard, a.loop).conditions
        ]
        derived = {
            a: r for a in accesses if is_fixed and (r := reference_of(a, base_object, footprint))
        }
        size = self._derived(list(derived.values())) if derived else Size(ZERO)
        if size is None:
            size, derived = Size(ZERO), {}
        if len(derived) == len(accesses):
            return size
        rest = self._each_time([access for access in accesses if access not in derived])
        limit = self._limit(base_object, accesses) if is_fixed else None
        if rest is None:
            self.has_uncounted |= limit is None
            return Size(limit or size.value, False)
        return Size(fn.minimum(size.value + rest, limit) if limit else size.value + rest, False)

    def _derived(self, references: list[Reference]) -> Size | None:
        """None if it takes too much work, or depends on something that has no name."""
        if len(references) > _MOST_REFERENCES:
            return None
        shape = tuple([reference.shape for reference in references])
        if shape not in self._shapes:
            self._shapes[shape] = self._union(references)
        return self._shapes[shape]

    def _union(self, references: list[Reference]) -> Size | None:
        shapes = [box_of(reference, self.facts) for reference in references]
        boxes = fewest([box for box in shapes if box and box.length != ZERO])
        others = [r for r, box in zip(references, shapes, strict=True) if box is None]
        if not others and len(boxes) <= 1:
            size = self._box(boxes[0]) if boxes else Size(ZERO)
            if size and size.is_exact:
                return size
        with suppress(OverBudgetError):
            if size := counted_lines(references, self.facts):
                return size
        try:
            bound = bounded_lines(others, self.footprint.context) if others else ZERO
        except OverBudgetError:
            return None
        if len(bound.key) > _LONGEST_BOUND and any(not s.depth for s in bound.symbols):
            return None
        named = self.footprint.named(bound + total(box.most_lines()[0] for box in boxes))
        return Size(named, False) if named else None

    def _box(self, box: Box) -> Size | None:
        most, is_exact = box.most_lines()
        if box.is_exact and not is_exact and not box.axes:
            first, length = self.footprint.named(box.first), self.footprint.named(box.length)
            if first and length and (spanned := spanned_lines(first, length)):
                return Size(spanned)
        named = self.footprint.named(most)
        return Size(named, is_exact) if named else None

    def _each_time(self, accesses: list[Access]) -> Poly | None:
        """References whose addresses cannot be derived add their lines each time they run.

        Those that run together a few bytes apart, as the members of one node, add them once.
        """
        footprint = self.footprint
        groups: dict[Hashable, list[Box]] = defaultdict(list)
        leaders: dict[Hashable, Access] = {}
        for access in accesses:
            if access.width is None:
                return None
            group = access.address.base, access.loop, access.guard
            leaders.setdefault(group, access)
            groups[group].append(Box(self.bind(_whole_offset(access)), self.bind(access.width)))
        parts = []
        for key, boxes in groups.items():
            domain = footprint.domain(leaders[key].guard, leaders[key].loop)
            runs = footprint.named(footprint.executions.of(domain, footprint.context).value)
            each = total(box.most_lines()[0] for box in fewest(boxes))
            lines = footprint.named(each) if each.depth < footprint.scope.depth else None
            if runs is None or lines is None:
                return None
            parts.append(runs * lines)
        return total(parts)

    def _limit(self, base_object: BaseObject, accesses: list[Access]) -> Poly | None:
        """The lines that narrow subscripts can reach, or else those of the declared array."""
        if len(base_object.bases) != 1 or base_object.base is not base_object.root:
            return None
        low = min(fn.interval(self.bind(a.address.offset))[0] for a in accesses)
        ends = [a.address.offset + (a.width or _NARROW_REACH) for a in accesses]
        high = max(fn.interval(self.bind(end))[1] for end in ends)
        reach = None
        if -_NARROW_REACH < low <= high < _NARROW_REACH:
            reach = Poly.of(int((high - 1) // LINE - low // LINE) + 1)
        size = base_object.base.declared_size
        declared = size and self.footprint.named(line_of(self.bind(size) - 1) + 1)
        return fn.minimum(reach, declared) if reach and declared else reach or declared


def _whole_offset(access: Access) -> Poly:
    """`i*(i + 1)/2` is a whole number of elements, though its terms do not show that."""
    return total(
        step.stride * Symbol(Role.VALUE, access.loop.depth).poly
        if isinstance(step, Subscript) and step.index.denominator != 1
        else step.offset
        for step in access.address.path
    )
