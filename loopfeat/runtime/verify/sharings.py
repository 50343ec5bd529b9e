"""The private copies, reductions and induction variables that a verdict states, by spelling."""

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import product

from loopfeat.analysis.accesses.overlap import Overlap
from loopfeat.analysis.addresses import Base
from loopfeat.analysis.dependence.reasons import Sharing
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.summaries.reductions import FLAG, POSITION
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.runtime.instrument.sites import Reference, Spelling, spelling
from loopfeat.runtime.verify.sites import Use


def kind_of(source: Reference, sink: Reference) -> str:
    return "anti" if not source.is_write else "output" if sink.is_write else "flow"


def described(source: Reference, sink: Reference) -> str:
    kind = kind_of(source, sink)
    return f"a{'' if kind == 'flow' else 'n'} {kind} dependence from {source} to {sink}"


def is_no_dependence(loop: ir.Loop, source: Reference, sink: Reference) -> bool:
    """A variable of the body is made anew, even where a jump skips its declaration.

    The library's writes of `errno` matter only to a program that uses it.
    """
    body = loop.body.span
    return body.first <= source.declared_at <= body.last or not (source.span or sink.span)


class Sharings:
    def __init__(self, loop: LoopFeatures, analysis: LoopAnalysis | None = None) -> None:
        """`analysis` is the loop where some premises hold, in place of the loop as it is."""
        self.loop, self.analysis = loop, analysis or loop.analysis

    @cached_property
    def _spelled(self) -> list[tuple[Sharing, set[Spelling]]]:
        return [
            (sharing, {spelling(access.span) for access in sharing.accesses})
            for sharing in self.analysis.verdict.sharings
        ]

    def holding(self, *references: Reference) -> list[Sharing]:
        """The sharings that hold them all."""
        ends = {reference.spelling for reference in references if reference.span}
        return [sharing for sharing, spellings in self._spelled if ends <= spellings]

    def roles(self, *references: Reference) -> set[str]:
        return {sharing.role for sharing in self.holding(*references)}

    def misuse(self, source: Reference, sink: Reference, uses: list[Use] | None) -> str | None:
        """Why the two cannot be part of the reduction that holds them. `uses` are the sink's."""
        if self.roles(source, sink) != {"reduction"}:
            return None
        operators = {sharing.operator for sharing in self.holding(source, sink)}
        if operators == {FLAG} and kind_of(source, sink) != "output":
            return "a flag is read"
        if kind_of(source, sink) != "flow":
            return None
        if operators == {POSITION} and uses is None:
            return "a position is read outside the test that chooses it"
        return next((use.message for use in uses or () if not self._moves_position(use)), None)

    def _moves_position(self, use: Use) -> bool:
        return isinstance(use.decided, ir.Assign) and any(
            sharing.operator == POSITION and spelling(use.decided.place.span) in spellings
            for sharing, spellings in self._spelled
        )

    def removes(self, source: Reference, sink: Reference) -> bool:
        roles = self.roles(source, sink)
        return bool(roles - {"private"} if kind_of(source, sink) == "flow" else roles)

    @cached_property
    def private_writes(self) -> dict[Spelling, bool]:
        """Whether each keeps the last value. A callee's write may be private in only some calls."""
        found: dict[Spelling, bool] = {}
        private = set()
        for sharing in self.analysis.verdict.sharings:
            for access in sharing.accesses if sharing.role == "private" else ():
                private.add(access)
                key = spelling(access.span)
                found[key] = found.get(key, False) or sharing.keeps_last_value
        for access in self.analysis.frame.accesses if found else ():
            if access.is_write and access not in private:
                found.pop(spelling(access.span), None)
        return found

    def is_respelled(self, reference: Reference) -> bool:
        """Whether it reads otherwise under our headers, as the table behind `isdigit` does."""
        known = _spellings(self.loop.unit)
        file, line, text = reference.spelling
        return file in known and (line, text) not in known[file]

    @cached_property
    def _bases(self) -> dict[Spelling, set[Base]]:
        bases = defaultdict(set)
        for access in self.analysis.frame.accesses:
            bases[spelling(access.span)].add(access.address.base)
        return bases

    def are_assumed_apart(self, one: Reference, other: Reference) -> bool:
        depth, overlaps = self.analysis.frame.depth, self.analysis.program.overlaps
        ends = [self._bases.get(end.spelling, ()) for end in (one, other)]
        return any(
            overlaps.as_shown(a, b, depth) is Overlap.ASSUMED_NOT
            or (max(a.depth, b.depth) >= depth and all(map(overlaps.has_one_owner, (a, b))))
            for a, b in product(*ends)
        )


@lru_cache(maxsize=8)
def _spellings(unit: ir.Unit) -> dict[str, set[tuple[int, str]]]:
    by_file = defaultdict(set)
    for node in walk(*[function.body for function in unit.functions]):
        if isinstance(node, ir.Place | ir.Call):
            file, line, text = spelling(node.span)
            by_file[file].add((line, text))
    return by_file
