"""`loopfeat phases` and `loopfeat.find_phases`, on programs that keep their own time."""

import json

import pandas as pd
import pytest
from clock_support import VIRTUAL_CLOCK, assert_fits_schema
from command_support import run_here

import loopfeat
from loopfeat.runtime.phases import extra

STEPS = """#include <stdio.h>
void relax(void) { for (int i = 0; i < 5; i++) work(200); }
void check(void) { for (int i = 0; i < 2; i++) work(1000); }
int main(void) {
  work(10000);
  for (int t = 0; t < 80; t++) {
    relax();
    if (t % 8 == 7) check();
  }
  for (int i = 0; i < 20; i++) { work(500); puts("row"); }
}
"""


def program(tmp_path, text):
    (tmp_path / "p.c").write_text(VIRTUAL_CLOCK + text)
    return tmp_path / "p.c"


def test_the_table_and_the_trace_of_a_time_loop(tmp_path):
    table, trace = tmp_path / "phases.csv", tmp_path / "trace.json"
    run_here("phases", program(tmp_path, STEPS), "-o", table, "--trace", trace)
    assert_fits_schema(table, "phases")
    rows = loopfeat.read_features(table)
    assert rows.query("depth == 0").kind.tolist() == ["start_up", "periodic", "input_output"]
    main, inner = (row for _, row in rows.query("periodic").iterrows())
    assert (main.loop_id, main.iterations_per_period, main.periods) == ("main#0", 8, 10)
    times = [main.start_seconds, main.end_seconds, main.period_seconds, main.representative_seconds]
    assert times == pytest.approx([0.01, 0.11, 0.01, 0.01], rel=1e-3)
    assert (inner.loop_id, inner.parent_region) == ("relax#0", main.region)
    assert inner.period_seconds == pytest.approx(200e-6, rel=1e-3)
    spans = [event for event in json.loads(trace.read_text())["traceEvents"] if event["ph"] == "X"]
    assert sorted(span["name"] for span in spans) == ["check#0", "main#0", *["relax#0"] * 8]
    assert sum(span["dur"] for span in spans) == pytest.approx(20_000, rel=1e-3)


def test_the_shares_of_loops(tmp_path):
    rows = loopfeat.find_phases(program(tmp_path, STEPS), by="loop")
    rows.to_csv(tmp_path / "shares.csv", index=False)
    assert_fits_schema(tmp_path / "shares.csv", "phases-by-loop")
    rows = rows.set_index("loop_id")
    for column in ("share_of_run", "share_from_representatives"):
        assert (rows[column] * 120).round(2).to_dict() == {
            "relax#0": 80,
            "check#0": 20,
            "main#0": 100,
            "main#1": 10,
        }


def test_recursion_has_a_period_and_no_loop(tmp_path):
    text = """void step(int left) {
      for (int i = 0; i < 2; i++) work(500);
      if (left) step(left - 1);
    }
    int main(void) { step(30); }"""
    (row,) = loopfeat.find_phases(program(tmp_path, text)).itertuples()
    assert (
        row.periodic
        and pd.isna(row.loop_id)
        and row.period_seconds == pytest.approx(1e-3, rel=1e-3)
    )


def test_the_loop_of_another_thread_is_followed_to_its_exit(tmp_path):
    text = """#include <pthread.h>
    #include <stdlib.h>
    void *run(void *none) {
      for (int t = 0;; t++) { work(t % 3 ? 500 : 2000); if (t == 59) exit(0); }
    }
    int main(void) { pthread_t t; pthread_create(&t, 0, run, 0); pthread_join(t, 0); }"""
    (row,) = loopfeat.find_phases(program(tmp_path, text)).itertuples()
    assert (row.loop_id, row.iterations_per_period, row.periods) == ("run#0", 3, 20)


@pytest.mark.parametrize(
    ("body", "code", "said"),
    [
        ("for (int i = 0; i < 40; i++) work(100 * i + 1);", 0, "no period was found"),
        ("work(100);", 2, "too short to have phases; give it a larger input"),
    ],
)
def test_a_run_with_nothing_to_find_says_so(tmp_path, body, code, said):
    source = program(tmp_path, f"int main(void) {{ {body} }}")
    if code:
        with pytest.raises(loopfeat.LoopfeatError, match=said):
            loopfeat.find_phases(source)
    else:
        assert said in run_here("phases", source).stderr


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    with pytest.raises(loopfeat.UsageError, match=r"loopfeat\[phases\]"):
        loopfeat.find_phases("p.c")
