"""A feature file as the DataFrame that `loopfeat.extract` would have given."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from loopfeat.errors import LoopfeatWarning, UsageError
from loopfeat.features.columns import STANDARD, Column, Kind
from loopfeat.tables.cells import KNOWN
from loopfeat.tables.formats import Format, format_by_suffix
from loopfeat.tables.frame import to_frame, to_series
from loopfeat.tables.reading import has_executed_counts, refuse_grouped_counts, typed_cells
from loopfeat.tables.sizing import Sizing
from loopfeat.tables.stored_rows import read_stored

# A leading zero or plus marks an identifier, whose spelling matters.
_FOREIGN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})([.,][0-9]+)?([eE][-+]?[0-9]+)?")


def read_frame(
    path: Path, params: Mapping[str, int] | None, default_size: int | None
) -> pd.DataFrame:
    try:
        with path.open("rb") as file:
            if not file.peek() and format_by_suffix(path) is Format.JSONL:
                return to_frame(STANDARD, [])
            stored = read_stored(file, path)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if "loop_id" not in stored.cells:
        raise UsageError(f"{path}: not a feature file: it has no column 'loop_id'")
    refuse_grouped_counts(stored)
    cells = typed_cells(stored, [name for name in stored.cells if name in KNOWN])
    is_executed = has_executed_counts(stored, cells)
    sizing = Sizing(cells)
    is_numeric = bool(stored.settings.get("numeric", not sizing.with_formulas))
    if params is not None or default_size is not None:
        for name in sorted((params or {}).keys() - sizing.names):
            warnings.warn(f"{path}: no formula has the name {name}", LoopfeatWarning, stacklevel=3)
        cells |= sizing.evaluated(params or {}, default_size)
        is_numeric = True
    series = {}
    for name in list({**stored.cells, **cells}):
        # Each list goes as soon as it has served, as a corpus has millions of rows.
        raw = stored.cells.pop(name, [])
        series[name] = (
            to_series(_as_written(KNOWN[name], is_numeric, is_executed), cells.pop(name))
            if name in cells
            else _foreign_series(raw, stored.delimiter)
        )
    return pd.DataFrame(series)


def _as_written(column: Column, is_numeric: bool, is_executed: bool) -> Column:
    column = (is_executed and column.executed) or column
    return replace(column, kind=Kind.NUMBER) if is_numeric and column.kind is Kind.SIZE else column


def _foreign_series(cells: list[Any], delimiter: str | None) -> "pd.Series[Any]":
    """A column that someone else added. In a CSV, its cells together tell its type."""
    if delimiter is not None:
        texts = set(cells) - {""}
        values: dict[str, object] = {text: text for text in texts}
        if all(text.lower() in ("true", "false") for text in texts):
            values = {text: text.lower() == "true" for text in texts}
        elif all(
            _FOREIGN_NUMBER.fullmatch(t) and (delimiter == ";" or "," not in t) for t in texts
        ):
            values = {
                text: int(text) if text.lstrip("-").isdigit() else float(text.replace(",", "."))
                for text in texts
            }
        cells = list(map(values.get, cells))
    types = set(map(type, cells)) - {type(None)}
    if types == {bool}:
        return pd.Series(cells, dtype="boolean" if None in cells else "bool")
    return pd.Series(cells, dtype="string" if types == {str} else None if types else "float64")
