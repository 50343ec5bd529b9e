"""`--counts executed`, held against an interpreter that tallies random programs as they run."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction

import pytest
from row_support import cells_of
from support import evaluate

from loopfeat.analysis.shape.regions import count_regions
from loopfeat.api import _run

pytestmark = pytest.mark.filterwarnings("ignore:--param")
TALLIED = (
    *("loads", "stores", "flops", "sums", "multiplications", "substractions", "divisions"),
    *("comparisons", "branches", "integer_operations", "times_data_type_changed", "math_calls"),
)
COMPARE = Counter(comparisons=1, integer_operations=1)
LOGIC = Counter(integer_operations=1)
ADD = Counter(sums=1, integer_operations=1)
SUBTRACT = Counter(substractions=1, integer_operations=1)
REMAINDER = Counter(divisions=1, integer_operations=1)
BRANCH = Counter(branches=1)
WORK = {
    "a[{0}] += b[{0}] * 2.0;": Counter(loads=2, stores=1, flops=2, sums=1, multiplications=1),
    "b[{0}] = sqrt(a[{0}]) / 3;": Counter(loads=1, stores=1, flops=1, divisions=1, math_calls=1),
    "h[{0}] = a[{0}];": Counter(loads=1, stores=1, times_data_type_changed=1),
}


class Continue(Exception):
    pass


class Break(Exception):
    pass


@dataclass
class Code:
    """C text, and a function of (values, tally, executions) that does the same."""

    text: str
    run: object


def atom(text, cost):
    def run(values, tally):
        tally.update(cost)
        return evaluate(text, values)

    return Code(text, run)


def joined(left, operator, right):
    def run(values, tally):
        tally.update(LOGIC)
        first = bool(left.run(values, tally))
        return right.run(values, tally) if first == (operator == "&&") else first

    return Code(f"({left.text} {operator} {right.text})", run)


class Generator:
    def __init__(self, seed, with_breaks=False):
        self.rng = random.Random(seed)
        self.with_breaks = with_breaks
        self.loops = 0

    def comparison(self, indices):
        rng, index = self.rng, self.rng.choice(indices)
        if rng.random() < 0.2:
            return atom(f"{index} % {rng.choice('23')} == 0", COMPARE + REMAINDER)
        other = rng.choice(["2", "3", "m", *indices[:-1]])
        return atom(f"{index} {rng.choice(['<', '>=', '!=', '=='])} {other}", COMPARE)

    def condition(self, indices):
        first = self.comparison(indices)
        if self.rng.random() < 0.6:
            return first
        return joined(first, self.rng.choice(["&&", "||"]), self.comparison(indices))

    def work(self, indices):
        text = self.rng.choice(list(WORK))
        return Code(text.format(self.rng.choice(indices)), lambda _, t, __: t.update(WORK[text]))

    def choice(self, indices):
        test, index = self.condition(indices), indices[-1]

        def run(values, tally, _):
            tally.update(branches=1, stores=1, loads=1)
            tally.update(times_data_type_changed=not test.run(values, tally))

        return Code(f"a[{index}] = {test.text} ? b[{index}] : h[{index}];", run)

    def branch(self, indices, if_true, if_false):
        test = self.condition(indices)

        def run(values, tally, executions):
            tally.update(BRANCH)
            (if_true if test.run(values, tally) else if_false).run(values, tally, executions)

        return Code(f"if ({test.text}) {{ {if_true.text} }} else {{ {if_false.text} }}", run)

    def switch(self, indices):
        index, (first, second, other) = indices[-1], [self.work(indices) for _ in range(3)]

        def run(values, tally, executions):
            tally.update(BRANCH)
            for arm in {1: [first, second], 3: [second]}.get(values[index], [other]):
                arm.run(values, tally, executions)

        arms = f"case 1: {first.text} case 3: {second.text} break; default: {other.text}"
        return Code(f"switch ({index}) {{ {arms} }}", run)

    def jump(self, indices):
        kind = Break if self.with_breaks else Continue

        def run(*_):
            raise kind

        return self.branch(indices, Code(f"{kind.__name__.lower()};", run), self.work(indices))

    def statement(self, indices, may_jump):
        draw = self.rng.random()
        if draw < 0.45 and len(indices) < 3:
            loop = self.loop(indices)
            return self.branch(indices, loop, self.work(indices)) if draw < 0.1 else loop
        kinds = [self.work, self.choice, self.switch, *[self.jump] * (2 * may_jump)]
        return self.rng.choice(kinds)(indices)

    def loop(self, outer):
        rng, index, number = self.rng, "ijk"[len(outer)], self.loops
        self.loops += 1
        kind, step = rng.choice(["for", "for", "while", "do"]), rng.choice([1, 1, 1, 2, 3])
        starts = [atom("0", {}), *[atom(o, {}) for o in outer]]
        start = rng.choice(starts + [atom(f"{o} + 1", ADD) for o in outer])
        tests = [atom(f"{index} < {end}", COMPARE) for end in ("n", "m", *outer)]
        test = rng.choice([*tests, atom(f"{index} <= n - 2", COMPARE + SUBTRACT)])
        if rng.random() < 0.2:
            test = joined(test, "&&", atom(f"{index} < 6", COMPARE))
        may_jump = kind == "for" or self.with_breaks
        body = [self.statement([*outer, index], may_jump) for _ in range(rng.choice([1, 2]))]

        def run(around, tally, executions):
            values, own, iterations = around | {index: start.run(around, tally)}, Counter(), 0
            while (kind == "do" and not iterations) or own.update(BRANCH) or test.run(values, own):
                iterations += 1
                try:
                    for statement in body:
                        statement.run(values, own, executions)
                except Continue:
                    pass
                except Break:
                    break
                own.update(ADD)
                values[index] += step
            executions[number].append((dict(around), own, iterations))
            tally.update(own)

        first, advance = f"int {index} = {start.text}", f"{index} += {step}"
        inside = " ".join(statement.text for statement in body)
        spellings = {
            "for": f"for ({first}; {test.text}; {advance}) {{ {inside} }}",
            "while": f"{{ {first}; while ({test.text}) {{ {inside} {advance}; }} }}",
            "do": f"{{ {first}; do {{ {inside} {advance}; }} while ({test.text}); }}",
        }
        return Code(spellings[kind], run)


def drawn(seed, sizes, with_breaks=False):
    """The program, and each loop's executions in source order."""
    generator = Generator(seed, with_breaks)
    nest, executions = generator.loop([]), defaultdict(list)
    nest.run(sizes, Counter(), executions)
    source = f"""#include <math.h>
        double a[99], b[99]; float h[99];
        void f(int m, int n) {{ {nest.text} }}"""
    return source, [executions[number] for number in range(generator.loops)]


def small_sizes(seed):
    rng = random.Random(seed)
    return {"m": rng.randrange(9), "n": rng.randrange(9)}


def assert_counts(row, executions):
    for values, tally, _ in executions:
        found = {name: evaluate(row[f"no_{name}"], values) for name in TALLIED}
        if row["counts_certainty"] == "exact":
            assert found == {name: tally[name] for name in TALLIED}
        else:
            assert all(found[name] >= tally[name] for name in TALLIED)


@pytest.mark.parametrize("seed", range(3, 10))
def test_totals_at_given_sizes(seed):
    sizes = small_sizes(seed)
    source, runs = drawn(seed, sizes)
    rows = cells_of(source, params=sizes, executed=True)
    for row, executions in zip(rows.values(), runs, strict=True):
        assert row["counts_certainty"] == "exact"
        assert_counts(row, executions)


@pytest.mark.parametrize("seed", range(100, 105))
def test_formulas(seed):
    sizes = {"m": 8, "n": 11}
    source, runs = drawn(seed, sizes)
    rows = cells_of(source, executed=True)
    for row, executions in zip(rows.values(), runs, strict=True):
        assert row["counts_certainty"] != "unknown"
        assert_counts(row, executions)


@pytest.mark.parametrize("seed", range(200, 208))
def test_breaks(seed):
    sizes = small_sizes(seed)
    source, runs = drawn(seed, sizes, with_breaks=True)
    rows = cells_of(source, params=sizes, executed=True)
    for row, executions in zip(rows.values(), runs, strict=True):
        assert_counts(row, executions)


@pytest.mark.parametrize("seed", range(300, 306))
def test_means(seed):
    sizes = small_sizes(seed)
    source, runs = drawn(seed, sizes)
    rows = cells_of(source, params=sizes, executed=True, numeric=True)
    for row, executions in zip(rows.values(), runs, strict=True):
        for name in TALLIED if executions else ():
            mean = Fraction(sum(tally[name] for _, tally, _ in executions), len(executions))
            assert row[f"no_{name}"] == float(mean)


def executed(body, **choices):
    source = f"""double a[99]; int g(int v) {{ return a[v] > 0; }}
        int f(int n, int flag) {{ {body} return 0; }}"""
    return cells_of(source, executed=True, **choices)["f#0"]


@pytest.mark.parametrize(
    ("body", "loads", "branches", "certainty"),
    [
        ("for (int i = a[0]; i < 0; i++) break;", 0, None, None),
        ("for (int i = 0; i < n; i++) for (int j = a[0], k = 0; k < 2; k++) ;", 5, 21, "exact"),
        ("for (int i = 0; i < n; i++) g(i);", 0, 6, "exact"),
        ("for (int i = 0; i < n; i++) if (flag < 0) a[i]++;", 5, 11, "exact"),
        ("for (int i = 0; i < n; i++) if (flag > 0) a[i]++;", 0, 11, "exact"),
        ("for (int i = 0; i < n; i++) if (a[i] > 0) a[i]++;", 10, 11, "upper_bound"),
        ("for (int i = 0; i < n; i++) { if (i == 2) return 1; a[i]++; }", 2, 6, "exact"),
        ("for (int i = 0; i < n; i++) { if (a[i]) return 1; a[i]++; }", 10, 11, "upper_bound"),
        ("for (int i = 0; i < n; i++) { if (i > 1) goto on; a[i]++; on:; }", 2, 11, "exact"),
        ("for (int i = 0; i < n; i++) a[i] += ({ if (i) continue; 1; });", 5, 11, "upper_bound"),
        ("for (int i = 1; i < n; i *= 2) for (int j = 0; j < i; j++) a[j]++;", 7, 14, "exact"),
        ("for (int i = 0; i < n; i++) for (int j = 0; j < i * i; j++) a[j]++;", 30, 41, "exact"),
    ],
)
def test_what_runs(body, loads, branches, certainty):
    sizes = {"n": 5, "flag": -1}
    for row in (executed(body, params=sizes), executed(body)):
        assert evaluate(row["no_loads"], sizes) == loads
        if branches is not None:
            assert evaluate(row["no_branches"], sizes) == branches
            assert row["counts_certainty"] == certainty


def test_an_unknown_count_is_a_symbol():
    row = executed("for (; a[0] > 0;) a[0] /= 2;")
    assert evaluate(row["no_loads"], {"T_f_0": 7}) == 8 + 7
    assert row["counts_certainty"] == "unknown"


def test_a_backward_goto_leaves_the_counts_empty():
    row = executed("for (int i = 0; i < n; i++) { again: if (a[i]-- > 0) goto again; }")
    assert (row["no_loads"], row["counts_certainty"]) == (None, "unknown")


def test_bits_are_a_mean_and_statements_stay():
    row = executed("for (int i = 0; i < n; i++) if (i % 2 == 0) a[i] = 1;", params={"n": 5})
    assert (row["no_bits_per_iteration"], row["no_statements"]) == (64 * 3 / 5, 2)
    row = executed("for (int i = 0; i < n; i++) { if (i == 3) break; a[i] = 1; }", params={"n": 9})
    assert row["no_bits_per_iteration"] == 64 * 3 / 4
    row = executed("for (int i = 0; i < n; i++) a[i] = 1;", params={"n": 0})
    assert (row["no_bits_per_iteration"], row["no_branches"]) == (None, 1)


def test_a_call_with_no_iterations_is_an_execution_too():
    source = """double a[9]; static void f(int n) { for (int i = 0; i < n; i++) a[i] = 0; }
        int main(void) { f(5); %s }"""
    alone, both = [
        cells_of(source % more, executed=True, whole_program=True)["f#0"] for more in ("", "f(0);")
    ]
    assert (alone["no_stores"], alone["counts_certainty"]) == (5, "exact")
    assert (both["no_stores"], both["counts_certainty"]) == (5, "upper_bound")


def test_the_pieces_add_up_to_the_written_counts():
    def both(loop):
        whole = count_regions(loop.node, loop.analysis.program.facts.effects.is_pure)
        repeated = [part for part in whole.parts if part.node is not loop.node.initialiser]
        total = Counter()
        for region in [region for part in repeated for region in part.with_all_parts()]:
            total.update(region.named_counts)
        return dict(total), loop.written

    for seed in range(3, 6):
        for _, (summed, written) in _run((), drawn(seed, {"m": 0, "n": 0})[0], {}, both):
            assert summed == written
