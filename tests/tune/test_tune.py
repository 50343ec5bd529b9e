"""`loopfeat tune` and `loopfeat.tune`. Times come from the programs' own clocks, or are planted."""

import itertools
import math
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from clock_support import VIRTUAL_CLOCK, assert_fits_schema
from command_support import run_here

import loopfeat
from loopfeat.runtime.process import Runner
from loopfeat.runtime.tune import search, tile_search
from loopfeat.runtime.tune.bench import Bench, Built, Reading

COSTS = """#include <stdio.h>
#include <stdlib.h>
#ifndef COST
#define COST 100
#endif
int main(void) {
  for (int i = 0; i < 10; i++) work(COST);
  if (COST == 1) abort();
  while (COST == 2) continue;
  printf("%d\\n", COST == 3);
}
"""
TWO = """#include <stdio.h>\r
float a[64][64], b[512];\r
int main(void) {\r
\tfloat sum = 0;\r
\tfor (int j = 0; j < 64; j++)\r
\t\tfor (int i = 0; i < 64; i++) a[i][j] = i + j;\r
\tfor (int i = 0; i < 512; i++) b[i] = 1.0f / (i + 1);\r
\tfor (int i = 0; i < 512; i++) sum += b[i];\r
\tprintf("%a %a\\n", sum, a[3][4]);\r
}"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("costs.c").write_text(VIRTUAL_CLOCK + COSTS)
    Path("two.c").write_bytes(TWO.encode())


@pytest.fixture
def planted(monkeypatch):
    """Each variant takes the seconds given for its name, or else 1. So does a patched program."""
    seconds, combinations = {}, {}
    build, time, run = Bench.build_timed, Bench.time, Runner.run

    def building(self, combination):
        built = build(self, combination)
        combinations[built.binary] = combination
        return built

    def timing(self, binary, targets):
        own = combinations[binary]
        return {t: Reading(seconds.get(own[t].name, 1), True) for t in targets}, time(
            self, binary, targets
        )[1]

    def running(self, binary, *rest):
        is_plain = "plain" in binary.resolve().parent.name
        return replace(
            run(self, binary, *rest), seconds=1 if is_plain else seconds.get("patched", 1)
        )

    monkeypatch.setattr(Bench, "build_timed", building)
    monkeypatch.setattr(Bench, "time", timing)
    monkeypatch.setattr(Runner, "run", running)
    return seconds


def test_each_way_for_a_variant_to_end_is_a_row():
    flags = ["-DCOST=25", "-DCOST=1", "-DCOST=2", "-DCOST=3", "-DCOST=@"]
    options = [f"--try-flags={each}" for each in flags]
    run_here(
        "tune", "costs.c", *options, "--timeout=0.5", "--repeat=2", "--with-features", "-o", "v.csv"
    )
    assert_fits_schema(Path("v.csv").absolute(), "variants")
    rows = loopfeat.read_features("v.csv").query("loop_id == 'main#0'")
    assert rows.variant.tolist() == ["original", *[f"flags({each})" for each in flags]]
    assert rows.status.tolist() == ["ok", "ok", "crashed", "timed_out", "differs", "build_failed"]
    assert (rows.seconds.tolist()[:2], rows.speedup.tolist()[:2]) == ([0.001, 0.00025], [1, 4])
    assert rows.no_iterations.tolist() == [10] * 6


def test_the_variant_that_changes_the_output_is_singled_out(planted):
    rows = loopfeat.tune("two.c", kinds="simd", repeat=2).query("variant == 'simd'")
    # Four partial sums of 1/n round otherwise than one.
    assert rows.set_index("loop_id").output_matches.to_dict() == {
        "main#0#0": True,
        "main#1": True,
        "main#2": False,
    }
    assert rows.applied.all() and rows.seconds_cv.notna().all()


@pytest.mark.parametrize(("most_clocked", "expected"), [(3000, 1), (0, 3)])
def test_the_time_is_the_least_clocked_or_the_lower_quartile_sampled(
    monkeypatch, most_clocked, expected
):
    readings = {"simd": itertools.cycle([5, 0, 1, 4, 3, 6]), "flags(-O1)": itertools.repeat(0)}
    monkeypatch.setattr("loopfeat.runtime.tune.variants.variant._MOST_CLOCKED", most_clocked)
    monkeypatch.setattr(Bench, "matches", lambda *_: True)
    monkeypatch.setattr(
        Bench, "build_timed", lambda _, own: Built(own, *[dict.fromkeys(own, True)] * 2)
    )

    def time(_, own, timed):
        name = own[timed[0]].name
        seconds = next(readings[name]) if name in readings else 6
        return dict.fromkeys(timed, Reading(seconds, True)), None

    monkeypatch.setattr(Bench, "time", time)
    Path("one.c").write_text(
        "int a[99], puts(const char *);\n"
        'int main(void) { for (int i = 0; i < 99; i++) a[i] = i; puts(""); }\n'
    )
    rows = loopfeat.tune("one.c", kinds="simd", flags=["-O1"], repeat=6).set_index("variant")
    assert (rows.seconds["simd"], rows.speedup["simd"]) == (expected, 6 / expected)
    assert rows.status["flags(-O1)"] == "too_short"


def test_a_directive_that_the_compiler_ignores_is_not_applied(planted):
    rows = loopfeat.tune("two.c", kinds="simd", repeat=1, cflags="-O0").query("variant == 'simd'")
    assert rows.applied.tolist() == [False] * 3


def test_a_loop_is_not_credited_with_the_remark_on_its_neighbour(planted):
    Path("two.c").write_text(TWO.replace("sum += b[i]", "sum = sum * b[i] + 1"))
    rows = loopfeat.tune("two.c", kinds="unroll", flags=["-O3"], repeat=1, cflags="-O1")
    vectorised = rows.set_index(["loop_id", "variant"]).variant_vectorised
    # The next line has a recurrence, which no compiler can vectorise.
    assert vectorised["main#1", "flags(-O3)"] and not vectorised["main#2", "flags(-O3)"]
    assert not vectorised["main#1", "original"]


@pytest.mark.parametrize("whole", [0.5, 1])
def test_a_patch_is_written_only_if_the_whole_program_is_faster(planted, whole):
    planted |= {"interchange(i,j)": 0.2, "patched": whole}
    said = run_here("tune", "two.c", "--try=interchange", "--repeat=1", "--patch=best.patch").stderr
    assert Path("two.c").read_bytes() == TWO.encode()
    if whole == 1:
        assert "not faster beyond the noise" in said and not Path("best.patch").exists()
        return
    subprocess.run(["git", "apply", "best.patch"], check=True, capture_output=True)
    outer, inner = "for (int j = 0; j < 64; j++)", "for (int i = 0; i < 64; i++)"
    swapped = TWO.replace(f"{outer}\r\n\t\t{inner}", f"{inner}\r\n\t\t{outer}")
    assert Path("two.c").read_bytes() == swapped.encode() != TWO.encode()


def test_a_nest_displaces_the_loop_inside_it_only_if_it_saves_more(planted):
    planted |= {"interchange(i,j)": 0.6, "simd": 0.5, "patched": 0.5}
    rows = loopfeat.tune("two.c", kinds="interchange,simd", repeat=1, patch="best.patch")
    assert rows[rows.in_patch][["loop_id", "variant"]].values.tolist() == [
        ["main#0#0", "simd"],
        ["main#1", "simd"],
    ]


@pytest.mark.parametrize("ignore", [[], [r"pid \d+"]])
def test_output_that_varies_confirms_nothing_until_it_is_ignored(planted, ignore):
    Path("two.c").write_text(
        "#include <unistd.h>\n" + TWO.replace("}", 'printf("pid %d", getpid()); }')
    )
    planted |= {"interchange(i,j)": 0.2, "patched": 0.5}
    options = [f"--ignore={each}" for each in ignore]
    said = run_here(
        "tune", "two.c", "--try=interchange", "--repeat=1", "--patch=p", *options
    ).stderr
    assert Path("p").exists() == bool(ignore) != ("differs from run to run" in said)


def test_a_search_that_was_cut_short_goes_on(planted, monkeypatch):
    attempt, attempts = search.Search._attempt, []

    def once(self, layer, combination):
        if attempts:
            raise search.OutOfBudgetError
        attempts.append(combination)
        return attempt(self, layer, combination)

    command = ["tune", "costs.c", "--try=unroll", "--repeat=1", "--append", "-o", "v.csv"]
    with monkeypatch.context() as patch:
        patch.setattr(search.Search, "_attempt", once)
        assert "the budget ran out" in run_here(*command).stderr
    assert "6 variants (2 in an earlier run) of 2 loops in 2 builds" in run_here(*command).stderr
    assert loopfeat.read_features("v.csv").query("loop_id == 'main#0'").status.tolist() == [
        "ok",
        "ok",
        "not_tried",
        "not_tried",
        *["ok"] * 4,
    ]


def test_a_budget_lets_optuna_try_other_tiles(monkeypatch):
    """Nothing is built for a variant here. The best tile is 8 by 256."""

    def timing(self, binary, targets):
        sizes = dict(
            re.findall(r"(\w)=(\d+)", "".join(variant.name for variant in binary.values()))
        )
        distance = sum(
            abs(math.log2(int(sizes.get(i, 1)) / best)) for i, best in (("j", 8), ("i", 256))
        )
        return dict.fromkeys(targets, Reading(1 + distance, True)), None

    monkeypatch.setattr(
        Bench, "build_timed", lambda _, own: Built(own, *[dict.fromkeys(own, True)] * 2)
    )
    monkeypatch.setattr(Bench, "time", timing)
    monkeypatch.setattr(Bench, "matches", lambda *_: True)
    listed, searched = (
        loopfeat.tune("two.c", kinds="tile", budget=budget) for budget in (None, 600)
    )
    assert tile_search.is_available() and listed.seconds.min() == 6 > searched.seconds.min()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"kinds": "unrol"}, "did you mean 'unroll'"),
        ({"budget": 0}, "above 0"),
        ({"ignore": "("}, "not a regular expression"),
        ({"patch": "two.c"}, "never overwritten"),
    ],
)
def test_a_wrong_request_is_refused(options, said):
    with pytest.raises(loopfeat.LoopfeatError, match=said):
        loopfeat.tune("two.c", **options)
