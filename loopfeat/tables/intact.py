"""Whether a file that is about to grow is one that `read_features` opens."""

import codecs
import io
from pathlib import Path
from typing import BinaryIO

from loopfeat.errors import UsageError
from loopfeat.tables.cells import KNOWN
from loopfeat.tables.reading import typed_cells
from loopfeat.tables.stored_rows import read_stored

_CHUNK = 1 << 18


def require_intact(file: BinaryIO, path: Path, is_csv: bool) -> None:
    """A build appends once for each source, so not all rows of a large file are parsed.

    If anything seems wrong they are, so the reader has the last word and names the right line.
    """
    try:
        _read(_first_and_last_lines(file, is_csv), path)
    except (UsageError, UnicodeDecodeError):
        file.seek(0)
        _read(file.read(), path)


def _first_and_last_lines(file: BinaryIO, is_csv: bool) -> bytes:
    """All between them must be UTF-8, and is left out only up to where no quote is open."""
    file.seek(0)
    first, decoder = file.readline(), codecs.getincrementaldecoder("utf-8")()
    start, previous, quotes = file.tell(), file.tell(), 0
    while lines := file.read(_CHUNK) + file.readline():
        decoder.decode(lines)
        if quotes % 2 == 0:
            start = previous
        previous += len(lines)
        quotes += lines.count(b'"') if is_csv else 0
    file.seek(start)
    return first + file.read()


def _read(data: bytes, path: Path) -> None:
    stored = read_stored(io.BufferedReader(io.BytesIO(data)), path)
    typed_cells(stored, KNOWN)
