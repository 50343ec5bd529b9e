"""Symbolic sizes as text.

Most are plain polynomials. Those are spelled here just as sympy would, which saves importing it.
"""

from collections import Counter
from fractions import Fraction

from loopfeat.polyhedra.terms import Poly, Symbol


def to_text(value: Poly) -> str:
    """A formula never starts with a sign, which a spreadsheet would take for its own formula."""
    if value.terms and value.symbols.issuperset(value.atoms):
        text = _polynomial(value)
    else:
        from loopfeat.features.formulas import printed

        text = printed(value)
    return f"0 - {text[1:]}" if text.startswith("-") else text


def distinct_names(value: Poly) -> dict[Symbol, str]:
    names: dict[Symbol, str] = {}
    for symbol in sorted(value.symbols):
        name = plain = symbol.name or "unknown"
        # One variable may have held two values that the formula needs.
        while name in names.values():
            name = f"{plain}_{len(names) + 1}" if name == plain else name + "_"
        names[symbol] = name
    return names


def _polynomial(value: Poly) -> str:
    """Terms in falling lexical order, but for the first positive one, which leads."""
    names: dict[str, str] = dict(distinct_names(value).items())
    alphabet = sorted(names.values())
    terms = [(Counter(map(names.get, m)), Fraction(c)) for m, c in value.terms.items()]
    terms.sort(key=lambda term: [term[0][name] for name in alphabet], reverse=True)
    terms.insert(0, terms.pop(next((k for k, term in enumerate(terms) if term[1] > 0), 0)))
    text = ""
    for powers, coefficient in terms:
        factors = [n if powers[n] == 1 else f"{n}**{powers[n]}" for n in alphabet if powers[n]]
        if abs(coefficient.numerator) != 1 or not factors:
            factors.insert(0, str(abs(coefficient.numerator)))
        text += (" + " if coefficient > 0 else " - ") + "*".join(factors)
        text += f"/{coefficient.denominator}" if coefficient.denominator > 1 else ""
    return text[3:] if text.startswith(" +") else "-" + text[3:]
