"""Sizes as cells: a number or a formula, or under `--numeric` a number or nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import gcd
from operator import and_
from typing import TYPE_CHECKING

from loopfeat.analysis.program import LoopAnalysis
from loopfeat.analysis.sizes.means import Idle, Mean
from loopfeat.analysis.sizes.size import Size
from loopfeat.polyhedra.terms import ONE, ZERO, Poly, Rational

if TYPE_CHECKING:
    from loopfeat.features.loop import LoopFeatures

_Pick = Callable[[LoopAnalysis], Size | None]


def as_number(value: Rational) -> int | float | None:
    """None for a fraction that is too large for a float."""
    if value.denominator == 1:
        return value.numerator
    try:
        return float(value)
    except OverflowError:
        return None


def as_cell(value: Poly) -> int | float | str | None:
    if value.is_constant:
        return as_number(value.offset)
    from loopfeat.formulas.text import to_text

    return to_text(value)


def quotient_of(loop: LoopFeatures, work: _Pick, per: _Pick) -> int | float | str | None:
    terms = _quotient(loop, work, per)
    if terms is None:
        return None
    top, bottom = terms
    return as_cell(top) if bottom == ONE else f"{_bracketed(top)}/{_bracketed(bottom)}"


def quotient_of_means(loop: LoopFeatures, work: _Pick, per: _Pick) -> int | float | None:
    analyses = [call.analysis for call in loop.in_each_call] or [loop.analysis]
    sizes = [pick(analysis) for analysis in analyses for pick in (work, per)]
    if not any(size and size.value.depth for size in sizes):
        terms = _quotient(loop, work, per)
        is_number = terms is not None and terms[0].is_constant and terms[1] == ONE
        return as_number(terms[0].offset) if terms and is_number else None
    calls = loop.in_each_call or [loop]
    top = _pooled([(call, work(call.analysis)) for call in calls], idle="same formula")
    bottom = _pooled([(call, per(call.analysis)) for call in calls], idle="zero")
    if not (top and bottom and bottom.value):
        return None
    return as_number(Fraction(top.value) / bottom.value)


def _quotient(loop: LoopFeatures, work: _Pick, per: _Pick) -> tuple[Poly, Poly] | None:
    """Both terms come from the whole run, or else both from the loop's own function."""
    run = loop.run
    top, bottom = [run.in_every_call(loop.analysis, p) if run else None for p in (work, per)]
    if top is None or bottom is None:
        bottom = per(loop.analysis)
        top = work(loop.analysis) if bottom else None
    if top is None or bottom is None or bottom.value == ZERO:
        return None
    numerator, divisor = _in_lowest_terms(top.value, bottom.value)
    lead = divisor.terms[max(divisor.terms, key=lambda monomial: (len(monomial), monomial))]
    whole, remainder = (numerator * lead).divide(divisor)
    return (whole / lead, ONE) if remainder == ZERO else (numerator, divisor)


def _bracketed(value: Poly) -> str:
    text = str(as_cell(value))
    return text if text.isidentifier() or text.isdigit() else f"({text})"


def _in_lowest_terms(top: Poly, bottom: Poly) -> tuple[Poly, Poly]:
    """With whole coefficients, and without the factor that all the terms share."""
    scale = top.denominator * bottom.denominator
    top, bottom = top * scale, bottom * scale
    terms = [*top.terms.items(), *bottom.terms.items()]
    shared = reduce(and_, [Counter(monomial) for monomial, _ in terms])
    factor = Poly({tuple(sorted(shared.elements())): gcd(*[int(c) for _, c in terms])})
    return (top, bottom) if factor == ONE else (top.divide(factor)[0], bottom.divide(factor)[0])


def mean_of(
    loop: LoopFeatures, pick: Callable[[LoopFeatures], Size | None], idle: Idle = "zero"
) -> Mean | None:
    """Over the executions in one call; with `--whole-program`, over those in the whole run."""
    calls = [(call, pick(call)) for call in loop.in_each_call]
    if not any(size and size.value.depth for _, size in calls):
        calls = [(loop, pick(loop))]
    return _pooled(calls, idle)


def _pooled(calls: list[tuple[LoopFeatures, Size | None]], idle: Idle) -> Mean | None:
    if len(calls) == 1:
        ((call, size),) = calls
        return call.analysis.means.of(size.value, idle) if size else None
    total, executions, is_certain = Fraction(0), Fraction(0), True
    for call, size in calls:
        means = call.analysis.means
        if (weight := means.weight(idle)) is None:
            return None
        if weight.value:
            if size is None or (mean := means.of(size.value, idle)) is None:
                return None
            total += mean.value * weight.value
            executions += weight.value
            is_certain &= weight.is_certain
    return Mean(total / executions, is_certain) if executions else None
