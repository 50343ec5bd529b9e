"""What a region says of its visible symbols, found without isl where that is exact.

Some integer x has L <= x <= U just if L <= U. So a hidden symbol whose coefficients are all 1 or -1
can be eliminated by Fourier and Motzkin's method.
"""

from functools import lru_cache
from itertools import product

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Cond, Poly, Symbol
from loopfeat.polyhedra.writer import Region

_MOST_ROWS = 40


@lru_cache(maxsize=5_000)
def shadow_of(region: Region) -> tuple[Cond, ...] | None:
    conditions = fn.conjuncts_of(region.conditions)
    for symbol in sorted(region.hidden, reverse=True):
        bounds: dict[bool, list[Poly]] = {True: [], False: []}
        kept = []
        for condition in conditions:
            if symbol not in condition.symbols:
                kept.append(condition)
                continue
            rest, sign = rest_of(condition, symbol.symbols), condition.poly.terms.get((symbol,))
            if rest is None or sign not in (1, -1):
                return None
            bounds[sign == 1].append(rest)
            if condition.kind == "=":
                bounds[sign != 1].append(-rest)
        met = [fn.at_least(low + high, 0) for low, high in product(*bounds.values())]
        conditions = fn.conjuncts_of([*kept, *met])
        if len(conditions) > _MOST_ROWS:
            return None
    return conditions


@lru_cache(maxsize=10_000)
def rest_of(condition: Cond, own: frozenset[Symbol]) -> Poly | None:
    """A comparison without its terms in these symbols. None unless it is linear in them."""
    terms = condition.poly.terms.copy()
    if condition.kind not in (">=", "=") or condition.poly.denominator != 1:
        return None
    for symbol in own:
        terms.pop((symbol,), None)
    rest = Poly(terms)
    return rest if own.isdisjoint(rest.symbols) else None
