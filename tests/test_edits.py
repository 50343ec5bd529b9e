"""`check` is quiet on harmless edits of the samples, and finds each added dependence."""

from pathlib import Path

import pytest
from edits.trial import run_trials

SAMPLES = sorted((Path(__file__).parents[1] / "samples").glob("*.c"))
EDITS_EACH = 4
SWAPPED_TWICE = "`next` and `u` may overlap"


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_no_false_alarm_and_no_miss(sample, tmp_path):
    results = list(run_trials(sample, [], range(EDITS_EACH), 0, tmp_path))
    assert len(results) == EDITS_EACH
    assert [str(result) for result in results if result.is_missed] == []
    alarmed = [result for result in results if result.false_alarms]
    if alarmed and all(SWAPPED_TWICE in f.message for r in alarmed for f in r.false_alarms):
        pytest.xfail("pointers that two loops swap are not known to stay apart")
    assert list(map(str, alarmed)) == []
