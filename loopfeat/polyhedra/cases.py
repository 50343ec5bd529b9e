"""Taking the choices and remainders out of values, to leave polynomials under conditions.

    x == 0 ? c : c - 1   # c where x = 0, and c - 1 elsewhere
    (x + 1) % 64         # a new symbol r, where 0 <= r < 64

Together the cases take every value that the original does, and perhaps more.
"""

from typing import NamedTuple

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.terms import ZERO, Cond, Derived, Poly, Role, Symbol

_MOST_CASES = 32
_CHOICES = ("select", "min", "max")


class Case(NamedTuple):
    values: tuple[Poly, ...]
    facts: tuple[Cond, ...]


def without_choices(whole: Case, depth: int) -> list[Case]:
    """Choices inside a wrap are taken too, and the wrap stays."""
    done, pending = [], [whole]
    while pending:
        case = pending.pop()
        atom = _innermost(case.values, _CHOICES, depth)
        if atom is None:
            done.append(case)
            continue
        first, last = atom.operands
        test = atom.condition or (
            fn.less(first, last) if atom.kind == "min" else fn.less(last, first)
        )
        for arm, condition in ((last, fn.negate(test)), (first, test)):
            taken = _replaced(case, atom, arm, condition)
            if solver.may_hold(taken.facts):
                pending.append(taken)
        if len(done) + len(pending) > _MOST_CASES:
            raise OverBudgetError
    return done


def without_remainders(case: Case, depth: int) -> Case:
    """A quotient becomes (dividend - r)/divisor, so that of a remainder only r is left."""
    while atom := _innermost(case.values, ("floor", "truncate", "wrap"), depth):
        first, divisor = atom.operands[0], atom.operands[-1]
        rest = Symbol(Role.VALUE, atom.depth).poly
        if atom.kind != "wrap":
            is_natural = atom.kind == "floor" or solver.proves(case.facts, fn.at_least(first, 0))
            least = ZERO if is_natural else -divisor + 1
            inside = fn.within(rest, least, divisor)
            taken = _replaced(case, atom, (first - rest) / divisor.offset, inside)
            if any(value.denominator != 1 for value in taken.values):
                # It is a true quotient, so the new symbol stands for that instead.
                taken = _replaced(
                    case, atom, rest, fn.within(first - rest * divisor, least, divisor)
                )
            case = taken
        elif solver.proves(case.facts, inside := fn.is_in_range(atom)):
            case = _replaced(case, atom, first, inside)
        else:
            lowest = atom.operands[1]
            case = _replaced(case, atom, rest, fn.within(rest, lowest, lowest + divisor))
    return case


def _innermost(values: tuple[Poly, ...], kinds: tuple[str, ...], depth: int) -> Derived | None:
    for value in values:
        for atom in value.atoms:
            if isinstance(atom, Derived) and atom.depth >= depth:
                tested = atom.condition.polys if atom.condition else ()
                if inner := _innermost((*atom.operands, *tested), kinds, depth):
                    return inner
                if atom.kind in kinds:
                    return atom
    return None


def _replaced(case: Case, atom: Derived, value: Poly, condition: Cond) -> Case:
    values = [fn.rewrite(v, lambda other: value if other == atom else None) for v in case.values]
    return Case(tuple(values), (*case.facts, *condition.conjuncts))
