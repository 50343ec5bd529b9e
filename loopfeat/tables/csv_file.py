"""Writing CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from loopfeat.features.columns import Cell, Column, Row
from loopfeat.features.headings import Heading

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def _needs_apostrophe(text: str) -> bool:
    return text.lstrip(" ").startswith(_FORMULA_STARTS)


def cell_text(value: Cell) -> str:
    """Text that a spreadsheet would evaluate gets an apostrophe in front, as does an apostrophe."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return "'" + value if _needs_apostrophe(value) else value
    return "" if value is None else str(value)


def without_apostrophe(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_apostrophe(text[1:]) else text


def _line(cells: Iterable[Cell]) -> bytes:
    text = io.StringIO()
    # With its default line end the writer quotes a carriage return too.
    csv.writer(text).writerow(map(cell_text, cells))
    return (text.getvalue().removesuffix("\r\n") + "\n").encode(errors="backslashreplace")


def header_line(columns: Sequence[Column | Heading]) -> bytes:
    return _line(column.name for column in columns)


def write_csv_rows(stream: BinaryIO, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    names = [column.name for column in columns]
    for row in rows:
        stream.write(_line(map(row.__getitem__, names)))


def write_csv(stream: BinaryIO, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    stream.write(header_line(columns))
    write_csv_rows(stream, columns, rows)
