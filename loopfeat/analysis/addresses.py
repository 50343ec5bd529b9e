"""Symbolic addresses: a base, and a path of subscripts and members below it."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from loopfeat.analysis.pointers.graph import Targets
from loopfeat.declaring import cached_property, frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.polyhedra.terms import ZERO, Poly, total


class Origin(enum.Enum):
    VARIABLE = enum.auto()  # a variable's own storage
    PARAMETER = enum.auto()  # what a parameter pointed at on entry
    FRESH = enum.auto()  # a new allocation
    LOADED = enum.auto()  # a pointer read from memory
    EITHER = enum.auto()  # one of several bases
    OTHER = enum.auto()  # known only by what it may point into


class Version(NamedTuple):
    """The last write that may have changed a cell, and the depth of the loop that it is in."""

    serial: int
    depth: int


@dataclass(eq=False)
class Base:
    """One address. It may differ between iterations of the loops at `depth` and above."""

    origin: Origin
    name: str
    targets: Targets
    depth: int
    variable: ir.Variable | None = None
    declared_size: Poly | None = None
    source: Pointer | None = None
    version: Version | None = None
    # Whether it was loaded before anything could have changed its cell.
    is_as_on_entry: bool = False
    options: tuple[Base, ...] = ()
    # Whether it is one of the options itself, and not an address further into one.
    is_an_option: bool = False
    # Pointers that a loop swaps hold the bases that they started with, in some order.
    swapped_from: tuple[Base, ...] = ()
    swapped_with: list[Base] = field(default_factory=list)
    # The objects on either side of each ordering or subtraction of pointers in the function, which
    # shows that they are one array. The function's pointers share this list, as it grows.
    ties: Sequence[tuple[Targets, Targets]] = ()

    @property
    def is_tied(self) -> bool:
        return any(not self.targets.isdisjoint(side) for tie in self.ties for side in tie)

    def is_tied_to(self, other: Base) -> bool:
        return any(
            not self.targets.isdisjoint(one) and not other.targets.isdisjoint(two)
            for tie in self.ties or other.ties
            for one, two in (tie, tie[::-1])
        )

    @cached_property
    def start(self) -> Pointer:
        return Pointer(self)


class Subscript(NamedTuple):
    """`is_written` marks a subscript on a declared array, which C requires to be in range."""

    stride: Poly
    index: Poly  # type: ignore[assignment]
    extent: Poly | None = None
    is_written: bool = False

    @property
    def offset(self) -> Poly:
        return self.stride * self.index


class Selection(NamedTuple):
    """A member. Its size is None if it may run past the end of its struct."""

    start: int
    size: int | None
    # The unknown size of its struct, if so. `start` then only keeps the members apart.
    guessed_in: Poly | None = None
    true_start: Poly | None = None

    @property
    def offset(self) -> Poly:
        return self.true_start or Poly.of(self.start)


Step = Subscript | Selection


@dataclass(frozen=True)
class Pointer:
    """`restricted_by` is the `restrict` pointer that this one is based on, and its depth."""

    base: Base
    path: tuple[Step, ...] = ()
    restricted_by: tuple[ir.Variable, int] | None = None

    @cached_property
    def offset(self) -> Poly:
        return total([step.offset for step in self.path])

    @property
    def depth(self) -> int:
        return max(self.base.depth, self.offset.depth)

    def then(self, step: Step) -> Pointer:
        return Pointer(self.base, (*self.path, step), self.restricted_by)

    def advanced(self, elements: Poly, stride: Poly) -> Pointer:
        last = self.path[-1] if self.path else None
        if not isinstance(last, Subscript) or last.stride != stride:
            return self.then(Subscript(stride, elements))
        if elements == ZERO:
            return self
        moved = Subscript(stride, last.index + elements, last.extent)
        return replace(self, path=(*self.path[:-1], moved))


@frozen_value
class Real:
    """A floating-point number that is known exactly, or is an integer rounded to some bits."""

    value: Poly
    rounded_to: int = 0


Value = Poly | Pointer | Real | ir.Callable | None


@lru_cache(maxsize=2_000)
def in_elements(offset: Poly, stride: Poly) -> Poly | None:
    """None unless the offset is a whole number of elements."""
    if stride == ZERO:
        return None
    # A sum such as n*(n - 1)/2 is whole, but it need not be a multiple of n.
    scale = offset.denominator if stride.is_constant else 1
    elements, rest = (offset * scale).divide(stride)
    return elements / scale if rest == ZERO else None
