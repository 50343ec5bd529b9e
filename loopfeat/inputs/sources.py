"""Opening and preprocessing inputs, each at its own risk."""

from collections.abc import Iterator
from contextlib import contextmanager

from loopfeat import limits
from loopfeat.errors import LoopfeatError, SourceError, as_bug
from loopfeat.frontend.preprocessing.opening import Opened, open_source, source_from_bytes
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings


@contextmanager
def contained(name: str, what: str = "this file") -> Iterator[None]:
    """Whatever goes wrong inside costs this input alone."""
    try:
        with limits.deep_stack():
            yield
    except LoopfeatError:
        raise
    except RecursionError:
        raise SourceError(f"{name}: statements or operators nest too deeply") from None
    except MemoryError:
        raise SourceError(f"{name}: ran out of memory") from None
    except OSError as error:
        raise SourceError(f"{name}: {error.strerror or error}") from None
    except Exception as error:
        raise SourceError(f"{name}: loopfeat failed on {what}, {as_bug(error)}") from error


def open_input(entry: Input, settings: Settings) -> Opened | SourceError:
    try:
        with contained(entry.label):
            if entry.path:
                main = open_source(entry.path)
            else:
                main = source_from_bytes(entry.name, entry.data or b"")
            opened = Opened(main, entry.flags.then(settings.compile_flags))
            opened.preprocessed()
    except SourceError as error:
        return error
    return opened
