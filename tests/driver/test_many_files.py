"""No file spoils a run, and no end of a run spoils the output or leaves anything behind."""

import ctypes
import io
import os
import pickle
import resource
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from scale_support import KERNEL, PATIENCE, Preprocessor, cells, extract, survivors, write

from loopfeat import limits
from loopfeat.cli import progress
from loopfeat.driver import ordering
from loopfeat.driver.job import Job, Task
from loopfeat.driver.options import Listener, RunOptions, ignore
from loopfeat.driver.pool import run_here
from loopfeat.driver.run import Run
from loopfeat.errors import LoopfeatError, UsageError
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

HOARD = []


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    import loopfeat.driver.programs  # noqa: F401


def misbehave(loop):
    if loop.application in ("swells.i", "leaks.i"):
        HOARD.append(b"x" * ((120 if loop.application == "swells.i" else 50) * limits.MEGABYTE))
    if loop.application in ("swells.i", "hangs.i"):
        # Native code that holds the interpreter's lock, as barvinok does.
        ctypes.PyDLL(None).sleep(PATIENCE)
    if loop.application == "dies.i":
        os.kill(os.getpid(), signal.SIGKILL)
    return os.getpid()


def outcomes_of(names, allowance):
    tasks = [Task([Input(name, data=KERNEL.encode())]) for name in names]
    return list(run_here(Job(Settings(), misbehave), tasks, allowance, ignore))


def allowing(megabytes):
    """Beyond what a forked worker starts with."""
    memory = psutil.Process().memory_info()
    return RunOptions(megabytes=(memory.rss - memory.shared) // limits.MEGABYTE + megabytes)


@pytest.mark.parametrize(
    ("name", "allowance", "cause"),
    [
        ("hangs.i", lambda: RunOptions(seconds=0.2), "--timeout"),
        ("swells.i", lambda: allowing(80), "--max-memory"),
        ("dies.i", RunOptions, "died on this file (Killed"),
    ],
)
def test_a_lone_file_is_contained_too(name, allowance, cause):
    before = set(psutil.Process().children())
    (outcome,) = outcomes_of([name], allowance())
    assert [(f.file, cause in f.cause) for f in outcome.failures] == [(name, True)]
    assert set(psutil.Process().children()) <= before


def test_a_worker_is_replaced_once_it_has_died_or_grown():
    outcomes = outcomes_of(["a.i", "dies.i", "b.i", "leaks.i", "c.i"], allowing(90))
    assert [outcome.files for outcome in outcomes] == [1, 0, 1, 1, 1]
    a, b, leaks, c = [outcome.found[0].value for outcome in outcomes if outcome.found]
    assert a != b == leaks != c


def run_of(names, *arguments):
    inputs = [Input(name, data=KERNEL.encode()) for name in names]
    return Run(inputs, Settings(), misbehave, *arguments)


def test_a_run_forks_only_when_it_is_given_options():
    assert list(run_of(["a.i"])) == [("a.i", os.getpid())]
    ((_, process),) = run_of(["a.i"], RunOptions())
    assert process != os.getpid()


def test_a_run_that_is_closed_early_stops_its_workers_and_ends_its_progress():
    before, told = set(psutil.Process().children()), []
    listener = Listener(progress=lambda done, total: told.append((done, total)))
    run = run_of(["a.i", "hangs.i"], RunOptions(), listener)
    loops = iter(run)
    assert next(loops)[0] == "a.i" and (2, 2) not in told
    run.close()
    assert told[-1] == (2, 2) and set(psutil.Process().children()) <= before


def test_a_loop_that_is_not_selected_is_not_judged():
    offered = []

    def first(loops):
        offered.extend(loops)
        return loops[:1]

    inputs = [Input("k.i", data=(KERNEL + KERNEL.replace(" f(", " g(")).encode())]
    assert list(Run(inputs, Settings(), lambda loop: loop.node.id, selects=first)) == [
        ("k.i", "f#0")
    ]
    assert ["verdict" in vars(loop.analysis) for loop in offered] == [True, False]


class SlowOnFirst:
    """Finishes the first task only when nothing else is left to do."""

    def __init__(self):
        self.started, self.running, self.ahead = [], [], 0

    def has_room(self):
        return len(self.running) < 2

    def start(self, position, task):
        self.started.append(position)
        self.running.append(position)

    def finished(self, patience):
        if self.running == [0] and patience:
            self.ahead = len(self.started)
        ended = [position for position in self.running if position or self.ahead]
        self.running = [position for position in self.running if position not in ended]
        return [(position, pickle.dumps((position, bytes(1000)))) for position in ended]


def test_large_files_start_first_and_few_answers_wait_behind_a_slow_one(monkeypatch):
    monkeypatch.setattr(ordering, "_MOST_HELD", 100_000)
    write({"5.c": "x" * 9, "7.c": "x" * 99})
    tasks = [Task([Input(f"{n}.c", Path(f"{n}.c"))]) for n in range(300)]
    executor = SlowOnFirst()
    answers = ordering.in_order(executor, tasks, lambda _: None)
    assert [position for position, _ in answers] == list(range(300))
    assert executor.started[:3] == [7, 5, 0] and 90 < executor.ahead <= 102


def test_the_file_that_was_edited_last_starts_early():
    write({f"{n}.c": "x" * (9 - n) for n in range(5)})
    for n in range(5):
        os.utime(f"{n}.c", (0, 2 if n == 3 else 1))
    tasks = [Task([Input(f"{n}.c", Path(f"{n}.c"))]) for n in range(5)]
    executor = SlowOnFirst()
    assert len(list(ordering.in_order(executor, tasks, ignore))) == 5
    assert executor.started == [0, 3, 1, 2, 4]


def test_errors_lists_each_failed_file_and_a_death_is_not_cached(tmp_path, monkeypatch, cache_dir):
    monkeypatch.setenv("CC", str(Preprocessor(tmp_path).path))
    write({"a.c": "// CRASH\n" + KERNEL, "b.c": KERNEL, '=,".cpp': ""})
    result = extract("a.c", "b.c", '=,".cpp', "-j1", "--errors", "failed.csv")
    assert (result.exit_code, cells(result.stdout, "application_name")) == (1, ["b.c"])
    listed = Path("failed.csv").read_text()
    assert cells(listed, "file") == ["a.c", "'=,\".cpp"]
    died, refused = cells(listed, "cause")
    assert died.startswith("the worker process died") and refused.startswith("this is C++")
    assert len(list(cache_dir.glob("*/*"))) == 1


def test_errors_is_written_when_every_file_fails():
    assert extract("absent.c", "--errors", "failed.csv", "-o", "out.csv").exit_code == 2
    assert cells(Path("failed.csv").read_text(), "file") == ["absent.c"]


@pytest.mark.parametrize("listing", ["k.txt", "list", "./out.csv", "loopfeat.toml"])
def test_errors_never_overwrites_an_input_or_the_output(listing):
    files = {"k.txt": KERNEL, "list": "k.txt\n", "out.csv": "old", "loopfeat.toml": "jobs = 1"}
    write(files)
    with pytest.raises(LoopfeatError, match=r"never overwritten|rows are written there"):
        extract("--files-from", "list", "-o", "out.csv", "--errors", listing)
    assert {name: Path(name).read_text() for name in os.listdir()} == files


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_the_old_output_and_resumes(ending, tmp_path, monkeypatch):
    preprocessor = Preprocessor(tmp_path)
    monkeypatch.setenv("CC", str(preprocessor.path))
    write({"a.c": KERNEL, "b.c": "// PAUSE", "out/rows.csv": "old", "scratch/kept": ""})
    arguments = ["a.c", "b.c", "-j1", "-o", "out/rows.csv"]
    with subprocess.Popen(
        [sys.executable, "-m", "loopfeat", "extract", *arguments, "--errors", "out/failed.csv"],
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path / "scratch")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        started = [preprocessor.paused(), *psutil.Process(run.pid).children()]
        run.send_signal(ending)
        assert not survivors(started) and run.stderr.read() == b""
    assert Path("out/rows.csv").read_text() == "old"
    if ending != signal.SIGKILL:
        assert run.returncode == 128 + ending
        assert (os.listdir("out"), os.listdir("scratch")) == (["rows.csv"], ["kept"])
    assert "1 file from the cache" in extract(*arguments).stderr


def test_a_full_disk_leaves_the_old_output():
    write({"k.i": KERNEL, "rows.csv": "old"})
    result = subprocess.run(
        [sys.executable, "-B", "-m", "loopfeat", "extract", "k.i", "-o", "rows.csv"],
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert result.returncode == 2 and result.stderr.startswith("rows.csv: cannot be written")
    assert (sorted(os.listdir()), Path("rows.csv").read_text()) == (["k.i", "rows.csv"], "old")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("stream", [Terminal(), io.StringIO()])
def test_the_bar_is_drawn_only_on_a_terminal_and_is_wiped(stream, monkeypatch):
    monkeypatch.setattr(progress, "_FIRST_SHOWN", 0)
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    bar = progress.ProgressBar()
    for done in (0, 1500, 2000):
        bar.show(done, 2000)
    shown = stream.getvalue()
    assert ("1,500/2,000 files" in shown and shown.endswith("\x1b[2K")) == stream.isatty()


def test_the_time_left_follows_from_the_rate():
    assert progress.status(100, 1000, 20) == "100/1,000 files, 5.0/s, 0:03:00 left"


def test_a_scheduler_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    write({"k.c": KERNEL})
    with pytest.raises(UsageError, match=r"loopfeat\[dask\]"):
        extract("k.c", "--scheduler", "unused")
