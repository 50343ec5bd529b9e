"""How a loop runs. Baselines hold these words."""

import enum


class Runs(enum.StrEnum):
    THREADS = "threads"  # its iterations are shared out
    LANES = "lanes"  # `simd` alone
    INSIDE = "inside"  # within work that threads share, or may share
    ONE_THREAD = "one thread"
    EVERY_THREAD = "every thread"  # each thread of a region runs all of it
    WRONGLY = "wrongly"  # its directive has a fault
