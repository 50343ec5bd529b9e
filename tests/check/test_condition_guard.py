"""Conditions: when one is stricter, and how each kind of baseline holds them."""

import json
from pathlib import Path

import pytest
from command_support import run_here
from git_support import git

from loopfeat import UsageError
from loopfeat.check.comparison.strictness import is_stricter
from loopfeat.check.survey import Surveyor

APART = "out + n <= in || in + n <= out"
PAIRS = " && ".join(f"(o == {p} || o + n <= {p} || {p} + n <= o)" for p in "abcde")


@pytest.mark.parametrize(
    ("weak", "strict"),
    [
        ("ld >= n", "ld > n"),
        ("ld >= n", "ld >= 2 * (long)n"),
        ("ld >= n", "pitch > width"),
        ("ld != 0", "ld >= n"),
        ("inc != 0", "inc >= 2 || inc <= -2"),
        ("inc != 0", "inc != 0 && step != 0"),
        ("s->ld >= s->n", "provided s->ld >= s->n + 2"),
        ("ld >= (n / 2)", "ld >= n"),
        ("ld >= (m < n ? m : n)", "ld >= n"),
        ("(double)m * n <= 4294967296", "2 * (double)m * n <= 4294967296"),
        ("row >= n && plane >= (long)m * n", "row >= n && plane >= (long)m * row"),
        (f"out == in || {APART}", APART),
        (PAIRS, PAIRS.replace("o == e || ", "")),
        ("ld >= n", "provided at[i] are distinct and ld >= n"),
        ("ld >= n", "provided the assertion holds and ld >= n"),
        ("provided fill[c] <= 32", "provided fill[c] <= 16"),
        ("provided a does not overlap b", "provided a does not overlap b or c"),
        (APART, "provided out does not overlap in or w"),
    ],
)
def test_one_way_is_stricter(weak, strict):
    assert is_stricter(weak, strict, "O(m*n*s_n*width)")
    assert not is_stricter(strict, weak, "O(m*n*s_n*width)")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ld >= n", "n <= ld"),
        ("ld > n", "ld >= (long)n + 1"),
        ("ld >= n", "m->ld >= m->columns"),
        ("a >= 2 * (long)b", "b >= 2 * (long)a"),
        ("p >= n && q > m", "y > w && x >= v"),
        (APART, "(char *)(out + n) <= (char *)in || (char *)(in + n) <= (char *)out"),
        (APART, "provided out does not overlap in"),
        ("provided at[i] are distinct", "provided slot[k + 1] are distinct"),
        ("provided row[] never decreases", "provided m->start[] never decreases"),
        ("provided the assertion at line 6 holds", "provided the exit in die() is not taken"),
    ],
)
def test_neither_is_stricter(one, other):
    assert not is_stricter(one, other)
    assert not is_stricter(other, one)


@pytest.mark.parametrize(
    "text",
    ["exit(3)", "ld >=", "(" * 1500, "n > " + "9" * 1000, "(a + b + c) * " * 99 + "a > 0", "1 < 2"],
    ids=lambda text: text[:12],
)
def test_text_that_is_no_condition_is_never_stricter(text):
    assert not is_stricter("ld >= n", text)


KERNEL = """#include <assert.h>
void fill(int m, int n, int ld, double *c) {
  for (int i = 0; i < m; i++) {
    assert(ld);
    for (int j = 0; j < n; j++) c[i * ld + j] = i;
  }
}
void scale(int n, int inc, double *y) {
  for (int i = 0; i < n; i++) y[i * inc] *= 2;
}
void clear(int n, const int *restrict at, double *y) {
  for (int i = 0; i < n; i++) y[i] = 0;
}
"""
BASES = {
    "baseline": ["--baseline", "loops.json"],
    "revision": ["--against", "HEAD"],
    **{kind: ["--baseline", f"loops.{kind}"] for kind in ("csv", "parquet")},
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.c").write_text(KERNEL)
    Path("loopfeat.toml").write_text("jobs = 1\n")
    git("init", "--quiet")
    git("add", ".")
    git("commit", "--quiet", "-m", "Add the kernels")
    run_here("check", "k.c", *BASES["baseline"], "--update")


def rules_after(text, basis, exit_code=0):
    Path("k.c").write_text(text)
    result = run_here("check", "k.c", *basis, "--format=json", exit_code=exit_code)
    return [finding["rule"] for finding in json.loads(result.stdout)["findings"]]


@pytest.mark.parametrize("kind", BASES)
def test_each_kind_of_baseline_guards_conditions(project, kind):
    basis = BASES[kind]
    if kind not in ("baseline", "revision"):
        run_here("extract", "k.c", "--extended", f"--format={kind}", "-o", basis[1])
    assert rules_after("\n\n" + KERNEL.replace("ld", "pitch"), basis) == []
    assert rules_after(KERNEL.replace("j < n", "j <= n"), basis) == ["stricter-condition"]
    assert rules_after(KERNEL.replace("assert(ld);", "ld += i;"), basis, 1) == ["lost-condition"]
    stated = KERNEL.replace("y[i] = 0;", "y[at[i]] = 0; // loopfeat: assume at[i] are distinct")
    assert rules_after(stated, basis) == ["needs-stated-fact"]


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif", "gitlab"])
def test_each_format_gives_the_condition(project, form):
    Path("k.c").write_text(KERNEL.replace("j < n", "j <= n"))
    output = run_here("check", "k.c", *BASES["baseline"], "--format", form).stdout
    assert "is now provided the assertion at line 4 holds and ld" in output


def test_a_baseline_holds_no_line_of_a_condition(project):
    before = Path("loops.json").read_text()
    Path("k.c").write_text("\n" + KERNEL)
    run_here("check", "k.c", *BASES["baseline"], "--update")
    assert Path("loops.json").read_text() == before
    assert '"parallel_if": "provided the assertion holds and ld >= n"' in before


def test_a_baseline_without_conditions_says_nothing_of_them(project):
    document = json.loads(Path("loops.json").read_text())
    assert [loop.pop("parallel_if", None) for loop in document["files"]["k.c"]].count(None) == 2
    Path("loops.json").write_text(json.dumps(document))
    run_here("extract", "k.c", "-o", "loops.csv")
    for basis in (BASES["baseline"], BASES["csv"]):
        assert rules_after(KERNEL, basis) == []


def test_a_condition_that_is_no_text_is_damage(project):
    Path("loops.json").write_text(Path("loops.json").read_text().replace('"inc != 0"', "7"))
    with pytest.raises(UsageError, match="wrong 'parallel_if'"):
        run_here("check", "k.c", *BASES["baseline"])


def test_no_condition_is_sought_without_a_baseline(project, monkeypatch):
    builds, surveys = Surveyor.builds, []

    def watched(*arguments):
        found = builds(*arguments)
        surveys.append({record.parallel_if for build in found for record in build.records})
        return found

    monkeypatch.setattr(Surveyor, "builds", watched)
    run_here("check", "k.c")
    run_here("check", "k.c", *BASES["baseline"])
    assert surveys[0] == {None} and "inc != 0" in surveys[1]


@pytest.mark.parametrize("kind", ["baseline", "revision"])
def test_a_loop_gains_a_condition_from_an_inner_loop(project, kind):
    Path("k.c").write_text(KERNEL.replace("c[i * ld + j] = i", "c[j] = c[j] / 2 + i"))
    git("commit", "--quiet", "-am", "Make a kernel serial")
    run_here("check", "k.c", *BASES["baseline"], "--update")
    assert rules_after(KERNEL, BASES[kind]) == ["gained-condition"]


@pytest.mark.parametrize("kind", ["baseline", "revision"])
def test_a_header_makes_a_condition_stricter(project, kind):
    Path("k.h").write_text("#define WIDTH n\n")
    text = '#include "k.h"\n' + KERNEL.replace("j < n", "j < WIDTH")
    Path("k.c").write_text(text)
    git("add", "k.c", "k.h")
    git("commit", "--quiet", "-m", "Name the width")
    run_here("check", "k.c", *BASES["baseline"], "--update")
    assert rules_after(text, BASES[kind]) == []
    Path("k.h").write_text("#define WIDTH (n + 2)\n")
    assert rules_after(text, BASES[kind]) == ["stricter-condition"]
