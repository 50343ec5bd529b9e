"""Running a job in worker processes that are forked from this one."""

import multiprocessing
import signal
import tempfile
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from multiprocessing.connection import Connection, wait
from typing import TypeVar

from loopfeat.driver.job import Job, Task
from loopfeat.driver.ordering import in_order
from loopfeat.driver.outcomes import Outcome
from loopfeat.driver.workers import STOP_SIGNALS, Allowance, Work, Worker, serve

T = TypeVar("T")
_NO_LIMIT = Allowance()


def run_here(
    job: Job[T],
    tasks: Sequence[Task],
    jobs: int,
    allowance: Allowance = _NO_LIMIT,
    progress: Callable[[int], None] = lambda _: None,
) -> Generator[Outcome[T], None, None]:
    """A worker that dies, or goes past its allowance, costs its one task."""
    if len(tasks) > 1 and job.cache:
        # The first file shows whether the analysis is likely to be needed at all.
        with closing(_Pool(job.look_up, 1, allowance)) as pool:
            (first,) = in_order(pool, tasks[:1], lambda _: None)
        if isinstance(first, Outcome):
            yield first
            with closing(_Pool(job, jobs, allowance)) as pool:
                yield from in_order(pool, tasks[1:], lambda done: progress(done + 1))
            return
        tasks = [first, *tasks[1:]]
    if len(tasks) > 1:
        job.warm_up()
    with closing(_Pool(job, jobs, allowance)) as pool:
        yield from in_order(pool, tasks, progress)


class _Forked:
    def __init__(self, work: Work, ours: Connection, theirs: Connection, scratch: str) -> None:
        def run() -> None:
            ours.close()
            parent = multiprocessing.parent_process()
            assert parent is not None
            serve(work, theirs, parent.sentinel, scratch)

        self._process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
        self._process.start()
        self.pid = self._process.pid or 0

    def kill(self) -> None:
        self._process.kill()

    def wait(self) -> int:
        self._process.join()
        return self._process.exitcode or 0


class _Pool:
    def __init__(self, work: Work, size: int, allowance: Allowance) -> None:
        self._work, self._size, self._allowance = work, size, allowance
        self._scratch = tempfile.TemporaryDirectory(prefix="loopfeat-")
        # Each worker, with the position of its task if it has one.
        self._workers: dict[Worker, int | None] = {}

    def has_room(self) -> bool:
        return len(self._workers) < self._size or None in self._workers.values()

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

    def _fork(self) -> Worker:
        ours, theirs = multiprocessing.Pipe()
        # A signal waits until the worker has its own handlers, and the pool knows of it.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            process = _Forked(self._work, ours, theirs, self._scratch.name)
            worker = Worker(process, ours, self._allowance)
            self._workers[worker] = None
        finally:
            theirs.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        return worker
