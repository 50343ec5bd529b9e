"""Programs from Csmith, a generator that nobody here wrote."""

import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from .program import Part, Program

# Small programs with arrays end soon. Without `volatile`, more of their loops can be parallel.
_OPTIONS = (
    *["--concise", "--no-argc", "--no-packed-struct", "--max-funcs", "4"],
    *["--max-block-depth", "3", "--max-expr-complexity", "4", "--max-array-len-per-dim", "5"],
)
_SOMETIMES = ("--no-volatiles", "--no-pointers", "--no-jumps", "--no-safe-math", "--no-structs")


def header_folder():
    """None unless Csmith is installed."""
    program = shutil.which("csmith")
    found = Path(program).resolve().parents[1].glob("include/csmith*/csmith.h") if program else ()
    return next((header.parent for header in found), None)


def generate(seed, number):
    chance = random.Random(f"{seed}/{number}")
    options = [*_OPTIONS, *[option for option in _SOMETIMES if chance.random() < 0.5]]
    # It leaves a file in the current folder.
    with tempfile.TemporaryDirectory() as folder:
        command = ["csmith", "--seed", str(chance.getrandbits(31)), *options]
        text = subprocess.check_output(command, cwd=folder, text=True)
    flags = (f"-I{header_folder()}",)
    return Program(f"csmith-{seed}-{number}", (Part(text),), cflags=flags)
