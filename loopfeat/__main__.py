"""The command's start-up, until `cli` is there to handle errors and signals."""

import gc
import signal
import sys


def main() -> None:
    # Ctrl-C has nothing to undo yet, so it may end the process at once, with no traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Imports make many objects and no garbage. `cli` turns this on again.
    gc.disable()
    try:
        from loopfeat.late_methods import compile_methods_late

        compile_methods_late()
        from loopfeat import cli
    except Exception as error:
        print(f"loopfeat cannot start: {type(error).__name__}: {error}", file=sys.stderr)
        sys.exit(2)
    cli.main()


if __name__ == "__main__":
    main()
