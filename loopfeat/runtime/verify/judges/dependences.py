"""Holding the claims that deny dependences against those that a loop carried."""

from collections.abc import Iterable

from loopfeat.runtime.instrument.sites import Reference
from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import CARRIED, VERDICT, Claims
from loopfeat.runtime.verify.replay.executions import Execution, Pair
from loopfeat.runtime.verify.results import Mismatch, Result
from loopfeat.runtime.verify.sharings import Sharings, described, is_no_dependence, kind_of
from loopfeat.runtime.verify.sites import Aspect, Gaps


class Dependences:
    def __init__(
        self, result: Result, row: Claims, sharings: Sharings, catalogue: Catalogue
    ) -> None:
        self.result, self.row, self.sharings = result, row, sharings
        self.sites, self.other_uses = catalogue.sites, catalogue.other_uses
        self.has_any = False
        self.is_granted = not sharings.analysis.verdict.granted and bool(row.loop.verdict.granted)
        self._judged: set[Pair] = set()

    def claims(self, *kinds: str) -> list[str]:
        """The columns that deny dependences of these kinds."""
        # A verdict that rests on a stated fact is judged with that fact.
        if self.row.get(VERDICT) and not self.is_granted:
            return [VERDICT]
        return [CARRIED[kind] for kind in kinds if self.row.get(CARRIED[kind]) == 0]

    def note(self, columns: Iterable[str], execution: Execution) -> str | None:
        """Count them as compared, or else give the gap that may hide a dependence."""
        gap = execution.gaps.get(Aspect.DEPENDENCES) or execution.gaps.get(Aspect.LIVES)
        for column in columns:
            if gap:
                self.result.not_checked.setdefault(column, gap)
            else:
                self.result.compared.add(column)
        return gap

    def judge(self, execution: Execution) -> None:
        gap = self.note(self.claims(*CARRIED), execution)
        self.has_any |= bool(execution.freed_early)
        for pair in sorted(execution.carried.keys() - self._judged):
            source, sink = self.sites[pair[0]], self.sites[pair[1]]
            if not is_no_dependence(execution.site.node, source, sink):
                self._judge_pair(source, sink, execution.gaps)
        if not gap:
            self._judged.update(execution.carried)

    def _judge_pair(self, source: Reference, sink: Reference, gaps: Gaps) -> None:
        kind, seen = kind_of(source, sink), f"{described(source, sink)} in a later iteration"
        roles = self.sharings.roles(source, sink)
        uses = self.other_uses.get(sink.node) if sink.node else None
        if misuse := self.sharings.misuse(source, sink, uses):
            seen += f", where {misuse}"
        elif self.sharings.removes(source, sink):
            return
        self.has_any = True
        # A write that no probe saw may have come between, and filled a private copy.
        if Aspect.LIVES not in gaps and not ("private" in roles and Aspect.DEPENDENCES in gaps):
            for column in self.claims(kind):
                self.refute(column, source, sink, seen)

    def refute(self, column: str, source: Reference, sink: Reference, seen: str) -> None:
        """A dependence that the column does not allow, unless something else explains it."""
        result, sharings = self.result, self.sharings
        if self._overlapped(source, sink):
            result.broken_assumption = result.broken_assumption or seen
            result.not_checked.setdefault(column, "pointers overlapped")
        elif sharings.is_respelled(source) or sharings.is_respelled(sink):
            reason = "a macro of the system's headers expands to other references"
            result.not_checked.setdefault(column, reason)
        else:
            result.mismatches.setdefault(column, Mismatch(str(self.row.get(column)).lower(), seen))

    def counts(self, source: Reference, sink: Reference) -> bool:
        """Whether the analysis had to know of this pair."""
        is_respelled = any(map(self.sharings.is_respelled, (source, sink)))
        return not is_respelled and not self._overlapped(source, sink)

    def _overlapped(self, source: Reference, sink: Reference) -> bool:
        assumes = self.sharings.analysis.verdict.assumed_apart
        return bool(assumes) and self.sharings.are_assumed_apart(source, sink)
