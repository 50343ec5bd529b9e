"""Symbolic integers: polynomials over atoms, and conditions on them.

An atom or a condition is a string that spells its own structure, to hash and compare at C speed.
`depth` is the nesting level of the innermost loop in which a term may change, and 0 for none.
"""

from __future__ import annotations

import enum
import itertools
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from operator import attrgetter

from loopfeat.declaring import cached_property

Rational = int | Fraction
_serials = itertools.count()
_symbols_of = attrgetter("symbols")
_NONE: frozenset[Symbol] = frozenset()


class Atom(str):
    depth: int
    symbols: frozenset[Symbol]

    @property
    def poly(self) -> Poly:
        return Poly({(self,): 1})


class Role(enum.Enum):
    COUNTER = enum.auto()  # a loop's iteration number, from 0
    GEOMETRIC = enum.auto()  # an index that is multiplied or divided in each iteration
    VALUE = enum.auto()  # an integer that the source does not fix
    TRUTH = enum.auto()  # a condition that the source does not fix; it holds when >= 0
    UNKNOWN_COUNT = enum.auto()  # stands in a formula for a count that cannot be derived
    ODD_COUNT = enum.auto()  # a loop's count at sizes that make it wrap or miss its bound


class Symbol(Atom):
    role: Role
    name: str | None
    # A second name that `--param` knows it by.
    alias: str | None = None
    # The dividend and the divisor, if it stands for C's `%` of them.
    remainder_of: tuple[Poly, Poly] | None = None
    low: int | None
    high: int | None

    def __new__(
        cls,
        role: Role,
        depth: int,
        name: str | None = None,
        low: int | None = None,
        high: int | None = None,
    ) -> Symbol:
        symbol = super().__new__(cls, f"{next(_serials):010x}")
        symbol.role, symbol.depth, symbol.name = role, depth, name
        symbol.low, symbol.high = low, high
        symbol.symbols = frozenset([symbol])
        return symbol

    @cached_property
    def primed(self) -> Symbol:
        """The same quantity in another iteration."""
        return Symbol(self.role, self.depth, self.name, self.low, self.high)

    @cached_property
    def poly(self) -> Poly:
        return Poly({(self,): 1})


class Derived(Atom):
    """A function of polynomials that is no polynomial. functions.py builds and folds these."""

    kind: str
    operands: tuple[Poly, ...]
    condition: Cond | None
    parts: list[Poly | Cond]

    def __new__(cls, kind: str, *operands: Poly, condition: Cond | None = None) -> Derived:
        parts: list[Poly | Cond] = [*operands, condition] if condition else [*operands]
        atom = super().__new__(cls, f"{kind}({','.join([part.key for part in parts])})")
        atom.kind, atom.operands, atom.condition, atom.parts = kind, operands, condition, parts
        atom.symbols = frozenset().union(*[part.symbols for part in parts])
        atom.depth = max([part.depth for part in parts])
        return atom


Monomial = tuple[Atom, ...]


class Poly:
    """Immutable. `terms` holds no zero coefficient."""

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms
        self._hash: int | None = None

    @staticmethod
    def of(value: Poly | Rational) -> Poly:
        if isinstance(value, Poly):
            return value
        return _constant(value)

    @cached_property
    def key(self) -> str:
        return "+".join(
            [f"{c}*{'*'.join(m)}" if m else str(c) for m, c in sorted(self.terms.items())]
        )

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(sorted(set().union(*self.terms)))

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        return _NONE.union(*map(_symbols_of, itertools.chain(*self.terms)))

    @cached_property
    def is_plain(self) -> bool:
        """Whether all its atoms are symbols."""
        return Derived not in map(type, itertools.chain(*self.terms))

    @cached_property
    def depth(self) -> int:
        deepest = 0
        for monomial in self.terms:
            for atom in monomial:
                if atom.depth > deepest:
                    deepest = atom.depth
        return deepest

    @property
    def offset(self) -> Rational:
        return self.terms.get((), 0)

    @property
    def is_constant(self) -> bool:
        return not self.terms or (len(self.terms) == 1 and () in self.terms)

    @property
    def as_int(self) -> int | None:
        offset = self.terms.get((), 0)
        return offset if len(self.terms) == (offset != 0) and type(offset) is int else None

    @property
    def as_atom(self) -> Atom | None:
        if len(self.terms) != 1:
            return None
        ((monomial, coefficient),) = self.terms.items()
        return monomial[0] if coefficient == 1 and len(monomial) == 1 else None

    @property
    def denominator(self) -> int:
        for coefficient in self.terms.values():
            if type(coefficient) is not int:
                return lcm(*[coefficient.denominator for coefficient in self.terms.values()])
        return 1

    @cached_property
    def stride(self) -> int:
        """The greatest integer that divides all but the constant term; 0 for a constant."""
        if self.denominator != 1:
            return 1
        return gcd(*[c.numerator for monomial, c in self.terms.items() if monomial])

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is Poly and self.terms == other.terms

    def __repr__(self) -> str:
        return self.key or "0"

    def __add__(self, other: Poly | Rational) -> Poly:
        terms = (other if isinstance(other, Poly) else _constant(other)).terms
        return Poly(_added(self.terms.copy(), terms, 1)) if terms else self

    def __sub__(self, other: Poly | Rational) -> Poly:
        terms = (other if isinstance(other, Poly) else _constant(other)).terms
        return Poly(_added(self.terms.copy(), terms, -1)) if terms else self

    def __neg__(self) -> Poly:
        return Poly({monomial: -c for monomial, c in self.terms.items()})

    def __mul__(self, other: Poly | Rational) -> Poly:
        if isinstance(other, Poly):
            if not other.is_constant:
                terms: dict[Monomial, Rational] = {}
                for (m, c), (n, d) in itertools.product(self.terms.items(), other.terms.items()):
                    _added(terms, {tuple(sorted(m + n)): c}, d)
                return Poly(terms)
            other = other.offset
        if other in (1, -1):
            return self if other == 1 else -self
        return Poly(_added({}, self.terms, other))

    def __truediv__(self, divisor: Rational) -> Poly:
        return self * (divisor if divisor in (1, -1) else 1 / Fraction(divisor))

    def __pow__(self, exponent: int) -> Poly:
        return ONE if exponent == 0 else self * self ** (exponent - 1)

    def powers_of(self, symbol: Symbol) -> list[Poly] | None:
        """The coefficients of each power of `symbol`; None if it stands inside another atom."""
        if any(atom != symbol and symbol in atom.symbols for atom in self.atoms):
            return None
        powers: list[dict[Monomial, Rational]] = [{}]
        for monomial, coefficient in self.terms.items():
            power = monomial.count(symbol)
            powers += [{} for _ in range(power + 1 - len(powers))]
            powers[power][tuple([atom for atom in monomial if atom != symbol])] = coefficient
        return [Poly(terms) for terms in powers]

    def divide(self, divisor: Poly) -> tuple[Poly, Poly]:
        """Quotient and remainder, taking out each multiple of the divisor's leading term."""
        lead = max(divisor.terms, key=lambda monomial: (len(monomial), monomial))
        quotient, remainder = ZERO, self
        while True:
            for monomial in sorted(remainder.terms, key=lambda m: (len(m), m), reverse=True):
                rest = _without(monomial, lead)
                factor = Fraction(remainder.terms[monomial]) / divisor.terms[lead]
                if rest is not None and factor.denominator == 1:
                    term = Poly({rest: int(factor)})
                    quotient, remainder = quotient + term, remainder - term * divisor
                    break
            else:
                return quotient, remainder

    def with_atoms(self, values: Mapping[Atom, Poly]) -> Poly:
        total: dict[Monomial, Rational] = {}
        for monomial, coefficient in self.terms.items():
            if len(monomial) > 1:
                product = Poly({tuple([atom for atom in monomial if atom not in values]): 1})
                for atom in monomial:
                    if atom in values:
                        product *= values[atom]
                _added(total, product.terms, coefficient)
            elif monomial and monomial[0] in values:
                _added(total, values[monomial[0]].terms, coefficient)
            elif monomial in total:
                _added(total, {monomial: 1}, coefficient)
            else:
                total[monomial] = coefficient
        return Poly(total)


@lru_cache(maxsize=1_000)
def _constant(value: Rational) -> Poly:
    """Shared, so that its hash is found once and comparing is mostly by identity."""
    return Poly({(): _tidy(value)} if value else {})


def _tidy(value: Rational) -> Rational:
    return value if type(value) is int or value.denominator != 1 else value.numerator


def _added(
    terms: dict[Monomial, Rational], more: Mapping[Monomial, Rational], times: Rational
) -> dict[Monomial, Rational]:
    for monomial, coefficient in more.items():
        if total := terms.get(monomial, 0) + coefficient * times:
            terms[monomial] = total if type(total) is int else _tidy(total)
        else:
            terms.pop(monomial, None)
    return terms


def _without(monomial: Monomial, factor: Monomial) -> Monomial | None:
    rest = list(monomial)
    for atom in factor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def total(values: Iterable[Poly]) -> Poly:
    terms: dict[Monomial, Rational] = {}
    for value in values:
        _added(terms, value.terms, 1)
    return Poly(terms)


ZERO = Poly.of(0)
ONE = Poly.of(1)


class Cond(str):
    """`poly >= 0`, `poly == 0` or `poly != 0`; or `and` or `or` over `parts`."""

    kind: str
    poly: Poly
    parts: tuple[Cond, ...]
    symbols: frozenset[Symbol]

    def __new__(cls, kind: str, poly: Poly = ZERO, parts: tuple[Cond, ...] = ()) -> Cond:
        condition = str.__new__(cls, f"{kind}[{poly.key}{';'.join(parts)}]")
        condition.kind, condition.poly, condition.parts = kind, poly, parts
        condition.symbols = _NONE.union(*map(_symbols_of, parts)) if parts else poly.symbols
        return condition

    @property
    def key(self) -> str:
        return self

    @cached_property
    def depth(self) -> int:
        return max([part.depth for part in self.parts]) if self.parts else self.poly.depth

    @cached_property
    def polys(self) -> tuple[Poly, ...]:
        if self.kind in ("and", "or"):
            return tuple([poly for part in self.parts for poly in part.polys])
        return (self.poly,)

    @property
    def conjuncts(self) -> tuple[Cond, ...]:
        return self.parts if self.kind == "and" else (self,)


TRUE = Cond("and")
FALSE = Cond("or")
