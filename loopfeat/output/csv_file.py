"""The CSV format."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from loopfeat.errors import OutputError
from loopfeat.features.columns import Cell, Column, Row
from loopfeat.output.files import as_output_errors

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def cell_text(value: Cell) -> str:
    """Text that a spreadsheet would evaluate gets an apostrophe in front, as does an apostrophe."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return "'" + value if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return "" if value is None else str(value)


def _line(cells: Iterable[Cell]) -> bytes:
    text = io.StringIO()
    # With its default line end the writer quotes a carriage return too.
    csv.writer(text).writerow(map(cell_text, cells))
    return (text.getvalue().removesuffix("\r\n") + "\n").encode(errors="backslashreplace")


def write_csv(stream: BinaryIO, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    stream.write(_line(column.name for column in columns))
    for row in rows:
        stream.write(_line(row.values()))


def append_csv(path: Path, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    """All of the rows or none, under a lock, so that many runs can append at once."""
    import fcntl

    added = b"".join([_line(row.values()) for row in rows])
    names = [column.name for column in columns]
    with as_output_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            size = file.seek(0, os.SEEK_END)
            added = (_joint(file, path, names) if size else _line(names)) + added
            try:
                while added:
                    added = added[os.write(file.fileno(), added) :]
            except BaseException:
                os.ftruncate(file.fileno(), size)
                raise


def _joint(file: BinaryIO, path: Path, names: list[str]) -> bytes:
    """Check the header, and give the line end that the last row lacks, if it does."""
    file.seek(0)
    first = file.readline(1 << 16).decode("utf-8-sig", errors="replace").splitlines() or [""]
    header = next(csv.reader(first[:1]), [])
    if header != names:
        if len(header) == 1 and names[1] in header[0]:
            cause = "its columns are not separated by commas"
        elif header[: len(names)] == names or (header and names[: len(header)] == header):
            cause = f"it has {len(header)} columns and this run has {len(names)}; check --extended"
        else:
            cause = "its first line is not the header of a UTF-8 feature file"
        raise OutputError(f"{path}: cannot append rows with other columns: {cause}")
    file.seek(-1, os.SEEK_END)
    return b"" if file.read(1) == b"\n" else b"\n"
