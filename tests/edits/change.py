"""One random change to a program, with what `check` must say of it."""

from dataclasses import dataclass, field

from edits import hidden
from edits.breaking import IN_THE_LOOP, open_body_with
from edits.harmless import HARMLESS
from edits.outline import Outline
from edits.program import Program


@dataclass
class Change:
    """A loop is given as the line and column of its keyword in `after`."""

    before: Program
    after: Program
    edits: list[str]
    broken: tuple[int, int] | None = None
    may_break: set[tuple[int, int]] = field(default_factory=set)


def _edit_harmlessly(program, random, count):
    done = []
    for edit in random.sample(HARMLESS, len(HARMLESS)):
        if len(done) < count and edit(program, random):
            done.append(edit.__name__)
    return done


def harmless_change(original, random):
    after = original.copy()
    return Change(original, after, _edit_harmlessly(after, random, random.choice([1, 1, 2, 4, 6])))


def breaking_change(original, random):
    before, after = original, original.copy()
    keyword = random.choice([token for token in after.tokens if token.role == "free"])
    # A copy of the loop as it was would make this a harmless change.
    keyword.is_pinned = True
    if random.random() < 0.3:
        edit, cause = random.choice(hidden.HIDDEN), open_body_with(after, keyword, hidden.CALL)
        before = after.copy()
        edit(before, hidden.INERT)
        edit(after, hidden.CARRYING)
    else:
        edit, cause = next(
            (edit, cause)
            for edit in random.sample(IN_THE_LOOP, len(IN_THE_LOOP))
            if (cause := edit(after, keyword, random))
        )
    edits = [edit.__name__, *_edit_harmlessly(after, random, random.choice([0, 1, 2, 4]))]
    places = after.places()
    may_break = {places[after.tokens[loop.start]] for loop in _loops_that_run(after, cause)}
    return Change(before, after, edits, places[keyword], may_break)


def _loops_that_run(program, token):
    """The loops round a token, and those round each call that leads to it."""
    outline = Outline(program.tokens)
    positions = [program.tokens.index(token)]
    for position in positions:
        function = outline.function_of(position)
        head = outline.texts(function.start, function.body)
        name = head[head.index("(") - 1]
        positions += [
            call
            for caller in outline.functions
            for call in range(caller.body, caller.end)
            if program.tokens[call].text == name and call not in positions
        ]
    return [loop for loop in outline.loops if any(map(loop.holds, positions))]
