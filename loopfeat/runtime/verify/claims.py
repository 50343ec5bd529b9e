"""The rows that are put to the test: those of `extract`, or those of a stored file."""

import enum
from collections.abc import Collection
from functools import cache
from pathlib import Path

from loopfeat.errors import UsageError
from loopfeat.features.columns import Cell, Row
from loopfeat.features.loop import LoopFeatures
from loopfeat.features.rows import RowSpec, row_of
from loopfeat.formulas.evaluator import Formula
from loopfeat.inputs.sources import contained
from loopfeat.tables.reading import has_executed_counts, typed_cells
from loopfeat.tables.stored_rows import read_stored

# Each column of executed counts, and its key in `Counts.by_name`.
COUNTS = {
    **{
        f"no_{count}": count
        for count in [
            "loads",
            "stores",
            "instructions",
            "integer_operations",
            "float_operations",
            "double_operations",
            "long_double_operations",
            "long_operations",
            "short_operations",
            "multiplications",
            "sums",
            "flops",
            "divisions",
            "comparisons",
            "branches",
            "math_calls",
            "other_calls",
        ]
    },
    "no_times_data_type_changed": "conversions",
    "no_substractions": "subtractions",
    "no_side_effect_free_function_calls": "pure_calls",
}
FOOTPRINTS = ("data_size", "bytes_read", "bytes_written")
CARRIED = {kind: f"no_carried_{kind}_dependences" for kind in ("flow", "anti", "output")}
VERDICT = "data_dependence_free"
PARALLELISM, CONDITION = "parallelism", "parallel_if"
# By the references that they count, and then by stride.
STRIDES = {
    side: {s: f"no_{s}_stride_{side}" for s in ("zero", "unit", "constant", "irregular")}
    for side in ("references", "loads", "stores")
}
LINES, REUSE, REUSE_DISTANCE = "cache_lines", "temporal_reuse", "reuse_distance_bytes"
DISTANCE, DEPTH = "min_dependence_distance", "tileable_depth"
INTERCHANGE, TILING, VECTORISATION = "interchange_legal", "tiling_legal", "vectorisation_legal"


class Group(enum.StrEnum):
    """Claims that are worked out and tested together."""

    VERDICT = "verdict"
    SIZES = "sizes"
    COUNTS = "counts"
    LOCALITY = "locality"
    LEGALITY = "legality"


ALL_GROUPS = frozenset(Group)


def _with_certainties(*sizes: str) -> list[str]:
    return [*sizes, *[f"{size}_certainty" for size in sizes]]


_GROUPS = {
    Group.VERDICT: [VERDICT, PARALLELISM, CONDITION],
    Group.SIZES: _with_certainties("no_iterations", "total_iterations", *FOOTPRINTS),
    Group.COUNTS: list(COUNTS),
    Group.LOCALITY: [
        *[c for own in STRIDES.values() for c in own.values()],
        REUSE,
        *_with_certainties(LINES, REUSE_DISTANCE),
    ],
    Group.LEGALITY: [*CARRIED.values(), DISTANCE, INTERCHANGE, TILING, VECTORISATION, DEPTH],
}
_NAMES = {name: group for group, names in _GROUPS.items() for name in names}
_COLUMNS = {c.name: c for c in RowSpec(extended=True, executed=True).columns if c.name in _NAMES}

# These help to tell executed counts from written ones.
_SHOW_FORM = ("no_statements", "no_bits_per_iteration")

formula = cache(Formula)


class Claims:
    """One loop's row. The analysis is asked for a group only once a run needs it."""

    def __init__(self, loop: LoopFeatures, stored: Row | None, groups: Collection[Group]) -> None:
        self.loop, self.stored, self.groups = loop, stored, groups
        self._own: Row = {}

    def get(self, column: str) -> Cell:
        """None for a column outside the chosen groups."""
        if _NAMES.get(column) not in self.groups:
            return None
        return self.own(column) if self.stored is None else self.stored.get(column)

    def own(self, column: str) -> Cell:
        """What `extract` says now."""
        if column not in self._own:
            columns = tuple(_COLUMNS[name] for name in _GROUPS[_NAMES[column]])
            with contained(self.loop.position.file):
                self._own |= row_of(self.loop, columns)
        return self._own[column]


def cell_of(loop: LoopFeatures, column: str) -> Cell:
    return _COLUMNS[column].compute(loop)


def certainty_of(loop: LoopFeatures, column: str) -> str:
    """`counts_certainty` is only the least of the counts' own."""
    if column not in COUNTS:
        return str(cell_of(loop, f"{column}_certainty"))
    size = loop.executed(COUNTS[column])
    return size.certainty.value if size else "unknown"


def stored_rows(path: Path) -> dict[tuple[Cell, Cell], Row]:
    """By application and loop id. Counts as written are left out, as no run shows them."""
    with path.open("rb") as file:
        stored = read_stored(file, path)
    cells = typed_cells(stored, ["application_name", "loop_id", "params", *_NAMES, *_SHOW_FORM])
    if "application_name" not in cells or "loop_id" not in cells:
        raise UsageError(f"{path}: --features needs the columns application_name and loop_id")
    if "params" in cells:
        raise UsageError(f"{path}: a sweep cannot be verified; extract without --param")
    if not has_executed_counts(stored, cells):
        cells = {name: column for name, column in cells.items() if name not in COUNTS}
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    return {(row["application_name"], row["loop_id"]): row for row in rows}
