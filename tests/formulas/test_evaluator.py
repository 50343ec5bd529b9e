"""The formula evaluator, against integer arithmetic and Python's own grammar."""

import math
import random
from fractions import Fraction

import pytest

from loopfeat.formulas.evaluator import Formula


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("n**2/2 + n/2", {"n": 10**12}, 10**12 * (10**12 + 1) // 2),
        ("lambda*in + N - gamma", {"lambda": 2, "in": 3, "N": 5, "gamma": 7}, 4),
        ("floor(log(log)/log(2)) + floor", {"log": 8, "floor": 1}, 4),
        ("a$b*größe", {"a$b": 3, "größe": 4}, 12),
        ("Min(5, n, 7) + Max(0, -n)", {"n": 2}, 2),
        ("2**3**2 - -2**2", {}, 516),
        ("floor(2**(1/2)*n**(1/2))", {"n": 8}, 4),
        ("ceiling(sqrt(2)*sqrt(n)/2)", {"n": 18}, 3),
        ("n**(3/2)", {"n": 9}, 27),
        ("floor(2*log(n)/log(4))", {"n": 8}, 3),
        ("floor(log(n/3)/log(2))", {"n": 1}, -2),
        ("floor(log(n)/log(1/2))", {"n": 9}, -4),
        ("(" * 5000 + "n" + ")" * 5000, {"n": 1}, 1),
        ("0*T_f_0", {}, None),
        ("n/(m - 1)", {"n": 1, "m": 1}, None),
        ("floor(log(n - 1)/log(2))", {"n": 1}, None),
        ("log(n)/log(m)", {"n": 2, "m": 1}, None),
        ("sqrt(0 - n)", {"n": 4}, None),
        ("9**9**9**9", {}, None),
        ("*".join(["n"] * 200), {"n": 10**9}, None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_values(text, values, expected):
    assert Formula(text).at(values) == expected


@pytest.mark.parametrize("base", [2, 3, 10, 1000])
def test_a_logarithm_is_exact_on_both_sides_of_a_power(base):
    down, up = (Formula(f"{rounding}(log(n)/log({base}))") for rounding in ("floor", "ceiling"))
    for k in range(2, 70):
        around = [{"n": base**k + step} for step in (-1, 0, 1)]
        assert [down.at(n) for n in around] == [k - 1, k, k]
        assert [up.at(n) for n in around] == [k, k, k + 1]


def test_a_root_is_exact_on_both_sides_of_a_square():
    down, up = Formula("floor(n**(1/2))"), Formula("ceiling(sqrt(n))")
    for n in [k * k + step for k in (2, 7, 10**8, 10**30) for step in (-1, 0, 1)]:
        assert (down.at({"n": n}), up.at({"n": n})) == (math.isqrt(n), math.isqrt(n - 1) + 1)


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice("abc")
    shapes = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "-{}", "({})", "({})**2", "Max({}, {})"]
    return rng.choice(shapes).format(*[random_formula(rng, depth - 1) for _ in range(2)])


def test_precedence_is_pythons():
    rng, values = random.Random(1), {"a": 3, "b": 7, "c": -11}
    for _ in range(300):
        text = random_formula(rng, 3)
        try:
            expected = eval(text, {"Max": max} | {k: Fraction(v) for k, v in values.items()})
        except ZeroDivisionError:
            expected = None
        assert Formula(text).at(values) == expected, text


@pytest.mark.parametrize(
    "text", ["", "n +", "(n", "n)", "n m", "2n", "n.real", "abs(n)", "log(n, 2)", "Min()", "a[0]"]
)
def test_other_text_is_no_formula(text):
    with pytest.raises(ValueError):
        Formula(text)
