"""Trying a condition on one small run of a nest, with plain numbers in place of the solver."""

from collections.abc import Sequence

from loopfeat.polyhedra.terms import Atom, Cond, Rational, Role, Symbol

_SIZE = 16
_Ranges = dict[Atom, tuple[Rational, Rational]]


def holds_throughout_small_run(facts: Sequence[Cond], goal: Cond, least: int) -> bool:
    """Whether, with each size at 16, the facts imply the goal and let each counter reach `least`.

    False may only mean that this was not shown.
    """
    conditions = (*facts, *goal.conjuncts)
    if not all(map(_is_linear_bound, conditions)):
        return False
    symbols = frozenset().union(*[condition.symbols for condition in conditions])
    counters = sorted([s for s in symbols if s.role is Role.COUNTER], key=lambda s: (s.depth, s))
    sizes = symbols.difference(counters)
    if not all(map(_admits_size, sizes)) or any(counter.low != 0 for counter in counters):
        return False
    ranges: _Ranges = dict.fromkeys(sizes, (_SIZE, _SIZE))
    # An inner counter often stays below an outer one.
    point = ranges | {c: (n, n) for n, c in enumerate(reversed(counters), least)}
    if any(_lowest(fact, point) < 0 for fact in facts):
        return False
    for counter in counters:
        ends = [
            _highest_rest(fact, counter, ranges)
            for fact in facts
            if fact.poly.terms.get((counter,), 0) < 0 and fact.symbols - ranges.keys() == {counter}
        ]
        if not ends:
            return False
        ranges[counter] = 0, min(ends)
    return all(_lowest(part, ranges) >= 0 for part in goal.conjuncts)


def _is_linear_bound(condition: Cond) -> bool:
    poly = condition.poly
    return condition.kind == ">=" and poly.is_plain and max(map(len, poly.terms)) == 1


def _admits_size(size: Symbol) -> bool:
    return (size.low is None or size.low <= _SIZE) and (size.high is None or size.high >= _SIZE)


def _lowest(bound: Cond, ranges: _Ranges) -> Rational:
    return sum([c * ranges[m[0]][c < 0] if m else c for m, c in bound.poly.terms.items()])


def _highest_rest(bound: Cond, counter: Symbol, ranges: _Ranges) -> Rational:
    terms = bound.poly.terms.items()
    return sum([c * ranges[m[0]][c > 0] if m else c for m, c in terms if m != (counter,)])
