"""One thing that is wrong with a loop's directive."""

from loopfeat.check.rules import Rule
from loopfeat.declaring import frozen_value
from loopfeat.features.explanation import ExplainedObstacle, mark
from loopfeat.ir.source import Span

EVERY_THREAD = "every-thread"


@frozen_value
class Fault:
    """One with no rule may be meant, and is told only if the loop was free of it before."""

    rule: Rule | None
    obstacle: ExplainedObstacle


def fault(rule: Rule | None, kind: str, message: str, remedy: str, *spans: Span) -> Fault:
    marks = [mark(span) for span in dict.fromkeys(spans)]
    return Fault(rule, ExplainedObstacle(kind, True, False, message, marks, None, None, remedy))
