"""C89 to C23 and GNU C give the right counts, and not just a parse."""

import pytest
from frontend_support import clean_rows, extracted, unit_of

from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk

# The loop's own test and step are two integer operations and a branch.
LOOP = "{}\nvoid f(int n, int *a) {{ int i; for (i = 0; i < n; i++) {{ {} }} }}"
COLUMNS = {
    "loads": "no_loads",
    "stores": "no_stores",
    "bits": "no_bits_per_iteration",
    "statements": "no_statements",
    "instructions": "no_instructions",
    "changes": "no_times_data_type_changed",
    "short": "no_short_operations",
    "int": "no_integer_operations",
    "long": "no_long_operations",
    "float": "no_float_operations",
    "double": "no_double_operations",
    "pure": "no_side_effect_free_function_calls",
    "free": "data_dependence_free",
}
# Declarations, the loop's body, and what its row must hold.
CASES = [
    ("int g(int) __attribute__((const));", "a[i] = g(i);", "pure=1 free=1"),
    ("__attribute__((__pure__, unused)) int g(int);", "int t = g(i);", "pure=1"),
    ("int __attribute__((const)) g(int), h(int);", "a[i] = g(i) + h(i);", "pure=2"),
    ("int g(int) __attribute__((const)), h(int);", "a[i] = g(i) + h(i);", "pure=1 free=0"),
    ("int *__attribute__((const)) g(int);", "int *t = g(i);", "statements=1"),
    ("[[gnu::const]] int g(int);", "a[i] = g(i);", "pure=1"),
    ("int g(int (*h)(int) __attribute__((const)));", "a[i] = g(0);", "pure=0"),
    ("int g(__attribute__((const)) int (int));", "a[i] = g(0);", "pure=0"),
    ('int g(int) __asm__("h") __attribute__((const));', "a[i] = g(i);", "pure=1"),
    ("", "int t __attribute__((unused)) = 1; end: __attribute__((cold));", "statements=1"),
    ("", "switch (i) { case 0: __attribute__((fallthrough)); default: [[fallthrough]]; }", "int=2"),
    (
        "typedef float V __attribute__((vector_size(16))); V v[9];",
        "v[i] = v[i] * v[i];",
        "bits=384 float=1",
    ),
    ("typedef int V __attribute__((vector_size(16))); V v;", "a[i] = v[1];", "bits=64"),
    ("static __inline__ int g(int *__restrict);", "g(a);", "instructions=4"),
    ("static __inline int g(int x) { return x; }", "a[i] = g(i);", "pure=1 free=1"),
    ("__extension__ typedef long long L; L *w;", "__extension__ w[i]++;", "long=1 bits=128"),
    ("__signed__ char *c; __const int k = 1;", "c[i] += 1;", "short=1 bits=16"),
    ("__volatile__ int *v;", "v[i] = 0;", "free=0"),
    ("float *x;", "typeof(*x) t = x[i]; x[i] = t * t;", "float=1 changes=0 loads=1"),
    ("double *x;", "__typeof__(x[0] + 1) t = 2; x[i] = t + t;", "double=1 loads=0"),
    ("float *x;", "__auto_type t = x[i]; x[i] = t * t;", "float=1 changes=0 loads=1"),
    ("float *x;", "const __auto_type t = x + i; *t = 0;", "bits=32 long=1"),
    ("", 'asm("nop"); a[i] = 0;', "free=0 pure=0"),
    ("", '__asm__ __volatile__("" : "=r"(a[i]) : [in] "r"(i) : "memory");', "free=0"),
    ("", 'asm goto("" :::: out); out:;', "free=0"),
    ('asm(".text");', 'register int r asm("rax") = i; a[i] = r;', "free=1"),
    ("", "a[i] = ({ int t = a[i]; t * t; });", "loads=1 stores=1 int=3 free=1"),
    ("float *x;", "x[i] = ({ __label__ l; goto l; l: x[i]; }) * 2;", "float=1 changes=0"),
    ("", "switch (a[i]) { case 1 ... 5: a[i] = 0; }", "statements=2 instructions=6 free=1"),
    ("", "static void *to[] = {&&x, &&y}; goto *to[i & 1]; x: a[0]++; y:;", "free=0 loads=2"),
    ("", "a[i] = a[i] ?: 7;", "loads=1 stores=1 instructions=6 free=1"),
    ("", "if (__builtin_expect(a[i] > 0, 1)) a[i] = 0;", "int=3 changes=0 free=1"),
    ("unsigned *u;", "a[i] = __builtin_popcount(u[i]);", "pure=1 changes=0 free=1"),
    ("double *x;", "x[i] = __builtin_fabs(x[i]);", "pure=1 changes=0 free=1"),
    ("__builtin_va_list v; double s;", "s = __builtin_va_arg(v, double) * 2;", "double=1 free=0"),
    ("", "__sync_fetch_and_add(a, 1);", "free=0"),
    ("float *x;", "x[i] = _Generic(x[i], float: x[i] * 2, default: a[i] + 1);", "float=1 int=2"),
    ("_Atomic long *w;", "w[i] += 2;", "long=1 bits=128"),
    ("_Atomic(short) *s;", "s[i]++;", "short=1 bits=32"),
    ("double _Complex *z;", "z[i] = z[i] * z[i];", "double=1 bits=384 free=1"),
    ("__complex__ float *z;", "__real__ z[i] = __imag__ z[i];", "bits=64 free=1"),
    ("unsigned __int128 *w;", "w[i] <<= 1;", "long=1 bits=256"),
    ("struct { int x : 3, y : 5; } *s;", "s[i].x = s[i].y;", "loads=1 stores=1 free=1"),
    ("struct { union { float x; struct { short y; }; }; } *s;", "s[i].y++;", "short=1 bits=32"),
    ("g(x, y) double x; { return y; }", "a[i] = g(1.0, i);", "pure=1 changes=0 free=1"),
    ("static k; *p; g();", "p[i] = k + 1;", "int=3 bits=32"),
    ("", "register t = i; auto u = t; a[i] = u;", "changes=0 free=1"),
    ("bool *b;", "b[i] = true;", "bits=8"),
    ("#include <stdbool.h>\nbool *b;", "b[i] = false;", "bits=8"),
    ("typedef int bool; bool *b;", "b[i] = 1;", "bits=32"),
    ("typedef enum { false, true } bool; bool *b;", "b[i] = true;", "bits=32"),
    ("long bool, true, alignas, constexpr, nullptr;", "bool = true + constexpr;", "long=1"),
    ("typedef double T;", "int T = i; a[i] = T * i;", "int=3 double=0"),
    ("typedef char T;", "T T = 1; a[i] = sizeof T + sizeof(T);", "int=2"),
    ("typedef char T;", "long T = sizeof(T), U = T * 2;", "long=1"),
    ("typedef int T; int g(int T, int x[T]);", "T t = g(i, a);", "statements=1"),
    ("", "int row[*a]; row[0] = i;", "stores=1"),
    ("void g(int n, int x[*], int y[static const 2]);", "g(i, a, a);", "instructions=4"),
    ("struct p { int x, y; } *s;", "s[i] = (struct p){.y = i};", "stores=1 bits=64 free=1"),
    ("", "int twice(int x) { return 2 * x; } a[i] = twice(i);", "pure=1"),
    ('int x[9]; extern int y[9] __attribute__((alias("x")));', "y[i + 1] = x[i];", "free=0"),
    ("", "a<:i:> = 1; <% %>", "stores=1 free=1"),
    ("int é, a$b;", "a[i] = é + a$b;", "int=3"),
    ("_Thread_local int t; __thread int u;", "a[i] = t + u;", "int=3"),
    ("union u { int x; float y; } *s;", "s[i] = (union u)i;", "stores=1"),
    ("", "do { a[i] = 0; } while (0); do a[i]++; while (1 == 0);", "free=1 int=3"),
    ("", 'a[i] =\n#pragma anything at all\n 1 _Pragma("more") + i;', "int=3 free=1"),
]


@pytest.mark.parametrize(("declarations", "body", "expected"), CASES)
def test_a_construct_is_counted(declarations, body, expected):
    (row,) = clean_rows(LOOP.format(declarations, body)).values()
    wanted = {key: int(value) for key, value in (pair.split("=") for pair in expected.split())}
    assert {key: int(row[COLUMNS[key]]) for key in wanted} == wanted


@pytest.mark.parametrize(
    "declaration",
    ["void g(void) __attribute__((noreturn));", "_Noreturn void g();", "[[noreturn]] void g();"],
)
def test_noreturn_is_kept(declaration):
    (function,) = unit_of(declaration + "void f(void) { g(); }").functions
    (call,) = [node for node in walk(function.body) if isinstance(node, ir.Call)]
    assert "noreturn" in call.function.attributes


@pytest.mark.parametrize("word", ["restrict", "__restrict", "__restrict__"])
def test_restrict_is_kept(word):
    source = "void f(int *{0} a, int b[{0}]) {{ for (int i = 0; i < 9; i++) a[i] = b[i + 1]; }}"
    assert clean_rows(source.format(word), alias="strict")["f#0"]["data_dependence_free"]
    assert not clean_rows(source.format(""), alias="strict")["f#0"]["data_dependence_free"]


def test_old_style_parameters_have_their_declared_types():
    source = "f(n, x) float x[]; { while (n--) x[n] *= 2; }"
    row = clean_rows(source)["f#w0"]
    assert (row["no_float_operations"], row["no_bits_per_iteration"]) == (1, 64)


def test_pragmas_attach_to_their_loop_and_keep_the_nest():
    rows = clean_rows("""
        void f(int n, double a[n][n], double m) {
        #pragma omp parallel for \\
            reduction(max: m)
          for (int i = 0; i < n; i++)
        #pragma acc loop vector
            for (int j = 0; j < n; j++)
              if (a[i][j] > m)
        #pragma omp critical
                m = a[i][j];
          _Pragma("omp simd") for (;;) break;
        }""")
    assert {loop: (row["loopness_level"], row["pragmas"]) for loop, row in rows.items()} == {
        "f#0": (1, "omp parallel for reduction(max: m)"),
        "f#0#0": (2, "acc loop vector"),
        "f#1": (1, "omp simd"),
    }


@pytest.mark.parametrize(
    "statement",
    [
        "__auto_type t = SUM;",
        "typeof(SUM) t = SUM;",
        "int t = sizeof(SUM) + SUM;",
        "int t = __builtin_constant_p(SUM) ? 0 : SUM;",
        "int t = _Generic(SUM, int: SUM);",
        "do n++; while (!SUM && 0 * n); n = 0;",
    ],
)
def test_a_loop_in_an_operand_that_never_runs_takes_no_id(statement):
    unit = unit_of(
        "#define SUM ({ int s = 0; for (int i = 0; i < n; i++) s += i; s; })\n"
        f"void f(int n) {{ {statement} for (;;); }}"
    )
    assert [loop.id for loop in unit.functions[0].loops if loop.kind == "for"] == ["f#0", "f#1"]


@pytest.mark.parametrize(
    ("std", "name"), [("c89", "inline"), ("gnu89", "restrict"), ("c99", "asm"), ("c17", "typeof")]
)
def test_an_older_dialect_frees_a_keyword(std, name):
    source = f"int {name}(int); void f(int n) {{ while (n) n = {name}(n); }}"
    assert list(clean_rows(source, std=std)) == ["f#w0"]


def test_the_dialect_reaches_the_preprocessor():
    source = "void f(void) { for (int i = 0; i < __STDC_VERSION__; i++); }"
    assert extracted(source, std="c99")[0]["f#0"]["no_iterations"] in (199901, "199901")
