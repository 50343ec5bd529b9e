"""The worked examples, the samples, and the schema that describes every output."""

import csv
import json

import pytest
from frictionless import Resource, Schema
from support import CASES, ROOT, SAMPLES, run_loopfeat

import loopfeat
from loopfeat.tables.schema import generated_files


def test_worked_examples_cell_for_cell(tmp_path):
    output = tmp_path / "ProgramFeatures.csv"
    assert run_loopfeat("extract", CASES / "columns.c", "-o", output).returncode == 0
    assert output.read_bytes() == (CASES / "columns.csv").read_bytes()


def test_verdicts_on_the_samples():
    """The verdicts in the file are model-labelled, from the source alone."""
    with (CASES / "sample_verdicts.csv").open() as file:
        expected = {
            (r["application_name"], r["loop_id"]): r["free"] == "true" for r in csv.DictReader(file)
        }
    rows = loopfeat.extract(SAMPLES, exclude=["locks", "phases", "scale", "tune"]).itertuples()
    found = {(row.application_name, row.loop_id): row.data_dependence_free for row in rows}
    # Its callee's index stays in range only by an invariant of a `while` loop, which is not proven.
    beyond_the_analysis = {("sort.c", "merge_sort#0#0"): False}
    assert found == expected | beyond_the_analysis


def validation_errors(folder, schema_name):
    schema = Schema.from_descriptor(json.loads((ROOT / "schema" / schema_name).read_text()))
    report = Resource("out.csv", basepath=str(folder), schema=schema).validate()
    return [error for (error,) in report.flatten(["type"])]


@pytest.mark.parametrize(
    ("flags", "schema"),
    [
        ([], "program-features.schema.json"),
        (["--extended"], "program-features-extended.schema.json"),
    ],
)
def test_output_is_valid_by_its_schema(tmp_path, flags, schema):
    guessed = tmp_path / "=guessed.c"
    guessed.write_text(
        "void f(real *a, int n) { for (int i = 0; i < n; i++) a[i] *= 2; while (@); }"
    )
    inputs = [CASES / "columns.c", SAMPLES / "sort.c", guessed]
    assert run_loopfeat("extract", *inputs, *flags, "-o", tmp_path / "out.csv").returncode == 0
    assert validation_errors(tmp_path, schema) == []


def test_the_validator_does_reject_a_wrong_cell(tmp_path):
    (tmp_path / "out.csv").write_text((CASES / "columns.csv").read_text().replace("0.75", "1.75"))
    assert validation_errors(tmp_path, "program-features.schema.json") == ["constraint-error"]


def test_generated_files_are_current():
    for path, content in generated_files(ROOT).items():
        assert path.read_text() == content, "run `python -m loopfeat.tables.schema`"
