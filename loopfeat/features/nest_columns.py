"""The columns on a loop's nest, its dependences and what may be done to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from loopfeat.features.columns import Cell, Column, Kind

if TYPE_CHECKING:
    from loopfeat.features.loop import LoopFeatures


def _height(loop: LoopFeatures) -> int | None:
    """Text that could not be read may hold loops."""
    from loopfeat.analysis.shape.nests import height

    return None if loop.counts.has_unreadable else height(loop.analysis.frame)


def _is_innermost(loop: LoopFeatures) -> Cell:
    height = _height(loop)
    return None if height is None else height == 1


def _is_perfect(loop: LoopFeatures) -> Cell:
    from loopfeat.analysis.shape.nests import is_perfect

    return None if loop.counts.has_unreadable else is_perfect(loop.analysis.frame)


def _carried(kind: str, pair: str) -> Column:
    def compute(loop: LoopFeatures) -> Cell:
        from loopfeat.analysis.dependence.carried import count_by_kind

        counts = count_by_kind(loop.analysis)
        return None if counts is None else counts[kind]

    meaning = f"Pairs of references where {pair} in a later iteration."
    return Column(f"no_carried_{kind}_dependences", Kind.COUNT, meaning, compute, may_be_empty=True)


def _least_distance(loop: LoopFeatures) -> Cell:
    from loopfeat.analysis.dependence.carried import least_distance

    return least_distance(loop.analysis)


def _can_permute(loop: LoopFeatures, most_loops: int | None = None) -> Cell:
    from loopfeat.analysis.shape.nests import band
    from loopfeat.analysis.transform.legality import can_permute

    frames = tuple(band(loop.analysis.frame)[:most_loops])
    return can_permute(loop.analysis, frames) if len(frames) > 1 else None


def _can_vectorise(loop: LoopFeatures) -> Cell:
    from loopfeat.analysis.shape.nests import inner_loops
    from loopfeat.analysis.transform.legality import can_vectorise

    return None if inner_loops(loop.analysis.frame) else can_vectorise(loop.analysis)


def _openmp_label(loop: LoopFeatures) -> Cell:
    from loopfeat.analysis.shape.openmp_labels import label_of

    return label_of(loop.analysis.frame, loop.function) or None


def _hash(loop: LoopFeatures) -> Cell:
    from loopfeat.analysis.shape.loop_hash import fingerprint

    return fingerprint(loop.node)


NEST: tuple[Column, ...] = (
    Column(
        "nest_height",
        Kind.COUNT,
        "1 for an innermost loop; each level of loops written inside it adds 1.",
        _height,
        may_be_empty=True,
    ),
    Column(
        "is_innermost",
        Kind.TRUTH,
        "Whether no loop is written inside it.",
        _is_innermost,
        may_be_empty=True,
    ),
    Column(
        "is_perfectly_nested",
        Kind.TRUTH,
        "Whether each loop of its nest, but the innermost, has one loop as its whole body.",
        _is_perfect,
        may_be_empty=True,
    ),
    _carried("flow", "what one writes, the other may read"),
    _carried("anti", "what one reads, the other may overwrite"),
    _carried("output", "what one writes, the other may overwrite"),
    Column(
        "min_dependence_distance",
        Kind.COUNT,
        "The fewest iterations between the two ends of one of these dependences.",
        _least_distance,
        may_be_empty=True,
    ),
    Column(
        "interchange_legal",
        Kind.TRUTH,
        "Whether it is proven that the loop can change places with the loop that is its body.",
        lambda loop: _can_permute(loop, most_loops=2),
        may_be_empty=True,
    ),
    Column(
        "tiling_legal",
        Kind.TRUTH,
        "Whether it is proven that the perfectly nested loops that start here can be tiled.",
        _can_permute,
        may_be_empty=True,
    ),
    Column(
        "vectorisation_legal",
        Kind.TRUTH,
        "Whether it is proven that an innermost loop can run four iterations at a time.",
        _can_vectorise,
        may_be_empty=True,
    ),
    Column(
        "openmp_label",
        Kind.TEXT,
        "The OpenMP loop directive that the source puts on it, in one spelling.",
        _openmp_label,
        may_be_empty=True,
    ),
    Column(
        "loop_hash",
        Kind.TEXT,
        "A digest that is the same for loops that differ only in names, layout and spelling.",
        _hash,
    ),
    Column(
        "parallel_if",
        Kind.TEXT,
        "A condition under which the iterations are independent: C, or a sentence about the data.",
        lambda loop: loop.parallel_if,
        may_be_empty=True,
    ),
)
