"""A claim that a loop is order-free wherever some premises hold."""

import re
from dataclasses import dataclass
from functools import cached_property

from loopfeat.analysis.conditions.answer import VOUCHED
from loopfeat.analysis.conditions.premises import Kind, Premise
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.features.loop import LoopFeatures
from loopfeat.inputs.sources import contained
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.runtime.instrument.sites import Spelling, spelling
from loopfeat.runtime.verify.conditions.arithmetic import Inequality

_LINE = re.compile(r"\bline (\d+)(?: of (\w+)\(\))?")


@dataclass(eq=False)
class Promise:
    """`analysis` has the sharings that hold with the premises."""

    loop: LoopFeatures
    analysis: LoopAnalysis
    stated: tuple[Premise, ...]
    # Those of `parallel_if`, with all of its C as one. A `true` has none.
    open: tuple[Premise, ...] = ()
    is_vouched: bool = False
    # Why its C cannot stand before the loop.
    fault: str | None = None

    @property
    def text(self) -> str:
        return self.loop.parallel_if or " and ".join(premise.text for premise in self.stated)

    def of_kind(self, *kinds: Kind) -> list[Premise]:
        return [premise for premise in (*self.stated, *self.open) if premise.kind in kinds]

    def key(self, text: str) -> str:
        """The name under which the run tells the value of some C before the loop."""
        return f"{text} before {self.loop.node.id}"

    @cached_property
    def bounds(self) -> dict[Premise, tuple[Inequality, dict[str, set[Spelling]]]]:
        """With each, where the loop loads the operands that are more than a name."""
        own = [
            node.place.span
            for node in walk(self.loop.node)
            if isinstance(node, ir.Load) and not isinstance(node.place, ir.Named)
        ]
        found = {}
        for premise in self.of_kind(Kind.BOUND):
            loads: dict[str, set[Spelling]] = {}
            for span in (*own, *[access.span for access in premise.accesses]):
                loads.setdefault(span.text, set()).add(spelling(span))
            bound = Inequality(premise.text, loads)
            found[premise] = bound, {text: loads[text] for text in bound.operands if text in loads}
        return found

    @property
    def before_loop(self) -> list[str]:
        """The C that must be evaluated there."""
        names = [
            operand
            for bound, loads in self.bounds.values()
            for operand in bound.operands
            if operand not in loads
        ]
        return list(dict.fromkeys([*[p.text for p in self.of_kind(Kind.EXPRESSION)], *names]))

    @property
    def loads(self) -> set[Spelling]:
        """Those whose values the sentences speak of."""
        listed = [a for p in self.of_kind(Kind.DISTINCT, Kind.SORTED) for a in p.accesses]
        operands = [each for _, loads in self.bounds.values() for each in loads.values()]
        return {spelling(access.span) for access in listed}.union(*operands)

    @property
    def exits(self) -> list[tuple[str, int, str]]:
        """The function and the line that each premise about an exit names, and its text."""
        return [
            (found[2] or self.loop.function.name, int(found[1]), premise.text)
            for premise in self.of_kind(Kind.NO_EXIT)
            if (found := _LINE.search(premise.text))
        ]


def promise_of(loop: LoopFeatures) -> Promise | None:
    with contained(loop.position.file):
        answer = loop.answer
        if VOUCHED in answer.verdict.granted:
            return Promise(loop, answer.loop, (), is_vouched=True)
        if answer.verdict.granted:
            return Promise(loop, answer.loop, tuple(answer.stated))
        if not (condition := answer.condition) or not condition.premises:
            return None
    in_c = [Premise(Kind.EXPRESSION, condition.expression)] if condition.expression else []
    sentences = [premise for premise in condition.premises if premise.kind is not Kind.EXPRESSION]
    return Promise(loop, condition.loop, tuple(answer.stated), (*in_c, *sentences))
