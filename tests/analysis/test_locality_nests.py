"""The columns on memory, held against the enumerated addresses of random affine nests."""

import random
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import pytest
from support import evaluate, loops_of
from test_affine_nests import SIZE_NAMES, Assignment, draw_nest, executions_at, source_of

from loopfeat.features.locality_columns import LOCALITY

WIDTHS = {"a": 8, "b": 2, "c": 4}
# Rows of this many floats start at every place in a line.
ROW = 403
STRIDES = {"a": (8,), "b": (2,), "c": (4 * ROW, 4)}


class Layout(NamedTuple):
    """How the arrays `a` and `c` are declared and subscripted, and their strides in bytes."""

    parameters: str
    element: str = r"a[\1]"
    cell: str = r"c[\1][\2]"
    strides: dict = STRIDES
    member_offset: int = 0

    def rows_of(self, nest, columns=LOCALITY, **options):
        source = source_of(nest).replace("double a[400], b[400], c[400][400];", "short b[400];")
        source = re.sub(r"\ba\[(.*?)\]", self.element, source)
        source = re.sub(r"\bc\[(.*?)\]\[(.*?)\]", self.cell, source)
        source = source.replace("int n)", f"int n, int w, {self.parameters})")
        return loops_of("struct s { double x, y, z; };" + source, *columns, **options)

    def address(self, cell):
        array, *subscripts = cell
        offset = sum(s * stride for s, stride in zip(subscripts, self.strides[array], strict=True))
        return offset + (self.member_offset if array == "a" else 0)


PLAIN = Layout(f"double *a, float c[][{ROW}]")
LAYOUTS = (
    PLAIN,
    Layout("double *a, float c[][w]"),
    Layout("struct s *a, float *c", r"a[\1].y", r"c[(\1) * w + \2]", STRIDES | {"a": (24,)}, 8),
    Layout(
        "double *a, float c[][512]", r"a[9 * (\1)]", strides={"a": (72,), "b": (2,), "c": (2048, 4)}
    ),
)


def size_of(cells):
    return sum(WIDTHS[array] for array, *_ in set(cells))


def least_distance(iterations):
    visits = sorted({(cell, k) for k, events in enumerate(iterations) for _, cell in events})
    gaps = [later - k for (cell, k), (other, later) in pairwise(visits) if cell == other]
    return min(gaps, default=None)


def assert_size(row, column, values, expected):
    found = evaluate(row[column], values | {"w": ROW})
    if row[f"{column}_certainty"] == "exact":
        assert found == expected, (column, row[column], values)
    else:
        assert found >= expected, (column, row[column], values)


def assert_sizes(row, layout, values, iterations):
    events = [event for events in iterations for event in events]
    assert_size(row, "bytes_read", values, size_of(c for is_write, c in events if not is_write))
    assert_size(row, "bytes_written", values, size_of(c for is_write, c in events if is_write))
    lines = {(cell[0], layout.address(cell) // 64) for _, cell in events}
    assert_size(row, "cache_lines", values, len(lines))


def assert_distance(row, values, iterations, distance):
    if len(iterations) > distance:
        window = iterations[(len(iterations) - distance) // 2 :][:distance]
        touched = size_of(cell for events in window for _, cell in events)
        assert_size(row, "reuse_distance_bytes", values, touched)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.filterwarnings("ignore:--param")
def test_given_sizes(seed):
    rng = random.Random(seed)
    nest = draw_nest(rng, "f#0", [])
    sizes = {name: rng.randrange(12) for name in SIZE_NAMES}
    executions = executions_at(nest, sizes)
    layout = LAYOUTS[seed % len(LAYOUTS)]
    for loop_id, row in layout.rows_of(nest, params=sizes | {"w": ROW}).items():
        runs = [(values, its) for values, its in executions[loop_id] if its or loop_id == "f#0"]
        distance = min(filter(None, [least_distance(its) for _, its in runs]), default=None)
        assert row["temporal_reuse"] == (distance is not None) or not runs
        for values, iterations in runs:
            assert_sizes(row, layout, values, iterations)
            if distance:
                assert_distance(row, values, iterations, distance)
        if loop_id == "f#0":
            assert {row[c.name] for c in LOCALITY if c.choices} <= {"exact", None}


@pytest.mark.parametrize("seed", [*range(100, 108), 319])
def test_formulas(seed):
    nest = draw_nest(random.Random(seed), "f#0", [])
    sizes = [{"m": m, "n": n} for m, n in ((9, 14), (13, 8))]
    seen = [executions_at(nest, values) for values in sizes]
    layout = LAYOUTS[seed % len(LAYOUTS)]
    rows = layout.rows_of(nest)
    seen = [found for found in seen if all(any(its for _, its in found[i]) for i in rows)]
    for loop_id, row in rows.items():
        runs = [(values, its) for found in seen for values, its in found[loop_id] if its]
        distance = min(filter(None, [least_distance(its) for _, its in runs]), default=None)
        assert distance is None or row["temporal_reuse"] in (True, None)
        for values, iterations in runs:
            assert_sizes(row, layout, values, iterations)
            if distance == 1 and row["reuse_distance_bytes"] is not None:
                assert_distance(row, values, iterations, distance)


def moved_references(node, moves):
    """Each reference below a loop, with how far each index moves in one of that loop's steps."""
    if isinstance(node, Assignment):
        return [(reference, moves) for reference in (node.target, *node.sources)]
    if node.index not in moves:
        is_window = "Min" in node.high or "Max" in node.low
        (followed,) = set(node.high.removeprefix("Min")) & set("ijk") if is_window else [None]
        moves = moves | {node.index: moves.get(followed, 0)}
    return [found for part in node.body for found in moved_references(part, moves)]


def nests_in(nest):
    inner = [part for part in nest.body if not isinstance(part, Assignment)]
    return [nest, *[found for part in inner for found in nests_in(part)]]


@pytest.mark.parametrize("seed", range(218, 225))
def test_strides_and_arrays(seed):
    nest = draw_nest(random.Random(seed), "f#0", [])
    rows = PLAIN.rows_of(nest, LOCALITY[:5])
    still = dict.fromkeys("ijk", 0)
    for loop in nests_in(nest):
        references = moved_references(loop, {loop.index: loop.step})
        kinds = Counter()
        for reference, moves in references:
            step = abs(
                PLAIN.address(reference.cell(still | moves)) - PLAIN.address(reference.cell(still))
            )
            kinds[{0: "zero", WIDTHS[reference.array]: "unit"}.get(step, "constant")] += 1
        for kind in ("zero", "unit", "constant", "irregular"):
            assert rows[loop.id][f"no_{kind}_stride_references"] == kinds[kind]
        assert rows[loop.id]["no_arrays"] == len({reference.array for reference, _ in references})
