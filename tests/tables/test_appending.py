"""`--append` adds all of its rows or none, and only to a file that can be read."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from command_support import run_here

import loopfeat
from loopfeat.errors import OutputError, UsageError
from loopfeat.tables import intact

KERNEL = """void f(int n, int *a) {
  for (int i = 0; i < n; i++)
    a[i] = "ab"[i & 1];
}"""


@pytest.fixture(autouse=True)
def _in_folder_with_kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.c").write_text(KERNEL)


def append(name, *options):
    run_here("extract", "k.c", "--append", "-o", name, *options)
    return Path(name).read_bytes()


def test_a_run_that_dies_in_its_last_write_leaves_the_file_as_it_was():
    header, row = append("all.csv").splitlines(keepends=True)
    Path("all.csv").write_bytes(old := header + row * 2000)
    # The kernel cuts the write at this size, and ends the process at the next one.
    script = f"""import resource, signal
from loopfeat.cli import main
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({len(old) + len(row) // 2},) * 2)
main()"""
    command = [sys.executable, "-B", "-c", script, "extract", "k.c", "--append", "-o", "all.csv"]
    assert subprocess.run(command, check=False).returncode == -signal.SIGXFSZ
    assert Path("all.csv").read_bytes() == old
    assert append("all.csv") == old + row


DAMAGES = {
    "cut row": lambda row: (b"", row[: len(row) // 2]),
    "wrong cell": lambda row: (b"", row.replace(b"true", b"#REF!")),
    "open quote": lambda row: (b"", b'"' + row),
    "early open quote": lambda row: (b'"' + row, b""),
    "Windows-1252": lambda row: (row.replace(b"k.c", b"\xe9.c"), b""),
}


@pytest.mark.parametrize("chunk", [1 << 18, 200])
@pytest.mark.parametrize(
    ("name", "damage"),
    [("all.csv", damage) for damage in DAMAGES]
    + [("all.jsonl", "cut row"), ("all.jsonl", "Windows-1252")],
)
def test_a_file_that_cannot_be_read_is_refused_in_the_readers_words(
    name, damage, chunk, monkeypatch
):
    monkeypatch.setattr(intact, "_CHUNK", chunk)
    whole = append(name)
    row = whole.splitlines(keepends=True)[-1]
    early, late = DAMAGES[damage](row)
    Path(name).write_bytes(damaged := whole + early + row * 30 + late)
    with pytest.raises(UsageError) as reading:
        loopfeat.read_features(name)
    with pytest.raises(OutputError) as appending:
        append(name)
    assert str(appending.value) == f"{reading.value}; nothing was appended"
    assert Path(name).read_bytes() == damaged


@pytest.mark.parametrize("chunk", [1, 100])
def test_cells_of_several_lines_are_no_damage(chunk, monkeypatch):
    monkeypatch.setattr(intact, "_CHUNK", chunk)
    for _ in range(4):
        append("all.csv", "--with-source")
    assert list(loopfeat.read_features("all.csv").loop_id) == ["f#0"] * 4


def test_a_link_and_the_files_mode_are_kept():
    append("real.csv")
    Path("real.csv").chmod(0o640)
    Path("link.csv").symlink_to("real.csv")
    assert append("link.csv") == Path("real.csv").read_bytes()
    assert len(loopfeat.read_features("real.csv")) == 2
    assert Path("real.csv").stat().st_mode & 0o777 == 0o640
