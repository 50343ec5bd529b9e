"""Ending a process when the one that started it is gone, however that came about."""

import os
import sys


def end_when_closed(read_end: int, owner: int) -> None:
    """Once the pipe has no writer, Linux ends `owner` with SIGIO, even inside native code.

    `owner` is a process id, or a process group's with a minus sign, or 0 for nobody.
    """
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(read_end, fcntl.F_SETOWN, owner)
        fcntl.fcntl(read_end, fcntl.F_SETFL, os.O_ASYNC)
