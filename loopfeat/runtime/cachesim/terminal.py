"""The rows as a terminal gets them: a table, or a histogram for each watched array."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from loopfeat.features.columns import Cell, Row
from loopfeat.render.listing import new_table
from loopfeat.render.terminal import printable
from loopfeat.runtime.cachesim.hardware.machine import size_text
from loopfeat.runtime.cachesim.request import Request
from loopfeat.runtime.cachesim.study import Study

_KEYS = {
    "application_name": "file",
    "loop_id": "loop",
    "array": "array",
    "reference_at": "at",
    "reference": "reference",
    "core": "core",
    "machine": "machine",
}
_CAUSES = {
    "l1_cold_misses": "cold",
    "l1_capacity_misses": "capacity",
    "l1_conflict_misses": "conflict",
    "true_sharing_misses": "true sharing",
    "false_sharing_misses": "false sharing",
}
_MOST_BARS, _BAR_WIDTH = 32, 32
_EIGHTHS = " ▏▎▍▌▋▊▉"


def print_study(study: Study, request: Request) -> None:
    if not study.rows:
        return
    console = Console(highlight=False)
    keys = [key for key in _KEYS if key in study.rows[0]]
    for optional in {"application_name", "machine"}.intersection(keys):
        if len({row[optional] for row in study.rows}) == 1:
            keys.remove(optional)
    groups: dict[tuple[Cell, ...], list[Row]] = defaultdict(list)
    for row in study.rows:
        groups[tuple(row[key] for key in keys if request.granularity or key != "machine")].append(
            row
        )
    if not request.granularity:
        console.print(_table([row for rows in groups.values() for row in rows], keys))
        console.print()
        return
    for values, rows in groups.items():
        named = zip(keys, values, strict=True)
        title = ", ".join(f"{_KEYS[key]} {value}" for key, value in named if value is not None)
        _draw(console, title, rows, request.granularity)


def _table(rows: Sequence[Row], keys: list[str]) -> Table:
    counts = {"reads": "reads", "writes": "writes"}
    counts |= {name: f"L{name[1]} misses" for name in rows[0] if name[2:] == "_misses"}
    table = new_table()
    for key in keys:
        table.add_column(_KEYS[key], overflow="fold", no_wrap=key == "loop_id")
    for heading in counts.values():
        table.add_column(heading, justify="right", overflow="fold")
    table.add_column("mostly", overflow="fold")
    for row in rows:
        row = row | {"reference_at": os.path.basename(str(row.get("reference_at") or ""))}
        cells = ["" if row[key] is None else str(row[key]) for key in keys]
        cells += ["" if row[name] is None else format(row[name], ",") for name in counts]
        table.add_row(*[Text(printable(cell)) for cell in (*cells, ", ".join(_remarks(row)))])
    return table


def _remarks(row: Row) -> Iterator[str]:
    if misses := _count(row, "l1_misses"):
        cause = max(_CAUSES, key=lambda name: _count(row, name))
        yield f"{_CAUSES[cause]} {_count(row, cause) / misses:.0%}"
    if row.get("simulation", "ok") != "ok":
        yield str(row["simulation"])


def _count(row: Row, name: str) -> int:
    return int(row[name] or 0)


def _draw(console: Console, title: str, rows: Sequence[Row], granularity: int) -> None:
    if rows[0]["reads"] is None:
        console.print(Text(printable(f"{title}: {rows[0]['simulation']}")))
        return
    parts = [_count(row, "offset") // granularity for row in rows]
    first, span = min(parts), max(parts) - min(parts) + 1
    merged = -(-span // _MOST_BARS)
    bars = [[0, 0] for _ in range(-(-span // merged))]
    for part, row in zip(parts, rows, strict=True):
        bar = bars[(part - first) // merged]
        bar[0] += _count(row, "reads") + _count(row, "writes")
        bar[1] += _count(row, "l1_misses")
    table = new_table()
    for heading in ("offset", "references", "L1 misses"):
        table.add_column(heading, justify="right")
    table.add_column("", no_wrap=True)
    most = max(misses for _, misses in bars) or 1
    for number, (references, misses) in enumerate(bars):
        # Any miss at all gets a sliver.
        whole, rest = divmod(-(-misses * _BAR_WIDTH * 8 // most), 8)
        drawn = "█" * whole + _EIGHTHS[rest]
        if console.options.ascii_only:
            drawn = "#" * (whole + bool(rest))
        offset = (first + number * merged) * granularity
        table.add_row(f"{offset:,}", f"{references:,}", f"{misses:,}", Text(drawn, "cyan"))
    size = size_text(merged * granularity)
    console.print(Text(printable(f"{title}: {size}{' bytes' * size.isdigit()} a bar"), "bold"))
    console.print(table)
    console.print()
