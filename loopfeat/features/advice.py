"""What to do about a loop: its pragma, the changes that it needs, and whether it pays."""

from functools import lru_cache

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.conditions.answer import Answer, is_open_to_word
from loopfeat.analysis.transform.parallelise import Suggestion, directive_for
from loopfeat.analysis.transform.worth import why_not_worth
from loopfeat.features.loop import LoopFeatures, answer_of


def suggestion_for(answer: Answer) -> Suggestion | None:
    """A test of the condition comes ahead of any atomic update."""
    condition = answer.condition
    if condition and not (condition.facts and answer.verdict.is_free):
        may_overlap = any(obstacle.kind == "overlap" for obstacle in answer.verdict.obstacles)
        return directive_for(condition.loop, condition, may_overlap)
    return directive_for(answer.loop) if answer.verdict.is_free else None


def not_worth(loop: LoopFeatures) -> str | None:
    return why_not_worth(loop.analysis.frame, lambda frame: _suggestion(_beside(loop, frame)))


def next_step(loop: LoopFeatures) -> str | None:
    """For a loop that is not dependence-free, and has no condition that a program can test."""
    verdict, condition = loop.verdict, loop.answer.condition
    if condition and condition.facts and not verdict.is_free:
        stated = condition.text.removeprefix("provided ")
        return f"if that is so, write `// loopfeat: assume {stated}` above the loop"
    if condition or verdict.is_free:
        return None
    if not all(map(is_open_to_word, verdict.obstacles)):
        return _other_level(loop)
    return (
        f"test it on a run with `loopfeat verify --loop '{loop.node.id}'`; if you know that its "
        "iterations are independent, write `// loopfeat: independent` above it"
    )


def _other_level(loop: LoopFeatures) -> str | None:
    frame = loop.analysis.frame
    for other in (*frame.chain[:-1], *[inner for inner in frame.nest()[1:] if not inner.calls]):
        is_free = _beside(loop, other).verdict.is_free
        if is_free and not why_not_worth(other, lambda each: _suggestion(_beside(loop, each))):
            where = "around" if other.depth < frame.depth else "inside"
            return f"share out {other.node.id}, the parallel loop {where} it"
    return None


def _beside(loop: LoopFeatures, frame: LoopFrame) -> Answer:
    own = loop.analysis.original
    analysis = own.program.analysis_of(own.info, frame)
    return loop.answer if frame is own.frame else answer_of(analysis, loop.facts, loop.run)


_suggestion = lru_cache(maxsize=64)(suggestion_for)
