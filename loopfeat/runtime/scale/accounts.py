"""Where the time of so many threads goes, and the factors that follow from that."""

from dataclasses import astuple, dataclass
from typing import NamedTuple

_TINY = 1e-9


@dataclass(frozen=True, slots=True)
class Account:
    """In seconds. The accounts of things that happen one after another add up."""

    # Of all threads, and the part of that which one did while the others had none.
    work: float = 0
    alone: float = 0
    # The busiest thread's work between each two barriers.
    longest: float = 0
    elapsed: float = 0

    def __add__(self, other: "Account") -> "Account":
        return Account(*[a + b for a, b in zip(astuple(self), astuple(other), strict=True)])

    def without(self, part: "Account") -> "Account":
        return Account(*[max(0, a - b) for a, b in zip(astuple(self), astuple(part), strict=True)])

    def balanced(self, threads: int) -> float:
        """The time if all that is shared out were shared evenly."""
        return self.alone + (self.work - self.alone) / threads

    def imbalance(self, threads: int) -> float:
        """By what part of the mean share the largest share exceeds it."""
        mean = (self.work - self.alone) / threads
        return max(0, (self.longest - self.alone) / mean - 1) if mean > _TINY else 0


class Factors(NamedTuple):
    """Their product, times the number of threads, is the speed-up."""

    load_balance: float
    serialisation: float
    synchronisation: float
    computation: float

    @staticmethod
    def of(account: Account, threads: int, one_thread: Account) -> "Factors":
        """Each is the ratio of two times on the way from a linear speed-up to the real one."""
        ideal = max(account.work, _TINY) / threads
        longest = max(account.longest, ideal)
        balanced = min(max(account.balanced(threads), ideal), longest)
        return Factors(
            balanced / longest,
            ideal / balanced,
            longest * idleness(one_thread) / max(account.elapsed, _TINY),
            max(one_thread.work, _TINY) / max(account.work, _TINY),
        )


def idleness(one_thread: Account) -> float:
    """What a lone thread loses, as by sleeping, is no cost of synchronisation."""
    return max(one_thread.elapsed, _TINY) / max(one_thread.work, _TINY)
