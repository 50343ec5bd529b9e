"""What a released version offered still works. Its tables are in test_released_tables.py."""

import inspect
import json
import shutil
from pathlib import Path

import pytest
import typer
from command_support import run_here
from support import ROOT

import loopfeat
from loopfeat.cli import app

RELEASE = ROOT / "tests" / "released" / "3f5c007"
INTERFACE = json.loads((RELEASE / "interface.json").read_text())
# The values that the release took. Its other flags take none.
VALUES = {
    "--against": "HEAD",
    "--alias": "assume strict",
    "--baseline": "baseline.json",
    "--cache-dir": "cache",
    "--cache-size": "1",
    "--cflags": "-O2",
    "--config": "loopfeat.toml",
    "--counts": "written executed",
    "--default-size": "9",
    "--errors": "failed.csv",
    "--exclude": "tests",
    "--features": "features.csv",
    "--files-from": "-",
    "--function": "main",
    "--jobs": "1",
    "--ldflags": "-lm",
    "--loops": "all for",
    "--max-events": "9",
    "--max-memory": "0 512",
    "--output": "out",
    "--param": "n=9",
    "--repeat": "2",
    "--scheduler": "address",
    "--severity": "big-o-grew=off",
    "--std": "c99",
    "--timeout": "0 9",
    "-D": "N=1",
    "-I": ".",
    "-U": "N",
    "-j": "1",
    "-o": "out",
    "-p": ".",
}
FORMATS = {
    "extract": "csv jsonl parquet",
    "measure": "csv jsonl parquet",
    "explain": "text json dot",
    "check": "text json github sarif gitlab",
    "verify": "text json",
}


@pytest.fixture(autouse=True)
def _beside_a_copy(tmp_path, monkeypatch):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def edit(old, new):
    text = Path("app.c").read_text()
    assert text.count(old) == 1
    Path("app.c").write_text(text.replace(old, new))


def findings(*arguments, exit_code):
    result = run_here("check", "app.c", *arguments, "--format=json", exit_code=exit_code)
    return [(f["rule"], f["severity"]) for f in json.loads(result.stdout)["findings"]]


@pytest.mark.parametrize(("name", "flags"), INTERFACE["flags"].items(), ids=INTERFACE["flags"])
def test_each_flag_is_accepted(name, flags):
    command = typer.main.get_command(app).commands[name]
    for flag in flags:
        if flag in ("-h", "--help"):
            assert "Usage:" in run_here(name, flag).stdout
            continue
        values = FORMATS[name] if flag == "--format" else VALUES.get(flag, "")
        for given in [[flag, value] for value in values.split()] or [[flag]]:
            command.make_context(name, ["app.c", *given])


def test_each_public_name_is_exported():
    assert set(INTERFACE["names"]) <= set(loopfeat.__all__)
    assert all(hasattr(loopfeat, name) for name in INTERFACE["names"])


@pytest.mark.parametrize("name", INTERFACE["functions"])
def test_a_function_keeps_its_parameters_and_requires_no_more(name):
    released = INTERFACE["functions"][name]
    parameters = inspect.signature(getattr(loopfeat, name)).parameters
    assert [parameter for parameter in parameters if parameter in released] == released
    assert next(iter(parameters)) == released[0]
    added = [parameters[parameter] for parameter in parameters.keys() - released]
    assert all(parameter.default is not parameter.empty for parameter in added)


def test_a_loop_keeps_its_attributes():
    for loop in loopfeat.analyze("app.c"):
        assert [name for name in INTERFACE["Loop"] if not hasattr(loop, name)] == []


def cut_to(released, value):
    """The value without the keys that were added after the release."""
    if isinstance(released, dict) and isinstance(value, dict):
        return {key: cut_to(released[key], value[key]) for key in released if key in value}
    if isinstance(released, list) and isinstance(value, list) and len(released) == len(value):
        return list(map(cut_to, released, value))
    return value


def test_explain_keeps_every_key_and_value_of_its_json():
    released = json.loads(Path("explain.json").read_text())
    printed = run_here("explain", "app.c", "--format", "json").stdout
    # The pragma of a triangular nest has gained this clause.
    today = json.loads(printed.replace(" schedule(static, 1)", ""))
    assert cut_to(released, today) == released


def test_the_baseline_is_accepted_whole():
    result = run_here("check", "app.c", "--baseline", "baseline.json")
    assert result.stdout == ""
    assert result.stderr == "checked 5 loops against baseline.json: 0 errors, 0 warnings\n"


@pytest.mark.parametrize(
    ("old", "new", "losses"),
    [
        ("sum += v[i];", "sum = sum * sum + v[i];", 1),
        ("b[i][j] = i + j;", "b[i][j] = b[0][0] + b[i][0];", 2),
        ("a[k] = b[k][0];", "a[k] = b[k][0] + a[k / 2];", 1),
    ],
)
def test_the_baseline_guards_each_parallel_loop(old, new, losses):
    edit(old, new)
    found = findings("--baseline", "baseline.json", exit_code=1)
    assert found == [("lost-parallelism", "error")] * losses


def test_the_baseline_knows_its_serial_loop():
    edit("v[i] += v[i - 1];", "v[i] += v[i] - 1;")
    assert findings("--baseline", "baseline.json", exit_code=0) == [("gained-parallelism", "note")]


def test_the_settings_name_the_baseline_and_raise_a_severity():
    edit("v[i] += v[i - 1];", "for (int j = 0; j < n; j++) v[i] += v[i - 1];")
    assert findings(exit_code=1) == [("big-o-grew", "error")]


def test_the_settings_shape_the_rows():
    Path("third_party").mkdir()
    shutil.copy("app.c", "third_party")
    Path("step.h").write_text("#define STEP 4\n")
    Path("app.c").write_text(
        "#include <step.h>\n"
        "#if defined NDEBUG && !defined TRACE && __STDC_VERSION__ == 201112L\n"
        "void f(int n, int *a) { for (int i = 0; i < n; i += STEP) a[i] = 0; }\n"
        "#endif\n"
    )
    run_here("extract", ".", "--strict", "-o", "rows.csv")
    assert loopfeat.read_features("rows.csv").no_iterations.tolist() == [250]
