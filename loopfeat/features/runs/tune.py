"""The columns of `loopfeat tune`."""

import enum

from loopfeat.features.columns import Kind
from loopfeat.features.headings import SETUP, Heading
from loopfeat.features.runs.keys import APPLICATION, LOOP_FILE, LOOP_ID


class Status(enum.StrEnum):
    OK = "ok"
    DIFFERS = "differs"
    BUILD_FAILED = "build_failed"
    CRASHED = "crashed"
    TIMED_OUT = "timed_out"
    TOO_SHORT = "too_short"
    NOT_TRIED = "not_tried"


VARIANTS = (
    APPLICATION._replace(may_be_empty=False),
    LOOP_ID._replace(may_be_empty=False),
    Heading("variant", Kind.TEXT, "What was done to the loop; it starts with the kind.", False),
    Heading("status", Kind.TEXT, "How the trial ended.", False, tuple(s.value for s in Status)),
    Heading("seconds", Kind.NUMBER, "The loop's time in one of the fastest whole runs."),
    Heading("seconds_cv", Kind.NUMBER, "The coefficient of variation of those times."),
    Heading("speedup", Kind.NUMBER, "The time of the loop as written, over `seconds`."),
    Heading("applied", Kind.TRUTH, "Whether the compiler really did it."),
    Heading("output_matches", Kind.TRUTH, "Whether the program printed the same."),
    Heading("in_patch", Kind.TRUTH, "Whether the patch has it.", False),
    Heading("variant_assumes", Kind.TEXT, "What the proof that it is legal rests on."),
    Heading("message", Kind.TEXT, "Why it failed."),
    SETUP,
    LOOP_FILE,
    Heading("variant_vectorised", Kind.TRUTH, "Whether the compiler vectorised a part of it."),
)
