"""Compare the loops that loopfeat finds in each C file of a folder with those in clang's AST.

    python benchmarks/loop_counts.py FOLDER [-I DIR] [-D NAME] [--front-end-only]

Files that gcc rejects are left out. Nothing is built or run.
"""

import argparse
import re
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path

import loopfeat
from loopfeat import limits
from loopfeat.frontend.reader import open_source, read_unit
from loopfeat.settings import CompileFlags

# The dump names a file only where it differs from the last place that it printed.
FILE_NAME = re.compile(r"(?:<|, |> )(?!line:|col:)(<[\w -]+>|[^<>,'\" ][^<>,'\"]*):\d+:\d+")
NODE = re.compile(r"([| `-]*)(\S+)")
LOOPS = ("ForStmt", "WhileStmt", "DoStmt")
WRAPPERS = ("ParenExpr", "ImplicitCastExpr", "CStyleCastExpr")


def gcc_accepts(file: Path, flags: list[str]) -> bool:
    command = ["gcc", "-fsyntax-only", "-w", *flags, str(file)]
    return subprocess.run(command, capture_output=True).returncode == 0


def clang_loops(file: Path, flags: list[str]) -> int:
    """The loops of the functions that this file defines, but for `do ... while (0)`."""
    # Preprocessing first puts each token of a macro where the macro is used.
    clang = ["clang", "-w", "-fno-color-diagnostics"]
    text = subprocess.run([*clang, "-E", *flags, str(file)], capture_output=True).stdout
    command = [*clang, "-fsyntax-only", "-Xclang", "-ast-dump", "-x", "cpp-output", "-"]
    dump = subprocess.run(command, input=text, capture_output=True).stdout
    nodes = []
    current = owner = ""
    for line in dump.decode(errors="replace").splitlines():
        if match := NODE.match(line):
            current = (FILE_NAME.findall(line.partition("'")[0]) or [current])[-1]
            depth = len(match[1]) // 2
            owner = current if depth == 1 else owner
            if owner == str(file):
                nodes.append((depth, match[2], line))
    return sum(kind in LOOPS and not runs_once(nodes, at) for at, (_, kind, _) in enumerate(nodes))


def runs_once(nodes: list[tuple[int, str, str]], at: int) -> bool:
    depth, kind, _ = nodes[at]
    if kind != "DoStmt":
        return False
    test = at = at + 1
    while at < len(nodes) and nodes[at][0] > depth:
        test = at if nodes[at][0] == depth + 1 else test
        at += 1
    while nodes[test][1] in WRAPPERS:
        test += 1
    return nodes[test][1] == "IntegerLiteral" and nodes[test][2].endswith(" 0")


def our_loops(file: Path, options: argparse.Namespace) -> tuple[int, list[str]]:
    """The number of rows, and the messages about text that could not be read."""
    with limits.deep_stack():
        unit = read_unit(open_source(file), CompileFlags.of(options.I, options.D, (), None))
    unread = [str(guess) for guess in unit.guesses if guess.span]
    if options.front_end_only:
        return sum(len(f.loops) for f in unit.functions if f.span.file.is_main), unread
    with warnings.catch_warnings(action="ignore"):
        return len(loopfeat.extract(file, include_dirs=options.I, defines=options.D)), unread


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("-I", action="append", default=[], metavar="DIR")
    parser.add_argument("-D", action="append", default=[], metavar="NAME[=VALUE]")
    parser.add_argument("--front-end-only", action="store_true", help="skip the analyses")
    parser.add_argument("--no-clang", action="store_true", help="only check that files are read")
    options = parser.parse_args()
    flags = [f"-I{folder}" for folder in options.I] + [f"-D{macro}" for macro in options.D]
    files = [f for p in options.paths for f in (sorted(p.rglob("*.c")) if p.is_dir() else [p])]
    tally = Counter({"files": len(files)})
    for file in (file.resolve() for file in files):
        if not gcc_accepts(file, flags):
            continue
        tally["accepted by gcc"] += 1
        try:
            rows, unread = our_loops(file, options)
        except loopfeat.LoopfeatError as error:
            rows, unread = 0, [str(error)]
        expected = rows if options.no_clang else clang_loops(file, flags)
        tally["read"] += not unread
        tally["loops"] += rows
        if not options.no_clang:
            tally["agree with clang"] += rows == expected
        if unread or rows != expected:
            tally["wrong"] += 1
            print(f"{file}: {rows} rows, expected {expected}", *unread[:3], sep="\n  ", flush=True)
    print(", ".join(f"{count:,} {what}" for what, count in tally.items()))
    return 1 if tally["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
