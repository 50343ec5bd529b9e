"""One part of the program at any number of threads: measured, projected or predicted."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, log2
from statistics import fmean
from typing import NamedTuple

from loopfeat.features.runs.scale import BalanceFrom
from loopfeat.runtime.scale.accounts import Account, idleness
from loopfeat.runtime.scale.reader import Part

# With a lock so often, in seconds of work, or so much of the work under one, threads contend.
_FREQUENT, _MUCH_GUARDED = 10e-6, 0.01
# More than this for a barrier is the machine's noise, and is not carried to other counts.
_BARRIER_SECONDS = 20e-6
# Less growth between two counts, and less imbalance, may be noise and has no trend.
_CLEAR_GROWTH, _CLEAR_IMBALANCE = 0.2, 0.15
_AGREES = 0.08
_SHAPES: tuple[Callable[[int], float], ...] = (
    # Work that varies smoothly, as in a triangular nest, and one piece that cannot be divided.
    lambda threads: 1 - 1 / threads,
    lambda threads: threads - 1,
)


class Estimate(NamedTuple):
    likely: float
    least: float
    most: float


class Prediction(NamedTuple):
    likely: Account
    best: Account
    worst: Account
    balance_from: BalanceFrom


@dataclass
class Model:
    by_threads: Mapping[int, Part]
    cores: int
    # Whether threads take work as they come to it, so that their shares follow the scheduler.
    is_dynamic: bool = False
    iterations: int | None = None
    static_balance: Callable[[int], float | None] = lambda _: None

    @property
    def base(self) -> Account:
        return self.by_threads[1].account

    @cached_property
    def is_contended(self) -> bool:
        one = self.by_threads[1]
        work = one.account.work
        return one.locks * _FREQUENT > work or one.guarded_seconds > _MUCH_GUARDED * work

    def at(self, threads: int) -> Account:
        """Of a count that was run."""
        account = self._as_run(threads)
        if threads <= self.cores:
            return account
        if self.is_dynamic:
            account = replace(account, longest=account.balanced(threads) + self._tail)
        return self._with_own_cores(account, threads)

    def predicted(self, threads: int) -> Prediction:
        growth, (imbalance, source) = self._growth(threads), self._imbalance(threads)
        last = self.at(max(self.by_threads))
        accounts = []
        for grown, uneven in zip(growth, imbalance, strict=True):
            work = max(self.base.work * grown, last.alone)
            longest = last.alone + (work - last.alone) / threads * (1 + uneven)
            accounts.append(self._with_own_cores(Account(work, last.alone, longest), threads))
        return Prediction(accounts[0], accounts[1], accounts[2], source)

    def _as_run(self, threads: int) -> Account:
        account = self.by_threads[threads].account
        if self.is_contended and account.work > self.base.work:
            # To spin, and to pass a lock's cache line around, takes processor time too.
            useful = self.base.work / account.work
            account = Account(
                self.base.work, account.alone * useful, account.longest * useful, account.elapsed
            )
        return replace(
            account, longest=min(account.work, max(account.longest, account.work / threads))
        )

    @property
    def _widest_measured(self) -> int:
        return max(threads for threads in self.by_threads if threads <= self.cores)

    @property
    def _tail(self) -> float:
        """The seconds by which the last thread ends late, which more threads do not shorten."""
        threads = self._widest_measured
        account = self._as_run(threads)
        return max(0, account.longest - account.balanced(threads))

    def _with_own_cores(self, account: Account, threads: int) -> Account:
        guarded, measured = self.by_threads[1].guarded_seconds, self._widest_measured
        seen, idle = self._as_run(measured), idleness(self.base)
        excess = max(0, seen.elapsed / idle - max(seen.longest, guarded))
        if not self.is_contended and measured > 1:
            barriers = self.by_threads[measured].executions
            excess = min(excess, barriers * _BARRIER_SECONDS) * log2(threads) / log2(measured)
        return replace(account, elapsed=(max(account.longest, guarded) + excess) * idle)

    def _growth(self, threads: int) -> Estimate:
        """Of the work, over one thread's."""
        grown = {n: self.at(n).work / (self.base.work or 1) for n in sorted(self.by_threads)}
        *_, before, last = grown
        levels = [value for count, value in grown.items() if count > 1]

        def line_from(count: int) -> float:
            slope = max(0, grown[last] - grown[count]) / (last - count)
            return max(min(grown.values()), grown[last] + slope * (threads - last))

        is_rising = before > 1 and grown[last] - grown[before] > _CLEAR_GROWTH * grown[before]
        likely = line_from(before) if is_rising else fmean(levels[-2:])
        return Estimate(likely, min(levels), max(likely, line_from(1), *levels))

    def _imbalance(self, threads: int) -> tuple[Estimate, BalanceFrom]:
        seen = {n: self.at(n).imbalance(n) for n in self.by_threads if n > 1}
        if (balance := self.static_balance(threads)) and self._trip_counts_explain(seen):
            return Estimate(*[1 / balance - 1] * 3), BalanceFrom.TRIP_COUNTS
        fits = []
        for shape in _SHAPES:
            size = sum(shape(n) * x for n, x in seen.items()) / sum(shape(n) ** 2 for n in seen)
            misfit = sum((x - size * shape(n)) ** 2 for n, x in seen.items())
            fits.append((misfit, size * shape(threads)))
        is_clear = self.is_dynamic or (len(seen) > 1 and seen[max(seen)] > _CLEAR_IMBALANCE)
        likely = min(fits)[1] if is_clear else fits[0][1]
        # Whole iterations cannot be shared more evenly than this.
        count = self.iterations
        floor = threads * ceil(count / threads) / count - 1 if count else 0
        values = [min(threads - 1, max(floor, x)) for x in (likely, fits[0][1], fits[1][1])]
        return Estimate(values[0], min(values), max(values)), BalanceFrom.FIT

    def _trip_counts_explain(self, seen: Mapping[int, float]) -> bool:
        """Like bodies may differ in cost, as by their data. The runs would show that."""
        errors = [abs((self.static_balance(n) or 0) * (1 + x) - 1) for n, x in seen.items()]
        return fmean(errors) <= _AGREES
