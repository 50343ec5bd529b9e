"""Random affine nests, held against running them by brute force."""

import random
from collections import defaultdict
from dataclasses import dataclass, field

import pytest
from support import evaluate, loops_of

SIZE_NAMES = ("m", "n")
ARRAYS = {"a": 1, "b": 1, "c": 2}
# Subscripts are moved this far into the arrays, so that none leaves its dimension.
MARGIN = 100


@dataclass
class Reference:
    array: str
    subscripts: list

    def __str__(self):
        return self.array + "".join(f"[{subscript}]" for subscript in self.subscripts)

    def cell(self, values):
        return (self.array, *[evaluate(subscript, values) for subscript in self.subscripts])


@dataclass
class Assignment:
    guard: str | None
    target: Reference
    sources: list

    def __str__(self):
        # A quotient is no reduction, whatever its operands are.
        text = f"{self.target} = 1 / {' / '.join(map(str, self.sources))};"
        return f"if ({self.guard}) {text}" if self.guard else text


@dataclass
class Nest:
    id: str
    index: str
    low: str
    high: str
    step: int
    body: list = field(default_factory=list)

    def __str__(self):
        i = self.index
        if self.step > 0:
            head = f"int {i} = {self.low}; {i} < {self.high}; {i} += {self.step}"
        else:
            head = f"int {i} = {self.high}; {i} > {self.low}; {i} -= {-self.step}"
        return f"for ({head}) {{ {' '.join(map(str, self.body))} }}"

    def range(self, values):
        low, high = evaluate(self.low, values), evaluate(self.high, values)
        return range(low, high, self.step) if self.step > 0 else range(high, low, self.step)


def draw_reference(rng, indices):
    def subscript():
        chosen = rng.sample(indices, min(len(indices), rng.choice([0, 1, 1, 1, 1, 2])))
        terms = [f"{rng.choice([1, 1, 1, 2, -1])} * {index}" for index in chosen]
        return " + ".join([*terms, str(MARGIN + rng.choice([0, 0, 0, 1, -1, 3]))])

    array = rng.choice(list(ARRAYS))
    return Reference(array, [subscript() for _ in range(ARRAYS[array])])


def draw_nest(rng, loop_id, outer):
    index, size = "ijk"[len(outer)], rng.choice(SIZE_NAMES)
    bounds = [("0", size), ("1", f"{size} - 1"), ("0", "5")]
    for other in outer:
        bounds += [("0", other), (other, size), (other, f"Min({other} + 3, {size})")]
        bounds += [(f"Max(0, {other} - 2)", f"{other} + 1")]
    nest = Nest(loop_id, index, *rng.choice(bounds), rng.choice([1, 1, 1, 1, 2, 3, -1, -2]))
    indices, children = [*outer, index], 0
    for _ in range(rng.choice([1, 1, 2])):
        if len(indices) < 3 and rng.random() < 0.5:
            nest.body.append(draw_nest(rng, f"{loop_id}#{children}", indices))
            children += 1
        else:
            guard = f"{rng.choice(indices)} {rng.choice(['<', '>=', '!='])} {rng.choice('23m')}"
            sources = [draw_reference(rng, indices) for _ in range(rng.choice([1, 2]))]
            target = draw_reference(rng, indices)
            nest.body.append(Assignment(guard if rng.random() < 0.2 else None, target, sources))
    return nest


def run(node, values, executions):
    """Give the (is_write, cell) events in order, and note each execution of each loop."""
    if isinstance(node, Assignment):
        if node.guard and not evaluate(node.guard, values):
            return []
        return [(False, s.cell(values)) for s in node.sources] + [(True, node.target.cell(values))]
    iterations = [
        [event for part in node.body for event in run(part, values | {node.index: i}, executions)]
        for i in node.range(values)
    ]
    executions[node.id].append((values, iterations))
    return [event for iteration in iterations for event in iteration]


def collides(iterations):
    touching, written = defaultdict(set), set()
    for number, events in enumerate(iterations):
        for is_write, cell in events:
            touching[cell].add(number)
            if is_write:
                written.add(cell)
    return any(len(touching[cell]) > 1 for cell in written)


def private_copies_suffice(iterations):
    """No read sees another iteration's write, and the last iteration writes every shared cell."""
    writers = defaultdict(set)
    for number, events in enumerate(iterations):
        for cell in [cell for is_write, cell in events if is_write]:
            writers[cell].add(number)
    for number, events in enumerate(iterations):
        own = set()
        for is_write, cell in events:
            if is_write:
                own.add(cell)
            elif cell not in own and writers[cell] - {number}:
                return False
    return all(len(found) < 2 or len(iterations) - 1 in found for found in writers.values())


def source_of(nest):
    return f"""
        #define Min(x, y) ((x) < (y) ? (x) : (y))
        #define Max(x, y) ((x) > (y) ? (x) : (y))
        double a[400], b[400], c[400][400];
        void f(int m, int n) {{ {nest} }}"""


def executions_at(nest, sizes):
    executions = defaultdict(list)
    run(nest, sizes, executions)
    return executions


def assert_sizes(row, runs, sizes):
    assert evaluate(row["total_iterations"], sizes) == sum(len(its) for _, its in runs)
    for values, iterations in runs:
        assert evaluate(row["no_iterations"], values) == len(iterations)
        footprint = 8 * len({cell for events in iterations for _, cell in events})
        if iterations and row["data_size_certainty"] == "exact":
            assert evaluate(row["data_size"], values) == footprint
        elif iterations:
            assert evaluate(row["data_size"], values) >= footprint


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.filterwarnings("ignore:--param")
def test_sizes_at_given_values(seed):
    rng = random.Random(seed)
    nest = draw_nest(rng, "f#0", [])
    sizes = {name: rng.randrange(10) for name in SIZE_NAMES}
    executions = executions_at(nest, sizes)
    for loop_id, row in loops_of(source_of(nest), params=sizes).items():
        assert row["data_size_certainty"] == row["total_iterations_certainty"] == "exact"
        assert_sizes(row, executions[loop_id], {})


@pytest.mark.parametrize("seed", range(100, 130))
def test_formulas_and_verdicts(seed):
    nest = draw_nest(random.Random(seed), "f#0", [])
    sizes = [{"m": m, "n": n} for m, n in ((9, 14), (13, 8), (12, 12), (6, 7))]
    seen = [executions_at(nest, values) for values in sizes]
    rows = loops_of(source_of(nest))
    for loop_id, row in rows.items():
        for values, executions in zip(sizes, seen, strict=True):
            if all(any(its for _, its in executions[other]) for other in rows):
                assert_sizes(row, executions[loop_id], values)
        every = [its for executions in seen for _, its in executions[loop_id]]
        if row["data_dependence_free"]:
            assert all(private_copies_suffice(iterations) for iterations in every)
        else:
            assert row["parallelism"] == "serial"
            assert any(collides(iterations) for iterations in every)
