"""loopfeat's verdicts beside the oracle's."""

from dataclasses import dataclass

from loopfeat.driver.options import Listener
from loopfeat.driver.run import Run
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

from .case import PREAMBLE, Case
from .generator import generate
from .oracle import are_order_free

LOOPS_PER_FILE = 25


@dataclass(frozen=True)
class Result:
    case: Case
    is_claimed_free: bool
    is_order_free: bool

    @property
    def is_wrong(self):
        return self.is_claimed_free and not self.is_order_free


def batches(loops):
    return [range(loops)[at : at + LOOPS_PER_FILE] for at in range(0, loops, LOOPS_PER_FILE)]


def _claim(loop):
    """Asking for the verdict alone skips the sizes, which take most of a whole row's time."""
    is_outermost = loop.analysis.frame.parent is None
    return {loop.function.name: loop.analysis.verdict.is_free} if is_outermost else {}


def _fail(failure):
    raise RuntimeError(failure.message)


def _claims(cases):
    source = PREAMBLE + "".join(case.source() for case in cases)
    settings = Settings(functions=tuple(case.function for case in cases))
    inputs = [Input("generated.c", data=source.encode())]
    found = Run(inputs, settings, _claim, listener=Listener(print, _fail))
    # Loops that set the scene stand before the one on trial, so the last claim is the one kept.
    return {function: is_free for _, claim in found for function, is_free in claim.items()}


def run_batch(seed, numbers):
    cases = [generate(seed, number) for number in numbers]
    claims = _claims(cases)
    return [
        Result(case, claims[case.function], is_order_free)
        for case, is_order_free in zip(cases, are_order_free(cases), strict=True)
    ]
