"""The cases in rules.test: C, with the findings in a comment on the line that each one blames.

    [case name] {"severity": {"big-o-grew": "error"}}
     for (int i = 1; i < n; i++)
    -    a[i] = a[i] + 1;
    +    a[i] = a[i - 1];  //: error lost-parallelism ~ a part of the message | note another-rule

As in a patch, a line with `-` is only in the baseline, and one with `+` only in today's file.
A case with neither has no baseline. No other finding may come, and they come in the order given.
"""

import json
import re
from pathlib import Path

import pytest
from rule_table import MANUAL, with_rule_table

from loopfeat.check.baseline import Baseline
from loopfeat.check.findings import findings_for
from loopfeat.check.rules import RULES, read_severities
from loopfeat.check.survey import survey
from loopfeat.inputs.discovery import Input
from loopfeat.settings import RemarkFlags, Settings

CASE = re.compile(r"^\[case ([^\]\n]+)\](.*)\n((?:(?!\[case).*\n)*)", re.MULTILINE)
CASES = CASE.findall(Path(__file__).with_name("rules.test").read_text("utf-8"))


def side(patch, without):
    return [re.sub(r"^[-+]", " ", line) for line in patch.splitlines() if line[:1] != without]


def has_baseline(patch):
    return side(patch, "+") != side(patch, "-")


def expected_in(patch):
    """Each finding's line, severity and rule, with a part of its message."""
    for number, line in enumerate(side(patch, "-"), 1):
        for expectation in filter(None, line.partition("//: ")[2].split(" | ")):
            heading, _, part = expectation.partition(" ~ ")
            yield (number, *heading.split()), part


def surveyed(lines, folder, settings):
    (folder / "k.c").write_text("\n".join(line.partition("//: ")[0] for line in lines) + "\n")
    return survey([Input("k.c", folder / "k.c")], settings, folder)


@pytest.mark.parametrize(
    ("options", "patch"), [pytest.param(*case, id=name) for name, *case in CASES]
)
def test_case(options, patch, tmp_path):
    options = json.loads(options or "{}")
    settings = Settings(remarks=RemarkFlags(("-O3",)) if options.get("remarks") else None)
    old = surveyed(side(patch, "+"), tmp_path, settings) if has_baseline(patch) else []
    baseline = Baseline([loop.record for loop in old])
    severities = read_severities(options.get("severity", {}))
    loops = surveyed(side(patch, "-"), tmp_path, settings)
    found = findings_for(loops, baseline, tmp_path, severities)
    expected = list(expected_in(patch))
    assert loops
    assert [(f.cause.line, f.severity, f.rule.name) for f in found] == [e for e, _ in expected]
    for finding, (_, part) in zip(found, expected, strict=True):
        assert part in finding.message


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_has_a_case_and_says_whether_it_needs_a_baseline(rule):
    own = [patch for *_, patch in CASES if any(rule.name in e for e, _ in expected_in(patch))]
    assert own, "add a case to rules.test"
    assert rule.needs_baseline == all(map(has_baseline, own))


def test_no_two_rules_share_a_name():
    assert len({rule.name for rule in RULES}) == len(RULES)


def test_the_table_of_rules_is_current():
    manual = MANUAL.read_text("utf-8")
    assert manual == with_rule_table(manual), "run `python tests/check/rule_table.py`"
