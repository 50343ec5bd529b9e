"""Score verdicts against loops that are labelled parallel, in AutoParBench's JSON format.

    python benchmarks/score_labels.py FOLDER [-I DIR]...

Each `x.c` under FOLDER that has an `x.c.json` beside it is scored. A loop whose `pragma type` is
not NULL is labelled parallel. NULL does not mean serial, so only recall is measured. No labelled
loop is left out: one that gets no row counts as a miss.
"""

import argparse
import json
import warnings
from pathlib import Path

import loopfeat


def labelled_lines(labels: Path) -> list[int]:
    entries = json.loads(labels.read_text()).items()
    loops = [entry for key, entry in entries if key.startswith("loop")]
    return [int(loop["loop line"]) for loop in loops if loop["pragma type"] != "NULL"]


def misses(source: Path, lines: list[int], include_dirs: list[str]) -> list[str]:
    try:
        rows = loopfeat.extract(source, extended=True, include_dirs=include_dirs)
    except loopfeat.LoopfeatError as error:
        return [f"{source}:{line}: {error}" for line in lines]
    found = []
    for line in lines:
        here = rows[rows["line"] == line]
        if here.empty or not here["data_dependence_free"].all():
            found.append(f"{source}:{line}: {'no row' if here.empty else here['reason'].max()}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("-I", dest="include_dirs", action="append", default=[])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", loopfeat.LoopfeatWarning)
    labelled = missed = 0
    for labels in sorted(arguments.folder.rglob("*.c.json")):
        if lines := labelled_lines(labels):
            found = misses(labels.with_suffix(""), lines, arguments.include_dirs)
            labelled, missed = labelled + len(lines), missed + len(found)
            print(*found, sep="\n", end="\n" if found else "", flush=True)
    share = (labelled - missed) / max(1, labelled)
    print(f"{labelled - missed} of {labelled} labelled loops are true ({share:.1%})")


if __name__ == "__main__":
    main()
