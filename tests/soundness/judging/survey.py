"""The rest of the analysis, which no run can check. It must not crash."""

import random
import re
from dataclasses import replace

from loopfeat.check.openmp.races import races_of
from loopfeat.driver.programs import load
from loopfeat.features.explanation import explain
from loopfeat.features.rows import RowSpec
from loopfeat.inputs.compile_database import preprocessing_flags
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

_WRITTEN = RowSpec(extended=True)
_EXECUTED = RowSpec(extended=True, executed=True)
_BOUND = RowSpec(extended=True, executed=True, numeric=True, default_size=12)
_LOOP = re.compile(r"^(?=[ \t]*for \()", re.MULTILINE)
_PRAGMAS = (
    *["omp parallel for", "omp parallel for collapse(2)", "omp simd", "omp simd safelen(2)"],
    *["omp parallel for ordered", "omp for", "GCC ivdep", "GCC unroll 2", "acc parallel loop"],
    *["omp parallel\n#pragma omp for nowait", "omp parallel for schedule(static), ordered"],
)


def survey(reading):
    for loop in reading.harness.program.loops:
        _WRITTEN(loop), _EXECUTED(loop), _BOUND(loop)
        explain(loop, with_graph=True)
    program = reading.program
    settings = Settings(preprocessing_flags(program.cflags, "."))
    for loop in load([reading.input], replace(settings, whole_program=True)).loops:
        _EXECUTED(loop)
    directed = Input(reading.input.name, data=_with_pragmas(program.text).encode())
    for loop in load([directed], replace(settings, strict_aliasing=True)).loops:
        _WRITTEN(loop)
        explain(loop, with_graph=False)
        races_of(loop)


def _with_pragmas(text):
    """Right or wrong: this text is never run."""
    chance = random.Random(text)
    return _LOOP.sub(lambda _: f"#pragma {chance.choice(_PRAGMAS)}\n" * chance.randint(0, 1), text)
