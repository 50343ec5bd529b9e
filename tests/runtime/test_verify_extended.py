"""The stored cells of the locality and legality columns are falsified, and the run must tell."""

import pytest
from verify_support import falsified, verified

PROGRAM = """\
double a[64], b[64], m[12][12], cube[5][5][5];
int h[4], at[8] = {0, 1, 0, 2, 3, 3, 1, 2};
#define EACH(i) for (int i = 1; i < 9; i++)
#define SOME(i) for (int i = 1; i < 4; i++)
void unit(void) { EACH(i) a[i] = b[2 * i]; }
void zero(void) { EACH(i) a[i] = b[0]; }
void gather(void) { for (int i = 0; i < 8; i++) a[i] = b[at[i]]; }
void miscounted(void) { EACH(i) a[i] = 0; }
void triangle(void) { EACH(i) for (int j = i; j < 9; j++) a[j] += 1; }
void tiles(void) { for (int t = 0; t < 16; t += 4) for (int j = t; j < t + 4; j++) a[j] = 0; }
void lines(double *p) { for (int i = 0; i < 8; i++) p[i] = a[i + 1]; }
void reuses(void) { EACH(i) a[i] = b[i] + b[i + 2]; }
void window(void) { EACH(i) a[i] = a[i + 3]; }
void behind(void) { EACH(i) a[i + 3] = a[i]; }
void far(void) { EACH(i) a[i + 4] = a[i]; }
void ahead(void) { EACH(i) a[i] = a[i + 1]; }
void pairs(void) { EACH(i) a[i + 2] = a[i] + a[i + 1]; }
void histogram(void) { for (int i = 0; i < 8; i++) h[at[i]]++; }
void total(void) { EACH(i) b[0] += a[i]; }
void put(int i) { a[i] = 1; }
void called(void) { EACH(i) { b[i] = a[i - 1]; put(i); } }
void called_first(void) { EACH(i) { put(i); b[i] = a[i - 1]; } }
void skewed(void) { EACH(i) EACH(j) m[i][j] = m[i - 1][j + 1]; }
void downwards(void) { EACH(i) for (int j = 8; j > 0; j--) m[i][j] = m[i - 1][j + 1]; }
void shifted(void) { EACH(i) for (int j = i; j < 9; j++) m[i][j] = m[i - 1][j]; }
void deep(void) { SOME(i) SOME(j) SOME(k) cube[i][j][k] = cube[i][j - 1][k + 1]; }
void packed(void) { int k = 0; SOME(i) SOME(j) a[k++] = 1; }
void scratch(void) { double t; EACH(i) EACH(j) { t = m[i][j]; m[i][j] = t * t; } }
void leaves(void) { EACH(i) EACH(j) if (j > i) break; }
void through(void (*f)(int)) { EACH(i) f(i); }
void sides(void) { EACH(i) a[2 * i] = b[i]; }
int main(void) {
  through(put), sides();
  unit(), zero(), gather(), miscounted(), triangle(), tiles(), lines(b + 3), reuses(), window();
  behind(), far(), ahead(), pairs(), histogram(), total(), called(), called_first(), skewed();
  downwards(), shifted(), deep(), packed(), scratch(), leaves();
}
"""
VECTOR, SWAP, TILE = "vectorisation_legal", "interchange_legal", "tiling_legal"


def strides(*counts):
    kinds = ("zero", "unit", "constant", "irregular")
    return {f"no_{k}_stride_references": str(n) for k, n in zip(kinds, counts, strict=True)}


def legal(*columns):
    return dict.fromkeys(columns, "true")


# The row of `a[i] = b[2*i]`, given to `a[2*i] = b[i]`. Any fixed step may be called constant.
SWAPPED_SIDES = {
    ("unit", "stores"): "1",
    ("constant", "stores"): "0",
    ("unit", "loads"): "0",
    ("constant", "loads"): "1",
}
# The cells that are stored, and the ends of what the run shows against the wrong ones.
CASES = {
    "unit#0": (strides(0, 2, 0, 0), {"no_unit_stride_references": "1 references of unit stride"}),
    "zero#0": (strides(2, 0, 0, 0), {"no_zero_stride_references": "1 references of zero stride"}),
    "gather#0": (strides(0, 2, 1, 0), {"no_constant_stride_references": "constant stride"}),
    "miscounted#0": (strides(0, 1, 0, 1), {"no_irregular_stride_references": "count 2"}),
    # The index j keeps its value, so a[j] stands still. A tile's index moves with the tile.
    "triangle#0": (
        strides(0, 2, 0, 0),
        {"no_unit_stride_references": "0 references of unit stride"},
    ),
    "tiles#0": (strides(0, 0, 1, 0), {}),
    "sides#0": (
        {f"no_{kind}_stride_{side}": count for (kind, side), count in SWAPPED_SIDES.items()},
        {"no_unit_stride_stores": "0 stores of unit stride"},
    ),
    # p is taken to start on a line and fills one. a[1] to a[8] reach into a second.
    "lines#0": ({"cache_lines": "2"}, {"cache_lines": "3"}),
    "reuses#0": ({"temporal_reuse": "false"}, {"temporal_reuse": "at a distance of 2"}),
    # One, two and three iterations touch 2, 4 and 6 doubles.
    "window#0": ({"reuse_distance_bytes": "40"}, {"reuse_distance_bytes": "48"}),
    "behind#0": (
        legal(VECTOR) | {"min_dependence_distance": "4"},
        {VECTOR: "against the order of the text", "min_dependence_distance": "distance of 3"},
    ),
    "far#0": (legal(VECTOR) | {"min_dependence_distance": "4"}, {}),
    "ahead#0": (legal(VECTOR), {}),
    "pairs#0": (
        {"no_carried_flow_dependences": "1"},
        {"no_carried_flow_dependences": "2 such pairs"},
    ),
    "histogram#0": (legal(VECTOR), {VECTOR: "against the order of the text"}),
    "total#0": (legal(VECTOR), {}),
    "called#0": (legal(VECTOR), {VECTOR: "against the order of the text"}),
    "called_first#0": (legal(VECTOR), {}),
    "skewed#0": (legal(SWAP, TILE), {SWAP: "of line 23", TILE: "of line 23"}),
    "downwards#0": (legal(SWAP, TILE), {}),
    "shifted#0": (legal(SWAP, TILE), {}),
    "deep#0": (
        legal(SWAP, TILE) | {"tileable_depth": "3"},
        {TILE: "of line 26", "tileable_depth": "of line 26"},
    ),
    "packed#0": (legal(SWAP), {SWAP: "of line 27"}),
    "scratch#0": (legal(SWAP, TILE), {}),
    "through#0": ({"data_size": "0", "data_size_certainty": "exact"}, {"data_size": "64"}),
    "leaves#0": (legal(SWAP), {SWAP: "a jump out of an inner loop"}),
}


@pytest.fixture(scope="module")
def loops(tmp_path_factory):
    program = tmp_path_factory.mktemp("extended") / "p.c"
    program.write_text(PROGRAM)
    table = falsified(program, {name: cells for name, (cells, _) in CASES.items()})
    return verified(program, "--features", table)[1]


@pytest.mark.parametrize("name", CASES)
def test_a_stored_cell_is_refuted_only_if_it_is_wrong(loops, name):
    cells, wrong = CASES[name]
    found = {column: seen["observed"] for column, seen in loops[name]["mismatches"].items()}
    assert found.keys() == wrong.keys()
    assert all(found[column].endswith(ending) for column, ending in wrong.items()), found
    assert wrong or cells.keys() <= set(loops[name]["compared"])


def test_the_loops_that_keep_their_cells_have_no_mismatch(loops):
    assert not [name for name, loop in loops.items() if name not in CASES and loop["mismatches"]]
