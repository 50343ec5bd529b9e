"""How the command ends when its streams, its start-up or its own code fail."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from loopfeat.cli import main, shared

KERNEL = "void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 0; }"
LOOPFEAT = [sys.executable, "-m", "loopfeat"]


@pytest.fixture(autouse=True)
def _in_folder_with_kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("k.c").write_text(KERNEL)


def in_shell(arguments):
    command = ["sh", "-c", f'exec "$@" {arguments}', "sh", *LOOPFEAT]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("arguments", "stream"),
    [
        ("extract k.c", "stdout"),
        ("explain k.c", "stdout"),
        ("check k.c --format=json", "stdout"),
        ("--help", "stdout"),
        ("--version", "stdout"),
        ("extract k.c", "stderr"),
    ],
)
def test_a_closed_pipe_gives_141_and_no_message(arguments, stream):
    reading, writing = os.pipe()
    os.close(reading)
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, stream: writing}
    result = subprocess.run([*LOOPFEAT, *arguments.split()], check=False, **streams)
    os.close(writing)
    assert (result.returncode, result.stderr or b"") == (141, b"")


@pytest.mark.parametrize("streams", [">&-", "<&- >&- 2>&-"])
def test_a_file_is_written_with_the_streams_closed(streams):
    Path("l.c").write_text(KERNEL)
    assert in_shell(f"extract k.c l.c -j2 -o out.csv {streams}").returncode == 0
    assert len(Path("out.csv").read_text().splitlines()) == 3


@pytest.mark.parametrize("errors", ["2>&-", "2>/dev/full"])
def test_messages_that_cannot_be_shown_change_nothing(errors):
    result = in_shell(f"extract k.c {errors}")
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 2)
    result = in_shell(f"extract absent.c {errors}")
    assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.parametrize("arguments", ["extract k.c >&-", "extract - <&-", "--version >/dev/full"])
def test_a_stream_that_is_needed_and_cannot_be_used_is_an_error(arguments):
    result = in_shell(arguments)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "bug" not in result.stderr


@pytest.mark.parametrize(
    ("module", "fault", "status", "said"),
    [
        ("loopfeat.errors", "signal.raise_signal(signal.SIGINT)", -signal.SIGINT, ""),
        ("typer", "signal.raise_signal(signal.SIGINT)", -signal.SIGINT, ""),
        ("loopfeat.driver.run", "signal.raise_signal(signal.SIGINT)", 130, ""),
        ("typer", "1 / 0", 2, "loopfeat cannot start: ZeroDivisionError: division by zero\n"),
    ],
)
def test_a_fault_during_an_import_gives_no_traceback(module, fault, status, said):
    script = f"""import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, about: event == "import" and about[0] == "{module}" and {fault})
runpy.run_module("loopfeat", run_name="__main__")"""
    command = [sys.executable, "-c", script, "extract", "k.c"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (status, said)


@pytest.mark.parametrize("kind", [EOFError, RecursionError, MemoryError, AssertionError])
def test_no_internal_error_is_taken_for_a_finding(kind, monkeypatch, capsys):
    def fail(*_):
        raise kind

    monkeypatch.setattr(shared, "gather_inputs", fail)
    monkeypatch.setattr(sys, "argv", ["loopfeat", "check", "k.c"])
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == 2
    assert f"which is a bug: {kind.__name__}" in capsys.readouterr().err


def test_a_bug_in_one_loop_is_no_fault_of_the_input():
    Path("k.c").write_text(KERNEL + KERNEL.replace("void f", "void g"))
    script = """from loopfeat.cli import main
from loopfeat.features import rows
row_of = rows.row_of
rows.row_of = lambda loop, columns: {}[0] if loop.node.id == "g#0" else row_of(loop, columns)
main()"""
    command = [sys.executable, "-c", script, "extract", "k.c", "--no-cache"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2 and "which is a bug" in result.stderr
    assert "f#0" in result.stdout and "g#0" not in result.stdout
