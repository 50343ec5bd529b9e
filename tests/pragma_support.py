"""Putting the pragmas that `explain` offers into a program, and running it."""

import re
import subprocess


def with_pragmas(text, loops):
    marks = {
        (m["line"], m["column"]): m["label"] for loop in loops for m in loop["openmp"]["protected"]
    }
    marks |= {
        (p["location"]["line"], p["location"]["column"]): p["openmp"]["pragma"] for p in loops
    }
    lines = text.split("\n")
    for (line, column), pragma in sorted(marks.items(), reverse=True):
        lines[line - 1] = (
            f"{lines[line - 1][: column - 1]}\n{pragma}\n{lines[line - 1][column - 1 :]}"
        )
    return "\n".join(lines)


def output_of(text, folder, threads=3, compiler="cc"):
    program = folder / "program"
    subprocess.run(
        [compiler, "-w", "-fopenmp", "-x", "c", "-", "-o", program, "-lm", "-latomic"],
        input=text,
        text=True,
        check=True,
    )
    environment = {"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}
    printed = subprocess.run(
        [program], capture_output=True, text=True, check=True, env=environment
    ).stdout
    return re.split(r"(-?\d+\.?\d*(?:e[-+]\d+)?)", printed)


def with_advice(text, loop):
    """The rewritten loop if there is one, or else the pragmas."""
    if not loop["openmp"]["code"]:
        return with_pragmas(text, [loop])
    lines, where = text.split("\n"), loop["location"]
    before = [*lines[: where["line"] - 1], lines[where["line"] - 1][: where["column"] - 1]]
    after = [lines[where["end_line"] - 1][where["end_column"] - 1 :], *lines[where["end_line"] :]]
    return "\n".join([*before, loop["openmp"]["code"], *after])
