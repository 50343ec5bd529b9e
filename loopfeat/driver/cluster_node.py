"""What runs on a Dask worker.

It hands each file to a process of its own, which can take on the client's working folder and
environment, and can be killed without harm to the worker's other tasks.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from loopfeat.driver.job import Job, Task
from loopfeat.driver.options import RunOptions
from loopfeat.driver.outcomes import Outcome
from loopfeat.driver.workers import WATCH_SECONDS, Worker, serve
from loopfeat.errors import UsageError

# A client that is killed does not say that its run has ended.
_IDLE_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Order:
    """A job, with what it needs of the client's surroundings."""

    run: str
    job: Job[Any]
    options: RunOptions
    folder: str
    variables: dict[str, str | None]

    def __call__(self, task: Task) -> Outcome[Any]:
        try:
            os.chdir(self.folder)
        except OSError as error:
            raise UsageError(
                f"{self.folder}: {error.strerror} on a Dask worker, which must share these files"
            ) from None
        for name, value in self.variables.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        return self.job(task)


class _Process:
    """Started afresh, as a Dask worker has threads and so cannot be forked."""

    def __init__(self, order: Order) -> None:
        self.run = order.run
        self.expiry: threading.Timer | None = None
        self._scratch = tempfile.TemporaryDirectory(prefix="loopfeat-")
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), self._scratch.name],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            )
        self.worker = Worker(self.process, ours, order.options)
        ours.send(order)

    def close(self) -> None:
        with self.process, self._scratch:
            self.worker.stop()


# A Dask worker keeps nothing else from one task to the next.
_lock = threading.Lock()
_idle: list[_Process] = []
_busy: set[_Process] = set()


def run(order: Order, task: Task) -> bytes:
    process = _take(order)
    process.worker.give(task)
    while not (answer := process.worker.answer()):
        process.worker.connection.poll(WATCH_SECONDS)
    with _lock:
        _busy.remove(process)
        _idle.append(process)
        process.expiry = threading.Timer(_IDLE_SECONDS, _retire, [process])
        process.expiry.daemon = True
        process.expiry.start()
    if not process.worker.is_running:
        _retire(process)
    return answer


def end(run: str) -> None:
    with _lock:
        for process in _busy:
            if process.run == run:
                process.process.kill()
        idle = [process for process in _idle if process.run == run]
    for process in idle:
        _retire(process)


def _take(order: Order) -> _Process:
    with _lock:
        process = next((process for process in _idle if process.run == order.run), None)
        if process:
            _wake(process)
    if process and not process.worker.is_fit:
        process.close()
        process = None
    process = process or _Process(order)
    with _lock:
        _busy.add(process)
    return process


def _wake(process: _Process) -> None:
    _idle.remove(process)
    if process.expiry:
        process.expiry.cancel()


def _retire(process: _Process) -> None:
    with _lock:
        if process not in _idle:
            return
        _wake(process)
    process.close()


if __name__ == "__main__":
    _connection = Connection(int(sys.argv[1]))
    serve(_connection.recv(), _connection, sys.stdin.fileno(), sys.argv[2])
