"""Ending the processes that a program started and left, even those that left its group."""

import ctypes
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36


@contextmanager
def ending_orphans() -> Iterator[None]:
    """Within the block, Linux makes us the parent of any orphan among our descendants."""
    if sys.platform != "linux":
        yield
        return
    prctl, earlier = ctypes.CDLL(None).prctl, _children()
    prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    try:
        yield
    finally:
        # Ending one hands its own children to us.
        while orphans := _children() - earlier:
            earlier |= orphans
            for orphan in orphans:
                with suppress(OSError):
                    os.kill(orphan, signal.SIGKILL)
                    os.waitpid(orphan, 0)
        prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(0))


def _children() -> set[int]:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return set()
    children = set()
    for process in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError, IndexError):
            after_name = Path("/proc", process, "stat").read_bytes().rpartition(b")")[2]
            if int(after_name.split()[1]) == os.getpid():
                children.add(int(process))
    return children
