"""`loopfeat check`, from a git repository to an exit status."""

import json

import pytest
from git_support import git
from support import run_loopfeat

HEADER = "#define FROM(i) (i)\n"
KERNEL = """#include "kernel.h"
void scale(int n, double *a) {
  for (int i = 1; i < n; i++) {
    a[i] *= 2;
    a[i] += a[FROM(i)];
  }
}
"""
BROKEN = KERNEL.replace("    a[i] +=", "    a[i] -= a[i - 1];\n    a[i] +=")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("src", "include"):
        (tmp_path / folder).mkdir()
    (tmp_path / "src/kernel.c").write_text(KERNEL)
    (tmp_path / "include/kernel.h").write_text(HEADER)
    (tmp_path / "loopfeat.toml").write_text('include-dirs = ["include"]\njobs = 1\n')
    git("init", "--quiet")
    git("add", ".")
    git("commit", "--quiet", "-m", "Add a parallel kernel")
    return tmp_path


def update(*paths):
    assert run_loopfeat("check", *paths, "--baseline", "loops.json", "--update").returncode == 0


def test_both_modes_pass_and_then_fail_at_the_offending_line(repository):
    update("src")
    modes = (["--baseline", "loops.json"], ["--against", "HEAD"])
    assert [run_loopfeat("check", "src", *mode).returncode for mode in modes] == [0, 0]
    (repository / "src/kernel.c").write_text(BROKEN)
    status = git("status", "--porcelain")
    for mode in modes:
        result = run_loopfeat("check", "src", *mode)
        assert result.returncode == 1
        assert result.stdout.startswith(
            "src/kernel.c:5:13: error: loop scale#0 (line 3) was parallel"
        )
        assert "[lost-parallelism]" in result.stdout and "distance: 1" in result.stdout
    assert git("status", "--porcelain") == status


def test_a_revision_has_its_own_headers_and_names(repository):
    (repository / "include/kernel.h").write_text("#define FROM(i) (i - 1)\n")
    git("mv", "src/kernel.c", "src/renamed.c")
    result = run_loopfeat(
        "check", ".", "--against", "HEAD", "--format", "github", cwd=repository / "src"
    )
    assert result.returncode == 1
    assert "file=src/renamed.c" in result.stdout and "line=5" in result.stdout


def test_a_baseline_ignores_layout_and_keeps_other_files(repository):
    (repository / "src/other.c").write_text(
        "void g(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }"
    )
    update("src")
    before = (repository / "loops.json").read_text()
    (repository / "src/kernel.c").write_text("\n// A comment.\n" + KERNEL.replace(" {\n", "\n{\n"))
    update("src/kernel.c")
    assert (repository / "loops.json").read_text() == before
    assert list(json.loads(before)["files"]) == ["src/kernel.c", "src/other.c"]
    assert str(repository) not in before


def test_a_feature_file_that_a_spreadsheet_saved_is_a_baseline(repository):
    rows = run_loopfeat("extract", "src").stdout
    saved = (
        rows.replace(",", ";").replace("true", "TRUE").replace("0.0", "0,0").replace("\n", "\r\n")
    )
    (repository / "old.csv").write_bytes(saved.encode("utf-8-sig"))
    assert run_loopfeat("check", "src", "--baseline", "old.csv").returncode == 0
    (repository / "src/kernel.c").write_text(BROKEN)
    assert run_loopfeat("check", "src", "--baseline", "old.csv").returncode == 1


@pytest.mark.parametrize("name", ["old.jsonl", "old.parquet"])
def test_a_feature_file_in_another_format_is_a_baseline(repository, name):
    run_loopfeat("extract", "src", "-o", name)
    (repository / "src/kernel.c").write_text(BROKEN)
    assert run_loopfeat("check", "src", "--baseline", name).returncode == 1


def test_other_settings_are_named_and_flags_win(repository):
    update("src")
    with (repository / "loopfeat.toml").open("a") as file:
        file.write('alias = "strict"\nbaseline = "loops.json"\n')
    assert "other settings: alias was assume" in run_loopfeat("check", "src").stderr
    assert "other settings" not in run_loopfeat("check", "src", "--alias", "assume").stderr


@pytest.mark.parametrize(
    ("file", "text", "arguments", "message"),
    [
        (
            "src/kernel.c",
            KERNEL.replace("*= 2;", "*= ;"),
            ["src", "--against", "HEAD"],
            "src/kernel.c:4:13: syntax",
        ),
        ("x", "", ["src", "--baseline", "absent.json"], "--update"),
        (
            "b.json",
            '{"format": "loopfeat-baseline", "ver',
            ["src", "--baseline", "b.json"],
            "damaged",
        ),
        (
            "b.json",
            '{"format": "loopfeat-baseline", "version": 9}',
            ["src", "--baseline", "b.json"],
            "newer",
        ),
        ("x", "", ["include"], "no C files"),
        ("x", "", ["src", "absent.c"], "absent.c: No such file"),
        ("x", "", ["src", "--against", "no-such-branch"], "no revision"),
        ("loopfeat.toml", "include-dir = []", ["src"], "did you mean 'include-dirs'"),
        ("loopfeat.toml", 'defines = "N"', ["src"], "must be a list"),
        ("loopfeat.toml", '[severity]\nlost = "off"', ["src"], "unknown rule 'lost'"),
    ],
)
def test_a_job_that_could_not_be_done_is_never_a_pass(repository, file, text, arguments, message):
    (repository / file).write_text(text)
    result = run_loopfeat("check", *arguments)
    assert result.returncode == 2 and message in result.stderr
