"""Writing JSON Lines."""

import json
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from loopfeat.features.columns import Column, Kind, Row
from loopfeat.tables.cells import as_text


def write_jsonl(stream: BinaryIO, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    """A size that may be a formula is always a string, as most readers want one type a key."""
    is_text = {column.name: column.kind in (Kind.TEXT, Kind.SIZE) for column in columns}
    for row in rows:
        cells = {name: as_text(row[name]) if text else row[name] for name, text in is_text.items()}
        stream.write(json.dumps(cells, separators=(",", ":")).encode() + b"\n")
