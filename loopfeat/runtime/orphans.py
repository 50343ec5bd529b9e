"""The keeper: a process that starts the program, and ends all that it started.

It is a process of its own so that it can still do so when loopfeat has been killed. It runs as a
script for each run, so it imports little, and nothing of loopfeat.
"""

import _thread
import ctypes
import fcntl
import marshal
import os
import signal
import sys
import time
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36


def keep(line: int) -> None:
    """`line` is a socket. It brings the command, takes the outcome, and is closed to stop early."""
    os.set_inheritable(line, False)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    outcome: tuple[int, float] | str
    with open(line, "rb", closefd=False) as orders:
        command, environment = marshal.load(orders)
    try:
        outcome = _run(command, environment, line)
    except OSError as error:
        outcome = str(error.strerror)
    finally:
        # Ending one hands its own children to us.
        ended: set[int] = set()
        while orphans := _children() - ended:
            ended |= orphans
            for orphan in orphans:
                with suppress(OSError):
                    os.kill(orphan, signal.SIGKILL)
                    os.waitpid(orphan, 0)
    os.write(line, marshal.dumps(outcome))


def _run(command: list[str], environment: dict[str, str], line: int) -> tuple[int, float]:
    """The exit status, and the seconds that it took."""
    lifeline, _held = os.pipe()
    os.set_inheritable(lifeline, True)
    if sys.platform == "linux":
        # Any orphan among our descendants becomes our child, even one that left its session.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    ignored_by_python = (signal.SIGPIPE, signal.SIGXFSZ)
    started = time.perf_counter()
    program = os.posix_spawnp(
        command[0], command, environment, setsid=True, setsigdef=ignored_by_python
    )
    if sys.platform == "linux":
        # If the keeper is killed too, Linux ends the program's group as the pipe closes.
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -program)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def stop() -> None:
        with suppress(OSError):
            os.killpg(program, signal.SIGKILL)

    def stop_when_closed() -> None:
        with suppress(OSError):
            os.read(line, 1)
        stop()

    _thread.start_new_thread(stop_when_closed, ())
    status = os.waitpid(program, 0)[1]
    seconds = time.perf_counter() - started
    stop()
    return os.waitstatus_to_exitcode(status), seconds


def _children() -> set[int]:
    if sys.platform != "linux":
        return set()
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return set()
    children = set()
    for process in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError, IndexError), open(f"/proc/{process}/stat", "rb") as stat:
            if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                children.add(int(process))
    return children


if __name__ == "__main__":
    # Nobody is left to tell.
    with suppress(ConnectionError, EOFError):
        keep(int(sys.argv[1]))
