"""Comparing each execution of a loop with its row, as the replay comes to it."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property

from loopfeat.features.loop import LoopFeatures
from loopfeat.runtime.verifying.claims import (
    COUNTS,
    FOOTPRINTS,
    PARALLELISM,
    VERDICT,
    Claims,
    Group,
)
from loopfeat.runtime.verifying.dependences import Dependences
from loopfeat.runtime.verifying.executions import Access, Activation, Execution
from loopfeat.runtime.verifying.figures import Figures
from loopfeat.runtime.verifying.footprints import size_of
from loopfeat.runtime.verifying.freedom import Freedom
from loopfeat.runtime.verifying.names import index_key
from loopfeat.runtime.verifying.results import Result
from loopfeat.runtime.verifying.serial import References, Serial
from loopfeat.runtime.verifying.shadow import Shadow
from loopfeat.runtime.verifying.sites import Aspect, LoopSite

_UNFINISHED = "the program, or a thread, ended inside it"


class LoopJudge:
    def __init__(self, row: Claims, references: References) -> None:
        self.row, self.references, self.sites = row, references, references.sites
        self.result = result = Result(row.loop)
        self.figures = Figures(result, row)
        self.dependences = Dependences(result, row, self.sites)
        sharings = self.dependences.sharings
        self.freedom = Freedom(result, sharings, self.sites)
        self._are_apart = cache(
            lambda one, other: sharings.are_assumed_apart(self.sites[one], self.sites[other])
        )
        self._has_repeated = self._is_partly_hidden = False

    @cached_property
    def serial(self) -> Serial | None:
        is_serial = self.row.get(PARALLELISM) == "serial"
        return Serial(self.result, self.references) if is_serial else None

    def loop_ended(self, execution: Execution, shadow: Shadow) -> None:
        self.result.executions += 1
        groups = self.row.groups
        if Group.VERDICT in groups or Group.LEGALITY in groups:
            self._judge_verdict(execution, shadow)
        values = execution.call.values_of(execution.site.names)
        if Group.SIZES in groups:
            self._compare(execution, values, "no_iterations", execution.iterations)
            self._judge_footprints(execution, values)
        if Group.COUNTS in groups:
            self._judge_counts(execution, values)

    def call_ended(self, site: LoopSite, call: Activation) -> None:
        if Group.SIZES not in self.row.groups:
            return
        values, total = call.values_of(site.sizes), call.totals[site]
        reason = None if call.is_finished else "the program ended inside its function"
        self.figures.compare(
            "total_iterations",
            total,
            values,
            lambda: _unusual(values, not total),
            lambda expected: reason if total < expected else None,
        )

    def finish(self, is_cut: bool) -> Result:
        result = self.result
        result.is_cut = is_cut
        if not result.executions:
            result.not_checked.clear()
            return result
        if self.serial:
            self.serial.finish()
        for column, reason in self.figures.unseen.items():
            if column not in result.compared:
                result.not_checked.setdefault(column, reason)
        result.showed_no_dependence = (
            self.row.get(PARALLELISM) == "unknown"
            and self._has_repeated
            and not (is_cut or self._is_partly_hidden or self.dependences.has_any)
        )
        return result

    def _judge_verdict(self, execution: Execution, shadow: Shadow) -> None:
        self._has_repeated |= execution.iterations > 1
        self._is_partly_hidden |= Aspect.EVIDENCE in execution.gaps
        self.dependences.judge(execution)
        if self.row.get(VERDICT):
            self.freedom.judge(execution, shadow)
        if self.serial:
            self.serial.judge(execution)

    def _compare(
        self,
        execution: Execution,
        values: dict[str, int],
        column: str,
        observed: int,
        excuse_for_less: Callable[[], str | None] = lambda: None,
    ) -> None:
        def sizes() -> dict[str, int] | None:
            is_idle = execution.has_idle_callee or not execution.site.nested <= execution.ran
            return _unusual(execution.call.values_of(execution.site.sizes), is_idle)

        def excuse(expected: Fraction) -> str | None:
            if observed >= expected:
                return None
            return excuse_for_less() if execution.is_finished else _UNFINISHED

        self.figures.compare(column, observed, values, sizes, excuse)

    def _judge_counts(self, execution: Execution, values: dict[str, int]) -> None:
        gap = execution.gaps.get(Aspect.COUNTS)
        if execution.site.written != self.result.loop.written:
            gap = "a macro of the system's headers expands to other operations"
        counts: Counter[str] = Counter()
        for piece, times in execution.pieces.items():
            for name, amount in self.sites[piece].counts.items():
                counts[name] += times * amount
        for column, name in COUNTS.items():
            if gap:
                self.figures.skip(column, gap)
            else:
                self._compare(execution, values, column, counts[name])

    def _judge_footprints(self, execution: Execution, values: dict[str, int]) -> None:
        if not any(map(self.figures.claim, FOOTPRINTS)) or self._is_empty_row(execution):
            return
        sites, macro = self.sites, _macro_gap(execution.site, self.result.loop)
        touched = [access for access in execution.visible if sites[access[0]].is_memory]
        reads, writes = [
            [(at, at + width) for site, at, width in touched if sites[site].is_write is is_write]
            for is_write in (False, True)
        ]
        gap = execution.gaps.get(Aspect.FOOTPRINT)

        def excuse() -> str | None:
            return gap or self._why_fewer_bytes(execution, touched)

        for column, extents in zip(FOOTPRINTS, (reads + writes, reads, writes), strict=True):
            # What no probe saw can only add bytes, so a figure that is too low is wrong anyway.
            if not macro:
                self._compare(execution, values, column, size_of(extents), excuse)
            if (reason := macro or gap) and column not in self.result.mismatches:
                self.result.compared.discard(column)
                self.figures.skip(column, reason)

    def _why_fewer_bytes(self, execution: Execution, touched: list[Access]) -> str | None:
        if execution.reuses_memory:
            return "objects that it made may share addresses"
        ends: dict[int, int] = {}
        for site, start, width in sorted(touched, key=lambda access: access[1]):
            ends = {other: last for other, last in ends.items() if last > start}
            if any(self._are_apart(site, other) for other in ends):
                return "pointers overlapped"
            ends[site] = max(start + width, ends.get(site, 0))
        return None

    def _is_empty_row(self, execution: Execution) -> bool:
        """A footprint says nothing of the executions in which an index leaves no iterations."""
        claim = None if execution.iterations else self.figures.claim("no_iterations")
        return (
            any(execution.site.names.get(n) == [index_key(n)] for n in claim[1]) if claim else False
        )


def _macro_gap(site: LoopSite, loop: LoopFeatures) -> str | None:
    is_same = all(site.written[count] == loop.written[count] for count in ("loads", "stores"))
    return None if is_same else "a macro of the system's headers expands to other loads or stores"


def _unusual(sizes: dict[str, int], is_idle: bool) -> dict[str, int] | None:
    """A formula holds where no size is negative and every loop runs."""
    return sizes if is_idle or min(sizes.values(), default=0) < 0 else None
