"""The columns on how a loop moves through memory. docs/columns-memory.md defines them."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from loopfeat.features.columns import Cell, Column, Kind, certainty_column, size_column

if TYPE_CHECKING:
    from loopfeat.analysis.locality.memory import MemoryUse
    from loopfeat.analysis.program import LoopAnalysis, Program
    from loopfeat.analysis.sizes.size import Size
    from loopfeat.features.loop import LoopFeatures
    from loopfeat.ir import nodes as ir


# A row's columns are computed one after another, so only the last loop is worth keeping.
@lru_cache(maxsize=1)
def _uses_of(_program: Program, _node: ir.Loop) -> dict[LoopAnalysis, MemoryUse]:
    return {}


def _memory(analysis: LoopAnalysis) -> MemoryUse:
    uses = _uses_of(analysis.program, analysis.node)
    if analysis not in uses:
        from loopfeat.analysis.locality.memory import MemoryUse

        uses[analysis] = MemoryUse(analysis)
    return uses[analysis]


def _in_every_call(loop: LoopFeatures, pick: Callable[[MemoryUse], Size | None]) -> Size | None:
    if loop.run is None:
        return None
    return loop.run.in_every_call(loop.analysis, lambda call: pick(_memory(call)))


STRIDES = {
    "zero": "whose address stays the same from one iteration to the next",
    "unit": "that move by one element, up or down",
    "constant": "that move by any other distance that the loop does not change",
    "irregular": "that are indirect, not affine, or not understood",
}
_SIDES = {"references": (False, True), "loads": (False,), "stores": (True,)}


def stride_column(stride: str, side: str) -> Column:
    def compute(loop: LoopFeatures) -> Cell:
        from loopfeat.analysis.locality.strides import Stride

        if loop.analysis.counts.has_unreadable:
            return None
        counts = _memory(loop.analysis).strides
        return sum(counts[Stride[stride.upper()], is_store] for is_store in _SIDES[side])

    meaning = f"{side.replace('references', 'loads and stores').capitalize()} {STRIDES[stride]}."
    return Column(f"no_{stride}_stride_{side}", Kind.COUNT, meaning, compute, may_be_empty=True)


def _size(name: str, meaning: str, pick: Callable[[MemoryUse], Size]) -> tuple[Column, Column]:
    def size(loop: LoopFeatures) -> Size:
        return _in_every_call(loop, pick) or pick(_memory(loop.analysis))

    return size_column(name, meaning, size), certainty_column(name, size)


def _has_reuse(loop: LoopFeatures) -> bool | None:
    calls = [call.analysis for call in loop.in_each_call]
    running = [call for call in calls if call.total_iterations.value.terms]
    answers = {_memory(call).reuse.is_carried for call in running or [loop.analysis]}
    return True if True in answers else None if None in answers else False


def _distance(loop: LoopFeatures) -> Size | None:
    if not _has_reuse(loop):
        return None
    agreed = _in_every_call(loop, lambda use: use.distance_or_zero)
    return agreed or _memory(loop.analysis).reuse_distance


LOCALITY: tuple[Column, ...] = (
    *[stride_column(stride, "references") for stride in STRIDES],
    Column(
        "no_arrays",
        Kind.COUNT,
        "Arrays and other objects that the loop loads or stores, with visible callees.",
        lambda loop: _memory(loop.analysis).arrays,
        may_be_empty=True,
    ),
    *_size("bytes_read", "Distinct bytes that one execution loads.", lambda use: use.bytes_read),
    *_size(
        "bytes_written", "Distinct bytes that one execution stores.", lambda use: use.bytes_written
    ),
    *_size(
        "cache_lines",
        "Distinct 64-byte lines that one execution touches, if each array starts on a line.",
        lambda use: use.cache_lines,
    ),
    Column(
        "temporal_reuse",
        Kind.TRUTH,
        "Whether two different iterations touch the same element.",
        _has_reuse,
        may_be_empty=True,
    ),
    size_column(
        "reuse_distance_bytes",
        "Distinct bytes that the iterations from one use of an element to the nearest reuse touch.",
        _distance,
        may_be_empty=True,
    ),
    certainty_column("reuse_distance_bytes", _distance, may_be_empty=True),
)
