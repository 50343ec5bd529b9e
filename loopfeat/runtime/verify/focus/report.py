"""What a trial found, in plain words or as plain data."""

from collections.abc import Iterator
from dataclasses import asdict

from loopfeat.analysis.conditions.answer import is_open_to_word
from loopfeat.runtime.verify.focus.trial import End, Touch, Trial
from loopfeat.wording import counted

_OPTIONS = {End.ITERATIONS: "--max-iterations", End.EVENTS: "--max-events"}
_ROLES = {"reduction": "a reduction", "private": "private"}


def outcome(trial: Trial) -> str:
    if trial.has_failed:
        return "collision" if trial.collision else "ordered"
    return "no collision" if trial.longest > 1 else "no answer"


def lines_of(trial: Trial) -> Iterator[str]:
    first, *rest = _sentences(trial)
    yield f"{trial.loop.position}: {outcome(trial)}: {trial.loop.node.id}: {first}"
    yield from (f"  {sentence}" for sentence in rest)


def _sentences(trial: Trial) -> Iterator[str]:
    if trial.collision:
        source, sink = trial.collision
        yield f"{_told(source)}, and {_told(sink, ' the same memory')}"
    elif trial.disorder:
        yield f"the run showed {trial.disorder}"
    elif trial.longest > 1:
        yield from _without_collision(trial)
    elif not trial.has_probes:
        yield "a jump lands inside it, or the real headers leave it out"
    elif trial.end in _OPTIONS:
        yield f"{_OPTIONS[trial.end]} was reached before a second iteration"
        yield "Raise it, or give the program a smaller input."
    else:
        yield "it never made two iterations in a row" if trial.executions else "it never ran"
    if trial.has_failed:
        yield "As the loop stands, its iterations cannot run in parallel on this input."
        for word in trial.loop.verdict.granted:
            yield f"Its verdict rests on what is {word}."


def _told(touch: Touch, what: str = "") -> str:
    verb = "wrote" if touch.reference.is_write else "read"
    index = f" ({touch.index})" if touch.index else ""
    return f"{touch.reference} {verb}{what} in iteration {touch.iteration:,}{index}"


def _without_collision(trial: Trial) -> Iterator[str]:
    verdict = trial.loop.verdict
    executions = counted(trial.executions, "execution")
    which = "the first" if trial.end in _OPTIONS else "all"
    yield f"none in {which} {trial.iterations:,} iterations, over {executions}"
    if trial.end in _OPTIONS:
        yield f"The program was stopped there. Raise {_OPTIONS[trial.end]} to see more."
    for name, role in trial.shared.items():
        yield f"They do share `{name}`, which must be {_ROLES[role]}."
    if trial.gap:
        yield f"Not all was seen: {trial.gap}."
    if verdict.is_free:
        yield f"That agrees with its verdict, `{verdict.parallelism}`."
    elif all(map(is_open_to_word, verdict.obstacles)):
        yield "That is evidence about this input, and no proof."
        yield "If it holds for every input, `// loopfeat: independent` above the loop records it."
    else:
        closed = next(obstacle for obstacle in verdict.obstacles if not is_open_to_word(obstacle))
        yield f"It stays `{verdict.parallelism}`: line {closed.spans[0].line}: {closed.message}."
    if not verdict.is_free and trial.loop.parallel_if:
        yield f"Its condition is `{trial.loop.parallel_if}`."


def as_data(trial: Trial) -> dict[str, object]:
    return {
        "application_name": trial.loop.application,
        "loop_id": trial.loop.node.id,
        **asdict(trial.loop.position),
        "outcome": outcome(trial).replace(" ", "_"),
        "executions": trial.executions,
        "iterations": trial.iterations,
        "ended_by": trial.end.value,
        "collision": trial.collision and list(map(_touch_as_data, trial.collision)),
        "ordered_by": trial.disorder,
        "shared": trial.shared,
        "not_seen": trial.gap,
    }


def _touch_as_data(touch: Touch) -> dict[str, object]:
    _, line, text = touch.reference.spelling
    return {
        "reference": text,
        "line": line,
        "is_write": touch.reference.is_write,
        "iteration": touch.iteration,
        "index": touch.index,
    }
