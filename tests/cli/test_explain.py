"""`loopfeat explain`, and whether the pragmas that it suggests really work."""

import json
import subprocess

import pytest
from pragma_support import output_of, with_pragmas
from support import SAMPLES, run_loopfeat

from loopfeat.analysis.transform.parallelise import directive_for
from loopfeat.driver.programs import load
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

SOURCE = """void unseen(int);
double f(int n, double *a, double *b, int *at) {
  double t, last, sum = 0;
  int i, k = 0;
  for (i = 2; i < n; i++)
    a[i] = a[i - 2] + 1;
  for (i = 0; i < n; i++) { a[at[i]] = 0; unseen(i); }
  for (i = 0; i < n; i++) { t = a[i]; last = t * t; b[k] = last; k += 2; sum += t; }
  while (n--) a[n] = 0;
  return last + sum;
}
"""


def explain(*arguments):
    return run_loopfeat("explain", "-", *arguments, input=SOURCE)


def test_a_proven_dependence_is_underlined_with_its_distance_and_a_collision():
    assert (
        "     6 |     a[i] = a[i - 2] + 1;\n"
        "       |     ^^^^ written first\n"
        "       |            ^^^^^^^^ read later\n"
        "    distance: 2\n"
        "    collide: (i = 2) and (i = 4) with n = 5\n"
    ) in explain("f#0").stdout


def test_what_is_not_proven_is_kept_apart_and_gets_help():
    text = explain("f#1").stdout
    assert text.count("could not be ruled out") == 2
    assert "proven" not in text and "collide" not in text
    assert "--whole-program" in text and "loopfeat: independent" in text
    # `unseen` returns nothing, so it is there to write.
    assert "pure" not in text


def test_a_parallel_loop_gets_its_assumptions_and_every_clause():
    (loop,) = json.loads(explain("8", "--format", "json").stdout)["loops"]
    assert loop["assumptions"] == ["no overlap: a, b", "reordered floating-point reduction: sum"]
    assert loop["openmp"] == {
        "pragma": "#pragma omp parallel for "
        "private(t) firstprivate(last) lastprivate(last) linear(k:2) reduction(+:sum)",
        "protected": [],
        "changes": [],
        "code": None,
        "not_worth": None,
    }


def test_a_while_loop_must_first_be_rewritten():
    assert "first write the loop as `for" in explain("f#w0").stdout


def test_dot():
    drawing = explain("f#0", "--format", "dot").stdout
    assert drawing.startswith("digraph") and drawing.count("->") == 1
    assert '"flow, f#0, distance 2"' in drawing


def test_an_unknown_id_lists_the_known_ones():
    result = explain("f#9")
    assert result.returncode == 2 and "f#0, f#1, f#2, f#w0" in result.stderr


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.c"))[::2], ids=lambda path: path.name)
def test_suggested_pragmas_give_the_serial_results(sample, tmp_path):
    probe = ["cc", "-fopenmp", "-x", "c", "-", "-o", tmp_path / "probe"]
    if subprocess.run(probe, input=b"#include <omp.h>\nint main(void) {}", check=False).returncode:
        pytest.skip("this C compiler has no OpenMP")
    loops = json.loads(run_loopfeat("explain", sample, "--format", "json").stdout)["loops"]
    ready = [loop for loop in loops if loop["openmp"] and not loop["openmp"]["changes"]]
    assert ready
    serial = output_of(sample.read_text(), tmp_path)
    # A region inside another gets one thread, so each level of nesting has a build of its own.
    for level in {loop["loop_id"].count("#") for loop in ready}:
        chosen = [loop for loop in ready if loop["loop_id"].count("#") == level]
        parallel = output_of(with_pragmas(sample.read_text(), chosen), tmp_path)
        assert parallel[::2] == serial[::2]
        numbers = [float(number) for number in serial[1::2]]
        assert [float(number) for number in parallel[1::2]] == pytest.approx(
            numbers, rel=1e-4, abs=1e-9
        )


@pytest.mark.parametrize(
    "body",
    [
        "int t = n; for (int i = t; i < 2 * n; i++) { t = a[i]; b[i] = t; }",
        "for (int i = 0; i < n; i++) z[0] += 2, b[i] = 1;",
        "for (int i = 0; i < n; i++) ADD(a[i]);",
        "for (int i = 0; i < n; i++) z[0] = z[0] + bump();",
        "for (int i = 0; i < n; i++) { static int t; t = a[i]; b[i] = t; }",
        "int k = 0, s = n; { int n = 3; for (int i = 0; i < 9; i++) { k += s; b[i] = k + n; } }",
        "int *p = a; for (int i = 0; i < n; i++) { *p = i; p = (int *)((char *)p + 6); }",
        "int t = 0, *p = &t; for (int i = 0; i < n; i++) { t = a[i]; b[i] = *p; }",
        "for (unsigned char i = 0; i < n - 5; i++) b[i] = 0;",
        "for (int i = 0; i < n - i; i++) b[i] = 0;",
        "int i; for (i = 3; i < n; i++) b[i] = 0; z[0] = i;",
    ],
)
def test_no_pragma_is_called_complete_where_it_would_go_wrong(body, tmp_path):
    (tmp_path / "k.c").write_text(
        "int a[99], b[99], z[2];\n#define ADD(x) do { z[0] += x; } while (0)\n"
        f"int bump(void) {{ z[1] = z[1] + 1; return 2; }}\nvoid f(int n) {{ {body} }}"
    )
    (loop,) = load([Input("k.c", tmp_path / "k.c")], Settings()).loops
    assert loop.analysis.verdict.is_free
    assert directive_for(loop.analysis).changes
