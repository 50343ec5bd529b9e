"""`loopfeat cache` and `loopfeat.simulate_cache`, as users call them."""

import pandas as pd
import pytest
from command_support import run_here

import loopfeat
from loopfeat.runtime.build import Builder

PROGRAM = """#include <stdio.h>
double grid[1024] __attribute__((aligned(64)));
int main(void) {
  int passes = getchar() - '0';
  for (int pass = 0; pass < passes; pass++)
    for (int i = 0; i < 1024; i++) grid[i] += 1;
}
"""
MACHINES = """[small]
cores = 1
levels = ["4K,4,64"]
[large]
cores = 1
levels = ["8K,4,64", "64K,4,64"]
"""


@pytest.fixture
def program(tmp_path):
    (tmp_path / "p.c").write_text(PROGRAM)
    return tmp_path / "p.c"


def test_machines_are_compared_in_rows_that_join_the_features(program, tmp_path):
    (tmp_path / "m.toml").write_text(MACHINES)
    options = {"cflags": "-O0", "machines": tmp_path / "m.toml", "by": ["loop", "reference"]}
    frame = loopfeat.simulate_cache(program, stdin=b"3", **options)
    assert set(frame["reference"]) == {"grid[i]"}
    joined = frame.merge(loopfeat.extract(program), on=["application_name", "loop_id"])
    inner = joined[joined["loop_id"] == "main#0#0"].set_index("machine")
    # The 128 lines fit the larger L1, and the smaller must fetch them in each pass.
    assert inner["l1_misses"].to_dict() == {"small": 3 * 128, "large": 128}
    assert inner["reads"].tolist() == inner["writes"].tolist() == [3 * 1024] * 2
    assert pd.isna(inner["l2_misses"]["small"])


def test_an_unknown_name_is_refused_before_anything_is_built(program, monkeypatch):
    monkeypatch.delattr(Builder, "build")
    with pytest.raises(loopfeat.UsageError, match=r"--watch gird: .*did you mean grid\?"):
        loopfeat.simulate_cache(program, levels="4K,4,64", watch="gird")


def test_the_help_lists_it_with_the_commands_that_run_the_program():
    reading, running = run_here("--help").output.split("Commands that run your program")
    assert ("  cache " in running, "  cache " in reading, "  extract " in reading) == (
        True,
        False,
        True,
    )
