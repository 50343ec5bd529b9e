"""The cases in cases/*.test: C, with each loop's expected cells in a comment on its line.

    [case name] {"params": {"n": 3}}
    for (int i = 0; i < n; i++) a[i] = 0;  //: parallel | no_iterations = 3 | reason ~ a part

A bare word is the `parallelism`; `not free` is either of the verdicts that are not dependence-free.
"""

import json
import re

import pytest
import sympy
from support import CASES, loops_of

SIZES = ("data_size", "no_iterations", "total_iterations")
HEADERS = "".join(
    f"#include <{name}.h>\n" for name in ("assert", "math", "stdio", "stdlib", "string")
)
CASE = re.compile(r"^\[case ([^\]\n]+)\](.*)\n((?:(?!\[case).*\n)*)", re.MULTILINE)


def read_cases():
    for path in sorted(CASES.glob("*.test")):
        for name, options, source in CASE.findall(path.read_text()):
            yield pytest.param(
                HEADERS + source, json.loads(options or "{}"), id=f"{path.stem}: {name}"
            )


def expanded(formula):
    names = set(re.findall(r"[A-Za-z_]\w*(?![\w(])", formula))
    return sympy.expand(sympy.sympify(formula, {name: sympy.Symbol(name) for name in names}))


def check(row, expectation):
    if expectation == "not free":
        assert not row["data_dependence_free"]
    elif " ~ " in expectation:
        column, part = expectation.split(" ~ ")
        assert part in (row[column] or "")
    elif " = " not in expectation and " <= " not in expectation:
        assert row["parallelism"] == expectation, row["reason"]
        assert row["data_dependence_free"] == (expectation in ("parallel", "reduction"))
    else:
        column, relation, value = expectation.split(" ", 2)
        if column in SIZES:
            certainty = (
                "unknown" if "T_" in value else {"=": "exact", "<=": "upper_bound"}[relation]
            )
            assert expanded(str(row[column])) == expanded(value)
            assert row[f"{column}_certainty"] == certainty
        else:
            assert str(row[column]) == value


@pytest.mark.filterwarnings("ignore:--param")
@pytest.mark.parametrize(("source", "options"), list(read_cases()))
def test_case(source, options):
    rows = loops_of(source, **options).values()
    lines = {
        n: text.partition("//:")[2] for n, text in enumerate(source.split("\n"), 1) if "//:" in text
    }
    assert lines
    for line, expectations in lines.items():
        row = next(row for row in rows if row["line"] == line)
        for expectation in expectations.split(" | "):
            check(row, expectation.strip())
