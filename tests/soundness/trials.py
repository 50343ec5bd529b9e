"""What the checks have in common that judge a verdict by a program's result, without `verify`."""

from dataclasses import dataclass

from loopfeat.driver.options import Listener
from loopfeat.driver.run import Run
from loopfeat.inputs.discovery import Input


@dataclass(frozen=True)
class Result:
    number: int
    source: str
    is_claimed_free: bool
    is_order_free: bool

    @property
    def is_wrong(self):
        return self.is_claimed_free and not self.is_order_free


def _fail(failure):
    raise RuntimeError(failure.message)


def answers(source, settings, question):
    """One for each loop."""
    inputs = [Input("generated.c", data=source.encode())]
    return [
        answer for _, answer in Run(inputs, settings, question, listener=Listener(print, _fail))
    ]
