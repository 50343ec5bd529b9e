"""Running a job in worker processes that are forked from this one."""

import multiprocessing
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.context import ForkProcess
from typing import TypeVar

from loopfeat.driver.crew import CAN_HELP, Crew
from loopfeat.driver.job import Job, Task
from loopfeat.driver.options import RunOptions, ignore
from loopfeat.driver.ordering import in_order
from loopfeat.driver.outcomes import Outcome
from loopfeat.driver.workers import STOP_SIGNALS, Worker, serve
from loopfeat.limits import with_room

T = TypeVar("T")
_Work = Callable[[Task, Crew | None], object]


def run_here(
    job: Job[T], tasks: Sequence[Task], options: RunOptions, progress: Callable[[int], None]
) -> Iterator[Outcome[T]]:
    """A worker that dies, or goes past a limit, costs its one task."""
    work: _Work = job
    if len(tasks) > 1:
        first, *tasks = tasks
        if job.cache:
            # The first file shows whether the analysis is likely to be needed at all.
            with closing(_Pool(lambda task, _: job.look_up(task), options)) as pool:
                (first,) = in_order(pool, [first], ignore)
        if isinstance(first, Outcome):
            yield first
        else:
            tasks = [first, *tasks]
            job.warm_up()
    elif not job.cache:
        work = partial(_importing_meanwhile, job)
    with closing(_Pool(work, options)) as pool:
        yield from in_order(pool, tasks, progress)


def _importing_meanwhile(job: Job[T], task: Task, crew: Crew | None) -> Outcome[T]:
    """With no cache the analysis is sure to be needed, so it need not wait for the preprocessor.

    What fails in either is tried again by the job, which tells of it.
    """
    looked_up: list[Outcome[T] | Task] = [task]

    def look_up() -> None:
        with suppress(Exception):
            looked_up.append(job.look_up(task))

    preprocessing = threading.Thread(target=look_up)
    preprocessing.start()
    with suppress(Exception):
        with_room(lambda: import_module("loopfeat.driver.programs"))
    preprocessing.join()
    missed = looked_up[-1]
    return job(missed, crew) if isinstance(missed, Task) else missed


class _Forked(ForkProcess):
    def wait(self) -> int:
        self.join()
        return self.exitcode or 0


class _Pool:
    def __init__(self, work: _Work, options: RunOptions) -> None:
        self._work, self._options = work, options
        self._scratch = tempfile.TemporaryDirectory(prefix="loopfeat-")
        # Each worker, with the position of its task if it has one.
        self._workers: dict[Worker, int | None] = {}

    def has_room(self) -> bool:
        return len(self._workers) < self._options.jobs or None in self._workers.values()

    def start(self, position: int, task: Task) -> None:
        worker = next((w for w, busy in self._workers.items() if busy is None), None)
        if worker and not worker.is_fit:
            worker.stop()
            del self._workers[worker]
            worker = None
        worker = worker or self._fork()
        self._workers[worker] = position
        worker.give(task)

    def finished(self, patience: float) -> list[tuple[int, bytes]]:
        busy = {worker: at for worker, at in self._workers.items() if at is not None}
        self._lend_idle_places(list(busy))
        wait([worker.connection for worker in busy], patience)
        answers = []
        for worker, position in busy.items():
            if answer := worker.answer():
                self._workers[worker] = None
                answers.append((position, answer))
        return answers

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._scratch.cleanup()

    def _lend_idle_places(self, busy: list[Worker]) -> None:
        """Every task that can start has started, so `jobs` may be made up with helpers."""
        idle = self._options.jobs - sum(1 + worker.crew.allowed for worker in busy)
        for _ in range(idle if busy and CAN_HELP else 0):
            crew = min((worker.crew for worker in busy), key=lambda crew: crew.allowed)
            crew.allow(crew.allowed + 1)

    def _fork(self) -> Worker:
        crew = Crew(self._options.jobs - 1) if CAN_HELP and self._options.jobs > 1 else None
        ours, theirs = multiprocessing.Pipe()
        # A signal waits until the worker has its own handlers, and the pool knows of it.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            process = _Forked(target=self._serve, args=(ours, theirs, crew), daemon=True)
            process.start()
            worker = Worker(process, ours, self._options, crew)
            self._workers[worker] = None
        finally:
            theirs.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        return worker

    def _serve(self, ours: Connection, theirs: Connection, crew: Crew | None) -> None:
        ours.close()
        parent = multiprocessing.parent_process()
        assert parent is not None
        serve(lambda task: self._work(task, crew), theirs, parent.sentinel, self._scratch.name)
