"""The arrays that a loop touches, and whether it may touch memory that is not recorded."""

from collections.abc import Hashable

from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.analysis.addresses import Base, Origin, Selection
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.sizes.footprint import touches_unseen_memory

_BLIND = (SideEffect.UNKNOWN_CALL, SideEffect.UNREADABLE, SideEffect.UNORDERED)


def runs_unseen_code(scope: LoopScope) -> bool:
    """Whether it runs code whose loads and stores are not known one by one."""
    return (
        any(effect.side_effect in _BLIND for effect in scope.frame.effect_sites)
        or any(not work.is_library for work in scope.frame.hidden_work)
        or touches_unseen_memory(scope)
    )


def count_arrays(scope: LoopScope) -> int | None:
    if runs_unseen_code(scope):
        return None
    bases = {access.address.base for access in scope.accesses if access.is_memory}
    return len({_identity(option) for b in bases for option in b.options or (b,) if option.targets})


def _identity(base: Base) -> Hashable:
    """The rows of one table are one array, as is all that one moving pointer points at."""
    if base.source is None:
        return base.variable or (base.name if base.origin is Origin.OTHER else base)
    holder = base.source.base
    members = tuple(step for step in base.source.path if isinstance(step, Selection))
    return _identity(holder), members
