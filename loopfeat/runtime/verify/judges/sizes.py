"""Holding a loop's iterations, executed counts and bytes against each execution."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import COUNTS, FOOTPRINTS, formula
from loopfeat.runtime.verify.judges.figures import Figures
from loopfeat.runtime.verify.recording.names import index_key
from loopfeat.runtime.verify.replay.executions import Access, Execution
from loopfeat.runtime.verify.replay.footprints import size_of
from loopfeat.runtime.verify.sites import Aspect, LoopSite

_MACRO = "a macro of the system's headers expands to other"


class Sizes:
    def __init__(self, site: LoopSite, figures: Figures, catalogue: Catalogue) -> None:
        self.site, self.figures, self.result = site, figures, figures.result
        self.sites = sites = catalogue.sites
        sharings, written = catalogue.sharings[site.node], self.result.loop.written
        self.are_apart = cache(lambda a, b: sharings.are_assumed_apart(sites[a], sites[b]))
        is_same = all(site.written[count] == written[count] for count in ("loads", "stores"))
        self.macro_gap = None if is_same else f"{_MACRO} loads or stores"

    def compare(
        self,
        execution: Execution,
        column: str,
        observed: int,
        excuse: Callable[[Fraction], str | None] = lambda _: None,
        is_idle: bool = False,
    ) -> None:
        def sizes() -> dict[str, int] | None:
            all_ran = not execution.has_idle_callee and self.site.nested <= execution.ran
            return self.figures.unusual(
                execution.call.values_of(self.site.sizes), is_idle or not all_ran
            )

        def why(expected: Fraction) -> str | None:
            if observed < expected and not execution.is_finished:
                return "the program, or a thread, ended inside it"
            return excuse(expected)

        self.figures.compare(column, observed, execution.values, sizes, why)

    def judge_counts(self, execution: Execution) -> None:
        gap = execution.gaps.get(Aspect.COUNTS)
        if self.site.written != self.result.loop.written:
            gap = f"{_MACRO} operations"
        counts: Counter[str] = Counter()
        for region, times in execution.regions.items():
            for name, amount in self.sites[region].items():
                counts[name] += times * amount
        for column, name in COUNTS.items():
            if gap:
                self.figures.skip(column, gap)
            else:
                self.compare(execution, column, counts[name])

    def judge(self, execution: Execution) -> None:
        self.compare(execution, "no_iterations", execution.iterations)
        if not any(map(self.figures.claim, FOOTPRINTS)) or self.is_empty_row(execution):
            return
        sites, touched = self.sites, self.touched(execution)
        reads, writes = [
            [(at, at + width) for site, at, width in touched if sites[site].is_write is is_write]
            for is_write in (False, True)
        ]
        for column, extents in zip(FOOTPRINTS, (reads + writes, reads, writes), strict=True):
            self._judge_bytes(execution, column, size_of(extents))

    def _judge_bytes(self, execution: Execution, column: str, observed: int) -> None:
        gap = execution.gaps.get(Aspect.FOOTPRINT)

        def excuse(expected: Fraction) -> str | None:
            # What no probe saw can only add bytes, so a figure that is too low is wrong anyway.
            if expected < observed:
                return None
            return gap or self.why_fewer_bytes(execution, self.touched(execution))

        if not self.macro_gap:
            self.compare(execution, column, observed, excuse)
        if (reason := self.macro_gap or gap) and column not in self.result.mismatches:
            self.result.compared.discard(column)
            self.figures.skip(column, reason)

    def touched(self, execution: Execution) -> list[Access]:
        sites = self.sites
        return [access for access in execution.visible if sites[access[0]].is_memory]

    def why_fewer_bytes(self, execution: Execution, touched: list[Access]) -> str | None:
        if execution.reuses_memory:
            return "objects that it made may share addresses"
        ends: dict[int, int] = {}
        for site, start, width in sorted(touched, key=lambda access: access[1]):
            ends = {other: last for other, last in ends.items() if last > start}
            if any(self.are_apart(site, other) for other in ends):
                return "pointers overlapped"
            ends[site] = max(start + width, ends.get(site, 0))
        return None

    def is_empty_row(self, execution: Execution) -> bool:
        """A footprint says nothing of the executions in which an index leaves no iterations."""
        if execution.iterations:
            return False
        count = self.figures.row.own("no_iterations")
        names = formula(count).names if isinstance(count, str) else ()
        return any(self.site.names.get(name) == [index_key(name)] for name in names)
