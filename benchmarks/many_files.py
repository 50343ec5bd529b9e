"""Time and peak memory of `extract --no-cache` on N generated files, and on a tenth of them.

    python benchmarks/many_files.py 20000

Other arguments go to `extract`. The memory figures need Linux.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

TYPES = ("int", "long", "float", "double", "short")
HEADERS = ("", "#include <stdio.h>\n", "#include <math.h>\n", "#include <stdlib.h>\n")
LOOPS = (
    "for (int i = {k}; i < {n}; i++) {a}[i] = {a}[i - {k}] + {b}[i] * {c};",
    "for (int i = 0; i < {n}; i += {k}) sum += {a}[i] * {b}[i + {c}];",
    "for (int i = 0; i < {n}; i++) if ({b}[i] > {c}) {a}[{k} * i] = {b}[i];",
    "for (int i = 0; i < {n}; i++) {a}[(int){b}[i] % {c}] += {k};",
    "for (int i = 0; i < {n}; i++) for (int j = 0; j < {c}; j++) {a}[{c} * i + j] = {b}[j] + {k};",
    "for (int i = {k}; i < {n}; i++) for (int j = 0; j <= i; j++) {a}[i] -= {b}[j + {c}];",
    "for (int i = {n} - 1; i >= {k}; i--) {{ {type} t = {a}[i]; {a}[i] = {b}[i]; {b}[i] = t; }}",
    "while (sum < {c} && {n} > {k}) sum += {a}[--{n}];",
)
FILES_PER_FOLDER = 500
SAMPLE_SECONDS = 0.1


def source(seed: int) -> str:
    """Names and constants differ from file to file, so that little is memoised across them."""
    choose = random.Random(seed)
    text = choose.choice(HEADERS)
    for number in range(choose.randint(1, 2)):
        names = {role: f"{role}{choose.randrange(10**4)}" for role in "nab"}
        names["type"] = choose.choice(TYPES)
        head = "{type} f{0}(int {n}, {type} *{a}, {type} *{b}) {{\n  {type} sum = 0;\n"
        text += head.format(number, **names)
        for loop in choose.choices(LOOPS, k=choose.randint(1, 2)):
            text += f"  {loop.format(k=choose.randint(1, 9), c=choose.randint(2, 999), **names)}\n"
        text += "  return sum;\n}\n"
    return text


def generate(folder: Path, count: int) -> None:
    for number in range(count):
        path = folder / f"{number // FILES_PER_FOLDER:04}" / f"{number:07}.c"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source(number))


def peak_megabytes(process: int) -> float:
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()):
            return int(peak[1]) / 1024
    return 0


def measure(count: int, options: list[str]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch, "corpus"), count)
        command = [sys.executable, "-m", "loopfeat", "extract", "--no-cache", *options]
        command += [f"{scratch}/corpus", "-o", f"{scratch}/rows.csv"]
        peaks: dict[int, float] = {}
        started = time.perf_counter()
        with subprocess.Popen(command) as run:
            while run.returncode is None:
                workers = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
                for process in (run.pid, *map(int, workers)):
                    peaks[process] = max(peaks.get(process, 0), peak_megabytes(process))
                with suppress(subprocess.TimeoutExpired):
                    run.wait(SAMPLE_SECONDS)
        seconds = time.perf_counter() - started
    if run.returncode:
        sys.exit(f"extract ended with status {run.returncode}")
    main = peaks.pop(run.pid)
    each = ", ".join(f"{peak:.0f}" for peak in peaks.values())
    print(
        f"{count:,} files: {seconds:.1f} s; peak MB: {main:.0f} in the command, {each} in workers"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=int)
    arguments, options = parser.parse_known_args()
    if arguments.files < 10:
        parser.error("at least 10 files are needed")
    few, many = (measure(count, options) for count in (arguments.files // 10, arguments.files))
    print(f"10 times the files take {many / few:.1f} times as long")


if __name__ == "__main__":
    main()
