"""A sufficient condition for a loop's iterations to be independent, as people read it."""

import enum

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.declaring import frozen_value


class Kind(enum.Enum):
    # A C expression that can be evaluated just before the loop. The others are sentences.
    EXPRESSION = enum.auto()
    BOUND = enum.auto()
    DISTINCT = enum.auto()
    SORTED = enum.auto()
    APART = enum.auto()
    ROWS = enum.auto()
    NO_EXIT = enum.auto()
    NO_ERROR = enum.auto()


@frozen_value
class Premise:
    """`accesses` are the loads that it speaks of, or the first of the things that lie apart."""

    kind: Kind
    text: str
    accesses: tuple[Access, ...] = ()
    # For `APART`: all that the accesses must not overlap.
    others: tuple[Access, ...] = ()


@frozen_value
class Condition:
    """`loop` is the loop as it is where all of the premises hold. Its verdict is free."""

    premises: tuple[Premise, ...]
    loop: LoopAnalysis

    @property
    def expression(self) -> str:
        """The part that a program can test."""
        return _conjunction([p.text for p in self.premises if p.kind is Kind.EXPRESSION])

    @property
    def facts(self) -> list[str]:
        """The part that only its author can know."""
        return [premise.text for premise in self.premises if premise.kind is not Kind.EXPRESSION]

    @property
    def text(self) -> str:
        if not self.facts:
            return self.expression
        tests = [p.text for p in self.premises if p.kind is Kind.EXPRESSION]
        parts = [part.replace("(long)", "") for part in (*self.facts, *tests)]
        return "provided " + _conjunction(parts, " and ")


def _conjunction(parts: list[str], joint: str = " && ") -> str:
    return joint.join(f"({part})" if "||" in part and parts[1:] else part for part in parts)
