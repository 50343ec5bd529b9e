"""Whether a loop gives the same results in other orders. It asks nothing of loopfeat."""

import subprocess
import tempfile
from pathlib import Path

from .case import ARRAYS, PREAMBLE

_FLAGS = ["-w", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]


def _regions(names):
    return "(struct region[]){" + "".join(f"REGION({name}), " for name in names) + "{0}}"


def _program(cases):
    parts = ['#include "driver.h"', PREAMBLE]
    for case in cases:
        inductions = _regions(["i", *case.context.inductions])
        parts.append(case.source(before_each_test=f"choose_iteration({inductions}), "))
    parts.append("int main(void) {")
    for case in cases:
        compared = _regions((ARRAYS + case.context).memory)
        parts.append(case.named(f"puts(judge(run@, {_regions(['input@'])}, {compared}));"))
    return "\n".join([*parts, "}"])


def are_order_free(cases):
    """False proves a dependence; true only says that these runs showed none."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "oracle")
        command = ["cc", *_FLAGS, "-I", Path(__file__).parent, "-o", program, "-xc", "-"]
        subprocess.run(command, input=_program(cases), text=True, check=True)
        answers = subprocess.check_output([program], text=True).split()
    for case, answer in zip(cases, answers, strict=True):
        if answer == "broken":
            raise ValueError(f"this loop fails in its own order:\n{case.source()}")
    return [answer == "free" for answer in answers]
