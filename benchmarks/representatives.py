"""How well `phases` sums a program up, beside other ways to sample it, and what its timeline costs.

    python benchmarks/representatives.py FILE... [--link FILE]... [--cflags FLAGS] [--turns 3]

Each FILE is one program. An error is the largest over the loops, in points of a share. The cost
compares the processor times of the plain and the probed program. They share one core at the same
time, as a machine's speed changes by more than the probes cost.

The three ways of sampling may each look at 1% of the run. `spectral` takes the best number of
windows from 50 to 100, by the spectrum, and `fixed` takes 100, as SMARTS would; a window is a
ten-thousandth of the run. `clusters` cuts the run into 1,000 windows, and looks at the one nearest
the centre of each of 10 clusters, as SimPoint would. Their errors are root mean squares over
starting points, or over seeds. Each way chooses from one run, and is judged on that and on another.
"""

import argparse
import os
import shlex
import subprocess
import warnings
from pathlib import Path
from statistics import median

import numpy as np
from scipy.cluster.vq import kmeans2

from loopfeat.inputs.discovery import find_inputs
from loopfeat.runtime.launch import Launch
from loopfeat.runtime.phases.recording import Recorder
from loopfeat.runtime.phases.sampling import expected_errors
from loopfeat.runtime.phases.study import regions_of
from loopfeat.settings import Settings

UNITS, BUDGET, CLUSTERS, TRIES = 10_000, 100, 10, 32


def windows(timeline, loops, count):
    return timeline.lead.shares(loops, np.linspace(0, timeline.seconds, count + 1))


def root_mean_square(estimates, truth):
    return 100 * float(np.sqrt((np.abs(np.array(estimates) - truth).max(axis=1) ** 2).mean()))


def systematic(shares, count):
    places = ((np.arange(TRIES)[:, None] / TRIES + np.arange(count)) * UNITS / count).astype(int)
    return root_mean_square(shares[places].mean(axis=1), shares.mean(axis=0))


def clustered(chosen_from, judged_on):
    estimates = []
    for seed in range(TRIES):
        # A little noise keeps equal windows from being fewer than the clusters.
        points = chosen_from + np.random.default_rng(seed).normal(0, 1e-6, chosen_from.shape)
        with warnings.catch_warnings(action="ignore"):
            centres, labels = kmeans2(points, CLUSTERS, minit="++", seed=seed)
        nearest = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=0)
        estimates.append(np.bincount(labels, minlength=CLUSTERS) @ judged_on[nearest] / len(labels))
    return root_mean_square(estimates, judged_on.mean(axis=0))


def sampling_errors(first, second):
    loops = first.lead.busiest(0, first.seconds, 0.001, 100)
    counts = np.arange(BUDGET // 2, BUDGET + 1)
    expected = np.max([expected_errors(s, counts) for s in windows(first, loops, UNITS).T], axis=0)
    coarse = UNITS * CLUSTERS // BUDGET
    for judged in (first, second):
        fine = windows(judged, loops, UNITS)
        yield systematic(fine, counts[expected.argmin()])
        yield systematic(fine, BUDGET)
        yield clustered(windows(first, loops, coarse), windows(judged, loops, coarse))


def error_in_other_run(region, first, second):
    """Of the same iterations there, against the same whole."""
    marks = [np.concatenate([level.marks for level in t.lead.levels]) for t in (first, second)]
    if len(marks[0]) != len(marks[1]):
        return float("nan")
    ends = [*region.rhythm.bounds[[0, -1]], *region.representative[:2]]
    moved = np.interp(ends, *[np.sort(t.lead.events) for t in (first, second)])
    loops = second.lead.busiest(*moved[:2], 0.001, 200)
    return (
        100
        * np.abs(second.lead.shares(loops, moved[:2]) - second.lead.shares(loops, moved[2:])).max()
    )


def side_by_side(recorder):
    harness = recorder.harness
    recorder.reader.clear(recorder.choice.events)
    core = {min(os.sched_getaffinity(0))}
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    runs = [
        subprocess.Popen(
            [binary, *harness.runner.arguments],
            preexec_fn=lambda: os.sched_setaffinity(0, core),
            **quiet,
        )
        for binary in (recorder.binary, harness.plain)
    ]
    probed, plain = (sum(os.wait4(run.pid, 0)[2][:2]) for run in runs)
    return probed / plain


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--link", action="append", type=Path, default=[])
    parser.add_argument("--cflags", type=shlex.split, default=["-O2"])
    parser.add_argument("--arguments", type=shlex.split, default=[])
    parser.add_argument(
        "--turns", type=int, default=3, help="pairs of runs, with and without probes"
    )
    options = parser.parse_args()
    launch = Launch(tuple(options.cflags), (), tuple(options.arguments), None)
    for file in options.files:
        with launch.harness(
            find_inputs([file, *options.link], (), None), Settings(), None
        ) as harness:
            harness.runner.feed(b"")
            harness.run_plain()
            recorder = Recorder(harness)
            first, second = (recorder.record()[0] for _ in range(2))
            slower = median(side_by_side(recorder) for _ in range(options.turns))
            regions = [r for r in regions_of(first, harness.program.loops) if r.rhythm]
            print(f"{file.name}: {first.seconds:.2f} s, {slower - 1:+.1%} with the timeline")
            if not regions:
                print("  no period")
                continue
            main = max(regions, key=lambda region: region.end - region.start)
            loop = "no loop" if main.loop is None else harness.program.loops[main.loop]
            stretch, seconds = main.representative, main.end - main.start
            print(
                "  "
                f"{loop if main.loop is None else f'{loop.node.id} at line {loop.position.line}'}: "
                f"{seconds / first.seconds:.0%} of the run, {main.rhythm.periods} periods of "
                f"{main.rhythm.iterations}; {(stretch.end - stretch.start) / seconds:.2%} of it, "
                "error "
                f"{100 * stretch.error:.2f}, in another run "
                f"{error_in_other_run(main, first, second):.2f}"
            )
            errors = [f"{error:.2f}" for error in sampling_errors(first, second)]
            print(
                "  spectral, fixed, clusters:",
                *errors[:3],
                "; in another run:",
                *errors[3:],
                flush=True,
            )


if __name__ == "__main__":
    main()
