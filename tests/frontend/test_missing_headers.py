"""A missing header gives one warning, and the rows that rest on a guess say so."""

import pytest
from frontend_support import clean_rows, extracted

from loopfeat.errors import SourceError

PLAIN = "void plain(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 0; }\n"


def test_each_missing_header_gives_one_warning_at_its_line():
    headers = ["config.h", "mpi.h", "gsl/gsl_rng.h", "../up.h", "/no/such.h", "a b.h", "config.h"]
    rows, messages = extracted("".join(f'#include "{name}"\n' for name in headers) + PLAIN)
    assert messages == [
        f"<source>:{line}:1: header '{name}' was not found"
        for line, name in enumerate(headers[:-1], 1)
    ]
    assert rows["plain#0"]["data_dependence_free"] and not rows["plain#0"]["guesses"]


def test_a_header_missing_from_a_header_is_placed_there(tmp_path):
    (tmp_path / "own.h").write_text("\n#define NAME <gone.h>\n#include NAME\n#define N 5\n")
    (tmp_path / "main.c").write_text('#include "own.h"\nvoid f() { for (int i = 0; i < N; i++); }')
    rows, messages = extracted(paths=tmp_path / "main.c")
    assert messages == [f"{tmp_path}/own.h:3:1: header 'gone.h' was not found"]
    assert str(rows["f#0"]["no_iterations"]) == "5"


def test_a_header_that_is_only_probed_for_is_not_missed():
    clean_rows("#if __has_include(<gone.h>)\n#include <gone.h>\n#endif\n" + PLAIN)


def test_a_probe_stays_false_when_another_header_is_missing():
    source = "#include <lost.h>\n#if __has_include(<gone.h>)\n#error\n#endif\n" + PLAIN
    assert len(extracted(source)[1]) == 1


@pytest.mark.parametrize(
    ("parameters", "body", "guessed"),
    [
        ("int *a", "MPI_Send(a + i, 1, MPI_INT);", "MPI_INT, MPI_Send"),
        ("gsl_vector *v", "v->data[i * v->stride] = 0;", "gsl_vector"),
        ("float *a", "__m256 v = _mm256_load_ps(a + i); _mm256_store_ps(a, v);", "__m256"),
        ("real_t *a", "a[i] = (real_t)i + a[i - 1];", "real_t"),
        ("int *a", "a[INDEX(i, 2)] = 0;", "INDEX"),
        ("void *p", "((item_t *)p)->next = NEW(struct item, 1);", "NEW"),
        ("const Matrix m, unsigned char *RESTRICT a", "a[0] = m.rows[i];", "Matrix"),
        ("int *a", 'report("%" PRI_SIZE "\\n", i);', "report"),
        ("int *a", 'report(PREFIX "text", i);', "report"),
        ("struct opaque *s", "s->count += i;", "struct opaque"),
    ],
)
def test_unknown_names_are_treated_conservatively(parameters, body, guessed):
    loop = f"void f(int n, {parameters}) {{ for (int i = 0; i < n; i++) {{ {body} }} }}\n"
    rows, messages = extracted("#include <lost.h>\n" + loop + PLAIN)
    assert not [message for message in messages if "syntax" in message]
    assert not rows["f#0"]["data_dependence_free"]
    assert guessed in rows["f#0"]["guesses"]
    assert not rows["plain#0"]["guesses"]


@pytest.mark.parametrize(
    "head",
    [
        "API void f(int n)",
        "API status_t CALL f(int n)",
        "static INLINE int f(int n UNUSED)",
        "void NORETURN f(int n)",
        "void f(int n) ATTRIBUTE(cold)",
        "API(int) f(int n)",
        "EXPORT(cold) static void f(int n)",
        "handle_t *f(int n, callback_t, word_t (*g)(word_t))",
        "struct s { LIST_ENTRY(s) link; word_t w : 3; } *f(int n)",
        "static LIST_HEAD(all); void f(int n)",
        "BEGIN_DECLS typedef word_t w; void f(int n)",
    ],
)
def test_unknown_macros_and_types_in_a_head_keep_the_parameters(head):
    rows, _ = extracted(f"#include <lost.h>\n{head} {{ for (int i = 0; i < n; i++); }}")
    assert rows["f#0"]["no_iterations"] == "n"


def test_an_unknown_macro_is_a_size():
    rows, _ = extracted("#include <lost.h>\nvoid f(int *a) { for (int i = 0; i < N; i++) a[i]++; }")
    assert (rows["f#0"]["no_iterations"], rows["f#0"]["guesses"]) == ("N", "not declared: N")


def test_a_scraped_file_gets_the_standard_headers_that_it_needs():
    source = "void f(size_t n, uint8_t *a) { for (size_t i = 0; i < n; i++) a[i] = sqrt(i); }"
    rows, (message,) = extracted(source)
    assert "<math.h>" in message and "<stdint.h>" in message
    assert (rows["f#0"]["no_bits_per_iteration"], rows["f#0"]["data_dependence_free"]) == (8, True)
    assert "sqrt" in rows["f#0"]["guesses"]


@pytest.mark.parametrize("directive", ['#error "run configure"', "#if VERSION(1, 2)\n#endif"])
def test_the_work_goes_on_after_a_preprocessor_error(directive):
    rows, (message,) = extracted(f"{directive}\n{PLAIN}")
    assert list(rows) == ["plain#0"] and message.startswith("<source>:1:")


@pytest.mark.parametrize(
    "guess", ["#include <lost.h>", "word_t w;", "int x = ;", "size_t n;", "API int g();"]
)
def test_strict_makes_any_guess_an_error(guess):
    with pytest.raises(SourceError, match=r"<source>:1:\d+: .*--strict"):
        extracted(f"{guess}\n{PLAIN}", strict=True)


def test_strict_takes_a_file_with_no_guess():
    assert list(clean_rows("#include <stdio.h>\n" + PLAIN, strict=True)) == ["plain#0"]
