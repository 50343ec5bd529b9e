"""How much slower the timed run of `loopfeat measure` is than the plain program.

python benchmarks/distortion.py samples/dense.c --cflags=-O2 --arguments 600

The two programs run in turns, and the figure is the median ratio within a turn. The plain program
is also held against itself, which shows how much of that is the machine's noise.
"""

import argparse
import shlex
import sys
from pathlib import Path
from statistics import median, quantiles

from loopfeat.errors import LoopfeatError
from loopfeat.inputs.discovery import find_inputs
from loopfeat.runtime.build import Recipe
from loopfeat.runtime.counting import count_loops
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.measure.experiment import Experiment
from loopfeat.runtime.measure.timing import choose_loops
from loopfeat.settings import CompileFlags, Settings


def compare(harness: Harness, turns: int) -> None:
    experiment = Experiment(harness)
    harness.run_plain()
    counted = count_loops(experiment.harness)
    chosen, _ = choose_loops(experiment, counted)
    runs = {
        "plain": lambda: harness.run_plain().seconds,
        "timed": lambda: experiment.clock(chosen)[1],
        "plain again": lambda: harness.run_plain().seconds,
    }
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    for turn in range(turns):
        for name in [*runs, *runs][turn % len(runs) :][: len(runs)]:
            seconds[name].append(runs[name]())
    entries = sum(counted[number].entries or 0 for number in chosen)
    print(f"{len(chosen)} of {len(counted)} loops timed, entered {entries:,} times; {turns} turns")
    plain = seconds.pop("plain")
    print(f"{'plain':12} {median(plain):.4f} s")
    for name, taken in seconds.items():
        low, middle, high = quantiles(a / b - 1 for a, b in zip(taken, plain, strict=True))
        print(
            f"{name:12} {median(taken):.4f} s  {middle:+.1%} (quartiles {low:+.1%}, {high:+.1%}; "
            f"fastest runs {min(taken) / min(plain) - 1:+.1%})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, help="the C files of one program")
    parser.add_argument("--cflags", type=shlex.split, default="-O2", help="with any -I and -D")
    parser.add_argument("--ldflags", type=shlex.split, default="")
    parser.add_argument("--arguments", type=shlex.split, default="", help="for the program")
    parser.add_argument("--turns", type=int, default=15)
    options = parser.parse_args()
    if options.turns < 2:
        parser.error("--turns: at least 2")
    try:
        inputs = find_inputs(options.files, (), None)
        recipe = Recipe(inputs, CompileFlags(), tuple(options.cflags), tuple(options.ldflags))
        with Harness.open(recipe, Settings(), options.arguments, None) as harness:
            compare(harness, options.turns)
    except LoopfeatError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
