"""Files as people save and name them, and files that are not C."""

import shutil
from pathlib import Path

import pytest
from frontend_support import clean_rows, extracted, run_extract

from loopfeat.errors import CompilerError, SourceError
from loopfeat.frontend.preprocessing import compiler

HEADER = "// größe\n#define N \\\n  8\n"
SOURCE = """\
#include "size.h"
/* café */
void f(char *a) {
#pragma omp parallel for \\
  shared(a)
  for (int i = 0; i < N; i++)  // naïve
    a[i] = 'x';
}
"""
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Latin-1": lambda text: text.encode("latin-1"),
    "no final newline": lambda text: text.rstrip().encode(),
    "form feed": lambda text: text.replace("void", "\fvoid").encode(),
    "space after backslash": lambda text: text.replace("\\\n", "\\ \n").encode(),
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(encode=str.encode, name="a.c"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.with_name("size.h").write_bytes(encode(HEADER))
    path.write_bytes(encode(SOURCE))
    return path


@pytest.mark.parametrize("way", SAVED)
def test_the_way_of_saving_changes_nothing(way):
    plain = clean_rows(paths=saved())["f#0"]
    assert (plain["line"], plain["column"], int(plain["no_iterations"])) == (6, 3, 8)
    assert repr(clean_rows(paths=saved(SAVED[way]))["f#0"]) == repr(plain)


def test_a_latin_1_string_has_one_byte_a_letter():
    Path("a.c").write_bytes(b'void f(void) { for (int i = 0; i < sizeof "caf\xe9"; i++); }')
    assert int(clean_rows(paths="a.c")["f#0"]["no_iterations"]) == 5


@pytest.mark.parametrize(
    "name", ["a b/c d.c", "исходник/循环.c", "-o/-E.c", "@x/@y.c", 'q"$(x)/\\n.c', "a.txt"]
)
def test_any_path_works(name):
    row = clean_rows(paths=saved(name=name), include_dirs=[Path(name).parent])["f#0"]
    assert (row["application_name"], row["file"]) == (Path(name).name, name)


def test_a_line_directive_does_not_move_a_row():
    row = clean_rows('#line 900 "grammar.y"\nvoid f(void) { for (;;); }')["f#0"]
    assert (row["file"], row["line"]) == ("<source>", 2)


@pytest.mark.parametrize("text", ["", "\n", "/* nothing */", "int x;", "#include <stdio.h>"])
def test_a_file_with_no_loops_has_no_rows(text):
    assert clean_rows(text) == {}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.c", SOURCE.encode("utf-16"), "UTF-16"),
        ("a.c", SOURCE.encode("utf-16-be"), "UTF-16"),
        ("a.c", b"\x7fELF\2\1\1\0\0\0\3\0>", "binary"),
        ("a.cpp", b"int x;", "C\\+\\+"),
        ("a.c", b"template <typename T> T f(T x) { for (;;); }", "C\\+\\+"),
        ("a.c", b"#include <vector>\nvoid f() { std::vector<int> v; }", "C\\+\\+"),
        ("a.c", b"using namespace std;\nint main() { for (;;) cout << 1; }", "C\\+\\+"),
        ("a.c", b"class A { public: void f() { for (;;); } };", "C\\+\\+"),
        ("a.c", b"<html><body>404: Not Found</body></html>", "could be read as C"),
        ("a.c", b"def f(n):\n    for i in range(n):\n        pass\n", "could be read as C"),
    ],
)
def test_what_is_not_c_gets_a_message_with_the_cause(name, data, cause):
    Path(name).write_bytes(data)
    with pytest.raises(SourceError, match=f"^{name}:.*{cause}"):
        extracted(paths=name)


def test_a_utf_16_header_is_named():
    saved()
    Path("size.h").write_bytes(HEADER.encode("utf-16"))
    with pytest.raises(SourceError, match=r"^size\.h:.*UTF-16"):
        extracted(paths="a.c")


def test_words_of_cpp_are_names_in_c():
    assert clean_rows("int class, template; void f(int new) { while (template < new) class++; }")


def test_with_no_preprocessor_the_message_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(compiler, "find_spec", lambda name: None)
    with pytest.raises(CompilerError, match=r"loopfeat\[compiler\]"):
        extracted(paths=saved())


def test_a_wrong_cc_stops_the_command(monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    status, rows, messages = run_extract(saved())
    assert (status, rows) == (2, []) and "'no-such-compiler', was not found" in messages


@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_clang_gives_the_same_rows_and_warnings(monkeypatch):
    path = saved(lambda text: ("#include <lost.h>\n#include <math.h>\n" + text).encode())
    by_default = repr(extracted(paths=path))
    monkeypatch.setenv("CC", "clang")
    assert repr(extracted(paths=path)) == by_default
