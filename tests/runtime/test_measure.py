"""What `measure` finds in real runs. Times are only held against sleeps and against each other."""

import json
import re
import shutil
import subprocess

import pytest
from support import ROOT, SAMPLES
from verify_support import harness_on

from loopfeat.runtime.counting import Counted, count_loops
from loopfeat.runtime.measure import instructions
from loopfeat.runtime.measure.experiment import Experiment
from loopfeat.runtime.measure.labels import measure_loops
from loopfeat.runtime.measure.layouts import LAYOUTS
from loopfeat.runtime.measure.readers import Clocked, PerfCounter
from loopfeat.runtime.measure.timing import time_briefly, time_loops
from loopfeat.runtime.process import Finished

PROGRAMS = ROOT / "tests" / "programs"
PAGE_FAULTS, NO_SUCH_EVENT = PerfCounter(1, 2), PerfCounter(1, 9999)


def experiment_on(scratch, source, cflags="-O1", arguments=()):
    harness = harness_on(scratch, source, cflags.split(), arguments, include_headers=True)
    harness.run_plain()
    return Experiment(harness)


def by_id(experiment, values):
    return {loop.node.id: v for loop, v in zip(experiment.program.loops, values, strict=True)}


def assert_counts_as_commented(experiment, counted):
    for loop, counts in zip(experiment.program.loops, counted, strict=True):
        line = loop.node.span.file.lines[loop.position.line - 1]
        words = re.search(r"/\* (\S+) (\S+) \*/", line).groups()
        expected = tuple(None if word == "-" else int(word) for word in words)
        assert (counts.executions, counts.iterations) == expected, line


def seconds_with_every_probe(experiment):
    clocked, _ = experiment.clock(range(len(experiment.program.loops)))
    pairs = [pair and (pair[0] / 1e9, pair[1] / 1e9) for pair in clocked.loops]
    return by_id(experiment, pairs), clocked.elapsed / 1e9


@pytest.mark.parametrize(("compiler", "arguments"), [("gcc", []), ("clang", ["with _exit"])])
def test_every_way_into_and_out_of_a_loop(tmp_path, monkeypatch, compiler, arguments):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    monkeypatch.setenv("CC", compiler)
    flags = "-O1 -std=c89 -Werror -pedantic"
    experiment = experiment_on(tmp_path, PROGRAMS / "ways_out.c", flags, arguments)
    assert_counts_as_commented(experiment, count_loops(experiment.harness))
    seconds, whole = seconds_with_every_probe(experiment)
    milliseconds_asleep = {
        **{"by_return#0": 2, "by_break_and_goto#0": 2, "by_break_and_goto#1": 5, "duff#w0": 5},
        **{"side_entry#0": 5, "computed#0": 3, "recursive#0": 16, "by_longjmp#0": 8},
        **{"forking#0": 12, "main#3": 80},
    }
    for loop, slept in milliseconds_asleep.items():
        assert seconds[loop][0] >= slept / 1000, loop
    # These follow one another, so one that was left open or counted twice would overfill the run.
    assert sum(seconds[loop][0] for loop in milliseconds_asleep) <= whole
    for outer in ("by_break_and_goto#1", "side_entry#0"):
        assert seconds[outer][1] == pytest.approx(seconds[outer][0] - seconds[outer + "#0"][0])
    assert experiment.harness.runs_with_other_output() == []


def test_openmp_and_pthreads(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "gcc")
    experiment = experiment_on(tmp_path, PROGRAMS / "threads.c", "-O1 -fopenmp")
    assert_counts_as_commented(experiment, count_loops(experiment.harness))
    seconds, whole = seconds_with_every_probe(experiment)
    # Four threads sleep for 20 ms side by side, between the loops that start and join them.
    assert 0.02 <= seconds["worker#1"][0] <= whole - seconds["main#0"][0]
    assert None not in seconds.values()
    assert experiment.harness.runs_with_other_output() == []


def test_a_pragma_that_the_compiler_ignores_hides_nothing(tmp_path):
    source = """int a[6][5]; int main(void) {
        #pragma omp parallel for collapse(2)
        for (int i = 0; i < 6; i++) /* 1 6 */
            for (int j = 0; j < 5; j++) a[i][j]++; /* 6 30 */
    }"""
    experiment = experiment_on(tmp_path, source)
    assert_counts_as_commented(experiment, count_loops(experiment.harness))


def gcov_iterations(sample, size, loops, folder):
    """gcov counts lines, so each body gets a first line of its own that holds nothing else."""
    lines = sample.read_text().split("\n")
    marks = []
    for number, loop in enumerate(loops):
        body = loop.node.body.span
        marks += [(body.start, f"{{\nmark = {number};\n"), (body.end, "}")]
    for place, text in sorted(marks, reverse=True):
        line = lines[place.line - 1]
        lines[place.line - 1] = line[: place.column - 1] + text + line[place.column - 1 :]
    text = "static volatile int mark;\n" + "\n".join(lines)
    (folder / "marked.c").write_text(text)
    for command in (
        "gcc -O0 --coverage marked.c -lm -o marked",
        f"./marked {size}",
        "gcov --json-format --stdout marked.c",
    ):
        said = subprocess.check_output(command.split(), cwd=folder)
    (file,) = (file for file in json.loads(said)["files"] if file["file"] == "marked.c")
    counts = {line["line_number"]: line["count"] for line in file["lines"]}
    numbers = {line: number for number, line in enumerate(text.split("\n"), 1)}
    return [counts[numbers[f"mark = {number};"]] for number in range(len(loops))]


@pytest.mark.skipif(not shutil.which("gcov"), reason="needs gcov")
@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.c"))[1::2], ids=lambda path: path.name)
def test_iterations_equal_gcovs(sample, tmp_path):
    experiment = experiment_on(tmp_path, sample, "-O0", ["13"])
    expected = gcov_iterations(sample, 13, experiment.program.loops, tmp_path)
    assert sum(expected) > len(expected)
    assert [counts.iterations for counts in count_loops(experiment.harness)] == expected


def test_loops_whose_end_is_not_seen_get_no_time(tmp_path):
    source = """#include <pthread.h>
        #include <semaphore.h>
        #include <ucontext.h>
        #include <unistd.h>
        sem_t ready; ucontext_t one, other; char stack[1 << 16];
        void *serve(void *unused) { for (;;) { sem_post(&ready); pause(); } }
        void yield(void) { for (;;) swapcontext(&other, &one); }
        int main(void) {
            pthread_t thread;
            sem_init(&ready, 0, 0); pthread_create(&thread, 0, serve, 0); sem_wait(&ready);
            getcontext(&other);
            other.uc_stack.ss_sp = stack; other.uc_stack.ss_size = sizeof stack;
            makecontext(&other, yield, 0);
            for (int i = 0; i < 2; i++) swapcontext(&one, &other);
            for (int i = 0; i < 2; i++) usleep(1000);
        }"""
    experiment = experiment_on(tmp_path, source)
    counted = count_loops(experiment.harness)
    assert [counts.iterations for counts in counted] == [1, 2, 2, 2]
    timed = time_loops(experiment, counted, 1).loops
    assert [loop.timing == "unfinished" for loop in timed] == [True, True, True, False]
    assert [loop.inclusive is None for loop in timed] == [True, True, True, False]


class Scripted:
    """Runs that take what they are told to, in nanoseconds, with probes that cost 100."""

    def __init__(self, loops, by_layout=(1.0,) * 5):
        self.loops, self.layout = [iter(times) for times in loops], LAYOUTS[0]
        self.seconds = dict(zip(LAYOUTS, by_layout, strict=True))
        self.plain_seconds, self.usual_seconds, self.probed = [1.0], 1.0, []
        self.harness, self.prints_much = self, False

    def run_plain(self):
        self.plain_seconds.append(1.0)
        return Finished(1.0, None, None)

    def clock(self, chosen):
        self.probed.append(set(chosen))
        times = [(next(loop),) * 2 if n in chosen else (0, 0) for n, loop in enumerate(self.loops)]
        return Clocked(times, 10**9, 100, False), self.seconds[self.layout]


def entered(times):
    return Counted(times, times, times, is_built=True)


def test_a_short_loop_gets_no_probe_and_the_rest_get_medians():
    steady, noisy = [0.9e8, 0.99e8, 1.01e8, 1e8], [4e8, 1e8, 2e8, 6e8]
    runs = Scripted([steady, noisy, [1e4], [], []])
    counted = [entered(1), entered(10), entered(100), entered(10**6), entered(0)]
    timed = time_loops(runs, counted, 3).loops
    assert runs.probed == [{0, 1, 2}, {0, 1}, {0, 1}, {0, 1}]
    assert [t.timing for t in timed] == ["ok", "noisy", "too_short", "too_short", "never_ran"]
    assert [t.inclusive for t in timed] == [0.1, 0.2, None, None, 0]
    assert (timed[0].variation, timed[0].share) == pytest.approx((0.01, 0.1))


def test_a_loop_that_was_slow_by_chance_loses_its_probe():
    runs = Scripted([[1e8] * 3, [1e7, 1e4], [1]])
    timed = time_loops(runs, [entered(1), entered(100), entered(1)], 1).loops
    assert runs.probed[-1] == {0}
    assert [t.timing for t in timed] == ["unchecked", "too_short", "too_short"]


@pytest.mark.parametrize(
    ("by_layout", "best", "timing"),
    [
        ((1.3, 0.8, 1.01, 1, 1), 2, "unchecked"),
        ((1.3, 1.2, 1.4, 1.3, 1.3), 1, "disturbed"),
        ((0.7, 0.7, 0.7, 0.7, 0.8), 4, "disturbed"),
    ],
)
def test_a_timed_copy_of_another_speed_is_moved_or_else_marked(by_layout, best, timing):
    runs = Scripted([[1e8] * 20], by_layout)
    (timed,) = time_loops(runs, [entered(1)], 1).loops
    assert (runs.layout, timed.timing) == (LAYOUTS[best], timing)


@pytest.mark.parametrize(
    ("inner", "seconds", "probed", "plain_runs", "timings"),
    [
        (1e7, 1.0, [{0, 1}], 1, ["unchecked", "unchecked"]),
        (1e4, 1.0, [{0, 1}, {0}], 1, ["unchecked", "too_short"]),
        (1e7, 1.3, [{0, 1}], 2, ["disturbed", "disturbed"]),
        (1e4, 1.3, [{0, 1}, {0}], 1, ["disturbed", "too_short"]),
    ],
)
def test_the_default_makes_three_runs_beside_the_counting_one_at_most(
    inner, seconds, probed, plain_runs, timings
):
    runs = Scripted([[1e8] * 2, [inner]], (seconds,) * 5)
    timed = time_briefly(runs, [entered(1), entered(100)]).loops
    assert (runs.probed, len(runs.plain_seconds)) == (probed, plain_runs)
    assert [t.timing for t in timed] == timings


@pytest.mark.parametrize(
    ("first", "plain_runs", "timing"), [(1.2, 1, "disturbed"), (9, 2, "unchecked")]
)
def test_a_program_that_prints_much_runs_plain_again_only_if_it_waited(first, plain_runs, timing):
    runs = Scripted([[1e8]])
    runs.prints_much, runs.plain_seconds, runs.usual_seconds = True, [first], 1.0
    (timed,) = time_briefly(runs, [entered(1)]).loops
    assert (len(runs.plain_seconds), timed.timing) == (plain_runs, timing)


def test_a_loop_that_the_default_passes_over_is_not_called_too_short():
    counted = [entered(1), entered(100_000), entered(110_000), entered(10**7)]
    loops = [[9e8] * 3, [1e6], [8e8] * 2, []]
    timed = time_briefly(Scripted(loops), counted).loops
    assert [t.timing for t in timed] == ["unchecked", "too_short", "not_tried", "too_short"]
    assert time_loops(Scripted(loops), counted, 1).loops[2].inclusive == 0.8


@pytest.mark.parametrize(
    ("call", "counts", "builds"),
    [
        ("if (i == 4) return 0", (5, 15), 1),
        ("if (i == 4) goto end", (5, 15), 1),
        ("if (i == 4) quit()", (5, 15), 2),
        ("if (i == 4) jump()", (5, 15), 2),
        ("if (i == 4) split()", (13, 39), 2),
        ("if (i == 4) raise(SIGUSR1)", (5, 15), 2),
    ],
)
def test_counts_are_taken_again_only_if_a_local_one_is_lost(tmp_path, call, counts, builds):
    source = f"""#include <setjmp.h>
        #include <signal.h>
        #include <stdlib.h>
        #include <sys/wait.h>
        #include <unistd.h>
        jmp_buf back; int a[3];
        void quit() {{ _exit(0); }}
        void jump(void) {{ longjmp(back, 1); }}
        void split(void) {{ if (fork()) wait(0); }}
        int main(void) {{
            signal(SIGUSR1, quit);
            if (setjmp(back)) return 0;
            for (int i = 0; i < 9; i++) {{ for (int j = 0; j < 3; j++) a[j]++; {call}; }}
            end: return 0;
        }}"""
    outer, inner = count_loops(experiment_on(tmp_path, source, "-O2").harness)
    assert (outer.executions, inner.executions) == (1, counts[0])
    assert (outer.iterations, inner.iterations) == counts
    assert len([*tmp_path.glob("tallying*"), *tmp_path.glob("counting*")]) == builds


def test_a_layout_moves_the_programs_code(tmp_path):
    source = """#include <stdio.h>
        int main(void) { fprintf(stderr, "%ld", (long)main % 64); }"""
    experiment, places = experiment_on(tmp_path, source, "-O2"), []
    for experiment.layout in (LAYOUTS[0], LAYOUTS[2]):
        experiment.clock([])
        places.append(int(max(tmp_path.glob("errors-*")).read_text()))
    assert (places[1] - places[0]) % 64 == LAYOUTS[2].shift


TOUCHING = """#include <sys/mman.h>
    int main(void) {
        volatile char *pages = mmap(0, 1 << 26, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise((void *)pages, 1 << 26, MADV_NOHUGEPAGE);
        for (int i = 0; i < 10; i++) {
            *(pages += 65536) = 1;
            for (int j = 0; j < 20; j++) *(pages += 65536) = 1;
        }
        #pragma omp parallel for num_threads(3)
        for (int i = 1; i <= 600; i++) pages[i * 65536] = 1;
    }"""


def test_a_kernel_counter_as_the_clock(tmp_path, monkeypatch):
    """Page faults stand in for instructions: few test machines count those, and these are known."""
    monkeypatch.setenv("CC", "gcc")
    experiment = experiment_on(tmp_path, TOUCHING, "-O1 -fopenmp")
    counted = count_loops(experiment.harness)
    assert instructions.counter_runs(experiment, counted, 1, NO_SUCH_EVENT) == []
    assert experiment.harness.runs_with_other_output() == []
    runs = instructions.counter_runs(experiment, counted, 2, PAGE_FAULTS)
    if not runs:
        pytest.skip("the kernel refuses perf_event_open")
    for outer, inner, parallel in runs:
        assert (outer, inner) == ((210, 10), (200, 200))
        # Starting the threads touches a few more.
        assert 600 <= parallel[0] < 700

    monkeypatch.setattr("loopfeat.runtime.measure.labels.count_loops", lambda _: counted)
    monkeypatch.setattr(instructions, "INSTRUCTIONS", PAGE_FAULTS)
    monkeypatch.setattr(instructions.valgrind, "is_available", lambda: True)
    monkeypatch.setattr(instructions.valgrind, "version", lambda: "1")
    monkeypatch.setattr(instructions.valgrind, "count_instructions", lambda *_: [(7, 5)] * 3)
    measurement = measure_loops(experiment, 1, with_instructions=True)
    row = {c.name: c.compute(experiment.program.loops[0]) for c in measurement.columns(())}
    assert (row["instruction_source"], row["inclusive_instructions"]) == ("hardware", 210)
    assert (row["valgrind_inclusive_instructions"], row["valgrind_exclusive_instructions"]) == (
        7,
        5,
    )
