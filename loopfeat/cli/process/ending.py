"""The one place where a signal or an error becomes an exit status. 1 is kept for findings."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import typer

from loopfeat.cli.shared import EXIT_FAILED, report
from loopfeat.errors import LoopfeatError, as_bug

# A shell reports this plus the signal's number for a program that a signal ended.
_EXIT_SIGNAL = 128


def status_of(command: Callable[[], object]) -> int:
    try:
        with _unwinding_on_signals():
            status = _own_status(command)
            sys.stdout.flush()
            return status
    except KeyboardInterrupt:
        return _EXIT_SIGNAL + signal.SIGINT
    except BrokenPipeError:
        return _EXIT_SIGNAL + signal.SIGPIPE
    except LoopfeatError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'loopfeat'}: {error.strerror or error}"
    except Exception as error:
        message = f"loopfeat failed, {as_bug(error)}"
    with suppress(BrokenPipeError):
        report(message)
    return EXIT_FAILED


def _own_status(command: Callable[[], object]) -> int:
    try:
        command()
    except SystemExit as stop:
        # typer and rich answer a closed pipe with status 1, and typer any `EOFError` too.
        cause = stop.__context__
        if stop.code == 1 and isinstance(cause, BrokenPipeError | typer.Abort):
            raise cause.__cause__ or cause from None
        return int(stop.code or 0)
    return 0


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """So that drafts are removed and workers are stopped. Under nohup one stays ignored."""
    handlers = {
        number: handler
        for number, handler in (
            (signal.SIGINT, signal.default_int_handler),
            (signal.SIGTERM, _exit),
            (signal.SIGHUP, _exit),
        )
        if signal.getsignal(number) is signal.SIG_DFL
    }
    for number, handler in handlers.items():
        signal.signal(number, handler)
    try:
        yield
    finally:
        for number in handlers:
            signal.signal(number, signal.SIG_DFL)


def _exit(number: int, _: object) -> None:
    sys.exit(_EXIT_SIGNAL + number)
