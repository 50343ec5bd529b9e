"""The cache lines that an execution would touch if each array started on a line."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from loopfeat.ir import nodes as ir
from loopfeat.runtime.verify.replay.executions import Access, Execution
from loopfeat.runtime.verify.replay.footprints import size_of

_LINE = 64


class Lines(NamedTuple):
    """`likely` takes a pointer of unknown origin to start where the object that it is in does."""

    least: int
    likely: int
    most: int


def lines_of(
    execution: Execution, touched: Sequence[Access], roots: Mapping[int, ir.Variable]
) -> Lines:
    """`roots` gives the array or parameter that a site surely reaches into."""
    origins = execution.call.origins
    known: dict[tuple[int, ir.Variable], list[tuple[int, int]]] = defaultdict(list)
    rest = []
    for site, address, width in touched:
        root = roots.get(site)
        if root and root in origins:
            known[origins[root], root].append((address - origins[root], width))
        else:
            rest.append((address, width))
    sure = _count(known.values())
    if not rest:
        return Lines(sure, sure, sure)
    guessed: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (start, _), offsets in known.items():
        guessed[start] += offsets
    starts, lowest = sorted(origins.values()), min(rest)[0]
    for address, width in rest:
        told = starts[position - 1] if (position := bisect_right(starts, address)) else 0
        start = max(told, execution.objects.start_of(address) or 0) or lowest
        guessed[start].append((address - start, width))
    filled = -(-size_of((at, at + width) for _, at, width in touched) // _LINE)
    straddled = sum((width + _LINE - 2) // _LINE + 1 for _, width in rest)
    return Lines(max(sure, filled), _count(guessed.values()), sure + straddled)


def _count(arrays: Iterable[list[tuple[int, int]]]) -> int:
    return sum(
        size_of({(at // _LINE, (at + width - 1) // _LINE + 1) for at, width in offsets})
        for offsets in arrays
    )
