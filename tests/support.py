import math
import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

import pandas as pd

from loopfeat.api import _run
from loopfeat.cli import main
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


def run_loopfeat(*arguments, cwd=None, input="", **options):
    """In a process of its own. A fork spares the imports, unless `options` need a real start."""
    words = list(map(str, arguments))
    if options:
        command = [sys.executable, "-m", "loopfeat", *words]
        return subprocess.run(
            command, cwd=cwd, input=input, capture_output=True, text=True, check=False, **options
        )
    with ExitStack() as stack:
        streams = [stack.enter_context(tempfile.TemporaryFile("w+")) for _ in range(3)]
        streams[0].write(input)
        streams[0].seek(0)
        status = ForkedCommand(["loopfeat", *words], [s.fileno() for s in streams], cwd).wait()
        for stream in streams:
            stream.seek(0)
        return subprocess.CompletedProcess(words, status, streams[1].read(), streams[2].read())


class ForkedCommand(multiprocessing.get_context("fork").Process):
    def __init__(self, words, descriptors, cwd=None, environment=()):
        super().__init__(target=_become_command, args=(words, descriptors, cwd, environment))
        self.start()

    def wait(self):
        self.join()
        return self.exitcode


def _become_command(words, descriptors, cwd, environment):
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.dup2(descriptors[number], number)
        mode = "w" if number else "r"
        setattr(sys, name, os.fdopen(number, mode, buffering=1, encoding="utf-8", closefd=False))
    os.chdir(cwd or os.curdir)
    os.environ.update(environment)
    sys.argv = words
    main()
