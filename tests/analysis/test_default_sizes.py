"""The values that `--default-size` chooses. Each expected one is worked out from the source."""

from dataclasses import replace
from functools import cache

import pandas as pd
import pytest
from row_support import cells_of

import loopfeat
from loopfeat.api import _run
from loopfeat.features.rows import RowSpec, row_of
from loopfeat.tables.formats import Format, write_rows

PRELUDE = """#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define UP(i, n) for (int i = 0; i < (n); i++)
void *memcpy(void *, const void *, unsigned long);
double table[64], grid[20][30], flat[4096];
struct text { int len; char buf[32]; };
"""
# A function's parameters and body, and for its last loop `sizes_defaulted` and `total_iterations`.
BY_ROLE = {
    "bound": ("int n", "UP(i, n) a[i] = 0;", "n=1000", 1000),
    "exponent": ("int m", "UP(i, 1 << m) a[i] = 0;", "m=9", 512),
    "doubled_exponent": ("int m", "UP(i, 1 << 2 * m) a[i] = 0;", "m=4", 256),
    "stages": ("int m", "UP(s, m) UP(i, 1 << m) a[i]++;", "m=9", 9 * 512),
    "scaling": ("int n, int s", "UP(i, n << s) a[i] = 0;", "n=1000 s=1", 2000),
    "range": ("int lo, int hi", "for (int i = lo; i < hi; i++) a[i] = 0;", "hi=1000 lo=0", 1000),
    "falling": ("int lo, int hi", "for (int i = hi; i > lo; i--) a[i] = 0;", "hi=1000 lo=0", 1000),
    "step": ("int n, int d", "for (int i = 0; i < n; i += d) a[i] = 0;", "d=1 n=1000", 1000),
    "divisor": ("int n, int p", "UP(i, n / p) a[i] = 0;", "n=1000 p=31", 1000 // 31),
    "first_power": ("int s, int n", "for (int i = s; i < n; i *= 2) a[i]++;", "n=1000 s=1", 10),
    "halves": ("int n", "for (int i = n / 2; i < n; i++) a[i] = 0;", "n=1000", 500),
    "triangle": (
        "int lo, int n",
        "for (int i = lo; i < n; i++) UP(j, i) a[j]++;",
        "lo=0 n=1000",
        999 * 500,
    ),
    "split": (
        "int k, int n",
        "UP(i, k) a[i] = 0; for (int i = k; i < n; i++) a[i] = 1;",
        "k=31 n=1000",
        969,
    ),
    "chain": (
        "int y, int x, int n",
        "UP(i, y) a[i] = 0; for (int i = x; i < n; i++) a[i] = 1; for (int i = y; i < x; i++) ;",
        "x=62 y=31",
        31,
    ),
    "tile": (
        "int n, int t",
        "for (int b = 0; b < n; b += t) for (int i = b; i < MIN(b + t, n); i++) a[i] = 0;",
        "n=1000 t=31",
        1000,
    ),
    "radius": (
        "int n, int r",
        "for (int i = r; i < n - r; i++) for (int d = -r; d <= r; d++) ;",
        "n=1000 r=31",
        (1000 - 62) * 63,
    ),
    "far_start": ("int n", "for (int i = 3000; i < n; i++) a[i] = 0;", "n=4000", 1000),
}
# A stored formula shows none of what decides these.
BY_SOURCE = {
    "index_as_exponent": ("int m", "UP(s, m) UP(i, 1 << s) a[i]++;", "m=10", 1023),
    "shifted_subscript": ("int m", "UP(s, m) a[1 << s] = 0;", "m=31", 31),
    "backwards": ("int n, int d", "for (int i = n; i > 0; i += d) a[i] = 0;", "d=-1 n=1000", 1000),
    "stride": ("int n, int inc", "UP(i, n) a[i * inc] = 0;", "inc=1 n=1000", 1000),
    "row": ("int n, int ld", "UP(i, n) UP(j, 2 * n) a[i * ld + j]++;", "ld=2000 n=1000", 2 * 10**6),
    "plane": (
        "int n, int p, int q",
        "UP(i, n) UP(j, n) UP(k, n) a[i * p + j * q + k] = 0;",
        "n=1000 p=1000000 q=1000",
        10**9,
    ),
    "two_rows": (
        "int n, int r, int s, int ld",
        "UP(j, n) a[r * ld + j] = a[s * ld + j];",
        "ld=1000 n=1000 r=0 s=1",
        1000,
    ),
    "threshold": ("int n, int k", "UP(i, n) if (i < k) a[i] = 0;", "k=500 n=1000", 1000),
    "share": (
        "int n, int id, int c",
        "for (int i = id * c; i < MIN(n, (id + 1) * c); i++) a[i] = 0;",
        "c=1000 id=0 n=1000",
        1000,
    ),
    "declared": ("int n", "UP(i, n) table[i] = 0;", "n=64", 64),
    "inclusive": ("int n", "for (int i = 1; i <= n; i++) table[i] = 0;", "n=63", 63),
    "reversed": ("int n", "UP(i, n) table[63 - i] = 0;", "n=64", 64),
    "walked": ("int n", "double *p = table; while (n--) *p++ = 0;", "n=64", 64),
    "declared_power": ("int m", "UP(i, 1 << m) table[i] = 0;", "m=6", 64),
    "each_dimension": ("int r, int c", "UP(i, r) UP(j, c) grid[i][j] = 0;", "c=30 r=20", 600),
    "parameter": ("int r, int c, int p[5][8]", "UP(i, r) UP(j, c) p[i][j] = 0;", "c=8 r=5", 40),
    "flattened": ("int n, int ld", "UP(i, n) UP(j, n) flat[i * ld + j] = 0;", "ld=64 n=64", 4096),
    "product": ("int n", "UP(i, n) UP(j, n) flat[(i + 1) * j] = 0;", "n=64", 4096),
    "member": ("struct text *s", "UP(i, s->len) s->buf[i] = 0;", "s_len=32", 32),
    "copied": ("struct text *s, int w", "UP(i, 9) memcpy(s[i].buf, a, w);", "w=32", 9),
    "before_first": ("int k", "UP(i, 9) a[i] = table[k - 1];", "k=1", 9),
    "other_loop": ("int n", "UP(i, n) table[i] = 0; UP(i, n) a[i] = 0;", "n=64", 64),
    "guarded": ("int n", "UP(i, n) if (i < 64) table[i] = 0;", "n=1000", 1000),
    "wrapped": ("int n", "UP(i, n) table[i % 64] = 0;", "n=1000", 1000),
    "indirect": ("int n, int *k", "UP(i, n) table[k[i] + i] = 0;", "n=1000", 1000),
    "narrow_name": ("unsigned char n", "UP(i, n) a[i] = 0;", "n=255", 255),
    "narrow_index": ("int n", "for (unsigned char i = 0; i < n; i++) a[i] = 0;", "n=255", 255),
    "overflow": ("int n", "UP(i, n * n * n * n) a[i] = 0;", "n=215", 215**4),
    "only_if_small": ("int n", "if (n > 300) return; UP(i, n) a[i] = 0;", "n=250", 250),
    "flag": ("int n, int mode", "if (mode) a[0] = 1; else UP(i, n) a[i] = 0;", "n=1000", 1000),
    "fixed": ("int n", "UP(i, n) a[i] = 0; UP(i, 9) a[i] = 1;", None, 9),
}
CASES = BY_ROLE | BY_SOURCE
DEFAULTED = RowSpec(numeric=True, default_size=1000)


def source_of(cases):
    functions = [f"void {name}(double *a, {c[0]}) {{ {c[1]} }}" for name, c in cases.items()]
    return PRELUDE + "\n".join(functions)


def pairs_in(row):
    pairs = [word.split("=") for word in (row["sizes_defaulted"] or "").split()]
    return {name: int(value) for name, value in pairs}


@cache
def rows_and_repeats():
    """Each function's last row, and the same loop with the listed values given as `--param`."""

    def describe(loop):
        (row,) = DEFAULTED(loop)
        return loop.function.name, (row, row_of(loop.at(pairs_in(row)), DEFAULTED.columns))

    return dict(found for _, found in _run((), source_of(CASES), {}, describe))


@pytest.mark.parametrize("name", CASES)
def test_the_values_suit_the_loops_and_repeat_the_row_as_params(name):
    row, repeated = rows_and_repeats()[name]
    assert (row["sizes_defaulted"], row["total_iterations"]) == CASES[name][2:]
    assert repeated == row | {"sizes_defaulted": None}


def test_arrays_are_filled_and_rows_do_not_overlap():
    elements = {"declared": 64, "two_rows": 2000, "stride": 1000, "threshold": 500}
    assert {name: rows_and_repeats()[name][0]["data_size"] / 8 for name in elements} == elements


def last_row(name, **options):
    frame = loopfeat.extract(source=source_of({name: CASES[name]}), **options)
    return frame.iloc[-1][["sizes_defaulted", "no_iterations"]].tolist()


def test_a_given_name_is_not_listed_and_the_others_fit_around_it():
    assert last_row("range", default_size=1000, params={"lo": 1500}) == ["hi=2000", 500]
    assert last_row("row", default_size=10, params={"n": 50}) == ["ld=100", 100]
    assert last_row("declared", default_size=10, params={"n": 99}) == [pd.NA, 99]


def test_a_shift_stays_within_an_int_at_any_default():
    assert last_row("exponent", default_size=10**15) == ["m=30", 2**30]


def test_a_whole_run_lists_the_names_of_the_caller():
    source = """double table[64];
        static void fill(int k) { for (int i = 0; i < k; i++) table[i] = 0; }
        int main(int n, char **words) { fill(2 * n); }"""

    def describe(loop):
        return DEFAULTED(loop)[0]

    ((_, row),) = _run((), source, {"whole_program": True}, describe)
    assert (row["sizes_defaulted"], row["no_iterations"]) == ("n=32", 64)


def test_a_loop_behind_a_flag_keeps_a_bound():
    (row,) = cells_of(source_of({"flag": CASES["flag"]}), numeric=True, default_size=9).values()
    assert (row["total_iterations"], row["total_iterations_certainty"]) == (9, "upper_bound")


def test_stored_formulas_get_the_same_values(tmp_path):
    spec = replace(DEFAULTED, numeric=False, default_size=None)
    rows = [row for _, (row,) in _run((), source_of(BY_ROLE), {}, spec)]
    with (tmp_path / "stored.csv").open("wb") as file:
        write_rows(file, Format.CSV, spec.columns, rows, {})
    frame = loopfeat.read_features(tmp_path / "stored.csv", default_size=1000)
    assert frame.columns[-1] == "sizes_defaulted"
    found = {
        row.loop_id.partition("#")[0]: (row.sizes_defaulted, row.total_iterations)
        for row in frame.itertuples()
    }
    # The formula for tiles is a bound, which takes the last of the 33 to be whole.
    bounded = {"tile": ("n=1000 t=31", 33 * 31)}
    assert found == {name: case[2:] for name, case in BY_ROLE.items()} | bounded
