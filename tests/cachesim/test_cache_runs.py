"""Real runs of one program, which is built once."""

from collections import Counter
from pathlib import Path

import pytest
from cache_model import Model

import loopfeat
from loopfeat.features.headings import CACHE_COUNTS
from loopfeat.inputs.discovery import find_inputs
from loopfeat.runtime.build import Recipe
from loopfeat.runtime.cachesim.request import Request
from loopfeat.runtime.cachesim.simulator import Simulator
from loopfeat.runtime.cachesim.study import study_with
from loopfeat.runtime.harness import Harness
from loopfeat.settings import CompileFlags, Settings

ROUNDS = 6000
LEVELS = ["4K,4,64", "64K,8,64,shared"]


@pytest.fixture(scope="module")
def simulator():
    inputs = find_inputs([Path(__file__).with_name("workloads.c")], (), None)
    recipe = Recipe(inputs, CompileFlags(), ("-O1", "-fopenmp"))
    with Harness.open(recipe, Settings(), (), 60) as harness:
        harness.runner.feed(b"")
        yield Simulator(harness)


@pytest.fixture
def run(simulator, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)

    def run(arguments, by="loop", cores=4, levels=LEVELS, watch=(), granularity=None):
        simulator.harness.runner.arguments = arguments.split()
        request = Request.of(levels, cores, (), [by], watch, granularity)
        return study_with(simulator, request, lambda ran: printed.append(ran.output.read_text()))

    run.printed = printed = []
    return run


def by(key, study):
    return {row[key]: row for row in study.rows}


def counts_of(study):
    return [Counter({h.name: row.get(h.name, 0) for h in CACHE_COUNTS}) for row in study.rows]


def sharing(row):
    return row["true_sharing_misses"], row["false_sharing_misses"]


def test_packed_padded_and_shared_counters(run):
    loops = by("loop_id", run("c"))
    packed, padded, shared, fields = (loops[f"counters#{number}"] for number in range(4))
    for row in (packed, padded, shared):
        assert (row["reads"], row["writes"]) == (4 * ROUNDS, 4 * ROUNDS)
    # In lock step, three of the four reads miss, and then three of the four writes.
    assert sharing(packed) == (0, 3 * (ROUNDS - 1) + 3 * ROUNDS)
    assert (sharing(padded), padded["l1_misses"]) == ((0, 0), 4)
    # An atomic update is in one piece, and always follows another core's.
    assert sharing(shared) == (4 * ROUNDS - 4, 0)
    assert "`packed` are false sharing" in packed["advice"]
    assert "the fields `consumed` and `produced` share a line" in fields["advice"]
    assert (padded["advice"], shared["advice"]) == (None, None)


def test_threads_are_interleaved_one_reference_at_a_time(run):
    """Each of three threads makes more references than fit in one turn."""
    study = run("m", by="core", levels=["512,2,64", "1K,4,64"], watch=["arena"])
    model, states = Model(study.outcomes[0].machine), [0, 1, 2]
    for _ in range(5000):
        for thread in range(3):
            state = states[thread] = (states[thread] * 1664525 + 1013904223) % 2**32
            model.refer(thread + 1, 4096 + 8 * (state >> 16 & 511), 8, state >> 31)
    assert counts_of(study) == model.counts[1:]


def test_a_serial_program_agrees_with_the_model(run):
    """It takes a short cut that threads do not."""
    study = run("o", by="core", levels=["2K,4,64", "4K,2,64"], watch=["arena"])
    model, state = Model(study.outcomes[0].machine), 0
    for _ in range(5000):
        state = (state * 1664525 + 1013904223) % 2**32
        model.refer(0, 4096 + 8 * (state >> 16 & 511), 8, state >> 31)
    assert counts_of(study) == model.counts[:1]


def test_a_static_schedule_repeats_on_more_cores_than_there_are(run, simulator):
    first, second = (run("s", by="loop,array,reference,core", cores=24) for _ in range(2))
    if not simulator.harness.setup.launcher:
        pytest.skip("addresses cannot be held still here")
    assert first.rows == second.rows
    assert {row["core"] for row in first.rows} == set(range(24))
    assert run.printed == [f"{3 * 128 * 128} {3 * 600} 3\n"] * 2


def test_a_loop_has_what_its_team_does(run):
    loops = by("loop_id", run("s", watch=["grid", "guarded"]))
    writes = {name: loops[f"steps#{name}"]["writes"] for name in ("0", "0#0", "0#1", "0#0#0")}
    assert writes == {"0": 3 * (128**2 + 600), "0#0": 3 * 128**2, "0#1": 3 * 600, "0#0#0": None}
    assert loops["steps#0#0#0"]["simulation"] == "fused"
    # A critical section is in one piece, so its write never misses. Each read is true sharing,
    # but for four cold ones, and two where the sweep of `grid` had evicted the last writer's line.
    assert sharing(loops["steps#0#1"]) == (3 * 600 - 4 - 2, 0)


def test_the_private_copies_of_an_array_are_seen(run):
    row = by("reference", run("h", by="reference"))["bins[i % 16]"]
    assert (row["reads"], row["writes"], sharing(row)) == (1000, 1000, (0, 0))


def test_no_way_of_waiting_deadlocks(run):
    study = run("w", cores=2)
    assert run.printed == ["12 12 12\n"]
    assert ["4 threads ran on 2 cores" in warning for warning in study.warnings] == [True]


def test_tasks_are_all_counted_and_their_loop_says_what_it_lacks(run):
    study = run("t", watch=["one_counter"])
    assert study.outcomes[0].counts["writes"] == 20
    assert by("loop_id", study)["tasks#0"]["not_seen"] == "tasks on other threads"


def test_arrays_go_by_their_names(run):
    rows = run("n 3", by="array").rows
    found = {row["array"].split()[0]: (row["reads"], row["writes"]) for row in rows}
    del found["(other)"]
    assert found == {
        "from": (300, 300),
        "to": (0, 300),
        "table": (64, 0),
        "local": (2 * 63, 64),
        "vector": (0, 4096),
        "arena": (0, 9),
    }


def test_the_references_of_one_line_are_told_apart(run):
    rows = run("n 3", by="reference", watch=["local"]).rows
    found = [(row["reference"], row["reads"], row["writes"]) for row in rows]
    assert found == [("local[i]", 0, 64), ("local[i]", 63, 0), ("local[64 - i]", 63, 0)]


def test_what_is_not_simulated_is_empty_and_not_zero(run):
    study = run("n 3")
    loops = by("loop_id", study)
    cells = {name: (row["simulation"], row["reads"], row["writes"]) for name, row in loops.items()}
    assert cells["names#1"] == ("ok", 300, 300)
    # Its probes are the busiest, and are not counted.
    assert cells["names#w0"] == ("ok", 0, 9)
    assert cells["names#6"] == ("unseen", None, None)
    assert cells["nests#0"] == ("never_ran", 0, 0)
    assert (loops["names#4"]["not_seen"], loops["names#4"]["simulation"]) == ("fwrite", "partial")
    assert ["other processes" in warning for warning in study.warnings] == [True]


def test_watching_at_any_granularity(run, simulator):
    rows = run("n 1", by="address", watch=["vector"], granularity="10000").rows
    assert [(row["offset"], row["writes"]) for row in rows] == [
        (0, 1250),
        (10000, 1250),
        (20000, 1250),
        (30000, 4096 - 3750),
    ]
    if simulator.harness.setup.launcher:
        start = int(rows[0]["address"], 16) + 56
        rows = run("n 1", by="address", watch=[f"{start:#x}+24"], granularity=8).rows
        assert [(row["writes"], row["l1_misses"]) for row in rows] == [(1, 0), (1, 1), (1, 0)]


def test_advice_is_given_only_where_it_is_legal(run):
    advice = {row["loop_id"]: row["advice"] or "" for row in run("a", cores=1).rows}
    assert "so that nests#0 is innermost" in advice["nests#0"]
    # Its dependence has the distance (1, -1).
    assert advice["nests#1"] == ""
    assert "tile the nest" in advice["nests#2"]
    assert "`wide` are 4,096 bytes apart; pad each by 8 elements" in advice["nests#3#0"]
    # Its bytes are written out, and padding would change them.
    assert advice["nests#4#0"].endswith("`shown` are 4,096 bytes apart")


def test_a_longer_run_needs_no_more_records(run, simulator):
    sizes = []
    for depth in (3, 13):
        loops = by("loop_id", run(f"r {depth}", watch=["arena", "cell"]))
        assert (loops["descend#0"]["reads"], loops["churn#0"]["writes"]) == (2 * 2**depth, 2**depth)
        sizes.append(len(simulator.reader.read().records))
    assert sizes[0] == sizes[1]


def test_an_array_that_is_only_read_is_not_to_be_split_among_threads(tmp_path):
    """One thread writes the first element, and the others read the last of the same line."""
    (tmp_path / "p.c").write_text("""_Alignas(64) volatile long table[8];
        int main(void) {
          #pragma omp parallel for schedule(static, 1)
          for (int t = 0; t < 2; t++)
            if (t) for (int i = 0; i < 999; i++) (void)table[7];
            else for (int i = 0; i < 999; i++) table[0] = i;
        }""")
    options = {"cflags": "-O1 -fopenmp", "cores": 2, "levels": LEVELS}
    advice = loopfeat.simulate_cache(tmp_path / "p.c", **options).set_index("loop_id").advice
    assert "`table` are false sharing: it is only read here" in advice["main#0#0"]
