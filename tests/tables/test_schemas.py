"""Frictionless holds every kind of table that is written against its published schema."""

import json
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from command_support import run_here
from frictionless import Resource, Schema
from support import ROOT

from loopfeat.cli.destination import Destination
from loopfeat.runtime.measure.profile import valgrind
from loopfeat.tables.formats import Format, write_rows

# Formulas, means, unknown counts, a loop that never runs, and text that needs quotes.
PROGRAM = """double a[99];
int main(int n, char **words) {
    for (int i = 0; i < n + 1; i++)
        for (int j = 0; j < i; j++) a[j] += i; /* "größe", 1; 2 */
    while (a[0] < 0) a[0] *= -2;
}"""
GUESSED = "void f(real *a, int n) { for (int i = 0; i < n; i++) a[i] *= 2; while (@); }"
SWEEP, EXECUTED, DEFAULT = "--param=n=0,5", "--counts=executed", "--default-size=10"
FEATURES = [
    ("program-features", []),
    ("program-features-extended", ["--extended"]),
    ("features-written", ["--with-source"]),
    ("features-written-sweep", [SWEEP]),
    ("features-written-sweep", [SWEEP, "--extended", "--with-source"]),
    ("features-executed", [EXECUTED, "--extended"]),
    ("features-executed-sweep", [EXECUTED, SWEEP, "--with-source"]),
    ("features-numeric", ["--numeric"]),
    ("features-numeric", [DEFAULT, EXECUTED, "--extended", "--with-source"]),
    ("features-numeric-sweep", [DEFAULT, SWEEP, "--extended"]),
]
LABELS = [
    ("labels", []),
    ("labels", ["--extended", "--repeat=2"]),
    ("labels-numeric", [DEFAULT, *["--instructions"] * valgrind.is_available()]),
]


@pytest.fixture(autouse=True)
def _written_in_every_format(tmp_path, monkeypatch):
    """One run's rows go to each writer, as a run for each would take three times as long."""

    def write(self, rows, columns, settings, may_fail_late=False):
        rows = list(rows)
        for format_ in Format:
            with open(f"table.{format_}", "wb") as file:
                write_rows(file, format_, columns, rows, settings)

    monkeypatch.setattr(Destination, "write_afresh", write)
    monkeypatch.chdir(tmp_path)
    Path("main.c").write_text(PROGRAM)
    Path("=guessed.c").write_text(GUESSED)


def errors_in(file, name):
    """Its own reader of JSON Lines is an extra, and that of Parquet turns gaps into NaN."""
    schema = Schema.from_descriptor(json.loads((ROOT / f"schema/{name}.schema.json").read_text()))
    if file.endswith(".csv"):
        resource = Resource(file, schema=schema, encoding="utf-8")
    else:
        is_parquet = file.endswith(".parquet")
        lines = () if is_parquet else Path(file).read_text().splitlines()
        rows = pq.read_table(file).to_pylist() if is_parquet else list(map(json.loads, lines))
        resource = Resource([list(rows[0]), *[list(row.values()) for row in rows]], schema=schema)
    report = resource.validate()
    assert report.task.stats["rows"] or not report.valid
    return [error for (error,) in report.flatten(["type"])]


def assert_valid_in_every_format(name):
    assert {f: errors_in(f"table.{f}", name) for f in Format} == {f: [] for f in Format}


@pytest.mark.parametrize(("name", "options"), FEATURES)
def test_features(name, options):
    run_here("extract", "main.c", "=guessed.c", "-j1", *options)
    assert_valid_in_every_format(name)


@pytest.mark.parametrize(("name", "options"), LABELS)
def test_labels(name, options):
    run_here("measure", "main.c", "--cflags=-O0", *options)
    assert_valid_in_every_format(name)


def test_simulated_caches():
    keys = "loop,address,reference,core"
    levels = [f"--level={size}K,2,64" for size in (1, 2, 4, 8)]
    run_here("cache", "main.c", "--cflags=-O0", "--watch=a", f"--by={keys}", *levels)
    assert_valid_in_every_format("cache")


def test_variants_with_numbers():
    run_here("tune", "main.c", "--try=unroll", "--repeat=1", DEFAULT, "--extended")
    assert_valid_in_every_format("variants-numeric")


def test_the_failure_list():
    Path('"odd", name.c').write_bytes(b"\0binary")
    run_here("extract", "main.c", "=absent.c", '"odd", name.c', "--errors=f.csv", exit_code=1)
    assert (len(pd.read_csv("f.csv")), errors_in("f.csv", "failures")) == (2, [])


def test_every_published_schema_is_tried():
    published = {path.name.removesuffix(".schema.json") for path in (ROOT / "schema").iterdir()}
    with_their_commands = {"locks", "phases", "phases-by-loop", "scale", "variants"}
    here = {"cache", "failures", "variants-numeric", *[name for name, _ in FEATURES + LABELS]}
    assert published == here | with_their_commands


def test_a_schema_with_optional_columns_still_rejects_a_wrong_table():
    run_here("extract", "main.c", SWEEP, DEFAULT)
    table = pd.read_csv("table.csv", dtype=str)
    spoilt = {
        "extra-label": table.assign(colour="red"),
        "missing-label": table.drop(columns="loop_id"),
        "type-error": table.assign(data_size="8*n"),
        "primary-key": table.assign(params="n=0"),
    }
    for error, frame in spoilt.items():
        frame.to_csv("spoilt.csv", index=False)
        assert error in errors_in("spoilt.csv", "features-numeric-sweep")
