"""Flags and positions: reductions for which OpenMP has no operator."""

import operator
from collections.abc import Callable

from loopfeat.analysis.dependence.reasons import Sharing
from loopfeat.analysis.summaries.effects import is_exposed
from loopfeat.analysis.summaries.reductions import FLAG, POSITION
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk, without_conversions
from loopfeat.polyhedra.terms import Poly

_FOLDS: dict[str, Callable[[int, int], int]] = {
    "max": max,
    "min": min,
    "|": operator.or_,
    "&": operator.and_,
    "*": operator.mul,
    "||": lambda first, second: bool(first or second),
    "&&": lambda first, second: bool(first and second),
}
# For each constant, the operators whose private copies start as that, in value or in truth.
_STARTS_AS = {0: ("+", "-", "|", "||", "^"), 1: ("*", "&&")}


def operator_of(sharing: Sharing) -> str:
    """A constant that is stored beside a new extreme says only that there was one."""
    values = [access.value for access in sharing.accesses if access.is_write]
    is_fixed = len(set(values)) == 1 and isinstance(values[0], Poly) and values[0].is_constant
    return FLAG if sharing.operator == POSITION and is_fixed else sharing.operator


def partners_of(sharing: Sharing) -> list[str]:
    """The names of an extreme and of its positions, if it is one of them."""
    reduction = sharing.accesses[0].reduction if sharing.role == "reduction" else None
    names = [place.variable.name for place in reduction.partners] if reduction else []
    is_best_index = sharing.operator == POSITION and not names
    return [sharing.name] if is_best_index else list(dict.fromkeys(names))


def _listed(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)


def flag_advice(name: str) -> str:
    """Which operator would serve depends on the flag's first value. This serves for any."""
    return f"put `#pragma omp atomic write` before each store to `{name}`"


def position_advice(names: list[str]) -> str:
    return (
        f"let each thread find its own {_listed(names)}, "
        "and compare the threads' results in a `critical` section after the loop"
    )


def loses_flag(sharing: Sharing, combiner: str, function: ir.Function) -> bool:
    """Whether `reduction(combiner:flag)` can leave the flag as it was, although it is set."""
    value = sharing.accesses[0].value
    stored = value.as_int if isinstance(value, Poly) else None
    if stored is None:
        return False
    # Under `^`, two threads that set it undo each other.
    if combiner in ("^", *_STARTS_AS.get(stored, ())) or (stored and combiner == "&&"):
        return True
    first = _first_value(sharing, function)
    if first is None or first == stored or combiner not in _FOLDS:
        return False
    return _FOLDS[combiner](first, stored) == first


def _first_value(sharing: Sharing, function: ir.Function) -> int | None:
    """The one constant that all other code gives a local."""
    variable, own = sharing.variable, {access.place for access in sharing.accesses}
    if variable is None or is_exposed(variable) or variable.storage is ir.Storage.PARAMETER:
        return None
    values: set[object] = set()
    for node in walk(function.body):
        if not isinstance(node, ir.Declare | ir.Assign | ir.Update) or node.place in own:
            continue
        if getattr(node.place, "variable", None) is not variable:
            continue
        if isinstance(node, ir.Update):
            return None
        if node.value:
            value = without_conversions(node.value)
            values.add(value.value if isinstance(value, ir.Constant) else None)
    only = values.pop() if len(values) == 1 else None
    return only if isinstance(only, int) else None
