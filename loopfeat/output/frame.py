"""Rows as a pandas DataFrame."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from loopfeat.features.columns import Cell, Column, Kind, Row

_LARGEST_INT64 = 2**63 - 1


def to_frame(columns: Sequence[Column], rows: Sequence[Row]) -> pd.DataFrame:
    return pd.DataFrame({c.name: _series(c, [row[c.name] for row in rows]) for c in columns})


def _series(column: Column, cells: list[Cell]) -> "pd.Series[Any]":
    if column.choices:
        return pd.Series(pd.Categorical(cells, categories=list(column.choices)))
    is_numeric = all(isinstance(cell, int) and cell <= _LARGEST_INT64 for cell in cells)
    if column.kind is Kind.COUNT or (column.kind is Kind.SIZE and is_numeric):
        return pd.Series(cells, dtype="Int64" if None in cells else "int64")
    if column.kind in (Kind.RATIO, Kind.TRUTH):
        return pd.Series(cells, dtype="float64" if column.kind is Kind.RATIO else "bool")
    texts = [
        None if cell is None else str(cell).encode(errors="backslashreplace").decode()
        for cell in cells
    ]
    return pd.Series(texts, dtype="string")
