"""What the site of an event stands for."""

import enum
import os
import re
from dataclasses import dataclass, field
from functools import cached_property

from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.polyhedra.terms import Symbol

# The same reference under our headers and under the real ones.
Spelling = tuple[str, int, str]
# A symbol of the analysis, or the name of an index or a pointer.
Name = Symbol | str
# What each name in a formula may stand for.
Names = dict[str, list[Name]]

_ERRNO = re.compile(r"\(*(errno|\*\s*__errno_location\(\))\)*")


def spelling(span: Span) -> Spelling:
    text = span.text
    text = "errno" if _ERRNO.fullmatch(text) else text
    return os.path.basename(span.file.name), span.line, text


class Aspect(enum.Enum):
    COUNTS = enum.auto()
    FOOTPRINT = enum.auto()
    DEPENDENCES = enum.auto()
    # Whether it says anything that no dependence was seen.
    EVIDENCE = enum.auto()
    # Whether the same address is the same object.
    LIVES = enum.auto()


# What cannot be observed in full, and why.
Gaps = dict[Aspect, str]


@dataclass(frozen=True, eq=False)
class Reference:
    """A read, a write or the start of a lifetime."""

    # None for the library's write of `errno`.
    span: Span | None
    is_write: bool
    # Whether it is a load or store as the columns count them.
    is_memory: bool = False
    # The load, assignment or call that makes it.
    node: ir.Expr | None = None
    # Whether it is a scalar that only its name can reach, and where that is declared.
    is_local: bool = False
    declared_at: int = -1
    is_volatile: bool = False
    # The array that it lies in, or the parameter that leads to it, where the text shows one.
    root: ir.Variable | None = None
    # What depends on its value, other than the next value of the same place.
    other_use: str | None = None

    @cached_property
    def spelling(self) -> Spelling:
        return spelling(self.span) if self.span else ("", 0, "errno")

    def __str__(self) -> str:
        _, line, text = self.spelling
        return f"`{text}` (line {line})" if self.span else "a library call's write of `errno`"


@dataclass(eq=False)
class LoopSite:
    node: ir.Loop
    written: dict[str, int | None]
    sizes: Names
    # With the indices of the loops around it.
    names: Names
    # The loops that run in it, with those of its callees.
    nested: frozenset[ir.Loop]
    gaps: Gaps
    # The variable that its header steps.
    index: ir.Variable | None
    # The loop that is its whole body.
    inner: ir.Loop | None


@dataclass(eq=False)
class FunctionSite:
    function: ir.Function
    unit: ir.Unit
    loops: list[LoopSite] = field(default_factory=list)
    gaps: Gaps = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Meaning:
    """A value is that of `name` in the call of `function` that is `calls` further out."""

    function: ir.Function
    name: Name
    calls: int = 0


@dataclass(frozen=True, slots=True)
class ValueSite:
    meanings: list[Meaning]
    is_signed: bool = True


@dataclass(frozen=True, slots=True)
class RegionSite:
    counts: dict[str, int]


@dataclass(frozen=True, slots=True, eq=False)
class InductionSite:
    """A polynomial of the pass number of this degree at most, or else geometric by `ratio`."""

    variable: ir.Variable
    degree: int = 0
    ratio: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class OriginSite:
    """Where an object starts, or where a parameter points."""

    variable: ir.Variable


@dataclass(frozen=True, slots=True)
class EffectSite:
    # What it does that ties iterations to their order.
    ordered_by: str | None
    may_write: bool


@dataclass(frozen=True, slots=True)
class ResumeSite:
    call: ir.Call


Site = (
    Reference
    | LoopSite
    | FunctionSite
    | ValueSite
    | RegionSite
    | InductionSite
    | OriginSite
    | EffectSite
    | ResumeSite
)
