"""Numbers that put sizes in order, where most sizes are formulas."""

import sys
from functools import lru_cache

from loopfeat.features.columns import Cell
from loopfeat.formulas.evaluator import Formula

TYPICAL_SIZE = 1_000
# So large that no power of a logarithm passes a root.
_HUGE_SIZE = 10**20
_LARGEST = sys.float_info.max


def magnitude(size: Cell) -> float | None:
    """A formula's value where its names are of a typical size."""
    if isinstance(size, str):
        return _value(size, TYPICAL_SIZE)
    return None if size is None else float(min(size, _LARGEST))


def growth_magnitude(big_o: Cell, size: int = _HUGE_SIZE) -> float | None:
    return _value(str(big_o).removeprefix("O").replace("^", "**"), size)


@lru_cache(maxsize=4096)
def _value(text: str, size: int) -> float | None:
    """A name that makes it smaller counts as 1, or `hi - lo` and `n/step` would be tiny."""
    try:
        formula = Formula(text)
    except ValueError:
        return None
    values = dict.fromkeys(sorted(formula.names), size)
    best = formula.at(values)
    if best is None and "**" in text:
        return _LARGEST
    for name in values:
        value = formula.at(values | {name: 1})
        if value is not None and (best is None or value > best):
            values[name], best = 1, value
    if best is None:
        return None
    return _LARGEST if best > _LARGEST else max(0.0, float(best))
