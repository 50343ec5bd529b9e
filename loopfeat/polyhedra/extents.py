"""How far apart the values of a coordinate can lie, over several cases.

    x where 0 <= x < n, and x + 1 where also x != n - 1   # from 0 to n - 1, so n values

Each case proposes ends, by putting in the bounds of its symbols from the innermost out. An end is
used only once it is proven for every case.
"""

from collections.abc import Sequence
from functools import reduce

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ZERO, Cond, Poly, Symbol

_MOST_PROPOSALS = 8
_MOST_UNRELATED_ENDS = 3
Placed = tuple[Poly, tuple[Cond, ...]]


def extents(cases: Sequence[Placed], depth: int) -> list[Poly]:
    """Bounds on the number of integers taken, in what does not change at `depth`; perhaps none."""
    highs = _ceilings(cases, depth)
    negated_lows = _ceilings([(-value, facts) for value, facts in cases], depth) if highs else []
    return [fn.maximum(ZERO, high + low + 1) for high in highs for low in negated_lows]


def _ceilings(cases: Sequence[Placed], depth: int) -> list[Poly]:
    proposals = {case: _proposals(*case, depth) for case in dict.fromkeys(cases)}
    if not all(proposals.values()):
        return []

    def holds(end: Poly, case: Placed) -> bool:
        return end in proposals[case] or solver.proves(case[1], fn.at_least(end, case[0]))

    ends = dict.fromkeys(end for own in proposals.values() for end in own)
    proven: list[Poly] = []
    for end in sorted(ends, key=lambda end: end.offset):
        is_looser = any((end - other).is_constant for other in proven)
        if not is_looser and all(holds(end, case) for case in proposals):
            proven.append(end)
    if proven:
        return proven
    # No one end serves all, so take the greatest of one from each case.
    firsts = sorted([own[0] for own in proposals.values()], key=lambda end: end.offset)
    unrelated = {end - end.offset: end for end in firsts}.values()
    return [reduce(fn.maximum, unrelated)] if len(unrelated) <= _MOST_UNRELATED_ENDS else []


def _proposals(value: Poly, facts: tuple[Cond, ...], depth: int) -> list[Poly]:
    """Upper bounds of an integer value."""
    if value.depth < depth:
        return [fn.floor_divide(value, 1) if value.denominator != 1 else value]
    symbol = _last(value)
    slope = _slope(value, symbol)
    if slope is None:
        return []
    found: dict[Poly, None] = {}
    for fact in facts:
        if fact.kind not in (">=", "=") or symbol not in fact.symbols or _last(fact.poly) != symbol:
            continue
        own = _slope(fact.poly, symbol)
        if own is not None and (fact.kind == "=" or (own.offset > 0) != (slope.offset > 0)):
            # A multiple of the fact that is not negative, and that cancels the symbol.
            raised = value - fact.poly * slope / own.offset
            found |= dict.fromkeys(_proposals(raised, facts, depth))
            if len(found) >= _MOST_PROPOSALS:
                break
    return list(found)


def _last(value: Poly) -> Symbol:
    return max(value.symbols, key=lambda symbol: (symbol.depth, symbol))


def _slope(value: Poly, symbol: Symbol) -> Poly | None:
    powers = value.powers_of(symbol)
    return powers[1] if powers and len(powers) == 2 and powers[1].is_constant else None
