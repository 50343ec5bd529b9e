import math
import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import pandas as pd

import loopfeat

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
SAMPLES = ROOT / "samples"
_FUNCTIONS = {"Min": min, "Max": max, "floor": math.floor, "ceiling": math.ceil, "log": math.log}


def loops_of(source, **options):
    """Each loop's extended row, by its id."""
    rows = loopfeat.extract(source=source, extended=True, **options).to_dict("records")
    return {row["loop_id"]: {k: None if pd.isna(v) else v for k, v in row.items()} for row in rows}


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
