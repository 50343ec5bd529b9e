"""The CPU time of `loopfeat measure`, builds aside, over that of one plain run.

python benchmarks/measure_cost.py
python benchmarks/measure_cost.py samples/sort.c=30000 printer --options=--thorough

A program is FILE=ARGUMENT, or `printer`, which prints 2 GB. Each is built with -O2. The plain run
writes to a file, as it does under `measure`. User and system time of all processes count.
"""

import argparse
import os
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

SAMPLES = Path(__file__).parent.parent / "samples"
SIZES = {"stencil": 1600, "nbody": 3900, "dense": 850}
PROGRAMS = [*[f"{SAMPLES / name}.c={size}" for name, size in SIZES.items()], "printer"]
PRINTER = """#include <stdio.h>
static char block[1 << 16];
int main(void) {
  for (int i = 0; i < 1 << 16; i++) block[i] = i % 64 == 63 ? '\\n' : 'a' + i % 26;
  for (int i = 0; i < 1 << 15; i++) fwrite(block, 1, sizeof block, stdout);
}
"""
# The last line of `times` has the user and system time of the shell's children.
TIMED_COMPILER = '#!/bin/sh\n{compiler} "$@"\nstatus=$?\ntimes >> {log}\nexit $status\n'


def cpu_seconds(command: list[object], **options: object) -> float:
    def so_far() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = so_far()
    words = list(map(str, command))
    run = subprocess.run(words, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
    if run.returncode:
        sys.exit(run.stderr.decode())
    return so_far() - before


def seconds_in(log: Path) -> float:
    times = [word.removesuffix("s").split("m") for word in log.read_text().split()]
    return sum(60 * int(minutes) + float(seconds) for minutes, seconds in times)


def compare(program: str, options: list[str], turns: int, folder: Path) -> None:
    source, *arguments = program.split("=")
    if program == "printer":
        source = str(folder / "printer.c")
        Path(source).write_text(PRINTER)
    compiler, wrapper, log = os.environ.get("CC", "cc"), folder / "cc", folder / "builds"
    wrapper.write_text(TIMED_COMPILER.format(compiler=compiler, log=shlex.quote(str(log))))
    wrapper.chmod(0o700)
    cpu_seconds([*shlex.split(compiler), "-O2", source, "-lm", "-o", folder / "plain"])
    measure = [sys.executable, "-m", "loopfeat", "measure", source, *options, "--", *arguments]
    environment = os.environ | {"CC": str(wrapper)}
    figures = []
    for _ in range(turns):
        # The first run may pay for memory that the system has not touched yet.
        for _ in ("cold", "warm"):
            with tempfile.TemporaryFile() as output:
                plain = cpu_seconds([folder / "plain", *arguments], stdout=output)
        log.write_text("")
        whole = cpu_seconds(measure, stdout=subprocess.DEVNULL, env=environment)
        builds = seconds_in(log)
        figures.append((plain, whole - builds, builds, (whole - builds) / plain))
    line = "{:18} plain {:.2f} s, measure {:.2f} s and {:.2f} s of builds: {:.1f} times"
    print(line.format(Path(program).name, *map(median, zip(*figures, strict=True))), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("programs", nargs="*", default=PROGRAMS)
    parser.add_argument("--options", type=shlex.split, default="", help="for `measure`")
    parser.add_argument("--turns", type=int, default=3, help="the medians of so many are shown")
    options = parser.parse_args()
    if options.turns < 1:
        parser.error("--turns: at least 1")
    for program in options.programs:
        with tempfile.TemporaryDirectory() as folder:
            compare(program, options.options, options.turns, Path(folder))


if __name__ == "__main__":
    main()
