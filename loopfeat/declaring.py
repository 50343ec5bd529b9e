"""Cheaper forms of `dataclass` and `cached_property`, for what every command imports.

Only the type checker holds a class frozen. To hold it so at run time slows both the making of each
instance and the definition of the class, which every start of the command pays for.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen_value(cls: type[T]) -> type[T]:
    """Two instances are equal if their fields are."""
    return _declared(cls, by_value=True)


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def frozen_entity(cls: type[T]) -> type[T]:
    """An instance equals only itself."""
    return _declared(cls, by_value=False)


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def entity(cls: type[T]) -> type[T]:
    """An instance may change, and equals only itself."""
    return _declared(cls, by_value=False)


def _declared(cls: type[T], by_value: bool) -> type[T]:
    # `dataclass` would compile a `__repr__` for each class, and work out a missing docstring.
    cls.__doc__ = cls.__doc__ or cls.__name__
    if "__repr__" not in vars(cls):
        cls.__repr__ = _shown  # type: ignore[method-assign]
    declared = dataclass(slots=True, eq=False, repr=False)(cls)
    if by_value:
        _compare_by_fields(declared)
    return declared


def _compare_by_fields(cls: Any) -> None:
    """`dataclass` would compile these two for each class as well."""
    key = attrgetter("__class__", *[each.name for each in fields(cls) if each.compare])
    cls.__eq__ = lambda self, other: (
        self is other or (type(self) is type(other) and key(self) == key(other))
    )
    cls.__hash__ = lambda self: hash(key(self))


def _shown(self: Any) -> str:
    shown = [f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr]
    return f"{type(self).__qualname__}({', '.join(shown)})"


if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property:
        """Without the lock that Python 3.11 takes, which is most of its cost."""

        def __init__(self, compute: Callable[[Any], object]) -> None:
            self.compute, self.name = compute, compute.__name__

        def __get__(self, instance: object, owner: type) -> object:
            if instance is None:
                return self
            value = instance.__dict__[self.name] = self.compute(instance)
            return value
