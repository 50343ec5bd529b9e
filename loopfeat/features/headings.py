"""The columns whose cells come from a run, and not from a loop: labels, and the failure list."""

import enum
from typing import NamedTuple

from loopfeat.features.columns import Kind


class Timing(enum.StrEnum):
    OK = "ok"
    NOISY = "noisy"
    DISTURBED = "disturbed"
    TOO_SHORT = "too_short"
    NEVER_RAN = "never_ran"
    UNFINISHED = "unfinished"
    FUSED = "fused"
    NOT_BUILT = "not_built"
    NOT_TRIED = "not_tried"
    UNCHECKED = "unchecked"


class Heading(NamedTuple):
    """A column, without a way to compute it."""

    name: str
    kind: Kind
    meaning: str
    may_be_empty: bool = True
    choices: tuple[str, ...] = ()


MEASURED = (
    Heading("measured_executions", Kind.COUNT, "How often the loop was reached."),
    Heading("measured_iterations", Kind.COUNT, "How often its body began, in the whole run."),
    Heading("inclusive_seconds", Kind.NUMBER, "The time that it ran, with all that it calls."),
    Heading("exclusive_seconds", Kind.NUMBER, "The part of that outside other timed loops."),
    Heading("share_of_run", Kind.RATIO, "`inclusive_seconds` over the time of the whole run."),
    Heading(
        "timing",
        Kind.TEXT,
        "How far the times can be trusted, or why there are none.",
        may_be_empty=False,
        choices=tuple(timing.value for timing in Timing),
    ),
    Heading("seconds_cv", Kind.NUMBER, "The coefficient of variation of `inclusive_seconds`."),
)
INSTRUCTIONS = (
    Heading("inclusive_instructions", Kind.COUNT, "Its instructions, with all that it calls."),
    Heading("exclusive_instructions", Kind.COUNT, "The part of those outside other loops."),
    Heading("instruction_source", Kind.TEXT, "What counted them."),
    Heading("instructions_cv", Kind.NUMBER, "Their coefficient of variation."),
)
BESIDE = (
    Heading("valgrind_inclusive_instructions", Kind.COUNT, "Valgrind's inclusive count."),
    Heading("valgrind_exclusive_instructions", Kind.COUNT, "Valgrind's exclusive count."),
)
SETUP = Heading("setup", Kind.TEXT, "The compiler, flags and machine, as JSON.", may_be_empty=False)

FAILURES = (
    Heading("file", Kind.TEXT, "The input that failed, as it was given.", may_be_empty=False),
    Heading("cause", Kind.TEXT, "Why it failed.", may_be_empty=False),
)
