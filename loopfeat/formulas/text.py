"""Symbolic sizes as text.

Most are polynomials, perhaps of `Min`, `Max` and rounded fractions. Those are spelled here, in the
order that sympy gives them, as importing it would take longer than analysing a kernel.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from loopfeat.polyhedra.terms import Atom, Derived, Poly, Symbol

_Term = tuple[list[tuple[Atom, int]], Fraction]
_Key = tuple[Any, ...]
# How expressions of different kinds sort.
_NUMBER, _NAME, _PRODUCT, _SUM, _CEILING, _FLOOR, _MAX, _MIN = range(8)


# A row often has one size several times.
@lru_cache(maxsize=256)
def to_text(value: Poly) -> str:
    """A formula never starts with a sign, which a spreadsheet would take for its own formula."""
    if (_is_plain(value) or _has_one_step(value)) and not _has_twins(value):
        text = _Speller(distinct_names(value)).poly(value)
    else:
        from loopfeat.formulas.sympy_form import printed

        text = printed(value)
    return f"0 - {text[1:]}" if text.startswith("-") else text


def _is_plain(value: Poly) -> bool:
    return all(
        atom.kind in ("min", "max", "floor") and all(map(_is_plain, atom.operands))
        for atom in value.atoms
        if isinstance(atom, Derived)
    )


def _has_one_step(value: Poly) -> bool:
    """Whether it has the count of one loop that steps by a variable, and else only `floor`s."""
    derived = [
        atom
        for atom in set(_all_derived(value))
        if atom.kind != "floor" or _rounding(atom)[0] != "floor"
    ]
    if len(derived) != 1 or derived[0].kind != "ceiling":
        return False
    span, step = derived[0].operands
    is_whole = span.is_plain and span.denominator == 1 and bool(span.terms)
    return is_whole and isinstance(step.as_atom, Symbol) and step.as_atom not in span.symbols


def _has_twins(value: Poly) -> bool:
    """Whether two atoms are spelled alike, as `floor(2*n/16)` and `floor(n/8)`, and so add up."""
    floors = {atom for atom in _all_derived(value) if atom.kind == "floor"}
    fractions = {(kind, top / divisor) for kind, top, divisor in map(_rounding, floors)}
    return len(fractions) < len(floors)


def _all_derived(value: Poly) -> Iterator[Derived]:
    for atom in value.atoms:
        if isinstance(atom, Derived):
            yield atom
            for operand in atom.operands:
                yield from _all_derived(operand)


def _rounding(atom: Derived) -> tuple[str, Poly, int]:
    """The function, its dividend and its divisor: `floor((n + 7)/8)` is `ceiling(n/8)`."""
    top, divisor = atom.operands[0], int(atom.operands[1].offset)
    if top.offset == divisor - 1 > 0:
        return "ceiling", top - top.offset, divisor
    return "floor", top, divisor


def distinct_names(value: Poly) -> dict[Symbol, str]:
    names: dict[Symbol, str] = {}
    for symbol in sorted(value.symbols):
        name = plain = symbol.name or "unknown"
        # One variable may have held two values that the formula needs.
        while name in names.values():
            name = f"{plain}_{len(names) + 1}" if name == plain else name + "_"
        names[symbol] = name
    return names


class _Speller:
    def __init__(self, names: dict[Symbol, str]) -> None:
        self.names = names
        # Each level of nested `Min` and `Max` asks several times for the keys of the next.
        self._atom_key = cache(self._key_of_atom)

    def poly(self, value: Poly) -> str:
        terms = self._terms(value)
        if not terms:
            return "0"
        terms.insert(0, terms.pop(next((k for k, term in enumerate(terms) if term[1] > 0), 0)))
        text = ""
        for powers, coefficient in terms:
            factors = [self._atom(atom) + f"**{power}" * (power > 1) for atom, power in powers]
            if abs(coefficient.numerator) != 1 or not factors:
                factors.insert(0, str(abs(coefficient.numerator)))
            text += (" + " if coefficient > 0 else " - ") + "*".join(factors)
            text += f"/{coefficient.denominator}" if coefficient.denominator > 1 else ""
        return text[3:] if text.startswith(" +") else "-" + text[3:]

    def _atom(self, atom: Atom) -> str:
        if isinstance(atom, Symbol):
            return self.names[atom]
        assert isinstance(atom, Derived)
        if atom.kind == "floor":
            name, top, divisor = _rounding(atom)
            if len(top.terms) == 1:
                return f"{name}({self.poly(top / divisor)})"
            return f"{name}(({self.poly(top)})/{divisor})"
        if atom.kind == "ceiling":
            span, step = map(self.poly, atom.operands)
            return f"ceiling({f'({span})' if len(atom.operands[0].terms) > 1 else span}/{step})"
        operands = map(self.poly, sorted(atom.operands, key=self._poly_key))
        return f"{atom.kind.title()}({', '.join(operands)})"

    def _terms(self, value: Poly) -> list[_Term]:
        """In falling lexical order, but that `1 - n` stays so."""
        atoms = sorted(value.atoms, key=self._atom_key)
        counted = [(list(map(m.count, atoms)), Fraction(c)) for m, c in value.terms.items()]
        counted.sort(reverse=True)
        terms = [([p for p in zip(atoms, powers, strict=True) if p[1]], c) for powers, c in counted]
        is_turned = len(terms) == 2 and terms[0][1] < 0 < value.offset and len(terms[0][0]) == 1
        return terms[::-1] if is_turned else terms

    def _poly_key(self, value: Poly) -> _Key:
        keys = tuple(map(self._term_key, self._terms(value) or [([], Fraction(0))]))
        return keys[0] if len(keys) == 1 else (_SUM, (len(keys), keys), 1, 1)

    def _term_key(self, term: _Term) -> _Key:
        powers, coefficient = term
        keys = tuple((*self._atom_key(atom), power, 1) for atom, power in powers)
        if len(keys) == 1:
            return (*keys[0][:-1], coefficient)
        return (_PRODUCT if keys else _NUMBER, (len(keys), keys), 1, coefficient)

    def _key_of_atom(self, atom: Atom) -> _Key:
        if isinstance(atom, Symbol):
            return _NAME, self.names[atom]
        assert isinstance(atom, Derived)
        if atom.kind == "floor":
            name, top, divisor = _rounding(atom)
            *key, coefficient = self._poly_key(top)
            return _FLOOR if name == "floor" else _CEILING, (*key, Fraction(coefficient, divisor))
        if atom.kind == "ceiling":
            return (_CEILING,)
        ranked = sorted((_nodes(operand), self._poly_key(operand)) for operand in atom.operands)
        return _MIN if atom.kind == "min" else _MAX, [key for _, key in ranked]


def _nodes(value: Poly) -> int:
    """The size of its tree."""
    total = int(len(value.terms) != 1)
    for monomial, coefficient in value.terms.items():
        factors = [
            1 + 2 * (power > 1) + _nodes_below(atom) for atom, power in Counter(monomial).items()
        ]
        factors += [1] * (coefficient != 1 or not factors)
        total += sum(factors) + (len(factors) > 1)
    return total


def _nodes_below(atom: Atom) -> int:
    if isinstance(atom, Derived) and atom.kind == "floor":
        _, top, divisor = _rounding(atom)
        return _nodes(top / divisor) if len(top.terms) == 1 else 2 + _nodes(top)
    return sum(map(_nodes, getattr(atom, "operands", ())))
