"""The base that the run-time commands stand on."""

import re

import pytest
from verify_support import harness_on

from loopfeat.runtime.edits import Edits
from loopfeat.runtime.verify.events import EventLog
from loopfeat.runtime.verify.recording.libc import STAND_INS

SOURCE = """int main(void) {
    int sum = 0;
    #pragma omp simd
    for (int i = 0; i < 4; i++) sum += i +
        1;
    return sum - 10;
}"""


@pytest.fixture
def translation(tmp_path):
    return harness_on(tmp_path, SOURCE).program.translations[0]


def test_a_replacement_keeps_its_lines_and_lies_within_any_wrapper(translation):
    (loop,) = translation.unit.functions[0].loops
    edits = Edits(translation.text)
    edits.replace(loop.body.span, "sum++;")
    edits.wrap(loop.body.span, "{", "}")
    edits.replace_pragma(*translation.unit.pragmas, "#pragma GCC ivdep")
    lines = ["".join(line.split()) for line in edits.applied().rstrip().split("\n")]
    assert lines[-5:-2] == ["#pragmaGCCivdep", "for(inti=0;i<4;i++){sum++;", "}"]


def test_replacements_that_overlap_are_refused(translation):
    (loop,) = translation.unit.functions[0].loops
    edits = Edits(translation.text)
    edits.replace(loop.span, ";")
    edits.replace(loop.body.span, ";")
    with pytest.raises(ValueError, match="overlap"):
        edits.applied()


def test_both_streams_of_the_first_and_the_latest_run_are_kept(tmp_path):
    source = """#include <stdio.h>
        int main(void) { fputs("out", stdout); fputs("err", stderr); }"""
    harness = harness_on(tmp_path, source)
    first, middle, latest = [harness.run_plain() for _ in range(3)]
    for run in (first, latest):
        assert (run.output.read_text(), run.errors.read_text()) == ("out", "err")
    assert (middle.output.exists(), middle.errors.exists()) == (False, False)


def test_the_event_sink_defines_every_stand_in(tmp_path):
    declared = re.findall(r"__loopfeat_(\w+)\(", EventLog(tmp_path, 1).declarations())
    assert set(declared) > STAND_INS


@pytest.mark.parametrize(
    ("size", "odd"), [(1000, 500), (1 << 23, 70_001), (1 << 25, (1 << 25) - 1)]
)
def test_one_other_byte_is_seen_in_a_small_output_and_at_the_end_of_a_large_one(
    tmp_path, size, odd
):
    source = f"""#include <stdio.h>
        char text[{size}];
        int main(int n, char **words) {{ text[{odd}] = n; fwrite(text, 1, {size}, stdout); }}"""
    harness = harness_on(tmp_path, source)
    for arguments in ([], [], ["other"]):
        harness.runner.arguments = arguments
        harness.run_plain()
    assert len(harness.outputs["plain"]) == 2


def test_the_program_starts_with_no_signal_that_python_ignores(tmp_path):
    source = """#include <signal.h>
        #include <stdio.h>
        int main(void) { printf("%d", signal(SIGPIPE, SIG_DFL) == SIG_DFL); }"""
    assert harness_on(tmp_path, source).run_plain().output.read_text() == "1"


def test_a_large_output_makes_room_for_the_next(tmp_path):
    source = "#include <unistd.h>\nint main(void) { return ftruncate(1, 1 << 30); }"
    harness = harness_on(tmp_path, source)
    first, latest = harness.run_plain(), harness.run_plain()
    assert (first.output.exists(), latest.output.exists()) == (False, True)
