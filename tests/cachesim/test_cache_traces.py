"""The simulator's caches agree exactly with the plain model, on every count of every core."""

import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from cache_model import Model

from loopfeat.features.headings import CACHE_COUNTS
from loopfeat.runtime.build import PROBES
from loopfeat.runtime.cachesim.hardware.machine import POLICIES, Level, Machine

MACHINES = [
    (1, "256,2,32"),
    (1, "128,1,16 768,4,32 3K,3,64"),
    (2, "256,8,32"),
    (4, "256,2,32 1K,4,32 2K,8,64,shared"),
    (3, "192,2,32,fifo 512,2,32,random 1K,4,32,shared,fifo 4K,2,128,shared,random"),
    (3, "512,2,256 1K,1,256"),
    (2, "256,4,32,shared"),
]


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    binary, source = (
        tmp_path_factory.mktemp("replay") / "replay",
        Path(__file__).with_name("replay.c"),
    )
    subprocess.run(["cc", "-w", f"-I{PROBES}", source, "-o", binary], check=True)

    def run(machine, trace):
        rows = [(machine.cores, len(machine.levels))]
        rows += [
            (v.sets, v.ways, v.line, v.is_shared, POLICIES.index(v.policy)) for v in machine.levels
        ]
        text = " ".join(str(int(word)) for row in rows + trace for word in row)
        lines = subprocess.check_output([binary], input=text, text=True).splitlines()
        names = [heading.name for heading in CACHE_COUNTS]
        return [Counter(dict(zip(names, map(int, line.split()), strict=True))) for line in lines]

    return run


def machine_of(cores, levels):
    return Machine("test", cores, tuple(map(Level.of, levels.split())))


@pytest.mark.parametrize(("cores", "levels"), MACHINES)
def test_random_traces(replay, cores, levels):
    machine, chance, trace = machine_of(cores, levels), random.Random(levels), []
    for step in range(4000):
        # Cores join late, and all favour some lines, so that there are hits and fights.
        core = chance.randrange(min(cores, 1 + step // 200))
        address = 2**40 + chance.randrange(chance.choice([100, 700, 6000]))
        trace.append((core, address, chance.choice([1, 4, 8, 16, 64]), chance.random() < 0.35))
    model = Model(machine)
    for reference in trace:
        model.refer(*reference)
    assert replay(machine, trace) == model.counts
    is_coherent = cores > 1 and not machine.levels[0].is_shared
    whole = sum(model.counts, Counter())
    assert bool(whole["true_sharing_misses"] and whole["false_sharing_misses"]) == is_coherent


def test_a_trace_that_is_worked_out_on_paper(replay):
    """Two direct-mapped lines a core. `a` and `c` have one set, and `b` and `d` the other."""
    a, b, c, d = range(1024, 1024 + 4 * 64, 64)
    trace = [
        (0, a, 8, True),  # cold
        (0, c, 8, False),  # cold, and writes `a` back
        (0, a, 8, False),  # conflict: two lines would have held both
        (0, b, 8, False),  # cold
        (0, d, 8, False),  # cold
        (0, c, 8, False),  # capacity
        (1, c + 8, 8, True),  # cold, and invalidates
        (0, c, 8, False),  # false sharing, and makes core 1 write back
        (1, c, 8, True),  # a hit that invalidates
        (0, c, 8, False),  # true sharing, and another write-back
    ]
    first, second = replay(machine_of(2, "128,1,64"), trace)
    assert first == Counter(
        reads=7,
        writes=1,
        l1_misses=8,
        l1_cold_misses=4,
        l1_conflict_misses=1,
        l1_capacity_misses=1,
        false_sharing_misses=1,
        true_sharing_misses=1,
        l1_write_backs=3,
    )
    assert second == Counter(writes=2, l1_misses=1, l1_cold_misses=1, invalidations=2)
