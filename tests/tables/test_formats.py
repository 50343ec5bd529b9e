"""Choosing a format on the command line, and what each format promises."""

import csv
import io
import json
import os
import pty
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support import run_loopfeat

import loopfeat
from loopfeat.cli import main
from loopfeat.features.columns import DESCRIPTIVE, STANDARD, Column, Kind
from loopfeat.features.rows import RowSpec
from loopfeat.render.table import print_table
from loopfeat.tables import parquet_file
from loopfeat.tables.formats import Format, format_by_suffix
from loopfeat.tables.schema import table_schema

KERNEL = "void f(int m, int n, int *a) { for (int i = 0; i < m * n; i++) a[i] = 0; }"


@pytest.fixture(autouse=True)
def _in_folder_with_kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.c").write_text(KERNEL)


@pytest.fixture
def refusal(monkeypatch, capsys):
    """The message for a command that stops before any work, so it needs no process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["loopfeat", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        assert stop.value.code == 2
        return capsys.readouterr().err

    return run


def test_the_suffix_chooses_the_format():
    names = ["a.PARQUET", "a.pq", "a.Jsonl", "a.ndjson", "a.json", "a.txt", "parquet"]
    expected = [Format.PARQUET] * 2 + [Format.JSONL] * 2 + [Format.CSV] * 3
    assert [format_by_suffix(Path(name)) for name in names] == expected


def test_parquet_holds_a_sweep_with_the_version_and_settings():
    flags = ["--param", "n=10,100", "--param", "m=2,3", "--default-size=5", "-DX=1"]
    assert run_loopfeat("extract", "k.c", *flags, "-o", "out.parquet").returncode == 0
    table = pq.read_table("out.parquet")
    found = dict(zip(*table.select(["params", "no_iterations"]).to_pydict().values(), strict=True))
    assert found == {"m=2 n=10": 20, "m=2 n=100": 200, "m=3 n=10": 30, "m=3 n=100": 300}
    assert table.schema.metadata[b"loopfeat.version"].decode() == loopfeat.__version__
    settings = json.loads(table.schema.metadata[b"loopfeat.settings"])
    assert settings["params"] == {"m": [2, 3], "n": [10, 100]}
    assert (settings["numeric"], settings["defines"]) == (True, ["X=1"])


def test_parquet_is_written_a_group_at_a_time_under_one_schema(monkeypatch):
    monkeypatch.setattr(parquet_file, "_ROWS_A_GROUP", 2)
    stream, written = io.BytesIO(), []

    def rows():
        for size in (None, None, 1, 2, "n"):
            written.append(stream.tell())
            yield {"size": size}

    parquet_file.write_parquet(stream, [Column("size", Kind.SIZE, "", None)], rows(), {})
    assert written[0] < written[2] < written[4]
    assert pq.read_table(stream)["size"].to_pylist() == [None, None, "1", "2", "n"]


def test_json_lines_grow_but_keep_one_type_a_key(refusal):
    for n in (2, 3):
        flags = ["--numeric", f"--param=m={n}", f"--param=n={n}", "--append", "--format", "jsonl"]
        assert run_loopfeat("extract", "k.c", *flags, "-o", "all").returncode == 0
    assert "--numeric" in refusal("extract", "k.c", "--append", "--format=jsonl", "-o", "all")
    assert "--format jsonl" in refusal("extract", "k.c", "--append", "-o", "all")
    rows = map(json.loads, Path("all").read_text().splitlines())
    assert [(r["no_iterations"], r["data_dependence_free"]) for r in rows] == [(4, True), (9, True)]


def test_a_file_of_forty_columns_still_grows(refusal):
    names = [column.name for column in (*STANDARD, *DESCRIPTIVE)]
    Path("old.csv").write_text(",".join(names) + "\n")
    command = ["extract", "k.c", "--extended", "--append", "-o", "old.csv"]
    assert "--with-source" in refusal(*command, "--with-source")
    result = run_loopfeat(*command)
    assert result.returncode == 0 and "warning: it has the 40 columns" in result.stderr
    header, row = csv.reader(Path("old.csv").read_text().splitlines())
    assert (header, len(row), row[names.index("function")]) == (names, 40, "f")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["extract", "--append", "-o", "out.pq"], "cannot grow"),
        (["extract", "--param", "n=1,000"], "write a thousand as 1000"),
        (["extract", "--param", "n=1,,2"], "expected NAME=INT"),
        (["extract", "--default-size", "0"], "--default-size"),
        (["explain", "--param", "n=1,2"], "only `extract` sweeps"),
    ],
)
def test_bad_usage(refusal, arguments, message):
    assert message in refusal(*arguments, "k.c")
    assert os.listdir() == ["k.c"]


def test_without_pyarrow_the_extra_is_named_before_any_input_is_read(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "loopfeat[parquet]" in refusal("extract", "absent.c", "-o", "out.parquet")


def test_no_parquet_goes_to_a_terminal(refusal):
    reader, terminal = pty.openpty()
    message = refusal("extract", "k.c", "--format=parquet", "-o", os.ttyname(terminal))
    os.close(reader)
    os.close(terminal)
    assert "not written to a terminal" in message


def test_the_table_shows_the_point_of_a_sweep_and_no_number_for_a_gap(capsys):
    spec = RowSpec(extended=True, numeric=True, sweep=(("n", (7,)),))
    row = {"application_name": "k.c", "loop_id": "f#0", "line": 1, "params": "n=7"}
    row |= {"no_iterations": 10 / 3, "data_size": None, "bigo_notation": "O(n)"}
    print_table(spec.columns, [row | {"parallelism": "serial"}])
    assert "f#0 1 n=7 3.33 ? O(n) serial" in " ".join(capsys.readouterr().out.split())


def test_the_schema_of_a_sweep():
    schema = json.loads(table_schema(RowSpec(numeric=True, sweep=(("n", (1, 2)),)).columns))
    assert schema["primaryKey"] == ["application_name", "loop_id", "params"]
    assert (schema["fields"][2]["name"], schema["fields"][2]["type"]) == ("data_size", "number")
