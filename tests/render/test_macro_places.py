"""Where a reference is underlined when a macro takes part in it."""

import pytest
from frontend_support import unit_of

from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk

PRELUDE = """\
#include <assert.h>
#include <xmmintrin.h>
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define BARE_MAX(x, y) x > y ? x : y
#define SECOND_FIRST(x, y) ((y) - (x))
#define AT(array, index) array[index]
#define A(index) a[index]
#define B(index) b[index]
#define BUMP(x) c[0] += x
#define FOR(index) for (int index = 0; index < n; index++)
#define BEGIN {
#define NOTHING
#define ALIAS b
#define RENAMED g
void g(float, float);
#define N (4 + 4)
void f(int n, int i, float *a, float *b, float *c, float *s) {
"""


def underlined(statement, is_wanted):
    """The written text of the wanted nodes, in the order of their tokens, without repeats."""
    source = f"{PRELUDE}{statement}\n}}\n"
    lines = source.splitlines(keepends=True)
    function = next(f for f in unit_of(source).functions if f.name == "f")
    spans = sorted((n.span for n in walk(function.body) if is_wanted(n)), key=lambda s: s.first)
    stretches = dict.fromkeys(
        tuple(len("".join(lines[: p.line - 1])) + p.column - 1 for p in (span.start, span.end))
        for span in spans
    )
    return [source[start:end] for start, end in stretches]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("a[i] = MAX(a[i], a[i-1]);", ["a[i]", "a[i]", "a[i-1]"]),
        ("n = BARE_MAX(a[i], a[i-1]);", ["a[i]", "a[i-1]"]),
        ("n = SECOND_FIRST(a[i], b[i]);", ["b[i]", "a[i]"]),
        ("n = MAX(a[i], MAX(b[i], c[i])) + s[i];", ["a[i]", "b[i]", "c[i]", "s[i]"]),
        ("n = MAX(a[i*N + 1], ALIAS[i]);", ["a[i*N + 1]", "ALIAS[i]"]),
        ("AT(a, i) = AT(a, i - 1) + ALIAS[N];", ["AT(a, i)", "AT(a, i - 1)", "ALIAS[N]"]),
        ("n = MAX(A(i), A(i - 1));", ["A(i)", "A(i - 1)"]),
        ("n = SECOND_FIRST(A(i), B(i));", ["SECOND_FIRST(A(i), B(i))"]),
        ("BUMP(a[i]);", ["BUMP(a[i])", "a[i]"]),
        ("assert(a[i] > 0); b[i] = 1;", ["a[i]", "b[i]"]),
        ("n = MAX(a[i],\n  a[i-1]) + MAX(b[i],\n 0) + a[i];", ["a[i]", "a[i-1]", "b[i]", "a[i]"]),
        ("RENAMED(a[i],\n  b[i]);", ["a[i]", "b[i]"]),
        ("BEGIN a[i] = b[i]; }", ["a[i]", "b[i]"]),
    ],
)
def test_a_reference_lies_at_its_argument_or_else_at_the_use(statement, expected):
    def is_element(node):
        return isinstance(node, ir.Place) and node.span.text.endswith("]")

    assert underlined(statement, is_element) == expected


def test_nested_intrinsics():
    load, other = "_mm_load_ps(s)", "_mm_load_ps(a + i)"
    store = f"_mm_store_ps(s, _mm_add_ps({load}, {other}))"

    def is_through_pointer(node):
        return isinstance(node, ir.Place) and "*" in node.span.text

    assert underlined(f"{store};", is_through_pointer) == [store, load, other]


def test_each_loop_starts_at_its_own_macro():
    inner = "FOR(k) a[j] += b[k];"
    found = underlined(f"NOTHING FOR(j) {inner}", lambda node: isinstance(node, ir.Loop))
    assert found == [f"FOR(j) {inner}", inner]
