"""Reasoned cases for the columns on nests, dependences, legality and OpenMP labels."""

import pytest
from support import loops_of

from loopfeat.features.nest_columns import NEST

PRELUDE = """
double a[99], b[99], c[99][99], d[99][99], total;
int at[99], g;
volatile int port;
void unseen(void);
int printf(const char *, ...);
int rand(void);
double sqrt(double);
static int least(int x, int y) { return x < y ? x : y; }
static void clear(double *row) { for (int x = 0; x < 9; x++) row[x] = 0; }
"""
SQUARE = "for (i = 1; i < n; i++) for (j = 1; j < m; j++)"
TRIANGLE = "for (i = 1; i < n; i++) for (j = i; j < m; j++)"
LINE = "for (i = 4; i < n; i++)"


def rows_of_each(codes, **options):
    """The rows of each piece of code. One file holds them all, as a file costs more than a loop."""
    head = "(int m, int n, double *p, double *q) { int i, j, k = 0; double s = 0, t = 0;"
    functions = [f"void f{number}{head}\n{code}\n}}\n" for number, code in enumerate(codes)]
    rows = loops_of(PRELUDE + "".join(functions), *NEST, **options).values()
    return [[row for row in rows if row["function"] == f"f{n}"] for n in range(len(codes))]


def outermost_cells(codes, *names):
    found = zip(codes, rows_of_each(codes), strict=True)
    return {code: tuple(rows[0][name] for name in names) for code, rows in found}


SHAPES = [
    (f"{LINE} clear(c[i]);", (1, True, True)),
    (f"{LINE} {{ int x; {{ for (x = 0; x < 9; x++) c[i][x] = 0; }}; }}", (2, False, True)),
    (f"{LINE} {{ a[i] = 0; while (k < i) k++; }}", (2, False, False)),
    (f"{LINE} if (m) for (j = 0; j < m; j++) s++;", (2, False, False)),
    (f"{SQUARE} {{ do k++; while (k < 9); s = 0; }}", (3, False, False)),
    (f"{LINE} do {{ a[i] = 0; }} while (0);", (1, True, True)),
    (f"{LINE} {{ EACH(x in y) {{ a[i] = 0; }} }}", (None, None, None)),
]


@pytest.mark.filterwarnings("ignore")
def test_shape():
    names = ("nest_height", "is_innermost", "is_perfectly_nested")
    assert outermost_cells(dict(SHAPES), *names) == dict(SHAPES)


CARRIED = [
    ("a[i] = a[i - 2] + a[i - 3] + a[i + 4];", (2, 1, 0, 2)),
    ("a[i + 70] = a[i];", (1, 0, 0, 70)),
    ("{ t = a[i]; s += t; b[k++] = t; }", (0, 0, 0, None)),
    ("{ a[i] = t + t; t = b[i]; }", (2, 2, 1, 1)),
    ("a[at[i]] = b[i];", (0, 0, 1, None)),
    ("{ a[at[i]] = 0; b[i] = b[i - 1]; }", (1, 0, 1, 1)),
    ("{ a[at[i]] = 0; b[i] = b[i - 2]; }", (1, 0, 1, None)),
    ("a[i + m] = a[i];", (1, 1, 0, None)),
    ("{ if (b[i]) break; a[i] = a[i - 3]; }", (1, 0, 0, 3)),
    ("{" + "a[i] = a[i - 1] / 2;" * 21 + "}", (21 * 21, 0, 0, 1)),
    ("{ a[i] = a[i - 1]; unseen(); }", (None,) * 4),
    ("a[i] = rand();", (None,) * 4),
    ("{ p = m ? p : q; p[i] = q[i + 1]; }", (None,) * 4),
]


def test_carried_dependences():
    expected = {f"{LINE} {body}": cells for body, cells in CARRIED}
    counts = [f"no_carried_{kind}_dependences" for kind in ("flow", "anti", "output")]
    assert outermost_cells(expected, *counts, "min_dependence_distance") == expected


TWO_LOOPS = [
    (f"{SQUARE} c[i][j] = c[i - 1][j] * c[i][j - 1];", True),
    (f"{SQUARE} c[i][j] = c[i - 1][j + 1];", False),
    ("for (i = 1; i < n; i++) for (j = m; j > 0; j--) c[i][j] = c[i - 1][j + 1];", True),
    ("for (i = 1; i < n; i++) for (j = m; j > 0; j--) c[i][j] = c[i - 1][j - 1];", False),
    # The iteration number falls and the index does not, and then the other way round.
    (f"{TRIANGLE} c[i][j] = c[i - 1][j];", True),
    ("for (i = 1; i < n; i++) for (j = n - i; j < m; j++) c[i][j] = c[i - 1][j + 1];", False),
    (f"{LINE} for (j = 0; j < least(i, m); j++) c[i][j] = 0;", True),
    (f"{LINE} for (j = 0; j < m; j += n) c[i][j] = c[i - 1][j];", True),
    (f"{LINE} for (j = i; j < m; j += n) c[i][j] = c[i - 1][j];", False),
    (f"{LINE} for (j = 0; j < at[i]; j++) c[i][j] = 0;", False),
    (f"{LINE} for (j = at[i]; j < m; j++) c[i][j] = 0;", False),
    (f"{LINE} for (j = 0; j < i * i; j++) c[i][j] = 0;", False),
    (f"{LINE} for (; k < i; k++) c[i][k] = 0;", False),
    (f"{LINE} for (p = c[i]; p < c[i] + 9; p++) *p = 0;", False),
    (f"{SQUARE} {{ t = c[i][j]; d[i][j] = t * t; }} total = t;", True),
    (f"{TRIANGLE} {{ t = c[i][j]; d[i][j] = t * t; }}", True),
    (f"{LINE} for (j = 0; j < n - i; j++) {{ t = c[i][j]; d[i][j] = t; }} total = t;", False),
    (f"{SQUARE} if (c[i][j]) t = d[i][j]; total = t;", False),
    (f"{SQUARE} {{ double u[2]; u[0] = c[i][j]; d[i][j] = sqrt(u[0]); }}", True),
    (f"{LINE} {{ double u; for (j = 0; j < m; j++) c[i][j] = u = j ? u * u : 2; }}", False),
    (f"{SQUARE} {{ if (j == 1) t = 0; t += c[i][j]; d[i][j] = t; }}", False),
    (f"{LINE} for (j = 0, t = 0; j < m; j++) c[i][j] = t++;", False),
    (f"{SQUARE} s += c[i][j]; total = s;", True),
    (f"{SQUARE} a[at[j]] += c[i][j];", True),
    (f"{SQUARE} s = s / 2 + c[i][j]; total = s;", False),
    (f"{SQUARE} p[k++] = c[i][j];", False),
    ("for (i = 0; i < n; i++, k++) for (j = 0; j < m; j++) c[k][j] = 0;", False),
    (f"{SQUARE} c[i][j] = 0; g = j;", False),
    (f"{SQUARE} c[i][j++] = 0;", False),
    (f"{SQUARE} {{ if (d[i][j]) break; c[i][j] = 0; }}", False),
    (f"{SQUARE} {{ if (d[i][j]) continue; c[i][j] = 0; }}", True),
    (f"{SQUARE} if (d[i][j]) return;", False),
    (f"{SQUARE} c[i][j] = port;", False),
    (f'{SQUARE} printf("%f", c[i][j]);', False),
    (f"{SQUARE} unseen();", False),
    (f"q = m ? p : q; {SQUARE} p[j] = q[j + 1];", False),
    (f"{LINE} {{ a[i] = 0; for (j = 0; j < m; j++) c[i][j] = 0; }}", None),
    (f"{LINE} clear(c[i]);", None),
]


def test_two_loops():
    expected = {code: (is_legal, is_legal) for code, is_legal in TWO_LOOPS}
    assert outermost_cells(expected, "interchange_legal", "tiling_legal") == expected


def test_tiling_asks_more_than_interchange():
    code = f"{SQUARE} for (k = 0; k < 9; k++) c[j][k] = c[j][k + 1];"
    (rows,) = rows_of_each([code])
    found = [(row["interchange_legal"], row["tiling_legal"]) for row in rows]
    assert found == [(True, False), (True, True), (None, None)]


VECTORS = [
    (f"{LINE} a[i] = a[i + 1];", True),
    (f"{LINE} a[i] = a[i - 3];", False),
    (f"{LINE} a[i] = a[i - 4];", True),
    ("for (i = 4; i < n; i += 2) a[i] = a[i - 4];", False),
    ("for (i = n; i > 0; i--) a[i] = a[i - 1];", True),
    (f"{LINE} {{ a[i] = 1; b[i] = a[i - 1]; }}", True),
    (f"{LINE} {{ b[i] = a[i - 1]; a[i] = 1; }}", False),
    (f"{LINE} {{ a[i] = 1; b[i] = a[i + 1]; }}", False),
    (f"{LINE} {{ t = sqrt(a[i]); if (t > 1) s += t; b[k++] = t; }}", True),
    (f"{LINE} {{ a[i] = t; t = b[i]; }}", False),
    (f"{LINE} a[0] += a[i];", True),
    (f"{LINE} a[i] = b[at[i]];", True),
    (f"{LINE} a[at[i]] += b[i];", False),
    (f"{LINE} a[i + m] = a[i];", False),
    (f"{LINE} {{ if (b[i]) break; a[i] = 0; }}", False),
    ("for (i = 0; at[i]; i++) a[i] = 0;", False),
    (f"{LINE} a[i] = port;", False),
    (f"{LINE} clear(c[i]);", False),
    (f"{SQUARE} c[i][j] = 0;", None),
]


def test_vectorising():
    expected = {code: (is_legal,) for code, is_legal in VECTORS}
    assert outermost_cells(expected, "vectorisation_legal") == expected


@pytest.mark.parametrize(("alias", "count"), [("assume", 0), ("strict", None)])
def test_strict_aliasing_drops_the_assumption(alias, count):
    ((outer, inner),) = rows_of_each([f"{SQUARE} p[j] = q[j] / p[j];"], alias=alias)
    assert outer["interchange_legal"] == inner["vectorisation_legal"] == (alias == "assume")
    assert inner["no_carried_flow_dependences"] == count


@pytest.mark.parametrize(
    ("pragmas", "expected"),
    [
        ("", [None] * 3),
        ("acc loop|omp barrier|omp single", [None] * 3),
        (
            "omp  parallel for reduction ( + : s ), private(j , k)",
            ["omp parallel for private(j,k) reduction(+:s)", None, None],
        ),
        (
            "omp parallel private(j)|omp for nowait",
            ["omp parallel for nowait private(j)", None, None],
        ),
        ("omp parallel|{|omp for simd", ["omp parallel for simd", None, None]),
        ("omp parallel|{ t = 1;|omp barrier|omp for", ["omp for", None, None]),
        (
            "omp target data map(a)|omp target map(s)|omp teams|omp distribute",
            ["omp target teams distribute map(s)", None, None],
        ),
        ("omp for collapse (2)", ["omp for collapse(2)", "omp for collapse(2)", None]),
    ],
)
def test_openmp_label(pragmas, expected):
    lines = [line if line[0] == "{" else f"#pragma {line}" for line in pragmas.split("|") if line]
    nest = f"{SQUARE} for (k = 0; k < 9; k++) s += c[i][k];"
    rows, plain_rows = rows_of_each(["\n".join([*lines, nest + "}" * pragmas.count("{")]), nest])
    assert [row["openmp_label"] for row in rows] == expected
    for row, plain in zip(rows, plain_rows, strict=True):
        differing = {name for name in row if row[name] != plain[name]}
        assert differing <= {"openmp_label", "pragmas", "line", "function", "loop_id", "parent_id"}
