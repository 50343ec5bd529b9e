"""Comparing each execution of a loop with its row, as the replay comes to it."""

from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import CONDITION, PARALLELISM, VERDICT, Claims, Group
from loopfeat.runtime.verify.conditions.judge import PromiseJudge
from loopfeat.runtime.verify.judges.dependences import Dependences
from loopfeat.runtime.verify.judges.figures import Figures
from loopfeat.runtime.verify.judges.freedom import Freedom
from loopfeat.runtime.verify.judges.legality import Legality
from loopfeat.runtime.verify.judges.locality import Locality
from loopfeat.runtime.verify.judges.serial import Serial
from loopfeat.runtime.verify.judges.sizes import Sizes
from loopfeat.runtime.verify.judges.strides import Strides
from loopfeat.runtime.verify.replay.executions import Activation, Execution
from loopfeat.runtime.verify.replay.shadow import Shadow
from loopfeat.runtime.verify.results import Result
from loopfeat.runtime.verify.sites import Aspect, LoopSite


class LoopJudge:
    def __init__(self, row: Claims, catalogue: Catalogue) -> None:
        self.row, self.catalogue = row, catalogue
        self.result = Result(row.loop)
        self.figures = Figures(self.result, row)
        # A header's loop has a site in each file that includes it.
        self._by_site: dict[LoopSite, _SiteJudge] = {}

    def loop_ended(self, execution: Execution, shadow: Shadow) -> None:
        self.result.executions += 1
        if (site := execution.site) not in self._by_site:
            self._by_site[site] = _SiteJudge(site, self.figures, self.catalogue)
        self._by_site[site].judge(execution, shadow)

    def call_ended(self, site: LoopSite, call: Activation) -> None:
        if Group.SIZES not in self.row.groups:
            return
        values, total = call.values_of(site.sizes), call.totals[site]
        reason = None if call.is_finished else "the program ended inside its function"
        self.figures.compare(
            "total_iterations",
            total,
            values,
            lambda: self.figures.unusual(values, not total),
            lambda expected: reason if total < expected else None,
        )

    def finish(self, is_cut: bool) -> Result:
        result, judges = self.result, self._by_site.values()
        result.is_cut = is_cut
        for judge in judges:
            judge.finish()
        for column, reason in self.figures.unseen.items():
            if column not in result.compared:
                result.not_checked.setdefault(column, reason)
        stored = self.row.get(CONDITION) if self.row.stored and result.executions else None
        if stored and stored != self.row.own(CONDITION):
            result.not_checked[CONDITION] = "the analysis now gives another condition, or none"
        if not result.executions:
            result.not_checked.clear()
        result.showed_no_dependence = (
            any(judge.has_repeated for judge in judges)
            and self.row.get(PARALLELISM) == "unknown"
            and not is_cut
            and not any(judge.is_partly_hidden or judge.dependences.has_any for judge in judges)
        )
        return result


class _SiteJudge:
    """It is made once the loop has run, so one that never does costs no analysis."""

    def __init__(self, site: LoopSite, figures: Figures, catalogue: Catalogue) -> None:
        row, result, sharings = figures.row, figures.result, catalogue.sharings[site.node]
        self.groups = row.groups
        self.sizes = Sizes(site, figures, catalogue)
        self.dependences = Dependences(result, row, sharings, catalogue)
        is_proven = row.get(VERDICT) and not self.dependences.is_granted
        self.freedom = Freedom(result, sharings, catalogue.sites) if is_proven else None
        promise = catalogue.promises.get(site.node)
        self.promise = PromiseJudge(promise, result, row, catalogue) if promise else None
        self.serial = Serial(result, catalogue) if row.get(PARALLELISM) == "serial" else None
        self.legality = Legality(site, self.dependences, catalogue)
        self.strides = Strides(site, result, row, catalogue)
        has_locality = Group.LOCALITY in row.groups
        self.locality = Locality(site, self.sizes, catalogue) if has_locality else None
        self.has_repeated = self.is_partly_hidden = False

    def judge(self, execution: Execution, shadow: Shadow) -> None:
        self.has_repeated |= execution.iterations > 1
        self.is_partly_hidden |= Aspect.EVIDENCE in execution.gaps
        if Group.VERDICT in self.groups or Group.LEGALITY in self.groups:
            self.dependences.judge(execution)
        if self.freedom:
            self.freedom.judge(execution, shadow)
        if self.promise:
            self.promise.judge(execution, shadow)
        if self.serial:
            self.serial.judge(execution)
        if Group.SIZES in self.groups:
            self.sizes.judge(execution)
        if Group.COUNTS in self.groups:
            self.sizes.judge_counts(execution)
        if self.locality:
            self.strides.watch(execution)
            self.locality.judge(execution)
        if self.legality.claims:
            self.legality.judge(execution)

    def finish(self) -> None:
        if self.promise:
            self.promise.finish()
        if self.serial:
            self.serial.finish()
        self.strides.finish(self.sizes.macro_gap)
