"""`--numeric`, `--default-size` and sweeps."""

import random
from fractions import Fraction

import pytest
from row_support import cells_of
from test_affine_nests import SIZE_NAMES, draw_nest, executions_at, source_of

import loopfeat
from loopfeat.analysis import program
from loopfeat.features.rows import EXTENDED

pytestmark = pytest.mark.filterwarnings("ignore:--param")


@pytest.mark.parametrize("seed", range(2, 11))
def test_means_of_random_nests(seed):
    rng = random.Random(seed)
    nest = draw_nest(rng, "f#0", [])
    sizes = {name: rng.randrange(1, 10) for name in SIZE_NAMES}
    executions = executions_at(nest, sizes)
    formulas = cells_of(source_of(nest), params=sizes)
    for loop_id, row in cells_of(source_of(nest), params=sizes, numeric=True).items():
        runs = [iterations for _, iterations in executions[loop_id]]
        totals = {
            "no_iterations": sum(map(len, runs)),
            "data_size": sum(8 * len({cell for it in run for _, cell in it}) for run in runs),
        }
        assert row["total_iterations"] == totals["no_iterations"]
        for name, total in totals.items():
            if isinstance(formulas[loop_id][name], int):
                assert row[name] == formulas[loop_id][name]
            else:
                assert row[name] == (float(Fraction(total, len(runs))) if runs else None)


def numeric(body, **choices):
    source = f"double a[99999]; void f(int m, int n, char c, double *p, double *end) {{ {body} }}"
    return list(cells_of(source, numeric=True, **choices).values())[-1]


def mean(values):
    values = list(values)
    return float(Fraction(sum(values), len(values)))


def test_large_nests_have_closed_forms():
    """Of two distinct indices below n, the mean distance is (n + 1)/3."""
    nest = (
        "for (int i = 0; i < n; i++) for (int j = 0; j < i; j += %d) for (int k = j; k < i; k++);"
    )
    assert numeric(nest % 1, default_size=10**8 + 1)["no_iterations"] == (10**8 + 2) // 3
    lengths = [range(i, 0, -3) for i in range(10_000)]
    total = sum((run[0] + run[-1]) * len(run) // 2 for run in lengths if run)
    assert numeric(nest % 3, default_size=10_000)["no_iterations"] == total / sum(map(len, lengths))


@pytest.mark.parametrize(
    ("outer", "inner", "counts"),
    [
        ("int i = 1; i < n; i *= 2", "int j = 0; j < i; j++", [1, 2, 4, 8, 16, 32]),
        ("int i = n; i > 0; i /= 3", "int j = 0; j < i; j++", [50, 16, 5, 1]),
        ("int i = 0, w = 3; i < 3; i++, w *= 2", "int j = 0; j < w; j++", [3, 6, 12]),
        (
            "int i = 2; i < n; i++",
            "int j = i * i; j < n; j += i",
            [len(range(i * i, 50, i)) for i in range(2, 50)],
        ),
        (
            "int i = 1; i < n; i++",
            "int j = 1; j < i; j *= 2",
            [(i - 1).bit_length() for i in range(1, 50)],
        ),
        ("int i = -9; i < 5; i++", "int j = i; j < 2; j++", [max(0, 2 - i) for i in range(-9, 5)]),
    ],
)
def test_means_of_bounds_that_are_not_plain(outer, inner, counts):
    row = numeric(f"for ({outer}) for ({inner}) ;", params={"n": 50})
    assert row["no_iterations"] == mean(counts)


TRIANGLE = "for (int i = 0; i < n; i++) %s for (int j = 0; j < i; j++) a[j] = 0;"


def test_a_mean_needs_only_the_loops_that_bear_on_it():
    row = numeric("while (a[0] > 0) for (int t = 0; t < m; t++)" + TRIANGLE % "", params={"n": 5})
    assert (row["no_iterations"], row["no_iterations_certainty"]) == (2, "exact")
    assert isinstance(row["no_iterations"], int)
    assert row["total_iterations"] is None


def test_a_mean_under_conditions():
    row = numeric(TRIANGLE % "if (i > 2)", params={"n": 5})
    assert (row["no_iterations"], row["no_iterations_certainty"]) == (3.5, "exact")
    row = numeric(TRIANGLE % "if (a[i] > 2)", params={"n": 5})
    assert (row["no_iterations"], row["no_iterations_certainty"]) == (2, "unknown")


def test_what_has_no_value_is_empty():
    assert numeric(TRIANGLE % "")["no_iterations"] is None
    never = numeric(TRIANGLE % "", params={"n": 0})
    assert (never["no_iterations"], never["total_iterations"]) == (None, 0)


def test_what_the_default_size_stands_for():
    def iterations(head, **choices):
        return numeric(head + " a[0]--;", default_size=1000, **choices)["no_iterations"]

    assert iterations("for (int i = m; i < n; i++)", params={"m": 10}) == 990
    assert iterations("for (int i = 2000; i < n; i++)") == 4000 - 2000
    assert iterations("for (int i = 0; i < c; i++)") == 127
    assert iterations("for (; p < end; p++)") is None
    assert iterations("while (a[0] > 0)") is None
    assert iterations("while (a[0] > 0)", params={"T_f_w0": 5}) == 5


PROGRAM = """double a[999];
    static void row(int k) { for (int j = 0; j < k; j++) a[j] += 1; }
    int main(int n, char **words) {
        int m = words[0][0];
        for (int i = 0; i < n; i++) { row(i); for (int j = i; j < m; j += 2) a[j] *= a[i]; }
        row(10);
    }"""


def test_a_mean_over_the_whole_run():
    rows = cells_of(PROGRAM, params={"n": 4}, numeric=True, executed=True, whole_program=True)
    row, calls = rows["row#0"], [0, 1, 2, 3, 10]
    assert (row["no_iterations"], row["no_branches"]) == (mean(calls), mean(k + 1 for k in calls))
    assert (row["total_iterations"], row["arithmetic_intensity"]) == (sum(calls), 1 / 8)


@pytest.mark.parametrize(
    ("whole_program", "choices"), [(False, {}), (True, {"default_size": 7, "counts": "executed"})]
)
def test_a_sweep_equals_separate_runs(whole_program, choices):
    def rows(params):
        frame = loopfeat.extract(
            source=PROGRAM, params=params, extended=True, whole_program=whole_program, **choices
        )
        return frame.astype(object).where(frame.notna(), None).to_dict("records")

    def spelled(row):
        return {name: str(cell).removesuffix(".0") for name, cell in row.items()}

    points = [{"n": n, "m": m} for m in (3, 9) for n in (6, 0)]
    separate = [[row | {"params": "m={m} n={n}".format(**p)} for row in rows(p)] for p in points]
    swept = rows({"m": [3, 9], "n": [6, 0]})
    assert list(swept[0])[len(EXTENDED) :] == ["params", *["sizes_defaulted"] * bool(choices)]
    loop_by_loop = [row for loop in zip(*separate, strict=True) for row in loop]
    assert list(map(spelled, swept)) == list(map(spelled, loop_by_loop))


def test_a_sweep_analyses_dependences_once(monkeypatch):
    decided, decide = [], program.Judge.decide
    monkeypatch.setattr(program.Judge, "decide", lambda judge: decided.append(1) or decide(judge))
    frame = loopfeat.extract(source=PROGRAM + "/* once */", params={"n": [1, 2, 3]})
    assert (len(frame), len(decided)) == (9, 3)
