"""The thread counts that were asked for, checked before anything is built."""

import numbers
import os
from collections.abc import Iterable
from dataclasses import dataclass

from loopfeat.errors import UsageError

_MOST_RUN, _MOST_PREDICTED = 1024, 65_536


@dataclass(frozen=True, slots=True)
class Request:
    # In order. The first to run is 1.
    threads: tuple[int, ...]
    predicted: tuple[int, ...]
    repeat: int
    cores: int

    @staticmethod
    def of(threads: Iterable[object], predict: Iterable[object], repeat: object) -> "Request":
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
        usual = {2, 4, cores, *[1 << n for n in range(cores.bit_length())]}
        run = {1} | (_counts("--threads", threads, _MOST_RUN) or usual)
        if len(run) == 1:
            raise UsageError("--threads needs a count above 1, as in 1,2,4")
        predicted = _counts("--predict", predict, _MOST_PREDICTED) - run
        (turns,) = _counts("--repeat", [repeat], _MOST_RUN)
        return Request(tuple(sorted(run)), tuple(sorted(predicted)), turns, cores)


def _counts(option: str, given: Iterable[object], most: int) -> set[int]:
    counts = set()
    for item in [given] if isinstance(given, str | numbers.Integral) else given:
        for word in str(item).replace(",", " ").split():
            if not (word.isascii() and word.isdigit() and len(word) < 9 and 0 < int(word) <= most):
                raise UsageError(f"{option}: '{word}' is not a number from 1 to {most:,}")
            counts.add(int(word))
    return counts
