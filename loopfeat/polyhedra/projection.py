"""The values of some symbols for which a system has a solution in the others."""

from collections.abc import Sequence

import islpy as isl

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.context import OverBudgetError, budgeted
from loopfeat.polyhedra.solver import affordable
from loopfeat.polyhedra.terms import Cond, Poly, Symbol, total
from loopfeat.polyhedra.writer import Region, Writer

_MOST_PIECES = 6


def projected(
    system: Sequence[Cond], depth: int, kept: frozenset[Symbol]
) -> list[list[Cond]] | None:
    """Convex pieces that hold all such values of `kept`, and of what is steady at `depth`.

    They may hold more. None if there are too many, or the budget ran out.
    """
    writer = Writer(with_ranges=False, is_opaque=lambda atom: atom.depth < depth)
    formula = writer.formula(Region(affordable(fn.all_of(system).conjuncts)))
    stays = [m for m in writer.shared if all(atom.depth < depth or atom in kept for atom in m)]
    order = [*stays, *[monomial for monomial in writer.shared if monomial not in stays]]
    text = f"{{ [{', '.join(writer.shared[monomial] for monomial in order)}] : {formula} }}"
    values = [Poly({monomial: 1}) for monomial in stays]
    try:
        with budgeted() as context:
            points = isl.Set.read_from_str(context, text)
            points = points.project_out(isl.dim_type.set, len(stays), len(order) - len(stays))
            pieces = points.remove_divs().remove_redundancies().coalesce().remove_divs()
            if pieces.n_basic_set() > _MOST_PIECES:
                return None
            return [
                [_condition(constraint, values) for constraint in piece.get_constraints()]
                for piece in pieces.get_basic_sets()
            ]
    except OverBudgetError:
        return None


def _condition(constraint: isl.Constraint, values: list[Poly]) -> Cond:
    def whole(number: isl.Val) -> int:
        # Printing counts against the budget too, and past it gives None in place of an error.
        text: str | None = number.to_str()
        if text is None:
            raise OverBudgetError
        return int(text)

    side = total(
        value * whole(constraint.get_coefficient_val(isl.dim_type.set, position))
        for position, value in enumerate(values)
    ) + whole(constraint.get_constant_val())
    return fn.equal(side, 0) if constraint.is_equality() else fn.at_least(side, 0)
