"""Look for wrong claims about loops, by comparing them with runs of many programs."""

import argparse
import itertools
import json
import math
import os
import shlex
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from soundness import branches, csmith, mutations, report
from soundness.campaign import Campaign
from soundness.conditions import programs as conditions
from soundness.grammar import programs as grammar
from soundness.jobs import TRIALS, Judging, Trying
from soundness.judging.judge import Effort
from soundness.judging.pragmas import COMPILERS

from loopfeat.runtime.verify.claims import ALL_GROUPS, Group

_DEFAULTS = {"thorough": 10, "survey": 40, "pragmas": 1, "claims": [Group.VERDICT, Group.SIZES]}
# This feed is for judging many conditions, so it spends less on all else.
_FOR_CONDITIONS = {"thorough": 100, "survey": 200, "pragmas": 10, "claims": [Group.VERDICT]}
_GENERATED = {"grammar": grammar, "conditions": conditions, "csmith": csmith}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    feeds = ["grammar", "conditions", "mutations", "csmith", *TRIALS, "files"]
    add("--feed", choices=feeds, default="grammar", help="`files` judges --programs unchanged")
    add("--loops", type=int, default=1000, help="stop once so many are judged (1000)")
    add("--seed", type=int, default=0)
    add("-j", "--jobs", type=int, default=1)
    add("--only", type=int, metavar="NUMBER", help="judge just this program of the seed")
    add("--show", action="store_true", help="print the program that --only names, and stop")
    add("--thorough", type=int, metavar="N", help="every claim, in 1 of N programs (10)")
    add("--survey", type=int, metavar="N", help="every analysis, in 1 of N (40)")
    add("--pragmas", type=int, metavar="N", help="build and run the pragmas, in 1 of N (1)")
    add("--coverage", action="store_true", help="trace the analysis in the surveyed programs")
    add("--missed", type=Path, metavar="FILE", help="list the branches that --coverage missed")
    add("--failures", type=Path, metavar="FOLDER", help="keep each failure as a C file")
    add("--reductions", type=int, default=2, metavar="N", help="cut down N of each kind (2)")
    add("--timeout", type=float, default=180, metavar="SECONDS", help="for one program (180)")
    add("--stall", type=float, default=2, metavar="SECONDS", help="for one call of barvinok (2)")
    add(
        "--claims",
        nargs="+",
        choices=list(Group),
        help="the groups of claims that every program is judged on (verdict sizes)",
    )
    add("--programs", type=Path, metavar="FOLDER", help="each C file here with a main is one")
    add("--cflags", type=shlex.split, default=[], help="for those, as in --cflags='-Iinc -DN=4'")
    add("--link", action="append", default=[], metavar="FILE", help="a further C file or library")
    add("--arguments", type=shlex.split, default=[], help="to run those programs with")
    is_for_conditions = parser.parse_known_args()[0].feed == "conditions"
    parser.set_defaults(**(_FOR_CONDITIONS if is_for_conditions else _DEFAULTS))
    options = parser.parse_args()
    if min(options.loops, options.jobs, options.stall, options.timeout) <= 0:
        parser.error("--loops, --jobs, --stall and --timeout must be above 0")
    if (options.feed in ("mutations", "files")) != bool(options.programs):
        parser.error("--programs goes with --feed mutations or files")
    options.files = mutations.runnable_files(options.programs) if options.programs else ()
    if options.programs and not options.files:
        parser.error(f"no C file in {options.programs} has a main and a loop")
    if options.feed == "csmith" and not csmith.header_folder():
        parser.error("csmith is not on PATH, or its headers are not beside it")
    if options.feed in TRIALS and (options.show or options.coverage):
        parser.error(f"--show and --coverage do not go with --feed {options.feed}")
    if options.show and options.only is None:
        parser.error("--show needs --only")
    return options


def generator(options):
    """From a program's number to the program."""
    if options.feed in _GENERATED:
        return partial(_GENERATED[options.feed].generate, options.seed)
    linked = [name if name.startswith("-") else os.path.abspath(name) for name in options.link]
    originals = mutations.Originals(
        options.files, tuple(options.cflags), tuple(linked), tuple(options.arguments)
    )
    if options.feed == "files":
        return originals.unchanged
    return partial(mutations.generate, originals, options.seed)


def _is_sampled(number, period):
    return period > 0 and number % period == 0


def jobs(options, coverage_folder):
    numbers = range(len(options.files)) if options.feed == "files" else itertools.count()
    for number in numbers if options.only is None else [options.only]:
        if options.feed in TRIALS:
            yield Trying(options.feed, options.seed, number, options.timeout)
            continue
        groups = ALL_GROUPS if _is_sampled(number, options.thorough) else frozenset(options.claims)
        compilers = COMPILERS if _is_sampled(number, options.pragmas) else ()
        effort = Effort(groups, _is_sampled(number, options.survey), compilers)
        folder = coverage_folder if options.coverage and effort.has_survey else None
        seconds = options.timeout * (4 if effort.has_survey else 1)
        yield Judging(generator(options), number, effort, seconds, folder)


def main():
    options = parse_options()
    if options.show:
        print(generator(options)(options.only).text, end="")
        return 0
    loops = math.inf if options.feed == "files" else options.loops
    with tempfile.TemporaryDirectory(prefix="soundness-") as folder:
        campaign = Campaign(
            jobs(options, folder),
            loops,
            options.failures,
            options.reductions,
            options.feed == "conditions",
        )
        tally = campaign.run(options.jobs, options.stall)
        print(*report.lines_of(tally), sep="\n")
        if os.listdir(folder):
            taken, total, missed = branches.reached(folder)
            print(f"branches of the analysis: {taken:,} of {total:,} ({taken / total:.1%})")
            if options.missed:
                options.missed.write_text(json.dumps(missed))
    return int(bool(tally.failures) or not tally.judged)


if __name__ == "__main__":
    sys.exit(main())
