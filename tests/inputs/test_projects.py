"""Folders, lists of files, preprocessed files, headers and compile databases."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from frontend_support import clean_rows, extracted, run_extract

import loopfeat
from loopfeat.errors import UsageError
from loopfeat.inputs.compile_database import read_compile_database

LOOP = "void f(void) { for (int i = 0; i < 3; i++); }\n"
SIZED = "void f(void) { for (int i = 0; i < N; i++); }\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def names(*paths, **options):
    return list(loopfeat.extract(paths, **options)["application_name"])


def iterations(*paths, **options):
    return [int(row["no_iterations"]) for row in clean_rows(paths=paths, **options).values()]


def test_a_folder_is_searched_to_any_depth():
    write(dict.fromkeys(["p/b.c", "p/a.c", "p/x/y/a.c", "p/a.h", "p/a.cpp", "p/.git/a.c"], LOOP))
    Path("p/x/up").symlink_to("..")
    assert names("p") == ["a.c", "b.c", "x/y/a.c"]


def test_a_file_named_twice_is_read_once_and_names_stay_distinct():
    write(dict.fromkeys(["one/a.c", "two/a.c", "two/b.c"], LOOP))
    assert names("one", "two", "two/../one/a.c") == ["one/a.c", "two/a.c", "b.c"]


@pytest.mark.parametrize(
    ("pattern", "kept"),
    [
        ("tests", ["a.c", "lib/b_gen.c"]),
        ("tests/", ["a.c", "lib/b_gen.c"]),
        ("./p/lib/tests", ["a.c", "lib/b_gen.c"]),
        ("*_gen.c", ["a.c", "lib/tests/c.c"]),
        ("lib/*", ["a.c"]),
        ("**/tests/**", ["a.c", "lib/b_gen.c"]),
        ("**/a.c", ["lib/b_gen.c", "lib/tests/c.c"]),
        ("test", ["a.c", "lib/b_gen.c", "lib/tests/c.c"]),
    ],
)
def test_exclude(pattern, kept):
    write(dict.fromkeys(["p/a.c", "p/lib/b_gen.c", "p/lib/tests/c.c"], LOOP))
    assert names("p", exclude=[pattern]) == kept


def test_files_from_and_standard_input():
    write({"a b.c": LOOP, "size.h": "#define N 7\n"})
    Path("list").write_bytes(b"\xef\xbb\xbfa b.c\r\n\r\nabsent.c")
    source = '#include "size.h"\n' + SIZED
    status, rows, messages = run_extract("-", "--files-from", "list", stdin=source.encode())
    found = [(row["application_name"], row["no_iterations"]) for row in rows]
    assert (status, found) == (1, [("a b.c", "3"), ("<stdin>", "7")])
    assert "absent.c: No such file" in messages


def test_a_file_preprocessed_with_the_system_headers():
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "math", "pthread"))
    helper = "static void helper(void) { for (;;); }\n"
    write({"own.h": helper, "a.c": f'{headers}#include "own.h"\n  {LOOP}'})
    subprocess.run(["cc", "-E", "-O2", "-D_GNU_SOURCE", "a.c", "-o", "a.i"], check=True)
    (row,) = clean_rows(paths="a.i").values()
    assert (row["application_name"], row["file"], row["line"]) == ("a.i", "a.c", 6)
    assert names(".") == ["a.c"]


def test_loops_in_headers_are_given_once_and_only_on_request():
    user = '#include "inc/util.h"\n' + LOOP
    write({"inc/util.h": "static void g(void) { for (;;); }\n", "a.c": user, "b.c": user})
    assert names(".") == ["a.c", "b.c"]
    assert sorted(names(".", include_headers=True)) == ["a.c", "b.c", "util.h"]


def test_a_header_named_like_a_standard_one_wins_on_the_include_path():
    write({"inc/math.h": "#include_next <math.h>\n#define N 4\n"})
    write({"a.c": "#include <math.h>\ndouble x = M_PI;\n" + SIZED})
    assert iterations("a.c", include_dirs=["inc"]) == [4]


def test_a_file_that_includes_itself():
    write({"a.c": "#ifndef N\n#define N 6\n#include __FILE__\n#else\n" + SIZED + "#endif\n"})
    assert iterations("a.c") == [6]
    write({"b.c": '#ifndef N\n#define N 6\n#include "b.c"\n#else\n' + SIZED + "#endif\n"})
    assert iterations("b.c") == [6]


def test_a_database_that_cmake_wrote():
    beside_python = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    project = """
        cmake_minimum_required(VERSION 3.20)
        project(demo C)
        configure_file(config.h.in config.h)
        add_library(first STATIC "src dir/a.c")
        target_include_directories(first PRIVATE "my include" ${CMAKE_BINARY_DIR})
        target_compile_definitions(first PRIVATE "N=(WIDTH * HEIGHT)" [[NAME="a b"]])
        set_property(TARGET first PROPERTY C_STANDARD 99)
        add_library(second SHARED "src dir/a.c")
        target_include_directories(second PRIVATE "my include" ${CMAKE_BINARY_DIR})
        target_compile_definitions(second PRIVATE "N=(WIDTH * HEIGHT)" [[NAME="a b"]])
        set_property(TARGET second PROPERTY C_STANDARD 99)
    """
    checks = "char name[] = NAME;\n#if __STDC_VERSION__ != 199901\n#error\n#endif\n"
    write(
        {
            "CMakeLists.txt": project,
            "config.h.in": "#define WIDTH @WIDTH@\n",
            "my include/own.h": "#define HEIGHT 5\n",
            "src dir/a.c": f'#include "config.h"\n#include <own.h>\n{checks}{SIZED}',
        }
    )
    options = ["-DWIDTH=4", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_C_COMPILER_WORKS=ON"]
    cmake = shutil.which("cmake", path=beside_python)
    subprocess.run([cmake, "-S.", "-Bbuild", *options], check=True, capture_output=True)
    assert iterations(build_dir="build") == [20]
    assert iterations("src dir", build_dir="build/compile_commands.json") == [20]


def database(*entries):
    write({"build/compile_commands.json": json.dumps(entries)})


def test_paths_in_a_database_are_relative_to_its_directory():
    write({"src/a.c": '#include "n.h"\n' + SIZED, "inc/n.h": "#define N M\n", "m.h": "#define M 9"})
    arguments = ["cc", "-I", "../inc", "-include", "../m.h", "-c", "../src/a.c"]
    database({"directory": os.path.abspath("build"), "file": "../src/a.c", "arguments": arguments})
    assert iterations(build_dir="build") == [9]


def test_the_command_line_overrides_the_database():
    write({"a.c": SIZED})
    database({"directory": "..", "file": "a.c", "command": "cc -DN=2 -c a.c"})
    assert iterations(build_dir="build", defines=["N=8"]) == [8]


def test_only_preprocessing_flags_are_taken_and_nothing_is_run():
    write({"a.c": SIZED, "compiler": "#!/bin/sh\ntouch ran\n"})
    Path("compiler").chmod(0o755)
    flags = "-wrapper ./compiler -fplugin=p.so -B. -MD -MF ran -o -Dran -DN=2 -U M -std=gnu11 -O2"
    database({"directory": "..", "file": "a.c", "command": f"./compiler {flags} a.c; touch ran"})
    (taken,) = read_compile_database(Path("build")).values()
    assert (taken.flags, taken.dialect.name) == ((("-D", "N=2"), ("-U", "M")), "gnu11")
    rows, (warning,) = extracted(build_dir="build")
    assert rows["f#0"]["no_iterations"] == 2
    assert "left out '-wrapper ./compiler', '-fplugin=p.so', '-B .'," in warning
    assert not Path("ran").exists()


def test_flags_in_a_response_file_are_taken():
    write({"a.c": SIZED, "flags.rsp": '-D "N=(1 + 2)"\n@flags.rsp\n'})
    database({"directory": "..", "file": "a.c", "command": "cc @flags.rsp -c a.c"})
    assert iterations(build_dir="build") == [3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[{", "compile_commands.json:1:3: not JSON"),
        ("{}", "a JSON array"),
        ('[{"file": "a.c"}]', "entry 1 needs"),
        ('[{"directory": ".", "file": "a.c", "command": "cc \'"}]', "entry 1 needs"),
        ('[{"directory": ".", "file": "a.c", "arguments": ["cc", "-D", 3]}]', "entry 1 needs"),
        ('[{"directory": ".", "file": "a.c", "arguments": ["cc", "-DA\\u0000"]}]', "entry 1 needs"),
        (None, "No such file"),
    ],
)
def test_a_bad_database_is_named(text, message):
    write({"build/other" if text is None else "build/compile_commands.json": text or ""})
    with pytest.raises(UsageError, match=message):
        loopfeat.extract(build_dir="build")


def test_a_headers_prototype_counts_if_it_is_used_or_names_an_unknown_type():
    header = "int unused(int, char *);\ndouble used(double);\nvoid odd(mystery_t *p);\n"
    body = "void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = used(1.0); }"
    write({"own.h": header, "a.c": f'#include "own.h"\n{body}'})
    rows, (warning,) = extracted(paths="a.c")
    assert rows["f#0"]["no_times_data_type_changed"] == 1
    assert "'mystery_t' is not declared" in warning
