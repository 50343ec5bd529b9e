"""The least and greatest value that a subscript takes in one execution of a loop.

    for (i = 0; i < m; i++) for (j = 0; j <= i; j++) a[j*step] = 0;   // at most (m - 1)*step

From the inside out, each iteration number is replaced by its first or its last value, as the sign
of its coefficient says. A sign that cannot be proven is assumed, and becomes part of the condition.
"""

from collections.abc import Sequence

from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ZERO, Atom, Cond, Derived, Poly, Role, Symbol

# A remainder by less is meant to go round, and one by more is an address.
_WORD = 1 << 32


class UnboundedError(Exception):
    pass


class Bounds:
    """A value that is loaded in the loop stays as it is, and stands for each time that it is."""

    def __init__(self, access: Access, depth: int, assumed: list[Cond]) -> None:
        self.access, self.depth, self.assumed = access, depth, assumed

    def lowest(self, value: Poly) -> Poly:
        return -self.highest(-value)

    def highest(self, value: Poly) -> Poly:
        for loop in reversed(self.access.loop.chain[self.depth - 1 :]):
            value = self._over(loop, self._loosened(value, loop.counter))
        if any(s.depth >= self.depth and s.role is not Role.VALUE for s in value.symbols):
            raise UnboundedError
        return value

    def unwrapped(self, value: Poly) -> Poly:
        """The value where its 32-bit arithmetic does not wrap, which is then assumed."""

        def unwrap(atom: Atom) -> Poly | None:
            if not isinstance(atom, Derived) or atom.kind != "wrap" or atom.depth < self.depth:
                return None
            inner, lowest, modulus = atom.operands
            if modulus.offset != _WORD:
                return None
            self.require(fn.at_least(self.lowest(inner), lowest))
            self.require(fn.less(self.highest(inner), lowest + modulus))
            return inner

        return fn.rewrite(value, unwrap)

    def require(self, condition: Cond) -> None:
        self.assumed += [part for part in condition.conjuncts if not holds(part, self.access.guard)]

    def _over(self, loop: LoopFrame, value: Poly) -> Poly:
        powers = value.powers_of(loop.counter)
        if powers is None or len(powers) > 2:
            raise UnboundedError
        if len(powers) == 1 or not self._is_positive(powers[1]):
            return powers[0]
        count = loop.trips.count
        # A loop's test runs once more than its bounds allow, and also where they do not hold.
        if count is None or self.access.guard[: len(loop.body_guard)] != loop.body_guard:
            raise UnboundedError
        return powers[0] + powers[1] * (solver.simplified(count, self.access.guard) - 1)

    def _is_positive(self, factor: Poly) -> bool:
        for sign in (1, -1):
            if is_natural(factor * sign, self.access.guard):
                return sign > 0
        if factor.depth >= self.depth:
            raise UnboundedError
        sign = leading_sign(factor)
        self.assumed.append(fn.at_least(factor * sign, 0))
        return sign > 0

    def _loosened(self, value: Poly, counter: Symbol) -> Poly:
        """An upper bound in which the counter stands in no choice or rounding."""
        while inside := [a for a in value.atoms if isinstance(a, Derived) and counter in a.symbols]:
            atom = inside[0]
            rest = value.with_atoms({atom: ZERO})
            factor, remainder = (value - rest).divide(atom.poly / value.denominator)
            if remainder != ZERO or atom in factor.atoms:
                raise UnboundedError
            factor /= value.denominator
            value = rest + factor * self._limit(atom, self._is_positive(factor), counter)
        return value

    def _limit(self, atom: Derived, is_upper: bool, counter: Symbol) -> Poly:
        first, last = atom.operands[0], atom.operands[-1]
        if atom.kind == ("min" if is_upper else "max"):
            return min(atom.operands, key=lambda operand: counter in operand.symbols)
        if atom.kind in ("min", "max", "select"):
            gap = (first - last) * (1 if is_upper else -1)
            for sign, operand in ((1, first), (-1, last)):
                if is_natural(gap * sign, self.access.guard):
                    return operand
        if atom.kind == "floor":
            return (first if is_upper else first - last + 1) / last.offset
        if atom.kind == "wrap" and last.offset < _WORD:
            return atom.operands[1] + (last - 1 if is_upper else 0)
        raise UnboundedError


def leading_sign(value: Poly) -> int:
    return 1 if value.terms[max(value.terms, key=lambda m: (len(m), m))] > 0 else -1


def holds(condition: Cond, facts: Sequence[Cond]) -> bool:
    if condition.kind == ">=":
        return is_natural(condition.poly, facts)
    return solver.proves(facts, condition)


def is_natural(value: Poly, facts: Sequence[Cond]) -> bool:
    """With each factor counted up from a proven least value, no coefficient may be negative."""
    if solver.proves(facts, fn.at_least(value, 0)):
        return True
    if all(len(monomial) < 2 for monomial in value.terms):
        return False
    raised: dict[Atom, Poly] = {}
    for atom in value.atoms:
        floors = (
            floor for floor in (2, 1, 0) if solver.proves(facts, fn.at_least(atom.poly, floor))
        )
        if (least := next(floors, None)) is None:
            return False
        raised[atom] = atom.poly + least
    return all(coefficient >= 0 for coefficient in value.with_atoms(raised).terms.values())
