"""`--remarks`: what the compiler says of each loop, in `extract` and in `check`."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from command_support import run_here
from git_support import commit

import loopfeat
from loopfeat.errors import UsageError

# No compiler can vectorise a recurrence, and any can a sum of two arrays.
SOURCE = """#include "size.h"
#define BOTH(n) for (int i = 0; i < n; i++) a[i] += b[i]; \\
  for (int i = 1; i < n; i++) b[i] *= b[i - 1];
float a[N], b[N];
void f(void) {
  int i;
  /* öööööööööööööööööööööö */ for (i=1;i<N;i++) a[i] *= a[i-1]; for (i=0;i<N;i++) b[i] += a[i];
}
void zero(void) { for (int i = 0; i < N; i++) a[i] = 0; }
static void unused(void) { for (int i = 0; i < N; i++) a[i] += 1; }
void macro(void) { BOTH(N) }
"""
SUM = "void f(int n, float *restrict a, float *b) { for (int i = 0; i < n; i++) a[i] += %s; }\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_each_loop_gets_its_own_remark(compiler, monkeypatch):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    monkeypatch.setenv("CC", compiler)
    Path("my src").mkdir()
    Path("my src/size.h").write_text("#define N 1024\n")
    Path("my src/k.c").write_text(SOURCE, "utf-8")
    rows = loopfeat.extract("my src", remarks=True, extended=True).set_index("loop_id")
    known = rows.vectorised.dropna().to_dict()
    assert known == {"f#0": False, "f#1": True}
    assert rows.vectorisation_remark["zero#0"] == "replaced by a library call"
    assert rows.end_line["f#0"] == 7


def test_the_flags_decide_and_a_failure_is_not_a_no():
    Path("k.c").write_text(SUM % "b[i]")
    assert loopfeat.extract("k.c", remarks=True).vectorised.item()
    assert pd.isna(loopfeat.extract("k.c", remarks=True, cflags="-O0").vectorised.item())
    Path("k.c").write_text('#include "missing.h"\n' + SUM % "b[i]")
    said = run_here("extract", "k.c", "--remarks", "-o", "rows.csv").stderr
    assert "the compiler gives no remarks" in said
    assert pd.isna(loopfeat.read_features("rows.csv").vectorised.item())


@pytest.mark.parametrize("basis", [["--baseline=loops.json"], ["--against=HEAD"]])
def test_check_reports_a_loop_that_is_no_longer_vectorised(basis):
    commit(Path.cwd(), {"k.c": "#include <math.h>\n" + SUM % "b[i]"})
    run_here("check", "k.c", "--remarks", "--baseline=loops.json", "--update")
    run_here("check", "k.c", "--remarks", *basis)
    Path("k.c").write_text("#include <math.h>\n" + SUM % "cbrtf(b[i])")
    run_here("check", "k.c", *basis)
    said = run_here("check", "k.c", "--remarks", *basis, exit_code=1).stdout
    assert "was vectorised, and no longer is" in said and "lost-vectorisation" in said


def test_a_baseline_with_no_remarks_does_not_pass():
    Path("k.c").write_text(SUM % "b[i]")
    run_here("check", "k.c", "--baseline=loops.json", "--update")
    with pytest.raises(UsageError, match="no remarks to compare with"):
        run_here("check", "k.c", "--remarks", "--baseline=loops.json")
