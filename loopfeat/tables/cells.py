"""What the typed formats do alike with a cell."""

import math
import sys

from loopfeat.features.body_columns import REMARKS
from loopfeat.features.columns import Cell, Column
from loopfeat.features.rows import EXTENDED, SIZES_DEFAULTED, SOURCE, params_column

LARGEST_INT64 = 2**63 - 1
# Every column that a run can write, with the kind that it has when no option changes it.
KNOWN: dict[str, Column] = {
    column.name: column
    for column in (*EXTENDED, params_column(), SOURCE, *REMARKS, SIZES_DEFAULTED)
}


def as_text(cell: Cell) -> str | None:
    """A file name may hold bytes that are not UTF-8, which no format can."""
    return None if cell is None else str(cell).encode(errors="backslashreplace").decode()


def as_float(cell: Cell) -> float | None:
    if isinstance(cell, int) and cell > sys.float_info.max:
        return math.inf
    return None if cell is None else float(cell)
