"""Runaway input is refused within 2 GB of memory, and large real input works."""

import math
import os
import resource
import warnings

import islpy as isl
import pytest
from frontend_support import clean_rows, extracted, run_extract
from support import evaluate, loops_of

import loopfeat
from loopfeat import limits
from loopfeat.errors import SourceError
from loopfeat.features.locality_columns import LOCALITY
from loopfeat.features.work_columns import WORK
from loopfeat.polyhedra.context import OverBudgetError, budgeted, cardinality

MEMORY_CAP = 2 * 1024 * limits.MEGABYTE
DOUBLINGS = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
RUNAWAYS = {
    "bomb.c": (f"#define M0 {'x' * 500}\n{DOUBLINGS}M40", "runaway macro"),
    "cycle.c": ('#include "cycle.c"\n', "form a cycle"),
    "forked.c": ('#include "forked.c"\n#include "forked.c"\n', "form a cycle"),
    "device.c": (f'#include "{os.devnull}"\n', "a device or a pipe"),
    "pipe.c": ('#include "pipe.h"\n', "a device or a pipe"),
    "parentheses.c": (f"int x = {'(' * 100_000}1{')' * 100_000};", "nest more than 1,000 deep"),
    "braces.c": ("void f(void) " + "{" * 100_000, "nest more than 1,000 deep"),
    "negations.c": (f"int x = {'!' * 100_000}1;", "nest too deeply"),
    "conditions.c": (f"void f(int n) {{ {'if (n) ' * 30_000}; }}", "nest too deeply"),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def test_each_runaway_is_refused_and_the_rest_is_written(tmp_path):
    for name, (text, _) in RUNAWAYS.items():
        (tmp_path / name).write_text(text)
    os.mkfifo(tmp_path / "pipe.h")
    os.mkfifo(tmp_path / "fifo.c")
    with (tmp_path / "huge.c").open("wb") as huge:
        huge.truncate(8 * MEMORY_CAP)
    (tmp_path / "sound.c").write_text("void f(void) { for (;;); }")
    status, rows, messages = run_extract(".", cwd=tmp_path, preexec_fn=cap_memory)
    assert (status, [row["application_name"] for row in rows]) == (1, ["sound.c"])
    by_file = {line.partition(":")[0]: line for line in messages.splitlines()}
    causes = {name: cause for name, (_, cause) in RUNAWAYS.items()}
    for name, cause in (causes | {"fifo.c": "not a regular file", "huge.c": "larger"}).items():
        assert cause in by_file[name]


def test_a_preprocessor_that_waits_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PREPROCESSOR_SECONDS", 0.5)
    os.mkfifo(tmp_path / "pipe.h")
    with pytest.raises(SourceError, match="pipe"):
        extracted("#include <pipe.h>\n", include_dirs=[tmp_path])


def test_too_many_tokens_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "TOKENS", 100)
    with pytest.raises(SourceError, match="more than 100 tokens"):
        extracted("int a[] = {" + "1, " * 100 + "};")


def only_row(body, declarations=""):
    source = (
        f"{declarations} void f(int n, int *a, int *b) {{ for (int i = 0; i < n; i++) {body} }}"
    )
    with warnings.catch_warnings(action="error", category=loopfeat.LoopfeatWarning):
        return loops_of(source)["f#0"]


def test_a_sum_of_5000_terms():
    row = only_row("a[i] = " + " + ".join(f"b[{k}]" for k in range(5000)) + ";")
    assert (row["no_sums"], row["no_loads"]) == (4999 + 1, 5000)


def test_2000_else_ifs():
    row = only_row(" else ".join(f"if (b[i] == {k}) a[i] = {k};" for k in range(2000)))
    assert (row["no_statements"], row["no_stores"]) == (4000, 2000)


def test_an_initialiser_of_100000_elements():
    table = "short table[] = {" + ", ".join(str(k % 999) for k in range(100_000)) + "};"
    row = only_row("for (int j = 0; j < sizeof table / 2; j++) a[i] += table[j];", table)
    assert row["data_size"] == "4*n + 200000"


def test_a_nest_15_deep():
    heads = "".join(f"for (int i{k} = 0; i{k} < 2; i{k}++) " for k in range(15))
    rows = list(clean_rows(f"void f(int *a) {{ {heads} a[i14] += i0; }}").values())
    assert [row["loopness_level"] for row in rows] == list(range(1, 16))
    assert int(rows[-1]["total_iterations"]) == 2**15


def test_a_body_of_2000_statements():
    row = only_row("{" + "".join(f"a[2000 * i + {k}] = b[i] + {k};" for k in range(2000)) + "}")
    assert (row["no_statements"], row["no_iterations"]) == (2000, "n")
    assert row["data_dependence_free"] or row["parallelism"] == "unknown"


def test_a_loop_over_its_budget_is_not_free_and_says_so(monkeypatch):
    body = "".join(f"a[{step} * n + i] = a[{step} * n + i + {step} * n];" for step in range(1, 9))
    monkeypatch.setattr("loopfeat.limits.QUERIES_PER_LOOP", 5)
    source = f"void f(int n, int *a) {{ for (int i = 0; i < n; i++) {{ {body} }} }}"
    (row,) = loopfeat.extract(source=source, extended=True).itertuples()
    assert (row.parallelism, row.ratio_remaining_flow_dependences) == ("unknown", 1.0)
    assert "work budget" in row.reason


TILED = """
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
void f(int n, int m, double *a) {
  for (int t = 0; t < n / 16; t++)
    for (int i = MAX(16 * t, m); i < MIN(16 * t + 16, n); i++) a[i] = 0;
  for (int t = 0; t < n / 16; t++)
    for (int i = MAX(16 * t, m); i < MIN(16 * t + 17, n); i++) a[i] = t;
}
"""


def test_bounds_over_their_budget_keep_what_is_certain_and_say_so(monkeypatch):
    monkeypatch.setattr("loopfeat.limits.BOUND_CHOICES_PER_FUNCTION", 3)
    with pytest.warns(loopfeat.LoopfeatWarning, match="'f' are over the work budget"):
        rows = loopfeat.extract(source=TILED, extended=True)
    # The tiles of the second nest share an element.
    assert list(rows.parallelism) == ["parallel", "parallel", "unknown", "parallel"]
    assert "work budget" in rows.reason[2]
    assert set(rows.no_iterations_certainty) == {"unknown"}


def test_strided_references_whose_union_is_over_its_budget_get_a_bound():
    rows = loops_of("""void f(int n, int m, char *a, char *b) {
        for (int i = 0; i < n; i++) b[i] = a[40 * i] + a[40 * i + m] + a[40 * i + 2 * m + 8];
        for (int i = 0; i < n; i++) b[i] = a[2 * i] + a[3 * i];
    }""")
    over, within = rows["f#0"], rows["f#1"]
    assert (over["data_size"], over["data_size_certainty"]) == ("4*n", "upper_bound")
    assert (over["no_iterations"], over["parallelism"]) == ("n", "parallel")
    assert within["data_size_certainty"] == "exact"


def test_strides_along_different_dimensions_are_within_the_budget():
    text = """[n] -> { [x, y] : x mod 16 = 0 and y mod 16 = 0 and 0 <= x < n and 0 <= y < n;
                       [x, y] : x mod 16 = 8 and y mod 16 = 8 and 0 <= x < n and 0 <= y < n }"""
    with budgeted() as context:
        counted = cardinality(isl.Set.read_from_str(context, text))
        assert counted.eval_with_dict({"n": 40}) == 3 * 3 + 2 * 2


def test_a_union_whose_parts_are_too_costly_to_add_up_is_over_budget():
    text = """[p, q, r, s] -> { [x] : p >= 0 and (
        (exists e : -p <= x <= 2 - p and -x <= 3e <= q - p - x - 2) or
        (exists e : 0 <= x + p + r - s <= 4 and 2 - r + s - x <= 5e <= q - p - r + s - x)) }"""
    with pytest.raises(OverBudgetError), budgeted() as context:
        cardinality(isl.Set.read_from_str(context, text))


def test_a_triangular_nest_14_deep():
    heads = "".join(f"for (int i{k + 1} = 0; i{k + 1} < i{k}; i{k + 1}++) " for k in range(14))
    *_, innermost = loops_of(f"void f(int i0, int *a) {{ {heads} a[i14] += i1; }}").values()
    assert evaluate(innermost["total_iterations"], {"i0": 20}) == math.comb(20, 14)


def test_a_row_does_not_depend_on_the_order_of_its_columns():
    source = """void f(int n, int m, char *a, double b[n][n], int *at) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < i; j++) b[i][j] += b[j][i] + b[at[j]][0];
            a[i] = a[40 * i] + a[40 * i + m] + a[40 * i + 2 * m + 8];
        }
    }"""
    columns = (*LOCALITY, *WORK)
    assert loops_of(source, *columns) == loops_of(source, *reversed(columns))
