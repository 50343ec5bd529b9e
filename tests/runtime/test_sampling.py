"""Sampled times of short loops, and `measure` from Python and with `--append`."""

from pathlib import Path

import pytest
from command_support import run_here
from verify_support import harness_on

import loopfeat
from loopfeat.errors import OutputError
from loopfeat.features.headings import Timing
from loopfeat.runtime.counting import count_loops
from loopfeat.runtime.measure.experiment import Experiment
from loopfeat.runtime.measure.short_loops import with_sampled_loops
from loopfeat.runtime.measure.timing import Timed, Times
from loopfeat.runtime.nesting import Nesting

# It sleeps where it would work, so a busy machine changes no share by much.
NAPS = """#include <unistd.h>
void nap(int times) { for (int i = 0; i < times; i++) usleep(20000); }
int main(void) {
  for (int t = 0; t < 3; t++) { nap(3); for (int i = 0; i < 2; i++) if (i) break; usleep(20000); }
}
"""
ODD = """#include <pthread.h>
#include <setjmp.h>
jmp_buf back;
int total;
void recurse(int n) { for (int i = 0; i < n; i++) recurse(n - 1); }
void *other(void *none) { for (int i = 0; i < 3; i++) total++; return 0; }
void leap(void) { for (int i = 0; i < 3; i++) longjmp(back, 1); }
void plain(void) { for (int i = 0; i < 3; i++) total++; }
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, other, 0); pthread_join(thread, 0);
  recurse(2); plain();
  if (!setjmp(back)) leap();
}
"""


@pytest.mark.parametrize("outer_share", [1, 0.5])
def test_a_short_loop_gets_its_part_and_its_parent_keeps_the_rest(tmp_path, outer_share):
    harness = harness_on(tmp_path, NAPS, ["-O1"])
    harness.run_plain()
    short, clocked = Timed(Timing.TOO_SHORT), Timed(Timing.UNCHECKED, 8, 8, outer_share)
    times = Times([short, clocked, short], 8 / outer_share)
    nap, outer, brief = with_sampled_loops(
        Experiment(harness), count_loops(harness), times, 1
    ).loops
    assert (nap.timing, brief.timing) == ("sampled", "too_short")
    assert nap.inclusive == pytest.approx(8 * 3 / 4, abs=1.5)
    assert nap.inclusive + outer.exclusive == pytest.approx(outer.inclusive, rel=0.1)


def test_a_loop_whose_sign_could_lie_has_none(tmp_path):
    harness = harness_on(tmp_path, ODD)
    signed = Nesting(harness).can_have_sign(count_loops(harness))
    assert [harness.program.loops[number].node.id for number in signed] == ["plain#0"]


def test_measure_from_python_and_appended(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.c").write_text(
        "int a[9]; int main(int n, char **v) { for (int i = 0; i < n; i++) a[i]++; }"
    )
    frame = loopfeat.measure("p.c", arguments=["x", "y"], with_features=True)
    assert (frame.measured_iterations.item(), frame.no_iterations.item()) == (3, "n")
    for arguments in ([], ["x"]):
        run_here("measure", "p.c", "--append", "-o", "labels.csv", "--", *arguments)
    assert loopfeat.read_features("labels.csv").measured_iterations.tolist() == [1, 2]
    with pytest.raises(OutputError, match="other columns"):
        run_here("measure", "missing.c", "--append", "--with-features", "-o", "labels.csv")
