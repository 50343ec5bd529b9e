"""The cause of a loop's misses, and the cure where the analysis shows it to be legal."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.locality.strides import Stride, count_strides
from loopfeat.analysis.shape.nests import band, inner_loops
from loopfeat.analysis.transform.legality import can_permute
from loopfeat.features.loop import LoopFeatures
from loopfeat.inputs.sources import contained
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import outermost
from loopfeat.runtime.cachesim.counts import Tally, total
from loopfeat.runtime.cachesim.hardware.machine import Machine
from loopfeat.runtime.instrument.tokens import balanced
from loopfeat.runtime.program import ProgramUnderTest
from loopfeat.wording import listed

# A cause is worth naming if it has this many misses, and this share of the run's.
_FEWEST_MISSES, _LEAST_SHARE = 100, 0.05
# A sweep through doubles fetches 8 bytes a reference, and no order of the loops does better.
_STRIDING_BYTES = 10
# Rows that are a multiple of this many lines long can use only a fraction of the sets.
_ALIASING_LINES = 4


class Adviser:
    def __init__(self, program: ProgramUnderTest, machine: Machine, tallies: list[Tally]) -> None:
        self.program, self.machine, self.whole_run = program, machine, total(tallies)
        self.own: dict[LoopFeatures, list[Tally]] = defaultdict(list)
        for tally in tallies:
            if tally.loops:
                self.own[program.loops[tally.loops[-1]]].append(tally)

    def advice(self) -> dict[LoopFeatures, list[str]]:
        found: dict[LoopFeatures, list[str]] = defaultdict(list)
        for loop, tallies in self.own.items():
            with contained(loop.application):
                for outer, sentence in self._reordering(loop, tallies):
                    found[outer].append(sentence)
            found[loop] += [*self._false_sharing(tallies), *self._conflicts(tallies)]
        return {loop: found[loop] for loop in self.program.loops if found.get(loop)}

    def _matters(self, misses: int, level: int = 1) -> bool:
        return misses >= max(_FEWEST_MISSES, _LEAST_SHARE * self.whole_run[f"l{level}_misses"])

    def _false_sharing(self, tallies: list[Tally]) -> Iterator[str]:
        line = self.machine.levels[0].line
        for array, misses in _by_array(tallies, "false_sharing_misses").most_common():
            if not self._matters(misses):
                return
            # The other party may be in another loop.
            parties = [
                tally
                for others in self.own.values()
                for tally in others
                if tally["false_sharing_misses"] or tally["invalidations"]
            ]
            own = [tally for tally in parties if tally.array == array]
            fields = set(filter(None, map(_field, own)))
            is_scalar = all(isinstance(tally.subject, ir.Named) for tally in own)
            start = f"{misses:,} misses on `{array}` are false sharing"
            neighbours = {t.array for t in parties if _may_share_line(t, own, line)} - {array}
            if len(fields) > 1 and _differ_by_core(own):
                names = listed([f"`{name}`" for name in sorted(fields)])
                yield f"{start}: the fields {names} share a line; put {line} bytes between them"
            elif neighbours and (is_scalar or len({tally.core for tally in own}) == 1):
                names = listed([f"`{name}`" for name in sorted(neighbours)])
                yield f"{start}: it shares a line with {names}; align each to {line} bytes"
            elif is_scalar:
                yield f"{start}: give it a {line}-byte line of its own"
            elif not any(tally.address for tally in own):
                yield f"{misses:,} misses on memory with no name are false sharing"
            elif len({tally.core for tally in own if tally["writes"]}) < 2 and not any(
                tally["writes"] for tally in tallies if tally.array == array
            ):
                cure = f"keep what other threads write off its {line}-byte lines"
                yield f"{start}: it is only read here; {cure}"
            else:
                yield f"{start}: give each thread's part of it a {line}-byte line of its own"

    def _conflicts(self, tallies: list[Tally]) -> Iterator[str]:
        counts = total(tallies)
        for number, level in enumerate(self.machine.levels, 1):
            conflicts = counts[name := f"l{number}_conflict_misses"]
            if 2 * conflicts < counts[f"l{number}_misses"] or not self._matters(conflicts, number):
                continue
            ranked = _by_array(tallies, name).most_common()
            guilty = [array for array, misses in ranked if misses >= _LEAST_SHARE * conflicts]
            names = listed([f"`{array}`" for array, _ in ranked[: len(guilty) or 1]])
            cause = f"{conflicts:,} L{number} misses are conflicts for the same sets, in {names}"
            worst = max(tallies, key=lambda tally: tally[name])
            yield cause + self._padding(worst, level.line)
            return

    def _padding(self, tally: Tally, line: int) -> str:
        match tally.subject:
            case ir.Element(array=ir.Element() | ir.Pointee() as row) as place:
                row_bytes, element = types.size_of(row.type), types.size_of(place.type)
            case _:
                return ""
        if not row_bytes or not element or row_bytes % (_ALIASING_LINES * line):
            return ""
        cause = f": the rows of `{tally.array}` are {row_bytes:,} bytes apart"
        root = outermost(place)
        if not isinstance(root, ir.Named) or self._shows_layout(root.variable):
            return cause
        return f"{cause}; pad each by {max(1, line // element)} elements"

    def _shows_layout(self, variable: ir.Variable) -> bool:
        """Code that has a pointer into the array may count on where its rows lie."""
        statics = [v for each in self.program.translations for v in each.unit.statics]
        same = [v for v in statics if v.name == variable.name] if variable.outlives_call else []
        return any(each.address_taken for each in (variable, *same))

    def _reordering(
        self, inner: LoopFeatures, tallies: list[Tally]
    ) -> Iterator[tuple[LoopFeatures, str]]:
        frame, misses = inner.analysis.frame, sum(map(_avoidable, tallies))
        rate = _STRIDING_BYTES / self.machine.levels[0].line
        if not self._matters(misses) or inner_loops(frame):
            return
        outers = [outer for outer in self._bands_around(inner) if _can_reorder(outer)]
        if not outers:
            return
        striding = [t for t in tallies if _avoidable(t) >= rate * (t["reads"] + t["writes"])]
        is_striding = _jumps(frame) and 2 * sum(map(_avoidable, striding)) > misses
        best = min(outers, key=lambda outer: _jumps(outer.analysis.frame))
        cause = f"{misses:,} L1 misses in {inner.node.id}"
        if is_striding and _jumps(best.analysis.frame) < _jumps(frame):
            cure = f"interchange the loops, so that {best.node.id} is innermost"
            yield best, f"{cause} come from long strides; {cure}{_provided(best)}"
        elif is_striding and _strides(outers[0].analysis.frame)[Stride.UNIT]:
            cause += " come from long strides in either order"
            yield outers[0], f"{cause}; tile the nest{_provided(outers[0])}"
        elif outer := next((o for o in outers if 2 * _reread(o, tallies) > misses), None):
            cause += " are on data that each iteration here uses again"
            yield outer, f"{cause}; tile the nest{_provided(outer)}"

    def _bands_around(self, inner: LoopFeatures) -> list[LoopFeatures]:
        """The loops that it is perfectly nested in, from the inside out."""
        return [
            loop
            for loop in reversed(self.program.loops)
            if loop.function is inner.function
            and loop is not inner
            and band(loop.analysis.frame)[-1].node is inner.node
        ]


def _can_reorder(loop: LoopFeatures) -> bool:
    """A directive would come to mean something else on another loop."""
    frames = band(loop.analysis.frame)
    is_directed = any(pragma.family in ("omp", "acc") for f in frames for pragma in f.node.pragmas)
    return not is_directed and can_permute(loop.analysis, tuple(frames))


def _provided(loop: LoopFeatures) -> str:
    """What the proof of legality takes for granted."""
    own = loop.analysis
    verdicts = [own.program.analysis_of(own.info, frame).verdict for frame in band(own.frame)]
    # A sum that only the innermost loop carries keeps its order.
    verdicts[-1] = replace(verdicts[-1], reordered=[])
    # A serial loop lists no assumptions, though the proof makes them.
    assumed = dict.fromkeys(t for v in verdicts for t in replace(v, obstacles=[]).assumptions)
    return f" (assuming: {'; '.join(assumed)})" if assumed else ""


def _avoidable(tally: Tally) -> int:
    return tally["l1_capacity_misses"] + tally["l1_conflict_misses"]


def _jumps(frame: LoopFrame) -> int:
    strides = _strides(frame)
    return strides[Stride.CONSTANT] + strides[Stride.IRREGULAR]


def _reread(outer: LoopFeatures, tallies: list[Tally]) -> int:
    """The capacity misses of the references that this loop does not move."""
    frame = outer.analysis.frame
    if frame.index is None or not _strides(frame)[Stride.ZERO]:
        return 0
    return sum(
        tally["l1_capacity_misses"]
        for tally in tallies
        if isinstance(place := tally.subject, ir.Element | ir.Pointee)
        and frame.index.name not in [token.value for token in balanced(place.span).tokens]
    )


def _by_array(tallies: list[Tally], name: str) -> Counter[str]:
    found: Counter[str] = Counter()
    for tally in tallies:
        found[tally.array] += tally[name]
    return found


def _field(tally: Tally) -> str | None:
    place = tally.subject
    while isinstance(place, ir.Element):
        place = place.array
    return place.field.name if isinstance(place, ir.Member) else None


def _differ_by_core(tallies: list[Tally]) -> bool:
    """If several cores write the same fields, it is the elements that share a line."""
    written = defaultdict(set)
    for tally in tallies:
        if tally["writes"]:
            written[tally.core].add(_field(tally))
    return len(set(map(frozenset, written.values()))) == len(written)


def _may_share_line(tally: Tally, others: list[Tally], line: int) -> bool:
    return any(
        tally.address and other.address and tally.address // line == other.address // line
        for other in others
    )


def _strides(frame: LoopFrame) -> Counter[Stride]:
    return Counter(stride for stride, _ in count_strides(frame).elements())
