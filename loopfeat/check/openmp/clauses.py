"""Clauses that contradict what a loop does with their variables."""

import re
from collections.abc import Iterator
from functools import cached_property

from loopfeat.analysis.dependence.reasons import Sharing
from loopfeat.analysis.summaries.reductions import FLAG, POSITION
from loopfeat.check.openmp.combining import (
    flag_advice,
    loses_flag,
    operator_of,
    partners_of,
    position_advice,
)
from loopfeat.check.openmp.directives import Directive, around, from_team_down, is_fully_seen
from loopfeat.check.openmp.faults import Fault, fault
from loopfeat.check.openmp.mentions import Mention, is_always_reached, mentions, next_mention
from loopfeat.check.rules import OPENMP_CLAUSE, Rule
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.pragmas import constant_in
from loopfeat.ir.walk import walk, without_conversions

# For each operator of a body, those that combine its results. Flags may go by their truth alone.
_ANY, _ALL = ("|", "||", "+", "-", "max"), ("&", "&&", "*", "min")
_COMBINED_BY = {
    "+": ("+", "-"),
    "*": ("*",),
    "^": ("^",),
    "min": ("min",),
    "max": ("max",),
    "|": _ANY,
    "||": _ANY,
    "&": _ALL,
    "&&": _ALL,
}


def clause_faults(loop: LoopFeatures, own: Directive) -> Iterator[Fault]:
    """Of the loop's own directive and of its region's. The innermost to list a name decides."""
    seen: set[str] = set()
    for directive in reversed(from_team_down(around(loop.node.span, loop.function)) or [own]):
        statement, listed = directive.statement, directive.copied
        is_read_whole = not any(isinstance(node, ir.Unreadable) for node in walk(statement))
        if is_read_whole and is_fully_seen(statement, loop.function):
            for name in sorted(listed - seen):
                if found := _Listed(loop, directive, name).fault():
                    yield found
        seen |= listed


class _Listed:
    """One name in the clauses of one directive."""

    def __init__(self, loop: LoopFeatures, directive: Directive, name: str) -> None:
        self.loop = loop
        self.directive = directive
        self.name = name
        self.mentions = mentions(name, directive.statement, loop.function)
        self.in_loop = [m for m in self.mentions if loop.node.span.holds(m.place.span)]
        sharings = [s for s in loop.analysis.verdict.sharings if s.name == name]
        is_one_part = len(sharings) == 1 and self.in_loop == self.mentions
        # Code around the loop may give each thread's result a meaning of its own.
        self.sharing: Sharing | None = sharings[0] if is_one_part else None

    def fault(self) -> Fault | None:
        if not self.in_loop:
            return None
        operator = self.directive.reductions().get(self.name)
        if operator and operator not in (*_COMBINED_BY, "-"):
            return None
        clause = self.directive.named(self.name, "linear", "firstprivate", "lastprivate", "private")
        if self._folded_with in (FLAG, POSITION):
            return self._not_combined(operator, clause)
        if operator:
            return self._wrong_reduction(operator)
        if clause == "linear":
            return self._wrong_step()
        if clause == "firstprivate":
            return self._lost_total(clause) or self._lost_count() or self._lost_result(clause)
        return (self._unset(clause) or self._lost_result(clause)) if clause else None

    def _told(
        self,
        message: str,
        remedy: str,
        at: Mention | None = None,
        rule: Rule | None = OPENMP_CLAUSE,
    ) -> Fault:
        """It points at the loop's first mention, unless another is given."""
        return fault(rule, "wrong-clause", message, remedy, (at or self.in_loop[0]).place.span)

    def _is_always_reached(self, mention: Mention) -> bool:
        return is_always_reached(mention.place, self.directive.statement, self.loop.function)

    @cached_property
    def _folded_with(self) -> str | None:
        """The one operator with which the loop uses the name, if it only folds values into it."""
        if self.sharing:
            return self.sharing.operator or None
        accesses = [a for a in self.loop.analysis.scope.accesses if a.scalar and not a.calls]
        own = [a.reduction for a in accesses if a.address.base.name == self.name]
        operators = {reduction.operator if reduction else None for reduction in own}
        return operators.pop() if len(operators) == 1 and self.in_loop == self.mentions else None

    @property
    def _reduction_clause(self) -> str | None:
        return self._folded_with and f"`reduction({self._folded_with}:{self.name})`"

    @property
    def _reduction_advice(self) -> str:
        """A clause on an extreme alone would leave its position wrong."""
        if self.sharing and (names := partners_of(self.sharing)):
            return position_advice(names)
        return f"use {self._reduction_clause} instead"

    def _not_combined(self, operator: str | None, clause: str | None) -> Fault | None:
        """Of a flag or a position."""
        sharing, name = self.sharing, self.name
        if sharing is None:
            return None
        is_flag = operator_of(sharing) == FLAG
        remedy = f"leave it shared, and {flag_advice(name)}" if is_flag else self._reduction_advice
        if operator and is_flag:
            message = f"`reduction({operator}:{name})` loses the value that the loop gives the flag"
            is_lost = loses_flag(sharing, operator, self.loop.function)
            return self._told(message, remedy) if is_lost else None
        if operator:
            message = f"`reduction({operator}:{name})` combines positions, whatever lies at them"
            return self._told(message, remedy)
        kinds = [a for a in self.directive.words.get("lastprivate", []) if "conditional" in a]
        keeps_flag = is_flag and any(name in re.findall(r"\w+", argument) for argument in kinds)
        is_used = self.in_loop[0].place.variable.is_shared or self._is_read_later()
        if clause is None or keeps_flag or not is_used:
            return None
        return self._told(f"`{clause}({name})` never combines the threads' results", remedy)

    def _unset(self, clause: str) -> Fault | None:
        first = self.in_loop[0]
        is_never_set = all(mention.is_read for mention in self.mentions)
        is_read_first = (
            first is self.mentions[0]
            and first.is_read
            and not types.is_aggregate(first.place.type)
            and self._is_always_reached(first)
        )
        if not (is_never_set or is_read_first or self._reduction_clause):
            return None
        is_changed = any(mention.change for mention in self.mentions)
        other = "`firstprivate`" if is_changed else "`shared` or `firstprivate`"
        return self._told(
            f"`{clause}({self.name})` gives each thread a copy with no value, which the loop reads",
            self._reduction_advice if self._reduction_clause else f"use {other} instead",
        )

    def _is_read_later(self) -> bool:
        """By the very next mention of a local, so that no other code can have set it."""
        variable, function = self.in_loop[0].place.variable, self.loop.function
        later = next_mention(variable, self.directive.statement, function)
        if variable.is_shared or later is None or not later.is_read:
            return False
        directives = around(later.place.span, function)
        outer = around(self.directive.statement.span, function)
        return not any(self.name in d.listed("private") for d in directives if d not in outer)

    def _lost_total(self, clause: str) -> Fault | None:
        if not self._reduction_clause:
            return None
        if not (self.in_loop[0].place.variable.is_shared or self._is_read_later()):
            return None
        message = f"`{clause}({self.name})` never combines the threads' results"
        return self._told(message, self._reduction_advice)

    def _lost_count(self) -> Fault | None:
        if not self.sharing or self.sharing.role != "induction":
            return None
        # One that only counts a thread's own progress is in no subscript.
        places = [n for n in walk(self.loop.node.body) if isinstance(n, ir.Pointee | ir.Element)]
        in_subscripts = set(walk(*[place.index for place in places]))
        is_used = any(mention.place in in_subscripts for mention in self.in_loop)
        if not is_used or self.directive.statement is not self.loop.node:
            return None
        message = f"`firstprivate({self.name})` starts every thread's count at the same value"
        return self._told(message, f"use `linear({self.name})` instead", rule=None)

    def _lost_result(self, clause: str) -> Fault | None:
        changes = [mention for mention in self.in_loop if mention.change]
        is_scratch = clause == "firstprivate" and any(m.is_read for m in self.in_loop)
        is_kept = is_scratch or self.directive.named(self.name, "lastprivate")
        if is_kept or not changes or self.in_loop != self.mentions or not self._is_read_later():
            return None
        message = f"`{clause}({self.name})` drops what the loop writes, which later code reads"
        return self._told(message, "use `lastprivate` or `shared` instead", changes[0], rule=None)

    def _wrong_reduction(self, operator: str) -> Fault | None:
        clause, first = f"`reduction({operator}:{self.name})`", self.in_loop[0]
        if self._folded_with:
            if operator in _COMBINED_BY.get(self._folded_with, (operator,)):
                return None
            return self._told(
                f"{clause} combines the threads' results with `{operator}`, "
                f"but the loop folds them with `{self._folded_with}`",
                self._reduction_advice,
            )
        is_value = isinstance(first.place.type, types.IntType | types.FloatType)
        if not is_value or self.in_loop != self.mentions:
            return None
        if all(mention.is_read and not mention.change for mention in self.mentions):
            message = f"{clause} hides the value of `{self.name}`, which the loop only reads"
            return self._told(message, "use `shared` or `firstprivate` instead")
        if (
            isinstance(first.change, ir.Assign)
            and not first.is_read
            and self._is_always_reached(first)
            and not isinstance(without_conversions(first.change.value), ir.Constant)
            and not any(isinstance(node, ir.Call) for node in walk(first.change.value))
        ):
            message = f"{clause} combines only each thread's last value, as the loop overwrites it"
            return self._told(message, f"fold the values into `{self.name}`, or use `lastprivate`")
        return None

    def _wrong_step(self) -> Fault | None:
        variable = self.in_loop[0].place.variable
        step = self.loop.analysis.frame.inductions.get(variable)
        if step is None or not step.is_constant or not isinstance(variable.type, types.IntType):
            return None
        for argument in self.directive.words["linear"]:
            names, _, text = argument.partition(":")
            stated = constant_in(text or "1")
            is_own = self.name in map(str.strip, names.split(","))
            if is_own and stated not in (None, step.as_int) and not self.directive.has("collapse"):
                message = f"`linear` steps `{self.name}` by {stated}, but the loop by {step.as_int}"
                return self._told(message, f"use `linear({self.name}:{step.as_int})` instead")
        return None
