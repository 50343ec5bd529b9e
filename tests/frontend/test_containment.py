"""A bad loop or file spoils only itself, in every command, and its message stays short."""

import os

import pytest
from git_support import including, write
from support import run_loopfeat

import loopfeat
from loopfeat.driver.options import Listener
from loopfeat.driver.run import Run
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

CLEAR = "void clear(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }\n"
PARSE = """#include <stdlib.h>
void parse(int n, double *v, char *s) {
  char *end;
  for (int i = 0; i < n; i++) { v[i] = strtod(s, &end); s = end; }
}
"""


def test_a_graph_leaves_out_the_edges_of_references_that_it_does_not_show():
    (loop,) = loopfeat.analyze(source=PARSE)
    texts = {text for _, text in loop.graph.nodes(data="text")}
    assert {"v[i]", "s"} <= texts and not loop.dependence_free


def test_a_bug_in_one_loop_costs_that_loop_and_spells_out_nothing():
    def describe(loop):
        if loop.node.id == "second#0":
            raise KeyError(loop.node)
        return loop.node.id

    source = "".join(CLEAR.replace("clear", name) for name in ("first", "second", "third"))
    failures = []
    inputs = [Input("k.c", data=source.encode())]
    found = Run(inputs, Settings(), describe, listener=Listener(pytest.fail, failures.append))
    assert [loop_id for _, loop_id in found] == ["first#0", "third#0"]
    (message,) = [failure.message for failure in failures]
    assert message.startswith("k.c:2:1: loopfeat failed on loop second#0, which is a bug: KeyError")
    assert len(message) < 150


@pytest.mark.parametrize("command", ["check", "report", "explain"])
def test_a_file_past_a_limit_is_no_success(tmp_path, command):
    write(tmp_path, {"k.c": including("k.h") + CLEAR, "k.h": including("never written")})
    os.mkfifo(tmp_path / "never written")
    result = run_loopfeat(command, "k.c", "--timeout", "0.2", cwd=tmp_path)
    assert result.returncode == 2 and "k.c: stopped after 0.2 s" in result.stderr


def test_a_message_does_not_grow_with_the_input(tmp_path):
    write(tmp_path, {"k.c": f"#error {'x' * 100_000}\n{CLEAR}"})
    result = run_loopfeat("check", "k.c", cwd=tmp_path)
    assert result.returncode == 2 and "k.c:1:" in result.stderr and len(result.stderr) < 3_000


def test_an_included_source_is_covered_or_named(tmp_path):
    write(tmp_path, {"main.c": including("k.c"), "k.c": CLEAR})
    # The second run comes from the cache.
    for _ in range(2):
        told = run_loopfeat("extract", "main.c", cwd=tmp_path).stderr
        assert "k.c: warning: its loops are left out" in told and "--include-headers" in told
    assert (
        "k.c,clear#0" in run_loopfeat("extract", "main.c", "--include-headers", cwd=tmp_path).stdout
    )
    assert "left out" not in run_loopfeat("extract", ".", cwd=tmp_path).stderr
    assert "1 loop in 1 file" in run_loopfeat("report", "main.c", cwd=tmp_path).stderr
    assert "clear#0: parallel" in run_loopfeat("explain", "main.c", cwd=tmp_path).stdout
