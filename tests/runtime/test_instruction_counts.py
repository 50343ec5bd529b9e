import os
import platform
import shutil
import subprocess
from collections import Counter

import pytest
from verify_support import harness_on

from loopfeat.errors import ProgramError
from loopfeat.runtime.measure.profile import valgrind
from loopfeat.runtime.measure.profile.callgrind import Frame
from loopfeat.runtime.measure.profile.cycles import with_whole_cycles
from loopfeat.runtime.setup import held_still

needs_valgrind = pytest.mark.skipif(
    not valgrind.is_available() or platform.machine() != "x86_64", reason="needs Valgrind on x86-64"
)


class Program:
    def __init__(self, scratch, source, *cflags):
        self.harness = harness_on(scratch, source, cflags)

    def count(self, *arguments):
        self.harness.runner.arguments = [*map(str, arguments)]
        counts = valgrind.count_instructions(self.harness)
        return {
            (loop.function.name, loop.node.id): count
            for loop, count in zip(self.harness.program.loops, counts, strict=True)
        }


# `WORK(k)` is k thousand instructions. Whatever the compiler adds stays under a thousand in each
# loop, so a count's thousands are known from the text alone.
WORK = r"""
void _Exit(int);
#define WORK(k) __asm__ volatile("mov $500*" #k ", %%ecx; 1: dec %%ecx; jnz 1b" ::: "ecx", "cc")
#define STRAIGHT __asm__ volatile(".rept 1000; nop; .endr")
#define CALLED __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))
volatile int one = 1, two = 2, three = 3;
"""
SHAPES = """
#define TWICE for (int i = 0; i < two; i++) WORK(1); for (int i = 0; i < three; i++) WORK(1);
CALLED void leaf(void) { WORK(1); }
CALLED void looping(int n) { STRAIGHT; for (int i = 0; i < n; i++) WORK(2); }
INLINED void inlined(int n) { WORK(1); for (int i = 0; i < n; i++) WORK(2); }
CALLED void nest(void) {
    for (int i = 0; i < two; i++) { WORK(1); for (int j = 0; j < three; j++) leaf(); }
}
CALLED void macro(void) { TWICE }
CALLED void callers(void) {
    for (int i = 0; i < two; i++) looping(one);
    for (int i = 0; i < one; i++) looping(three);
    looping(two);
}
CALLED void inliner(void) { for (int i = 0; i < two; i++) inlined(three); inlined(one); }
CALLED void tree(int depth) { WORK(1); if (depth) for (int i = 0; i < two; i++) tree(depth - 1); }
CALLED void before(int n) { if (n) before(n - 1); for (int i = 0; i < two; i++) WORK(1); }
CALLED void both(int depth) {
    if (depth) { for (int i = 0; i < one; i++) both(depth - 1); both(depth - 1); }
    WORK(1);
}
CALLED void uneven(int n) { if (n > 1) WORK(1); for (int i = 0; i < n; i++) WORK(1); }
CALLED void unevenly(void) { for (int i = 0; i < two; i++) uneven(three); uneven(one); WORK(1); }
CALLED void at_entry(volatile int *n) { do WORK(1); while (--*n); WORK(5); }
CALLED __attribute__((cold)) void rare(void) { WORK(1); }
CALLED void cold(void) { for (int i = 0; i < three; i++) if (i == one) rare(); WORK(5); }
static CALLED void twin(void) { for (int i = 0; i < two; i++) leaf(); }
static CALLED void other_twin(void) { for (int i = 0; i < two; i++) leaf(); }
CALLED int folded(void) { int sum = 0; for (int i = 0; i < 9; i++) sum += i; return sum; }
CALLED void unused(void) { for (int i = 0; i < two; i++) WORK(1); }
int main(void) {
    volatile int n = 3;
    nest(), macro(), callers(), inliner(), tree(three), before(two), both(two), unevenly();
    at_entry(&n), cold(), twin(), other_twin(), other_twin(), n = folded();
    for (int i = 0; ; i++) { WORK(1); if (i == one) _Exit(0); }
}
"""


@pytest.fixture(scope="module", params=[("gcc", "-O2"), ("clang", "-O2")], ids="".join)
def thousands(request, tmp_path_factory):
    compiler, level = request.param
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CC", compiler)
        counts = Program(tmp_path_factory.mktemp("shapes"), WORK + SHAPES, level).count()
    by_function = {}
    for (function, _), count in counts.items():
        rounded = count and tuple(figure and figure // 1000 for figure in count)
        by_function.setdefault(function, []).append(rounded)
    return by_function


@needs_valgrind
@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("nest", [(2 + 6, 2), (6, 6)]),
        ("macro", [(2, 2), (3, 3)]),
        ("callers", [(2 * 3, 2), (1 + 6, 1)]),
        ("looping", [(2 * (2 + 3 + 2),) * 2]),
        ("inliner", [(2 * 7, 2)]),
        ("inlined", [(2 * (6 + 1),) * 2]),
        ("tree", [(2 + 4 + 8,) * 2]),
        ("before", [(3 * 2,) * 2]),
        # The profile does not say which of the two calls led to a deeper execution.
        ("both", [None]),
        ("unevenly", [(2 * 4, None)]),
        ("at_entry", [(3, 3)]),
        ("cold", [(1, 1)]),
        ("twin", [(2, 2)]),
        ("other_twin", [(4, 4)]),
        ("folded", [None]),
        ("unused", [None]),
        ("main", [(2, 2)]),
    ],
)
def test_instructions_go_to_the_loops_that_ran_them(thousands, function, expected):
    assert thousands[function] == expected


@needs_valgrind
def test_counts_are_exact(tmp_path):
    source = r"""
    #define STEP __asm__ goto("nop; nop; nop; decq %0; jz %l[done]" : "+r"(n) : : "cc" : done)
    __attribute__((noinline)) void few(long n) { do STEP; while (1); done:; }
    __attribute__((noinline)) void many(long n) { do STEP; while (1); done:; }
    int main(void) { few(1000); many(3000); }"""
    few, many = Program(tmp_path, source, "-O1").count().values()
    # The five that are written, and the jump back.
    assert (many[0] - few[0], many[1] - few[1]) == (2000 * 6, 2000 * 6)


def test_an_instruction_with_a_stray_line_stays_in_its_cycle():
    # Two trips of an outer loop (addresses 1 to 5), around three of an inner one (2 to 4).
    executed = Counter({0: 1, 1: 2, 2: 6, 3: 6, 4: 6, 5: 2, 6: 1})
    frame = Frame(executed=executed, jumps=Counter({(4, 2): 4, (5, 1): 1}))
    outer, inner, unrolled = (0,), (0, 1), (0, 1, 2)
    given = dict(enumerate([(), (), outer, unrolled, inner, outer, ()]))
    corrected = with_whole_cycles(given, [frame])
    assert list(corrected.values()) == [(), outer, inner, unrolled, inner, outer, ()]


@needs_valgrind
def test_threads_add_up_and_a_forked_child_does_not(tmp_path, monkeypatch):
    source = """
    int fork(void), wait(int *);
    INLINED void kernel(void) {
        for (int step = 0; step < two; step++) {
            #pragma omp parallel for num_threads(2)
            for (int i = 0; i < 500; i++) WORK(2);
        }
    }
    int main(void) {
        for (int i = 0; i < three; i++) WORK(1);
        if (!fork()) return 0;
        wait(0);
        for (int i = 0; i < one; i++) kernel();
    }"""
    monkeypatch.setenv("CC", "gcc")
    counts = Program(tmp_path, WORK + source, "-O2", "-fopenmp").count()
    steps, parallel, serial, around_the_call = counts.values()
    assert serial[0] // 1000 == 3
    assert 2_000_000 < parallel[0] == parallel[1] < steps[0] < 2_050_000
    assert around_the_call is None


@needs_valgrind
def test_five_repeats_agree_whatever_the_environments_size(tmp_path, monkeypatch):
    # The C library's paths through these depend on where the stack lies.
    source = """
    #include <string.h>
    int main(void) {
        char text[300] = "";
        volatile size_t sum = 0;
        memset(text, 'a', 299);
        for (int i = 0; i < 100; i++) sum += strlen(text + i);
        for (int i = 0; i < 100; i++) sum += strcmp(text + i, text + 2 * i);
    }"""
    program = Program(tmp_path, source, "-O2")
    runs = []
    for repeat in range(5):
        monkeypatch.setenv(f"MORE_{repeat}", "x" * 301 * repeat)
        runs.append([count[0] for count in program.count().values()])
    assert len(runs[0]) == 2
    for counts in zip(*runs, strict=True):
        assert (max(counts) - min(counts)) / min(counts) < 0.002 / 100


@needs_valgrind
def test_failures_are_named_and_leave_nothing(tmp_path, monkeypatch):
    source = """
    int main(int argc, char **argv) {
        if (argc > 1) __asm__ volatile("vpaddd %zmm0, %zmm0, %zmm0");
        return 3;
    }"""
    (tmp_path / "100%p").mkdir()
    (litter := tmp_path / "litter").mkdir()
    program = Program(tmp_path / "100%p", source)
    monkeypatch.setenv("VALGRIND_OPTS", "--leak-check=full")
    monkeypatch.setenv("TMPDIR", str(litter))
    monkeypatch.chdir(litter)
    with pytest.raises(ProgramError, match="exited with status 3"):
        program.count()
    with pytest.raises(ProgramError, match="AVX-512"):
        program.count("wide")
    assert not list(litter.iterdir())


def test_the_environment_keeps_its_variables_at_a_fixed_size(monkeypatch):
    before = held_still()
    monkeypatch.setenv("GREETING", "grüß " * 9)
    monkeypatch.setenv("OMP_WAIT_POLICY", "active")
    after = held_still()
    assert os.environ.items() <= after.environment.items()
    listings = [
        subprocess.check_output([*setup.launcher, shutil.which("env"), "-0"], env=setup.environment)
        for setup in (before, after)
    ]
    assert len({(len(listing), listing.count(0)) for listing in listings}) == 1
    assert len(listings[1]) == after.description["environment_bytes"]


def test_a_fixed_layout_is_the_same_in_each_run():
    setup = held_still()
    if setup.description["address_layout"] != "fixed":
        pytest.skip("this system keeps addresses random")
    command = [*setup.launcher, "cat", "/proc/self/maps"]
    assert len({subprocess.check_output(command, env=setup.environment) for _ in range(2)}) == 1


def test_a_refused_layout_is_recorded(tmp_path, monkeypatch):
    (tmp_path / "setarch").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path))
    setup = held_still()
    assert setup.launcher == ()
    assert setup.description["address_layout"].startswith("not fixed")
