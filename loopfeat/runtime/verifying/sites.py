"""What the site of an event stands for."""

import enum
import os
from dataclasses import dataclass, field

from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.polyhedra.terms import Symbol

# The same reference under our headers and under the real ones.
Spelling = tuple[str, int, str]
# A symbol of the analysis, or the name of an index or a pointer.
Name = Symbol | str
# What each name in a formula may stand for.
Names = dict[str, list[Name]]


def spelling(span: Span) -> Spelling:
    return os.path.basename(span.file.name), span.line, span.text


class Aspect(enum.Enum):
    COUNTS = enum.auto()
    FOOTPRINT = enum.auto()
    DEPENDENCES = enum.auto()
    # Whether it says anything that no dependence was seen.
    EVIDENCE = enum.auto()


# What cannot be observed in full, and why.
Gaps = dict[Aspect, str]


@dataclass(frozen=True, slots=True, eq=False)
class Reference:
    span: Span
    is_write: bool
    # Whether it is a load or store as the columns count them.
    is_memory: bool
    # A scalar that only its name can reach, and where that is declared.
    local: ir.Variable | None = None
    declared_at: int = -1


@dataclass(eq=False)
class LoopSite:
    node: ir.Loop
    written: dict[str, int | None]
    sizes: Names
    # With the indices of the loops around it.
    names: Names
    # The loops that run in it, with those of its callees.
    nested: frozenset[ir.Loop]
    gaps: Gaps = field(default_factory=dict)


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
class PieceSite:
    counts: dict[str, int]


Site = Reference | LoopSite | FunctionSite | ValueSite | PieceSite
