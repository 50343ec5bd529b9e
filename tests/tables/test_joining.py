"""The rows of `extract` and of `measure` join by `file` and `loop_id`."""

import csv
import io
import json
from pathlib import Path

import pytest
from command_support import run_here
from support import ROOT

import loopfeat
from loopfeat.runtime.measure.profile import valgrind

KERNEL = "static void smooth(void) { for (int i = 0; i < 7; i++) x[i] += 1; }\n"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(*lines, head=""):
    return "\n".join(["double x[100];", head, "int main(void) {", *lines, "}\n"])


def loop_of(count):
    return f"for (int i = 0; i < {count}; i++) x[i] += 1;"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def by_key(result, column):
    rows = csv.DictReader(io.StringIO(result.stdout))
    return {(row["file"], row["loop_id"]): row[column] for row in rows}


def test_a_folder_a_file_and_a_database_give_one_key(tmp_path):
    entry = {"directory": str(tmp_path / "build"), "file": "../corpus/fft/main.c", "command": "cc"}
    write({"corpus/fft/main.c": program(loop_of(100)), "corpus/lu/main.c": program(loop_of(5))})
    write({"build/compile_commands.json": json.dumps([entry])})
    key = ("corpus/fft/main.c", "main#0")
    for paths in (["corpus"], ["./corpus/"], ["-p", "build"]):
        assert by_key(run_here("extract", *paths, "--extended"), "no_iterations")[key] == "100"
    assert loopfeat.extract("corpus", extended=True).file[0] == key[0]
    assert by_key(run_here("extract", "corpus", "--extended"), "application_name")[key] == (
        "fft/main.c"
    )
    for paths in (["./corpus/fft/main.c"], ["-p", "build"]):
        labels = run_here("measure", *paths)
        assert by_key(labels, "measured_iterations") == {key: "100"}
        assert by_key(labels, "application_name") == {key: "main.c"}
        assert "warning" not in labels.stderr
    released = (ROOT / "tests/released/3f5c007/labels.csv").read_text()
    assert labels.stdout.splitlines()[0] == released.splitlines()[0] + ",file"


def test_an_absolute_path_stays_as_it_was_given(tmp_path):
    write({"main.c": program(loop_of(5))})
    assert loopfeat.extract(tmp_path, extended=True).file[0] == str(tmp_path / "main.c")


ADDED, REMOVED = "#ifdef _REENTRANT", "#ifndef _REENTRANT"


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        ([ADDED, loop_of(10), "#endif", loop_of(100)], "main#0, but `extract` does not see it"),
        ([REMOVED, loop_of(10), "#endif", loop_of(100)], "main#0, but `extract` calls it main#1"),
        ([loop_of(100), REMOVED, loop_of(10), "#endif"], None),
    ],
)
def test_flags_that_shift_the_ids_are_warned_of(lines, warning):
    write({"main.c": program(*lines)})
    said = run_here("measure", "main.c", "--cflags", "-O0 -pthread").stderr.splitlines()
    warnings = [line for line in said if "warning" in line]
    assert [warning in line for line in warnings] == ([True] if warning else [])


def test_the_loops_of_an_included_c_file_are_measured_and_verified():
    write({"src/main.c": program("smooth();", loop_of(3), head='#include "kernel.c"')})
    write({"src/kernel.c": KERNEL})
    options = ["--instructions"] if valgrind.is_available() else []
    labels = run_here("measure", "src/main.c", "--cflags=-O0", *options)
    included = ("src/kernel.c", "smooth#0")
    assert by_key(labels, "measured_iterations") == {included: "7", ("src/main.c", "main#0"): "3"}
    assert by_key(labels, "application_name")[included] == "kernel.c"
    assert by_key(run_here("extract", "src", "--extended"), "no_iterations")[included] == "7"
    for count in by_key(labels, "inclusive_instructions").values() if options else ():
        assert int(count) > 3
    assert "2 loops: 2 verified" in run_here("verify", "src/main.c").stderr
