"""Standard streams that are closed, full or no longer read."""

import os
import sys


def fill_closed_streams() -> None:
    """Otherwise the next file to be opened would get that number, and what was meant for it.

    Messages are dropped. Input and output are opened the wrong way round, so that using them fails.
    """
    for name, access, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            number = os.open(os.devnull, access)
            os.set_inheritable(number, True)
            setattr(sys, name, os.fdopen(number, mode, errors="backslashreplace", closefd=False))


def drop_unwritable() -> None:
    """Python would try again on its way out, and change the exit status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
