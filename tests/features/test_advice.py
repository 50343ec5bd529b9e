"""The reasons that `explain` gives, and whether its advice keeps a program's results."""

from dataclasses import asdict

import pytest
from pragma_support import output_of, with_advice

from loopfeat.api import _run
from loopfeat.features.explanation import explain

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n"
MAIN = """
int main(void) {
  for (int i = 0; i < 4096; i++) data[i] = i * 7 %% 13 - 3;
  %s;
  long sum = 0;
  for (int i = 0; i < 4096; i++) sum = (sum * 31 + (long)data[i]) %% 1000003;
  printf("%%ld", sum);
}
"""


def explained(source):
    found = _run((), source, {}, lambda loop: asdict(explain(loop, with_graph=False)))
    return {loop["loop_id"]: loop for _, loop in found}


@pytest.mark.parametrize(
    ("function", "calls", "wanted"),
    [
        (
            "void f(int n, double *y, int inc) { for (int i = 0; i < n; i++) y[i * inc] += i; }",
            "f(900, data, 3), f(900, data, 0), f(900, data + 2000, -2)",
            "if(inc != 0)",
        ),
        (
            "void f(int m, int n, double *c, int ld) {\n  for (int i = 0; i < m; i++)\n"
            "    for (int j = 0; j < n; j++) c[i * ld + j] = c[i * ld + j] / 2 + i;\n}",
            "f(60, 50, data, 64), f(60, 50, data, 7)",
            "if(ld >= n)",
        ),
        (
            "struct s { double e, *x; };\nvoid f(struct s *s, int n) {\n"
            "  if (n != 1) for (int i = 0; i < n; i++) s->e += s->x[i]; else s->e = -1;\n}",
            "struct s s = {5, data}; f(&s, 999), f(0, 0), data[0] = s.e, f(&s, 1), data[1] = s.e",
            "reduction(+:e_local)",
        ),
        (
            "void f(int m, int n, double a[m][n]) {\n  double *row = malloc(n * sizeof *row);\n"
            "  for (int i = 0; i < m; i++) {\n    for (int j = 0; j < n; j++) row[j] = a[i][j];\n"
            "    for (int j = 1; j < n; j++) a[i][j] = row[j - 1];\n  }\n  free(row);\n}",
            "f(64, 64, (void *)data)",
            "double *row = malloc(",
        ),
        (
            "void f(int n, int *count) {\n"
            "  for (int i = 0; i < n; i++) if (count && data[i] < 0) ++*count;\n}",
            "int count = 7; f(4096, 0), f(4096, &count), data[0] = count",
            "if (count_local != 0) *count += count_local;",
        ),
        (
            "int f(int n) {\n  int found = 0;\n"
            "  for (int i = 0; i < n; i++) if (data[i] > 8) found = 1;\n  return found;\n}",
            "data[0] = f(4096) + 2 * f(3)",
            "reduction(max:found)",
        ),
        (
            "int f(int n) {\n  int ok = 1;\n"
            "  for (int i = 0; i < n; i++) if (data[i] > 8) ok = 0;\n  return ok;\n}",
            "data[0] = f(4096) + 2 * f(3)",
            "reduction(min:ok)",
        ),
        (
            "int f(int n, int last) {\n"
            "  for (int i = 0; i < n; i++) if (data[i] > 8) last = 4;\n  return last;\n}",
            "data[0] = f(4096, 9) + 2 * f(3, 9)",
            "atomic write",
        ),
        (
            "struct b { int n; int *x; };\nvoid f(struct b *b) {\n"
            "  for (int i = 0; i < b->n; i++) b->x[i] = 2;\n}",
            "struct { int before[3]; struct b b; } w = {.b.n = 6}; w.b.x = w.before; f(&w.b);"
            "data[0] = w.b.n + w.before[2]",
            "} else {",
        ),
        (
            "void f(int n, double a[n][n]) {\n  for (int i = 0; i < n; i++)\n"
            "    for (int j = 0; j <= i; j++) a[i][j] = i - j;\n}",
            "f(64, (void *)data)",
            "schedule(static, 1)",
        ),
    ],
)
def test_pasted_advice_keeps_the_results(function, calls, wanted, tmp_path):
    source = f"{HEADERS}double data[4096];\n{function}\n{MAIN % calls}"
    pasted = with_advice(source, explained(source)["f#0"])
    assert wanted in pasted
    assert output_of(pasted, tmp_path, threads=5) == output_of(source, tmp_path, threads=1)


def test_one_level_of_a_nest_gets_the_pragma():
    loops = explained("""void f(int n, double a[3][n][n], int *h, unsigned char *key) {
      for (int c = 0; c < 3; c++)
        for (int i = 0; i < n; i++)
          for (int j = 0; j < n; j++) a[c][i][j] = 0;
      for (int i = 0; i < n; i++) h[key[i]]++;
    }""")
    reasons = {name: loop["openmp"]["not_worth"] for name, loop in loops.items()}
    assert reasons["f#0"] == "it has only 3 iterations"
    assert reasons["f#0#0"] is None
    assert "f#0#0, is the one" in reasons["f#0#0#0"]
    assert "queue to update `h`" in reasons["f#1"]


def test_a_serial_loop_points_to_the_parallel_one_inside_it():
    loops = explained("""void f(int n, double a[n][n]) {
      for (int i = 1; i < n; i++) for (int j = 0; j < n; j++) a[i][j] += a[i - 1][j];
    }""")
    assert loops["f#0"]["next_step"] == "share out f#0#0, the parallel loop inside it"


@pytest.mark.parametrize(
    "body",
    [
        "for (int i = 0; i < n; i++) { s->t[0] = a[i]; a[i] = s->t[0] * 2; }",
        "int t[4], *w = t; for (int i = 0; i < n; i++) { w[3] = a[i]; a[i] = t[3] * 2; }",
        "int at = 0, best = 0; for (int i = 0; i < n; i++) if (a[i] > best) best = a[i], at = i;"
        "*a = at;",
    ],
)
def test_no_pragma_is_given_that_would_race(body):
    (loop,) = explained(
        f"struct s {{ int *t; }}; void f(int n, int *a, struct s *s) {{ {body} }}"
    ).values()
    assert loop["openmp"]["pragma"] == "" and loop["openmp"]["changes"]


def test_no_directive_goes_into_a_macros_argument():
    (loop,) = explained("""#define ONCE(s) do { s; } while (0)
    void f(int n, int *restrict h, int *k) { for (int i = 0; i < n; i++) ONCE(h[k[i]] += 1); }
    """).values()
    assert loop["openmp"]["changes"] and not loop["openmp"]["protected"]


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("y[i * inc] = i;", "the stride may be 0, as it depends on `inc`"),
        ("for (int j = 0; j < n; j++) y[i * inc + j] = i;", "one row may run into the next"),
        ("y[at[i]] = i;", "depends on data, `at[i]`"),
        ("y[i % inc] = i;", "computed in a way that is not followed"),
    ],
)
def test_a_doubt_names_its_cause(statement, said):
    source = (
        f"void f(int n, int inc, int *at, double *y) {{ for (int i = 0; i < n; i++) {statement} }}"
    )
    assert said in explained(source)["f#0"]["obstacles"][0]["message"]


@pytest.mark.parametrize(
    ("call", "may_be_pure"),
    [("y[i] = weigh(i)", True), ("y[i] = fill(y)", False), ("note(i)", False)],
)
def test_pure_is_advised_only_where_it_may_be_true(call, may_be_pure):
    source = f"""double weigh(int), fill(double *); void note(int);
    void f(int n, double *y) {{ for (int i = 0; i < n; i++) {call}; }}"""
    assert ("pure" in explained(source)["f#0"]["obstacles"][0]["remedy"]) == may_be_pure


def test_the_call_that_makes_restrict_wrong_is_shown():
    (obstacle,) = explained("""
    static void f(int n, double *to, double *in) { for (int i = 0; i < n; i++) to[i] = in[i + 1]; }
    static void pass_on(double *p, double *q) { f(9, p, q); }
    void start(double *x) { pass_on(x, x); }""")["f#0"]["obstacles"]
    assert "`pass_on(x, x)` on line 4" in obstacle["remedy"] and "wrong" in obstacle["remedy"]
    assert obstacle["marks"][-1]["line"] == 4


def test_each_variable_has_one_obstacle():
    reads = " + ".join(f"a[i - {distance}]" for distance in range(1, 30))
    body = f"a[i] = {reads}; b[i] = b[i - 1];"
    (loop,) = explained(
        f"int a[99], b[99]; void f() {{ for (int i = 40; i < 99; i++) {{ {body} }} }}"
    ).values()
    assert [obstacle["marks"][0]["text"][0] for obstacle in loop["obstacles"]] == ["a", "b"]
    assert loop["obstacles_left_out"] == 28
