"""The columns of `loopfeat scale`."""

import enum

from loopfeat.features.columns import Kind
from loopfeat.features.headings import Heading
from loopfeat.features.runs.keys import APPLICATION, LOOP_FILE, LOOP_ID


class Basis(enum.StrEnum):
    MEASURED = "measured"
    PROJECTED = "projected"
    PREDICTED = "predicted"


class BalanceFrom(enum.StrEnum):
    RUN = "run"
    TRIP_COUNTS = "trip_counts"
    FIT = "fit"


FACTORS = (
    Heading("load_balance", Kind.NUMBER, "The threads' mean work over the longest one's.", False),
    Heading(
        "serialisation", Kind.NUMBER, "What is left by work that one thread does alone.", False
    ),
    Heading("synchronisation", Kind.NUMBER, "What is left by locks, barriers and starts.", False),
    Heading("computation", Kind.NUMBER, "One thread's work over that of all threads.", False),
)
SCALE = (
    APPLICATION,
    LOOP_ID._replace(meaning="A loop that OpenMP shares out, or empty for the whole program."),
    Heading("threads", Kind.COUNT, "The number of threads.", False),
    Heading(
        "basis", Kind.TEXT, "Where the figures come from.", False, tuple(b.value for b in Basis)
    ),
    Heading("seconds", Kind.NUMBER, "Its time with a core for each thread.", False),
    Heading("speedup", Kind.NUMBER, "One thread's time over that.", False),
    Heading("speedup_low", Kind.NUMBER, "The low end of the speed-up's interval."),
    Heading("speedup_high", Kind.NUMBER, "The high end."),
    *FACTORS,
    Heading(
        "limiting_factor",
        Kind.TEXT,
        "The factor that costs most.",
        True,
        tuple(f.name for f in FACTORS),
    ),
    Heading("advice", Kind.TEXT, "What to try against it."),
    Heading(
        "load_balance_from",
        Kind.TEXT,
        "What gave `load_balance`.",
        True,
        tuple(b.value for b in BalanceFrom),
    ),
    LOOP_FILE,
)
