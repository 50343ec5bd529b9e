"""The columns on kinds of work, and `--with-source`."""

import pytest
from row_support import cells_of
from support import evaluate

import loopfeat

HEAD = """#include <math.h>
#include <stdio.h>
#include <stdlib.h>
double a[999], b[999]; float h[999]; int v[999];
static double square(double x) { return x * x; }
static double deep(int k) { return k ? deep(k - 1) + a[k] : 0; }
"""
EACH = "for (int i = 0; i < n; i++) "
KINDS = ("flops", "divisions", "comparisons", "branches", "math_calls", "other_calls")


def first_row(loop, **choices):
    source = f"{HEAD} void f(int m, int n, int T_max) {{ {loop} }}"
    return next(iter(cells_of(source, **choices).values()))


@pytest.mark.parametrize(
    ("body", "counts"),
    [
        ("a[i] = -b[i] * 2 + h[i] / 3;", (3, 1, 1, 1, 0, 0)),
        ("{ v[i] %= 3; v[i] /= m; a[i]--; h[i] *= 2; }", (2, 2, 1, 1, 0, 0)),
        ("if (a[i] > b[i] && !v[i]) a[i] = i != 2 ? 1.0 / 3 : 0;", (0, 0, 3, 3, 0, 0)),
        ("a[i] = sqrt(i) + lgamma(b[i]) + frexp(b[i], v);", (2, 0, 1, 1, 3, 0)),
        ('printf("%f", square(atof("1")) + abs(i));', (1, 0, 1, 1, 0, 4)),
        ("switch (v[i]) { case 1: *(a + i) = 0; }", (0, 0, 1, 2, 0, 0)),
    ],
)
def test_kinds_of_work_as_written(body, counts):
    row = first_row(EACH + body)
    assert tuple(row[f"no_{kind}"] for kind in KINDS) == counts
    assert row["counts_certainty"] == "exact"


@pytest.mark.filterwarnings("ignore:.*not declared")
def test_an_undeclared_type_leaves_flops_empty():
    row = first_row("real_t x; " + EACH + "x = x * x;")
    assert (row["no_flops"], row["no_comparisons"], row["counts_certainty"]) == (None, 1, "unknown")


@pytest.mark.parametrize(
    ("body", "intensity"),
    [
        ("a[i] += 2 * b[i];", 2 / 16),
        ("a[i] = square(h[i]);", 1 / 12),
        ("v[i] = 0;", 0),
        ("square(i);", None),
        ("a[i] = deep(i);", None),
        ("while (a[i] > 1) a[i] /= 2;", None),
    ],
)
def test_arithmetic_intensity(body, intensity):
    assert first_row(EACH + body)["arithmetic_intensity"] == intensity


def test_arithmetic_intensity_as_a_formula():
    nest = EACH + "for (int j = 0; j < m; j++) a[i] += b[j];"
    formula = first_row(nest)["arithmetic_intensity"]
    assert evaluate(f"1000 * {formula}", {"m": 6, "n": 4}) == 1000 * 24 // 80
    assert first_row(nest, params={"m": 6, "n": 4})["arithmetic_intensity"] == 24 / 80
    assert first_row(nest, numeric=True)["arithmetic_intensity"] is None


@pytest.mark.parametrize(
    ("loop", "degree"),
    [
        ("for (int i = 0; i < 3; i++) ;", 0),
        ("for (int i = 0; i < T_max; i++) ;", 1),
        (EACH + "for (int j = 0; j < m; j++) for (int k = 0; k < i; k++) ;", 3),
        (EACH + "for (int j = 1; j < n; j *= 2) ;", 1),
        (EACH + "for (int j = 0; j * j < n; j++) ;", 1.5),
        ("for (int i = 0; i < 1 << n; i++) ;", None),
        (EACH + "while (a[i] > 1) a[i] /= 2;", None),
    ],
)
def test_the_degree_of_big_o(loop, degree):
    assert first_row(loop)["bigo_degree"] == degree


MACROS = """#define N 9
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define CLEAR(a, n) for (int q = 0; q < n; q++) for (int r = 0; r < n; r++) a[q + r] = 0
#define LESS(x, y) ((x) < (y))
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "loops"),
    [
        ("for (int i = 0;  i < N; i++) { /* é } */\n\ta[i] = '}'; // N\n  }", 1),
        ("do n--; while (n > N);", 1),
        ("while (n--)\n a[n] = LESS(n,\n N);", 1),
        ("EACH(i, N) a[i] = N;", 1),
        ("CLEAR(a,\n  N);", 2),
    ],
)
def test_the_source_is_as_written(tmp_path, text, loops, newline):
    path = tmp_path / "saved.c"
    whole = f"{MACROS}void f(int n, int *a) {{ /* ü */ a[0] = N; {text} a[1] = N; }}\n"
    path.write_text(whole, encoding="utf-8-sig", newline=newline)
    frame = loopfeat.extract(path, with_source=True)
    assert frame.columns[-1] == "source"
    assert list(frame["source"]) == [text] * loops


def test_the_source_after_a_line_directive_is_still_the_loop():
    source = 'int x;\nvoid f(int n) {\n#line 1 "grammar.y"\nwhile (n) n--;\n}'
    (text,) = loopfeat.extract(source=source, with_source=True)["source"]
    assert text.replace(" ", "") == "while(n)n--;"
