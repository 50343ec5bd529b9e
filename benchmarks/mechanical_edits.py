"""Count the false alarms and misses of `loopfeat check` on random edits of C files."""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from edits.trial import run_trials

from loopfeat.inputs.discovery import find_inputs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("-I", type=Path, action="append", default=[], dest="include_dirs")
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB")
    parser.add_argument("--edits", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    files = [entry.path for entry in find_inputs(options.folders, options.exclude, None)]
    if not files or not all(file.is_file() for file in files) or options.edits < 1:
        parser.error("expected folders with C files, and --edits of at least 1")

    scratch, results = Path(tempfile.mkdtemp(prefix="loopfeat-edits-")), []
    for index, file in enumerate(files):
        numbers = range(*(options.edits * end // len(files) for end in (index, index + 1)))
        folder = scratch / f"{index}-{file.stem}"
        for result in run_trials(file, options.include_dirs, numbers, options.seed, folder):
            results.append(result)
            if result.false_alarms or result.is_missed:
                print(result, flush=True)

    for edit, uses in sorted(Counter(e for r in results for e in r.change.edits).items()):
        print(f"{uses:5} {edit}")
    breaking = sum(result.change.broken is not None for result in results)
    false_alarms = sum(bool(result.false_alarms) for result in results)
    misses = sum(result.is_missed for result in results)
    print(f"files: {len(files)}, harmless: {len(results) - breaking}, breaking: {breaking}")
    print(f"changes with a false alarm: {false_alarms}, misses: {misses}")
    if not (false_alarms or misses):
        shutil.rmtree(scratch)
    return bool(false_alarms or misses)


if __name__ == "__main__":
    sys.exit(main())
