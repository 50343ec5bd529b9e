"""Whole programs. Each part is a kernel with its globals, its helpers and its caller."""

import random
from importlib import import_module
from pathlib import Path

from ..layout import indented
from ..program import Part, Program
from .scope import PartState, Scope

PRELUDE = Path(__file__).with_name("prelude.h").read_text()
PARTS_PER_PROGRAM = 40
_FUEL = 60_000

# Importing one of these adds its productions to the rules.
for _module in (
    *["scalars", "knobs", "arrays", "pointers", "expressions"],
    *["statements", "loops", "accumulations", "calls", "library"],
):
    import_module(f"{__package__}.{_module}")


def generate(seed, number, parts=PARTS_PER_PROGRAM):
    """A program depends on nothing but its seed and number."""
    written = [_part(random.Random(f"{seed}/{number}/{at}"), at) for at in range(parts)]
    return Program(f"grammar-{seed}-{number}", tuple(written), PRELUDE, fuel=_FUEL)


def _part(chance, number):
    part = PartState(chance, number)
    kernel, name, entry = Scope(part), f"kernel_{number}", f"run_{number}"
    has_sizes = kernel.maybe(0.8)
    if has_sizes:
        kernel.parameters = {f"{_size_type(kernel)} {size}": "" for size in "nm"}
    else:
        kernel.declare("const int n = $constant_bound, m = $digit;")
    body = [_episode(kernel) for _ in range(chance.choice([2, 2, 3]))]
    caller = Scope(part)
    calls = [
        f"{name}({', '.join([*sizes, *[caller(a) for a in kernel.parameters.values() if a]])});"
        for sizes in (_sizes(chance) if has_sizes else [(), ()])
    ]
    head = kernel(f"$linkage int {name}({', '.join(kernel.parameters) or 'void'})")
    resets = ["errno = 0;"] * ("errno.h" in part.headers)
    run = [*resets, *part.setup, *calls, *part.checksums, "show();"]
    lines = [
        *[f"#include <{header}>" for header in part.headers],
        *part.definitions,
        kernel.function(head, "\n".join([*body, *kernel.epilogue, "return 0;"])),
        caller.function(f"static void {entry}(void)", "\n".join(run)),
    ]
    return Part(indented("\n".join(lines)), entry)


def _size_type(scope):
    return "int" if scope.maybe(0.6) else scope("$integer_type")


def _episode(scope):
    """State is set, and then a loop depends on it."""
    scenes = [scope.part.pick({"$scene": 3, "$scene_loop": 2}) for _ in range(2)]
    loop = scope.part.pick({"$work_loop": 7, "$observed_fold_loop": 3})
    return scope("\n".join([*scenes[: scope.part.pick({0: 3, 1: 5, 2: 2})], loop]))


def _sizes(chance):
    pairs = [
        (chance.randint(5, 7), chance.randint(2, 3)),
        (chance.randint(2, 4), chance.randint(0, 5)),
    ]
    pairs.append((chance.randint(0, 1), chance.randint(0, 2)))
    chance.shuffle(pairs)
    return [map(str, pair) for pair in pairs]
