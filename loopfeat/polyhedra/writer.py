"""Conditions as isl's text, with names given in order of use so that equal questions read alike."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import inf
from typing import NamedTuple

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Cond, Derived, Monomial, Poly, Role, Symbol

# A type's range matters only beside numbers of a like size, as a small point exists otherwise.
LARGE = 1 << 14


class Region(NamedTuple):
    """The points that satisfy the conditions for some values of the hidden symbols."""

    conditions: tuple[Cond, ...]
    hidden: frozenset[Symbol] = frozenset()


class WholeTerms(NamedTuple):
    terms: list[tuple[Monomial, int]]
    has_large_number: bool


@lru_cache(maxsize=20_000)
def whole_terms(comparison: Cond) -> WholeTerms:
    """Its terms in order, with no fractions."""
    scale = comparison.poly.denominator
    terms = [(m, int(c * scale)) for m, c in sorted(comparison.poly.terms.items())]
    return WholeTerms(terms, any(not -LARGE < c < LARGE for _, c in terms))


class Writer:
    """What is not affine becomes a free variable, which can only enlarge a set."""

    def __init__(self, with_ranges: bool, is_opaque: Callable[[Derived], bool] | None = None):
        self.with_ranges = with_ranges
        self.is_opaque = is_opaque
        self.shared: dict[Monomial, str] = {}
        self.local: dict[Monomial, str] = {}
        self._hidden: frozenset[Symbol] = frozenset()
        self._definitions: list[Cond] = []
        self.has_large_number = False

    def name(self, symbol: Symbol) -> str:
        return self.shared.setdefault((symbol,), f"v{len(self.shared)}")

    def unfolded(self, region: Region) -> list[Cond]:
        """Name all that the region uses, and give its conditions with those that define atoms."""
        self.local, self._hidden, self._definitions = {}, region.hidden, []
        for condition in region.conditions:
            self._name_all(condition)
        return [*region.conditions, *self._definitions]

    def formula(self, region: Region) -> str:
        text = " and ".join(map(self._condition, self.unfolded(region))) or "true"
        return f"exists ({', '.join(self.local.values())} : {text})" if self.local else text

    def _condition(self, condition: Cond) -> str:
        if condition.kind not in ("and", "or"):
            return f"{self._linear(condition)} {condition.kind} 0"
        if not condition.parts:
            return "true" if condition.kind == "and" else "false"
        return f"({f' {condition.kind} '.join([self._condition(p) for p in condition.parts])})"

    def _linear(self, comparison: Cond) -> str:
        terms = [
            f"{c}{self.local.get(m) or self.shared[m]}" if m else str(c)
            for m, c in whole_terms(comparison).terms
        ]
        return " + ".join(terms).replace("+ -", "- ") or "0"

    def _name_all(self, condition: Cond) -> None:
        if condition.kind in ("and", "or"):
            for part in condition.parts:
                self._name_all(part)
            return
        terms, has_large_number = whole_terms(condition)
        self.has_large_number |= has_large_number
        for monomial, _ in terms:
            if monomial and monomial not in self.local:
                self._name_variable(monomial)

    def _name_variable(self, monomial: Monomial) -> None:
        atom = monomial[0]
        if (
            isinstance(atom, Derived)
            and len(monomial) == 1
            and atom.kind in fn.AFFINE_KINDS
            and not (self.is_opaque and self.is_opaque(atom))
        ):
            self.local[monomial] = f"e{len(self.local)}"
            condition, helpers = definition(atom)
            self._hidden |= helpers
            self._name_all(condition)
            self._definitions.append(condition)
        elif self._hidden and any(not self._hidden.isdisjoint(part.symbols) for part in monomial):
            self.local[monomial] = f"e{len(self.local)}"
            if self.with_ranges:
                self._definitions += _range(monomial, inf)
        elif monomial not in self.shared:
            self.shared[monomial] = f"v{len(self.shared)}"

    def shared_ranges(self) -> list[str]:
        self.local = {}
        return list(map(self._condition, ranges(self.shared, self.has_large_number)))


def ranges(monomials: Iterable[Monomial], has_large_number: bool) -> tuple[Cond, ...]:
    widest = inf if has_large_number else LARGE
    return tuple([bound for monomial in monomials for bound in _range(monomial, widest)])


@lru_cache(maxsize=5_000)
def _range(monomial: Monomial, widest: float) -> tuple[Cond, ...]:
    value = Poly({monomial: 1})
    low, high = fn.interval(value)
    above = (Cond(">=", value - low),) if isinstance(low, int) and low > -widest else ()
    return (*above, Cond(">=", -value + high)) if isinstance(high, int) and high < widest else above


@lru_cache(maxsize=2_000)
def definition(atom: Derived) -> tuple[Cond, frozenset[Symbol]]:
    """A condition that holds for exactly one value of the atom, and the symbols it adds."""
    laps = Symbol(Role.VALUE, atom.depth)
    return _defining_condition(atom, laps), laps.symbols


def _defining_condition(atom: Derived, laps: Symbol) -> Cond:
    value, first, last = atom.poly, atom.operands[0], atom.operands[-1]

    def holds(kind: str, poly: Poly) -> Cond:
        return Cond(kind, poly * poly.denominator)

    def between(poly: Poly, low: Poly, high: Poly) -> Cond:
        return Cond("and", parts=(holds(">=", poly - low), holds(">=", high - poly)))

    def cases(test: Cond, if_true: Cond, if_false: Cond) -> Cond:
        return fn.any_of([fn.all_of([test, if_true]), fn.all_of([fn.negate(test), if_false])])

    if atom.kind in ("floor", "truncate"):
        rounded_down = between(first, value * last, value * last + last - 1)
        if atom.kind == "floor":
            return rounded_down
        rounded_up = between(first, value * last - last + 1, value * last)
        return cases(fn.at_least(first, 0), rounded_down, rounded_up)
    if atom.kind == "wrap":
        lowest = atom.operands[1]
        congruent = holds("=", first - value - laps.poly * last)
        return fn.all_of([congruent, between(value, lowest, lowest + last - 1)])
    test = atom.condition or (fn.less(first, last) if atom.kind == "min" else fn.less(last, first))
    return cases(test, holds("=", value - first), holds("=", value - last))


def connected(conditions: Iterable[Cond], symbols: frozenset[Symbol]) -> list[Cond]:
    """The conditions that bear on these symbols, directly or through each other."""
    remaining = list(conditions)
    reached = set(symbols)
    while True:
        before = len(reached)
        for condition in remaining:
            if not reached.isdisjoint(condition.symbols):
                reached |= condition.symbols
        if len(reached) == before:
            return [c for c in remaining if not c.symbols or not reached.isdisjoint(c.symbols)]
