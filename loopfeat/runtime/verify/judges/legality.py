"""Holding the columns on dependences and transformations against the dependences of a run."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cached_property

from loopfeat.ir import nodes as ir
from loopfeat.runtime.instrument.sites import Reference
from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import (
    CARRIED,
    DEPTH,
    DISTANCE,
    INTERCHANGE,
    TILING,
    VECTORISATION,
)
from loopfeat.runtime.verify.judges.dependences import Dependences
from loopfeat.runtime.verify.judges.freedom import disorder_of
from loopfeat.runtime.verify.judges.text_order import Position, positions_in
from loopfeat.runtime.verify.replay.executions import Execution
from loopfeat.runtime.verify.results import Mismatch
from loopfeat.runtime.verify.sharings import described, is_no_dependence, kind_of
from loopfeat.runtime.verify.sites import LoopSite
from loopfeat.runtime.verify.syntax import band_of, index_of

_VECTOR_LENGTH = 4
_COLUMNS = (*CARRIED.values(), DISTANCE, VECTORISATION, INTERCHANGE, TILING)


class Legality:
    def __init__(self, site: LoopSite, dependences: Dependences, catalogue: Catalogue) -> None:
        self.site, self.dependences, self.catalogue = site, dependences, catalogue
        self.result, self.sites = dependences.result, catalogue.sites
        self.sharings = dependences.sharings
        # A zero is tested with the verdict, and `false` claims nothing.
        self.claims = {c: int(cell) for c in _COLUMNS if (cell := dependences.row.get(c))}
        if (depth := int(dependences.row.get(DEPTH) or 0)) > 1:
            self.claims[DEPTH] = depth
        self._pairs: dict[str, set[Hashable]] = defaultdict(set)

    def judge(self, execution: Execution) -> None:
        if self.dependences.note(self.claims, execution):
            return
        for pair, distance in sorted(execution.carried.items()):
            source, sink = self.sites[pair[0]], self.sites[pair[1]]
            if not is_no_dependence(self.site.node, source, sink):
                if not self.sharings.removes(source, sink):
                    self._judge_remaining(source, sink, distance)
                if VECTORISATION in self.claims and distance < _VECTOR_LENGTH:
                    self._judge_vector(execution, pair, distance)
        band = band_of(self.site.node)
        depths = {VECTORISATION: 1, INTERCHANGE: 2, TILING: None, DEPTH: self.claims.get(DEPTH)}
        for column, depth in depths.items():
            if column in self.claims:
                self._judge_band(execution, column, band[:depth])

    def _judge_remaining(self, source: Reference, sink: Reference, distance: int) -> None:
        """A run may miss a pair or its nearest meeting, but can show no more and none nearer."""
        if distance < self.claims.get(DISTANCE, 0):
            self.dependences.refute(DISTANCE, source, sink, _at(source, sink, distance))
        kind = kind_of(source, sink)
        most, pair = self.claims.get(CARRIED[kind]), (source.span, sink.span)
        if most and pair not in self._pairs[kind] and self.dependences.counts(source, sink):
            self._pairs[kind].add(pair)
            if (count := len(self._pairs[kind])) > most:
                self.result.mismatches[CARRIED[kind]] = Mismatch(str(most), f"{count} such pairs")

    @cached_property
    def _positions(self) -> dict[ir.Node, list[Position]]:
        return positions_in(self.site.node)

    def _judge_vector(self, execution: Execution, pair: tuple[int, int], distance: int) -> None:
        source, sink = ends = [self.sites[site] for site in pair]
        sources, sinks = [
            [(position, end.is_write) for position in self._positions.get(end.node, ())]
            for end in ends
        ]
        if sources and sinks and max(sources) < min(sinks):
            return
        if self.sharings.removes(source, sink):
            # Only an element that stays in place can get a copy for each iteration.
            places = Counter(site for site, _, _ in execution.accesses)
            if all(
                places[site] <= len(own) or not own
                for site, own in zip(pair, (sources, sinks), strict=True)
            ):
                return
        if sources and sinks and min(sources) >= max(sinks):
            seen = f"{_at(source, sink, distance)}, against the order of the text"
            self.dependences.refute(VECTORISATION, source, sink, seen)
        else:
            reason = "the run does not show which call made a reference"
            self.result.not_checked.setdefault(VECTORISATION, reason)

    def _judge_band(self, execution: Execution, column: str, band: list[ir.Loop]) -> None:
        seen = disorder_of(execution)
        if not seen and not execution.left_early.isdisjoint(band):
            seen = "a jump out of an inner loop"
        if seen:
            self.result.mismatches.setdefault(column, Mismatch("true", seen))
        for carrier, inner, pair in execution.backwards:
            source, sink = self.sites[pair[0]], self.sites[pair[1]]
            if inner in band and not self._may_be_reversed(source, sink, carrier, band):
                seen = f"{described(source, sink)} that goes forwards in the loop of line "
                seen += (
                    f"{carrier.span.line} and back in the one inside it, of line {inner.span.line}"
                )
                self.dependences.refute(column, source, sink, seen)

    def _may_be_reversed(
        self, source: Reference, sink: Reference, carrier: ir.Loop, band: list[ir.Loop]
    ) -> bool:
        """The headers are written anew, reductions reordered, and temporaries made private."""
        place = getattr(source.node, "place", None)
        is_index = isinstance(place, ir.Named) and place.variable in map(index_of, band)
        if is_index or is_no_dependence(band[-1], source, sink):
            return True
        outer, innermost = map(self.catalogue.sharings.get, (carrier, band[-1]))
        if outer is None or innermost is None or "reduction" in outer.roles(source, sink):
            return True
        return kind_of(source, sink) != "flow" and "private" in innermost.roles(source, sink)


def _at(source: Reference, sink: Reference, distance: int) -> str:
    return f"{described(source, sink)} at a distance of {distance}"
