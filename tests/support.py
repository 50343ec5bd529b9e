import math
import subprocess
import sys
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

import pandas as pd

from loopfeat.api import _run
from loopfeat.features.columns import DESCRIPTIVE, STANDARD, Kind
from loopfeat.features.rows import row_of
from loopfeat.tables.frame import to_frame

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
SAMPLES = ROOT / "samples"
_FUNCTIONS = {"Min": min, "Max": max, "floor": math.floor, "ceiling": math.ceil, "log": math.log}


def loops_of(source, *more_columns, **options):
    """Each loop's row, by its id. The costly extended columns are left out unless asked for."""
    columns = (*STANDARD, *DESCRIPTIVE, *more_columns)
    found = _run((), source, options, partial(row_of, columns=columns))
    rows = to_frame(columns, [row for _, row in found]).to_dict("records")
    return {row["loop_id"]: {c.name: _plain(c, row[c.name]) for c in columns} for row in rows}


def _plain(column, value):
    """A column of sizes with a gap holds floats."""
    if pd.isna(value):
        return None
    return int(value) if column.kind is Kind.SIZE and isinstance(value, float) else value


@cache
def _compiled(formula):
    return compile(formula, "formula", "eval")


def evaluate(formula, values):
    """A formula's value, computed as a user would: it is Python."""
    names = {name: Fraction(value) for name, value in values.items()}
    return round(eval(_compiled(str(formula)), _FUNCTIONS | names))


def run_loopfeat(*arguments, **options):
    command = [sys.executable, "-m", "loopfeat", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
