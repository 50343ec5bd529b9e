import importlib.util
import math
import re
import sys

import pandas as pd
import pytest
from support import SAMPLES
from typer.testing import CliRunner

from loopfeat.cli import app
from loopfeat.runtime.measure.profile import valgrind

pytest.importorskip("sklearn")


@pytest.fixture(scope="module")
def example():
    spec = importlib.util.spec_from_file_location("example", SAMPLES / "autotune/choose_flags.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def run_here(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def table(*rows):
    frame = pd.DataFrame(rows, columns=["application_name", "loop_hash", "vectorise", "unroll"])
    return frame.assign(line=1, column=1, no_loads=range(len(rows)))


def test_ties_and_loops_without_a_cost_are_dropped(example):
    costs = [(100, 101), (math.nan, 5), (0, 5), (100, 103), (400, 100)]
    loops = example.labelled(table(*[("a.c", "", *cost) for cost in costs]))
    assert loops.best.to_dict() == {3: "vectorise", 4: "unroll"}
    scores = example.score(loops, pd.Series("vectorise", loops.index))
    assert scores == {"right": 1, "accuracy": 0.5, "cost": pytest.approx(math.sqrt(1 * 4))}


def test_neither_a_program_nor_a_copy_of_its_loop_is_trained_on(example):
    copies = [("b.c", "same", 1, 2)] * 5
    loops = table(("a.c", "same", 1, 2), *copies, ("c.c", "other", 2, 1))
    choices = example.held_out_choices(example.labelled(loops))
    assert list(choices.model) == list(choices.commoner) == ["unroll"] * 6 + ["vectorise"]


@pytest.mark.skipif(not valgrind.is_available(), reason="needs Valgrind")
def test_the_example_runs(example, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["choose_flags.py", "histogram=500"])
    # The same commands, without a Python start-up for each.
    monkeypatch.setattr(example, "loopfeat", run_here)
    # One program is quicker to measure than two, so its functions stand in for programs.
    gather = example.gather
    by_function = {"application_name": lambda loops: loops.function}
    monkeypatch.setattr(example, "gather", lambda *given: gather(*given).assign(**by_function))
    example.main()
    said = capsys.readouterr().out
    loops, unlabelled, ties, left = map(int, re.findall(r"\d+", said.splitlines()[0]))
    # None of its loops is nested.
    assert loops == unlabelled + ties + left == 11
    right = dict(re.findall(r"(?m)^((?:the|always) [a-z ]*[a-z]) +(\d+) ", said))
    assert int(right["always vectorise"]) + int(right["always unroll"]) == left > 2
    assert {"the model", "the commoner answer"} < right.keys()
