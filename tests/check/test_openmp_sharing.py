"""OpenMP loops with flags, positions, temporaries, memory of their own, and conditions."""

import pytest

from loopfeat.check.baseline import Baseline
from loopfeat.check.findings import findings_for
from loopfeat.check.survey import survey
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

PROGRAM = """#include <stdio.h>
#include <stdlib.h>
static int order(const void *a, const void *b) {{ return *(double *)a > *(double *)b; }}
double f(int n, int inc, const double *x, double *y) {{
  int found = 0, all = 1, at = 0;
  double best = 0, t, *row;
  #pragma omp parallel for {clauses}
  for (int i = 0; i < n; i++) {{ {body}
  }}
  return found + all + at + best;
}}
"""
CRITICAL, ATOMIC = "\n#pragma omp critical\n", "\n#pragma omp atomic write\n"
SETS, CLEARS = "if (x[i] < 0) found = 1;", "if (x[i] < 0) all = 0;"
BEST, INDEX = "if (x[i] > best) { best = x[i]; at = i; }", "if (x[i] > x[at]) at = i;"
SUM = "t = best + x[i]; best = t;"
ROW = "row = malloc(8); *row = x[i]; y[i] = *row; free(row);"


def findings(folder, clauses, body):
    (folder / "k.c").write_text(PROGRAM.format(clauses=clauses, body=body))
    loops = survey([Input("k.c", folder / "k.c")], Settings(), folder)
    assert loops
    return findings_for(loops, Baseline([]), folder, {})


@pytest.mark.parametrize(
    ("clauses", "body"),
    [
        *[(f"reduction({operator}:found)", SETS) for operator in ("max", "|", "||", "+")],
        *[(f"reduction({operator}:all)", CLEARS) for operator in ("min", "&", "&&", "*")],
        ("lastprivate(conditional: found)", SETS),
        ("", f"if (x[i] < 0) {{ {CRITICAL} found = 1; }}"),
        ("", f"if (x[i] < 0) {{ {ATOMIC} found = 1; }}"),
        ("", CRITICAL + BEST),
        ("", CRITICAL + INDEX),
        ("reduction(max:best) reduction(|:found)", BEST.replace("at = i", "found = 1")),
        ("reduction(+:best) private(t)", SUM),
        ("", f"{CRITICAL} {{ {SUM} }}"),
        ("private(row)", ROW),
        ("", "qsort(y + 8 * i, 8, sizeof *y, order);"),
        ("", 'char name[16]; snprintf(name, 16, "%d", i); y[i] = name[0];'),
        ("", "y[i * inc] += x[i];"),
        ("", "for (int j = 0; j < n; j++) y[i * inc + j] += x[j];"),
        ("if(inc <= 8)", "for (int j = 0; j < inc; j++) y[i * 8 + j] = x[j];"),
    ],
)
def test_a_correct_loop_passes(tmp_path, clauses, body):
    assert findings(tmp_path, clauses, body) == []


@pytest.mark.parametrize(
    ("clauses", "body", "rule", "advice"),
    [
        ("", SETS, "race", "atomic write"),
        *[(f"{c}private(found)", SETS, "clause", "atomic write") for c in ("", "first", "last")],
        *[(f"reduction({o}:found)", SETS, "clause", "shared") for o in ("&&", "&", "min", "^")],
        *[(f"reduction({o}:all)", CLEARS, "clause", "shared") for o in ("||", "+", "max")],
        ("", BEST, "race", "its own `best` and `at`"),
        ("reduction(max:best)", BEST, "race", "its own `best` and `at`"),
        ("reduction(max:best)", CRITICAL + BEST, "race", "its own `best` and `at`"),
        ("reduction(max:best, at)", BEST, "clause", "its own `best` and `at`"),
        ("reduction(max:best) lastprivate(at)", BEST, "clause", "its own `best` and `at`"),
        ("", INDEX, "race", "its own `at`"),
        ("reduction(max:at)", INDEX, "clause", "its own `at`"),
        ("private(t)", SUM, "race", "`reduction(+:best)`"),
        ("reduction(+:best)", SUM, "race", "`private(t)`"),
        ("private(t)", f"t = best + x[i]; {ATOMIC} best = t;", "race", "`reduction(+:best)`"),
        ("", ROW, "race", "`private(row)`"),
        ("", "t = x[i]; y[i * inc] = t;", "race", "`private(t)`"),
    ],
)
def test_a_fault_is_told_once_with_advice_that_works(tmp_path, clauses, body, rule, advice):
    (finding,) = findings(tmp_path, clauses, body)
    assert finding.rule.name == f"openmp-{rule}"
    assert advice in finding.obstacle.remedy
