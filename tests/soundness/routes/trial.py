"""loopfeat's verdict on each route's loop, beside whether a run shows its pointers to be equal."""

import subprocess
import tempfile
from pathlib import Path

from loopfeat.settings import Settings

from ..trials import Result, answers
from .programs import HELPERS, PRELUDE, generate

LOOPS_PER_FILE = 50
_CALLER = """\
#include <stdio.h>
int zero, one = 1;
void *unseen_block(size_t count, size_t size) { return calloc(count, size); }
void report(double last) { printf("%g\\n", last); }
"""
_SANITISED = ("gcc", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def _are_order_free(routes):
    calls = "".join(f"  {{ {route.calls} }}\n" for route in routes)
    text = "".join(
        [PRELUDE, *HELPERS.values(), *[route.text + route.unseen for route in routes], _CALLER]
    )
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "routes.c"), Path(folder, "routes")
        source.write_text(f"{text}int main(void) {{\n{calls}}}\n")
        subprocess.run([*_SANITISED, source, "-o", program], check=True)
        output = subprocess.check_output([program], env={"ASAN_OPTIONS": "detect_leaks=0"})
    return [{b"7": False, b"1": True}[last] for last in output.split()]


def _claim(loop):
    return loop.function.name != "copy_bytes" and loop.analysis.verdict.is_free


def _is_claimed_free(route):
    """Each has a file of its own, as doubt about one pointer spreads to others in its file."""
    return any(answers(route.source, Settings(), _claim))


def run_batch(seed, numbers):
    routes = [generate(seed, number) for number in numbers]
    return [
        Result(route.number, route.source, _is_claimed_free(route), is_order_free)
        for route, is_order_free in zip(routes, _are_order_free(routes), strict=True)
    ]
