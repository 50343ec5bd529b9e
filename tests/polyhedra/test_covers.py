"""Whether regions with hidden symbols cover another, against their points listed one by one."""

import random
from itertools import product

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Poly, Role, Symbol, total
from loopfeat.polyhedra.writer import Region

SIDE = 4
X, Y, HIDDEN, OTHER = SYMBOLS = [Symbol(Role.COUNTER, 1) for _ in range(4)]
RELATIONS = [(fn.at_least, lambda v: v >= 0)] * 3 + [(fn.equal, lambda v: v == 0)]


def comparison(chance, symbols):
    """As a condition, and as a function of a point."""
    factors = {s: chance.choice([1, 1, 1, -1, -1, -1, 2]) for s in chance.sample(symbols, 2)}
    constant, (build, holds) = chance.randint(-2, 2), chance.choice(RELATIONS)
    condition = build(total([Poly.of(constant), *[s.poly * c for s, c in factors.items()]]), 0)
    return condition, lambda at: holds(constant + sum(at[s] * c for s, c in factors.items()))


def region(chance, hidden):
    """As a region, and as its set of (x, y)."""
    symbols = [X, Y, *hidden]
    choices = [
        [comparison(chance, symbols) for _ in range(chance.choice([1, 1, 2]))]
        for _ in range(chance.randint(1, 3))
    ]
    conditions = [fn.any_of([condition for condition, _ in choice]) for choice in choices]
    conditions += [fn.within(symbol.poly, 0, SIDE) for symbol in symbols]
    points = {
        values[:2]
        for values in product(range(SIDE), repeat=len(symbols))
        if (at := dict(zip(symbols, values, strict=True)))
        and all(any(holds(at) for _, holds in choice) for choice in choices)
    }
    return Region(tuple(conditions), frozenset(hidden)), points


def test_a_region_is_covered_just_if_its_points_are():
    chance, answers = random.Random(1), []
    for _ in range(300):
        target, points = region(chance, chance.choice([[], [], [HIDDEN]]))
        covers = [region(chance, SYMBOLS[2 : chance.randint(2, 4)]) for _ in range(2)]
        expected = points <= covers[0][1] | covers[1][1]
        assert solver.is_covered(target, [cover for cover, _ in covers]) == expected
        answers.append(expected)
    assert 50 < sum(answers) < 250
