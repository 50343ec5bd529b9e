"""Score the rules of `loopfeat check` that need no baseline, on programs that are labelled by name.

    python benchmarks/score_races.py FOLDER [-I DIR]... [-D MACRO]... [--exclude GLOB]...

A file under FOLDER whose name ends in `-yes.c` has a race. Any other C file is taken to have none.
A file that cannot be read counts as one with no error, and makes the exit status 1.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from loopfeat.check.baseline import Baseline
from loopfeat.check.findings import findings_for
from loopfeat.check.rules import Severity
from loopfeat.check.survey import survey
from loopfeat.errors import SourceError
from loopfeat.inputs.discovery import Input
from loopfeat.settings import CompileFlags, Settings


def errors_in(source: Path, settings: Settings, failures: list[str]) -> list[str]:
    try:
        loops = survey([Input(source.name, source)], settings, source.parent)
    except SourceError as error:
        failures.append(str(error))
        return []
    found = findings_for(loops, Baseline([]), source.parent, {})
    return [finding.message for finding in found if finding.severity is Severity.ERROR]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("-I", dest="include_dirs", action="append", default=[])
    parser.add_argument("-D", dest="macros", action="append", default=[])
    parser.add_argument("--exclude", action="append", default=[])
    arguments = parser.parse_args()
    flags = [("-I", folder) for folder in arguments.include_dirs]
    flags += [("-D", macro) for macro in arguments.macros]
    settings = Settings(compile_flags=CompileFlags(tuple(flags)))
    programs, flagged = Counter[bool](), Counter[bool]()
    failures: list[str] = []
    for source in sorted(arguments.folder.rglob("*.c")):
        if any(map(source.match, arguments.exclude)):
            continue
        has_race, errors = source.stem.endswith("-yes"), errors_in(source, settings, failures)
        programs[has_race] += 1
        flagged[has_race] += bool(errors)
        if has_race and not errors:
            print(f"{source}: missed", flush=True)
        for error in [] if has_race else errors:
            print(f"{source}: false alarm: {error}", flush=True)
    print(f"an error on {flagged[True]} of {programs[True]} programs with a race")
    print(f"an error on {flagged[False]} of {programs[False]} others")
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
