"""The cache never changes what a run says."""

import os
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from scale_support import KERNEL, Preprocessor, cells, extract, write

from loopfeat.driver.cache import Cache, default_folder
from loopfeat.driver.outcomes import Found, Outcome

SIZED = '#include "n.h"\nvoid f(int *a) { for (int i = 0; i < N; i++) a[i] = 0; }\n'


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Forked workers then need not import the analysis, each for itself.
    import loopfeat.driver.programs  # noqa: F401


def without_time(result):
    return [line for line in result.stderr.splitlines() if not line.startswith("took ")]


def test_a_second_run_says_the_same_from_the_cache():
    write({"a.c": '#include "gone.h"\n#error no\n' + KERNEL, "b.c": KERNEL, "c.c": "\0x"})
    first, second = extract("."), extract(".")
    assert "from the cache" not in first.stderr and "; 2 files from the cache" in second.stderr
    assert "'gone.h' was not found" in second.stderr and "#error no" in second.stderr
    assert (first.stdout, without_time(first)) == (second.stdout, without_time(second))
    assert cells(second.stdout, "application_name") == ["a.c", "b.c"] and second.exit_code == 1


def test_a_header_a_macro_and_an_option_each_make_a_miss():
    write({"k.c": SIZED, "n.h": "#ifndef N\n#define N 3\n#endif\n"})
    assert cells(extract("k.c").stdout, "no_iterations") == ["3"]
    assert cells(extract("k.c", "-DN=4").stdout, "no_iterations") == ["4"]
    assert cells(extract("k.c", "--function", "g").stdout, "no_iterations") == []
    write({"n.h": "#define N 5\n"})
    assert cells(extract("k.c").stdout, "no_iterations") == ["5"]


def test_spacing_that_the_preprocessor_drops_still_moves_a_warning():
    header = "void g(int *a) {{{}a[0] = lost; }}\n"
    write({"k.c": '#include "h é.h"\n'})
    for spaces in (1, 4):
        write({"h é.h": header.format(" " * spaces)})
        assert f"h é.h:1:{24 + spaces}: warning" in extract("k.c").stderr
    for spaces in (1, 4):
        write({"k.c": header.format(" " * spaces)})
        assert f"k.c:1:{24 + spaces}: warning" in extract("k.c").stderr


def test_a_header_that_only_an_implied_header_brings_in_is_watched():
    write({"k.c": "#ifdef EOF\n" + SIZED + '#endif\nvoid g(void) { printf("x"); }\n'})
    for size in ("3", "4"):
        write({"n.h": f"#define N {size}\n"})
        assert cells(extract("k.c").stdout, "no_iterations") == [size]
    assert "from the cache" in extract("k.c").stderr


def test_any_file_of_a_whole_program_makes_a_miss():
    write({"f.c": "void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 0; }"})
    for size in ("3", "4", "4"):
        write({"main.c": f"void f(int, int *); int a[9]; int main(void) {{ f({size}, a); }}"})
        result = extract(".", "--whole-program")
        assert cells(result.stdout, "no_iterations") == [size]
    assert "2 files from the cache" in result.stderr


def test_another_build_of_loopfeat_makes_a_miss(monkeypatch):
    write({"k.c": KERNEL})
    extract("k.c")
    monkeypatch.setattr("loopfeat.driver.cache.own_version", lambda: "another")
    assert "from the cache" not in extract("k.c").stderr


def test_a_miss_preprocesses_once(tmp_path, monkeypatch):
    preprocessor = Preprocessor(tmp_path)
    monkeypatch.setenv("CC", str(preprocessor.path))
    write({"a.c": KERNEL, "b.c": KERNEL})
    assert (extract(".").exit_code, preprocessor.runs) == (0, 2)


def test_a_damaged_entry_is_replaced(cache_dir):
    write({"k.c": KERNEL})
    expected = extract("k.c").stdout
    (entry,) = cache_dir.glob("*/*")
    whole = entry.read_bytes()
    flipped = whole[:40] + bytes([whole[40] ^ 1]) + whole[41:]
    for damage in (b"", whole[:-1], flipped, zlib.compress(b"[]")):
        entry.write_bytes(damage)
        assert (extract("k.c").stdout, entry.read_bytes()) == (expected, whole)


def test_a_cache_that_is_off_or_cannot_be_written_is_harmless(cache_dir):
    write({"k.c": KERNEL})
    for options in (["--no-cache"], ["--cache-dir", "k.c/cache"]):
        result = extract("k.c", *options)
        assert (cells(result.stdout, "loop_id"), result.stderr) == (["f#0"], "1 loop in 1 file\n")
    assert not cache_dir.exists()


def test_the_entry_that_was_used_longest_ago_goes_first(tmp_path):
    two_blocks_a_subfolder = Cache(tmp_path, 256 * 2 * 4096)
    old, used, new, huge = (f"{number:064x}" for number in range(4))
    write({"00/notes.txt": "not an entry"})
    for moment, key in enumerate((used, old)):
        two_blocks_a_subfolder.store(key, [], Outcome())
        os.utime(f"00/{key}.rows", (moment, moment))
    assert two_blocks_a_subfolder.fetch(used, [])
    two_blocks_a_subfolder.store(new, [], Outcome())
    noise = Found(os.urandom(10_000).hex(), "k.c", "f#0", None, False, False)
    two_blocks_a_subfolder.store(huge, [], Outcome(found=[noise]))
    assert sorted(os.listdir("00")) == [f"{used}.rows", f"{new}.rows", "notes.txt"]


def test_the_default_folder_follows_xdg(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "/somewhere")
    assert default_folder() == Path("/somewhere/loopfeat")


def test_a_hit_imports_no_analysis():
    write({"k.c": KERNEL})
    extract("k.c")
    command = [sys.executable, "-X", "importtime", "-m", "loopfeat", "extract", "k.c"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "1 file from the cache" in log
    assert not [n for n in ("pycparser", "islpy", "sympy", "rich", "loopfeat.analysis") if n in log]


def test_the_26_columns_import_only_what_they_need():
    write({"k.c": KERNEL})
    command = [sys.executable, "-X", "importtime", "-m", "loopfeat", "extract", "k.c"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "loopfeat.analysis.program" in log
    unneeded = ("conditions.derive", "formulas.evaluator", "inputs.known_flags", "tomllib", "sympy")
    assert not [name for name in unneeded if name in log]
