"""Writing Parquet, which needs pyarrow."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.util import find_spec
from itertools import islice
from typing import BinaryIO

from loopfeat.errors import UsageError, how_to_install
from loopfeat.features.columns import Cell, Column, Kind, Row
from loopfeat.tables.cells import LARGEST_INT64, as_float, as_text
from loopfeat.version import __version__

MAGIC = b"PAR1"
VERSION_KEY = b"loopfeat.version"
SETTINGS_KEY = b"loopfeat.settings"
_ROWS_A_GROUP = 8192


def _as_int64(cell: Cell) -> Cell:
    return None if isinstance(cell, int) and cell > LARGEST_INT64 else cell


_TYPES: dict[Kind, tuple[str, Callable[[Cell], Cell]]] = {
    Kind.TEXT: ("string", as_text),
    Kind.COUNT: ("int64", _as_int64),
    Kind.SIZE: ("string", as_text),
    Kind.RATIO: ("float64", as_float),
    Kind.NUMBER: ("float64", as_float),
    Kind.TRUTH: ("bool", lambda cell: cell),
}


def require_pyarrow() -> None:
    if find_spec("pyarrow") is None:
        raise UsageError(f"Parquet needs pyarrow: {how_to_install('parquet')}")


def write_parquet(
    stream: BinaryIO, columns: Sequence[Column], rows: Iterable[Row], settings: Mapping[str, object]
) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema(
        [(column.name, _TYPES[column.kind][0]) for column in columns],
        metadata={VERSION_KEY: __version__, SETTINGS_KEY: json.dumps(settings, sort_keys=True)},
    )
    rows = iter(rows)
    with pq.ParquetWriter(stream, schema) as writer:
        while group := list(islice(rows, _ROWS_A_GROUP)):
            arrays = [list(map(_TYPES[c.kind][1], [row[c.name] for row in group])) for c in columns]
            writer.write_table(pa.table(arrays, schema=schema))
