"""Conditions and stated facts against a run, and wrong ones planted to prove the judge."""

from dataclasses import replace

import pytest
from verify_support import falsified, harness_on, invoke, verified

from loopfeat.analysis.conditions.premises import Kind
from loopfeat.runtime.verify import run
from loopfeat.runtime.verify.claims import Group
from loopfeat.runtime.verify.conditions.arithmetic import Inequality

HEAD = """\
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
double a[99], b[99];
int good[] = {0, 2, 4, 6, 8}, bad[] = {0, 5, 3, 5, 9}, fills[] = {4, 0, 4, 1};
double *apart[] = {a, a + 2, a + 4, a + 6}, *close_by[] = {a, a + 1, a + 2, a + 3};
double small[] = {1, 2, 3, 4}, large[] = {1, 1000, 3, 4};
struct shape { int ld, width; } wide = {2, 2}, tight = {1, 2};
"""
EACH = "for (int i = 0; i < n; i++)"
# Each kernel's parameters after `n`, its loop, and arguments with which it holds and fails.
KERNELS = {
    "ld": ("int ld", "for (int j = 0; j < n; j++) a[i * ld + j] = i;", "4", "3"),
    "step": ("int inc", "a[i * inc] += 1;", "1", "0"),
    "slices": ("double *to, double *from", "to[i] = from[i + 1];", "a + 5, a", "a + 4, a"),
    "distinct": ("int *at", "a[at[i]] = i;", "good", "bad"),
    "sorted": ("int *row", "for (int j = row[i]; j < row[i + 1]; j++) a[j] = i;", "good", "bad"),
    "filled": ("int *f", "for (int j = 0; j < f[i]; j++) a[4 * i + j] = i;", "fills", "bad"),
    "members": (
        "struct shape *s",
        "for (int j = 0; j < s->width; j++) a[i * s->ld + j] = i;",
        "&wide",
        "&tight",
    ),
    "gathers": ("double *to, double *x", "to[i] = x[good[i]];", "a, a + 4", "a + 1, a"),
    "rows": ("double **m", "for (int j = 0; j < 2; j++) m[i][j] = i;", "apart", "close_by"),
    "errors": ("double *x", "b[i] = exp(x[i]);", "small", "large"),
    "both": (
        "int *at, int ld",
        "for (int j = 0; j < n; j++) a[at[i] * ld + j] = i;",
        "good, 4",
        "bad, 4",
    ),
}


def program(notes):
    functions = [
        f"void {name}(int n, {parameters}) {{\n{notes.get(name, '')}\n{EACH} {body}\n}}\n"
        for name, (parameters, body, _, _) in KERNELS.items()
    ]
    calls = [f"{name}(4, {each});\n" for name, entry in KERNELS.items() for each in entry[2:]]
    return HEAD + "".join(functions) + f"int main(void) {{\n{''.join(calls)}return !errno;\n}}\n"


def results_of(folder, text, plants=None):
    harness = harness_on(folder, text)
    for loop in harness.program.loops:
        if plant := (plants or {}).get(loop.node.id):
            condition = loop.answer.condition
            loop.answer.condition = replace(condition, premises=tuple(plant(condition.premises)))
    found = run.verify(harness, 100_000, groups=[Group.VERDICT])
    return {result.loop.node.id: result for result in found.results}


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    return results_of(tmp_path_factory.mktemp("honest"), program({}))


@pytest.mark.parametrize("name", KERNELS)
def test_the_run_shows_where_a_condition_held(honest, name):
    result = honest[f"{name}#0"]
    assert (result.condition.held, result.condition.failed) == (1, 1)
    assert "parallel_if" in result.compared
    assert not result.has_failed


def test_the_kernels_have_every_kind_of_premise_that_lets_a_run_go_on(honest):
    conditions = [honest[f"{name}#0"].loop.answer.condition for name in KERNELS]
    kinds = {premise.kind for condition in conditions for premise in condition.premises}
    assert kinds == set(Kind) - {Kind.NO_EXIT}


def saying(text, kind=Kind.EXPRESSION):
    return lambda premises: [replace(premises[0], kind=kind, text=text)]


def without(kind):
    return lambda premises: [premise for premise in premises if premise.kind is not kind]


PLANTED = {
    "ld#0": (saying("ld >= n - 1"), "an output dependence from `a[i * ld + j]`"),
    "step#0": (saying("inc >= 0"), "dependence from `a[i * inc]`"),
    "slices#0": (saying("from + n <= to"), "dependence from `to[i]`"),
    "filled#0": (saying("f[i] <= 5", Kind.BOUND), "an output dependence"),
    "members#0": (saying("s->ld + 1 >= s->width", Kind.BOUND), "an output dependence"),
    "both#0": (without(Kind.DISTINCT), "an output dependence"),
    "rows#0": (saying("n > 0"), "an output dependence from `m[i][j]`"),
    "distinct#0": (saying("i > 0"), "does not compile just before the loop"),
    "sorted#0": (saying("n +"), "does not compile just before the loop"),
}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    plants = {name: plant for name, (plant, _) in PLANTED.items()}
    return results_of(tmp_path_factory.mktemp("planted"), program({}), plants)


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_wrong_condition_is_caught(planted, name):
    assert PLANTED[name][1] in planted[name].mismatches["parallel_if"].observed


def test_no_other_condition_is_accused(planted):
    assert {name for name, result in planted.items() if result.has_failed} == set(PLANTED)


def test_a_condition_that_faults_is_a_mismatch(tmp_path):
    found = results_of(tmp_path, program({}), {"step#0": saying("*(int *)(long)(inc & 0)")})
    assert "a crash in evaluating it" in found["step#0"].mismatches["parallel_if"].observed


STATED = {
    "ld": ("ld >= n", "it to be false before the loop"),
    "distinct": ("at[i] are distinct", "the value 5 in iterations 2 and 4"),
    "sorted": ("row[] never decreases", "5 followed by 3"),
    "filled": ("f[i] <= 4", "f[i] = 5"),
    "rows": ("the rows of m do not overlap", "two rows that share memory, in iterations 1 and 2"),
    "both": ("at[i] are distinct", "the value 5 in iterations 2 and 4"),
}


def test_a_broken_fact_is_reported_in_its_own_words(tmp_path):
    notes = {name: f"// loopfeat: assume {fact}" for name, (fact, _) in STATED.items()}
    (tmp_path / "p.c").write_text(program(notes | {"gathers": "// loopfeat: independent"}))
    result = invoke("verify", tmp_path / "p.c")
    assert result.exit_code == 1
    assert ": mismatch:" not in result.stdout
    for name, (fact, seen) in STATED.items():
        assert f'{name}#0: "{fact}" is stated, but the run showed {seen}\n' in result.stdout
    assert 'gathers#0: "the iterations are independent" is stated, but' in result.stdout
    assert "step#0: `inc != 0` held in 1 execution and failed in 1\n" in result.stdout


CHECKED = """\
#include <assert.h>
int at[] = {3, 1, 2, 0}, to[4];
void f(int n, int most) {
  for (int i = 0; i < n; i++) {
    assert(at[i] != most);
    to[at[i]] = i;
  }
}
int main(int count, char **words) { f(4, count > 1 ? 2 : 9); }
"""


def test_facts_of_the_settings_are_tested_though_the_program_dies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.c").write_text(CHECKED)
    facts = '["f: at[i] are distinct", "the assertion at line 5 holds"]'
    (tmp_path / "loopfeat.toml").write_text(f"assume = {facts}\n")
    status, loops = verified("p.c")
    assert (status, loops["f#0"]["broken_facts"]) == (0, {})
    assert "data_dependence_free" in loops["f#0"]["compared"]
    status, loops = verified("p.c", "--", "fail")
    broken = {"the assertion at line 5 holds": "the program ending there, in iteration 3"}
    assert (status, loops["f#0"]["broken_facts"]) == (1, broken)


def test_another_stored_condition_is_not_taken_for_checked(tmp_path):
    (tmp_path / "p.c").write_text(CHECKED)
    table = falsified(tmp_path / "p.c", {"f#0": {"parallel_if": "n > 0"}})
    loop = verified(tmp_path / "p.c", "--features", table)[1]["f#0"]
    assert "another condition" in loop["not_checked"]["parallel_if"]
    assert "parallel_if" not in loop["compared"]


PROOFS = """\
#include <stdio.h>
#include <stdlib.h>
#define EACH for (int i = 0; i < 4; i++)
int x[16] = {3, -1, 7, 7, 2, 9, 4}, out[16], *kept;
char names[4][8];
static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
void own(void) { EACH { int *t = malloc(8); t[1] = i; out[i] = t[1]; free(t); } }
void sorts(void) { EACH qsort(x + 4 * i, 4, sizeof *x, order); }
void finds(void) { EACH out[i] = !bsearch(x + i, x, 4, sizeof *x, order); }
void prints(void) { EACH snprintf(names[i], 8, "%*d%.1f%.2s", 2, i, 0.5, "abc"); }
int flag(void) { int found = 0; EACH if (x[i] < 0) found = 1; return found; }
int best(void) { int m = 0, at = 0; EACH if (x[i] > m) { m = x[i]; at = i; } return at; }
int index_of(void) { int at = 0; EACH if (x[i] > x[at]) at = i; return at; }
int through(void) { int s = 0; EACH { int t = s + x[i]; s = t; } return s; }
void wrong_sort(void) { EACH qsort(x + 3 * i, 4, sizeof *x, order); }
void wrong_print(void) { EACH snprintf(names[i], 8, "%g%.1s", 1.0, names[0] + 7 * !i); }
void wrong_free(void) { EACH if (i < 2) out[i] = *kept; else if (i == 2) free(kept); }
int main(void) {
  kept = calloc(1, 4);
  flag(), best(), index_of(), through(), own(), sorts(), finds(), prints();
  wrong_sort(), wrong_print(), wrong_free();
}
"""


def test_proofs_about_library_calls_flags_and_positions_are_judged(tmp_path):
    (tmp_path / "p.c").write_text(PROOFS)
    wrong = {f"wrong_{name}#0" for name in ("sort", "print", "free")}
    table = falsified(tmp_path / "p.c", {name: {"data_dependence_free": "true"} for name in wrong})
    for name, loop in verified(tmp_path / "p.c", "--features", table)[1].items():
        assert list(loop["mismatches"]) == ["data_dependence_free"] * (name in wrong), name
        assert "data_dependence_free" in loop["compared"], name
        assert "data_dependence_free" not in loop["not_checked"], name


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("*p + 2 * f[i] - 1 == 4", True),
        ("-f[i] / 2 == -1 && n < 0", False),
        ("(n < f[i] ? n : f[i]) > 2 || (unsigned)*p > 4294967294", True),
    ],
)
def test_a_bound_is_read_as_arithmetic(text, holds):
    assert Inequality(text, ["f[i]", "*p"]).holds({"f[i]": 3, "*p": -1, "n": 0}) == holds


def test_a_bound_on_what_the_loop_does_not_load_is_not_read():
    assert Inequality("s->n > 0", []).holds is None


def test_rows_that_overlap_behind_a_callee_are_not_taken_for_apart(tmp_path):
    text = """static void put(float *to, float value) { *to = value; }
    void f(int n, float **rows) {
      for (int i = 0; i < n; i++)
        for (int j = 0; j < 2; j++) put(&rows[i + 1][j], rows[0][j] + 1);
    }
    float block[16];
    int main(void) { f(3, (float *[]){block + 8, block + 7, block + 4, block + 2}); }"""
    result = results_of(tmp_path, text)["f#0"]
    assert "the rows of rows" in result.loop.parallel_if and not result.mismatches


def test_a_bound_that_only_the_initialiser_loads_is_not_taken_to_hold(tmp_path):
    text = """int block[64];
    void f(int m, const int *n, const int *ld, int *a) {
      for (int i = n[0]; i > 0; i--)
        for (int j = 0; j <= m; j++) a[j * ld[0] + i] += i + j;
    }
    int main(void) { f(3, (int[]){4}, (int[]){3}, block); }"""
    result = results_of(tmp_path, text)["f#0"]
    assert not result.mismatches
    assert result.not_checked["parallel_if"] == "no iteration loaded `n[0]`"
