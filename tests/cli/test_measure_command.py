"""`loopfeat measure` as a user runs it."""

import csv
import io
import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from manual_support import as_seen, run_on_terminal
from support import run_loopfeat
from typer.testing import CliRunner

import loopfeat
from loopfeat.cli import app
from loopfeat.errors import OutputError, ProgramError
from loopfeat.inputs.compile_database import read_code_generation_flags


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder. Nothing may be left in the folder for temporary files."""
    here, scratch = tmp_path / "here", tmp_path / "scratch"
    here.mkdir()
    scratch.mkdir()
    monkeypatch.chdir(here)
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    yield here
    assert not list(scratch.iterdir())


def measure(source, *arguments):
    Path("main.c").write_text(source)
    return CliRunner().invoke(app, ["measure", "main.c", *arguments], catch_exceptions=False)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_several_files_with_a_header_a_database_and_standard_input(folder):
    sources = {
        "sum.h": "static inline int sum(int n) { int s = 0; while (n) s += n--; return s; }",
        "other.c": '#include "sum.h"\nint other(void) { return sum(SIZE); }',
        "main.c": """#include <stdio.h>
            #include <stdlib.h>
            #include "sum.h"
            int other(void), linked(void);
            int main(int argc, char **argv) {
                int n = 0;
                while (getchar() != EOF) n++;
            #ifdef __OPTIMIZE__
                printf("said %d\\n", n + sum(atoi(argv[1])) + other() + linked());
            #endif
            }""",
        "linked.c": "int linked(void) { return 100; }",
    }
    entries = [
        {"directory": str(folder), "file": name, "command": f"cc -O1 -DSIZE=4 -c {name}"}
        for name in ("main.c", "other.c")
    ]
    for name, text in (sources | {"compile_commands.json": json.dumps(entries)}).items():
        Path(name).write_text(text)
    options = ["-p", ".", "--include-headers", "--ldflags", "linked.c", "--show-output"]
    result = run_loopfeat("measure", *options, "--", "3", input="12345")
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("said 121") == 1
    assert "warning" not in result.stderr
    rows = rows_of(result.stdout)
    assert [list(row.values())[:4] for row in rows] == [
        ["sum.h", "sum#w0", "2", "7"],
        ["main.c", "main#w0", "1", "5"],
    ]
    Path("labels.csv").write_text(result.stdout)
    assert list(loopfeat.read_features("labels.csv").measured_iterations) == [7, 5]
    setup = json.loads(rows[0]["setup"])
    assert (setup["cflags"], setup["arguments"]) == (["-O1"], ["3"])
    assert {name: Path(name).read_text() for name in sources} == sources


def test_a_database_gives_no_flag_that_runs_or_writes_anything(folder):
    kept = ["-O3", "-march=native", "-fopenmp", "-ffast-math", "-fno-strict-aliasing", "-pthread"]
    dropped = "-fplugin=x.so -wrapper x -B. -specs=x -mllvm -O1 -Xclang -O2 -fprofile-generate -MD"
    entry = {"directory": ".", "file": "a.c", "arguments": ["x", *dropped.split(), *kept, "a.c"]}
    Path("compile_commands.json").write_text(json.dumps([entry]))
    assert list(read_code_generation_flags(folder).values()) == [tuple(kept)]


def test_labels_join_the_features_and_open_again():
    source = """#include <unistd.h>
        int main(int n, char **words) {
            for (int i = 0; i < n; i++) usleep(2000);
            if (n > 9) for (int i = 0; i < n; i++) usleep(1);
        }"""
    measure(source, "--default-size", "50", "--repeat", "2", "-o", "both.csv", "--", "a", "b")
    both, features = loopfeat.read_features("both.csv"), loopfeat.extract("main.c", default_size=50)
    assert both[features.columns].equals(features)
    assert list(both.measured_iterations) == [3, 0]
    assert both.inclusive_seconds[0] >= 0.006
    assert both.seconds_cv[0] >= 0
    assert both.timing[1] == "never_ran"
    assert json.loads(both.setup[0])["cflags"] == ["-O2"]


@pytest.mark.parametrize(("printed", "warns"), [("!probes", True), ("getpid()", False)])
def test_other_output_is_warned_of_unless_it_varies_anyway(printed, warns):
    source = f"""#include <stdio.h>
        #include <unistd.h>
        int probes(int) __asm__("__loopfeat_enter") __attribute__((weak));
        int main(void) {{ printf("%d", {printed}); }}"""
    result = measure(source, "-o", "labels.csv")
    assert ("output differs" in result.stderr) == warns
    assert result.stdout == ""
    assert loopfeat.read_features("labels.csv").empty


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("for (;;) missing++;", r"main\.c:4:\d+: error: .*missing(.|\n)*could not be built"),
        ("int absent(void); return absent();", r"undefined .*absent(.|\n)*could not be built"),
        ('fputs("why", stderr); return 3;', "why\nthe program exited with status 3"),
        ("for (;;) *(volatile int *)0 = 1;", "crashed: Segmentation fault"),
        ("for (;;) pause();", r"stopped after 0\.3 s"),
    ],
)
def test_a_failure_is_named_and_leaves_no_file(body, message):
    source = f"#include <stdio.h>\n#include <unistd.h>\nint main(void) {{\n{body}\n}}"
    timeout = "0.3" if "pause" in body else "30"
    with pytest.raises(ProgramError, match=message) as failure:
        measure(source, "--timeout", timeout, "-o", "labels.csv")
    assert "loopfeat" not in str(failure.value)
    assert os.listdir() == ["main.c"]


def test_an_output_that_cannot_be_written_is_refused_before_the_run():
    source = '#include <stdio.h>\nint main(void) { return !fopen("ran", "w"); }'
    with pytest.raises(OutputError, match="cannot be written"):
        measure(source, "-o", "main.c/labels.csv")
    assert os.listdir() == ["main.c"]


def test_ctrl_c_ends_the_program_and_a_child_that_left_its_session():
    Path("main.c").write_text("""#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            if (!fork()) {
                FILE *pipe = fopen("pipe", "w");
                setsid();
                fprintf(pipe, "%d %d", getpid(), getppid());
                fclose(pipe);
            }
            sleep(60);
        }""")
    os.mkfifo("pipe")
    command = [sys.executable, "-m", "loopfeat", "measure", "main.c", "-o", "labels.csv"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        started = Path("pipe").read_text().split()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode
    assert [os.path.exists(f"/proc/{number}") for number in started] == [False, False]
    assert sorted(os.listdir()) == ["main.c", "pipe"]


def test_a_kill_ends_a_program_that_ignores_signals_and_has_left_its_session(tmp_path):
    Path("main.c").write_text("""#include <fcntl.h>
        #include <signal.h>
        #include <unistd.h>
        int main(void) {
            for (int number = 3; number < 64; number++) close(number);
            int pipe = open("pipe", O_WRONLY);
            signal(SIGIO, SIG_IGN); signal(SIGTERM, SIG_IGN); signal(SIGHUP, SIG_IGN);
            if (!fork()) { setsid(); if (fork()) return 0; write(pipe, "!", 1); }
            sleep(120);
        }""")
    os.mkfifo("pipe")
    command = [sys.executable, "-m", "loopfeat", "measure", "main.c"]
    # A killed loopfeat cannot remove its own folder.
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with (
        subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment) as process,
        open("pipe", "rb", buffering=0) as pipe,
    ):
        assert pipe.read(1) == b"!"
        process.kill()
        # The pipe ends when the last process that holds it does.
        assert select.select([pipe], [], [], 60)[0]
        assert pipe.read() == b""


def test_a_terminal_gets_the_hottest_loops_first_with_line_and_verdict():
    cold = "if (n > 9) for (int i = 0; i < 9; i++) a[i] = 0;\n" * 30
    Path("main.c").write_text(f"""#include <unistd.h>
        int a[9]; int main(int n, char **words) {{ {cold}
            for (int i = 1; i < 9; i++) a[i] += a[i - 1];
            for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++) usleep(2000);
        }}""")
    status, output = run_on_terminal(["loopfeat", "measure", "main.c"])
    lines = [line.split()[:3] for line in as_seen(output).splitlines()]
    assert (status, lines[0]) == (0, ["loop", "line", "verdict"])
    assert lines[2][:2] == ["main#31", "34"]
    assert ["main#30", "33", "serial"] in lines[3:5]
    assert lines[5] == ["main#0", "2", "parallel"]
    assert lines[32] == ["and", "3", "more;"]
