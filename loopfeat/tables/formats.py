"""The formats of a feature file, and which one a run writes."""

import enum
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from loopfeat.features.columns import Column, Row
from loopfeat.tables.csv_file import write_csv
from loopfeat.tables.jsonl_file import write_jsonl
from loopfeat.tables.parquet_file import write_parquet


class Format(enum.StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    PARQUET = "parquet"


_BY_SUFFIX = {
    ".parquet": Format.PARQUET,
    ".pq": Format.PARQUET,
    ".jsonl": Format.JSONL,
    ".ndjson": Format.JSONL,
}


def format_by_suffix(path: Path | None) -> Format:
    return _BY_SUFFIX.get(path.suffix.lower(), Format.CSV) if path else Format.CSV


def write_rows(
    stream: BinaryIO,
    format_: Format,
    columns: Sequence[Column],
    rows: Iterable[Row],
    settings: Mapping[str, object],
) -> None:
    if format_ is Format.PARQUET:
        write_parquet(stream, columns, rows, settings)
    elif format_ is Format.JSONL:
        write_jsonl(stream, columns, rows)
    else:
        write_csv(stream, columns, rows)
