"""Symbolic integers: polynomials over atoms, and conditions on them.

An atom is a string that spells its own structure, so atoms hash, compare and sort at C speed.
`depth` is the nesting level of the innermost loop in which a term may change, and 0 for none.
"""

from __future__ import annotations

import enum
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm

Rational = int | Fraction
_serials = itertools.count()


class Atom(str):
    depth: int
    symbols: frozenset[Symbol]


class Role(enum.Enum):
    COUNTER = enum.auto()  # a loop's iteration number, from 0
    GEOMETRIC = enum.auto()  # an index that is multiplied or divided in each iteration
    VALUE = enum.auto()  # an integer that the source does not fix
    TRUTH = enum.auto()  # a condition that the source does not fix; it holds when >= 0
    UNKNOWN_COUNT = enum.auto()  # stands in a formula for a count that cannot be derived


class Symbol(Atom):
    role: Role
    name: str | None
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
    def twin(self) -> Symbol:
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

    @property
    def poly(self) -> Poly:
        return Poly({(self,): 1})


Monomial = tuple[Atom, ...]


class Poly:
    """Immutable. `terms` holds no zero coefficient."""

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms

    @staticmethod
    def of(value: Poly | Rational) -> Poly:
        return value if isinstance(value, Poly) else Poly({(): _tidy(value)} if value else {})

    @cached_property
    def key(self) -> str:
        return "+".join([f"{c}{'*'.join(('', *m))}" for m, c in sorted(self.terms.items())])

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(sorted({atom for monomial in self.terms for atom in monomial}))

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        return frozenset().union(*[atom.symbols for atom in self.atoms])

    @cached_property
    def depth(self) -> int:
        return max([atom.depth for atom in self.atoms], default=0)

    @property
    def offset(self) -> Rational:
        return self.terms.get((), 0)

    @property
    def is_constant(self) -> bool:
        return not self.terms or (len(self.terms) == 1 and () in self.terms)

    @property
    def as_int(self) -> int | None:
        offset = self.offset
        return offset if self.is_constant and isinstance(offset, int) else None

    @property
    def as_atom(self) -> Atom | None:
        if len(self.terms) != 1:
            return None
        ((monomial, coefficient),) = self.terms.items()
        return monomial[0] if coefficient == 1 and len(monomial) == 1 else None

    @property
    def denominator(self) -> int:
        return lcm(*[coefficient.denominator for coefficient in self.terms.values()])

    @property
    def stride(self) -> int:
        """The greatest integer that divides all but the constant term; 0 for a constant."""
        if self.denominator != 1:
            return 1
        return gcd(*[int(c) for monomial, c in self.terms.items() if monomial])

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __repr__(self) -> str:
        return self.key or "0"

    def __add__(self, other: Poly | Rational) -> Poly:
        return self._plus(Poly.of(other), 1)

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self._plus(Poly.of(other), -1)

    def _plus(self, other: Poly, sign: int) -> Poly:
        if not other.terms:
            return self
        terms = dict(self.terms)
        for monomial, coefficient in other.terms.items():
            _accumulate(terms, monomial, sign * coefficient)
        return Poly(terms)

    def __neg__(self) -> Poly:
        return self * -1

    def __mul__(self, other: Poly | Rational) -> Poly:
        if isinstance(other, Poly):
            if not other.is_constant:
                terms: dict[Monomial, Rational] = {}
                for (m, c), (n, d) in itertools.product(self.terms.items(), other.terms.items()):
                    _accumulate(terms, tuple(sorted(m + n)), c * d)
                return Poly(terms)
            other = other.offset
        if other == 1:
            return self
        return Poly({m: _tidy(c * other) for m, c in self.terms.items()} if other else {})

    def __truediv__(self, divisor: Rational) -> Poly:
        return self if divisor == 1 else self * (1 / Fraction(divisor))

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
            product = Poly({tuple([atom for atom in monomial if atom not in values]): coefficient})
            for atom in monomial:
                if atom in values:
                    product *= values[atom]
            for part, value in product.terms.items():
                _accumulate(total, part, value)
        return Poly(total)


def _tidy(value: Rational) -> Rational:
    return value if type(value) is int or value.denominator != 1 else value.numerator


def _accumulate(terms: dict[Monomial, Rational], monomial: Monomial, value: Rational) -> None:
    if total := terms.get(monomial, 0) + value:
        terms[monomial] = _tidy(total)
    else:
        terms.pop(monomial, None)


def _without(monomial: Monomial, factor: Monomial) -> Monomial | None:
    rest = list(monomial)
    for atom in factor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def total(values: Iterable[Poly]) -> Poly:
    return sum(values, ZERO)


ZERO = Poly.of(0)
ONE = Poly.of(1)


@dataclass(frozen=True, eq=False)
class Cond:
    """`poly >= 0`, `poly == 0` or `poly != 0`; or `and` or `or` over `parts`."""

    kind: str
    poly: Poly = ZERO
    parts: tuple[Cond, ...] = ()

    @cached_property
    def key(self) -> str:
        return f"{self.kind}[{self.poly.key}{';'.join([part.key for part in self.parts])}]"

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        return self.poly.symbols.union(*[part.symbols for part in self.parts])

    @cached_property
    def depth(self) -> int:
        return max([self.poly.depth, *[part.depth for part in self.parts]])

    @cached_property
    def polys(self) -> tuple[Poly, ...]:
        if self.kind in ("and", "or"):
            return tuple([poly for part in self.parts for poly in part.polys])
        return (self.poly,)

    @property
    def conjuncts(self) -> tuple[Cond, ...]:
        return self.parts if self.kind == "and" else (self,)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cond) and self.key == other.key

    def __repr__(self) -> str:
        return self.key


TRUE = Cond("and")
FALSE = Cond("or")
