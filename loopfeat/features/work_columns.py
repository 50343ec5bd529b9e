"""The columns on the kinds of work that a loop does."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from loopfeat.features.columns import CERTAINTIES, Cell, Column, Kind, count_column, quotient_column

if TYPE_CHECKING:
    from loopfeat.analysis.sizes.size import Size
    from loopfeat.features.loop import LoopFeatures


def _known(size: Size | None) -> Size | None:
    return None if size is None or size.certainty == "unknown" else size


def _degree(loop: LoopFeatures) -> Cell:
    from loopfeat.features.quantities import as_number

    degree = loop.analysis.growth.degree
    return None if degree is None else as_number(degree)


def _written_certainty(loop: LoopFeatures) -> Cell:
    return "unknown" if None in loop.written.values() else "exact"


def _executed_certainty(loop: LoopFeatures) -> str:
    sizes = [loop.executed(name) for name in loop.written]
    certainties = [size.certainty.value if size else "unknown" for size in sizes]
    return max(certainties, key=CERTAINTIES.index)


def _mean_certainty(loop: LoopFeatures) -> Cell:
    from loopfeat.features.quantities import mean_of

    mean = mean_of(loop, lambda call: call.executed("instructions"), idle="same formula")
    return "unknown" if mean and not mean.is_certain else _executed_certainty(loop)


def _counts_certainty() -> Column:
    name = "counts_certainty"
    meaning = "Whether the counts are `exact`, or one is an `upper_bound`, or `unknown`."
    written = Column(name, Kind.TEXT, meaning, _written_certainty, choices=CERTAINTIES)
    executed = replace(written, compute=_executed_certainty, numeric=_mean_certainty)
    return replace(written, executed=executed)


WORK: tuple[Column, ...] = (
    count_column("no_flops", "Floating-point `+`, `-`, `*` and `/`.", "flops"),
    quotient_column(
        "arithmetic_intensity",
        "The flops that one execution runs, with visible callees, over `data_size`.",
        lambda loop: _known(loop.executed.flops_with_callees),
        lambda loop: _known(loop.data_size),
    ),
    count_column("no_divisions", "`/`, `%`, `/=` and `%=`.", "divisions"),
    count_column("no_comparisons", "`<`, `<=`, `>`, `>=`, `==` and `!=`.", "comparisons"),
    count_column("no_branches", "Loop tests, `if`, `switch` and `?:`.", "branches"),
    count_column(
        "no_math_calls",
        "Calls of library functions that compute on floating-point values.",
        "math_calls",
    ),
    count_column("no_other_calls", "All other calls.", "other_calls"),
    Column(
        "bigo_degree",
        Kind.NUMBER,
        "The highest total degree of a term of `bigo_notation`.",
        _degree,
        may_be_empty=True,
    ),
    _counts_certainty(),
)
