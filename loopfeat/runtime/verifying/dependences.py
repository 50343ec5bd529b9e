"""Holding one loop's verdict against the dependences that it carried."""

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import product

from loopfeat.analysis.addresses import Base
from loopfeat.analysis.overlap import Overlap
from loopfeat.features.columns import Row
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.runtime.verifying.claims import CARRIED, VERDICT
from loopfeat.runtime.verifying.results import Mismatch, Result
from loopfeat.runtime.verifying.sites import Reference, Spelling, spelling


class Dependences:
    def __init__(self, result: Result, row: Row) -> None:
        self.result, self.row = result, row
        self.analysis = result.loop.analysis
        self.has_any = False

    def claims(self, *kinds: str) -> list[str]:
        """The columns that deny dependences of these kinds."""
        zeros = [CARRIED[kind] for kind in kinds if self.row.get(CARRIED[kind]) == 0]
        return [VERDICT] if self.row.get(VERDICT) else zeros

    def judge(self, loop: ir.Loop, source: Reference, sink: Reference, is_sure: bool) -> None:
        kind = "anti" if not source.is_write else "output" if sink.is_write else "flow"
        is_own = loop.body.span.first <= source.declared_at <= loop.body.span.last
        if is_own or self._is_shared_out(kind, source, sink):
            return
        self.has_any = True
        seen = f"a{'' if kind == 'flow' else 'n'} {kind} dependence from {_shown(source)}"
        seen += f" to {_shown(sink)} in a later iteration"
        for column in self.claims(kind) if is_sure else ():
            if self.analysis.verdict.assumed_apart and self.are_assumed_apart(source, sink):
                self.result.broken_assumption = self.result.broken_assumption or seen
                self.result.not_checked.setdefault(column, "pointers overlapped")
            elif self._is_respelled(source) or self._is_respelled(sink):
                reason = "a macro of the system's headers expands to other references"
                self.result.not_checked.setdefault(column, reason)
            else:
                claimed = "true" if column == VERDICT else "0"
                self.result.mismatches.setdefault(column, Mismatch(claimed, seen))

    def _is_respelled(self, reference: Reference) -> bool:
        """Whether it reads otherwise under our headers, as `errno` does."""
        known = _spellings(self.result.loop.unit)
        file, line, text = spelling(reference.span)
        return file in known and (line, text) not in known[file]

    def _is_shared_out(self, kind: str, source: Reference, sink: Reference) -> bool:
        """Whether a stated reduction, induction variable or private copy removes it."""
        ends = {spelling(source.span), spelling(sink.span)}
        return any(
            ends <= spellings and (role != "private" or kind != "flow")
            for role, spellings in self._sharings
        )

    @cached_property
    def _sharings(self) -> list[tuple[str, set[Spelling]]]:
        return [
            (sharing.role, {spelling(access.span) for access in sharing.accesses})
            for sharing in self.analysis.verdict.sharings
        ]

    @cached_property
    def _bases(self) -> dict[Spelling, set[Base]]:
        bases = defaultdict(set)
        for access in self.analysis.frame.accesses:
            bases[spelling(access.span)].add(access.address.base)
        return bases

    def are_assumed_apart(self, one: Reference, other: Reference) -> bool:
        depth, overlaps = self.analysis.frame.depth, self.analysis.program.overlaps
        ends = [self._bases.get(spelling(end.span), ()) for end in (one, other)]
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


def _shown(reference: Reference) -> str:
    return f"`{reference.span.text}` (line {reference.span.line})"
