"""Whole programs. Each part is a kernel with its globals, its helpers and its caller."""

import random
from importlib import import_module
from pathlib import Path

from ..layout import indented
from ..program import Part, Program
from .hinges import hinges
from .idioms import IDIOMS
from .scope import PartState, Scope

PRELUDE = Path(__file__).with_name("prelude.h").read_text()
PARTS_PER_PROGRAM = 30
_FUEL = 60_000
_OPENINGS = {"$scene_loop": 8, "$scene": 4, "$set_pointer": 2, "$declaration": 4, "": 1}
_CLOSINGS = {"$work_loop": 4, "$observed_fold_loop": 4, "": 2}

# Importing one of these adds its productions to the rules.
for _module in (
    *["scalars", "knobs", "arrays", "pointers", "expressions"],
    *["statements", "loops", "accumulations", "calls", "library"],
):
    import_module(f"{__package__}.{_module}")


def generate(seed, number, parts=PARTS_PER_PROGRAM):
    """A program depends on nothing but its seed and number. Idioms add as many short parts."""
    idioms = random.Random(f"{seed}/{number}").sample(IDIOMS, min(parts, len(IDIOMS)))
    written = [
        _part(random.Random(f"{seed}/{number}/{at}"), at, idiom)
        for at, idiom in enumerate([None] * parts + idioms)
    ]
    # Idioms come first, as the search for reads of `errno` ends at the first that matters.
    return Program(
        f"grammar-{seed}-{number}", (*written[parts:], *written[:parts]), PRELUDE, fuel=_FUEL
    )


def _part(chance, number, idiom):
    part = PartState(chance, number)
    kernel, name, entry = Scope(part), f"kernel_{number}", f"run_{number}"
    has_sizes = kernel.maybe(0.8)
    if has_sizes and idiom:
        kernel.parameters = {"int n": "", "int m": ""}
    elif has_sizes:
        kernel.parameters = {f"{_size_type(kernel)} {size}": "" for size in "nm"}
    else:
        kernel.declare("const int n = $constant_bound, m = $digit;")
    body = [idiom(kernel)] if idiom else [_episode(kernel) for _ in range(chance.choice([2, 3]))]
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
    """State is set, and then loops depend on it."""
    scope.part.changes.clear()
    lines = [scope(scope.part.pick(_OPENINGS))]
    changes = [(k, item) for k, item in dict.fromkeys(scope.part.changes) if item in scope.known(k)]
    for kind, item in scope.chance.sample(changes, min(len(changes), 3)):
        lines += hinges(scope, kind, item)
    return "\n".join([*lines, scope(scope.part.pick(_CLOSINGS))])


def _sizes(chance):
    pairs = [
        (chance.randint(5, 7), chance.randint(2, 3)),
        (chance.randint(2, 4), chance.randint(0, 5)),
    ]
    pairs.append((chance.randint(0, 1), chance.randint(0, 2)))
    chance.shuffle(pairs)
    return [map(str, pair) for pair in pairs]
