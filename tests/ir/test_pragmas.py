import pytest

from loopfeat.ir.pragmas import Pragma


def test_constructs_and_clauses_in_any_spacing():
    pragma = Pragma("omp parallel  for private ( i , j ), reduction(+ : a[0:n], s) collapse((1+1))")
    assert (pragma.family, pragma.constructs) == ("omp", ["parallel", "for"])
    assert pragma.clauses == ["private(i,j)", "reduction(+:a[0:n],s)", "collapse((1+1))"]
    assert pragma.listed("private", "reduction") == {"i", "j", "a", "s"}
    assert pragma.reductions() == {"a": "+", "s": "+"}
    assert pragma.number("collapse") == 2


def test_a_macro_is_no_number():
    assert Pragma("omp for collapse(DEPTH)").number("collapse") is None


@pytest.mark.parametrize(
    ("text", "binds", "starts_threads"),
    [
        ("omp parallel for", True, True),
        ("omp for simd", True, False),
        ("omp taskloop", True, True),
        ("omp parallel", False, True),
        ("omp parallel sections", False, False),
        ("omp cancel for", False, False),
        ("omp declare simd", False, False),
        ("omp paralel for", False, False),
        ("acc kernels loop", True, False),
        ("GCC ivdep", True, False),
        ("scop", False, False),
        ("", False, False),
    ],
)
def test_what_a_pragma_stands_on(text, binds, starts_threads):
    assert (Pragma(text).binds_to_loop, Pragma(text).starts_threads) == (binds, starts_threads)
