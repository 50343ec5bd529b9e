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
    SAMPLED = "sampled"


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


class Simulated(enum.StrEnum):
    OK = "ok"
    PARTIAL = "partial"
    NEVER_RAN = "never_ran"
    UNSEEN = "unseen"
    FUSED = "fused"
    NOT_BUILT = "not_built"


MOST_CACHE_LEVELS = 4
MACHINE = Heading("machine", Kind.TEXT, "The simulated machine's name.", may_be_empty=False)
# What `cache --by` adds for each of its keys but `loop`.
CACHE_KEYS = {
    "array": (
        Heading("array", Kind.TEXT, "A variable, or the heap blocks from one place."),
        Heading("address", Kind.TEXT, "The lowest address of what the row stands for."),
    ),
    "address": (
        Heading("offset", Kind.COUNT, "The bytes from the array's start to this part."),
        Heading("granularity", Kind.COUNT, "The bytes in each part."),
    ),
    "reference": (
        Heading("reference", Kind.TEXT, "The expression that reads or writes."),
        Heading("reference_at", Kind.TEXT, "Its file, line and column."),
    ),
    "core": (Heading("core", Kind.COUNT, "The simulated core, from 0."),),
}
# In the order in which the simulator counts them.
CACHE_COUNTS = (
    Heading("reads", Kind.COUNT, "Loads from memory."),
    Heading("writes", Kind.COUNT, "Stores to memory."),
    Heading("true_sharing_misses", Kind.COUNT, "Misses on bytes that another core has written."),
    Heading("false_sharing_misses", Kind.COUNT, "Misses as another core wrote beside the bytes."),
    Heading("invalidations", Kind.COUNT, "Copies of a line that its writes took from other cores."),
    *[
        Heading(f"l{level}_{name}", Kind.COUNT, meaning.format(f"L{level}"))
        for level in range(1, MOST_CACHE_LEVELS + 1)
        for name, meaning in (
            ("misses", "Lines that were wanted from {}, and were not there."),
            ("cold_misses", "Misses on a line that this {} had never held."),
            ("capacity_misses", "Misses that a fully associative {} would have had too."),
            ("conflict_misses", "Misses that a fully associative {} would not have had."),
            ("write_backs", "Changed lines that left {} for the next level or for memory."),
        )
    ],
)
SIMULATION = (
    Heading(
        "simulation",
        Kind.TEXT,
        "Whether the counts are whole, or why there are none.",
        may_be_empty=False,
        choices=tuple(state.value for state in Simulated),
    ),
    Heading("not_seen", Kind.TEXT, "What the loop may run whose references are not counted."),
)
ADVICE = Heading("advice", Kind.TEXT, "The cause of its misses, and a cure if one is known.")

FAILURES = (
    Heading("file", Kind.TEXT, "The input that failed, as it was given.", may_be_empty=False),
    Heading("cause", Kind.TEXT, "Why it failed.", may_be_empty=False),
)
