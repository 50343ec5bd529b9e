"""Whole programs of many kernels, so that few builds judge many conditions."""

import random
from pathlib import Path

from ..program import Program
from . import data, proofs, subscripts
from .kernel import Kernel

PRELUDE = Path(__file__).with_name("prelude.h").read_text()
PARTS_PER_PROGRAM = 60
FAMILIES = subscripts.FAMILIES | data.FAMILIES | proofs.FAMILIES


def generate(seed, number, parts=PARTS_PER_PROGRAM, families=FAMILIES):
    """A program depends on nothing but its seed and number."""
    written = []
    for at in range(parts):
        chance = random.Random(f"{seed}/{number}/{at}")
        (family,) = chance.choices(list(families), list(families.values()))
        kernel = Kernel(chance, at)
        written.append(kernel.part(family(kernel)))
    return Program(f"conditions-{seed}-{number}", tuple(written), PRELUDE)
