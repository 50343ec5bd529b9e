"""`--scheduler`, against a real Dask scheduler and two workers on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from scale_support import KERNEL, PATIENCE, Preprocessor, cells, extract, survivors, write

from loopfeat.driver import cluster
from loopfeat.errors import UsageError

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SIZED = "#include <n.h>\nvoid f(int *a) {{ for (int i = 0; i < N + {}; i++) a[i] = lost; }}\n"


@pytest.fixture
def dask_cluster(tmp_path_factory):
    """Its address and its workers, which run in a folder of their own."""
    from distributed import Client

    folder = tmp_path_factory.mktemp("cluster")
    card = folder / "scheduler.json"
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *LOOPBACK, "--scheduler-file", card],
            cwd=folder,
            env=os.environ | {"CC": "false", "C_INCLUDE_PATH": "wrong", "TMPDIR": str(folder)},
        )
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        deadline = time.monotonic() + PATIENCE
        while not (card.exists() and card.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        address = json.loads(card.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, PATIENCE)
        yield address, [psutil.Process(process.pid) for process in processes[1:]]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_writes_what_a_local_run_does(
    dask_cluster, tmp_path, monkeypatch
):
    address, workers = dask_cluster
    monkeypatch.chdir(tmp_path)
    preprocessor = Preprocessor(tmp_path)
    monkeypatch.setenv("CC", "./cc")
    monkeypatch.setenv("CPATH", "include")
    sources = {f"src/k{n:02}.c": SIZED.format(n) for n in range(14)}
    # Of one size, so that they start in order and the pause comes midway.
    sources["src/k06.c"] += "// PAUSE"
    sources["src/k11.c"] += "// CRASH"
    write({name: text.ljust(200) for name, text in sources.items()})
    write({"include/n.h": "#define N 100\n", "hangs.c": "// HANG"})

    def kill_the_worker_that_pauses():
        paused = preprocessor.paused()
        (worker,) = [worker for worker in workers if worker in paused.parents()]
        started = [paused, *worker.children()]
        worker.kill()
        workers.remove(worker)
        return survivors(started)

    with ThreadPoolExecutor() as threads:
        strays = threads.submit(kill_the_worker_that_pauses)
        remote = extract("src", "--no-cache", "--errors", "remote.csv", "--scheduler", address)
    assert not strays.result() and not survivors(workers[0].children())
    local = extract("src", "--errors", "local.csv")
    assert cells(remote.stdout, "no_iterations") == [str(100 + n) for n in range(14) if n != 11]
    assert (remote.exit_code, remote.stdout_bytes) == (1, local.stdout_bytes)
    assert remote.stderr.partition("took")[0] == local.stderr.partition("took")[0]
    assert Path("remote.csv").read_bytes() == Path("local.csv").read_bytes()

    hung = extract("hangs.c", "--timeout", "0.5", "--scheduler", address)
    assert hung.stderr.startswith("hangs.c: stopped after 0.5 s") and workers[0].is_running()

    monkeypatch.setattr(cluster, "own_version", lambda: "0.0.1")
    with pytest.raises(UsageError, match=r"this is loopfeat 0\.0\.1; install the same"):
        extract("src", "--scheduler", address)


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.1)
    (tmp_path / "k.c").write_text(KERNEL)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(UsageError, match=f"{address}: no Dask scheduler answers"):
            extract(tmp_path, "--scheduler", address)
