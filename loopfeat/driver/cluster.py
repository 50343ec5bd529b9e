"""Running a job on a Dask cluster that shares the file system."""

import os
import pickle
import queue
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar

from loopfeat.driver.build_id import own_version
from loopfeat.driver.cluster_node import Order
from loopfeat.driver.job import Job, Task
from loopfeat.driver.options import RunOptions
from loopfeat.driver.ordering import in_order
from loopfeat.driver.outcomes import Outcome
from loopfeat.errors import LoopfeatError, UsageError, how_to_install
from loopfeat.frontend.preprocessing import compiler

T = TypeVar("T")
_CONNECT_SECONDS = 10
_TASKS_PER_THREAD = 4
_RECOUNT_SECONDS = 2


def run_on_cluster(
    job: Job[T],
    tasks: Sequence[Task],
    options: RunOptions,
    progress: Callable[[int], None],
    warn: Callable[[str], None],
) -> Iterator[Outcome[T]]:
    address = str(options.scheduler)
    variables = {name: os.environ.get(name) for name in compiler.VARIABLES}
    order = Order(uuid.uuid4().hex, job, options, os.getcwd(), variables)
    with _connect(address) as client, closing(_Cluster(client, address, order)) as cluster:
        if not cluster.threads:
            warn(f"--scheduler {address}: the cluster has no workers yet; waiting for one")
        yield from in_order(cluster, tasks, progress)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(f"--scheduler needs Dask: {how_to_install('dask')}") from None
    connect: Any = Client
    try:
        return connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"--scheduler {address}: no Dask scheduler answers: {error}") from None


def _remote_call() -> Callable[..., bytes | str]:
    """A nested function travels whole, so it runs where loopfeat is absent or another version."""

    def call(version: str, name: str, arguments: bytes) -> bytes | str:
        import pickle

        try:
            from loopfeat.driver import build_id, cluster_node
        except ImportError:
            return "an older loopfeat, or none"
        if build_id.own_version() != version:
            return f"loopfeat {build_id.own_version()}"
        answer: bytes = getattr(cluster_node, name)(*pickle.loads(arguments))
        return answer

    return call


class _Cluster:
    """Dask runs a task again if its worker is lost."""

    def __init__(self, client: Any, address: str, order: Order) -> None:
        self._client, self._address, self._order = client, address, order
        self._call = _remote_call()
        self._running: dict[Any, tuple[int, Task]] = {}
        self._ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._count_threads()

    def has_room(self) -> bool:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._count_threads()
        return len(self._running) < _TASKS_PER_THREAD * max(1, self.threads)

    def start(self, position: int, task: Task) -> None:
        arguments = pickle.dumps((self._order, task))
        key = f"loopfeat-{self._order.run}-{position}"
        with self._reachable():
            future = self._client.submit(self._call, own_version(), "run", arguments, key=key)
        self._running[future] = position, task
        future.add_done_callback(self._ended.put)

    def finished(self, patience: float) -> list[tuple[int, bytes]]:
        futures: list[Any] = []
        with suppress(queue.Empty):
            while True:
                futures.append(self._ended.get(timeout=0 if futures else patience))
        with self._reachable():
            good = [future for future in futures if future.status == "finished"]
            fetched = dict(zip(good, self._client.gather(good) if good else [], strict=True))
            return [self._answer(future, fetched.get(future)) for future in futures]

    def close(self) -> None:
        """A node that this does not reach stops its idle processes by itself."""
        with suppress(Exception):
            self._client.cancel(list(self._running))
            arguments = pickle.dumps((self._order.run,))
            self._client.run(self._call, own_version(), "end", arguments, on_error="ignore")

    def _answer(self, future: Any, answer: bytes | str | None) -> tuple[int, bytes]:
        from distributed import KilledWorker

        position, task = self._running.pop(future)
        try:
            answer = answer or future.result()
        except KilledWorker:
            answer = pickle.dumps(task.lost("every Dask worker that was given this file died"))
        future.release()
        if isinstance(answer, str):
            raise UsageError(
                f"--scheduler {self._address}: a worker has {answer}, "
                f"and this is loopfeat {own_version()}; install the same on all"
            )
        return position, answer

    def _count_threads(self) -> None:
        with self._reachable():
            self.threads: int = sum(self._client.nthreads().values())
        self._counted = time.monotonic()

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            yield
        except LoopfeatError:
            raise
        except Exception as error:
            cause = " ".join(str(error).split()) or type(error).__name__
            raise UsageError(f"--scheduler {self._address}: the cluster failed: {cause}") from None
