"""Interchange and tiling of a perfect nest whose bounds are a box."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

from loopfeat.analysis.transform.canonical_loop import header_of
from loopfeat.analysis.transform.legality import permutable_band
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import types
from loopfeat.ir.walk import as_written
from loopfeat.runtime.patches import Stretch, UnwritableError, fresh_name
from loopfeat.runtime.tune.variants.headers import Header, words_of
from loopfeat.runtime.tune.variants.variant import Variant

TILE_SIZES = (16, 32, 64)
_DEEPEST_LISTED = 3


@dataclass(frozen=True, slots=True)
class Band:
    whole: Stretch
    headers: Sequence[Header]
    assumptions: tuple[str, ...]

    @staticmethod
    def of(loop: LoopFeatures) -> "Band | None":
        analysis, headers = loop.analysis, list[Header]()
        for frame in permutable_band(analysis):
            try:
                header = Header.of(analysis.program.analysis_of(analysis.info, frame))
            except UnwritableError:
                break
            if not header.reads_only_scalars or not all(
                are_independent(header, outer) for outer in headers
            ):
                break
            if headers and not _has_only_braces(headers[-1].stretch, header.stretch):
                break
            headers.append(header)
        if len(headers) < 2:
            return None
        return Band(Stretch.of(loop.node.span), headers, assumptions_of(headers))

    @property
    def orders(self) -> list[tuple[int, ...]]:
        """The order as written comes first. Of a deep nest, only which loop is innermost varies."""
        places = range(len(self.headers))
        if len(places) <= _DEEPEST_LISTED:
            return list(permutations(places))
        return [(*[p for p in places if p != last], last) for last in reversed(places)]

    def interchanged(self, order: Sequence[int]) -> Variant:
        text = self._with([self.headers[place].text for place in order])
        return Variant(f"interchange({self._names(order)})", text, assumptions=self.assumptions)

    def tiled(self, sizes: Sequence[int], order: Sequence[int]) -> Variant:
        """Both the tiles and the points within one go in this order."""
        file, source = self.whole.file, self.headers[0].loop.node.span.source
        taken = {w.text for line in file.words.values() for w in line} | {
            t.value for t in source.tokens
        }
        outer, inner = zip(*[_tiled(self.headers[p], sizes[p], taken) for p in order], strict=True)
        name = ",".join(f"{self.headers[place].index.name}={sizes[place]}" for place in order)
        text = f"\n{self.whole.margin}".join([*outer, self._with(inner)])
        return Variant(f"tile({name})", text, assumptions=self.assumptions)

    def _names(self, order: Sequence[int]) -> str:
        return ",".join(self.headers[place].index.name for place in order)

    def _with(self, headers: Sequence[str]) -> str:
        text = self.whole.file.text
        stretches = [
            *[header.stretch for header in self.headers],
            self.whole._replace(start=self.whole.end),
        ]
        gaps = [text[first.end : second.start] for first, second in pairwise(stretches)]
        return "".join(header + gap for header, gap in zip(headers, gaps, strict=True))


def interchanges(loop: LoopFeatures) -> Iterator[Variant]:
    """The orders that leave this loop outermost are those of the next one."""
    if band := Band.of(loop):
        yield from [band.interchanged(order) for order in band.orders if order[0]]


def tilings(loop: LoopFeatures) -> Iterator[Variant]:
    if band := Band.of(loop):
        yield from [band.tiled([size] * len(band.headers), band.orders[0]) for size in TILE_SIZES]


def are_independent(one: Header, other: Header) -> bool:
    return one.index.name not in other.names and other.index.name not in one.names


def assumptions_of(headers: Sequence[Header]) -> tuple[str, ...]:
    verdicts = [header.loop.verdict for header in headers]
    apart = [f"no overlap: {one}, {other}" for v in verdicts for one, other in v.assumed_apart]
    # A sum keeps its order unless two of the loops carry it.
    reordered = [name for verdict in verdicts for name in verdict.reordered]
    twice = [
        f"reordered floating-point reduction: {n}" for n in reordered if reordered.count(n) > 1
    ]
    return tuple(dict.fromkeys([*apart, *twice]))


def _has_only_braces(outer: Stretch, inner: Stretch) -> bool:
    return all(
        word.text == "{" for word in words_of(outer._replace(start=outer.end, end=inner.start))
    )


def _tiled(header: Header, size: int, taken: set[str]) -> tuple[str, str]:
    """The loop over the tiles, and the loop within one."""
    first, start, relation, bound, step = header.parts()
    frame, name, type_ = header.loop.frame, header.index.name, header.index.type
    is_up_by_one = frame.index and frame.index.step.as_int == 1 and relation in ("<", "<=")
    if not is_up_by_one or not isinstance(type_, types.IntType):
        raise UnwritableError
    begin, _, limit = header_of(header.loop.node, header.index)
    # The last tile's end may lie beyond the index's own type.
    wide = (
        "long"
        if types.LONG.holds(type_) and types.converts_exactly(limit.type, types.LONG)
        else type_.name
    )
    if not types.converts_exactly(as_written(begin).type, type_):
        start = f"({type_.name})({start})"
    tile = fresh_name(f"{name}_tile", taken)
    taken.add(tile)
    end = f"{tile} + {size if relation == '<' else size - 1}"
    return (
        f"for ({wide} {tile} = {start}; {tile} {relation} {bound}; {tile} += {size})",
        f"for ({first} = {tile}; {name} {relation} ({end} < {bound} ? {end} : {bound}); {step})",
    )
