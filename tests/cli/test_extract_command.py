"""`loopfeat extract` as a user meets it: where the rows go, and what bad input gets."""

import csv
import io
import os
import pty
import subprocess
import sys

import pytest
from support import CASES, SAMPLES, run_loopfeat

HEADER = (CASES / "columns.csv").read_text().splitlines()[0]
KERNEL = """void f(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
  while (n--) a[n] = 1;
}
"""


@pytest.fixture(autouse=True)
def _in_folder_with_kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "k.c").write_text(KERNEL)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_pipe_gets_csv_and_the_summary_goes_aside():
    result = run_loopfeat("extract", "k.c", "--param", "n=7", "--loops", "for")
    assert [(r["loop_id"], r["no_iterations"]) for r in rows_of(result.stdout)] == [("f#0", "7")]
    assert result.stderr == "1 loop in 1 file\n"


def test_a_terminal_gets_a_table():
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "loopfeat", "extract", "k.c"]
    subprocess.run(command, stdout=terminal, check=True, env=os.environ | {"COLUMNS": "80"})
    shown = os.read(reader, 1 << 16).decode()
    os.close(reader)
    os.close(terminal)
    assert "f#w0" in shown and "parallel" in shown and "," not in shown


def test_no_loops_gives_the_header_alone():
    result = run_loopfeat("extract", "-", input="int x;")
    assert (result.returncode, result.stdout) == (0, HEADER + "\n")


def test_missing_folders_are_made_and_nothing_is_left_behind(tmp_path):
    assert run_loopfeat("extract", "k.c", "-o", "a/b/out.csv").returncode == 0
    assert os.listdir(tmp_path / "a" / "b") == ["out.csv"]


def test_one_bad_file_costs_only_its_rows():
    result = run_loopfeat("extract", "absent.c", "k.c")
    assert result.returncode == 1
    assert len(rows_of(result.stdout)) == 2
    assert result.stderr.startswith("absent.c: No such file")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.c"], "absent.c: No such file"),
        (["k.c", "--param", "size=3"], "--param size: no variable"),
        (["k.c", "--param", "n=many"], "expected NAME=INT"),
        (["k.c", "--std", "c77"], "unknown C dialect"),
        (["k.c", "-D", "3x"], "expected a macro name"),
        (["k.c", "--whole-program"], "defines `main`"),
    ],
)
def test_a_failed_job_says_why_and_keeps_the_old_file(tmp_path, arguments, message):
    (tmp_path / "out.csv").write_text("precious")
    result = run_loopfeat("extract", *arguments, "-o", "out.csv")
    assert result.returncode == 2
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert (tmp_path / "out.csv").read_text() == "precious"


@pytest.mark.parametrize("output", ["k.c", "link.csv", "k.c/out.csv", "."])
def test_an_input_or_an_unwritable_place_is_refused(tmp_path, output):
    (tmp_path / "link.csv").symlink_to("k.c")
    result = run_loopfeat("extract", "k.c", "-o", output)
    assert result.returncode == 2
    assert result.stderr.startswith(f"{output}: ")
    assert (tmp_path / "k.c").read_text() == KERNEL


def test_many_appends_at_once_keep_one_header_and_every_row(tmp_path):
    names = [f"k{number}.c" for number in range(6)]
    for name in names:
        (tmp_path / name).write_text(KERNEL)
    command = [
        sys.executable,
        "-m",
        "loopfeat",
        "extract",
        "--param=n=3",
        "--append",
        "-o",
        "all.csv",
    ]
    processes = [subprocess.Popen([*command, name]) for name in names]
    assert [process.wait() for process in processes] == [0] * 6
    rows = rows_of((tmp_path / "all.csv").read_text())
    assert sorted(row["application_name"] for row in rows) == sorted(names * 2)


def test_append_to_a_file_that_a_spreadsheet_saved(tmp_path):
    saved = "\ufeff" + "\r\n".join((CASES / "columns.csv").read_text().splitlines()[:2])
    (tmp_path / "all.csv").write_bytes(saved.encode())
    assert run_loopfeat("extract", "k.c", "--append", "-o", "all.csv").returncode == 0
    rows = rows_of((tmp_path / "all.csv").read_text("utf-8-sig"))
    assert [row["loop_id"] for row in rows] == ["axpy#0", "f#0", "f#w0"]


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("a,b", "not the header"),
        (HEADER + ",file", "--extended"),
        (HEADER.replace(",", ";"), "commas"),
    ],
)
def test_append_refuses_other_columns(tmp_path, header, cause):
    (tmp_path / "all.csv").write_text(header + "\n")
    result = run_loopfeat("extract", "k.c", "--append", "-o", "all.csv")
    assert result.returncode == 2 and cause in result.stderr
    assert (tmp_path / "all.csv").read_text() == header + "\n"


def test_no_cell_can_be_taken_for_a_formula(tmp_path):
    (tmp_path / "=x.c").write_text(
        "void f(int n, int *a) { for (int i = n; i < 0; i++) a[i] = 0; }"
    )
    (row,) = rows_of(run_loopfeat("extract", "=x.c", "--extended").stdout)
    assert (row["application_name"], row["no_iterations"]) == ("'=x.c", "0 - n")
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in row.values())


def test_the_same_input_gives_the_same_bytes():
    files = [SAMPLES / "image.c", SAMPLES / "list.c", SAMPLES / "sparse.c"]
    first, second = (
        run_loopfeat(
            "extract", *files, "--extended", "-j", jobs, env=os.environ | {"PYTHONHASHSEED": jobs}
        )
        for jobs in "12"
    )
    assert first.returncode == 0 and first.stdout == second.stdout


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_imports_nothing_heavy(flag):
    command = [sys.executable, "-X", "importtime", "-m", "loopfeat", flag]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    heavy = {"sympy", "pandas", "networkx", "islpy", "pyarrow", "pycparser", "distributed"}
    assert "typer" in imported.split() and not heavy & set(imported.split())
