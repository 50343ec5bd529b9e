import random

import pytest
from support import CASES, SAMPLES
from verify_support import falsified, harness_on, invoke, verified

from loopfeat.errors import UsageError
from loopfeat.runtime.verify import run
from loopfeat.runtime.verify.claims import REUSE, REUSE_DISTANCE, STRIDES
from loopfeat.runtime.verify.replay.shadow import Shadow

# One iteration shows no stride and no reuse.
NEED_REPEATS = {REUSE, REUSE_DISTANCE}.union(*(side.values() for side in STRIDES.values()))
PROGRAM = """\
double a[40], b[40];
void shift(int n) { for (int i = 1; i < n; i++) a[i] = a[i - 1] + b[i]; }
void ahead(int n) { for (int i = 0; i < n; i++) a[i] = a[i] + a[i + 1]; }
void scatter(int n, int *at) { for (int i = 0; i < n; i++) a[at[i]] = i; }
void collide(int n, int *at) { for (int i = 0; i < n; i++) a[at[i] / 2] = i; }
void chain(int n) { double t = 0; for (int i = 0; i < n; i++) { b[i] = t; t = a[i]; } }
void unused(int n) { for (int i = 0; i < n; i++) a[i] = 0; }
int main(void) {
  int at[] = {2, 0, 3, 1};
  shift(10), ahead(10), scatter(4, at), collide(4, at), chain(5);
}
"""


@pytest.fixture
def program(tmp_path):
    (tmp_path / "p.c").write_text(PROGRAM)
    return tmp_path / "p.c"


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.c")), ids=lambda path: path.name)
def test_every_loop_of_the_samples_is_verified(sample):
    status, loops = verified(sample, "--", 5)
    assert {loop["status"] for loop in loops.values()} <= {"verified", "partly_checked"}
    assert all(loop["not_checked"].keys() <= NEED_REPEATS for loop in loops.values())
    assert status == 0


def test_wrong_figures_and_verdicts_are_caught(program):
    free = {"data_dependence_free": "true"}
    changes = {
        "shift#0": {"no_iterations": "n", "no_loads": "3*n", **free},
        "ahead#0": {"data_size": "8*n", "total_iterations": "n + 1", **free},
        "scatter#0": {"data_size": "4*n"},
        "collide#0": free,
        "chain#0": {"no_carried_flow_dependences": "0"},
    }
    result = invoke("verify", program, "--features", falsified(program, changes))
    lines = [line.partition(": mismatch: ") for line in result.stdout.splitlines()]
    denied = "data_dependence_free is true, but the run showed"
    assert {message for _, _, message in lines if message} == {
        "shift#0: no_iterations is n = 10 at n=10, but the run showed 9",
        "shift#0: no_loads is 3*n = 30 at n=10, but the run showed 18",
        f"shift#0: {denied} a flow dependence from `a[i]` (line 2) to `a[i - 1]` (line 2) "
        "in a later iteration",
        "ahead#0: data_size is 8*n = 80 at n=10, but the run showed 88",
        "ahead#0: total_iterations is n + 1 = 11 at n=10, but the run showed 10",
        f"ahead#0: {denied} an anti dependence from `a[i + 1]` (line 3) to `a[i]` (line 3) "
        "in a later iteration",
        "scatter#0: data_size is at most 4*n = 16 at n=4, but the run showed 48",
        f"collide#0: {denied} an output dependence from `a[at[i] / 2]` (line 5) to "
        "`a[at[i] / 2]` (line 5) in a later iteration",
        "chain#0: no_carried_flow_dependences is 0, but the run showed a flow dependence from "
        "`t` (line 6) to `t` (line 6) in a later iteration",
    }
    assert lines[0][0].endswith("p.c:2:21")
    assert result.exit_code == 1


def test_an_unknown_loop_without_a_dependence_is_evidence(program):
    status, loops = verified(program)
    assert [name for name, loop in loops.items() if loop["showed_no_dependence"]] == ["scatter#0"]
    assert (status, loops["unused#0"]["status"]) == (0, "never_ran")


def test_nothing_is_verified_once_the_events_run_out(program):
    table = falsified(program, {"shift#0": {"data_dependence_free": "true"}})
    status, loops = verified(program, "--features", table, "--max-events", 40)
    assert list(loops.pop("shift#0")["mismatches"]) == ["data_dependence_free"]
    assert {loop["status"] for loop in loops.values()} == {"cut_short"}
    assert status == 1


def test_pointers_that_overlap_break_an_assumption(tmp_path):
    (tmp_path / "copy.c").write_text(
        "void copy(int n, int *to, int *from) { for (int i = 0; i < n; i++) to[i] = from[i]; }"
    )
    (tmp_path / "main.c").write_text(
        "void copy(int, int *, int *); int a[9];\n"
        "int main(void) { for (int i = 0; i < 2; i++) copy(8, a + 1, a); }"
    )
    status, loops = verified(tmp_path / "copy.c", tmp_path / "main.c")
    assert "from `to[i]` (line 1) to `from[i]`" in loops["copy#0"]["broken_assumption"]
    assert loops["copy#0"]["not_checked"]["data_size"] == "pointers overlapped"
    assert (status, loops["copy#0"]["mismatches"], loops["main#0"]["status"]) == (1, {}, "verified")


def test_threads_are_kept_apart_and_openmp_runs_in_order(tmp_path):
    (tmp_path / "t.c").write_text("""
        #include <pthread.h>
        int a[2][500];
        void *fill(void *row) { for (int i = 0; i < 500; i++) ((int *)row)[i] = i; return 0; }
        int main(void) {
          pthread_t other;
          pthread_create(&other, 0, fill, a[0]);
          fill(a[1]);
          pthread_join(other, 0);
          #pragma omp parallel for collapse(2)
          for (int i = 0; i < 2; i++) for (int j = 0; j < 9; j++) a[i][j]++;
        }""")
    _, loops = verified(tmp_path / "t.c", "--cflags", "-fopenmp")
    seen = {name: (loop["status"], loop["executions"]) for name, loop in loops.items()}
    assert seen == {
        "fill#0": ("verified", 2),
        "main#0": ("verified", 1),
        "main#0#0": ("verified", 2),
    }


def test_awkward_c_keeps_its_results(tmp_path):
    harness = harness_on(tmp_path, CASES / "awkward.c")
    found = run.verify(harness, 100_000)
    (output,) = tmp_path.glob("output-*")
    assert output.read_bytes() == harness.run_plain().output.read_bytes()
    assert not any(result.mismatches for result in found.results)
    # A library's macros are beyond the probes.
    assert {
        result.loop.node.id
        for result in found.results
        if not result.executions or result.not_checked.keys() - NEED_REPEATS
    } == {"library#2", "library#3"}


@pytest.mark.parametrize("option", [["--whole-program"], ["--param", "n=3"]])
def test_options_that_change_the_formulas_are_refused(program, option):
    with pytest.raises(UsageError, match=option[0].strip("-")):
        invoke("verify", program, *option)


def test_shadow_memory_agrees_with_a_cell_for_each_byte():
    chance, shadow, model = random.Random(1), Shadow(), {}
    for time in range(1, 2000):
        start, width = chance.randrange(40), chance.choice([1, 2, 3, 4, 8, 13])
        cells, own = shadow.cells(start, width), range(start, start + width)
        assert {cell.write[1] for cell in cells} == {model.get(byte, 0) for byte in own}
        if chance.random() < 0.3:
            shadow.forget(start, width)
            model |= dict.fromkeys(own, 0)
        else:
            for cell in cells:
                cell.write = (None, time)
            model |= dict.fromkeys(own, time)


def test_formulas_have_values_where_their_loops_barely_run(program):
    program.write_text("""
    int a[99];
    static void count(int n, unsigned char m, unsigned long step) {
      int i = 0, rest = n, j;
      do a[0]++; while (rest /= 10);
      do a[1]++; while (++i, i * i < n);
      for (j = 0; j * j < n; j++) a[2]++;
      for (int k = 0; k < 6; k += j + 1) a[k]++;
      for (unsigned k = 0; k < m - 3; k++) if (a[k] || k > 2) break;
      for (int k = 0; k < n; k += step + 1) a[k]++;
      for (unsigned k = 0, last = m - 2u; k < n; k++) a[k + (last + 4)] += a[k];
      for (int k = 0; ({ rest ^= 1; k < 4; }); k++) a[k]++;
    }
    int main(void) { count(0, 1, 0); count(12, 5, 1ul << 40); }
    """)
    status, loops = verified(program)
    assert status == 0, loops
    assert all("no_iterations" in loops[f"count#{n}"]["compared"] for n in ("w0", "w1", 0, 1))


def test_a_store_through_va_arg_takes_a_probe(tmp_path):
    (tmp_path / "p.c").write_text("""#include <stdarg.h>
        void set(int n, ...) {
          va_list rest;
          va_start(rest, n);
          *va_arg(rest, int *) = n;
          va_end(rest);
        }
        int main(void) { int a[4]; for (int i = 0; i < 4; i++) set(i, &a[i]); return a[0]; }
    """)
    status, loops = verified(tmp_path / "p.c")
    assert status == 0 and list(loops) == ["main#0"]
