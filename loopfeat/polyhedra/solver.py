"""Yes-or-no questions about integer sets. Over budget, each gives its cautious answer."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import islpy as isl

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.context import OverBudgetError, budgeted
from loopfeat.polyhedra.terms import FALSE, TRUE, Atom, Cond, Derived, Poly, Role, Symbol
from loopfeat.polyhedra.writer import Region, Writer, connected

_REMEMBERED = 20_000


def _sets(regions: Sequence[Region], writer: Writer) -> list[str]:
    formulas = []
    for region in regions:
        formulas.append(writer.formula(region))
        # Ranges narrow the first set, which helps, and would narrow those that cover it too.
        writer.with_ranges = False
    formulas[0] = " and ".join([formulas[0], *writer.shared_ranges()])
    space = ", ".join(writer.shared.values())
    return [f"{{ [{space}] : {formula} }}" for formula in formulas]


@lru_cache(maxsize=_REMEMBERED)
def _has_point_outside(target: str, *covers: str) -> bool | None:
    try:
        with budgeted() as context:
            points = isl.Set.read_from_str(context, target)
            for cover in covers:
                if points.is_empty():
                    return False
                points = points.subtract(isl.Set.read_from_str(context, cover))
            return not points.is_empty()
    except OverBudgetError:
        return None


def has_point(conditions: Iterable[Cond]) -> bool | None:
    """None if the budget ran out."""
    whole = fn.all_of(conditions)
    if whole in (TRUE, FALSE):
        return whole == TRUE
    return _has_point_outside(*_sets([Region(whole.conjuncts)], Writer(with_ranges=True)))


def may_hold(conditions: Iterable[Cond]) -> bool:
    return has_point(conditions) is not False


def is_covered(target: Region, covers: Sequence[Region]) -> bool:
    """A cover must be exact, for a free variable that is hidden would make it too large."""
    return _has_point_outside(*_sets([target, *covers], Writer(with_ranges=True))) is False


def proves(facts: Sequence[Cond], goal: Cond) -> bool:
    return all(_proves_one(facts, part) for part in goal.conjuncts)


def _proves_one(facts: Sequence[Cond], goal: Cond) -> bool:
    if goal == FALSE or (goal.kind == ">=" and fn.interval(goal.poly)[0] >= 0):
        return goal != FALSE
    relevant = connected([fact for fact in facts if fact != FALSE], goal.symbols)
    if goal.kind == ">=":
        if not relevant and all(isinstance(atom, Symbol) for atom in goal.poly.atoms):
            return False
        for fact in relevant:
            if fact.kind == ">=" and fn.interval(goal.poly - fact.poly)[0] >= 0:
                return True
    return not may_hold([*relevant, fn.negate(goal)])


def simplified(value: Poly, facts: Sequence[Cond]) -> Poly:
    """Take the branch of each piecewise atom that the facts decide."""

    def decided(atom: Atom) -> Poly | None:
        if not isinstance(atom, Derived):
            return None
        first, last = atom.operands[0], atom.operands[-1]
        if atom.kind == "truncate" and proves(facts, fn.at_least(first, 0)):
            return fn.floor_divide(first, int(last.offset))
        if atom.kind == "wrap":
            lowest = atom.operands[1]
            return first if proves(facts, fn.within(first, lowest, lowest + last)) else None
        if atom.kind in ("min", "max"):
            smaller, larger = (first, last) if atom.kind == "min" else (last, first)
            if proves(facts, fn.at_least(larger, smaller)):
                return first
            return last if proves(facts, fn.at_least(smaller, larger)) else None
        if atom.condition:
            if proves(facts, atom.condition):
                return first
            return last if proves(facts, fn.negate(atom.condition)) else None
        return None

    return fn.rewrite(value, decided)


def example(conditions: Sequence[Cond]) -> dict[Symbol, int] | None:
    """An early point with small values, preferring those that are not negative."""
    symbols = sorted(
        fn.all_of(conditions).symbols, key=lambda s: (s.role is not Role.COUNTER, s.depth, s)
    )
    for lowest in (1, 0, -16):
        floors = [fn.at_least(s.poly, lowest) for s in symbols if s.role is Role.VALUE]
        floors += [fn.at_least(s.poly, -1) for s in symbols if s.role is Role.TRUTH]
        writer = Writer(with_ranges=True)
        for symbol in symbols:
            writer.name(symbol)
        (text,) = _sets([Region((*conditions, *floors))], writer)
        try:
            with budgeted() as context:
                points = isl.Set.read_from_str(context, text)
                others = len(writer.shared) - len(symbols)
                points = points.project_out(isl.dim_type.set, len(symbols), others)
                if not points.is_empty():
                    point = points.lexmin().sample_point()
                    return {
                        symbol: point.get_coordinate_val(isl.dim_type.set, position).to_python()
                        for position, symbol in enumerate(symbols)
                    }
        except OverBudgetError:
            break
    return None
