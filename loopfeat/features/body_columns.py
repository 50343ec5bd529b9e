"""The columns that tell loops with the same counts apart. docs/columns-body.md defines them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from loopfeat.features.columns import Cell, Column, Kind
from loopfeat.features.locality_columns import STRIDES, stride_column

if TYPE_CHECKING:
    from loopfeat.features.loop import LoopFeatures

_REDUCTIONS = {
    **{"+": "sum", "*": "product", "min": "extreme", "max": "extreme", "position": "position"},
    **{"&": "bitwise", "|": "bitwise", "^": "bitwise", "&&": "logical", "||": "logical"},
    "flag": "flag",
}
_IDIOMS = ("copy", "fill", "dot_product", "stencil", "gather", "scatter", "search", "other")


def _column(
    name: str,
    kind: Kind,
    meaning: str,
    compute: Callable[[LoopFeatures], Cell],
    choices: tuple[str, ...] = (),
) -> Column:
    """It is empty for a loop with text that could not be read."""
    return Column(
        name,
        kind,
        meaning,
        lambda loop: None if loop.counts.has_unreadable else compute(loop),
        may_be_empty=True,
        choices=choices,
    )


def _alias_checks(loop: LoopFeatures) -> Cell:
    from loopfeat.analysis.library import SideEffect

    effects = {site.side_effect for site in loop.analysis.frame.effect_sites}
    is_blind = SideEffect.UNKNOWN_CALL in effects or loop.analysis.frame.has_unseen_accesses
    return None if is_blind else loop.analysis.verdict.pairs_not_apart


def _reduction_kind(loop: LoopFeatures) -> Cell:
    kinds = {_REDUCTIONS[s.operator] for s in loop.verdict.sharings if s.role == "reduction"}
    if not kinds:
        return "none" if loop.verdict.is_free else None
    return kinds.pop() if len(kinds) == 1 else "mixed"


def _idiom(loop: LoopFeatures) -> Cell:
    from loopfeat.analysis.locality.idioms import idiom_of
    from loopfeat.analysis.shape.nests import inner_loops

    return None if inner_loops(loop.analysis.frame) else idiom_of(loop.analysis)


def _conditional_stores(loop: LoopFeatures) -> Cell:
    from loopfeat.analysis.shape.nests import conditional_stores

    return conditional_stores(loop.node)


def _tileable_depth(loop: LoopFeatures) -> Cell:
    from loopfeat.analysis.transform.legality import permutable_band

    return len(permutable_band(loop.analysis))


BODY: tuple[Column, ...] = (
    *[stride_column(stride, side) for side in ("loads", "stores") for stride in STRIDES],
    _column(
        "no_alias_checks",
        Kind.COUNT,
        "Pairs of objects, one of them written, that are not proven to lie apart.",
        _alias_checks,
    ),
    _column(
        "reduction_kind",
        Kind.TEXT,
        "What its proven reductions compute.",
        _reduction_kind,
        ("none", *dict.fromkeys(_REDUCTIONS.values()), "mixed"),
    ),
    _column("idiom", Kind.TEXT, "The pattern of an innermost loop.", _idiom, _IDIOMS),
    _column(
        "no_conditional_stores",
        Kind.COUNT,
        "Stores in an arm of a branch in its body.",
        _conditional_stores,
    ),
    _column(
        "no_early_exits",
        Kind.COUNT,
        "Its `break`, `return` and `goto` statements that leave it.",
        lambda loop: len(loop.analysis.program.facts.jumps_out(loop.node)),
    ),
    _column(
        "tileable_depth",
        Kind.COUNT,
        "How many perfectly nested loops, from it inwards, are proven to tile together; 1 if no "
        "two.",
        _tileable_depth,
    ),
    Column(
        "end_line", Kind.COUNT, "The line on which it ends.", lambda loop: loop.node.span.end.line
    ),
)

REMARKS = (
    Column(
        "vectorised",
        Kind.TRUTH,
        "Whether the compiler says that it vectorised the loop.",
        lambda loop: loop.remark[0] if loop.remark else None,
        may_be_empty=True,
    ),
    Column(
        "vectorisation_remark",
        Kind.TEXT,
        "How it did, or why it did not.",
        lambda loop: loop.remark[1] if loop.remark else None,
        may_be_empty=True,
    ),
)
