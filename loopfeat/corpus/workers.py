"""Running a job over many items in worker processes, with the results in the items' order."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

from loopfeat.errors import LoopfeatError

Item = TypeVar("Item")
Result = TypeVar("Result")
# How far the workers may run ahead of a slow item, which bounds the results held in memory.
_MOST_AHEAD = 256


def _serve(job: Callable[[Item], Result], connection: Connection, parent_end: Connection) -> None:
    parent_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        while True:
            item = connection.recv()
            try:
                connection.send(job(item))
            except LoopfeatError as error:
                connection.send(error)
    except (EOFError, OSError):
        return


class _Worker(Generic[Item, Result]):
    def __init__(self, job: Callable[[Item], Result]) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(
            target=_serve, args=(job, theirs, self.connection), daemon=True
        )
        self.process.start()
        theirs.close()
        self.position: int | None = None

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def in_order(
    job: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int,
    lost: Callable[[Item, str], Result],
) -> Iterator[Result]:
    """A worker that dies costs its one item, whose result is then what `lost` gives."""
    if jobs <= 1 or len(items) <= 1:
        yield from map(job, items)
        return
    workers = [_Worker(job) for _ in range(min(jobs, len(items)))]
    done: dict[int, Result] = {}
    sent = given = 0
    try:
        while given < len(items):
            for worker in workers:
                if worker.position is None and sent < min(len(items), given + _MOST_AHEAD):
                    worker.connection.send(items[sent])
                    worker.position, sent = sent, sent + 1
            ready = wait([worker.connection for worker in workers if worker.position is not None])
            for slot, worker in enumerate(workers):
                if worker.connection not in ready or (position := worker.position) is None:
                    continue
                worker.position = None
                try:
                    result = worker.connection.recv()
                except (EOFError, OSError):
                    worker.stop()
                    result = lost(items[position], "the worker process died on this file")
                    workers[slot] = _Worker(job)
                if isinstance(result, LoopfeatError):
                    raise result
                done[position] = result
            while given in done:
                yield done.pop(given)
                given += 1
    finally:
        for worker in workers:
            worker.stop()
