"""The cells of a feature file as they are stored, in any of the formats."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from loopfeat.errors import UsageError
from loopfeat.features.columns import STANDARD, Kind
from loopfeat.tables.cells import KNOWN
from loopfeat.tables.csv_file import without_apostrophe
from loopfeat.tables.jsonl_file import row_in
from loopfeat.tables.parquet_file import MAGIC, SETTINGS_KEY, require_pyarrow

_BOM = "\ufeff"
_HEADER = re.compile(r"(?=.*\bloop_id\b)[^,;\t|]*([,;\t|])", re.IGNORECASE)
_PANDAS_INDEX = re.compile(r"|Unnamed: \d+|__index_level_\d+__")
_CETUS_VALUES = 23
_LONGEST_CELL = 2**31 - 1
_ROWS_AT_ONCE = 1024
_NOT_JSON_LINES = "JSON Lines has one whole object on each line"
_NOT_UTF_8 = {
    b"\xff\xfe": "it is UTF-16; save it as UTF-8",
    b"\xfe\xff": "it is UTF-16; save it as UTF-8",
    b"PK\3\4": "it is a workbook or a zip archive; save it as CSV",
    b"\x1f\x8b": "it is compressed; unpack it first",
}


@dataclass(slots=True)
class Stored:
    path: Path
    cells: dict[str, list[Any]] = field(default_factory=dict)
    # Each row's line, or in Parquet its number.
    lines: list[int] = field(default_factory=list)
    # Only a CSV has one.
    delimiter: str | None = None
    # Only Parquet has them.
    settings: dict[str, object] = field(default_factory=dict)

    def damaged(self, line: int, cause: object) -> UsageError:
        return UsageError(f"{self.path}:{line}:1: damaged feature file: {cause}")


def read_stored(file: io.BufferedReader, path: Path) -> Stored:
    """The content tells the format, as `--format` may have overruled the suffix."""
    stored, start = Stored(path), file.peek()
    if start.startswith(MAGIC):
        _read_parquet(file, stored)
        return stored
    for mark, cause in _NOT_UTF_8.items():
        if start.startswith(mark):
            raise UsageError(f"{path}: {cause}")
    if b"\0" in start:
        raise UsageError(f"{path}: this is a binary or UTF-16; a feature file is UTF-8")
    is_json = start.removeprefix(_BOM.encode()).lstrip().startswith((b"{", b"[{", b"[\n"))
    with io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
        try:
            (_read_jsonl if is_json else _read_csv)(enumerate(text, 1), stored)
        except UnicodeDecodeError:
            raise UsageError(f"{path}: it is not UTF-8; save it as UTF-8") from None
    return stored


def _read_parquet(file: io.BufferedReader, stored: Stored) -> None:
    require_pyarrow()
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(file)
        schema = parquet.schema_arrow
        stored.settings = dict(json.loads((schema.metadata or {}).get(SETTINGS_KEY, "{}")))
        for name in schema.names:
            if not _PANDAS_INDEX.fullmatch(name):
                stored.cells[name] = parquet.read([name], use_threads=False)[name].to_pylist()
    except (pa.ArrowException, OSError, ValueError, TypeError, KeyError) as error:
        raise UsageError(f"{stored.path}: damaged or incomplete Parquet file: {error}") from None
    stored.lines = list(range(1, parquet.metadata.num_rows + 1))


def _read_jsonl(lines: Iterator[tuple[int, str]], stored: Stored) -> None:
    for number, line in lines:
        if not (line := line.removeprefix(_BOM).strip()):
            continue
        if (row := row_in(line)) is None:
            raise stored.damaged(number, _NOT_JSON_LINES)
        if row.keys() != stored.cells.keys():
            if stored.lines and (odd := (row.keys() ^ stored.cells.keys()) & KNOWN.keys()):
                raise stored.damaged(number, f"only some rows have '{min(odd)}'")
            for name in row:
                stored.cells.setdefault(name, [None] * len(stored.lines))
        stored.lines.append(number)
        for name, cells in stored.cells.items():
            cell = row.get(name)
            cells.append(sys.intern(cell) if type(cell) is str else cell)


def _read_csv(lines: Iterator[tuple[int, str]], stored: Stored) -> None:
    found = next(((n, line, match) for n, line in lines if (match := _HEADER.match(line))), None)
    if found is None:
        return
    first, header, match = found
    if row_in(header) is not None:
        raise stored.damaged(1, _NOT_JSON_LINES)
    stored.delimiter = match[1]
    texts: Iterable[str] = chain([header], (line for _, line in lines))
    if "\r" in header:
        # Whatever changed the line ends may have changed those within a cell too.
        texts = (line.rstrip("\r\n") + "\n" for line in texts)
    is_padded = f"{stored.delimiter} " in header
    reader = csv.reader(texts, delimiter=stored.delimiter, skipinitialspace=is_padded, strict=True)
    limit = csv.field_size_limit(_LONGEST_CELL)
    try:
        names = _names(next(reader))
        columns: list[list[str]] = [[] for _ in names]
        rows = _csv_rows(((reader.line_num + first - 1, row) for row in reader), names, stored)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            for column, cells in zip(columns, zip(*batch, strict=True), strict=True):
                column.extend(map(sys.intern, map(str.strip, cells) if is_padded else cells))
    except csv.Error as error:
        raise stored.damaged(reader.line_num + first - 1, f"not valid CSV: {error}") from None
    finally:
        csv.field_size_limit(limit)
    for number, (name, column) in enumerate(zip(names, columns, strict=True)):
        if _PANDAS_INDEX.fullmatch(name):
            if number == 0 or not any(column):
                continue
            name = f"Unnamed: {number}"
        if name in stored.cells:
            raise stored.damaged(first, f"two columns are called '{name}'")
        plain = {cell: without_apostrophe(cell) for cell in set(column)}
        column[:] = map(plain.__getitem__, column)
        stored.cells[name] = column


def _names(header: Sequence[str]) -> list[str]:
    names = [cell.removeprefix(_BOM).strip() for cell in header]
    return [name.lower() if name.lower() in KNOWN else name for name in names]


def _csv_rows(
    rows: Iterable[tuple[int, list[str]]], names: list[str], stored: Stored
) -> Iterator[list[str]]:
    """Blank rows are skipped, and so are the headers of files that were joined end to end."""
    key = names.index("loop_id") if "loop_id" in names else 0
    is_standard = names[: len(STANDARD)] == [column.name for column in STANDARD]
    for line, cells in rows:
        if not any(map(str.strip, cells)):
            continue
        if cells[key:] and cells[key].strip().lower() == "loop_id":
            if _names(cells) != names:
                raise stored.damaged(line, "a second header has other columns")
            continue
        if is_standard and cells[_CETUS_VALUES - 1 :] and not any(cells[_CETUS_VALUES:]):
            if not stored.lines:
                raise UsageError(
                    f"{stored.path}: written by Cetus, whose rows hold no usable verdicts; "
                    "make it again with loopfeat"
                )
            raise stored.damaged(line, f"the row has no '{names[_CETUS_VALUES]}'")
        if len(cells) != len(names):
            if lost := [name for name in names[len(cells) :] if not _may_be_dropped(name)]:
                raise stored.damaged(line, f"the row has no '{lost[0]}'")
            if any(cells[len(names) :]):
                raise stored.damaged(line, "the row has more cells than the header")
            cells = cells[: len(names)] + [""] * (len(names) - len(cells))
        stored.lines.append(line)
        yield cells


def _may_be_dropped(name: str) -> bool:
    """A spreadsheet may leave the empty cells off the end of a row."""
    return name not in KNOWN or (KNOWN[name].kind is Kind.TEXT and KNOWN[name].may_be_empty)
