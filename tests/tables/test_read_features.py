"""What is written in any format is read back as `extract` gives it."""

import io
import math
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from support import CASES

import loopfeat
from loopfeat.api import _run
from loopfeat.check.feature_baseline import read_feature_file
from loopfeat.features.rows import RowSpec
from loopfeat.tables.formats import Format, write_rows
from loopfeat.tables.frame import to_frame

SOURCE = """\
int nan(int NA, int lambda, double a[NA][NA]) {
  for (int i = 0; i < NA; i++)
    for (int j = 0; j < i; j++)
      a[i][j] += 1; // "größe", 1; 2
  for (int i = 0; i < lambda - 5; i++)
    a[0][i] = 0;
}
void null(int i, int *p) {
  for (int k = 0; k < i; k++) p[k] = 0;
  while (*p) p++;
}
"""
SPECS = {
    "plain": RowSpec(),
    "extended": RowSpec(extended=True, with_source=True),
    "executed": RowSpec(executed=True),
    "numeric": RowSpec(extended=True, numeric=True, executed=True, default_size=10),
    "sweep": RowSpec(numeric=True, sweep=(("NA", (4, 100)),)),
}
WORKED = (CASES / "columns.csv").read_text()


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@cache
def rows_of(kind):
    params = {name: values[0] for name, values in SPECS[kind].sweep}
    found = _run((), SOURCE, {"params": params}, SPECS[kind])
    return [row | {"application_name": "=a.c"} for _, rows in found for row in rows]


def written(kind="plain", format_=Format.CSV, rows=None):
    stream = io.BytesIO()
    write_rows(stream, format_, SPECS[kind].columns, rows_of(kind) if rows is None else rows, {})
    return stream.getvalue()


def read(data, **sizes):
    Path("features").write_bytes(data.encode() if isinstance(data, str) else data)
    return loopfeat.read_features("features", **sizes)


def column(frame, name):
    return [None if pd.isna(cell) else cell for cell in frame[name]]


@pytest.mark.parametrize("format_", Format)
@pytest.mark.parametrize("kind", SPECS)
def test_a_file_reads_as_the_frame_that_extract_gives(kind, format_):
    expected = to_frame(SPECS[kind].columns, rows_of(kind))
    pd.testing.assert_frame_equal(read(written(kind, format_)), expected, check_exact=True)


def test_names_that_look_like_gaps_stay_text():
    frame = read(written("extended"))
    assert column(frame, "function") == ["nan"] * 3 + ["null"] * 2
    assert (frame["application_name"][0], frame["no_iterations"][0]) == ("=a.c", "NA")


@pytest.mark.parametrize("format_", Format)
def test_no_digit_of_a_number_is_lost(format_):
    sizes = [1e-05, 1 / 3, 2**70, 10**400, None]
    rows = [rows_of("sweep")[0] | {"data_size": size} for size in sizes]
    data = written("sweep", format_, rows)
    assert column(read(data), "data_size") == [1e-05, 1 / 3, 2.0**70, math.inf, None]
    assert format_ is Format.PARQUET or str(2**70).encode() in data


def test_formulas_at_given_sizes():
    frame = read(written(), params={"NA": 10, "lambda": 3})
    assert column(frame, "total_iterations") == [10, 45, None, None, None]
    assert column(frame, "data_size")[0] == 45 * 8


@pytest.mark.parametrize("sizes", [{"default_size": 10}, {"default_size": 10, "params": {"i": 10}}])
def test_the_value_of_a_size_is_not_given_to_an_index_or_an_unknown(sizes):
    assert column(read(written(), **sizes), "no_iterations") == [10, None, 5, 10, None]


def test_an_unknown_or_a_name_that_is_only_an_index_can_be_given():
    frame = read(written(rows=rows_of("plain")[1::3]), params={"i": 3, "T_null_w0": 7})
    assert column(frame, "no_iterations") == [3, 7]


def test_a_name_that_no_formula_has_is_a_warning():
    with pytest.warns(loopfeat.LoopfeatWarning, match="no formula has the name size"):
        read(WORKED, params={"size": 1})


def test_other_columns_are_kept():
    header, first, second = WORKED.splitlines()[:3]
    frame = read(f"{header},Seconds,runs,won,tag\n{first},-1.5,3,TRUE,007\n{second},,4,false,NA\n")
    assert frame.dtypes[-4:].astype(str).tolist() == ["float64", "int64", "bool", "string"]
    assert frame.iloc[0, -4:].tolist() == [-1.5, 3, True, "007"]


SAVED = {
    "BOM and CRLF": lambda text, _: "\ufeff" + text.replace("\n", "\r\n"),
    "title and blank rows": lambda text, _: "Loops\n\n" + text + ",,\n\n",
    "semicolons": lambda _, frame: frame.to_csv(sep=";", decimal=",", index=False),
    "quoted, with counts as floats": lambda _, frame: frame.astype({"no_loads": float}).to_csv(
        quoting=2
    ),
    "pandas": lambda text, frame: frame.to_csv(),
    "pandas to JSON Lines": lambda _, frame: frame.to_json(
        orient="records", lines=True, double_precision=15
    ),
    "pandas to Parquet": lambda _, frame: frame.set_axis(list("abcde")).to_parquet(),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_way_of_saving_changes_nothing(way):
    clean = read(data := written("extended"))
    pd.testing.assert_frame_equal(read(SAVED[way](data.decode(), clean)), clean)


def test_a_word_for_a_gap_is_no_name_unless_the_program_has_it():
    frame = read(WORKED.replace(",n,n,", ",NA,n/a,"), default_size=5)
    assert frame.loc[0, ["no_iterations", "total_iterations"]].isna().all()


def test_files_joined_end_to_end():
    assert len(read(WORKED + "\ufeff" + WORKED)) == 2 * len(read(WORKED))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (WORKED.encode("utf-16"), "UTF-16"),
        (WORKED.replace("axpy", "größe").encode("latin-1"), "not UTF-8"),
        ("", "no column 'loop_id'"),
        (WORKED[:-30], "the row has no"),
        (WORKED.replace("true", "WAHR"), "features:2:1: .*'WAHR' in data_dependence_free"),
        (WORKED.replace(",n,", ',"1,000",'), "thousands separator"),
        (WORKED.replace(",n,", ",__import__('os'),"), "not a number or a formula"),
        (WORKED.replace(",", ";").replace("0.", "0,").replace(";n;", ";5.050;"), "thousands"),
        (WORKED + "Total," + ",1" * 24, "not a loop id"),
        (WORKED.replace("no_sums", "no_loads"), "two columns"),
        (WORKED.splitlines()[0] + "\na.c,f#0" + ",1" * 21, "Cetus"),
        ('{"loop_id": "f#0"}\n{"loop_id": "f', "features:2:1: .*whole object"),
        ('{"loop_id": "f#0", "no_loads": [1]}', "more than one value"),
        (b"PAR1 cut short", "incomplete Parquet"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_read_gets_its_cause(data, cause):
    with pytest.raises(loopfeat.UsageError, match=cause):
        read(data)


@pytest.mark.parametrize("format_", Format)
def test_any_format_gives_the_records_of_a_baseline(format_):
    records = read_feature_file(written("extended", format_), Path("old"))
    assert [(record.file, record.loop_id, record.is_free) for record in records[1::3]] == [
        ("=a.c", "nan#0#0", True),
        ("=a.c", "null#w0", False),
    ]


@pytest.mark.parametrize(
    ("kind", "cause"), [("sweep", "sweep"), ("executed", "executed"), ("numeric", "executed")]
)
def test_a_baseline_that_cannot_be_compared_is_refused(kind, cause):
    with pytest.raises(loopfeat.UsageError, match=cause):
        read_feature_file(written(kind), Path("old"))
