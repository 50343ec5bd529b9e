"""How soon an execution came back to a byte, and what it touched in between."""

from collections.abc import Collection, Iterable
from itertools import islice
from math import gcd
from typing import NamedTuple

from loopfeat.runtime.verify.replay.executions import Access, Execution
from loopfeat.runtime.verify.replay.footprints import Run, runs_of
from loopfeat.runtime.verify.replay.objects import Objects


class Reuse(NamedTuple):
    distance: int
    first_site: int
    second_site: int


def nearest_reuse(execution: Execution, watched: Collection[Access]) -> Reuse | None:
    """Among these references, in two different iterations."""
    unit = gcd(*[number for _, address, width in watched for number in (address, width)])
    latest: dict[int, tuple[int, int]] = {}
    nearest = None
    for number, accesses in enumerate(islice(execution.by_pass(), execution.iterations)):
        own = {
            cell: (number, access[0])
            for access in accesses
            if access in watched
            for cell in range(access[1], access[1] + access[2], unit)
        }
        for cell in own.keys() & latest.keys():
            before, site = latest[cell]
            found = Reuse(number - before, site, own[cell][1])
            nearest = min(nearest or found, found)
        if nearest and nearest.distance == 1:
            break
        latest |= own
    return nearest


def in_the_middle(execution: Execution, length: int, watched: Collection[Access]) -> set[Access]:
    """The references of so many consecutive iterations."""
    first = (execution.iterations - length) // 2
    window = execution.trace.between(execution.marks[first], execution.marks[first + length])
    return set(window).intersection(watched)


def outside_of(objects: Iterable[Run], accesses: Iterable[Access]) -> set[Access]:
    made = Objects()
    for start, end in runs_of(objects):
        made.add(start, end - start)
    return {access for access in accesses if made.start_of(access[1]) is None}
