"""What the hash of a loop tells apart, and what it does not."""

import hashlib
import re

import pytest
from support import ROOT, loops_of

from loopfeat.features.nest_columns import NEST

PRELUDE = """
#include <assert.h>
#include <math.h>
typedef double real;
struct cell { int key; double x, y; };
struct renamed { int id; double u, v; };
static double twice(double x) { return 2 * x; }
static double doubled(double x) { return 2 * x; }
"""
HEAD = "double *a, double *b, int n"
LINE = "for (int i = 0; i < n; i++)"


def hashes(*functions):
    """Of the outermost loops. A function is its body, or its parameters and its body."""
    pairs = [(HEAD, f) if isinstance(f, str) else f for f in functions]
    source = "".join(f"void f{k}({head}) {{\n{body}\n}}\n" for k, (head, body) in enumerate(pairs))
    rows = loops_of(PRELUDE + source, *NEST).values()
    found = [row["loop_hash"] for row in rows if row["loopness_level"] == 1]
    assert len(found) == len(functions)
    return found


@pytest.mark.parametrize(
    "functions",
    [
        [
            f"{LINE} a[i] = b[i] * 2;",
            ("real *x, const real *restrict y, int m", "for (int k=0; k<m; k++) x[k]=y[k]*2;"),
            "int i; for (i = 0; i < n; ++i) { /* scale */ { a[i] = ((b[i]) * 2.0); }; }",
            "#pragma omp parallel for\nfor (int i = 0; i < n; i += 1) *(a + i) = i[b] * 0x2;",
            "for (int i = 0; i < n; i = i + 1) do { a[i] = b[i] * (1 + 1); } while (0);",
            f"{LINE} {{\n#pragma omp atomic write\na[i] = b[i] * 2; }}",
        ],
        [
            "for (int i = 0, k = 1; i < n; i++) "
            "for (int j = 0; j < n; j++) { double t = a[j]; b[k] = t; }",
            "int i, k; double t; for (i = 0, k = 1; i < n; i++) "
            "{ int j; for (j = 0; j < n; j++) t = a[j], b[k] = t; }",
        ],
        ["while (1) if (a[n++]) break;", "for (;;) { if (a[n++]) { break; } }"],
        [f"{LINE} a[i] = twice(a[i]);", f"{LINE} a[i] = doubled(a[i]);"],
        [f"{LINE} assert(a[i]);", f"{LINE} assert(b[i]);"],
        [
            ("struct cell *c, int n", f"{LINE} {{ if (c[i].key) goto next; c[i].x = 0; next:; }}"),
            (
                "struct renamed *r, int n",
                f"{LINE} {{ if (r[i].id) goto on; (r + i)->u = 0; on:; }}",
            ),
        ],
    ],
)
def test_same(functions):
    assert len(set(hashes(*functions))) == 1


def test_different():
    bodies = """
        a[i] = b[i] * 2;  a[i] = b[i] + 2;  a[i] = b[i] * 3;  a[i] = a[i] * 2;
        a[i] = b[i + 1] * 2;
        a[i] = b[n] * 2;  a[i] = sin(b[i]);  a[i] = cos(b[i]);  a[i] = twice(b[i]);
        a[i] = b[n++];
        a[i] = b[++n];  a[i] = (int)b[i];  a[i] = (long)b[i];  a[i] = "ab"[i];  a[i] = "ac"[i];
        a[i] = (int[]){1, 2}[i];  a[i] = (int[]){1, 3}[i];  if (b[i]) break;  if (b[i]) continue;
        { if (b[i]) a[i] = 0; n--; }  { if (b[i]) { a[i] = 0; n--; } }
        if (b[i]) a[i] = 0; else n--;
        switch (i) case 1: n--;  switch (i) case 2: n--;  switch (i) default: n--;
    """
    functions = [f"{LINE} {body}" for body in re.split(r"\s{2,}", bodies.strip())]
    heads = ["float *a, float *b, int n", "double *a, double *b, long n", "volatile " + HEAD]
    functions += [(head, functions[0]) for head in heads]
    functions += [
        "while (n) n--;",
        "do n--; while (n);",
        "for (int i = 1; i < n; i++) a[i] = b[i] * 2;",
    ]
    functions += [("struct cell *c, int n", f"{LINE} c[i].x = c[i].{field};") for field in "xy"]
    assert len(set(hashes(*functions))) == len(functions)


def test_the_manual_gives_the_text_that_is_hashed():
    text = "(loop {(= $0:i32 0:i32)} (< $0 $1:i32) {(+= $0 1:i32)} "
    text += "{(= (at $2:*f64 $0) (* (at $3:*f64 $0) 2.0:f64))})"
    digest = hashlib.sha256(text.encode()).hexdigest()[:32]
    assert hashes(f"{LINE} a[i] = b[i] * 2;") == [digest]
    manual = (ROOT / "docs" / "columns-nest.md").read_text()
    assert text in manual
    assert digest in manual
