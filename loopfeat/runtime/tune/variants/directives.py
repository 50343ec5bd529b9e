"""The variants that are one directive before the loop."""

import re
from collections.abc import Iterator

from loopfeat.analysis.dependence.carried import least_distance
from loopfeat.analysis.shape.nests import inner_loops
from loopfeat.analysis.transform.canonical_loop import canonical_index, has_room
from loopfeat.analysis.transform.legality import VECTOR_LENGTH, can_vectorise
from loopfeat.features.advice import suggestion_for
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir.pragmas import Pragma
from loopfeat.runtime.tune.variants.variant import Variant

_FACTORS = (2, 4, 8)
_SCHEDULES = ("static", "static,1", "dynamic", "guided")
_SIMD_CLAUSES = ("private", "lastprivate", "linear", "reduction")


def unrollings(loop: LoopFeatures) -> Iterator[Variant]:
    """The compiler keeps the order of the iterations, so they need no proof."""
    if loop.node.test:
        for factor in _FACTORS:
            yield Variant(f"unroll({factor})", pragma=f"#pragma GCC unroll {factor}")


def simd(loop: LoopFeatures) -> Iterator[Variant]:
    analysis = loop.analysis
    if inner_loops(analysis.frame) or not can_vectorise(analysis):
        return
    if analysis.verdict.is_free:
        clauses = _clauses(loop)
        # A section of an array would be copied for each lane.
        if clauses is None or any(not c.startswith(_SIMD_CLAUSES) or "[" in c for c in clauses):
            return
    else:
        index = canonical_index(analysis)
        others = [sharing for sharing in analysis.verdict.sharings if sharing.variable is not index]
        is_far = not others and (least_distance(analysis) or 0) >= VECTOR_LENGTH
        if (
            not index
            or not is_far
            or not has_room(analysis, index)
            or analysis.verdict.assumed_apart
        ):
            return
        clauses = [f"safelen({VECTOR_LENGTH})"]
    pragma = " ".join(["#pragma omp simd", *clauses])
    yield Variant(
        "simd", pragma=pragma, flags=("-fopenmp-simd",), assumptions=tuple(loop.assumptions)
    )


def parallel(loop: LoopFeatures) -> Iterator[Variant]:
    if (clauses := _clauses(loop)) is not None:
        for schedule in _SCHEDULES:
            pragma = " ".join(["#pragma omp parallel for", *clauses, f"schedule({schedule})"])
            yield Variant(
                f"parallel({schedule})", None, pragma, ("-fopenmp",), tuple(loop.assumptions)
            )


def _clauses(loop: LoopFeatures) -> list[str] | None:
    """Those that `explain` offers, if they are all that the loop needs."""
    offer = suggestion_for(loop.answer)
    if (
        not offer
        or not offer.pragma
        or offer.changes
        or offer.protected
        or offer.doubts
        or offer.only_if
    ):
        return None
    clauses = Pragma(offer.pragma.removeprefix("#pragma ")).clauses
    return [re.sub(r",(?=\S)", ", ", c) for c in clauses if not c.startswith("schedule(")]
