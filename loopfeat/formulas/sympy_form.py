"""Symbolic sizes as sympy expressions, and those as text. Importing this module is slow."""

from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from loopfeat.formulas.text import distinct_names
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Atom, Cond, Derived, Poly, Symbol


def to_sympy(value: Poly) -> sympy.Expr:
    """Symbols are built from names, never parsed, so `N`, `I` or `gamma` is just a name."""
    names = {symbol: sympy.Symbol(name) for symbol, name in distinct_names(value).items()}
    return _Converter(names).poly(value)


class _Converter:
    def __init__(self, names: dict[Symbol, sympy.Symbol]) -> None:
        self.names = names

    def poly(self, value: Poly) -> sympy.Expr:
        return sympy.Add(
            *[
                sympy.Mul(
                    sympy.Rational(c.numerator, c.denominator), *[self.atom(a) for a in monomial]
                )
                for monomial, c in value.terms.items()
            ]
        )

    def atom(self, atom: Atom) -> sympy.Expr:
        if isinstance(atom, Symbol):
            return self.names[atom]
        assert isinstance(atom, Derived)
        first, *rest = [self.poly(operand) for operand in atom.operands]
        match atom.kind:
            case "floor" if atom.operands[0].offset == atom.operands[1].offset - 1 > 0:
                return sympy.ceiling(_fraction(first - rest[0] + 1, rest[0]), evaluate=False)
            case "truncate" | "quotient" if _may_be_negative(*atom.operands):
                above, below = [
                    sympy.floor(sympy.Max(0, side, evaluate=False) / rest[0], evaluate=False)
                    for side in (first, -first)
                ]
                return above - below
            case "floor" | "truncate" | "quotient":
                return sympy.floor(_fraction(first, rest[0]), evaluate=False)
            case "ceiling":
                return sympy.ceiling(_fraction(first, rest[0]), evaluate=False)
            case "min" | "max":
                return (sympy.Min if atom.kind == "min" else sympy.Max)(
                    first, rest[0], evaluate=False
                )
            case "wrap":
                lowest, modulus = rest
                return first - modulus * sympy.floor(
                    _fraction(first - lowest, modulus), evaluate=False
                )
            case "log":
                ratio = sympy.log(first / rest[0], evaluate=False) / sympy.log(rest[1])
                return sympy.floor(ratio, evaluate=False)
            case "root":
                return sympy.floor(sympy.sqrt(first), evaluate=False)
            case "power":
                return first ** rest[0]
        assert atom.condition is not None
        return rest[0] + (first - rest[0]) * self.indicator(atom.condition)

    def indicator(self, condition: Cond) -> sympy.Expr:
        """1 where the condition holds and 0 elsewhere, in the functions that a formula may use."""
        parts = [self.indicator(part) for part in condition.parts]
        if condition.kind == "and":
            return sympy.Mul(*parts)
        if condition.kind == "or":
            return sympy.Max(0, *parts, evaluate=False)
        value = self.poly(condition.poly)
        reach = (
            sympy.Max(0, value + 1, evaluate=False)
            if condition.kind == ">="
            else sympy.Max(value, -value, evaluate=False)
        )
        holds = sympy.Min(1, reach, evaluate=False)
        return 1 - holds if condition.kind == "=" else holds


def _may_be_negative(dividend: Poly, divisor: Poly) -> bool:
    """C's division is `floor` only from zero up. Sizes are not negative, but an index may be."""
    sizes = [m for m in dividend.terms if m and all(a in a.symbols and not a.depth for a in m)]
    facts = [fn.at_least(divisor, 1), *[fn.at_least(Poly({size: 1}), 0) for size in sizes]]
    facts += fn.natural_sizes(dividend.symbols)
    return not solver.proves(facts, fn.at_least(dividend, 0))


def _fraction(top: sympy.Expr, bottom: sympy.Expr) -> sympy.Expr:
    """One division, as `n/3 + 2/3` in floating point may fall just short of a whole number."""
    return sympy.Mul(1 / bottom, top, evaluate=False) if top.is_Add else top / bottom


class _Printer(StrPrinter):
    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        terms: list[Any] = super()._as_ordered_terms(expr, order)
        first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        return [first, *[term for term in terms if term is not first]]

    def _print_Pow(self, expr: Any, rational: bool = False) -> str:
        text: str = super()._print_Pow(expr, rational=True)
        return text


def printed(value: Poly) -> str:
    text: str = _Printer().doprint(to_sympy(value))
    return text
