"""Joining the tables that a run gave to the loops of the page."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePath
from typing import Any

from loopfeat.features.columns import Cell
from loopfeat.features.headings import (
    ADVICE,
    BESIDE,
    CACHE_COUNTS,
    CACHE_KEYS,
    INSTRUCTIONS,
    MACHINE,
    MEASURED,
    SETUP,
    SIMULATION,
)
from loopfeat.features.runs import TABLES
from loopfeat.features.runs.tune import VARIANTS
from loopfeat.render.report.entries import COLUMNS, Entry, for_javascript

_OF_CACHE = (MACHINE, *chain(*CACHE_KEYS.values()), *CACHE_COUNTS, *SIMULATION, ADVICE)
_OF_RUNS = [heading for headings, _ in TABLES.values() for heading in (*headings, *VARIANTS)]
_MEANINGS = {
    h.name: h.meaning for h in (*_OF_RUNS, *MEASURED, *INSTRUCTIONS, *BESIDE, SETUP, *_OF_CACHE)
}
# The first labels files had no `file`.
FILE_KEYS = ("file", "application_name")


@dataclass(frozen=True, slots=True)
class Labels:
    """`rows` is by the number of the entry. A loop may have several, as for each thread count."""

    name: str
    columns: list[dict[str, str]]
    rows: dict[int, list[list[Cell]]]
    unmatched: int
    # The rows that name no loop.
    whole: list[list[Cell]]

    @property
    def files(self) -> set[Cell]:
        """Those that its rows point into, apart from their loops."""
        names = [column["name"] for column in self.columns]
        rows = chain(self.whole, *self.rows.values())
        return {row[names.index("file")] for row in rows} if "file" in names else set()


def joined(
    name: str,
    cells: Mapping[str, Sequence[Any]],
    entries: Sequence[Entry],
    locate: Callable[[str], str],
    inputs: Collection[str] = (),
) -> Labels:
    """`cells` is by column, with `loop_id` and one of `FILE_KEYS`. `inputs` are located."""
    numbers = {(str(e.row["file"]), e.row["loop_id"]): n for n, e in enumerate(entries)}
    files = {file for file, _ in numbers}
    # The file and line of a lock's section are its own, and not its loop's.
    own = (
        {"file", "line"} if {"acquisitions", "file", "line", *FILE_KEYS} <= cells.keys() else set()
    )
    if own:
        places = [
            _file_meant(str(cell), {*files, *inputs}, locate) or cell for cell in cells["file"]
        ]
        cells = {**cells, "file": places}
    keys = [key for key in FILE_KEYS if key in cells and key not in own]
    spellings = [str(cell) for cell in cells[keys[0]]]
    meant = {spelling: _file_meant(spelling, files, locate) for spelling in set(spellings)}
    on_page = {column.name for column in COLUMNS} - own
    shown = [column for column in cells if column not in on_page]
    rows: dict[int, list[list[Cell]]] = defaultdict(list)
    whole, unmatched = [], 0
    for place, (spelling, loop_id) in enumerate(zip(spellings, cells["loop_id"], strict=True)):
        row = [_plain(cells[column][place]) for column in shown]
        if not loop_id:
            whole.append(row)
        elif (number := numbers.get((meant[spelling], str(loop_id)))) is not None:
            rows[number].append(row)
        else:
            unmatched += 1
    columns = [{"name": column, "meaning": _MEANINGS.get(column, "")} for column in shown]
    return Labels(name, columns, dict(rows), unmatched, whole)


def _file_meant(spelling: str, files: set[str], locate: Callable[[str], str]) -> str:
    """A table made in another folder has a longer or a shorter path, which must fit one file."""
    if (located := locate(spelling)) in files or PurePath(spelling).is_absolute():
        return located
    end = _without_way_up(spelling)
    fitting = [
        file
        for file in files
        if _without_way_up(file).endswith(end) or end.endswith(_without_way_up(file))
    ]
    return fitting[0] if len(fitting) == 1 else ""


def _without_way_up(path: str) -> str:
    return "".join(f"/{part}" for part in PurePath(path).parts if part != "..")


def _plain(cell: object) -> Cell:
    """JSON has no NaN, and a Parquet cell may be of any type."""
    if cell is None or cell == "" or (isinstance(cell, float) and math.isnan(cell)):
        return None
    if isinstance(cell, int):
        return for_javascript(cell)
    return cell if isinstance(cell, float) and math.isfinite(cell) else str(cell)
