"""Which write last may have changed each object.

    x = p->n; if (c) p->n = 0; y = p->n;   // two versions, so `y` is a new unknown

Writes are logged in the order of the text, whichever branch they are in. Two loads of one address
that see the same version have no write between them on any path, so they get the same value.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from loopfeat.analysis.addresses import Version
from loopfeat.analysis.pointers.graph import ANYTHING, Kind, Target
from loopfeat.analysis.summaries.effects import Part, is_exposed, parts_overlap
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.ir import nodes as ir

_AT_ENTRY = Version(0, 0)


class MemoryVersions:
    def __init__(self, facts: ProgramFacts, function: ir.Function) -> None:
        self._points_to = facts.points_to
        self._parameters = function.parameters
        self._strict = facts.strict_aliasing
        self.serial = self._to_something_foreign = 0
        self._by_target: dict[Target, dict[Part, Version]] = defaultdict(dict)
        self._to_everything = self._to_anything_exposed = self._to_something_exposed = _AT_ENTRY

    def _next(self, depth: int) -> Version:
        self.serial += 1
        return Version(self.serial, depth)

    def _is_foreign(self, target: Target) -> bool:
        """Whether only the no-overlap assumption keeps it apart from other objects."""
        origin = target.origin
        if target.kind is not Kind.OUTSIDE or not isinstance(origin, ir.Variable):
            return target.kind is Kind.OUTSIDE
        is_restricted = target.level == 0 and "restrict" in origin.type.qualifiers
        return (
            not is_restricted
            or self._points_to.is_stored(target)
            or self._points_to.is_lent(target)
        )

    def is_wild(self, target: Target) -> bool:
        """Whether it may be any object that a pointer can reach."""
        return target is ANYTHING or (self._strict and self._is_foreign(target))

    def any_is_wild(self, targets: Collection[Target]) -> bool:
        return any(map(self.is_wild, targets)) if self._strict else ANYTHING in targets

    def write(self, targets: Collection[Target], part: Part, depth: int) -> None:
        version = self._next(depth)
        for target in targets:
            written = self._by_target[target]
            written.pop(part, None)
            written[part] = version
            if self._to_something_exposed is not version and _is_exposed(target):
                self._to_something_exposed = version
        if self.any_is_wild(targets):
            self._to_anything_exposed = version
        if self.any_is_foreign(targets):
            self._to_something_foreign = version.serial

    def any_is_foreign(self, targets: Collection[Target]) -> bool:
        """A callee's parameter holds what this function passes, which is among the others."""
        return any(
            self._is_foreign(target)
            and (not _is_parameter(target) or target.origin in self._parameters)
            for target in targets
        )

    def last_assumed_apart(self, targets: Collection[Target]) -> int:
        """The last write that could have changed these objects, but for the assumption."""
        if self.any_is_foreign(targets):
            return self._to_something_exposed.serial
        return self._to_something_foreign if any(map(is_within_reach, targets)) else 0

    def _may_nest(self, *parts: Part) -> bool:
        """Whether one struct may lie in the flexible array of another of its type."""
        overlaid = self._points_to.overlaid_records
        return any(part and part[1].may_overrun and part[0] in overlaid for part in parts)

    def write_everything(self, depth: int) -> None:
        self._to_everything = self._next(depth)

    def read(self, targets: Iterable[Target], part: Part, depth: int) -> Version:
        found = [self._to_everything]
        for target in targets:
            written = self._by_target.get(target, {})
            # The latest write comes last, so the first to overlap from that end will do.
            for other in reversed(written):
                if parts_overlap(part, other) or self._may_nest(part, other):
                    found.append(written[other])
                    break
            if _is_exposed(target):
                found.append(self._to_anything_exposed)
            if self.is_wild(target):
                found.append(self._to_something_exposed)
        latest = max(found)
        return latest if latest.depth <= depth else Version(latest.serial, depth)


def _is_parameter(target: Target) -> bool:
    return isinstance(target.origin, ir.Variable) and target.level == 0


def is_within_reach(target: Target) -> bool:
    """Whether code that is not seen could have made a pointer to it."""
    origin = target.origin
    if target.kind is not Kind.VARIABLE or not isinstance(origin, ir.Variable):
        return target.kind is Kind.HEAP
    is_open = origin.address_taken or origin.storage is ir.Storage.EXTERNAL
    return is_open and "const" not in origin.type.qualifiers


def _is_exposed(target: Target) -> bool:
    is_variable = target.kind is Kind.VARIABLE and isinstance(target.origin, ir.Variable)
    return not is_variable or is_exposed(target.origin)  # type: ignore[arg-type]
