"""loopfeat's verdicts beside the oracle's."""

from loopfeat.settings import Settings

from ..trials import Result, answers
from .case import PREAMBLE
from .generator import generate
from .oracle import are_order_free

LOOPS_PER_FILE = 25


def batches(loops):
    return [range(loops)[at : at + LOOPS_PER_FILE] for at in range(0, loops, LOOPS_PER_FILE)]


def _claim(loop):
    """Asking for the verdict alone skips the sizes, which take most of a whole row's time."""
    is_outermost = loop.analysis.frame.parent is None
    return {loop.function.name: loop.analysis.verdict.is_free} if is_outermost else {}


def _claims(cases):
    source = PREAMBLE + "".join(case.source() for case in cases)
    settings = Settings(functions=tuple(case.function for case in cases))
    found = answers(source, settings, _claim)
    # Loops that set the scene stand before the one on trial, so the last claim is the one kept.
    return {function: is_free for claim in found for function, is_free in claim.items()}


def run_batch(seed, numbers):
    cases = [generate(seed, number) for number in numbers]
    claims = _claims(cases)
    return [
        Result(case.number, PREAMBLE + case.source(), claims[case.function], is_order_free)
        for case, is_order_free in zip(cases, are_order_free(cases), strict=True)
    ]
