"""Holding still what makes one run's instructions differ from the next's."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass

_VARIABLES, _BYTES = 256, 32_768
_PAD = "LOOPFEAT_PAD_"
# Lazy binding would charge a loop for the dynamic linker, and a spinning wait for the scheduler.
_DEFAULTS = {"LD_BIND_NOW": "1", "OMP_WAIT_POLICY": "passive"}


@dataclass(frozen=True, slots=True)
class Setup:
    """`launcher` goes before the program, and `environment` replaces our own."""

    launcher: tuple[str, ...]
    environment: dict[str, str]
    description: dict[str, object]


def held_still(forced: Mapping[str, str] | None = None, waits_asleep: bool = True) -> Setup:
    """`forced` variables replace the user's own."""
    launcher = _without_randomisation()
    defaults = {n: value for n, value in _DEFAULTS.items() if waits_asleep or "OMP" not in n}
    environment = _padded(defaults | dict(os.environ) | dict(forced or {}))
    description: dict[str, object] = {
        "address_layout": "fixed" if launcher else "not fixed: setarch -R is missing or refused",
        "environment_variables": len(environment),
        "environment_bytes": _size(environment),
        **{name: environment[name] for name in defaults},
    }
    return Setup(launcher, environment, description)


def _without_randomisation() -> tuple[str, ...]:
    if not (setarch := shutil.which("setarch")):
        return ()
    launcher = (setarch, os.uname().machine, "-R")
    # A container's system call filter may refuse it.
    trial = subprocess.run([*launcher, setarch, "--version"], capture_output=True, check=False)
    return () if trial.returncode else launcher


def _padded(given: dict[str, str]) -> dict[str, str]:
    """The stack starts below the variables' text and a pointer to each, so both are rounded up."""
    variables = {name: value for name, value in given.items() if not name.startswith(_PAD)}
    pads = _VARIABLES - len(variables) % _VARIABLES
    variables |= {f"{_PAD}{number}": "" for number in range(pads)}
    variables[f"{_PAD}0"] = "." * (-_size(variables) % _BYTES)
    return variables


def _size(variables: dict[str, str]) -> int:
    return sum(len(os.fsencode(f"{name}={value}\0")) for name, value in variables.items())
