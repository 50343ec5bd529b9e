"""What was judged, and what failed."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage

from ..program import Program


@dataclass(frozen=True)
class Failure:
    """`program` has the one part that failed, and `offset` is the loop's line in that part."""

    kind: str
    message: str
    program: Program
    offset: int | None = None


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    verdicts: Counter = field(default_factory=Counter)
    claims: Counter = field(default_factory=Counter)
    # Of loops with a condition: judged, held over two iterations, failed, and both of those.
    conditions: Counter = field(default_factory=Counter)
    premises: Counter = field(default_factory=Counter)
    # Why a `true` or a condition was not checked.
    unchecked: Counter = field(default_factory=Counter)
    pragmas: Counter = field(default_factory=Counter)
    discarded: Counter = field(default_factory=Counter)
    nodes: Counter = field(default_factory=Counter)
    seconds: Counter = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)

    @property
    def judged(self):
        return self.verdicts.total()

    @property
    def claimed_free(self):
        return self.verdicts["parallel"] + self.verdicts["reduction"]

    def add(self, other):
        for name in (entry.name for entry in fields(self)):
            setattr(self, name, getattr(self, name) + getattr(other, name))

    @contextmanager
    def timing(self, stage):
        started = _cpu_seconds()
        try:
            yield
        finally:
            self.seconds[stage] += _cpu_seconds() - started


def _cpu_seconds():
    return sum(sum(getrusage(who)[:2]) for who in (RUSAGE_SELF, RUSAGE_CHILDREN))
