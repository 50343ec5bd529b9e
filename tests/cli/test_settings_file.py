"""A settings file is refused with its name and the key at fault, before any work."""

from dataclasses import fields

import pytest

from loopfeat.config import Config, find_config, read_config
from loopfeat.errors import UsageError


@pytest.fixture
def settings(tmp_path):
    def read(text):
        (tmp_path / "loopfeat.toml").write_text(text)
        return read_config(tmp_path / "loopfeat.toml")

    return read


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jobs = -1", "'jobs': expected 1 or more"),
        ("jobs = true", "'jobs' must be an integer"),
        ("tool = 1", "one table"),
        ("tool.loopfeat = 1", "one table"),
        ("[[tool.loopfeat]]", "one table"),
        ("[[tool]]", "one table"),
        ("[tool.lopfeat]\njobs = 1", "'tool.lopfeat' is outside"),
        ("strict = true\n[tool.loopfeat]", "'strict' is outside"),
        ('std = "c77"', "'std': unknown C dialect"),
        ('alias = "none"', "'alias': expected"),
        ('defines = ["-DN"]', "'defines': .* macro name"),
        ('include-dirs = [""]', "'include-dirs': .* folder"),
        ('baseline = "a\\u0000"', "'baseline' holds a NUL"),
        pytest.param("exclude = " + "[" * 50_000, "not valid TOML", id="deep"),
    ],
)
def test_a_wrong_setting_is_named(settings, text, message):
    with pytest.raises(UsageError, match=rf"loopfeat\.toml: .*{message}"):
        settings(text)


@pytest.mark.parametrize("key", [key.name.replace("_", "-") for key in fields(Config)])
def test_every_key_refuses_other_types(settings, key):
    for value in ("1.5", "[[1]]", "{ a = [] }", "2020-01-01"):
        with pytest.raises(UsageError, match=f"'{key}' must be"):
            settings(f"{key} = {value}")


def test_an_empty_value_is_the_default(settings):
    assert settings('baseline = ""\nbuild-dir = ""\nstd = ""\njobs = 0') == Config()


@pytest.mark.parametrize(
    "text",
    ['[tool."loopfeat"]\njobs = 3', "[tool]\nloopfeat.jobs = 3", "[ tool . loopfeat ]\njobs = 3"],
)
def test_other_spellings_of_the_table_are_found(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pyproject.toml").write_text(text)
    assert read_config(find_config()).jobs == 3
