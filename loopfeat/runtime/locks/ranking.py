"""How much a section matters, and how much its fix should save."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

from loopfeat.config import suggestion
from loopfeat.errors import UsageError
from loopfeat.features.runs.locks import FixKind
from loopfeat.runtime.locks.reader import SECOND, Counts

# What a lock costs when nobody else wants it.
_PAIR_SECONDS = 15e-9
# The work that a fix takes; the share of the waiting that it ends; and that of the locking.
_FIXES: dict[FixKind | None, tuple[int, float, float]] = {
    FixKind.REMOVE: (0, 1, 1),
    FixKind.ATOMIC: (1, 0.7, 0.5),
    FixKind.REDUCTION: (1, 1, 1),
    FixKind.SHRINK: (1, 1, 0),
    FixKind.READ_LOCK: (2, 0.9, 0),
    FixKind.SPLIT: (2, 0.5, 0),
    None: (3, 0, 0),
}


@dataclass(frozen=True, slots=True)
class Weights:
    wait: float = 1
    hold: float = 0.1
    contention: float = 0
    gain: float = 1
    effort: float = 0.1

    @staticmethod
    def of(given: Mapping[str, object], options: Sequence[str] = ()) -> "Weights":
        """Each of `options` is NAME=NUMBER, and overrides `given`."""
        known = {each.name: each for each in fields(Weights)}
        values = {}
        for name, value in [*given.items(), *[option.partition("=")[::2] for option in options]]:
            if (name := str(name).strip()) not in known:
                raise UsageError(f"unknown weight '{name}'{suggestion(name, known)}")
            try:
                values[name] = float(str(value))
            except ValueError:
                values[name] = math.nan
            if not 0 <= values[name] < math.inf:
                raise UsageError(
                    f"the weight '{name}' must be a number from 0 up, as in {name}=1.5"
                )
        return Weights(**values)

    def priority(self, counts: Counts, fix: FixKind | None, seconds: float) -> float:
        contended = counts.contended / max(1, counts.acquisitions)
        times = self.wait * counts.caused + (self.hold + self.contention * contended) * counts.hold
        value = times / SECOND + self.gain * gain_of(counts, fix)
        return 100 * value / seconds / (1 + self.effort * _FIXES[fix][0])


def gain_of(counts: Counts, fix: FixKind | None) -> float:
    """In seconds of the run, if the threads share the saving."""
    _, waiting, locking = _FIXES[fix]
    if fix is FixKind.SHRINK:
        waiting = min(1, counts.movable / max(1, counts.hold))
    saved = waiting * counts.caused / SECOND + locking * counts.acquisitions * _PAIR_SECONDS
    return saved / max(1, counts.threads)
