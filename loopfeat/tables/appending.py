"""Adding rows to a CSV or JSON Lines file, which many runs may do at once."""

import csv
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from loopfeat.errors import OutputError, UsageError
from loopfeat.features.columns import Column, Kind, Row
from loopfeat.files import as_output_errors, replacing
from loopfeat.tables.cells import KNOWN
from loopfeat.tables.csv_file import header_line, write_csv_rows
from loopfeat.tables.formats import Format
from loopfeat.tables.intact import require_intact
from loopfeat.tables.jsonl_file import row_in, write_jsonl

_LONGEST_HEADER = 1 << 16


def obstacle_to_appending(path: Path, format_: Format, columns: Sequence[Column]) -> str | None:
    """For a look before the work is done; `append_rows` looks again. Damage is an error."""
    if not os.path.isfile(path):
        return None
    with as_output_errors(path), path.open("rb") as file:
        obstacle = _obstacle(file, path, format_, columns)
        if not obstacle and file.tell():
            _require_intact(file, path, format_ is Format.CSV)
        return obstacle


def append_rows(
    path: Path, format_: Format, columns: Sequence[Column], rows: Iterable[Row]
) -> None:
    """All of the rows or none. They wait on disk, so that the lock is held only for the copy.

    A write can be cut short by a kill, and a rename cannot, so a longer copy replaces the file.
    """
    is_csv = format_ is Format.CSV
    with as_output_errors(path), tempfile.TemporaryFile() as waiting:
        (write_csv_rows if is_csv else write_jsonl)(waiting, columns, rows)
        waiting.seek(0)
        path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(path) as old:
            if obstacle := _obstacle(old, path, format_, columns):
                raise OutputError(obstacle)
            if old.seek(0, os.SEEK_END):
                _require_intact(old, path, is_csv)
                old.seek(-1, os.SEEK_END)
                joint = b"" if old.read(1) == b"\n" else b"\n"
            else:
                joint = header_line(columns) if is_csv else b""
            old.seek(0)
            with replacing(path) as new:
                shutil.copyfileobj(old, new)
                new.write(joint)
                shutil.copyfileobj(waiting, new)


@contextmanager
def _locked(path: Path) -> Iterator[BinaryIO]:
    import fcntl

    while True:
        with path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            # The run that held the lock has probably put another file in this one's place.
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                yield file
                return


def _require_intact(file: BinaryIO, path: Path, is_csv: bool) -> None:
    try:
        require_intact(file, path, is_csv)
    except UsageError as error:
        raise OutputError(f"{error}; nothing was appended") from None


def _obstacle(file: BinaryIO, path: Path, format_: Format, columns: Sequence[Column]) -> str | None:
    file.seek(0)
    line = file.readline(_LONGEST_HEADER if format_ is Format.CSV else -1)
    if not line:
        return None
    first = line.decode("utf-8-sig", errors="replace").partition("\r")[0].removesuffix("\n")
    cause = (_csv_cause if format_ is Format.CSV else _jsonl_cause)(first, columns)
    return cause and f"{path}: cannot append rows with other columns: {cause}"


def _csv_cause(first: str, columns: Sequence[Column]) -> str | None:
    header = next(csv.reader([first]), [])
    if first.startswith("{"):
        return "it is JSON Lines; add --format jsonl"
    if len(header) == 1 and "loop_id" in header[0]:
        return "its columns are not separated by commas"
    if header[:1] != [columns[0].name]:
        return "its first line is not the header of a UTF-8 feature file"
    return _other_names(header, columns)


def _jsonl_cause(first: str, columns: Sequence[Column]) -> str | None:
    if (row := row_in(first)) is None or "loop_id" not in row:
        return "its first line is not a row of JSON Lines in UTF-8; check --format"
    if cause := _other_names(list(row), columns):
        return cause
    for column in columns:
        cell = row[column.name]
        is_text = column.kind in (Kind.TEXT, Kind.SIZE)
        if cell is not None and isinstance(cell, str) != is_text:
            return f"its {column.name} has another type; check --numeric and --counts"
    return None


def _other_names(found: list[str], columns: Sequence[Column]) -> str | None:
    names = [column.name for column in columns]
    if found == names:
        return None
    if foreign := [name for name in found if name not in KNOWN and name not in names]:
        return f"it has a column '{foreign[0]}', which this run does not write"
    if sorted(found) == sorted(names):
        return "its columns are in another order"
    return (
        f"it has {len(found)} columns and this run has {len(names)}; "
        "check --extended, --with-source, --default-size and sweeps"
    )
