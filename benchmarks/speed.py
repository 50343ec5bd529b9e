"""Time `loopfeat extract --no-cache` beside `gcc -O3 -S` on the same C files."""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LOOPFEAT = [sys.executable, "-m", "loopfeat", "extract"]


def timed(commands, environment=None):
    """The seconds on the clock, and of CPU, that the commands take one after another."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    for command in commands:
        subprocess.run(command, check=True, capture_output=True, env=environment)
    clock, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return clock, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compiles(file, flags):
    command = ["gcc", "-fsyntax-only", *flags, file]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="C files, or folders of them")
    parser.add_argument("-I", dest="folders", action="append", default=[], metavar="DIR")
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB")
    parser.add_argument("--repeat", type=int, default=5)
    parser.add_argument("--extended", action="store_true")
    options = parser.parse_args()

    flags = [f"-I{folder}" for folder in options.folders]
    found = [f for p in options.paths for f in (sorted(p.rglob("*.c")) if p.is_dir() else [p])]
    kept = [file for file in found if not any(map(file.match, options.exclude))]
    files = [str(file.resolve()) for file in kept if compiles(file.resolve(), flags)]
    if not files:
        parser.error("gcc accepts none of these files")

    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"LOOPFEAT_CACHE_DIR": scratch}
        extract = [*LOOPFEAT, *flags, *files, "-o", f"{scratch}/features.csv"]
        extract += ["--extended"] * options.extended
        work = {
            "gcc -O3 -S": [["gcc", "-O3", "-S", *flags, f, "-o", os.devnull] for f in files],
            "extract --no-cache": [[*extract, "--no-cache"]],
            "extract, from the cache": [extract],
        }
        timed([extract], environment)
        # Taking turns spreads a busy moment of the machine over all three.
        rounds = [[timed(c, environment) for c in work.values()] for _ in range(options.repeat)]

    print(f"{len(files)} files, median of {options.repeat} runs")
    reference = statistics.median(times[0][0] for times in rounds)
    for name, runs in zip(work, zip(*rounds, strict=True), strict=True):
        clock, cpu = map(statistics.median, zip(*runs, strict=True))
        print(f"{name:24} {clock:7.2f} s {cpu:7.2f} s of CPU {clock / reference:6.2f} times gcc")


if __name__ == "__main__":
    main()
