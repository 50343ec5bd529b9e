"""What cannot be parsed costs one statement, or one function's head."""

import pytest
from frontend_support import extracted, unit_of

from loopfeat.errors import SourceError
from loopfeat.ir.walk import walk

PROGRAM = """\
void before(int n, int *a) {{ for (int i = 0; i < n; i++) a[i] = 0; }}
void f(int n, int *a) {{
  for (int i = 0; i < n; i++) {{
    {}
    for (int j = 0; j < n; j++) a[j] = 0;
  }}
  while (n--) a[n] = 0;
}}
void after(int n, int *a) {{ for (int i = 0; i < n; i++) a[i] = 0; }}
"""
IDS = ["before#0", "f#0", "f#0#0", "f#w0", "after#0"]


def loop_ids(source):
    return [loop.id for function in unit_of(source).functions for loop in function.loops]


@pytest.mark.parametrize(
    "broken",
    [
        "a[i] = = 1;",
        "a[i] = 1",
        "a[i = 1;",
        "a[i] = (1 + ;",
        "a[i] = 1);",
        "a[i] = @;",
        "a[i] = 08;",
        "int 3x = 1;",
        "int b[] = {1, +, 2};",
        "else a[i] = 1;",
        "if (a[i] >) { a[i] = 1; } else { a[i] = 2; }",
        "case 1: ;",
        "n.member = 1;",
        "3 = n;",
        "...",
    ],
)
def test_a_broken_statement_costs_only_the_loop_around_it(broken):
    rows, messages = extracted(PROGRAM.format(broken))
    assert list(rows) == IDS
    assert len(messages) == 1 and messages[0].startswith(("<source>:4:", "<source>:5:"))
    assert rows["f#0"]["parallelism"] == "unknown"
    assert not rows["f#0"]["data_dependence_free"]
    assert "line" in rows["f#0"]["guesses"]
    for clean in ("before#0", "after#0"):
        assert rows[clean]["data_dependence_free"] and not rows[clean]["guesses"]


@pytest.mark.parametrize("head", ["for (int k = 0; k < ; k++)", "for (k in a)", "for (;;"])
def test_a_loop_with_a_broken_head_keeps_its_id(head):
    rows, _ = extracted(PROGRAM.format(head + " { a[0] = 1; }"))
    assert list(rows) == [*IDS[:3], "f#0#1", *IDS[3:]]
    assert rows["f#0#0"]["no_iterations_certainty"] == "unknown"


def test_loops_under_an_unreadable_head_have_an_unknown_total():
    rows, _ = extracted("void f(int *a) { EACH(x in y) { for (int i = 0; i < 9; i++) a[i] = 0; } }")
    assert rows["f#0"]["total_iterations_certainty"] == "unknown"


@pytest.mark.parametrize(
    "broken", ["int x = ;", "struct s { int a b c; @ };", "REGISTER(one, 2)", "}", "int g(int;"]
)
def test_a_broken_declaration_costs_no_function(broken):
    assert loop_ids(broken + "\n" + PROGRAM.format("")) == IDS


@pytest.mark.parametrize("head", ["void f(int n, @ *a)", "void f(int n,, int *a)", "f(int n = 1)"])
def test_a_function_with_a_broken_head_keeps_its_loops(head):
    assert loop_ids(PROGRAM.format("").replace("void f(int n, int *a)", head)) == IDS


def test_an_unclosed_brace_leaves_later_functions_their_ids():
    rows, messages = extracted(PROGRAM.format("if (n) {"))
    assert {"before#0", "f#0", "f#0#0", "after#0"} < set(rows)
    assert messages == ["<source>:2:23: this '{' is never closed"]


def test_a_file_cut_short_keeps_its_loops():
    source = PROGRAM.format("")
    assert loop_ids(source[: source.index("a[j]") + 2]) == IDS[:3]


def test_nested_broken_statements_are_not_parsed_over_and_over():
    nest = "g(({ " * 60 + "for (;;);" + " }) @);" * 60
    assert loop_ids(f"void f(void) {{ {nest} }}") == ["f#0"]


# Each once gave a traceback or a hang, or is near one that did.
@pytest.mark.parametrize(
    "source",
    [
        "build ( ) { Csr m = { . rows side } ;",
        "void f ( void ) { " + "int t = ( { " * 80 + "; }",
        "struct s { struct s a; } x = {1};",
        "struct s { struct t a[1]; }; struct t { struct s b; } x = {1, 2};",
        "struct s { struct t { struct s { int a; } b; } c; } x = {1};",
        "struct s { int : 3; struct { int a; } : 2; } x = {.a = 1};",
        "typedef int V __attribute__((vector_size(-1))); struct { V a; V b : 1; } x;",
        "void f(){ double x = (unsigned _BitInt(60000))-1; }",
        "void f(){ 1.0 * 0x" + "f" * 300 + "; }",
        "void f(){ &((int *)0)[1e999]; }",
        "void f(){ _Atomic(int[3]) a; _Atomic(_Atomic(int)) b; }",
        "int x = __builtin_offsetof(struct { int a; }, a + 1);",
    ],
)
def test_nonsense_is_read_or_refused(source):
    try:
        unit = unit_of(source, name="nonsense.i")
    except SourceError:
        return
    for function in unit.functions:
        assert all(node.span.start for node in walk(function.body))


def test_a_guess_inside_many_unclosed_statement_expressions_is_made_once():
    unit = unit_of("void f(void) { " + "({ " * 40 + "API int x; }")
    assert sum("'API' is not declared" in guess.message for guess in unit.guesses) == 1
