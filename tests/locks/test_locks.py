"""`loopfeat locks`: counts and fixes of planted programs, deadlocks, and the ARM build."""

import shutil
import subprocess
from pathlib import Path

import pytest
from clock_support import VIRTUAL_CLOCK, assert_fits_schema
from command_support import run_here
from planted import PRELUDE, expected_in, judge_patches, programs

import loopfeat
from loopfeat.features.runs.locks import FixKind
from loopfeat.runtime.locks.ranking import Weights
from loopfeat.runtime.locks.reader import Counts

PROGRAMS = programs() | programs("traps.test")
SIZE = 50
# The holder keeps the lock until the other thread is about to wait, and then some.
HAND_OVER = """#include <unistd.h>
mutex lock = INIT;
pthread_cond_t never = PTHREAD_COND_INITIALIZER;
int is_near;
WORKER(waiter) {
  __atomic_store_n(&is_near, 1, __ATOMIC_SEQ_CST);
  pthread_mutex_lock(&lock);
  work(2000);
  pthread_mutex_unlock(&lock);
  return 0;
}
int main(void) {
  pthread_t thread;
  pthread_mutex_lock(&lock);
  pthread_create(&thread, 0, waiter, 0);
  while (!__atomic_load_n(&is_near, __ATOMIC_SEQ_CST)) sched_yield();
  usleep(200000);
  work(5000);
  if (!pthread_mutex_trylock(&lock)) abort();
  pthread_mutex_unlock(&lock);
  pthread_join(thread, 0);
}
"""
ORDERS = """mutex a = INIT, b = INIT, gate = INIT;
pthread_barrier_t both;
WORKER(one) {
  GATE pthread_mutex_lock(&a); MEET;
  pthread_mutex_lock(&b);
  pthread_mutex_unlock(&b); pthread_mutex_unlock(&a); UNGATE
  return 0;
}
WORKER(other) {
  GATE pthread_mutex_lock(&b); MEET;
  pthread_mutex_lock(&a);
  pthread_mutex_unlock(&a); pthread_mutex_unlock(&b); UNGATE
  return 0;
}
int main(void) {
  pthread_t thread;
  pthread_barrier_init(&both, 0, 2);
  pthread_create(&thread, 0, one, 0);
  if (APART) pthread_join(thread, 0);
  other(0);
}
"""
NO_GATE = ["-DGATE=", "-DUNGATE="]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def profiled(text, **options):
    Path("p.c").write_text(text)
    return loopfeat.profile_locks("p.c", defines={"N": SIZE}, **options)


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_section_gets_its_count_and_only_a_safe_fix(name):
    rows, expected = profiled(PROGRAMS[name]), expected_in(PROGRAMS[name], SIZE)
    fixes = dict(zip(rows.line, rows.fix.astype(object).fillna("none"), strict=True))
    assert fixes == {line: each.fix for line, each in expected.items()}
    for row in rows.itertuples():
        assert expected[row.line].acquisitions in (None, row.acquisitions)
    # Only clang can show OpenMP to the sanitiser, and `benchmarks/planted_locks.py` does that.
    if "#pragma omp" not in PROGRAMS[name] and rows.patch.notna().any():
        judge_patches(Path("p.c").absolute(), set(rows.patch.dropna()), SIZE)


def test_a_wait_is_charged_to_the_holder():
    Path("p.c").write_text(PRELUDE + VIRTUAL_CLOCK + HAND_OVER)
    run_here("locks", "p.c", "-o", "locks.csv")
    assert_fits_schema(Path("locks.csv").absolute(), "locks")
    holder, waiter, failed = loopfeat.read_features("locks.csv").itertuples()
    assert (holder.function, holder.hold_seconds, holder.caused_wait_seconds) == (
        "main",
        0.005,
        0.005,
    )
    assert (waiter.contended, waiter.wait_seconds, waiter.hold_seconds) == (1, 0.005, 0.002)
    assert (failed.acquisitions, failed.failed_tries) == (0, 1)


def test_a_wait_on_a_condition_is_neither_held_nor_waited():
    text = """mutex lock = INIT;
    pthread_cond_t done = PTHREAD_COND_INITIALIZER;
    int is_done;
    WORKER(other) {
      pthread_mutex_lock(&lock); pthread_mutex_unlock(&lock);
      work(7000);
      pthread_mutex_lock(&lock); is_done = 1;
      pthread_cond_signal(&done); pthread_mutex_unlock(&lock);
      return 0;
    }
    int main(void) {
      pthread_t thread;
      pthread_mutex_lock(&lock);
      work(1000);
      pthread_create(&thread, 0, other, 0);
      while (!is_done) pthread_cond_wait(&done, &lock);
      pthread_mutex_unlock(&lock);
    }"""
    row = profiled(PRELUDE + VIRTUAL_CLOCK + text).set_index("function").loc["main"]
    assert (row.acquisitions, row.hold_seconds, row.condition_seconds) == (1, 0.001, 0.007)


@pytest.mark.parametrize("is_gated", [False, True])
def test_opposite_orders_are_named_unless_a_third_lock_keeps_them_apart(is_gated):
    Path("p.c").write_text(PRELUDE + ORDERS)
    gate = ["-DGATE=pthread_mutex_lock(&gate);", "-DUNGATE=pthread_mutex_unlock(&gate);"]
    said = run_here("locks", "p.c", "-DMEET=", "-DAPART=1", *(gate if is_gated else NO_GATE)).stderr
    assert (
        "both orders, which can deadlock: `a` then `b` at p.c:20; `b` then `a`" in said
    ) != is_gated


def test_a_deadlock_is_stopped_and_told():
    Path("p.c").write_text(PRELUDE + ORDERS)
    meeting = ["-DMEET=pthread_barrier_wait(&both)", "-DAPART=0", *NO_GATE]
    said = run_here("locks", "p.c", *meeting, "-o", "locks.csv", exit_code=1).stderr
    assert "thread 1 holds `b` from p.c:25 and awaits `a` at p.c:26, which thread 2 holds" in said
    assert "thread 2 holds `a` from p.c:19 and awaits `b` at p.c:20, which thread 1 holds" in said
    assert loopfeat.read_features("locks.csv").acquisitions.sum() == 2


def test_a_timeout_tells_of_a_holder_that_has_ended():
    text = """mutex lock = INIT;
    WORKER(forget) { if (pthread_mutex_lock(&lock)) abort(); return 0; }
    int main(void) {
      pthread_t thread;
      pthread_create(&thread, 0, forget, 0); pthread_join(thread, 0);
      pthread_mutex_lock(&lock);
    }"""
    with pytest.warns(loopfeat.LoopfeatWarning) as caught:
        profiled(PRELUDE + text, timeout=0.5)
    assert "a thread took at p.c:17 and still held when it ended" in str(caught[-1].message)


def test_a_program_with_no_locks_says_so_and_is_not_run():
    Path("p.c").write_text("int main(void) { return 3; }")
    assert "takes no locks" in run_here("locks", "p.c").stderr


def test_a_patch_keeps_the_files_own_line_ends_and_bytes():
    text = "\ufeff".encode() + (PROGRAMS["a sum"] + "/* \xe9 */").replace("\n", "\r\n").encode(
        "latin-1"
    )
    Path("my file.c").write_bytes(text)
    patch = loopfeat.profile_locks("my file.c", defines={"N": 1}).patch.dropna().item()
    subprocess.run(["git", "apply"], input=patch.encode(), check=True)
    changed = Path("my file.c").read_bytes()
    assert b"own_total" in changed and changed.count(b"\n") == changed.count(b"\r\n")
    assert (changed[:3], changed[-7:]) == (text[:3], text[-7:])


def test_the_priority_follows_its_formula_and_its_weights():
    counts = Counts(
        acquisitions=10, contended=5, hold=2 * 10**9, movable=10**9, caused=10**9, threads=2
    )
    # The gain is half of the second of waiting, shared by two threads.
    assert Weights().priority(counts, FixKind.SHRINK, 4) == pytest.approx(
        25 * (1 + 0.2 + 0.25) / 1.1
    )
    weights = Weights.of({"wait": 9, "contention": 1}, ["wait=3", "effort=0", "gain=0", "hold=0"])
    assert weights.priority(counts, None, 4) == pytest.approx(25 * (3 + 0.5 * 2))


@pytest.mark.parametrize(
    ("weights", "said"),
    [
        ({"wiat": 1}, "did you mean 'wait'"),
        ({"hold": -1}, "from 0 up"),
        ({"gain": "1,5"}, "a number"),
    ],
)
def test_a_wrong_weight_is_refused(weights, said):
    with pytest.raises(loopfeat.UsageError, match=said):
        loopfeat.profile_locks("p.c", weights=weights)


def test_the_settings_give_weights():
    Path("p.c").write_text(PROGRAMS["a sum"])
    Path("loopfeat.toml").write_text("[weights]\nwait = 0\nhold = 0.0\ngain = 0\n")
    run_here("locks", "p.c", "-DN=9", "-o", "locks.jsonl")
    assert loopfeat.read_features("locks.jsonl").priority.tolist() == [0, 0]


@pytest.mark.skipif(
    not all(map(shutil.which, ["aarch64-linux-gnu-gcc", "qemu-aarch64"])),
    reason="needs a cross compiler and QEMU",
)
def test_the_arm_build_gives_the_same_counts_and_fixes():
    arm = {
        "compiler": "aarch64-linux-gnu-gcc",
        "launcher": "qemu-aarch64 -L /usr/aarch64-linux-gnu",
    }
    text = (
        "#if defined ARM != defined __aarch64__\n#error\n#endif\n" + PROGRAMS["wrappers and macros"]
    )
    tables = [profiled(text), profiled(text, cflags="-O2 -DARM", **arm)]
    columns = ["line", "lock", "through", "acquisitions", "threads", "fix", "patch"]
    here, there = (table.sort_values("line")[columns].to_csv(index=False) for table in tables)
    assert here == there
    if not Path("/proc/sys/fs/binfmt_misc/qemu-aarch64").exists():
        with pytest.raises(loopfeat.LoopfeatError, match="another processor needs --launcher"):
            profiled(text, cflags="-DARM", compiler=arm["compiler"])


def test_a_lock_stays_if_only_the_flags_keep_the_threads_away():
    text = """mutex lock = INIT;
    long state;
    int main(void) {
    #pragma omp parallel
      { pthread_mutex_lock(&lock); state = state * 2 + 1; pthread_mutex_unlock(&lock); }
    }"""
    assert profiled(PRELUDE + text, cflags="-O0 -fno-openmp").fix.isna().all()
