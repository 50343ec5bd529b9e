"""How a loop runs. Baselines hold these words."""

import enum


class Runs(enum.StrEnum):
    THREADS = "threads"  # its iterations are shared out
    LANES = "lanes"  # `simd` alone
    INSIDE = "inside"  # within a loop, task or section that threads share
    PERHAPS_SPLIT = "perhaps split"  # in a region whose threads may each take a part by hand
    ONE_THREAD = "one thread"
    EVERY_THREAD = "every thread"  # each thread of a region runs all of it
    WRONGLY = "wrongly"  # its directive has a fault
