"""Which loops matter: how much work each does, and whether it still lacks its pragma."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from loopfeat.features.columns import Row
from loopfeat.render.report.entries import Entry
from loopfeat.render.report.magnitudes import TYPICAL_SIZE, growth_magnitude, magnitude

_DIRECTIVE = re.compile(r"(?:^|; )(?:omp|acc) ")
_SHARES_OUT = re.compile(r"(?:^|; )(?:omp|acc) (?!simd|unroll|tile)")
_MOST_WORK = 1e300

# `covered` is for a loop in a nest that is shared out at another level.
PragmaState = Literal["add", "present", "covered", "not_worth", "none"]


@dataclass(frozen=True, slots=True)
class Priority:
    """`work` is a rough count of operations, good only for putting loops in order."""

    work: float
    pragma: PragmaState


def priorities(entries: Sequence[Entry]) -> list[Priority]:
    rows = [entry.row for entry in entries]
    around = list(_loops_around(rows))
    is_shared = [bool(_SHARES_OUT.search(str(row["pragmas"]))) for row in rows]
    covered = {outer for n, outers in enumerate(around) if is_shared[n] for outer in outers}
    covered |= {n for n, outers in enumerate(around) if any(is_shared[o] for o in outers)}
    return [
        Priority(work, _pragma_state(entry, number in covered))
        for number, (entry, work) in enumerate(zip(entries, _work(entries, around), strict=True))
    ]


def _loops_around(rows: Sequence[Row]) -> Iterator[list[int]]:
    """For each loop, the numbers of those that hold it, the nearest first."""
    numbers = {(row["file"], row["loop_id"]): number for number, row in enumerate(rows)}
    for row in rows:
        outers, inner = [], row
        while (outer := numbers.get((row["file"], inner["parent_id"]))) is not None:
            outers.append(outer)
            inner = rows[outer]
        yield outers


def _pragma_state(entry: Entry, is_covered: bool) -> PragmaState:
    openmp = entry.explanation["openmp"]
    if _DIRECTIVE.search(str(entry.row["pragmas"])):
        return "present"
    if openmp is None:
        return "none"
    return "covered" if is_covered else "not_worth" if openmp.get("not_worth") else "add"


def _work(entries: Sequence[Entry], around: Sequence[list[int]]) -> list[float]:
    """The instructions of each body in the nest, times how often that body runs."""
    rows = [entry.row for entry in entries]
    own = [magnitude(row["no_instructions"]) or 1 for row in rows]
    for row, outers in zip(rows, around, strict=True):
        if outers:
            own[outers[0]] -= magnitude(row["no_instructions"]) or 0
    work = [0.0] * len(rows)
    for number in sorted(range(len(rows)), key=lambda number: -len(around[number])):
        row = rows[number]
        runs = magnitude(row["total_iterations"]) or 0
        work[number] += runs * max(1, own[number])
        if entries[number].calls_loops:
            # Of the columns, only the Big-O takes in the loops of the functions that it calls.
            executions = runs / max(1, magnitude(row["no_iterations"]) or 0)
            growth = growth_magnitude(row["bigo_notation"], TYPICAL_SIZE) or 0
            work[number] = max(work[number], executions * growth)
        work[number] = min(work[number], _MOST_WORK)
        if around[number]:
            work[around[number][0]] += work[number]
    return work
