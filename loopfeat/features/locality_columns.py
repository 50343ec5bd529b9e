"""The columns on how a loop moves through memory. docs/columns-memory.md defines them."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from loopfeat.features.columns import Cell, Column, Kind, certainty_column, size_column

if TYPE_CHECKING:
    from loopfeat.analysis.locality.memory import MemoryUse
    from loopfeat.analysis.program import LoopAnalysis
    from loopfeat.analysis.sizes.size import Size
    from loopfeat.features.loop import LoopFeatures


# A row's columns are computed one after another, so the last loop is all that is worth keeping.
@lru_cache(maxsize=1)
def _memory(analysis: LoopAnalysis) -> MemoryUse:
    from loopfeat.analysis.locality.memory import MemoryUse

    return MemoryUse(analysis)


def _references(stride: str, meaning: str) -> Column:
    def compute(loop: LoopFeatures) -> Cell:
        from loopfeat.analysis.locality.strides import Stride

        if loop.analysis.counts.has_unreadable:
            return None
        return _memory(loop.analysis).strides[Stride[stride.upper()]]

    name = f"no_{stride}_stride_references"
    return Column(name, Kind.COUNT, f"Loads and stores {meaning}.", compute, may_be_empty=True)


def _size(name: str, meaning: str, pick: Callable[[MemoryUse], Size]) -> tuple[Column, Column]:
    def size(loop: LoopFeatures) -> Size:
        return pick(_memory(loop.analysis))

    return size_column(name, meaning, size), certainty_column(name, size)


def _distance_certainty(loop: LoopFeatures) -> Cell:
    distance = _memory(loop.analysis).reuse_distance
    return distance.certainty.value if distance else None


LOCALITY: tuple[Column, ...] = (
    _references("zero", "whose address stays the same from one iteration to the next"),
    _references("unit", "that move by one element, up or down"),
    _references("constant", "that move by any other distance that the loop does not change"),
    _references("irregular", "that are indirect, not affine, or not understood"),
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
        lambda loop: _memory(loop.analysis).reuse.is_carried,
        may_be_empty=True,
    ),
    size_column(
        "reuse_distance_bytes",
        "Distinct bytes that the iterations from one use of an element to the nearest reuse touch.",
        lambda loop: _memory(loop.analysis).reuse_distance,
        may_be_empty=True,
    ),
    Column(
        "reuse_distance_bytes_certainty",
        Kind.TEXT,
        "Whether `reuse_distance_bytes` is `exact`, an `upper_bound`, or `unknown`.",
        _distance_certainty,
        may_be_empty=True,
        choices=("exact", "upper_bound", "unknown"),
    ),
)
