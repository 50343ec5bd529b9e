"""The tables that a released version wrote open whole, and can still grow."""

import shutil

import pandas as pd
import pytest
from command_support import run_here
from support import ROOT

import loopfeat

RELEASE = ROOT / "tests" / "released" / "3f5c007"
OPTIONS = {
    "features.csv": [],
    "extended.csv": ["--extended"],
    "extended.jsonl": ["--extended"],
    "sweep.csv": ["--extended", "--numeric", "--param", "n=10,100"],
}


@pytest.fixture(autouse=True)
def _beside_a_copy(tmp_path, monkeypatch):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.toml"))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", [*OPTIONS, "extended.parquet", "labels.csv"])
def test_it_opens_whole(name):
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet}.get(name.partition(".")[2])
    stored = read(name) if read else pd.read_json(name, lines=True)
    frame = loopfeat.read_features(name)
    assert list(frame.columns) == list(stored.columns)
    assert (frame.isna() == stored.isna()).all(axis=None)
    assert list(frame.loop_id) == list(stored.loop_id)


@pytest.mark.parametrize("name", OPTIONS)
def test_it_grows_by_the_rows_that_it_has(name):
    before = loopfeat.read_features(name)
    result = run_here("extract", "app.c", *OPTIONS[name], "--append", "-o", name)
    is_extended = "--extended" in OPTIONS[name]
    assert ("warning" in result.stderr) == ("without parallel_if" in result.stderr) == is_extended
    twice = pd.concat([before, before], ignore_index=True)
    pd.testing.assert_frame_equal(loopfeat.read_features(name), twice)


def test_a_file_without_the_list_of_defaults_grows_without_it():
    result = run_here("extract", "app.c", "--default-size=9", "--append", "-o", "features.csv")
    assert "without sizes_defaulted" in result.stderr
    frame = loopfeat.read_features("features.csv")
    assert (frame.shape, frame.no_iterations[5]) == ((10, 26), "9")


def test_a_file_with_the_list_takes_rows_that_needed_no_default():
    for options in (["--default-size=9"], ["--numeric", "--param", "n=9"]):
        assert "warning" not in run_here("extract", "app.c", *options, "--append", "-oall").stderr
    assert loopfeat.read_features("all").sizes_defaulted[::5].tolist() == ["n=9", pd.NA]
