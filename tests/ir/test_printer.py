from frontend_support import unit_of

from loopfeat.ir.printer import function_text


def printed(source):
    return function_text(unit_of(source).functions[0])


def test_reads_and_conversions_are_explicit():
    source = "void f(double *a, int n) {\n#pragma omp simd\nfor (int i = 0; i < n; i++) a[i] = i; }"
    assert printed(source).splitlines() == [
        "f(a, n)",
        "  Block",
        "    #pragma omp simd",
        "    Loop[for f#0](Binary[<](Load(i), Load(n)), Update[+](i, 1))",
        "      Block",
        "        Declare(i, 0)",
        "      Evaluate(Assign(Pointee(Load(a), Load(i)), Convert[double](Load(i))))",
    ]


def test_the_spellings_of_a_subscript_are_one():
    spellings = ("p[i]", "*(p + i)", "i[p]", "*(i + p)")
    texts = {printed(f"int f(int *p, int i) {{ return {spelling}; }}") for spelling in spellings}
    assert texts == {"f(p, i)\n  Block\n    Return(Load(Pointee(Load(p), Load(i))))"}


def test_members_jumps_and_calls_show_their_names():
    source = "struct s { int x; }; void g(int); void f(struct s v) { top: g(v.x); goto top; }"
    lines = [line.strip() for line in printed(source).splitlines()]
    assert [line for line in lines[1:] if line != "Block"] == [
        "Label[top]",
        "Evaluate(Call(g, Load(Member[x](v))))",
        "Goto[top]",
    ]
