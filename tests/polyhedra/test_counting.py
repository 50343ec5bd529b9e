"""Counting gives the right formula or says that its budget ran out, wherever that happens."""

from loopfeat import limits
from loopfeat.polyhedra import counting
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.terms import Role, Symbol
from loopfeat.polyhedra.writer import Region


def test_every_budget_gives_the_triangle_or_gives_up(monkeypatch):
    n, i, j = Symbol(Role.VALUE, 0, "n"), Symbol(Role.COUNTER, 1), Symbol(Role.COUNTER, 2)
    triangle = Region((fn.within(i.poly, 0, n.poly), fn.within(j.poly, 0, i.poly)))
    gave_up = 0
    for budget in range(1, 20_000, 5):
        monkeypatch.setattr(limits, "OPERATIONS_PER_QUERY", budget)
        for remembered in (counting._count, counting._count_factor, counting._count_regions):
            remembered.cache_clear()
        try:
            formula = counting.count([triangle], [i, j], [Region((fn.at_least(n.poly, 2),))])
            break
        except OverBudgetError:
            gave_up += 1
    assert gave_up
    assert formula == n.poly * (n.poly - 1) / 2
