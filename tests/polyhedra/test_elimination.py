"""The quick test for integer points, held against trying every point."""

import itertools
import random

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.elimination import quick_test
from loopfeat.polyhedra.terms import TRUE, Poly, Role, Symbol, total

REACH = 3


def draw_condition(rng, symbols):
    def linear():
        terms = [symbol.poly * rng.choice([0, 0, 1, 1, -1, 2, -3]) for symbol in symbols]
        return total(terms) + rng.randint(-4, 4)

    value = linear() + rng.choice(
        [
            Poly.of(0),
            Poly.of(0),
            fn.floor_divide(linear(), 2),
            fn.truncate(linear(), 3),
            fn.minimum(linear(), linear()),
            fn.wrap(linear(), -2, 4),
        ]
    )
    return rng.choice(
        [
            fn.at_least(value, 0),
            fn.less(value, 0),
            fn.equal(value, 0),
            fn.negate(fn.equal(value, 0)),
        ]
    )


def test_it_may_give_up_but_is_never_wrong():
    rng = random.Random(1)
    symbols = [Symbol(Role.VALUE, 0, name, -REACH, REACH) for name in "xy"]
    values = [Poly.of(value) for value in range(-REACH, REACH + 1)]
    points = [
        dict(zip(symbols, point, strict=True)) for point in itertools.product(values, repeat=2)
    ]
    answers = []
    for _ in range(400):
        conditions = [draw_condition(rng, symbols) for _ in range(rng.randint(1, 4))]
        exists = any(
            all(fn.substitute_in(c, point) == TRUE for c in conditions) for point in points
        )
        answers.append(quick_test(conditions))
        assert answers[-1] in (None, exists), conditions
    assert answers.count(True) > 100 and answers.count(False) > 100
