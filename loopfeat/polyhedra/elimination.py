"""A quick, exact test for integer points, tried before isl. It may give up, but is never wrong.

Variables are eliminated by Fourier and Motzkin's method. Over the integers, a*x >= L and b*x <= U
need b*L <= a*U, and that is enough if a or b is 1. Otherwise a*U - b*L >= (a - 1)*(b - 1) is
enough, which is Pugh's dark shadow.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import gcd

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Cond, Derived, Monomial, Poly
from loopfeat.polyhedra.writer import definition

# Coefficients by variable, and a constant. The sum is zero, or at least zero.
_Row = tuple[dict[Monomial, int], int]
_MOST_ROWS = 60
_MOST_BRANCHES = 60
# A type's range matters only beside numbers of a like size.
_LARGE = 1 << 14


class _GaveUpError(Exception):
    pass


def quick_test(conditions: Sequence[Cond]) -> bool | None:
    """Whether the conditions can all hold; None if this method cannot tell."""
    try:
        return _Search().branch([], [], list(conditions), frozenset())
    except _GaveUpError:
        return None


@lru_cache(maxsize=20_000)
def _row(poly: Poly) -> _Row:
    terms = {monomial: int(c) for monomial, c in poly.terms.items()}
    return terms, terms.pop((), 0)


@lru_cache(maxsize=5_000)
def _defined(atom: Derived) -> Cond:
    return definition(atom)[0]


@lru_cache(maxsize=5_000)
def _range_rows(variable: Monomial) -> tuple[_Row, ...]:
    low, high = fn.interval(Poly({variable: 1}))
    rows = [({variable: 1}, -low)] if isinstance(low, int) else []
    return (*rows, ({variable: -1}, high)) if isinstance(high, int) else tuple(rows)


class _Search:
    def __init__(self) -> None:
        self.branches = 0

    def branch(
        self, zeros: list[_Row], bounds: list[_Row], pending: list[Cond], known: frozenset[Monomial]
    ) -> bool | None:
        self.branches += 1
        if self.branches > _MOST_BRANCHES:
            raise _GaveUpError
        zeros, bounds, seen = list(zeros), list(bounds), set(known)
        choices: list[Cond] = []
        for condition in pending:
            if condition.kind == "and":
                pending += condition.parts
            elif condition.kind in ("or", "!="):
                choices.append(condition)
            else:
                row = _row(condition.poly)
                (zeros if condition.kind == "=" else bounds).append(row)
                for variable in row[0]:
                    if variable not in seen:
                        seen.add(variable)
                        atom = variable[0]
                        if (
                            len(variable) == 1
                            and isinstance(atom, Derived)
                            and atom.kind in fn.AFFINE_KINDS
                        ):
                            pending.append(_defined(atom))
                        else:
                            bounds += _range_rows(variable)
        answer = _solve(zeros, bounds)
        if answer is False or not choices:
            return answer
        first, *rest = choices
        options = (
            first.parts
            if first.kind == "or"
            else (fn.at_least(first.poly, 1), fn.less(first.poly, 0))
        )
        is_unsure = False
        for option in options:
            answer = self.branch(zeros, bounds, [option, *rest], frozenset(seen))
            if answer:
                return True
            is_unsure |= answer is None
        return None if is_unsure else False


def _is_large(row: _Row) -> bool:
    return abs(row[1]) >= _LARGE or any(abs(c) >= _LARGE for c in row[0].values())


def _solve(zeros: list[_Row], bounds: list[_Row]) -> bool | None:
    """Ranges of types are left out where nothing else is large, as a small point then exists."""
    small = [row for row in bounds if len(row[0]) > 1 or row[1] < _LARGE]
    if not any(map(_is_large, (*zeros, *small))):
        bounds = small
    zeros = list(zeros)
    while zeros:
        terms, constant = zeros.pop()
        divisor = gcd(*terms.values())
        if constant % divisor if divisor else constant:
            return False
        if not terms:
            continue
        terms, constant = {v: c // divisor for v, c in terms.items()}, constant // divisor
        unit = next((variable for variable, c in terms.items() if c in (1, -1)), None)
        if unit is None:
            bounds = [*bounds, (terms, constant), ({v: -c for v, c in terms.items()}, -constant)]
            continue
        zeros, bounds = (
            [
                _combined(row, 1, (terms, constant), -row[0][unit] * terms[unit])
                if unit in row[0]
                else row
                for row in rows
            ]
            for rows in (zeros, bounds)
        )
    holds, is_exact = _eliminate(bounds, is_dark=False)
    if not holds or is_exact:
        return holds
    return _eliminate(bounds, is_dark=True)[0] or None


def _combined(first: _Row, times: int, second: _Row, other_times: int) -> _Row:
    terms = {variable: c * times for variable, c in first[0].items()}
    for variable, c in second[0].items():
        if total := terms.get(variable, 0) + c * other_times:
            terms[variable] = total
        else:
            del terms[variable]
    return terms, first[1] * times + second[1] * other_times


def _tightest(rows: Iterable[_Row]) -> list[_Row] | None:
    """None if a row can never hold."""
    found: dict[frozenset[tuple[Monomial, int]], _Row] = {}
    for terms, constant in rows:
        if not terms:
            if constant < 0:
                return None
            continue
        if (divisor := gcd(*terms.values())) > 1:
            terms, constant = {v: c // divisor for v, c in terms.items()}, constant // divisor
        key = frozenset(terms.items())
        if key not in found or constant < found[key][1]:
            found[key] = terms, constant
    return list(found.values())


def _eliminate(bounds: list[_Row], is_dark: bool) -> tuple[bool, bool]:
    """Whether the shadow has a point, and whether it is the exact shadow."""
    is_exact = True
    while rows := _tightest(bounds):
        if len(rows) > _MOST_ROWS:
            raise _GaveUpError
        sides: dict[Monomial, tuple[list[int], list[int]]] = {}
        for terms, _ in rows:
            for variable, c in terms.items():
                sides.setdefault(variable, ([], []))[c < 0].append(abs(c))
        # A variable that is bounded on one side only can always meet its rows.
        if free := {variable for variable, (low, high) in sides.items() if not low or not high}:
            bounds = [row for row in rows if free.isdisjoint(row[0])]
            continue
        chosen = min(
            sides, key=lambda v: (min(map(max, sides[v])) > 1, len(sides[v][0]) * len(sides[v][1]))
        )
        is_exact = is_exact and min(map(max, sides[chosen])) == 1
        bounds = [row for row in rows if chosen not in row[0]]
        uppers = [row for row in rows if row[0].get(chosen, 0) < 0]
        for lower in (row for row in rows if row[0].get(chosen, 0) > 0):
            for upper in uppers:
                a, b = lower[0][chosen], -upper[0][chosen]
                terms, constant = _combined(lower, b, upper, a)
                bounds.append((terms, constant - is_dark * (a - 1) * (b - 1)))
    return rows is not None, is_exact
