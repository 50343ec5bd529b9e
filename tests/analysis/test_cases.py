"""The cases in cases/*.test: C, with each loop's expected cells in a comment on its line.

    [case name] {"params": {"n": 3}}
    for (int i = 0; i < n; i++) a[i] = 0;  //: parallel | no_iterations = 3 | reason ~ a part

A bare word is the `parallelism`, and `free`, `not free` and `not serial` allow several.
`data_size allows 64` wants that value, a bound above it, or `unknown`.
`safe pragma` runs the program with the directive that `explain` calls complete, if there is one.
`working pragma` also wants one.
`holds at n=8,k=0` and `fails at n=8,k=1` compile the C in `parallel_if`, and run it at those.
`no condition` wants that column empty.
"""

import json
import re
import shutil
from dataclasses import asdict

import pytest
import sympy
from pragma_support import output_of, with_pragmas
from support import CASES, loops_of

from loopfeat.api import _run
from loopfeat.features.columns import DESCRIPTIVE, STANDARD
from loopfeat.features.explanation import explain
from loopfeat.features.rows import EXTENDED

USUAL = (*STANDARD, *DESCRIPTIVE)
ON_CONDITION = re.compile("holds at|fails at|no condition")
SIZES = ("data_size", "no_iterations", "total_iterations")
HEADERS = "".join(
    f"#include <{name}.h>\n" for name in ("assert", "math", "stdio", "stdlib", "string")
)
CASE = re.compile(r"^\[case ([^\]\n]+)\](.*)\n((?:(?!\[case).*\n)*)", re.MULTILINE)


def read_cases():
    for path in sorted(CASES.glob("*.test")):
        for name, options, source in CASE.findall(path.read_text("utf-8")):
            yield pytest.param(
                HEADERS + source, json.loads(options or "{}"), id=f"{path.stem}: {name}"
            )


def expanded(formula):
    names = set(re.findall(r"[A-Za-z_]\w*(?![\w(])", formula))
    return sympy.expand(sympy.sympify(formula, {name: sympy.Symbol(name) for name in names}))


def check(row, expectation):
    if expectation in ("free", "not free"):
        assert row["data_dependence_free"] == (expectation == "free"), row["reason"]
    elif expectation == "no condition":
        assert not row["parallel_if"]
    elif expectation == "not serial":
        assert row["parallelism"] != "serial", row["reason"]
    elif " allows " in expectation:
        column, value = expectation.split(" allows ")
        if (certainty := row[f"{column}_certainty"]) != "unknown":
            excess = int(row[column]) - int(value)
            assert excess == 0 if certainty == "exact" else excess >= 0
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


def check_condition(condition, expectation, folder):
    outcome, _, values = expectation.partition(" at ")
    assert condition
    program = f'int printf(); int main() {{ long {values}; printf("%d", {condition}); }}'
    assert "".join(output_of(program, folder, threads=1)) == str(int(outcome == "holds")), condition


def check_pragma(source, loop_id, is_wanted, folder):
    found = _run((), source, {}, lambda loop: asdict(explain(loop, with_graph=False)))
    (loop,) = [loop for _, loop in found if loop["loop_id"] == loop_id]
    if not loop["openmp"] or loop["openmp"]["changes"]:
        assert not is_wanted, loop
        return
    serial = output_of(source, folder, threads=1)
    for threads, compiler in ((2, "cc"), (7, "clang" if shutil.which("clang") else "cc")):
        parallel = output_of(with_pragmas(source, [loop]), folder, threads, compiler)
        assert parallel == serial, loop["openmp"]


@pytest.mark.filterwarnings("ignore::loopfeat.LoopfeatWarning")
@pytest.mark.parametrize(("source", "options"), list(read_cases()))
def test_case(source, options, tmp_path):
    words = set(re.findall(r"\w+", source)) | (
        {"parallel_if"} if ON_CONDITION.search(source) else set()
    )
    rows = loops_of(
        source, *[c for c in EXTENDED if c.name in words and c not in USUAL], **options
    ).values()
    lines = {
        n: text.partition("//:")[2] for n, text in enumerate(source.split("\n"), 1) if "//:" in text
    }
    assert lines
    for line, expectations in lines.items():
        row = next(row for row in rows if row["line"] == line)
        for expectation in expectations.split(" | "):
            if expectation.endswith(" pragma") and " ~ " not in expectation:
                check_pragma(source, row["loop_id"], "working" in expectation, tmp_path)
            elif expectation.strip().startswith(("holds at ", "fails at ")):
                check_condition(row["parallel_if"], expectation.strip(), tmp_path)
            else:
                check(row, expectation.strip())
