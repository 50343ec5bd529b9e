"""Feed the lexer, the parser and the lowering mutated C, and report any traceback or hang.

    python benchmarks/fuzz_frontend.py samples tests --seconds 600

The seeds are the C files below the paths, and the C snippets in their Python files.
"""

import argparse
import ast
import random
import re
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

from loopfeat.errors import SourceError
from loopfeat.frontend.parsing.keywords import token_types
from loopfeat.frontend.reader import read_unit
from loopfeat.ir.source import LITERAL, NAME, NUMBER, PUNCTUATOR, SourceFile
from loopfeat.ir.walk import walk
from loopfeat.settings import CompileFlags, Dialect

HANG_SECONDS = 10
TOKEN = re.compile(f"^#.*\n|{LITERAL}|{NAME}|{NUMBER}|{PUNCTUATOR}", re.MULTILINE)
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
DIALECTS = [Dialect(name) for name in (None, None, None, "c89", "gnu11", "c23")]
ODD_WORDS = [
    *token_types(Dialect()),
    *("0", "-1", "08", "1e999", "0x", "1.0fi", "1lll", "9" * 50, "'", '"', "'\\x'", "L'ab'", "\\"),
    *('u8"\\U00110000"', "é", "@", "[[", "]]", "({", "})", "()", "[]", "{}", "bool", "NO_MACRO"),
    *("__builtin_choose_expr", "__builtin_types_compatible_p", "__builtin_clz", "__atomic_load_n"),
    *("\n#pragma pack(1)\n", "\n#pragma omp for\n", '\n# 7 "other.h" 1\n', '\n# 1 "" 2\n'),
]


class Hang(BaseException):
    """Not an `Exception`, so that no handler in the front end can swallow it."""


def seed_texts(paths: list[Path]) -> Iterator[str]:
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.suffix == ".c":
                yield file.read_text(errors="replace")
            elif file.suffix == ".py":
                for node in ast.walk(ast.parse(file.read_bytes())):
                    text = node.value if isinstance(node, ast.Constant) else None
                    if isinstance(text, str) and ";" in text and "{" in text:
                        yield text if "){" in text.replace(" ", "") else f"void f(void) {{{text}}}"


def mutated(seeds: list[list[str]], chance: random.Random) -> list[str]:
    tokens = list(chance.choice(seeds))
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        start = chance.randrange(len(tokens) + 1)
        end = start + chance.choice([0, 1, 1, 1, 2, 5])
        donor = chance.choice([tokens or [";"], chance.choice(seeds)])
        first = chance.randrange(len(donor))
        borrowed = donor[first : first + chance.choice([1, 1, 3, 12])]
        repeated = tokens[start:end] * chance.choice([2, 2, 40])
        tokens[start:end] = chance.choice([[], [chance.choice(ODD_WORDS)], borrowed, repeated])
    return tokens[: chance.randrange(len(tokens) + 1)] if chance.random() < 0.03 else tokens


def fault(tokens: list[str], dialect: Dialect) -> str | None:
    """Where the front end fails on these tokens, if it does."""
    # The suffix marks the text as preprocessed, so no compiler runs.
    source = SourceFile("fuzz.i", None, " ".join(tokens), is_main=True)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
    try:
        for function in read_unit(source, CompileFlags((), dialect)).functions:
            for node in walk(function.body):
                assert node.span.first <= node.span.last < len(node.span.source.tokens)
            _ = function.span.start, function.span.end, function.span.text
    except SourceError:
        pass
    except Hang:
        return "hang"
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def shrunk(tokens: list[str], dialect: Dialect, failure: str) -> list[str]:
    width = 0 if failure == "hang" else len(tokens) // 2
    while width:
        for start in range(len(tokens) - width, -1, -max(1, width // 2)):
            shorter = tokens[:start] + tokens[start + width :]
            if fault(shorter, dialect) == failure:
                tokens = shorter
        width = width // 2 if width > 6 else width - 1
    return tokens


def _raise_hang(*_: object) -> None:
    raise Hang


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, _raise_hang)
    texts = seed_texts(options.paths)
    seeds = [tokens for text in texts if (tokens := TOKEN.findall(COMMENT.sub(" ", text)))]
    chance = random.Random(options.seed)
    failures: set[str] = set()
    inputs = 0
    deadline = time.monotonic() + options.seconds
    while time.monotonic() < deadline:
        tokens, dialect = mutated(seeds, chance), chance.choice(DIALECTS)
        inputs += 1
        if (failure := fault(tokens, dialect)) and failure not in failures:
            failures.add(failure)
            text = " ".join(shrunk(tokens, dialect, failure))
            print(f"{failure} ({dialect.name or 'default'}): {text!r}", flush=True)
    print(f"{inputs:,} inputs from {len(seeds)} seeds, {time.process_time():.0f} s of CPU time")
    print(f"{len(failures)} faults")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
