"""How much faster `tune --patch` makes programs than `gcc -O3` alone, beside clang with Polly.

    python benchmarks/tuned_speedup.py FILE... [--link FILE]... [--cflags FLAGS] [--printing FLAGS]

Each FILE is one program, and a copy of it is patched. The builds take turns, in runs that took no
part in the tuning, and the fastest run of each counts. `--printing` makes a program print its
results, which the patch must keep. Polly runs on one thread.
"""

import argparse
import shlex
import shutil
import subprocess
import tempfile
import time
import warnings
from pathlib import Path
from statistics import geometric_mean

import loopfeat

KINDS = ["interchange", "tile", "unroll", "simd"]
GCC, POLLY = ["gcc", "-O3", "-fopenmp-simd"], ["clang", "-O3", "-mllvm", "-polly"]


def built(compiler, source, others, binary):
    subprocess.run([*compiler, "-w", source, *others, "-lm", "-o", binary], check=True)
    return binary


def seconds(binary):
    started = time.perf_counter()
    subprocess.run(binary, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    return time.perf_counter() - started


def trial(file, options, folder):
    """The speed-ups of the patch and of Polly, whether the output stayed, and the patch's rows."""
    copy, patch = Path(shutil.copy(file, folder)), folder / "best.patch"
    flags = [*options.cflags, "-I", str(file.parent)]
    with warnings.catch_warnings(action="ignore"):
        cflags = shlex.join(["-O3", *flags])
        rows = loopfeat.tune([copy, *options.link], kinds=KINDS, cflags=cflags, patch=patch)
    if patch.exists():
        subprocess.run(["git", "apply", patch], cwd=folder, check=True, capture_output=True)
    others = [*flags, *options.link]
    builds = [(GCC, file), (GCC, copy), (POLLY, file)]
    binaries = [built(*build, others, folder / str(n)) for n, build in enumerate(builds)]
    turns = [list(map(seconds, binaries)) for _ in range(options.turns)]
    plain, patched, polly = map(min, zip(*turns, strict=True))
    printing = [
        built(*build, [*others, *options.printing], folder / f"p{n}")
        for n, build in enumerate(builds[:2])
    ]
    outputs = {
        (run.stdout, run.stderr)
        for run in (subprocess.run(p, capture_output=True, check=True) for p in printing)
    }
    return (
        plain / patched if patch.exists() else 1,
        plain / polly,
        len(outputs) == 1,
        rows[rows.in_patch],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--link", action="append", default=[])
    parser.add_argument("--cflags", type=shlex.split, default=[])
    parser.add_argument("--printing", type=shlex.split, default=[])
    parser.add_argument("--turns", type=int, default=9)
    options, results = parser.parse_args(), []
    for file in options.files:
        with tempfile.TemporaryDirectory() as folder:
            tuned, polly, is_same, rows = trial(file.absolute(), options, Path(folder))
        results.append((tuned, polly, is_same, len(rows) > 0))
        print(
            f"{file.name}: {tuned:.2f}, Polly {polly:.2f}",
            *rows.variant,
            "" if is_same else "OTHER OUTPUT",
            flush=True,
        )
    tuned, polly, same, patched = zip(*results, strict=True)
    print(f"geometric means: {geometric_mean(tuned):.2f}, Polly {geometric_mean(polly):.2f}")
    print(f"{sum(patched)} of {len(results)} got a patch, and {sum(same)} keep their output")


if __name__ == "__main__":
    main()
