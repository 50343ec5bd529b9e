"""Short forms, judged by evaluating them and the whole formula at large sizes."""

import random

import pytest

from loopfeat.formulas.evaluator import Formula
from loopfeat.formulas.short_form import short_form

# Makes a formula long, and changes nothing.
PADDING = " + 0" * 100


def agrees(text, short, chance):
    whole, leading = Formula(text), Formula(short.removeprefix("~ "))
    for _ in range(8):
        values = {name: chance.randrange(10**12, 10**14) for name in sorted(whole.names)}
        truth = whole.at(values)
        if truth is not None and abs(leading.at(values) - truth) > abs(truth) / 1000:
            return False
    return True


def test_a_short_formula_is_left_alone():
    assert short_form("8*n**2 + Min(n, 3)") == "8*n**2 + Min(n, 3)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("8*n**2*m + 16*n*m - 4*n + 7", "8*m*n**2"),
        ("n**2 + m + n", "m + n**2"),
        ("(n + 1)**2 - n**2", "2*n"),
        ("n*m - i*m + m", "m*n - i*m"),
        ("4*n*floor((n + 1)/2) + ceiling(n/3)", "2*n**2"),
        ("Min(32, n)*m + Max(0, n - 5)*m", "m*n"),
        ("Min(n + 1, m - 2)*k + k", "Min(m, n)*k"),
        ("Max(n, m)*n*m + Min(n, m)", "Max(m, n)*m*n"),
        ("Min(8*n*T_f_1, 4096)", "4096"),
        ("8*T_f_1*n + 4*T_f_1 + T_g_bytes + 4", "8*T_f_1*n + T_g_bytes"),
        ("n + (n**2 - n)*Min(1, Max(0, n - 3))", "n**2"),
        ("n**2 + (n - n**2)*(1 - Min(1, Max(n - 3, 3 - n)))", "n**2"),
        ("n**2 + n*Min(1, Max(0, n - m))", "n**2"),
        ("n**2 + n*(n - 2*floor(n/2))", "n**2"),
        ("n**2 + n*floor(log(n)/log(2))", "n**2"),
        ("n*floor(sqrt(n)) + n", "n*sqrt(n)"),
        ("m*ceiling(n/w) + m*n", "m*n"),
        ("lambda*N + N + E", "E + N*lambda"),
    ],
)
def test_leading_terms(text, expected):
    assert short_form(text + PADDING) == f"~ {expected}"
    assert agrees(text, expected, random.Random(0))


def test_a_piece_that_cancels_the_leader_keeps_the_rest():
    text = "n**2 - n**2*Min(1, Max(0, n - m)) + n"
    short = short_form(text + PADDING)
    assert Formula(short.removeprefix("~ ")).at({"n": 10**6, "m": 10**3}) == 10**6


@pytest.mark.parametrize(
    "text",
    [
        "m*(n - 2*floor(n/2))",
        " + ".join(f"n{k}" for k in range(300)),
        "*".join(f"(a{k} + b{k})" for k in range(40)),
        "((((9**16)**16)**16)**16)**16",
        "__import__('os').getcwd()",
    ],
)
def test_what_has_no_short_leading_terms_is_cut(text):
    short = short_form(text + PADDING)
    assert len(short) <= 80 and short.endswith("…") and (text + PADDING).startswith(short[:-1])


def random_formula(chance, depth):
    if not depth:
        return chance.choice(["n", "n", "m", "T_f_1", "1", "2", "7"])
    shape = chance.choice(
        [
            *["({} + {})", "({} - {})", "{}*{}"] * 2,
            "Min({}, {})",
            "Max({}, {})",
            "floor({}/3)",
            "ceiling({}/m)",
            "({})**2",
            "{}*Min(1, Max(0, {}))",
            "{}*(1 - Min(1, Max(0, {})))",
        ]
    )
    return shape.format(*[random_formula(chance, chance.randrange(depth)) for _ in range(2)])


def test_random_formulas_agree_at_large_sizes():
    chance, shortened = random.Random(1), 0
    for _ in range(500):
        text = random_formula(chance, 6)
        short = short_form(text + PADDING, 300)
        if short.startswith("~"):
            shortened += 1
            assert agrees(text, short, chance), (text, short)
    assert shortened > 400
