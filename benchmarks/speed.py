"""Time loopfeat beside `gcc -O3 -S` on the same C files, and print each ratio."""

import argparse
import itertools
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

LOOPFEAT = [sys.executable, "-P", "-m", "loopfeat"]
CORES = 2
GCC, ONE_JOB, ALL_JOBS = "gcc -O3 -S", "extract -j 1", f"extract -j {CORES}"
EXTENDED, CACHED = "extract -j 1 --extended", f"extract -j {CORES}, from the cache"
# By name: what is timed, what it is divided by, and in which kind of time.
RATIOS = {
    "cpu": (ONE_JOB, GCC, "cpu"),
    "clock": (ALL_JOBS, GCC, "clock"),
    "extended": (EXTENDED, ONE_JOB, "cpu"),
    "cached": (CACHED, GCC, "clock"),
}


class Times(NamedTuple):
    clock: float
    cpu: float


class Work(NamedTuple):
    commands: list[list[str]]
    folder: Path | None = None
    prepare: Callable[[], None] = lambda: None


def run(command, folder=None):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(command)}\n{result.stdout}{result.stderr}")


def timed(work):
    work.prepare()
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    for command in work.commands:
        run(command, work.folder)
    clock, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Times(clock, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def compare(works, ratios, repeat):
    """Taking turns spreads a busy moment of the machine over all of them."""
    names = list(dict.fromkeys(name for top, bottom, _ in ratios for name in (bottom, top)))
    rounds = [{name: timed(works[name]) for name in names} for _ in range(repeat)]
    for top, bottom, kind in ratios:
        over, under = (
            statistics.median(getattr(times[name], kind) for times in rounds)
            for name in (top, bottom)
        )
        figures = f"{kind:5} {over:7.2f} s / {under:6.2f} s = {over / under:5.2f}"
        print(f"{top:32} {figures} times {bottom}", flush=True)


def compiling(files, flags):
    return [["gcc", "-O3", "-S", *flags, str(file), "-o", os.devnull] for file in files]


def flags_of(options, place=lambda folder: folder):
    return [f"-I{place(f.resolve())}" for f in options.folders] + [f"-D{d}" for d in options.macros]


def time_extract(files, options, scratch):
    flags = flags_of(options)
    extract = [*LOOPFEAT, "extract", *flags, *map(str, files), "-o", f"{scratch}/features.csv"]
    works = {
        GCC: Work(compiling(files, flags)),
        ONE_JOB: Work([[*extract, "--no-cache", "-j1"]]),
        ALL_JOBS: Work([[*extract, "--no-cache", f"-j{CORES}"]]),
        EXTENDED: Work([[*extract, "--no-cache", "-j1", "--extended"]]),
        CACHED: Work([[*extract, f"-j{CORES}"]]),
    }
    # This fills loopfeat's cache, and Python's of compiled modules.
    timed(works[CACHED])
    compare(works, [RATIOS[name] for name in options.only or RATIOS], options.repeat)


def time_check(files, options, scratch):
    """In a copy of the sources, with a repository of its own."""
    top = Path(os.path.commonpath([file.parent for file in files]))
    copy = Path(shutil.copytree(top, scratch / "copy", ignore=shutil.ignore_patterns(".git")))
    flags = flags_of(options, lambda f: copy / f.relative_to(top) if f.is_relative_to(top) else f)
    names = [str(file.relative_to(top)) for file in files]
    author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for words in (["init"], ["add", "--force", "."], [*author, "commit", "-m", "Start"]):
        run(["git", *words], copy)
    check = [*LOOPFEAT, "check", *flags, f"-j{CORES}"]
    baseline, against = ["--baseline", f"{scratch}/loops.json"], ["--against", "HEAD"]
    # Each way to compare has its own cache, as it would in a project that uses only that one.
    against += ["--cache-dir", f"{scratch}/cache-against"]
    for warming in ([*baseline, "--update"], baseline, against):
        run([*check, *names, *warming], copy)
    edits = itertools.count()
    for edited in options.edit:
        name = str(edited.resolve().relative_to(top))

        def edit(name=name):
            """Each is new, so the file is never in the cache."""
            added = f"\nint edited_{next(edits)};\n".encode()
            (copy / name).write_bytes((top / name).read_bytes() + added)

        checks = {
            "check --baseline, every file": Work([[*check, *names, *baseline]], copy, edit),
            "check --baseline, that file": Work([[*check, name, *baseline]], copy, edit),
            "check --against, every file": Work([[*check, *names, *against]], copy, edit),
        }
        print(f"after an edit to {name}")
        works = checks | {GCC: Work(compiling([name], flags), copy)}
        compare(works, [(title, GCC, "clock") for title in checks], options.repeat)
        shutil.copyfile(top / name, copy / name)


def compiles(file, flags):
    command = ["gcc", "-fsyntax-only", *flags, file]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="C files, or folders of them")
    parser.add_argument("-I", dest="folders", type=Path, action="append", default=[], metavar="DIR")
    parser.add_argument("-D", dest="macros", action="append", default=[], metavar="NAME[=VALUE]")
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB")
    parser.add_argument("--repeat", type=int, default=5, help="the runs, of which the median")
    parser.add_argument("--only", action="append", choices=RATIOS, help="just these of `extract`")
    parser.add_argument(
        "--edit",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="time `check` after an edit to a copy of FILE, and `extract` only as --only asks",
    )
    options = parser.parse_args()

    found = [f for p in options.paths for f in (sorted(p.rglob("*.c")) if p.is_dir() else [p])]
    kept = [file.resolve() for file in found if not any(map(file.match, options.exclude))]
    files = [file for file in kept if compiles(file, flags_of(options))]
    if not files:
        parser.error("gcc accepts none of these files")
    if any(file.resolve() not in files for file in options.edit):
        parser.error("--edit must name one of the files, which gcc accepts")
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])

    print(f"gcc accepts {len(files)} of {len(kept)} files; median of {options.repeat} runs")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LOOPFEAT_CACHE_DIR"] = f"{scratch}/cache"
        # An installed package has its modules compiled.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        if options.only or not options.edit:
            time_extract(files, options, Path(scratch))
        if options.edit:
            time_check(files, options, Path(scratch))


if __name__ == "__main__":
    main()
