"""Whether two bases may point into the same object.

    void f(double *a, double *b);  f(x, x + 1);   // `a` and `b` may overlap, as this call shows

They may if their points-to sets meet and no call tells them apart. `NO` needs a proof. Pointers
from outside that nothing relates are `ASSUMED_NOT`, which the row lists. All else is `MAYBE`.
"""

import enum
from collections.abc import Callable
from itertools import combinations, product
from math import inf

from loopfeat.analysis.access_info import AccessInfo
from loopfeat.analysis.addresses import Base, Origin, Pointer, Selection, Step
from loopfeat.analysis.pointers.graph import ANYTHING, BEHIND_POINTERS, Kind, Target
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import POINTER_BYTES, RecordType, Type, size_of

# As a depth: both pointers are taken at one moment, so no loop moves either.
_AT_ONCE = 1 << 30
_OWN_STORAGE = (Origin.VARIABLE, Origin.FRESH)


class Overlap(enum.IntEnum):
    NO = 0
    # Apart only by the assumption that distinct pointers from outside do not overlap.
    ASSUMED_NOT = 1
    MAYBE = 2


class OverlapAnalysis:
    def __init__(self, facts: ProgramFacts, info_of: Callable[[ir.Function], AccessInfo]) -> None:
        self.facts = facts
        self.info_of = info_of
        self._owners = {p: function for function in facts.functions for p in function.parameters}
        self._at_calls: dict[tuple[ir.Variable, ir.Variable], Overlap] = {}
        self._asked: set[tuple[ir.Variable, ir.Variable]] = set()

    def between(self, first: Base, second: Base, depth: int) -> Overlap:
        """`depth` is that of the loop asked about; the loops around it stand still."""
        overlap = self.as_shown(first, second, depth)
        is_dropped = overlap is Overlap.ASSUMED_NOT and self.facts.strict_aliasing
        return Overlap.MAYBE if is_dropped else overlap

    def has_one_owner(self, base: Base) -> bool:
        """Whether the pointers in different cells that it may be loaded from are all apart."""
        owned = self.facts.points_to.has_one_owner
        return base.origin is Origin.LOADED and all(owned(target) for target in base.targets)

    def as_shown(self, first: Base, second: Base, depth: int) -> Overlap:
        """What the program shows, whether or not the assumption is allowed."""
        if first is second or ((first.ties or second.ties) and first.is_tied_to(second)):
            return Overlap.MAYBE
        if second in first.swapped_with and first.depth < depth:
            return max(
                self.as_shown(*pair, _AT_ONCE) for pair in combinations(first.swapped_from, 2)
            )
        if first.options or second.options:
            pairs = product(first.options or (first,), second.options or (second,))
            return max(self.as_shown(one, other, 0) for one, other in pairs)
        if not first.targets or not second.targets:
            return Overlap.NO
        if first.origin in _OWN_STORAGE and second.origin in _OWN_STORAGE:
            return Overlap.NO
        for own, other in ((first, second), (second, first)):
            if own.origin is Origin.VARIABLE and own.variable is not None:
                if not _can_be_reached(own.variable, other):
                    return Overlap.NO
            elif own.origin is Origin.FRESH and other.origin is Origin.PARAMETER:
                return Overlap.NO
            if BEHIND_POINTERS in own.targets and any(t.is_behind_pointer for t in other.targets):
                return Overlap.MAYBE
        if ANYTHING in first.targets or ANYTHING in second.targets:
            shared = frozenset([ANYTHING])
        else:
            shared = first.targets & second.targets
        if first.origin is second.origin is Origin.PARAMETER and shared:
            return self._parameters(first, second)
        if not shared:
            is_foreign = any(t.kind is Kind.OUTSIDE for t in first.targets | second.targets)
            return Overlap.ASSUMED_NOT if is_foreign else Overlap.NO
        if first.source and second.source and all(map(self.facts.points_to.has_one_owner, shared)):
            return max(Overlap.ASSUMED_NOT, self._cells(first.source, second.source, depth))
        return Overlap.MAYBE

    def call_that_shares(self, first: Base, second: Base) -> tuple[ir.Call, bool] | None:
        """A call that gives two parameters pointers into one object, and whether they are equal."""
        pending = [(first, second)]
        for one, other in pending:
            if {one.origin, other.origin} != {Origin.PARAMETER}:
                continue
            assert one.variable is not None and other.variable is not None
            function = self._owners[one.variable]
            positions = [function.parameters.index(v) for v in (one.variable, other.variable)]
            sites = [s for f in self.facts.callers[function] for s in self.info_of(f).call_sites]
            for site in [site for site in sites if site.callee is function]:
                match [site.arguments[at] for at in positions if at < len(site.arguments)]:
                    case Pointer() as a, Pointer() as b if a.base is b.base:
                        return site.call, a.offset == b.offset
                    case Pointer() as a, Pointer() as b if (a.base, b.base) not in pending:
                        pending.append((a.base, b.base))
        return None

    def _cells(self, first: Pointer, second: Pointer, depth: int) -> Overlap:
        """Whether two pointers may have been loaded from the same cell."""
        if first.base is not second.base:
            tables = first.base.targets | second.base.targets
            if any(map(self.facts.points_to.may_be_moved, tables)):
                return Overlap.MAYBE
            return self.as_shown(first.base, second.base, depth)
        gap = (first.offset - second.offset).as_int
        is_steady = max(first.depth, second.depth) < depth
        is_apart = is_steady and gap is not None and abs(gap) >= POINTER_BYTES
        is_apart = is_apart or _in_different_members(first, second, POINTER_BYTES, POINTER_BYTES)
        return Overlap.NO if is_apart else Overlap.MAYBE

    def _parameters(self, first: Base, second: Base) -> Overlap:
        """Look at each call, as `f(a, b); f(b, a);` shares targets and yet shows no overlap."""
        one, other = first.variable, second.variable
        assert one is not None and other is not None
        function, key = self._owners[one], (one, other)
        if function.callable.address_taken:
            return Overlap.MAYBE
        if key in self._at_calls or key in self._asked:
            return self._at_calls.get(key, Overlap.ASSUMED_NOT)
        self._asked.add(key)
        positions = function.parameters.index(one), function.parameters.index(other)
        overlap = Overlap.ASSUMED_NOT
        for caller in self.facts.callers[function]:
            for site in self.info_of(caller).call_sites:
                if site.callee is function and overlap is not Overlap.MAYBE:
                    passed = [site.arguments[p] for p in positions if p < len(site.arguments)]
                    pointers = [p for p in passed if isinstance(p, Pointer)]
                    overlap = max(overlap, self._arguments(function, key, pointers))
        # Only the outermost question has seen the whole recursion.
        if overlap is Overlap.MAYBE or next(iter(self._asked - {key}), None) is None:
            self._at_calls[key] = overlap
        self._asked.discard(key)
        return overlap

    def _arguments(
        self, function: ir.Function, parameters: tuple[ir.Variable, ...], pointers: list[Pointer]
    ) -> Overlap:
        if len(pointers) < 2:
            return Overlap.MAYBE
        first, second = pointers
        widths = [_reach(getattr(p.type, "target", p.type)) for p in parameters]
        if first.base is second.base and _in_different_members(first, second, *widths):
            # A pointer to bytes needs no cast to step out of its member.
            recasts = 1 in widths or self.facts.effects.of_function(function).recasts
            return Overlap.MAYBE if recasts else Overlap.ASSUMED_NOT
        return self.as_shown(first.base, second.base, _AT_ONCE)


def _reach(target: Type) -> int:
    """The bytes that a pointer to it covers; 1, as for `void`, where there is no telling."""
    fields = target.record.fields if isinstance(target, RecordType) else None
    return 1 if fields and fields[-1].may_overrun else size_of(target) or 1


def _can_be_reached(variable: ir.Variable, pointer: Base) -> bool:
    """A parameter is older than the function's own locals, so it cannot point at them."""
    if pointer.origin is Origin.PARAMETER and not variable.is_shared:
        return False
    if any(_is_storage_of(target, variable) for target in pointer.targets):
        return True
    if "const" in variable.type.qualifiers:
        return False
    return variable.address_taken or variable.storage is ir.Storage.EXTERNAL


def _is_storage_of(target: Target, variable: ir.Variable) -> bool:
    return target.kind is Kind.VARIABLE and target.origin is variable


def _in_different_members(first: Pointer, second: Pointer, *widths: int) -> bool:
    """`widths` are the bytes of what each one points at."""
    for at, (one, other) in enumerate(zip(first.path, second.path, strict=False)):
        if isinstance(one, Selection) and isinstance(other, Selection):
            low, high = sorted((one, other), key=lambda member: member.start)
            if one != other:
                are_apart = low.size is not None and low.start + low.size <= high.start
                paths = first.path[at:], second.path[at:]
                are_apart = are_apart and one.guessed_in == other.guessed_in
                return are_apart and all(map(_stays_in_member, paths, widths))
        elif (
            isinstance(one, Selection) or isinstance(other, Selection) or one.stride != other.stride
        ):
            return False
        elif one.index != other.index:
            element = Selection(0, one.stride.as_int or 0)
            paths = (element, *first.path[at + 1 :]), (element, *second.path[at + 1 :])
            if not all(map(_stays_in_member, paths, widths)):
                return False
    return False


def _stays_in_member(path: tuple[Step, ...], width: int) -> bool:
    """Whether no cast leads out of the member that the path starts with."""
    room: float = inf
    for step in path:
        if isinstance(step, Selection):
            size = inf if step.size is None else step.size
            if step.start + size > room:
                return False
            room = size
        elif step.extent is not None and 0 <= (step.index.as_int or 0) < (step.extent.as_int or 0):
            room = min(room, step.stride.as_int or 0)
        elif step.index.as_int != 0 and (room < inf or (step.index.as_int or 0) < 0):
            return False
    return width <= room
