"""The misses and the processor time of `loopfeat cache`, beside Cachegrind's.

python benchmarks/against_cachegrind.py samples/dense.c samples/stencil.c --arguments 200

Each file is one program, together with any that --link names. Cachegrind runs the plain build, and
its misses are summed over the program's own files, as `cache` does not see the C library.
"""

import argparse
import os
import shlex
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

from loopfeat.errors import LoopfeatError
from loopfeat.inputs.discovery import find_inputs
from loopfeat.runtime.build import Recipe
from loopfeat.runtime.cachesim.request import Request
from loopfeat.runtime.cachesim.simulator import Simulator
from loopfeat.runtime.cachesim.study import study_with
from loopfeat.runtime.harness import Harness
from loopfeat.settings import CompileFlags, Settings

SYSTEM_FILES = ("???", "./", "/usr/", "/build/")


class Figures(NamedTuple):
    l1: int
    l2: int
    run_seconds: float
    # With reading and building the program.
    all_seconds: float


def processor_seconds() -> float:
    return sum(os.times()[:4])


def simulated(harness: Harness, request: Request, started: float) -> Figures:
    simulator, ended = Simulator(harness), []
    built = processor_seconds()
    study = study_with(simulator, request, lambda _: ended.append(processor_seconds()))
    counts = study.outcomes[0].counts
    whole = processor_seconds() - started
    return Figures(counts["l1_misses"], counts["l2_misses"], ended[0] - built, whole)


def under_cachegrind(harness: Harness, request: Request) -> Figures:
    started, profile = processor_seconds(), harness.scratch / "cachegrind.out"
    first, last = (f"{v.size},{v.ways},{v.line}" for v in request.machines[0].levels)
    tool = ["valgrind", "--tool=cachegrind", "--cache-sim=yes", f"--cachegrind-out-file={profile}"]
    tool += [f"--I1={first}", f"--D1={first}", f"--LL={last}"]
    binary, built = harness.plain, processor_seconds()
    harness.runner.run(binary, replace(harness.setup, launcher=(*harness.setup.launcher, *tool)))
    ended = processor_seconds()
    counts, events, is_own = Counter[str](), [], False
    for line in profile.read_text().splitlines():
        if line.startswith("events:"):
            events = line.split()[1:]
        elif line.startswith("fl="):
            is_own = not line[3:].startswith(SYSTEM_FILES)
        elif is_own and line[:1].isdigit():
            counts.update(dict(zip(events, map(int, line.split()[1:]), strict=False)))
    l1, l2 = counts["D1mr"] + counts["D1mw"], counts["DLmr"] + counts["DLmw"]
    return Figures(l1, l2, ended - built, ended - started)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, help="one C file for each program")
    parser.add_argument("--link", type=Path, action="append", default=[], help="a file of each")
    parser.add_argument("--cflags", type=shlex.split, default="-O1 -fno-inline", help="and -I, -D")
    parser.add_argument("--arguments", type=shlex.split, default="", help="for each program")
    parser.add_argument("--l1", default="32K,8,64")
    parser.add_argument("--l2", default="256K,8,64")
    options = parser.parse_args()
    pairs = []
    print(f"{'each with Cachegrind second':28}{'L1 misses':>30}{'L2 misses':>30}{'seconds':>12}")
    try:
        request = Request.of([options.l1, options.l2], 1, (), (), (), None)
        for file in options.files:
            inputs, started = find_inputs([file, *options.link], (), None), processor_seconds()
            recipe = Recipe(inputs, CompileFlags(), (*options.cflags, "-gdwarf-4"))
            with Harness.open(recipe, Settings(), options.arguments, None) as harness:
                harness.runner.feed(b"")
                ours = simulated(harness, request, started)
                theirs = under_cachegrind(harness, request)
            pairs.append((ours, theirs))
            misses = "".join(
                f"{a:11,}{b:11,}{a / b - 1 if b else float('nan'):+8.2%}"
                for a, b in zip(ours[:2], theirs[:2], strict=True)
            )
            print(f"{file.name:28}{misses}{ours[2]:6.2f}{theirs[2]:6.2f}", flush=True)
    except LoopfeatError as error:
        sys.exit(str(error))
    for name, field in (("the run", 2), ("with reading and building", 3)):
        ours, theirs = (median(pair[side][field] for pair in pairs) for side in (0, 1))
        ratio = median(one[field] / other[field] for one, other in pairs)
        print(f"median seconds, {name}: {ours:.2f} and {theirs:.2f}; median ratio {ratio:.2f}")


if __name__ == "__main__":
    main()
