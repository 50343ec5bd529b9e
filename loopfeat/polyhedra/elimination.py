"""A quick, exact test for integer points, tried before isl. It may give up, but is never wrong.

Variables are eliminated by Fourier and Motzkin's method. Over the integers, a*x >= L and b*x <= U
need b*L <= a*U, and that is enough if a or b is 1. Otherwise a*U - b*L >= (a - 1)*(b - 1) is
enough, which is Pugh's dark shadow.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Cond, Derived, Monomial, Poly
from loopfeat.polyhedra.writer import LARGE, definition

# Coefficients by variable, and a constant. The sum is zero, or at least zero.
_Row = tuple[dict[str, int], int]

_MOST_ROWS = 60
_MOST_BRANCHES = 60


class _GaveUpError(Exception):
    pass


def quick_test(conditions: Sequence[Cond], given: tuple[Cond, ...] = ()) -> bool | None:
    """Whether these and the given conditions can all hold; None if this method cannot tell."""
    try:
        return _Search().branch(_system_of(given).extended(conditions))
    except _GaveUpError:
        return None


class _Linear(NamedTuple):
    row: _Row
    is_large: bool
    monomials: dict[str, Monomial]


@lru_cache(maxsize=20_000)
def _linear(condition: Cond) -> _Linear:
    poly = condition.poly
    monomials = {"*".join(monomial): monomial for monomial in poly.terms if monomial}
    terms = {variable: int(poly.terms[monomial]) for variable, monomial in monomials.items()}
    is_large = any(not -LARGE < c < LARGE for c in poly.terms.values())
    return _Linear((terms, int(poly.offset)), is_large, monomials)


@lru_cache(maxsize=5_000)
def _facts_about(monomial: Monomial) -> tuple[Cond, ...]:
    """The definition of an atom that isl could express, or else the range of its type."""
    atom, value = monomial[0], Poly({monomial: 1})
    if len(monomial) == 1 and isinstance(atom, Derived) and atom.kind in fn.AFFINE_KINDS:
        return (definition(atom)[0],)
    low, high = fn.interval(value)
    above = (Cond(">=", value - low),) if isinstance(low, int) else ()
    return (*above, Cond(">=", -value + high)) if isinstance(high, int) else above


class _System(NamedTuple):
    """Conditions with their equations solved. A branch extends it, and never changes it."""

    # Each row gives the variable beside it, which then stands in no later row and no bound.
    solved: tuple[tuple[str, _Row], ...] = ()
    bounds: Sequence[_Row] = ()
    # Left out while nothing else is large.
    wide_ranges: Sequence[_Row] = ()
    choices: Sequence[Cond] = ()
    seen: frozenset[str] = frozenset()
    is_large: bool = False

    def extended(self, conditions: Iterable[Cond]) -> "_System":
        zeros: list[_Row] = []
        bounds: list[_Row] = []
        wide, choices = list(self.wide_ranges), list(self.choices)
        seen, is_large = set(self.seen), self.is_large
        pending = list(conditions)
        for condition in pending:
            kind = condition.kind
            if kind == "and":
                pending += condition.parts
            elif kind in ("or", "!="):
                choices.append(condition)
            else:
                row, has_large_number, monomials = _linear(condition)
                if kind == ">=" and row[1] >= LARGE and len(monomials) == 1:
                    wide.append(row)
                else:
                    (zeros if kind == "=" else bounds).append(row)
                    is_large = is_large or has_large_number
                if not seen.issuperset(monomials):
                    for variable, monomial in monomials.items():
                        if variable not in seen:
                            seen.add(variable)
                            pending += _facts_about(monomial)
        if is_large:
            bounds, wide = bounds + wide, []
        for variable, row in self.solved:
            zeros, bounds = _without(variable, row, zeros), _without(variable, row, bounds)
        solved, bounds = _solve_equations(zeros, [*self.bounds, *bounds])
        return _System((*self.solved, *solved), bounds, wide, choices, frozenset(seen), is_large)


@lru_cache(maxsize=16)
def _system_of(conditions: tuple[Cond, ...]) -> _System:
    return _System().extended(conditions)


def _solve_equations(
    zeros: list[_Row], bounds: list[_Row]
) -> tuple[list[tuple[str, _Row]], list[_Row]]:
    solved = []
    while zeros:
        terms, constant = zeros.pop()
        divisor = gcd(*terms.values())
        if constant % divisor if divisor else constant:
            return [], [({}, -1)]
        if not terms:
            continue
        if divisor > 1:
            terms, constant = {v: c // divisor for v, c in terms.items()}, constant // divisor
        unit = next((variable for variable, c in terms.items() if c in (1, -1)), None)
        row = terms, constant
        if unit is None:
            bounds = [*bounds, row, ({v: -c for v, c in terms.items()}, -constant)]
        else:
            solved.append((unit, row))
            zeros, bounds = _without(unit, row, zeros), _without(unit, row, bounds)
    return solved, bounds


def _without(variable: str, equation: _Row, rows: list[_Row]) -> list[_Row]:
    if not rows:
        return rows
    sign = -equation[0][variable]
    return [
        _combined(row, 1, equation, sign * row[0][variable]) if variable in row[0] else row
        for row in rows
    ]


class _Search:
    def __init__(self) -> None:
        self.branches = 0

    def branch(self, system: _System) -> bool | None:
        self.branches += 1
        if self.branches > _MOST_BRANCHES:
            raise _GaveUpError
        answer = _has_point(system.bounds)
        if answer is False or not system.choices:
            return answer
        first, *rest = system.choices
        options = first.parts
        if first.kind != "or":
            options = (fn.at_least(first.poly, 1), fn.less(first.poly, 0))
        system, is_unsure = system._replace(choices=rest), False
        for option in options:
            answer = self.branch(system.extended([option]))
            if answer:
                return True
            is_unsure |= answer is None
        return None if is_unsure else False


def _has_point(bounds: Sequence[_Row]) -> bool | None:
    holds, is_exact = _eliminate(bounds, is_dark=False)
    if not holds or is_exact:
        return holds
    return _eliminate(bounds, is_dark=True)[0] or None


def _combined(first: _Row, times: int, second: _Row, other_times: int) -> _Row:
    terms = first[0].copy() if times == 1 else {v: c * times for v, c in first[0].items()}
    for variable, c in second[0].items():
        if total := terms.get(variable, 0) + c * other_times:
            terms[variable] = total
        else:
            del terms[variable]
    return terms, first[1] * times + second[1] * other_times


def _tightest(rows: Iterable[_Row]) -> list[_Row]:
    found: dict[frozenset[tuple[str, int]], _Row] = {}
    for row in rows:
        terms, constant = row
        if (divisor := gcd(*terms.values())) > 1:
            terms, constant = {v: c // divisor for v, c in terms.items()}, constant // divisor
            row = terms, constant
        key = frozenset(terms.items())
        if constant < found.setdefault(key, row)[1]:
            found[key] = row
    return list(found.values())


def _binding(rows: Sequence[_Row]) -> list[_Row] | None:
    """A variable that is bounded on one side only can always meet its rows. None if one fails."""
    kept = [row for row in rows if row[0]]
    if len(kept) < len(rows) and any(constant < 0 for terms, constant in rows if not terms):
        return None
    while kept:
        below: set[str] = set()
        above: set[str] = set()
        for terms, _ in kept:
            for variable in terms:
                if terms[variable] > 0:
                    below.add(variable)
                else:
                    above.add(variable)
        if below == above:
            break
        free = below ^ above
        kept = [row for row in kept if free.isdisjoint(row[0])]
    return kept


def _eliminate(bounds: Sequence[_Row], is_dark: bool) -> tuple[bool, bool]:
    """Whether the shadow has a point, and whether it is the exact shadow."""
    is_exact = True
    while rows := _binding(bounds):
        rows = _tightest(rows)
        if len(rows) > _MOST_ROWS:
            raise _GaveUpError
        sides: dict[str, tuple[list[int], list[int]]] = {}
        for terms, _ in rows:
            for variable, c in terms.items():
                if variable not in sides:
                    sides[variable] = [], []
                sides[variable][c < 0].append(abs(c))
        is_lossy, _, _, chosen = min(
            (max(low) > 1 and max(high) > 1, len(low) * len(high), position, variable)
            for position, (variable, (low, high)) in enumerate(sides.items())
        )
        is_exact = is_exact and not is_lossy
        bounds = remaining = [row for row in rows if chosen not in row[0]]
        uppers = [row for row in rows if row[0].get(chosen, 0) < 0]
        for lower in (row for row in rows if row[0].get(chosen, 0) > 0):
            for upper in uppers:
                a, b = lower[0][chosen], -upper[0][chosen]
                terms, constant = _combined(lower, b, upper, a)
                remaining.append((terms, constant - is_dark * (a - 1) * (b - 1)))
    return rows is not None, is_exact
