"""`loopfeat scale` on a machine of one core, with programs that keep their own time."""

import os
import shutil

import pytest
from clock_support import VIRTUAL_CLOCK, assert_fits_schema
from command_support import run_here

import loopfeat
from loopfeat.api import _run
from loopfeat.runtime.scale.accounts import Account
from loopfeat.runtime.scale.model import Model
from loopfeat.runtime.scale.reader import Part
from loopfeat.runtime.scale.trip_counts import static_balance

FAULTS = """#include <stdlib.h>
void triangle(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) work(30);
}
void queue(void) {
#pragma omp parallel for
  for (int i = 0; i < 64; i++) {
    work(500);
#pragma omp critical
    work(500);
  }
}
void few(void) {
#pragma omp parallel
#pragma omp for
  for (int i = 0; i < 20; i++) work(1000);
}
void dynamic(void) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 640; i++) work(100);
}
int main(int argc, char **argv) { triangle(320 * argc); queue(); few(); dynamic(); }
"""
SERIAL = """int main(void) {
  work(10000);
#pragma omp parallel
  {
#pragma omp single
    work(10000);
#pragma omp for
    for (int i = 0; i < 160; i++) work(500);
  }
}
"""
CLAUSES = """#include <stdio.h>
int a[64][8], last, total, step;
void orphan(void) {
#pragma omp for nowait
  for (int i = 0; i < 64; i++) a[i][0]++;
#pragma omp barrier
}
int main(void) {
  int first = 3, chunk = 2, scratch;
  work(10000);
#pragma omp parallel for default(none) shared(a, chunk) firstprivate(first) private(scratch) \\
    lastprivate(last) reduction(+ : total) schedule(static, chunk) collapse(2) if(parallel: 1)
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 8; j++) total += last = a[i][j] = scratch = first + i + j;
#pragma omp parallel for simd linear(step : 2)
  for (int i = 0; i < 64; i++) a[i][1] = step += 2;
#pragma omp parallel for ordered
  for (int i = 0; i < 8; i++) {
#pragma omp parallel for
    for (int j = 0; j < 8; j++) a[i][j]++;
#pragma omp ordered
    total = total % 1000 * 3 + i;
  }
#pragma omp parallel sections
  {
#pragma omp section
    a[0][2]++;
#pragma omp section
    a[1][2]++;
  }
#pragma omp parallel
  {
    orphan();
#pragma omp master
    total += a[63][0];
    MORE
  }
  printf("%d %d %d\\n", total, last, step);
}
"""
TASKS = """_Pragma("omp barrier") _Pragma("omp single") for (int i = 0; i < 8; i++) { \
_Pragma("omp task") { work(1000); _Pragma("omp atomic") total++; } }"""


@pytest.fixture(scope="module", autouse=True)
def _one_core():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "sched_getaffinity", lambda _: {0})
        yield


def written(folder, text):
    (folder / "p.c").write_text(VIRTUAL_CLOCK + text)
    return folder / "p.c"


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    options = ["--threads=1,2,4", "--predict", "16", "--repeat=1", "-o", folder / "scale.csv"]
    run_here("scale", written(folder, FAULTS), *options)
    assert_fits_schema(folder / "scale.csv", "scale")
    return loopfeat.read_features(folder / "scale.csv").fillna({"loop_id": ""})


def rows_of(frame, loop):
    return frame[frame.loop_id == loop].set_index("threads")


def test_the_factors_multiply_to_the_speed_up(faults):
    factors = faults[["threads", "load_balance", "serialisation", "synchronisation", "computation"]]
    assert factors.prod(axis=1).tolist() == pytest.approx(faults.speedup.tolist(), rel=1e-4)
    assert rows_of(faults, "").basis.tolist() == ["measured", "projected", "projected", "predicted"]


def test_a_triangular_nest_is_out_of_balance(faults):
    rows = rows_of(faults, "triangle#0")
    assert rows.load_balance.tolist() == pytest.approx(
        [p / (2 * p - 1) for p in rows.index], rel=0.005
    )
    assert rows.speedup[16] == pytest.approx(8.26, rel=0.005)
    assert rows.limiting_factor[16] == "load_balance" and "schedule(static, 1)" in rows.advice[16]


def test_a_critical_section_is_blamed_on_synchronisation(faults):
    rows = rows_of(faults, "queue#0")
    assert rows.speedup[[4, 16]].tolist() == pytest.approx([2, 2])
    assert rows.limiting_factor[4] == "synchronisation" and "50% of the work" in rows.advice[4]


def test_whole_iterations_limit_the_balance(faults):
    assert rows_of(faults, "few#0").speedup[16] == pytest.approx(10)


@pytest.mark.parametrize(
    ("schedule", "inner", "shares"),
    [
        ("", "for (int j = 0; j < i; j++)", [0 + 1 + 2, 3 + 4, 5 + 6]),
        ("", "for (int j = i; j < n; j++)", [7 + 6 + 5, 4 + 3, 2 + 1]),
        ("", "for (int j = 0; j < m; j++)", [3, 2, 2]),
        ("schedule(static, 1)", "for (int j = 0; j < i; j++)", [0 + 3 + 6, 1 + 4, 2 + 5]),
        ("", "for (int j = i; j < m; j++)", None),
        ("", "if (a[i][0]) for (int j = 0; j < i; j++)", None),
        ("schedule(guided)", "for (int j = 0; j < i; j++)", None),
    ],
)
def test_trip_counts_settle_a_static_schedule(schedule, inner, shares):
    source = f"""void f(int n, int m, double a[][99]) {{
    #pragma omp parallel for {schedule}
      for (int i = 0; i < n; i++) {inner} a[i][j] = 1;
    }}"""
    (_, found), *_ = _run((), source, {}, lambda loop: static_balance(loop.analysis.frame, 7, 3))
    assert found == (shares and pytest.approx(sum(shares) / 3 / max(shares)))


def test_a_dynamic_schedule_is_not_judged_by_the_schedulers_turns(faults):
    assert rows_of(faults, "dynamic#0").speedup.tolist() == pytest.approx([1, 2, 4, 16])


def test_a_serial_part_follows_amdahls_law(tmp_path):
    frame = loopfeat.measure_scaling(written(tmp_path, SERIAL), threads=[4], predict=[16], repeat=1)
    program = frame[frame.loop_id.isna()].set_index("threads")
    assert program.speedup.tolist() == pytest.approx([1, 100 / 40, 100 / 25])
    assert program.limiting_factor[[4, 16]].tolist() == ["serialisation"] * 2
    assert rows_of(frame, "main#0").speedup.tolist() == pytest.approx([1, 4, 16])


@pytest.mark.parametrize(("compiler", "more"), [("gcc", ""), ("gcc", TASKS), ("clang", "")])
def test_rewritten_directives_compute_the_same(tmp_path, compiler, more):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    check = "if (total != EXPECTED || last != 73 || step != 128) return 1;\n  printf("
    # The sum of 3 + i + j, the ordered fold of it, and a[63][0] after one increment.
    total = sum(3 + i + j for i in range(64) for j in range(8))
    for i in range(8):
        total = total % 1000 * 3 + i
    defines = {"MORE": more, "EXPECTED": total + 67 + 8 * bool(more)}
    source = written(tmp_path, CLAUSES.replace("printf(", check))
    frame = loopfeat.measure_scaling(
        source, threads=[3], repeat=1, defines=defines, compiler=compiler
    )
    assert frame.threads.tolist()[:2] == [1, 3]


@pytest.mark.parametrize(
    ("pragma", "options", "said"),
    [
        ("", {}, "no `#pragma omp parallel`"),
        ("omp parallel", {"cflags": "-O2"}, "add -fopenmp"),
        ("omp parallel num_threads(2)", {}, "take out `num_threads`"),
        ("omp parallel", {"defines": ["SHORT"]}, "give it a larger input"),
        ("omp parallel", {"threads": "2,x"}, "'x' is not a number"),
    ],
)
def test_what_cannot_be_scaled_says_what_to_change(tmp_path, pragma, options, said):
    text = f"""int main(void) {{
    #ifndef SHORT
      work(10000);
    #endif
    #pragma {pragma}
      work(1);
    }}"""
    with pytest.raises(loopfeat.LoopfeatError, match=said):
        loopfeat.measure_scaling(written(tmp_path, text), **options)


def model_of(work, longest):
    accounts = {p: Account(work(p), 0, longest(p), longest(p)) for p in (1, 2, 4)}
    return Model({p: Part(account) for p, account in accounts.items()}, cores=4)


@pytest.mark.parametrize(
    ("work", "longest"),
    [
        (lambda p: 1, lambda p: (2 * p - 1) / p**2),
        (lambda p: 1, lambda p: 0.4 + 0.6 / p),
        (lambda p: 0.7 + 0.3 * p, lambda p: 0.3 + 0.7 / p),
    ],
    ids=["triangular", "one long iteration", "work that each thread repeats"],
)
def test_each_factor_is_fitted_with_its_own_shape(work, longest):
    likely, best, worst, _ = model_of(work, longest).predicted(32)
    assert likely.elapsed == pytest.approx(longest(32))
    assert best.elapsed - 1e-9 <= likely.elapsed <= worst.elapsed + 1e-9
