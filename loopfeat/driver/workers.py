"""One worker process, and the watch that is kept over its time and its memory."""

import gc
import mmap
import os
import pickle
import signal
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Protocol

from loopfeat import limits
from loopfeat.driver.crew import Crew
from loopfeat.driver.job import Task
from loopfeat.driver.options import RunOptions
from loopfeat.errors import LoopfeatError
from loopfeat.parent_death import end_when_closed

Work = Callable[[Task], object]
WATCH_SECONDS = 0.1
STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
# A longer gap between two looks means that the run was suspended, which is not the file's fault.
_LONGEST_GAP = 2.0
# What a worker's memos and isl's heap may add before a new process takes over.
_MOST_GROWTH = 200 * limits.MEGABYTE
# About as much. Nine in ten objects that outlive a file are in a memo, so to collect hardly pays.
_OBJECTS_PER_COLLECTION = 2_000_000


class Process(Protocol):
    @property
    def pid(self) -> int | None: ...
    def kill(self) -> None: ...
    def wait(self) -> int: ...


def serve(work: Work, connection: Connection, parent_pipe: int, scratch: str) -> None:
    """The life of a worker. Whoever started it kills it, and then removes `scratch`."""
    end_when_closed(parent_pipe, os.getpid())
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    tempfile.tempdir = scratch
    gc.freeze()
    gc.disable()
    with suppress(EOFError, ConnectionError):
        while True:
            task = connection.recv()
            try:
                connection.send(work(task))
            except LoopfeatError as error:
                connection.send(error)
            if gc.get_count()[0] > _OBJECTS_PER_COLLECTION:
                gc.collect()


class Worker:
    """Its answers are pickled: what `work` gave or raised, or an outcome that tells of its end."""

    def __init__(
        self,
        process: Process,
        connection: Connection,
        allowance: RunOptions,
        crew: Crew | None = None,
    ) -> None:
        self.connection, self.crew = connection, crew or Crew(0)
        self._process, self._allowance = process, allowance
        self._status: int | None = None
        self._first_size = _size_of(self._process.pid)

    @property
    def is_running(self) -> bool:
        return self._status is None

    @property
    def is_fit(self) -> bool:
        """Whether it can take a task. No file should pay for what earlier ones left behind."""
        if not self.is_running or self.connection.poll():
            return False
        size, allowed = _size_of(self._process.pid), self._allowance.megabytes * limits.MEGABYTE
        room = min(_MOST_GROWTH, (allowed - self._first_size) // 2) if allowed else _MOST_GROWTH
        return size <= self._first_size + room

    def give(self, task: Task) -> None:
        self._task, self._spent, self._watched = task, 0.0, time.monotonic()
        self.crew.allow(0)
        with suppress(ConnectionError):
            self.connection.send(task)

    def answer(self) -> bytes | None:
        """None while the work goes on. Ask every `WATCH_SECONDS`."""
        if self.connection.poll():
            try:
                return self.connection.recv_bytes()
            except (EOFError, OSError):
                return self._lose(f"the worker process died on this file ({_ending(self.stop())})")
        now = time.monotonic()
        self._spent += min(now - self._watched, _LONGEST_GAP)
        self._watched = now
        seconds = self._allowance.seconds * len(self._task.inputs)
        if 0 < seconds < self._spent:
            return self._lose(f"stopped after {seconds:g} s; --timeout allows more")
        largest = max(map(_size_of, [self._process.pid, *self.crew.helpers]))
        if 0 < (allowed := self._allowance.megabytes) < largest / limits.MEGABYTE:
            return self._lose(f"needs over {allowed:,} MB of memory; --max-memory allows more")
        return None

    def stop(self) -> int:
        if self._status is None:
            self._process.kill()
            self._status = self._process.wait()
            self.connection.close()
        return self._status

    def _lose(self, cause: str) -> bytes:
        self.stop()
        return pickle.dumps(self._task.lost(cause))


def _size_of(pid: int | None) -> int:
    """Watched from outside, as isl would take a failed allocation for a spent budget."""
    try:
        with open(f"/proc/{pid}/statm", "rb", buffering=0) as status:
            return int(status.read().split()[1]) * mmap.PAGESIZE
    except OSError:
        return 0


def _ending(status: int) -> str:
    return str(signal.strsignal(-status)) if status < 0 else f"exit status {status}"
