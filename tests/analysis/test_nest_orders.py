"""Dependences and legality of random nests, held against running them in other orders."""

import random
from collections import Counter, defaultdict
from itertools import combinations, pairwise, permutations

import pytest
from support import loops_of
from test_affine_nests import MARGIN, Assignment, Nest, Reference, source_of

from loopfeat.features.nest_columns import NEST

SIZES = ({"m": 7, "n": 9}, {"m": 9, "n": 6})
VECTOR_LENGTH = 4
KINDS = {(True, False): "flow", (False, True): "anti", (True, True): "output"}


def draw_statement(rng, indices, shapes):
    """It reads what it overwrites, so no cell is a temporary and every dependence stays."""

    def reference():
        array = rng.choice(list(shapes))
        shape = shapes[array] if rng.random() < 0.85 else rng.choices(indices, k=len(shapes[array]))
        offsets = [0, 0, 0, 1, -1, 2, -4]
        return Reference(array, [f"{term} + {MARGIN + rng.choice(offsets)}" for term in shape])

    target = reference()
    guard = f"{rng.choice(indices)} {rng.choice(['<', '>=', '!='])} 3"
    return Assignment(guard if rng.random() < 0.15 else None, target, [target, reference()])


def draw_band(rng):
    """Perfectly nested loops, outermost first."""
    loops = []
    for index in "ijk"[: rng.choice([2, 2, 3])]:
        size = rng.choice("mn")
        bounds = [("0", size), ("1", f"{size} - 1")]
        for outer in loops[-1:] + loops[:1]:
            other = outer.index
            bounds += [("0", other), (other, size), (f"6 - {other}", size)]
            bounds += [(other, f"Min({other} + 3, {size})")]
        step = rng.choice([1, 1, 1, 2, -1, -1, -2])
        loops.append(Nest("f" + "#0" * (len(loops) + 1), index, *rng.choice(bounds), step))
    indices = [loop.index for loop in loops]
    terms = [
        *indices,
        *indices,
        *[f"{a} {s} {b}" for a, b in combinations(indices, 2) for s in "+-"],
    ]
    shapes = {"a": [rng.choice(terms)], "c": rng.sample(terms, 2)}
    if rng.random() < 0.5:
        del shapes["a"]
    for outer, inner in pairwise(loops):
        outer.body = [inner]
    loops[-1].body = [draw_statement(rng, indices, shapes) for _ in range(rng.choice([1, 1, 2]))]
    return loops


def points(loops, values):
    if not loops:
        return [values]
    first, *rest = loops
    return [p for i in first.range(values) for p in points(rest, values | {first.index: i})]


def cells_of(body, indices):
    """Code that gives, for each statement that runs, the cells read and then the one written.

    Each instance also reads a cell of its own, so that no two compute the same value.
    """

    label = f"('input', {', '.join(indices)})"

    def cells(statement):
        references = (*statement.sources, statement.target)
        each = [f"({r.array!r}, {', '.join(r.subscripts)})" for r in references]
        return f"[{label}, {', '.join(each)}] if {statement.guard or True} else []"

    return compile(f"[{', '.join(map(cells, body))}]", "body", "eval")


def outcome(steps):
    """Memory after the steps. The instances of one step all read before any of them writes."""
    memory = {}
    for step in steps:
        written = [(c[-1], hash(tuple(memory.get(r, r) for r in c[:-1]))) for c in step if c]
        memory.update(written)
    return memory


def survives(instances, *orders):
    def run(sequence):
        return outcome([cells] for _, statements in sequence for cells in statements)

    expected = run(instances)
    return all(run(sorted(instances, key=lambda i: order(i[0]))) == expected for order in orders)


def reordered(loops, tile=1):
    """The order of these loops, each running its own way; with `tile`, tile by tile."""

    def key(point):
        places = [point[loop.index] * (1 if loop.step > 0 else -1) for loop in loops]
        return [place // tile for place in places] + places

    return key


def survives_vectors(instances):
    rows = [statements for _, statements in instances]
    expected = outcome([cells] for statements in rows for cells in statements)
    for peeled in range(VECTOR_LENGTH):
        starts = range(peeled - VECTOR_LENGTH, len(rows), VECTOR_LENGTH)
        blocks = [rows[max(start, 0) : start + VECTOR_LENGTH] for start in starts]
        if outcome(step for block in blocks for step in zip(*block, strict=True)) != expected:
            return False
    return True


def distances(loop, instances):
    """The pairs of references that meet in different iterations, with each distance."""
    touches = defaultdict(set)
    for point, statements in instances:
        iteration = point[loop.index] // loop.step
        for number, cells in enumerate(statements):
            for place, cell in enumerate(cells):
                touches[cell].add((iteration, (number, place, place == len(cells) - 1)))
    return {
        (source, sink, later - earlier)
        for found in touches.values()
        for (earlier, source), (later, sink) in combinations(sorted(found), 2)
        if earlier < later and (source[2] or sink[2])
    }


def brute_force(loops, depth, sizes):
    loop, band = loops[depth], loops[depth:]
    body = cells_of(loops[-1].body, [each.index for each in loops])
    executions = [
        [(point, eval(body, {}, point)) for point in points(band, outer)]
        for values in sizes
        for outer in points(loops[:depth], values)
    ]
    met = set().union(*[distances(loop, instances) for instances in executions])
    counts = Counter(KINDS[source[2], sink[2]] for source, sink in {m[:2] for m in met})
    row = {f"no_carried_{kind}_dependences": counts[kind] for kind in KINDS.values()}
    row["min_dependence_distance"] = min((m[2] for m in met), default=None)
    row |= dict.fromkeys(["interchange_legal", "tiling_legal", "vectorisation_legal"])
    if len(band) == 1:
        row["vectorisation_legal"] = all(map(survives_vectors, executions))
    else:
        swapped = reordered([band[1], band[0], *band[2:]])
        tiled = [reordered(band, 2), reordered(band, 3), *map(reordered, permutations(band))]
        row["interchange_legal"] = all(survives(each, swapped) for each in executions)
        row["tiling_legal"] = all(survives(each, *tiled) for each in executions)
    return row


@pytest.mark.parametrize("seed", range(22))
def test_random_bands(seed):
    loops = draw_band(random.Random(seed))
    rows = loops_of(source_of(loops[0]), *NEST)
    for depth, loop in enumerate(loops):
        expected = brute_force(loops, depth, SIZES)
        found = {name: rows[loop.id][name] for name in expected}
        if found != expected:
            # The columns hold for all sizes, and some dependences show only at a few.
            more = [{"m": m, "n": 22 - m} for m in range(3, 20)]
            expected = brute_force(loops, depth, [*SIZES, *more])
        assert found == expected, str(loops[0])
        assert rows[loop.id]["nest_height"] == len(loops) - depth
