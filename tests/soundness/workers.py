"""Worker processes that can be killed, as nothing else stops barvinok."""

import gc
import multiprocessing
import os
import signal
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import wait

from loopfeat import limits

from . import stalls
from .judging.native import Workshop

_FORK = multiprocessing.get_context("fork")


def _serve(connection, parents_end, folder, watch):
    parents_end.close()
    os.setpgid(0, 0)
    # `verify` would hand our standard input to the programs.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    gc.freeze()
    gc.set_threshold(limits.OBJECTS_PER_COLLECTION)
    workshop = Workshop(folder)
    watch.start()
    with suppress(EOFError):
        while True:
            connection.send(connection.recv().run(workshop))


class _Worker:
    def __init__(self, stall_seconds):
        self.watch = stalls.Watch(stall_seconds)
        self.folder = tempfile.TemporaryDirectory(prefix="soundness-", ignore_cleanup_errors=True)
        self.connection, theirs = _FORK.Pipe()
        self.process = _FORK.Process(
            target=_serve, args=(theirs, self.connection, self.folder.name, self.watch)
        )
        self.process.start()
        theirs.close()
        self.job, self.deadline = None, 0

    def begin(self, job):
        self.job, self.deadline = job, time.monotonic() + job.seconds
        self.connection.send(job)

    def end(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        self.connection.close()
        self.folder.cleanup()


def outcomes(next_job, count, stall_seconds):
    """Each job with its result, a `Stall`, or `hang` or `death`. `next_job` may give None."""
    workers = [_Worker(stall_seconds) for _ in range(count)]
    try:
        while True:
            for worker in workers:
                if worker.job is None and (job := next_job()):
                    worker.begin(job)
            busy = [worker for worker in workers if worker.job]
            if not busy:
                return
            patience = min(worker.deadline for worker in busy) - time.monotonic()
            ready = wait([worker.connection for worker in busy], max(0, patience))
            for worker in busy:
                if worker.connection in ready or worker.deadline <= time.monotonic():
                    yield _collect(worker, workers, worker.connection in ready)
    finally:
        for worker in workers:
            worker.end()


def _collect(worker, workers, is_ready):
    job, worker.job = worker.job, None
    if is_ready:
        with suppress(EOFError, OSError):
            return job, worker.connection.recv()
    worker.end()
    workers[workers.index(worker)] = _Worker(worker.watch.seconds)
    if worker.process.exitcode == stalls.EXIT_CODE:
        return job, worker.watch.stall
    return job, "death" if is_ready else "hang"
