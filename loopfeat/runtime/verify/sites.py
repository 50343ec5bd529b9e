"""What the site of an event stands for.

An origin's is just its variable, a region's its counts, and a `setjmp`'s its span.
"""

import enum
from dataclasses import dataclass, field

from loopfeat.ir import nodes as ir
from loopfeat.polyhedra.terms import Symbol

# A symbol of the analysis, or the name of an index or a pointer.
Name = Symbol | str
# What each name in a formula may stand for.
Names = dict[str, list[Name]]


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


@dataclass(frozen=True, slots=True)
class Use:
    message: str
    # What runs or not by the value.
    decided: ir.Node | None = None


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
    gaps: Gaps
    # For a reference, what depends on its value, other than the next value of the same place.
    other_uses: dict[ir.Node, list[Use]]
    loops: list[LoopSite] = field(default_factory=list)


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


@dataclass(frozen=True, slots=True, eq=False)
class InductionSite:
    """A polynomial of the pass number of this degree at most, or else geometric by `ratio`."""

    variable: ir.Variable
    degree: int = 0
    ratio: int = 0


@dataclass(frozen=True, slots=True)
class EffectSite:
    # What it does that ties iterations to their order.
    ordered_by: str | None
    may_write: bool
    never_returns: bool = False
    # The premise that speaks of this call's line.
    premise: str | None = None
