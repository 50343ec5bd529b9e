"""Holding the columns on cache lines and reuse against the references of a run."""

from bisect import bisect_left
from fractions import Fraction
from math import ceil

from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import LINES, REUSE, REUSE_DISTANCE
from loopfeat.runtime.verify.judges.lines import lines_of
from loopfeat.runtime.verify.judges.reuse import Reuse, in_the_middle, nearest_reuse, outside_of
from loopfeat.runtime.verify.judges.sizes import Sizes
from loopfeat.runtime.verify.replay.executions import Access, Execution
from loopfeat.runtime.verify.replay.footprints import size_of
from loopfeat.runtime.verify.results import Mismatch
from loopfeat.runtime.verify.sites import Aspect, LoopSite
from loopfeat.runtime.verify.syntax import declared_in

_NO_REUSE = "no two iterations touched one element on this input"


class Locality:
    def __init__(self, site: LoopSite, sizes: Sizes, catalogue: Catalogue) -> None:
        self.sizes, self.figures, self.result = sizes, sizes.figures, sizes.result
        self.sites, self.has_reuse = catalogue.sites, sizes.figures.row.get(REUSE)
        # An array of the body may be elsewhere in each iteration.
        own = declared_in(site.node)
        self.roots = {
            number: root
            for number in catalogue.written_in(site.node)
            if (root := self.sites[number].root) and root not in own
        }

    def judge(self, execution: Execution) -> None:
        touched = self.sizes.touched(execution)
        gap = self.sizes.macro_gap or execution.gaps.get(Aspect.FOOTPRINT)
        if execution.foreign:
            gap = gap or "it calls into another file"
        if gap:
            self.figures.skip(LINES, gap)
            self.figures.skip(REUSE_DISTANCE, gap)
        elif self.figures.claim(LINES) and not self.sizes.is_empty_row(execution):
            self._judge_lines(execution, touched)
        if self.has_reuse is not None or self.figures.claim(REUSE_DISTANCE):
            self._judge_reuse(execution, touched, gap)

    def _judge_lines(self, execution: Execution, touched: list[Access]) -> None:
        lines = lines_of(execution, touched, self.roots)

        def excuse(expected: Fraction) -> str | None:
            if lines.least <= expected <= lines.most:
                return "the run does not show where each array starts"
            is_less = lines.most < expected
            return self.sizes.why_fewer_bytes(execution, touched) if is_less else None

        self.sizes.compare(execution, LINES, lines.likely, excuse)

    def _judge_reuse(self, execution: Execution, touched: list[Access], gap: str | None) -> None:
        result, unseen = self.result, self.figures.unseen
        # Objects that it made share addresses without being the same.
        lasting = outside_of(execution.made, touched) if execution.made else set(touched)
        # What no probe saw can hide reuse, but not feign it.
        reuse = None if self.sizes.macro_gap else nearest_reuse(execution, lasting)
        if self.has_reuse and not reuse:
            unseen.setdefault(REUSE, gap or _NO_REUSE)
        elif self.has_reuse is False and gap and not reuse:
            result.not_checked.setdefault(REUSE, gap)
        elif self.has_reuse is not None:
            result.compared.add(REUSE)
        if reuse and self.has_reuse is False:
            self._refute_absence(reuse)
        if gap or not self.figures.claim(REUSE_DISTANCE):
            return
        if not reuse:
            unseen.setdefault(REUSE_DISTANCE, _NO_REUSE)
        elif execution.is_left_early or not execution.is_finished:
            unseen.setdefault(REUSE_DISTANCE, "it was left early, so its middle is elsewhere")
        else:
            self._judge_distance(execution, touched, reuse)

    def _refute_absence(self, reuse: Reuse) -> None:
        if self.sizes.are_apart(reuse.first_site, reuse.second_site):
            self.result.not_checked.setdefault(REUSE, "pointers overlapped")
        else:
            first, second = self.sites[reuse.first_site], self.sites[reuse.second_site]
            seen = f"{first} and {second} on one element at a distance of {reuse.distance}"
            self.result.mismatches.setdefault(REUSE, Mismatch("false", seen))

    def _judge_distance(self, execution: Execution, touched: list[Access], reuse: Reuse) -> None:
        watched = set(touched)

        def bytes_of(length: int) -> int:
            window = in_the_middle(execution, length, watched)
            return size_of((at, at + width) for _, at, width in window)

        observed = bytes_of(reuse.distance)

        def excuse(expected: Fraction) -> str | None:
            if expected > observed:
                return self.sizes.why_fewer_bytes(execution, touched)
            # The distance is the least for any sizes, and a longer window holds a shorter one.
            nearer = range(1, reuse.distance)
            position = bisect_left(nearer, ceil(expected), key=bytes_of)
            claim = self.figures.claim(REUSE_DISTANCE)
            is_bound = claim and not claim[2] and position
            fits = is_bound or (position < len(nearer) and bytes_of(nearer[position]) == expected)
            return "other sizes may bring the reuse nearer" if fits else None

        window = in_the_middle(execution, reuse.distance, watched)
        is_idle = {site for site, _, _ in window} != {site for site, _, _ in touched}
        self.sizes.compare(execution, REUSE_DISTANCE, observed, excuse, is_idle)
