"""The quick trial of a small run, held against trying every iteration of it."""

import itertools
import random

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.small_runs import holds_throughout_small_run
from loopfeat.polyhedra.terms import Role, Symbol, total

SIZE, LEAST = 16, 2


def holds(condition, point):
    if condition.parts or condition.kind in ("and", "or"):
        return {"and": all, "or": any}[condition.kind](holds(p, point) for p in condition.parts)
    return sum(c * (point[m[0]] if m else 1) for m, c in condition.poly.terms.items()) >= 0


def test_it_may_give_up_but_is_never_wrong():
    rng = random.Random(1)
    n = Symbol(Role.VALUE, 0, "n")
    i, j = (Symbol(Role.COUNTER, depth, None, 0) for depth in (1, 2))

    def linear(*symbols):
        return total(s.poly * rng.choice([0, 1, 1, -1, 2]) for s in symbols) + rng.randint(-3, 3)

    shown = 0
    for _ in range(200):
        facts = [fn.within(i.poly, 0, linear(n)), fn.within(j.poly, 0, linear(n, i))]
        goal = fn.within(linear(n, i, j), 0, rng.choice([10, 17, 40, 100]))
        if holds_throughout_small_run(fn.conjuncts_of(facts), goal, LEAST):
            shown += 1
            points = ({n: SIZE, i: a, j: b} for a, b in itertools.product(range(40), range(110)))
            run = [point for point in points if all(holds(fact, point) for fact in facts)]
            assert all(holds(goal, point) for point in run)
            assert any(min(point[i], point[j]) >= LEAST for point in run)
    assert shown > 10
