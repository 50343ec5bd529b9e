"""How far Valgrind's count for a loop moves over five runs, with and without the fixed set-up.

python benchmarks/instruction_variation.py FILE...

Each file is a program, built with -O2 and run with no arguments.
"""

import os
import sys
from itertools import product
from pathlib import Path
from unittest.mock import patch

from loopfeat.inputs.discovery import Input
from loopfeat.runtime.build import Recipe
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.measure.profile import valgrind
from loopfeat.runtime.setup import Setup, held_still
from loopfeat.settings import CompileFlags, Settings

SETUPS = {"held still": held_still, "as found": lambda: Setup((), dict(os.environ), {})}
GROWTH = {"the same environment": 0, "an environment that grows": 1001}


def spreads(harness, setup, growth):
    """For each loop that has a count: its greatest less its least, over the least."""
    runs = []
    for run in range(5):
        with patch.dict(os.environ, MORE="x" * growth * run):
            harness.setup = setup()
        counts = valgrind.count_instructions(harness)
        runs.append([count[0] for count in counts if count])
    return [(max(counts) - min(counts)) / min(counts) for counts in zip(*runs, strict=True)]


def main():
    found = {case: [] for case in product(SETUPS, GROWTH)}
    loops = 0
    for file in map(Path, sys.argv[1:]):
        recipe = Recipe([Input(file.name, file)], CompileFlags(), ("-O2",))
        with Harness.open(recipe, Settings(), (), None) as harness:
            loops += len(harness.program.loops)
            for setup, growth in found:
                found[setup, growth] += spreads(harness, SETUPS[setup], GROWTH[growth])
    for (setup, growth), values in found.items():
        print(
            f"{setup}, {growth}: {len(values)} of {loops} loops counted, "
            f"{sum(map(bool, values))} vary, by at most {max(values):.4%}"
        )


if __name__ == "__main__":
    main()
