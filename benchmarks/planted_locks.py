"""Judge `loopfeat locks` on the planted programs of the tests, at a size at which times tell.

    python benchmarks/planted_locks.py [--size 10000] [--compiler CC --launcher COMMAND]

The costliest fault must rank first, each section must get its expected fix, and each fix must keep
the output and pass ThreadSanitizer. A build by `--compiler` must give the same counts and fixes.
"""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

import loopfeat

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "locks"))
from planted import expected_in, judge_patches, programs

SMALL = 200


def counts_and_fixes(**options):
    rows = loopfeat.profile_locks("p.c", defines={"N": SMALL}, **options).sort_values("line")
    return rows[["line", "lock", "acquisitions", "threads", "fix", "patch"]].to_csv(index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--compiler", default="")
    parser.add_argument("--launcher", default="")
    options, tally = parser.parse_args(), Counter()
    for name, text in programs().items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            Path("p.c").write_text(text)
            rows = loopfeat.profile_locks("p.c", defines={"N": options.size})
            expected = expected_in(text, options.size)
            fixes = dict(zip(rows.line, rows.fix.astype(object).fillna("none"), strict=True))
            judge_patches(Path("p.c").absolute(), set(rows.patch.dropna()), SMALL)
            results = {
                "programs": True,
                "rank the costliest first": expected[rows.line[0]].is_first,
                "have the expected fixes": fixes == {n: each.fix for n, each in expected.items()},
            }
            if options.compiler:
                other = counts_and_fixes(compiler=options.compiler, launcher=options.launcher)
                results["are the same in the other build"] = other == counts_and_fixes()
            tally.update({key: int(value) for key, value in results.items()})
            tally["patches keep the output and have no race"] += rows.patch.nunique()
            if wrong := [key for key, value in results.items() if not value]:
                print(f"{name}: does not count for {wrong}: {fixes}, {rows.priority.tolist()}")
    for what, count in tally.items():
        print(count, what)


if __name__ == "__main__":
    main()
