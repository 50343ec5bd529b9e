"""The columns on memory for what is not an affine nest. Expected values are worked out by hand."""

import pytest
from support import SAMPLES, loops_of

from loopfeat import extract
from loopfeat.features.locality_columns import LOCALITY

pytestmark = pytest.mark.filterwarnings("ignore:--param")
STRIDES = [f"no_{kind}_stride_references" for kind in ("zero", "unit", "constant", "irregular")]
HEAD = """
    void *memcpy(void *, const void *, unsigned long);
    struct body { double x, y, z, mass; };
    struct node { struct node *next; int value; };
    struct pair { int n; double *a, *b; };
    void unseen(double *);
    static void clear(double *row, int m) { for (int j = 0; j < m; j++) row[j] = 0; }
    static double sum(double *a, int n) { return n ? a[n] + sum(a, n - 1) : 0; }
    void f(int n, int m, int *index, double *a, double *b, double **rows, unsigned char *text,
           struct body *bodies, struct node *list, struct pair *pair)
"""
EACH = "for (int i = 0; i < n; i++)"


def row_of(body, loop_id="f#0", **options):
    return loops_of(f"{HEAD} {{ {body} }}", *LOCALITY, functions=["f"], **options)[loop_id]


def sure(row, column):
    """A column that holds formulas too holds its numbers as text."""
    cell = str(row[column])
    return int(cell) if cell.isdigit() else cell, row[f"{column}_certainty"]


@pytest.mark.parametrize(
    ("body", "loop_id", "strides", "arrays"),
    [
        (f"{EACH} a[n - i] += b[0] * b[m * i];", "f#0", [1, 2, 1, 0], 2),
        ("while (n--) *a++ = *b--;", "f#w0", [0, 2, 0, 0], 2),
        (f"{EACH} for (int j = 0; j < m; j++) *a++ = 0;", "f#0", [0, 0, 1, 0], 1),
        ("for (unsigned i = 0; i != n; i++) a[i + 1] = 0;", "f#0", [0, 1, 0, 0], 1),
        (f"{EACH} a[index[i]] = b[i * i] + b[i / 2] + b[index[0]];", "f#0", [2, 1, 0, 3], 3),
        ("for (int i = 1; i < n; i *= 2) a[i] = 0;", "f#0", [0, 0, 0, 1], 1),
        (f"{EACH} for (int j = 1; j < n; j *= 2) a[j] = b[i + j];", "f#0", [1, 1, 0, 0], 2),
        (f"{EACH} for (int j = i; j < n; j++) a[j] = 0;", "f#0", [1, 0, 0, 0], 1),
        (f"{EACH} for (int j = i * m; j < i * m + m; j++) a[j] = 0;", "f#0", [0, 0, 1, 0], 1),
        (f"{EACH} for (int j = index[i]; j < m; j++) a[j] = 0;", "f#0", [0, 1, 0, 1], 2),
        (f"{EACH} for (int j = 0; j < m; j++) rows[i][j] = 0;", "f#0#0", [1, 1, 0, 0], 2),
        (f"{EACH} for (int j = 0; j < m; j++) rows[i][j] = 0;", "f#0", [0, 1, 0, 1], 2),
        (f"{EACH} for (int j = 0; j < m; j++) rows[j][i] = 0;", "f#0", [1, 1, 0, 0], 2),
        (f"{EACH} bodies[i].x = bodies[m].y;", "f#0", [1, 0, 1, 0], 1),
        ("for (int i = 0; i < pair->n; i++) pair->a[i] = pair->b[i];", "f#0", [3, 2, 0, 0], 3),
        ("for (; list; list = list->next) n += list->value;", "f#0", [0, 0, 0, 2], 1),
        (f"{EACH} {{ double t[2]; t[1] = a[i]; }}", "f#0", [1, 1, 0, 0], 2),
        (f"{EACH} clear(a + i * m, m);", "f#0", [0, 0, 0, 0], 1),
        (f"{EACH} {{ a[i] = 0; unseen(b); }}", "f#0", [0, 1, 0, 0], None),
        (f"{EACH} {{ a[i] = 0; a = = 1; }}", "f#0", [None] * 4, None),
    ],
)
@pytest.mark.filterwarnings("ignore::loopfeat.LoopfeatWarning")
def test_strides_and_arrays(body, loop_id, strides, arrays):
    row = row_of(body, loop_id)
    assert [row[column] for column in STRIDES] == strides
    assert row["no_arrays"] == arrays


@pytest.mark.parametrize(
    ("body", "read", "written", "lines"),
    [
        # 100 bodies of 32 bytes are 50 lines, whichever members are used.
        (f"{EACH} bodies[i].x += bodies[i].z;", 1600, 800, 50),
        # 800 bytes of pointers, and 3 lines for each row of 160 bytes.
        (f"{EACH} for (int j = 0; j < m; j++) rows[i][j] = 0;", 800, 16000, 13 + 300),
        (f"{EACH} for (int j = 0; j <= i; j++) rows[i][j] = 0;", 800, 40400, 13 + 676),
        (f"{EACH} clear(a + i * m, m);", 0, 16000, 250),
        (f"{EACH} memcpy(text + i * m, b, m);", 20, 2000, 32 + 1),
        # Each int lies across the end of a line.
        (f"{EACH} *(int *)(text + 128 * i + 62) = 0;", 0, 400, 200),
        (f"{EACH} if (b[i] > 0) m += b[i];", 800, 0, 13),
        (f"{EACH} a[i % 16] = 0;", 0, 128, 2),
    ],
)
def test_exact_sizes(body, read, written, lines):
    row = row_of(body, params={"n": 100, "m": 20})
    assert sure(row, "bytes_read") == (read, "exact")
    assert sure(row, "bytes_written") == (written, "exact")
    assert sure(row, "cache_lines") == (lines, "exact")


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (f"{EACH} a[index[i]] = 0;", 1000 + 63),
        # A byte reaches 256 doubles.
        (f"{EACH} a[text[i]] = 0;", 32 + 16),
        (f"static int seen[100]; {EACH} seen[index[i]] = 1;", 7 + 63),
        (f"{EACH} {{ m += list->value; list = list->next; }}", 1000),
        (f"{EACH} if (b[i] > 0) a[i] = 0;", 125 + 125),
    ],
)
def test_lines_that_depend_on_data_are_bounded(body, lines):
    assert sure(row_of(body, params={"n": 1000}), "cache_lines") == (lines, "upper_bound")


def test_full_tiles_are_exact_wherever_they_lie():
    body = """for (int t = 0; t < n; t += 8) for (int u = 0; u < n; u += 8)
        for (int i = t; i < t + 8 && i < n; i++) for (int j = u; j < u + 8 && j < n; j++)
            a[i * n + j] = 0;"""
    assert sure(row_of(body, "f#0#0", params={"n": 32}), "cache_lines") == (8 * 4, "exact")


def test_dense_loops_have_short_formulas():
    row = row_of(f"{EACH} for (int j = 0; j < m; j++) a[i * m + j] = b[j];")
    assert sure(row, "cache_lines") == ("ceiling(m/8) + ceiling(m*n/8)", "exact")


@pytest.mark.parametrize("call", ["unseen(b)", "a[i] = sum(b, n)", 'asm("nop" ::: "memory")'])
def test_unseen_code_gives_no_low_count(call):
    row = row_of(f"{EACH} {{ a[i] = 0; {call}; }}")
    for column in ("bytes_read", "bytes_written", "cache_lines"):
        assert "T_f_0_" in row[column]
        assert row[f"{column}_certainty"] == "unknown"
    assert row["no_arrays"] is row["temporal_reuse"] is row["reuse_distance_bytes"] is None


@pytest.mark.parametrize(
    ("body", "reuse", "distance"),
    [
        (f"{EACH} a[i] += b[i];", False, None),
        (f"{EACH} a[2 * i] = a[2 * i + 1];", False, None),
        (f"{EACH} a[i] = a[i + n];", False, None),
        (f"{EACH} a[i] = b[0];", True, 16),
        # 37 iterations read 37 elements and write 37 others.
        (f"{EACH} a[i] = a[i + 37];", True, 2 * 37 * 8),
        (f"{EACH} for (int j = 0; j < m; j++) a[i * m + j] = b[j];", True, "16*m"),
        (f"{EACH} clear(a, m);", True, "8*m"),
        ("for (int i = 0; i < 1; i++) a[index[i]] = b[0];", False, None),
        (f"{EACH} a[index[i]] = 0;", None, None),
        (f"{EACH} a[i] = a[i + m];", None, None),
        (f"{EACH} if (a[i] > 0) b[0] = 1;", None, None),
        (f"{EACH} for (int j = 0; j < 4; j++) a[i * m + j] = 0;", None, None),
        # The scatter may meet itself sooner than the shift does.
        (f"{EACH} b[index[i]] = a[i] + a[i + 3];", True, None),
        (f"{EACH} {{ a[0] = 0; unseen(b); }}", True, None),
    ],
)
def test_reuse(body, reuse, distance):
    row = row_of(body)
    assert (row["temporal_reuse"], row["reuse_distance_bytes"]) == (reuse, distance)


def test_given_sizes_decide_reuse():
    shift = f"{EACH} a[i] = a[i + m];"
    assert row_of(shift, params={"n": 100, "m": 5})["reuse_distance_bytes"] == 80
    assert row_of(shift, params={"n": 100, "m": 100})["temporal_reuse"] is False


def test_whole_program_takes_sizes_from_the_calls():
    source = """
        static void shift(double *a, int n, int m) { for (int i = 0; i < n; i++) a[i] = a[i + m]; }
        double data[200];
        int main(void) { shift(data, 64, 4); shift(data, 16, 100); }"""
    row = loops_of(source, *LOCALITY, whole_program=True)["shift#0"]
    assert sure(row, "bytes_written") == (512, "upper_bound")
    assert sure(row, "cache_lines") == (9, "upper_bound")
    assert row["temporal_reuse"] is True
    assert row["reuse_distance_bytes"] == 64


def test_a_sweep_counts_each_size_afresh():
    source = f"void f(int n, double *a) {{ {EACH} for (int j = 0; j < i; j++) a[j]++; }}"
    rows = extract(source=source, extended=True, numeric=True, params={"n": [9, 17]})
    outer, inner = (rows[rows.loop_id == loop_id] for loop_id in ("f#0", "f#0#0"))
    assert list(outer.cache_lines) == [1, 2]
    assert list(inner.cache_lines) == pytest.approx([8 / 9, (8 + 16) / 17])


def test_strides_cover_the_loads_and_stores():
    for row in loops_of((SAMPLES / "list.c").read_text(), *LOCALITY).values():
        assert sum(row[column] for column in STRIDES) == row["no_loads"] + row["no_stores"]
