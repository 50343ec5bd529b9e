"""Keeping the parts of a program that build, end soon and show no undefined behaviour."""

import re

from .native import BuildError

_FLAGS = (
    "-fsanitize=address,undefined,float-cast-overflow,float-divide-by-zero",
    "-fno-sanitize-recover=all",
    # Checks by calls compile faster than checks in line.
    "--param=asan-instrumentation-with-call-threshold=0",
    "-fsanitize-undefined-trap-on-error",
    "-fsanitize-coverage=trace-pc",
    "-static-libasan",
    "-ftrivial-auto-var-init=pattern",
    *[f"-Werror={name}" for name in ("implicit", "sequence-point", "return-type", "uninitialized")],
)
_ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0:symbolize=0:print_legend=0:handle_sigill=0"}


def screen(workshop, program, tally):
    """How each sound part ends in a serial run."""
    try:
        executable = workshop.build(program, "gcc", _FLAGS)
    except BuildError as error:
        blamed = {program.locate(line)[0] for line, _ in error.errors} - {None}
        rest = [part for part in program.parts if blamed and part not in blamed]
        tally.discarded["does not build"] += len(program.parts) - len(rest)
        return screen(workshop, program.of(*rest), tally) if rest else {}
    endings = workshop.run(program, executable, _ENVIRONMENT)
    tally.discarded.update(_fault(ending) for ending in endings.values() if not ending.is_good)
    return {part: ending for part, ending in endings.items() if ending.is_good}


def is_portable(workshop, program, expected, compiler="gcc", flags=()):
    """Whether a plain build of one part agrees with the sanitizers' build.

    They miss a read of what was never written, and an index that jumps into another object.
    """
    try:
        (ending,) = workshop.run(program, workshop.build(program, compiler, flags)).values()
    except BuildError:
        return False
    return ending.agrees_with(expected)


def _fault(ending):
    if ending.how == "late" or b"out of fuel" in ending.output:
        return "runs too long"
    return "bad address" if re.search(b"AddressSanitizer", ending.output) else "undefined or failed"
