"""A region means the same as matrices as it does in isl's own syntax."""

from random import Random

import islpy as isl
import pytest

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.matrices import as_matrices, system_of
from loopfeat.polyhedra.terms import FALSE, Role, Symbol, total
from loopfeat.polyhedra.writer import Region, Writer


def random_region(chance, symbols):
    def affine():
        return total(s.poly * chance.randint(-1, 2) for s in symbols) + chance.randint(-3, 3)

    def comparison():
        value = affine()
        atom = chance.choice([value, value, fn.floor_divide(value, 3), fn.wrap(value, 0, 4)])
        zero = fn.equal(atom, 1)
        return chance.choice([fn.at_least(atom, 1), zero, fn.negate(zero)])

    conditions = [
        comparison(),
        fn.any_of([comparison(), fn.less(fn.minimum(affine(), affine()), 0)]),
    ]
    conditions += [fn.within(symbol.poly, -2, 4) for symbol in symbols]
    conditions += [FALSE] if chance.random() < 0.1 else []
    return Region(tuple(conditions), frozenset(symbols[: chance.randint(0, 1)]))


@pytest.mark.parametrize("seed", range(40))
def test_matrices_and_text_give_one_set(seed):
    symbols = [Symbol(Role.VALUE, 0) for _ in range(3)]
    region = random_region(Random(seed), symbols)
    writer, context = Writer(with_ranges=False), isl.Context()
    formula = writer.formula(region)
    text = f"{{ [{', '.join(writer.shared.values())}] : {formula} }}"
    matrices = as_matrices(system_of(region), tuple(writer.shared))
    assert matrices.read(context).is_equal(isl.Set.read_from_str(context, text))
