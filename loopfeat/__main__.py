"""The command's start-up, until `cli` is there to handle errors and signals."""

import atexit
import gc
import os
import signal
import sys


def main() -> None:
    # Ctrl-C has nothing to undo yet, so it may end the process at once, with no traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Registered first, so that it runs after the other handlers.
    status: list[object] = []
    atexit.register(_leave_at_once, status)
    # Imports make many objects and no garbage. `cli` turns this on again.
    gc.disable()
    try:
        from loopfeat import cli
    except Exception as error:
        print(f"loopfeat cannot start: {type(error).__name__}: {error}", file=sys.stderr)
        sys.exit(2)
    try:
        cli.main()
    except SystemExit as stop:
        status.append(stop.code)
        raise


def _leave_at_once(status: list[object]) -> None:
    """`cli` has flushed the output, and to free each object takes 3% of a small file's time."""
    # A tracer, such as coverage's, has a handler of its own still to run.
    if status and isinstance(status[0], int) and sys.gettrace() is None:
        os._exit(status[0])


if __name__ == "__main__":
    main()
