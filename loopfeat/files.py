"""Writing a file so that it is never seen half written."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from loopfeat.errors import OutputError

_SOURCE_SUFFIXES = (".c", ".h", ".i")


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Any C file counts, as it may be included by an input."""
    if not os.path.isfile(output):
        return
    is_source = os.path.realpath(output).endswith(_SOURCE_SUFFIXES)
    if is_source or any(os.path.exists(path) and os.path.samefile(path, output) for path in inputs):
        raise OutputError(f"{output}: this is an input or a C file, and is never overwritten")


@contextmanager
def as_output_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        is_blocked = isinstance(error, FileExistsError)
        cause = "a part of the path is a file" if is_blocked else error.strerror or error
        raise OutputError(f"{path}: cannot be written: {cause}") from None


class _OnlyTriedError(Exception):
    pass


def refuse_unwritable(path: Path) -> None:
    """For work that is costly and writes only at its end. To open a pipe would end it."""
    if path.is_file() or path.is_dir() or not path.exists():
        with suppress(_OnlyTriedError), replacing(path):
            raise _OnlyTriedError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The file changes only if the block finishes. A device or a pipe is written directly."""
    with as_output_errors(path):
        if path.exists() and not path.is_file():
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists() and not os.access(target, os.W_OK):
            raise OutputError(f"{path}: cannot be written: it is read-only")
        with tempfile.TemporaryDirectory(prefix=".loopfeat-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            os.replace(draft, target)
