"""A polynomial is spelled without sympy, and must read just as sympy's would."""

import random
from fractions import Fraction
from math import prod

from loopfeat.features.formula_text import to_text
from loopfeat.features.formulas import printed
from loopfeat.polyhedra.terms import Poly, Role, Symbol, total

NAMES = ["n", "n", "N", "ni", "n_2", "n10", "i", "T_f_w0", "_x", "lambda", "E", "größe"]


def test_polynomials_read_as_in_sympy():
    rng = random.Random(0)
    symbols = [Symbol(Role.VALUE, 0, name).poly for name in NAMES]
    for _ in range(600):
        chosen = rng.sample(symbols, 3)
        value = total(
            prod(
                rng.choices(chosen, k=rng.randrange(4)),
                start=Poly.of(Fraction(rng.randint(-4, 4), rng.choice([1, 1, 2, 6]))),
            )
            for _ in range(rng.randint(1, 5))
        )
        expected = printed(value)
        assert to_text(value) == (f"0 - {expected[1:]}" if expected[0] == "-" else expected)
