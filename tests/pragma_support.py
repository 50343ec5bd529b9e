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
