"""A file's functions are spread over idle cores, and nothing but the time shows it."""

import ctypes
import os
import signal
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from scale_support import KERNEL, PATIENCE, extract, survivors

from loopfeat import limits
from loopfeat.driver import crew
from loopfeat.driver.options import Listener, RunOptions
from loopfeat.driver.run import Run
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

pytestmark = pytest.mark.skipif(not crew.CAN_HELP, reason="helpers are for Linux only")
SAMPLES = Path(__file__).parents[2] / "samples"
NAMES = [f"f{n}" for n in range(12)]
IDS = [f"{name}#0" for name in NAMES]
FILE = Input("k.i", data="".join(KERNEL.replace(" f(", f" {name}(") for name in NAMES).encode())
HOARD = []


@pytest.fixture(autouse=True)
def _with_help_from_the_start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(crew, "_WORTH_SECONDS", 1e-9)
    share = crew.Crew.share

    def once_allowed(self, count, work):
        wait_for(lambda: self.allowed)
        return share(self, count, work)

    monkeypatch.setattr(crew.Crew, "share", once_allowed)
    import loopfeat.driver.programs  # noqa: F401


def wait_for(condition):
    for _ in range(PATIENCE * 100):
        if condition():
            return
        time.sleep(0.01)


def run_with(in_helper, options=None, listener=None, fails=()):
    """The worker does the first function, and waits in its next until a helper has one."""
    test = os.getpid()

    def query(loop):
        if is_helper := os.getppid() != test:
            Path(f"{os.getpid()}.pid").touch()
            in_helper()
        elif loop.node.id != IDS[0]:
            wait_for(helpers)
        if loop.node.id in fails:
            raise ZeroDivisionError
        return loop.node.id, is_helper

    return Run([FILE], Settings(), query, options or RunOptions(jobs=2), listener or Listener())


def helpers():
    return [int(path.stem) for path in Path().glob("*.pid")]


def living_helpers():
    assert helpers()
    found = [process for process in psutil.process_iter() if process.pid in helpers()]
    return survivors(found)


def hang():
    ctypes.PyDLL(None).sleep(PATIENCE * 2)


def test_the_loops_keep_their_order_and_jobs_bounds_the_processes():
    found = [value for _, value in run_with(lambda: None, RunOptions(jobs=3))]
    assert [loop_id for loop_id, _ in found] == IDS
    assert {is_helper for _, is_helper in found} == {False, True}
    assert len(helpers()) <= 2 and not living_helpers()


@pytest.mark.parametrize("options", [[], ["--extended", "--default-size=50"], ["--param=n=5,7"]])
def test_the_output_is_that_of_one_process(options):
    alone, helped = (
        extract(SAMPLES / "dense.c", "--no-cache", jobs, *options) for jobs in ("-j1", "-j4")
    )
    assert alone.exit_code == helped.exit_code == 0
    assert (alone.stdout, alone.stderr) == (helped.stdout, helped.stderr)


def test_a_loop_that_fails_costs_only_itself_whoever_meets_it():
    run = run_with(lambda: None, fails=(IDS[2], IDS[7]))
    assert [loop_id for _, (loop_id, _) in run] == [*IDS[:2], *IDS[3:7], *IDS[8:]]
    assert [(f.is_of_loop, f.message.split(":")[1]) for f in run.failures] == [
        (True, "3"),
        (True, "8"),
    ]


def test_the_work_of_a_helper_that_dies_is_done_again():
    run = run_with(lambda: os.kill(os.getpid(), signal.SIGKILL))
    assert [value for _, value in run] == [(loop_id, False) for loop_id in IDS]
    assert helpers() and not run.failures


def test_a_helper_that_hangs_ends_with_its_file(monkeypatch):
    monkeypatch.setattr("loopfeat.driver.workers._LONGEST_GAP", 0)

    def start_the_clock(*_):
        if helpers():
            monkeypatch.setattr("loopfeat.driver.workers._LONGEST_GAP", 2)

    run = run_with(hang, RunOptions(seconds=0.2, jobs=2), Listener(progress=start_the_clock))
    assert list(run) == [] and "--timeout" in run.failures[0].cause
    assert not living_helpers()


def test_a_helper_is_under_the_memory_limit():
    def swell():
        HOARD.append(b"x" * (120 * limits.MEGABYTE))
        hang()

    memory = psutil.Process().memory_info()
    allowed = (memory.rss - memory.shared) // limits.MEGABYTE + 80
    run = run_with(swell, RunOptions(megabytes=allowed, jobs=2))
    assert list(run) == [] and "--max-memory" in run.failures[0].cause
    assert not living_helpers()


def test_ctrl_c_leaves_no_helper():
    def interrupt(done, total):
        if helpers() and done < total:
            raise KeyboardInterrupt

    run = run_with(hang, listener=Listener(progress=interrupt))
    with pytest.raises(KeyboardInterrupt), closing(run):
        list(run)
    assert not living_helpers()


def test_each_piece_is_done_once_when_there_are_more_than_tickets():
    team = crew.Crew(2)
    team.allow(2)
    assert team.share(5000, lambda piece: -piece) == {n: -n for n in range(5000)}
    assert team.helpers == []
