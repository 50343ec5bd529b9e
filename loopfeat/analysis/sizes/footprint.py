"""The distinct bytes that one execution of a loop loads or stores."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from loopfeat.analysis.access_info import Guard, LoopFrame
from loopfeat.analysis.accesses.alias_sets import (
    AliasSet,
    BaseObject,
    IndexedReference,
    delinearised,
    is_local_to_iteration,
)
from loopfeat.analysis.accesses.overlap import Overlap, OverlapAnalysis
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.analysis.addresses import Origin
from loopfeat.analysis.dependence.conflicts import alike
from loopfeat.analysis.dependence.iterations import Instance, touches
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.sizes.buffers import home_of
from loopfeat.analysis.sizes.executions import MOST_NESTS_ASSUMED, Domain, Executions, is_countable
from loopfeat.analysis.sizes.iterations import tidied
from loopfeat.analysis.sizes.naming import has_name
from loopfeat.analysis.sizes.preference import tighter
from loopfeat.analysis.sizes.size import Size
from loopfeat.analysis.sizes.subscript_ranges import SubscriptRanges
from loopfeat.declaring import cached_property
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.counting import count
from loopfeat.polyhedra.terms import FALSE, ONE, ZERO, Poly
from loopfeat.polyhedra.writer import Region

# More distinct references to one array than this are not counted as a union.
_MOST_REGIONS = 160
_NARROW_REACH = 1 << 16


def stays_in_place(base_object: BaseObject, depth: int) -> bool:
    """A local array of the body is at the same place in each iteration; a new allocation is not."""
    return (base_object.root or base_object.base).depth < depth or (
        is_local_to_iteration(base_object, depth) and base_object.base.origin is Origin.VARIABLE
    )


def touches_unseen_memory(scope: LoopScope) -> bool:
    """Whether it calls code whose loads and stores are not known one by one."""
    return scope.frame.has_unseen_accesses or any(
        not access.is_memory and access.address.base.variable is None for access in scope.accesses
    )


def may_overlap(base_objects: list[BaseObject], overlaps: OverlapAnalysis, depth: int) -> bool:
    return any(
        overlaps.as_shown(one.base, other.base, depth) is Overlap.MAYBE
        for one, other in combinations(base_objects, 2)
    )


class Footprint:
    def __init__(self, scope: LoopScope, executions: Executions) -> None:
        self.scope = scope
        self.executions = executions
        self.names = executions.names
        self.frame = scope.frame
        self.has_uncounted = False
        self._domains: dict[tuple[Guard, LoopFrame], Domain] = {}
        self._shapes: dict[Hashable, Size | None] = {}
        # Several columns ask for these.
        self._members: dict[Hashable, list[IndexedReference]] = {}
        self._named: dict[Poly, Poly | None] = {}
        self.context = self._assumed()

    def _assumed(self) -> list[Region]:
        nest = [frame for frame in self.frame.nest() if not frame.children][:MOST_NESTS_ASSUMED]
        return self.executions.context(self.frame, [self.domain(f.body_guard, f) for f in nest])

    def domain(self, guard: Guard, loop: LoopFrame) -> Domain:
        if (guard, loop) not in self._domains:
            domain = self.executions.domain(guard, loop.chain[self.scope.depth - 1 :])
            body = self.frame.body_guard
            if self._never_runs and guard[: len(body)] == body:
                domain.conditions.append(FALSE)
            self._domains[guard, loop] = domain
        return self._domains[guard, loop]

    @cached_property
    def _never_runs(self) -> bool:
        """Whether its bounds are empty for every value that the enclosing indices take."""
        frame, bind = self.frame, self.names.bind
        if not any(term.depth for term in (frame.trips.count, *frame.trips.entry) if term):
            return False
        is_empty = not solver.may_hold([bind(c) for c in frame.body_guard])
        return is_empty and solver.may_hold([bind(c) for c in frame.outer_guard])

    def of(
        self, base_objects: list[BaseObject], overlaps: OverlapAnalysis, has_unseen: bool = False
    ) -> Size:
        """`has_unseen` adds a symbol for bytes that these base objects do not show."""
        size, self.has_uncounted = Size(ZERO), False
        touched = [
            base_object
            for base_object in base_objects
            if any(a.is_memory for a in base_object.accesses)
        ]
        sharing: dict[Hashable, list[BaseObject]] = defaultdict(list)
        for base_object in touched:
            home = home_of(base_object.base, self.scope.depth)
            sharing[(home.buffers, len(home.tables)) if home else base_object].append(base_object)
        for group in sharing.values():
            size += self._sharing_buffers(group)
        for name in dict.fromkeys(self._unseen(has_unseen)):
            size += Size(self.names.unknown(f"{self.frame.node.id}_{name}"))
        is_apart = not may_overlap(touched, overlaps, self.scope.depth)
        is_partial = touches_unseen_memory(self.scope)
        if is_partial and size.value == ZERO and not self._is_idle:
            return Size(self.names.unknown(f"{self.frame.node.id}_bytes"))
        return Size(size.value, size.is_exact and (is_apart or size.value == ZERO), is_partial)

    @property
    def _is_idle(self) -> bool:
        return FALSE in self.domain(self.frame.body_guard, self.frame).conditions

    def _unseen(self, has_unseen: bool) -> list[str]:
        """The callees whose bytes cannot be counted."""
        names = [work.name for work in self.frame.hidden_work if not work.is_library]
        is_unread = any(
            e.side_effect in (SideEffect.UNREADABLE, SideEffect.GOTO_CYCLE, SideEffect.UNORDERED)
            for e in self.frame.effect_sites
        )
        return [*names, "bytes"] if is_unread or has_unseen or self.has_uncounted else names

    def _sharing_buffers(self, base_objects: list[BaseObject]) -> Size:
        """Where cells could not be counted, the ranges of the subscripts may still bound them."""
        had_uncounted, self.has_uncounted = self.has_uncounted, False
        parts = [self._base_object(base_object) for base_object in base_objects]
        size = sum([part for part, _ in parts], Size(ZERO))
        if not all(is_derived for _, is_derived in parts):
            accesses = [a for one in base_objects for a in one.accesses if a.is_memory]
            ranges = SubscriptRanges(self.scope.depth, self.executions, self.domain, self.named)
            if bound := ranges.bytes_of(accesses):
                size = Size(bound if self.has_uncounted else tighter(size.value, bound), False)
                self.has_uncounted = False
        self.has_uncounted |= had_uncounted
        return size

    def _base_object(self, base_object: BaseObject) -> tuple[Size, bool]:
        """Its bytes, and whether all its addresses were derived."""
        size, is_derived = Size(ZERO), True
        is_fixed = stays_in_place(base_object, self.scope.depth)
        for alias_set in base_object.alias_sets:
            members = self.members(alias_set)
            derived = [member for member in members if is_fixed and self._is_derived(member)]
            counted = self._distinct(derived, alias_set) if derived else Size(ZERO)
            if counted is None:
                counted, derived = Size(ZERO), []
            is_proven = not members or len(members[0].coordinates) == len(
                alias_set.members[0].coordinates
            )
            size += Size(counted.value, counted.is_exact and is_proven)
            if len(derived) < len(members):
                rest = [member for member in members if member not in derived]
                each_time = self._each_time(rest)
                reach = _reach(rest, alias_set) if is_fixed and not self.has_uncounted else None
                size += Size(fn.minimum(each_time.value, reach), False) if reach else each_time
                is_derived = False
        limit = base_object.base.declared_size and self.named(base_object.base.declared_size)
        if limit and not is_derived:
            size = Size(fn.minimum(size.value, limit), False)
        return size, is_derived

    def members(self, alias_set: AliasSet) -> list[IndexedReference]:
        """The distinct loads and stores at the given sizes, split into rows even without proof."""
        if (key := tuple(alias_set.members)) not in self._members:
            groups = alike([m for m in alias_set.members if m.access.is_memory])
            self._members[key] = delinearised(
                [self._bound(group[0]) for group in groups], self.scope.depth, needs_proof=False
            )
        return self._members[key]

    def _bound(self, member: IndexedReference) -> IndexedReference:
        is_plain = member.span.is_plain and all(c.is_plain for c in member.coordinates)
        if is_plain and not (self.names.params or self.names.defaults):
            return member
        coordinates = tuple([self.names.bind(coordinate) for coordinate in member.coordinates])
        access = member.access
        if any(wrap.depth for coordinate in coordinates for wrap in fn.wraps_in(coordinate)):
            # At the given sizes a subscript may be seen not to wrap.
            facts = [self.names.bind(condition) for condition in access.guard]
            coordinates = tuple([solver.simplified(c, facts) for c in coordinates])
        return IndexedReference(access, coordinates, self.names.bind(member.span), member.is_whole)

    def named(self, value: Poly) -> Poly | None:
        if value not in self._named:
            tidy = tidied(self.names.bind(value), self.frame, self.executions)
            self._named[value] = self.names.in_indices(tidy, self.frame.parent)
        return self._named[value]

    def _is_derived(self, member: IndexedReference) -> bool:
        access = member.access
        is_affine = is_countable([*member.coordinates, member.span], self.scope.depth)
        return (
            is_affine
            and access.width is not None
            and self.domain(access.guard, access.loop).is_bounded
        )

    def _distinct(self, members: list[IndexedReference], alias_set: AliasSet) -> Size | None:
        """None if it takes too much work, or depends on something that has no name."""
        origin = self._origin(members)
        moved = [
            IndexedReference(
                m.access, tuple(map(_moved, m.coordinates, origin)), m.span, m.is_whole
            )
            for m in members
        ]
        parts = [(m.coordinates, m.span, m.is_whole, m.access.guard, m.access.loop) for m in moved]
        shape = (alias_set.cell_bytes, *parts)
        if shape not in self._shapes:
            self._shapes[shape] = self._counted(moved, alias_set.cell_bytes)
        return self._shapes[shape]

    def _counted(self, members: list[IndexedReference], cell_bytes: Poly) -> Size | None:
        dimensions = self.executions.dimensions(self.frame, len(members[0].coordinates))
        cell = tuple([dimension.poly for dimension in dimensions])
        sure: dict[Region, None] = {}
        perhaps: dict[Region, None] = {}
        for member in members:
            domain = self.domain(member.access.guard, member.access.loop)
            conditions = touches(Instance(member), cell)
            if FALSE not in domain.conditions:
                is_sure = domain.is_exact and member.is_whole
                region = Region((*conditions, *domain.conditions), frozenset(domain.counters))
                (sure if is_sure else perhaps)[region] = None
        regions = [*sure, *[region for region in perhaps if region not in sure]]
        if not regions or len(regions) > _MOST_REGIONS:
            return None if regions else Size(ZERO)
        try:
            cells = count(regions, dimensions, self.context)
        except OverBudgetError:
            return None
        is_exact = all(
            solver.is_covered(region, list(sure)) for region in regions[len(sure) :] if sure
        )
        named = self.named(cells * cell_bytes)
        return Size(named, bool(sure) and is_exact) if named else None

    def _origin(self, members: list[IndexedReference]) -> list[Poly]:
        """Moving every reference alike changes no count, and drops offsets that have no name."""
        return [_steady_part(first, self.scope.depth) for first in members[0].coordinates]

    def _each_time(self, members: list[IndexedReference]) -> Size:
        """References whose addresses cannot be derived add their width each time they run.

        A load and a store of the very same address add it once.
        """
        size = Size(ZERO, is_exact=False)
        distinct = {
            (m.access.address.base, m.coordinates, m.access.guard): m.access for m in members
        }
        widths = Counter((a.guard, a.loop, a.width) for a in distinct.values())
        for (guard, loop, width), times in widths.items():
            domain = self.domain(guard, loop)
            runs = self.named(self.executions.of(domain, self.context).value)
            width = width and self.names.bind(width)
            is_known = width is not None and width.depth == 0 and all(map(has_name, width.symbols))
            if runs and width and is_known:
                size += Size(runs * width * times)
            else:
                self.has_uncounted = True
        return size


@lru_cache(maxsize=2_000)
def _steady_part(value: Poly, depth: int) -> Poly:
    return Poly({m: c for m, c in value.terms.items() if all(atom.depth < depth for atom in m)})


@lru_cache(maxsize=2_000)
def _moved(coordinate: Poly, origin: Poly) -> Poly:
    return coordinate - origin


def _reach(members: list[IndexedReference], alias_set: AliasSet) -> Poly | None:
    """The bytes that narrow subscripts can reach at all, as a byte reaches 256 counters."""
    cells: float | Fraction = 1
    for column in zip(*[member.coordinates for member in members], strict=True):
        ranges = [fn.interval(coordinate) for coordinate in column]
        lows, highs = [low for low, _ in ranges], [high for _, high in ranges]
        if any(isinstance(end, float) for end in (*lows, *highs)):
            return None
        cells *= max(highs) - min(lows) + 1
    is_narrow = cells <= _NARROW_REACH and all(member.span == ONE for member in members)
    return (
        alias_set.cell_bytes * int(cells)
        if is_narrow and alias_set.cell_bytes.is_constant
        else None
    )
