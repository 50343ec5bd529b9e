"""Rows as a pandas DataFrame."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from loopfeat.features.columns import Cell, Column, Kind, Row
from loopfeat.tables.cells import KNOWN, LARGEST_INT64, as_float, as_text


def to_frame(columns: Sequence[Column], rows: Sequence[Row]) -> pd.DataFrame:
    return pd.DataFrame({c.name: to_series(c, [row[c.name] for row in rows]) for c in columns})


def to_series(column: Column, cells: list[Cell]) -> "pd.Series[Any]":
    if column.choices:
        return pd.Series(pd.Categorical(cells, categories=list(column.choices)))
    distinct = set(cells)
    dtype = _dtype(column, distinct)
    if dtype in ("string", "float64"):
        convert = as_text if dtype == "string" else as_float
        converted = {cell: convert(cell) for cell in distinct}
        cells = list(map(converted.__getitem__, cells))
    return pd.Series(cells, dtype=dtype)


def _dtype(column: Column, cells: set[Cell]) -> str:
    """A size's dtype follows from its values, as a CSV does not say which options wrote it."""
    kind, has_gaps = column.kind, None in cells
    if kind is Kind.TRUTH:
        return "boolean" if has_gaps else "bool"
    numbers = [cell for cell in cells if isinstance(cell, int | float)]
    if kind is Kind.TEXT or len(numbers) + has_gaps < len(cells):
        return "string"
    if KNOWN.get(column.name, column).kind in (Kind.RATIO, Kind.NUMBER):
        return "float64"
    if max(numbers, default=0) > LARGEST_INT64:
        return "string" if kind is Kind.SIZE else "float64"
    if any(number % 1 for number in numbers):
        return "float64"
    return "int64" if not has_gaps else "Int64" if kind is Kind.COUNT else "float64"
