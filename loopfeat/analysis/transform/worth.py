"""Which loop of a nest is the one to share out among threads."""

from collections.abc import Callable

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.transform.parallelise import Suggestion

# Fewer iterations leave threads idle, and fewer steps in all take less time than to wake them.
_FEWEST_ITERATIONS, _FEWEST_STEPS = 4, 256

SuggestionFor = Callable[[LoopFrame], Suggestion | None]


def why_not_worth(frame: LoopFrame, suggestion_for: SuggestionFor) -> str | None:
    """None for the outermost loop of its function that has enough work, and no costly lock."""
    if own := _own_reason(frame, suggestion_for):
        return own
    for outer in frame.chain[:-1]:
        found = suggestion_for(outer)
        if found and found.pragma and not found.doubts and not _own_reason(outer, suggestion_for):
            return f"the loop around it, {outer.node.id}, is the one to share out"
    return None


def _own_reason(frame: LoopFrame, suggestion_for: SuggestionFor) -> str | None:
    count = frame.trips.count.as_int if frame.trips.count else None
    if count is not None and count < _FEWEST_ITERATIONS:
        return f"it has only {max(count, 0)} iteration{'s' * (count != 1)}"
    if (steps := _steps(frame)) is not None and steps < _FEWEST_STEPS:
        return f"its {steps} steps take less time than starting the threads"
    suggestion = suggestion_for(frame)
    if suggestion and (name := suggestion.contended):
        return (
            f"the threads would queue to update `{name}`, which is slower than one thread; "
            "give each its own copy, and combine the copies after the loop"
        )
    return None


def _steps(frame: LoopFrame) -> int | None:
    """How often its innermost bodies run, if that is a constant and they hide no work."""
    count = frame.trips.count.as_int if frame.trips.count else None
    inner = [_steps(child) for child in frame.children]
    if count is None or None in inner or frame.hidden_work or frame.has_unseen_accesses:
        return None
    return count * max(1, sum(filter(None, inner)))
