"""Writing JSON Lines, and reading one line of it."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from loopfeat.features.columns import Column, Kind, Row
from loopfeat.tables.cells import as_text


def row_in(line: str) -> dict[str, Any] | None:
    """None unless the line is one whole object."""
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def write_jsonl(stream: BinaryIO, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    """A size that may be a formula is always a string, as most readers want one type a key."""
    is_text = {column.name: column.kind in (Kind.TEXT, Kind.SIZE) for column in columns}
    for row in rows:
        cells = {name: as_text(row[name]) if text else row[name] for name, text in is_text.items()}
        stream.write(json.dumps(cells, separators=(",", ":")).encode() + b"\n")
