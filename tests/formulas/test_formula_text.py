"""How sizes are spelled. A plain formula needs no sympy, yet must read just as sympy's would."""

import random
from fractions import Fraction
from math import prod

import pytest
from support import evaluate, loops_of

from loopfeat.formulas.sympy_form import printed
from loopfeat.formulas.text import to_text
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Poly, Role, Symbol, total

NAMES = ["n", "n", "N", "ni", "n_2", "n10", "i", "T_f_w0", "_x", "lambda", "E", "größe"]


def draw(rng, symbols, depth):
    atoms = [*symbols]
    for _ in range(rng.randrange(4) if depth else 0):
        extreme = rng.choice([fn.minimum, fn.maximum])
        atoms.append(extreme(draw(rng, symbols, depth - 1), draw(rng, symbols, depth - 1)))
    for _ in range(rng.randrange(3) if depth else 0):
        divisor = rng.choice([2, 4, 8])
        top = draw(rng, symbols, depth - 1) + rng.choice([0, divisor - 1])
        atoms.append(fn.floor_divide(top, divisor))
    return total(
        prod(
            rng.choices(atoms, k=rng.randrange(3)),
            start=Poly.of(Fraction(rng.randint(-3, 3), rng.choice([1, 1, 1, 2, 6]))),
        )
        for _ in range(rng.randint(1, 3))
    )


def test_formulas_read_as_in_sympy():
    rng = random.Random(0)
    symbols = [Symbol(Role.VALUE, 0, name).poly for name in NAMES]
    for _ in range(400):
        value = draw(rng, rng.sample(symbols, 3), rng.randrange(3))
        expected = printed(value)
        assert to_text(value) == (f"0 - {expected[1:]}" if expected[0] == "-" else expected)


def test_a_variable_step_reads_as_in_sympy():
    rng = random.Random(0)
    symbols = [Symbol(Role.VALUE, 0, name).poly for name in NAMES]
    for _ in range(400):
        step, *sizes = rng.sample(symbols, 3)
        trips = fn.ceiling_quotient(draw(rng, sizes, 0) * 6, step)
        value = draw(rng, [trips, trips, step, *sizes], rng.randrange(2))
        expected = printed(value)
        assert to_text(value) == (f"0 - {expected[1:]}" if expected[0] == "-" else expected)


@pytest.mark.parametrize(("n", "m"), [(0, 2), (2, 2), (4, 3), (5, 3), (12, 3)])
def test_a_division_rounds_towards_zero_as_in_c(n, m):
    rows = loops_of("""void f(int n, int m) {
        for (int i = (n - 5) / m; i < 9; i++);
        for (int i = 0; i < (n + m - 1) / m; i++);
    }""")
    assert evaluate(rows["f#0"]["no_iterations"], {"n": n, "m": m}) == 9 - int((n - 5) / m)
    assert rows["f#1"]["no_iterations"] == "floor((m + n - 1)/m)"
