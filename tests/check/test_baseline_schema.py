"""A damaged baseline is refused with the place of the damage, and is never a finding."""

import json

import pytest
from support import CASES

from loopfeat.check.baseline import read_baseline
from loopfeat.check.baseline_schema import FIELDS, OPTIONAL_FIELDS
from loopfeat.errors import UsageError

SOUND = json.loads((CASES / "baseline-v1.json").read_text())
OUTER, INNER = SOUND["files"]["src/sum.c"]


@pytest.fixture
def read(tmp_path):
    def changed(**keys):
        (tmp_path / "b.json").write_text(json.dumps(SOUND | keys))
        return read_baseline(tmp_path / "b.json")

    return changed


@pytest.mark.parametrize(
    ("loops", "message"),
    [
        ([OUTER | {"parent_id": "sum#0"}], "sum#0 of a.c: 'parent_id' leads back"),
        ([OUTER | {"parent_id": "sum#0#0"}, INNER], "sum#0 of a.c: 'parent_id' leads back"),
        ([INNER, OUTER | {"parent_id": "sum#0"}], "sum#0 of a.c: 'parent_id' leads back"),
        ([OUTER, {"loop_id": "f#0"}], "loop 2 of a.c: missing or wrong 'parallelism'"),
        ([OUTER | {"parallelism": "yes"}], "'parallelism': expected one of parallel,"),
        ([OUTER | {"loop_id": ""}], "'loop_id': expected a loop id"),
        ([None], "loop 1 of a.c must be an object"),
        ({}, "'a.c': expected a list"),
    ],
)
def test_damaged_loops_are_named(read, loops, message):
    for keys in ({"files": {"a.c": loops}}, {"builds": {"b.c": {"a.c": loops}}}):
        with pytest.raises(UsageError, match=rf"b\.json: damaged baseline: .*{message}"):
            read(**keys)


@pytest.mark.parametrize("key", [*FIELDS, *OPTIONAL_FIELDS])
def test_every_key_of_a_loop_refuses_other_types(read, key):
    for value in (1, [1], {}):
        with pytest.raises(UsageError, match=f"'{key}': expected"):
            read(files={"a.c": [OUTER | {key: value}]})


@pytest.mark.parametrize(
    "keys",
    [
        {"settings": []},
        {"files": None},
        {"builds": []},
        {"builds": {"a": 1}},
        {"files": {"\0": []}},
    ],
)
def test_the_outer_keys_are_checked(read, keys):
    with pytest.raises(UsageError, match="damaged baseline"):
        read(**keys)


def test_another_order_an_absent_parent_and_a_later_releases_key_pass(read):
    files = {"a.c": [INNER, OUTER | {"later": 1}], "b.c": [INNER]}
    assert [record.file for record in read(files=files, later=1).records] == ["a.c", "a.c", "b.c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("// loops\n" + json.dumps(SOUND), "damaged baseline: .* line 1 column 1"),
        (json.dumps([SOUND]), "not a loopfeat baseline"),
        ('// loops\n{"application_name": "a.c", "loop_id": "f#0"}', ":1:1: .* JSON Lines has one"),
    ],
    ids=["empty", "comment", "list", "comment above rows"],
)
def test_text_around_the_json_is_named_as_the_cause(tmp_path, text, message):
    (tmp_path / "b.json").write_text(text)
    with pytest.raises(UsageError, match=message):
        read_baseline(tmp_path / "b.json")
