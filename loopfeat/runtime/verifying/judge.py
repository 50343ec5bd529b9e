"""Comparing each execution of a loop with its row, as the replay comes to it."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from loopfeat.features.columns import Row
from loopfeat.features.loop import LoopFeatures
from loopfeat.runtime.verifying.claims import CARRIED, COUNTS, FOOTPRINTS
from loopfeat.runtime.verifying.dependences import Dependences
from loopfeat.runtime.verifying.figures import Figures
from loopfeat.runtime.verifying.names import index_key
from loopfeat.runtime.verifying.replay import Activation, Execution
from loopfeat.runtime.verifying.results import Result
from loopfeat.runtime.verifying.sites import Aspect, LoopSite, Names, Site

_UNFINISHED = "the program, or a thread, ended inside it"


class LoopJudge:
    def __init__(self, loop: LoopFeatures, row: Row, own_row: Row, sites: Sequence[Site]) -> None:
        self.result = Result(loop)
        self.row = row
        self.sites: Sequence[Any] = sites
        self.figures = Figures(self.result, row, own_row)
        self.dependences = Dependences(self.result, row)
        self._are_apart = cache(lambda a, b: self.dependences.are_assumed_apart(*self._ends(a, b)))
        self._judged: set[tuple[int, int]] = set()
        self._has_repeated = self._is_partly_hidden = False

    def loop_ended(self, execution: Execution) -> None:
        self.result.executions += 1
        self._judge_dependences(execution)
        site, gaps = execution.site, dict(execution.gaps)
        values = _values(site.names, execution.call)
        is_idle = execution.has_idle_callee or not site.nested <= execution.ran

        def sizes() -> dict[str, int] | None:
            return _unusual(_values(site.sizes, execution.call), is_idle)

        def excuse() -> str | None:
            return None if execution.is_finished else _UNFINISHED

        def excuse_for_bytes() -> str | None:
            if execution.reuses_stack:
                return "the locals of its callees may share addresses"
            return excuse() or ("pointers overlapped" if self._overlapped(execution) else None)

        self.figures.compare("no_iterations", execution.iterations, values, sizes, excuse)
        if site.written != self.result.loop.written:
            gaps[Aspect.COUNTS] = "a macro of the system's headers expands to other operations"
        counts: Counter[str] = Counter()
        for piece, times in execution.pieces.items():
            for name, amount in self.sites[piece].counts.items():
                counts[name] += times * amount
        for column, name in COUNTS.items():
            if gap := gaps.get(Aspect.COUNTS):
                self.figures.skip(column, gap)
            else:
                self.figures.compare(column, counts[name], values, sizes, excuse)
        if not any(map(self.figures.claim, FOOTPRINTS)) or self._is_empty_row(execution):
            return
        for column, size in zip(FOOTPRINTS, self._footprints(execution), strict=True):
            if gap := gaps.get(Aspect.FOOTPRINT) or _macro_gap(site, self.result.loop):
                self.figures.skip(column, gap)
            else:
                self.figures.compare(column, size, values, sizes, excuse_for_bytes)

    def call_ended(self, site: LoopSite, call: Activation) -> None:
        values, total = _values(site.sizes, call), call.totals[site]
        self.figures.compare(
            "total_iterations",
            total,
            values,
            lambda: _unusual(values, not total),
            lambda: None if call.is_finished else "the program ended inside its function",
        )

    def finish(self, is_cut: bool) -> Result:
        result = self.result
        result.is_cut = is_cut
        for column, reason in self.figures.unseen.items():
            if column not in result.compared:
                result.not_checked.setdefault(column, reason)
        if not result.executions:
            result.not_checked.clear()
        result.showed_no_dependence = (
            self.row.get("parallelism") == "unknown"
            and self._has_repeated
            and not (is_cut or self._is_partly_hidden or self.dependences.has_any)
        )
        return result

    def _is_empty_row(self, execution: Execution) -> bool:
        """A footprint says nothing of the executions in which an index leaves no iterations."""
        claim = None if execution.iterations else self.figures.claim("no_iterations")
        return (
            any(execution.site.names.get(n) == [index_key(n)] for n in claim[1]) if claim else False
        )

    def _ends(self, source: int, sink: int) -> tuple[Any, Any]:
        return self.sites[source], self.sites[sink]

    def _judge_dependences(self, execution: Execution) -> None:
        gap = execution.gaps.get(Aspect.DEPENDENCES)
        self._has_repeated |= execution.iterations > 1
        self._is_partly_hidden |= Aspect.EVIDENCE in execution.gaps
        for column in self.dependences.claims(*CARRIED):
            if gap:
                self.result.not_checked.setdefault(column, gap)
            else:
                self.result.compared.add(column)
        for pair in sorted(execution.carried - self._judged):
            self.dependences.judge(execution.site.node, *self._ends(*pair), is_sure=not gap)
        if not gap:
            self._judged |= execution.carried

    def _footprints(self, execution: Execution) -> list[int]:
        """The distinct bytes that were touched, read and written."""
        sizes, reached = [0, 0, 0], [0, 0, 0]
        for start, end, site in sorted(execution.touched):
            for which in (0, 1 + self.sites[site].is_write):
                if end > reached[which]:
                    sizes[which] += end - max(start, reached[which])
                    reached[which] = end
        return sizes

    def _overlapped(self, execution: Execution) -> bool:
        ends: dict[int, int] = {}
        for start, end, site in sorted(execution.touched):
            ends = {other: last for other, last in ends.items() if last > start}
            if any(self._are_apart(site, other) for other in ends):
                return True
            ends[site] = max(end, ends.get(site, 0))
        return False


def _macro_gap(site: LoopSite, loop: LoopFeatures) -> str | None:
    is_same = all(site.written[count] == loop.written[count] for count in ("loads", "stores"))
    return None if is_same else "a macro of the system's headers expands to other loads or stores"


def _values(names: Names, call: Activation) -> dict[str, int]:
    values = {}
    for name, candidates in names.items():
        seen = {call.values[candidate] for candidate in candidates if candidate in call.values}
        if len(seen) == 1:
            values[name] = seen.pop()
    return values


def _unusual(sizes: dict[str, int], is_idle: bool) -> dict[str, int] | None:
    """A formula holds where no size is negative and every loop runs."""
    return sizes if is_idle or min(sizes.values(), default=0) < 0 else None
