"""`verify --loop`: one loop, and an early answer."""

import json
import os
import pty
import subprocess
import sys

import pytest
from verify_support import invoke, verified

PROGRAM = """\
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int to[64], scratch[1];
static int mixed(int i, int size) { return (i * i + i) / 2 % size; }
static void put(int at, int value) { to[at] = value; }
void (*action)(int, int) = put;
void spread(int n, int size) {
  for (int i = 0; i < n; i++) put(mixed(i, size), i);
}
void indirect(int n) {
  for (int i = 0; i < n; i++) action(i / 3, i);
}
int summed(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) { int *t = malloc(4); *t = i; sum += *t; free(t); }
  return sum;
}
void prints(int n) { for (int i = 0; i < n; i++) putchar('.'); }
void idle(int n) { for (int i = 0; i < n; i++) to[i] = 0; }
int main(int count, char **words) {
  put(0, 0), spread(16, 16), spread(16, count > 1 ? atoi(words[1]) : 16);
  indirect(5), summed(9), prints(2), idle(1);
  while (count > 2) pause();
}
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "p.c").write_text(PROGRAM)
    return tmp_path / "p.c"


def test_a_loop_without_collisions_is_told_how_to_record_that(source):
    result = invoke("verify", source, "--loop", "spread#0")
    assert result.exit_code == 0
    assert "no collision: spread#0: none in all 32 iterations, over 2 executions" in result.stdout
    assert "`// loopfeat: independent`" in result.stdout


def test_the_first_collision_stops_a_program_that_would_never_end(source):
    result = invoke("verify", source, "--loop", "9", "--timeout", "60", "--", "10", "for ever")
    assert result.exit_code == 1
    assert (
        "`to[at]` (line 6) wrote in iteration 1 (i = 0), and `to[at]` (line 6) wrote the same "
        "memory in iteration 5 (i = 4)"
    ) in result.stdout
    assert "independent" not in result.stdout


@pytest.mark.parametrize("option", ["iterations", "events"])
def test_a_budget_stops_it_too(source, option):
    budget = [f"--max-{option}", "20", "--timeout", "60"]
    status, loops = verified(source, "--loop", "spread#0", *budget, "--", "16", "for ever")
    loop = loops["spread#0"]
    assert (status, loop["outcome"], loop["ended_by"]) == (0, "no_collision", f"max_{option}")
    assert loop["iterations"] == 20 if option == "iterations" else loop["iterations"] < 20


def test_each_of_several_loops_gets_its_answer(source):
    chosen = [f"--loop={name}#0" for name in ("indirect", "summed", "prints", "idle")]
    status, loops = verified(source, *chosen, "--cflags=-O2")
    outcomes = [loop["outcome"] for loop in loops.values()]
    assert (status, outcomes) == (1, ["collision", "no_collision", "ordered", "no_answer"])
    assert [touch["iteration"] for touch in loops["indirect#0"]["collision"]] == [1, 2]
    assert loops["summed#0"]["shared"] == {"sum": "reduction"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--loop", "spread#7"], "no loop 'spread#7'; the program has spread#0"),
        (["--max-iterations", "5"], "--max-iterations needs --loop"),
        (["--loop", "9", "--features", "rows.csv"], "leave out --features"),
    ],
)
def test_bad_options_are_refused(source, options, message):
    command = [sys.executable, "-m", "loopfeat", "verify", source, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_terminal_shows_progress(source):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "loopfeat", "verify", source, "--loop=9", "--format=json"]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=theirs, check=True
    )
    shown = os.read(ours, 4096)
    os.close(ours), os.close(theirs)
    assert b"spread#0: waiting for the program" in shown
    assert json.loads(done.stdout)["loops"][0]["iterations"] == 32
