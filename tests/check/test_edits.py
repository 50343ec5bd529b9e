"""`check` is quiet on harmless edits of the samples, and finds each added dependence."""

import pytest
from edits.trial import run_trials
from support import ROOT

SAMPLES = sorted((ROOT / "samples").glob("*.c"))
EDITS_EACH = 4


@pytest.mark.parametrize("sample", SAMPLES[1::3], ids=lambda path: path.name)
def test_no_false_alarm_and_no_miss(sample, tmp_path):
    results = list(run_trials(sample, [], range(EDITS_EACH), 0, tmp_path))
    assert len(results) == EDITS_EACH
    assert [str(result) for result in results if result.false_alarms or result.is_missed] == []
