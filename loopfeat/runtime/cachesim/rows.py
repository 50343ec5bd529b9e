"""Summing a run's tallies into the rows that were asked for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

from loopfeat.features.columns import FILE, STANDARD, Column, Row
from loopfeat.features.headings import (
    ADVICE,
    CACHE_COUNTS,
    CACHE_KEYS,
    MACHINE,
    SIMULATION,
    Heading,
    Simulated,
)
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir.source import Position, Span
from loopfeat.runtime.cachesim.counts import Tally, total
from loopfeat.runtime.cachesim.hardware.machine import Machine
from loopfeat.runtime.cachesim.request import Request
from loopfeat.runtime.instrument.tokens import balanced
from loopfeat.runtime.tables import as_column, keys_of

_WITH_COUNTS = (Simulated.OK, Simulated.PARTIAL, Simulated.NEVER_RAN)
_SHARING = ("true_sharing_misses", "false_sharing_misses", "invalidations")


@dataclass(frozen=True, slots=True)
class Coverage:
    """How much of one loop was simulated."""

    loop: LoopFeatures
    state: Simulated
    not_seen: Sequence[str] = ()


def columns_for(request: Request) -> list[Column]:
    counts = _counts_of(max(request.machines, key=lambda machine: len(machine.levels)))
    headings = [heading for key in request.keys for heading in CACHE_KEYS.get(key, ())]
    # The counts of misses stay together, ahead of those of sharing.
    headings += [MACHINE, *sorted(counts, key=lambda heading: heading.name in _SHARING)]
    if "loop" not in request.keys:
        return list(map(as_column, headings))
    headings += [*SIMULATION, *[ADVICE] * (request.keys == ("loop",))]
    return [*STANDARD[:2], *map(as_column, headings), FILE]


def _counts_of(machine: Machine) -> list[Heading]:
    absent = tuple(f"l{number}_" for number in range(len(machine.levels) + 1, 10))
    return [heading for heading in CACHE_COUNTS if not heading.name.startswith(absent)]


def rows_of(
    request: Request,
    machine: Machine,
    tallies: list[Tally],
    coverage: Sequence[Coverage],
    advice: Mapping[LoopFeatures, list[str]],
) -> Iterator[Row]:
    groups: dict[tuple[Any, ...], list[Tally]] = defaultdict(list)
    if request.keys == ("loop",):
        groups |= {(position,): [] for position in range(len(coverage))}
    for tally in tallies:
        for values in product(*[_values(key, tally) for key in request.keys]):
            groups[values].append(tally)
    blank = dict.fromkeys(column.name for column in columns_for(request))
    names = [heading.name for heading in _counts_of(machine)]
    for values in sorted(groups):
        keyed, counts = dict(zip(request.keys, values, strict=True)), total(groups[values])
        row: Row = {"machine": machine.name, **{name: counts[name] for name in names}}
        if "array" in keyed:
            lowest = min((t.address for t in groups[values] if t.address), default=None)
            row |= {"array": keyed["array"], "address": lowest and hex(lowest)}
        if "address" in keyed:
            row |= {"offset": keyed["address"], "granularity": request.granularity}
        if "reference" in keyed:
            position, text = keyed["reference"]
            row |= {"reference": text or None, "reference_at": _spelled(position)}
        if "core" in keyed:
            row["core"] = keyed["core"]
        if "loop" in keyed:
            covered = coverage[keyed["loop"]]
            row |= keys_of(covered.loop) | {
                "simulation": covered.state.value,
                "not_seen": ", ".join(covered.not_seen) or None,
                "advice": ". ".join(advice.get(covered.loop, ())) or None,
            }
            if covered.state not in _WITH_COUNTS:
                row |= dict.fromkeys(names)
        yield {name: row.get(name) for name in blank}


def _values(key: str, tally: Tally) -> Sequence[Any]:
    """A tally counts for every loop that was open."""
    match key:
        case "loop":
            return tally.loops
        case "array":
            return [tally.array]
        case "address":
            return [tally.offset]
        case "core":
            return [tally.core]
    if tally.site is None:
        return [(Position("", 0, 0), "")]
    if subject := tally.subject:
        return [_described(subject.span)]
    return [(Position(tally.site.span.file.name, tally.site.span.line, 0), "")]


@lru_cache(maxsize=4096)
def _described(span: Span) -> tuple[Position, str]:
    return balanced(span).start, balanced(span).text


def _spelled(position: Position) -> str | None:
    return str(position).removesuffix(":0") if position.file else None
