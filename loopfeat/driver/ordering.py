"""Handing out tasks so that no worker waits, and giving their outcomes in the tasks' order."""

import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Protocol

from loopfeat import limits
from loopfeat.driver.job import Task
from loopfeat.driver.workers import WATCH_SECONDS
from loopfeat.errors import LoopfeatError

# Within so many tasks the largest start first, so that the run does not end on one of them.
_BATCH = 64
# The answers that may wait behind a slow task.
_MOST_HELD = 64 * limits.MEGABYTE


class Executor(Protocol):
    def has_room(self) -> bool: ...
    def start(self, position: int, task: Task) -> None: ...
    def finished(self, patience: float) -> list[tuple[int, bytes]]:
        """Pickled answers, by position. It waits `patience` seconds at most for the first."""


def in_order(
    executor: Executor, tasks: Sequence[Task], progress: Callable[[int], None]
) -> Iterator[Any]:
    """`progress` is told several times a second how many tasks are left."""
    unstarted = _largest_first(tasks)
    answers: dict[int, bytes] = {}
    started = given = held = 0
    while given < len(tasks):
        # The batch that holds the next outcome always goes on.
        due = (given // _BATCH + 1) * _BATCH
        while started < len(tasks) and (held < _MOST_HELD or started < due) and executor.has_room():
            position = next(unstarted)
            executor.start(position, tasks[position])
            started += 1
        if given in answers:
            held -= len(answers[given])
            answer = pickle.loads(answers.pop(given))
            if isinstance(answer, LoopfeatError):
                raise answer
            given += 1
            yield answer
        patience = 0 if given in answers or given == len(tasks) else WATCH_SECONDS
        for position, data in executor.finished(patience):
            answers[position] = data
            held += len(data)
        progress(len(tasks) - given - len(answers))


def _largest_first(tasks: Sequence[Task]) -> Iterator[int]:
    for first in range(0, len(tasks), _BATCH):
        batch = range(first, min(first + _BATCH, len(tasks)))
        facts = {position: _size_and_date(tasks[position]) for position in batch}
        largest, *rest = sorted(batch, key=lambda position: -facts[position][0])
        # The file that was edited last is the likeliest to miss the cache, and so to take long.
        newest = max(rest, key=lambda position: facts[position][1], default=None)
        yield largest
        yield from sorted(rest, key=lambda position: position != newest)


def _size_and_date(task: Task) -> tuple[int, float]:
    with suppress(OSError):
        status = os.stat(task.inputs[0].label)
        return status.st_size, status.st_mtime
    return 0, 0
