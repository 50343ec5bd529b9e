"""The columns of `loopfeat locks`."""

import enum

from loopfeat.features.columns import Kind
from loopfeat.features.headings import Heading
from loopfeat.features.runs.keys import APPLICATION, LOOP_ID


class FixKind(enum.StrEnum):
    SHRINK = "shrink"
    ATOMIC = "atomic"
    REDUCTION = "reduction"
    READ_LOCK = "read_lock"
    SPLIT = "split"
    REMOVE = "remove"


class LockKind(enum.StrEnum):
    MUTEX = "mutex"
    READ = "read"
    WRITE = "write"
    SPIN = "spin"
    CRITICAL = "critical"
    OMP_LOCK = "omp_lock"


LOCKS = (
    APPLICATION._replace(meaning="The name of the file that has the loop."),
    LOOP_ID._replace(
        meaning="The loop around the section, or around the only call that leads to it."
    ),
    Heading("file", Kind.TEXT, "The file in which the lock is acquired.", False),
    Heading("line", Kind.COUNT, "The line at which it is acquired.", False),
    Heading("function", Kind.TEXT, "The function that has that line.", False),
    Heading("lock", Kind.TEXT, "The lock, as the source names it.", False),
    Heading("lock_kind", Kind.TEXT, "How it is taken.", False, tuple(k.value for k in LockKind)),
    Heading("through", Kind.TEXT, "The program's own wrapper that takes it."),
    Heading("priority", Kind.NUMBER, "How much it matters, by the weights.", False),
    Heading("acquisitions", Kind.COUNT, "How often it was acquired here.", False),
    Heading("contended", Kind.COUNT, "How many of those had to wait.", False),
    Heading("failed_tries", Kind.COUNT, "Try-locks and timed locks that gave up.", False),
    Heading("threads", Kind.COUNT, "How many threads acquired it here.", False),
    Heading("wait_seconds", Kind.NUMBER, "The time that threads waited to enter.", False),
    Heading("hold_seconds", Kind.NUMBER, "The time that they held it, from samples.", False),
    Heading("caused_wait_seconds", Kind.NUMBER, "The time that others waited for it.", False),
    Heading("condition_seconds", Kind.NUMBER, "The time that it waited on conditions.", False),
    Heading("fix", Kind.TEXT, "What would help.", True, tuple(k.value for k in FixKind)),
    Heading("certainty", Kind.TEXT, "What the fix rests on.", True, ("proven", "seen")),
    Heading("gain_seconds", Kind.NUMBER, "A rough estimate of the time that the fix saves."),
    Heading("evidence", Kind.TEXT, "Why the fix is safe."),
    Heading("warning", Kind.TEXT, "A deadlock, or an order of locks that risks one."),
    Heading("patch", Kind.TEXT, "The changed code, as a patch."),
)
