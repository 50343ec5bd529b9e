"""All that is asked about one loop's use of memory, each worked out when first needed."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

from loopfeat.analysis.accesses.alias_sets import AliasSet, BaseObject
from loopfeat.analysis.addresses import Base, Origin, Selection
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.locality.lines import count_lines
from loopfeat.analysis.locality.reuse import Reuse, find_reuse
from loopfeat.analysis.locality.strides import Stride, count_strides
from loopfeat.analysis.locality.window import middle_bytes
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.sizes.footprint import Footprint, may_overlap, touches_unseen_memory
from loopfeat.analysis.sizes.size import Size
from loopfeat.declaring import cached_property
from loopfeat.polyhedra.terms import ZERO

_BLIND = (SideEffect.UNKNOWN_CALL, SideEffect.UNREADABLE, SideEffect.UNORDERED)


class MemoryUse:
    def __init__(self, loop: LoopAnalysis) -> None:
        self.loop = loop
        self.scope = loop.scope
        self.overlaps = loop.program.overlaps

    @cached_property
    def strides(self) -> Counter[tuple[Stride, bool]]:
        return count_strides(self.loop.frame)

    @cached_property
    def arrays(self) -> int | None:
        if self._runs_unseen_code:
            return None
        bases = {access.address.base for access in self.scope.accesses if access.is_memory}
        return len({_identity(one) for b in bases for one in b.options or (b,) if one.targets})

    @cached_property
    def bytes_read(self) -> Size:
        return self._bytes(is_write=False)

    @cached_property
    def bytes_written(self) -> Size:
        return self._bytes(is_write=True)

    @cached_property
    def cache_lines(self) -> Size:
        size = count_lines(self._footprint, self._base_objects, self._is_blind)
        return Size(size.value, size.is_exact and (not self._may_overlap or size.value == ZERO))

    @cached_property
    def reuse(self) -> Reuse:
        trips = self._footprint.executions.trips(self.loop.frame)
        if trips and trips.is_constant and trips.offset <= 1 and not self._has_goto_cycle:
            return Reuse(False)
        return find_reuse(self._footprint, self._base_objects, self._is_blind or self._may_overlap)

    @cached_property
    def reuse_distance(self) -> Size | None:
        if self.reuse.iterations is None or self._is_blind:
            return None
        return middle_bytes(
            self._footprint, self.reuse.iterations, self._base_objects, self.overlaps
        )

    @property
    def distance_or_zero(self) -> Size | None:
        """For the greatest over several calls, where one without reuse takes no part."""
        return Size(ZERO) if self.reuse.is_carried is False else self.reuse_distance

    @cached_property
    def _footprint(self) -> Footprint:
        return self.loop.footprint

    @cached_property
    def _base_objects(self) -> list[BaseObject]:
        return [f for f in self.loop.base_objects if any(access.is_memory for access in f.accesses)]

    @cached_property
    def _may_overlap(self) -> bool:
        return may_overlap(self._base_objects, self.overlaps, self.scope.depth)

    @property
    def _has_goto_cycle(self) -> bool:
        effects = self.loop.frame.effect_sites
        return any(effect.side_effect is SideEffect.GOTO_CYCLE for effect in effects)

    @cached_property
    def _runs_unseen_code(self) -> bool:
        """Code whose loads and stores are not known one by one."""
        return (
            any(effect.side_effect in _BLIND for effect in self.scope.frame.effect_sites)
            or any(not work.is_library for work in self.scope.frame.hidden_work)
            or touches_unseen_memory(self.scope)
        )

    @cached_property
    def _is_blind(self) -> bool:
        return self._runs_unseen_code or self._has_goto_cycle

    def _bytes(self, is_write: bool) -> Size:
        kinds = {access.is_write for access in self.scope.accesses if access.is_memory}
        if kinds == {is_write} and not self._is_blind:
            return self.loop.data_size
        base_objects = [part for whole in self._base_objects if (part := _only(whole, is_write))]
        # `data_size` leaves out the callees that are not visible. These columns do not.
        size = self._footprint.of(base_objects, self.overlaps, self._is_blind)
        return replace(size, is_exact=size.is_exact and not self._is_blind)


def _identity(base: Base) -> Hashable:
    """The rows of one table are one array, as is all that one moving pointer points at."""
    if base.source is None:
        return base.variable or (base.name if base.origin is Origin.OTHER else base)
    members = tuple(step for step in base.source.path if isinstance(step, Selection))
    return _identity(base.source.base), members


def _only(base_object: BaseObject, is_write: bool) -> BaseObject | None:
    """The object's reads alone, or its writes."""
    accesses = [access for access in base_object.accesses if access.is_write == is_write]
    if len(accesses) == len(base_object.accesses):
        return base_object
    alias_sets = [
        AliasSet(members, alias_set.cell_bytes)
        for alias_set in base_object.alias_sets
        if (members := [m for m in alias_set.members if m.access.is_write == is_write])
    ]
    return replace(base_object, accesses=accesses, alias_sets=alias_sets) if accesses else None
