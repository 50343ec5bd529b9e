"""A file means what the flags in its entry of a compile database make it mean."""

import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from frontend_support import assert_compiler_agrees, clean_rows, constants, extracted, unit_of
from typer.testing import CliRunner

from loopfeat.cli import app
from loopfeat.errors import SourceError
from loopfeat.inputs.compile_database import preprocessing_flags, read_code_generation_flags

# smooth#0 is parallel when LAG is 0, and serial when it is 1.
SMOOTH = """#ifndef LAG
#define LAG 0
#endif
void smooth(int n, double *a) { for (int i = 1; i < n; i++) a[i] = a[i - LAG] + 1; }
"""
LAG_0, LAG_1 = "#define LAG 0\n", "#define LAG 1\n"
needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are x86's")
needs_glibc = pytest.mark.skipif(
    not os.path.exists("/usr/include/gnu-versions.h"), reason="it reads glibc's headers"
)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CC", "gcc")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def database(*commands, folder="."):
    file = os.path.abspath("k.c")
    entries = [{"directory": folder, "file": file, "command": f"{c} -c {file}"} for c in commands]
    write({"compile_commands.json": json.dumps(entries)})


def built_with(flags, source):
    write({"k.c": source})
    database(f"cc {flags}")
    return clean_rows(build_dir=".")


def verdict(flags, source):
    (row,) = built_with(flags, source).values()
    return row["parallelism"]


def lag_if(condition):
    return f"#if {condition}\n{LAG_1}#endif\n{SMOOTH}"


def invoke(*arguments):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False)


@needs_x86
@pytest.mark.parametrize(
    ("flags", "condition"),
    [
        ("-mavx2", "__AVX2__ && __SSE4_2__"),
        ("-march=haswell -mno-fma", "__AVX2__ && !__FMA__"),
        ("--machine-avx --optimize=2", "__AVX__ && __OPTIMIZE__"),
        ("-Os -ffast-math", "__OPTIMIZE_SIZE__ && __FAST_MATH__"),
        ("-fopenmp=libomp", "_OPENMP"),
        ("-Xclang -fopenmp", "_OPENMP"),
        ("-pthread -ffreestanding", "_REENTRANT && !__STDC_HOSTED__"),
        ("--unsigned-char", "'\\377' > 0"),
        ("--target=x86_64-pc-linux-gnu -O1", "__OPTIMIZE__"),
        ("--std iso9899:1999", "__STDC_VERSION__ == 199901"),
        ("--define-macro A=2 --define-macro=B --undefine-macro=B", "A == 2 && !B"),
        ("-Wp,-DA=2,-UB -DA=1 -DB -Xpreprocessor -D -Xpreprocessor C", "A == 2 && !B && C"),
    ],
)
def test_flags_decide_which_code_is_read(flags, condition):
    assert verdict(flags, lag_if(condition)) == "serial"


@pytest.mark.parametrize(
    "flags",
    [
        "--include-directory=inc",
        "--include-directory-after inc",
        "-iprefix ./i -iwithprefixbefore nc",
        "-Wp,-I,inc",
        "--sysroot=. -I=/inc",
        "--sysroot root",
        "-isysroot root",
    ],
)
def test_each_spelling_of_a_folder(flags):
    write({"inc/lag.h": LAG_1, "root/usr/include/lag.h": LAG_1})
    assert verdict(flags, "#include <lag.h>\n" + SMOOTH) == "serial"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "flags",
    [
        "--include=lag.h",
        "-Xclang -include-pch -Xclang lag.h.pch -Xclang -include -Xclang lag.h",
    ],
)
def test_a_header_is_read_first_and_its_precompiled_form_is_not(monkeypatch, compiler, flags):
    monkeypatch.setenv("CC", compiler)
    write({"lag.h": LAG_1, "lag.h.pch": "stale", "lag.h.gch": "stale"})
    assert verdict(flags, SMOOTH) == "serial"


def test_the_parent_of_a_linked_folder_is_that_of_its_target():
    write({"inc/lag.h": LAG_0, "out/inc/lag.h": LAG_1, "out/release/.keep": ""})
    write({"k.c": "#include <lag.h>\n" + SMOOTH})
    Path("build").symlink_to("out/release")
    database("cc -I../inc", folder="build")
    for options in ({"build_dir": "."}, {"paths": "k.c", "include_dirs": ["build/../inc"]}):
        assert clean_rows(**options)["smooth#0"]["parallelism"] == "serial"


DECLARATIONS = """
#include <float.h>
#include <stddef.h>
#include <stdint.h>
enum small { A, B }; enum negative { C = -1 }; enum wide { D = 300 }; enum huge { E = 1LL << 40 };
struct mixed { char a; double b; short c; long d; void *e; long double f; long long g; };
struct bits { char a : 3; int b : 30; enum small c; };
struct inner { int b; }; struct outer { char a; struct inner; };
#pragma pack(4)
#pragma pack()
struct reset { char a; long long b; };
int *p, grid[3][4]; long l; unsigned u;
"""
EXPRESSIONS = r"""
sizeof(enum small); (enum negative)-1 < 0; sizeof(enum wide); sizeof(enum huge); sizeof A
sizeof(struct mixed); offsetof(struct mixed, g); sizeof(struct bits); sizeof(struct outer)
sizeof(struct reset); _Alignof(double); sizeof(long double); sizeof(__builtin_va_list); (char)200
(signed char)200; '\377'; sizeof L"ab"; sizeof(wchar_t); (wchar_t)-1 < 0; WCHAR_MAX; WCHAR_MIN
sizeof 1L; sizeof 1.0; sizeof 1.0L; sizeof(l + u); -1L < 1u; sizeof(p - p); sizeof &grid
sizeof(grid + 1); sizeof sizeof 0; sizeof(int64_t); sizeof(intptr_t); sizeof(intmax_t); PTRDIFF_MAX
SIZE_MAX >> 1; sizeof INT64_C(1); LDBL_MANT_DIG; FLT_EVAL_METHOD; sizeof __builtin_bswap64(1)
"""


@needs_x86
@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("gcc", "-funsigned-char -fshort-enums -fshort-wchar"),
        ("gcc", "-funsigned-char -fsigned-char -fshort-enums -fno-short-enums -fwrapv"),
        ("gcc", "-fpack-struct -fsingle-precision-constant"),
        ("gcc", "-fpack-struct=2 -mlong-double-64 -fms-extensions"),
        ("gcc", "-m32"),
        ("gcc", "-m32 -malign-double"),
        ("clang", "-fpack-struct -fshort-enums"),
        ("clang", "--target=aarch64-linux-gnu"),
        ("clang", "-target arm-none-eabi -mcpu=cortex-m4"),
    ],
)
def test_widths_and_layouts_are_the_compilers(monkeypatch, compiler, flags):
    monkeypatch.setenv("CC", compiler)
    expressions = EXPRESSIONS.strip().replace("\n", "; ").split("; ")
    # Freestanding, the compiler needs no C library for the target.
    assert_compiler_agrees(DECLARATIONS, expressions, [*flags.split(), "-ffreestanding"])


@needs_x86
def test_limits_follow_the_flags():
    expected = {"CHAR_MIN": 0, "CHAR_MAX": 255, "LONG_MAX": 2**31 - 1, "ULONG_MAX": 2**32 - 1}
    assert constants("#include <limits.h>", expected, flags=["-funsigned-char", "-m32"]) == expected


@needs_x86
def test_rows_of_a_32_bit_target():
    rows = built_with(
        "-m32",
        """#include <stddef.h>
        void fill(long *a, char **p) { for (int i = 0; i < 100; i++) a[i] = *p[0]; }
        void back(char *a) { for (int i = 1; i < 9; i++) a[i] = (a + i)[(size_t)-1]; }
        void fold(int *a) { for (unsigned long i = 0; i < 8; i++) a[i << 30 >> 30] = i; }""",
    )
    assert rows["fill#0"]["data_size"] == 400 + 4 + 1
    assert rows["fill#0"]["no_long_operations"] == 0
    assert rows["back#0"]["parallelism"] == rows["fold#0"]["parallelism"] == "serial"


@needs_x86
def test_a_library_type_on_another_target_is_a_guess():
    write({"k.c": "#include <sys/stat.h>\nstruct stat all[9];\n" + SMOOTH})
    database("cc -m32")
    rows, (warning,) = extracted(build_dir=".")
    assert "'-m32'" in warning and "'stat'" in rows["smooth#0"]["guesses"]


WRAPPING = """#include <stdlib.h>
void product(int *a) { for (int i = 0; i < 100000; i++) a[i * 65536 / 65536 + 32768] = i; }
void shift(int *a) { for (int i = 0; i < 8; i++) a[(i << 30 >> 30) + 2] = i; }
void sum(int *a) { for (int i = 0, k = 0; i < 8; i++, k += 1 << 30) a[k / (1 << 30) + 2] = i; }
void wide(int *a) { for (long i = 0; i < 8; i++) a[(i << 62 >> 62) + 2] = i; }
void negated(int *a) { int m = -2147483647 - 1; for (int i = 0; i < 8; i++) a[-m < 0 ? 0 : i] = i; }
void mag(int *a) { int m = -2147483647 - 1; for (int i = 0; i < 8; i++) a[abs(m) < 0 ? 0 : i] = i; }
void plain(int n, int *a) { for (int i = 0; i < n; i++) a[i] = i; }
"""


@pytest.mark.parametrize("flags", ["-fwrapv", "-fno-strict-overflow", "-fno-wrapv -fwrapv"])
def test_signed_arithmetic_wraps_on_request(flags):
    verdicts = {loop: row["parallelism"] for loop, row in built_with(flags, WRAPPING).items()}
    assert verdicts.pop("plain#0") == "parallel"
    assert set(verdicts.values()) == {"serial"}


def test_a_later_flag_undoes_wrapping():
    assert built_with("-fwrapv -fno-wrapv", WRAPPING)["product#0"]["parallelism"] == "parallel"


@pytest.mark.parametrize("flags", ["-ffreestanding", "-fno-builtin", "-fno-builtin-abs"])
def test_without_builtins_a_name_is_the_librarys_only_by_its_header(flags):
    loop = "void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = abs(a[i]); }"
    assert verdict(flags, "int abs(int);\n" + loop) == "unknown"
    assert verdict(flags, "#include <stdlib.h>\n" + loop) == "parallel"


def test_single_precision_constants_make_float_operations():
    source = "void f(int n, float *a) { for (int i = 0; i < n; i++) a[i] *= 0.1; }"
    (row,) = built_with("-fsingle-precision-constant", source).values()
    assert (row["no_float_operations"], row["no_double_operations"]) == (1, 0)


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("cc @gone.rsp", "'@gone.rsp'"),
        ("cc @open.rsp", "'@open.rsp'"),
        ("cc -fnew-meaning", "'-fnew-meaning'"),
        ("cc -funsigned-bitfields", "'-funsigned-bitfields'"),
        ("cc -fexec-charset=IBM1047", "'-fexec-charset=IBM1047'"),
        ("cc -mno-such-feature -O2", "'-mno-such-feature', which gcc"),
        ("cc --target=riscv32-unknown-elf", "'--target=riscv32-unknown-elf'"),
        ("ccache /opt/bin/riscv32-unknown-elf-gcc", "'--target=riscv32-unknown-elf'"),
        ("cc --sysroot=gone", "'--sysroot=gone'"),
        ("cc -std=c++17", "'-std=c++17'"),
        ("cc -x c++", "'-x c++'"),
        ("cl.exe /DLAG=1", "'cl'"),
        ("cc -Xclang -include-pch -Xclang all.pch", "'-include-pch all.pch'"),
        ("cc -Xclang -target-feature -Xclang +avx", "'-target-feature +avx'"),
    ],
)
def test_what_is_not_honoured_is_a_guess(command, named):
    write({"k.c": SMOOTH, "open.rsp": '-D "LAG'})
    database(command)
    rows, (warning,) = extracted(build_dir=".")
    assert warning.startswith("k.c:1:1: ") and named in warning
    assert named in rows["smooth#0"]["guesses"]
    with pytest.raises(SourceError, match="--strict"):
        extracted(build_dir=".", strict=True)


def test_a_target_that_we_cannot_follow_is_a_guess(monkeypatch):
    monkeypatch.setenv("CC", "clang")
    (guess,) = unit_of("", flags=["--target=x86_64-w64-mingw32", "-O2"]).guesses
    assert "'--target=x86_64-w64-mingw32' in a `long`" in guess.message


def test_a_refused_flag_leaves_the_others_in_force():
    write({"k.c": lag_if("__OPTIMIZE__")})
    database("cc -mno-such-feature -O2")
    assert extracted(build_dir=".")[0]["smooth#0"]["parallelism"] == "serial"


def test_a_message_does_not_grow_with_the_flags():
    (doubt,) = preprocessing_flags([f"-f{n}" + "x" * 9000 for n in range(500)], ".").doubts
    assert len(doubt) < 1500


def logging_compiler(monkeypatch):
    write({"own-cc": f'#!/bin/sh\necho "$@" >> {shlex.quote(os.path.abspath("log"))}\ngcc "$@"\n'})
    Path("own-cc").chmod(0o755)
    monkeypatch.setenv("CC", os.path.abspath("own-cc"))


def test_no_flag_that_loads_or_writes_a_file_is_passed_on(monkeypatch):
    logging_compiler(monkeypatch)
    flags = """-fplugin=X.so -Xclang -load -Xclang X.so -Wp,-MD,X -MF X -o X --output=X -B X
        -specs=X --config X -fpass-plugin=X -module-dependency-dir X -mllvm -X -save-temps=X
        -fsanitize-ignorelist=X -fprofile-use=X -Xpreprocessor -fplugin=X -ivfsoverlay X
        -Wl,-plugin,X -fdump-tree-all=X -mfeature=/X --target=../X -O2"""
    write({"k.c": SMOOTH})
    database(f"X {flags}")
    extracted(build_dir=".")
    passed = Path("log").read_text().replace("-Xpreprocessor", "").split()
    assert "-O2" in passed and not [word for word in passed if word.endswith(("X", "X.so"))]
    assert list(read_code_generation_flags(Path()).values()) == [("-O2",)]


def test_the_compiler_is_asked_once_for_a_set_of_flags_and_never_without(monkeypatch):
    logging_compiler(monkeypatch)
    for flags, runs in (([], 3), (["-O2", "-fshort-enums"], 4)):
        write({"log": ""})
        for _ in range(3):
            unit_of(SMOOTH, flags=["-g", "-Wall", *flags])
        assert len(Path("log").read_text().splitlines()) == runs


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_an_ordinary_cmake_build_gives_no_warning(compiler):
    project = """
        cmake_minimum_required(VERSION 3.20)
        project(demo C)
        add_compile_options(-Wall -Wextra -Werror -pedantic -pipe -pthread -ffunction-sections
            -fno-strict-aliasing -fstack-protector-strong -funroll-loops -flto -march=native)
        foreach(kind STATIC SHARED)
            add_library(${kind}_k ${kind} k.c)
            target_precompile_headers(${kind}_k PRIVATE lag.h)
        endforeach()
    """
    exported = '#ifdef SHARED_k_EXPORTS\n__attribute__((visibility("default")))\n#endif\n'
    write({"CMakeLists.txt": project, "lag.h": LAG_1, "k.c": exported + SMOOTH})
    options = {
        **{"C_COMPILER": compiler, "C_COMPILER_WORKS": "ON", "C_ABI_COMPILED": "ON"},
        **{"BUILD_TYPE": "RelWithDebInfo", "EXPORT_COMPILE_COMMANDS": "ON"},
        **{"C_VISIBILITY_PRESET": "hidden", "COLOR_DIAGNOSTICS": "ON"},
    }
    beside_python = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    command = [shutil.which("cmake", path=beside_python), "-S.", "-Bbuild"]
    command += [f"-DCMAKE_{name}={value}" for name, value in options.items()]
    subprocess.run(command, check=True, capture_output=True)
    assert clean_rows(build_dir="build")["smooth#0"]["parallelism"] == "serial"


@pytest.mark.parametrize("second", ["-DLAG=1", "-fshort-enums"])
def test_a_file_that_means_something_else_in_a_later_entry(second):
    write({"k.c": SMOOTH})
    database("cc", "cc -DUNUSED", f"cc {second}")
    rows, (warning,) = extracted(build_dir=".")
    assert f"'{second}'" in warning and second in rows["smooth#0"]["guesses"]
    assert rows["smooth#0"]["parallelism"] == "parallel"


def test_the_cache_tells_flags_apart_that_give_the_same_text():
    write({"k.c": "enum e { A } a[9];\nvoid f(void) { for (int i = 0; i < 9; i++) a[i] = A; }"})
    found = []
    for commands in (["cc"], ["cc -fshort-enums"], ["cc -fnew"], ["cc", "cc -Da=b"], ["cc"]):
        database(*commands)
        result = invoke("extract", "-p", ".", "-j1", "--format", "jsonl")
        found.append((json.loads(result.stdout)["data_size"], "k.c:1:1" in result.stderr))
    assert [(int(size), warned) for size, warned in found] == [
        *((36, False), (9, False), (36, True), (36, True), (36, False))
    ]


def test_a_projects_system_folder_comes_before_our_headers():
    write({"vendor/regex.h": LAG_1, "vendor/math.h": "#include_next <math.h>\n"})
    source = "#include <regex.h>\n#include <math.h>\ndouble x = M_PI;\n" + SMOOTH
    assert verdict("-isystem vendor", source) == "serial"
    assert verdict("-idirafter vendor", source) == "parallel"


def test_a_c_library_is_known_by_what_its_folder_holds():
    standard = dict.fromkeys(["stdio.h", "stdlib.h", "string.h", "setjmp.h"], LAG_1)
    write({f"{folder}/{name}": text for folder in "ab" for name, text in standard.items()})
    write({"b/features.h": "", "b/library.h": ""})
    assert verdict("-Ia", "#include <stdio.h>\n" + SMOOTH) == "serial"
    source = "#include <stdio.h>\n#include <library.h>\n" + SMOOTH
    assert verdict("-Ib", source) == verdict("-isystem b", source) == "parallel"
    assert verdict("-nostdinc -isystem b", source) == "serial"


@needs_glibc
def test_the_systems_folder_adds_the_headers_that_we_lack():
    Path("mirror").mkdir()
    for entry in Path("/usr/include").iterdir():
        Path("mirror", entry.name).symlink_to(entry)
    headers = ["math.h", "stdio.h", "elf.h", "spawn.h", "sys/epoll.h", "sys/random.h", "time.h"]
    source = "".join(f"#include <{header}>\n" for header in headers)
    source += "void f(double *a) { for (int i = 0; i < EI_NIDENT; i++) a[i] = sqrt(a[i]); }"
    for folder in ("/usr/include", "mirror"):
        (row,) = clean_rows(source, include_dirs=[folder]).values()
        assert (row["no_iterations"], row["parallelism"]) == (16, "parallel")


PROGRAM = """#include <stddef.h>
int a[400];
enum colour { RED, GREEN } pixels[100];
struct pair { char tag; int value; } pairs[10];
wchar_t text[10];
void move(void) { char from = (char)199; for (int i = 60; i < 99; i++) a[i + 200] = a[i + from]; }
void paint(void) { for (int i = 0; i < 100; i++) pixels[i] = GREEN; }
void bytes(void) { for (int i = 0; i < sizeof pixels; i++) a[i] = 0; }
void fold(void) { for (int i = 0; i < 8; i++) a[i * (1 << 30) / (1 << 30) + 2] = i; }
void copy(void) { for (int i = 0; i < 9; i++) pairs[i] = pairs[9], text[i] = 0; }
int main(void) { move(), paint(), bytes(), fold(), copy(); }
"""
MEANINGS = "-funsigned-char -fshort-enums -fwrapv -fshort-wchar -fpack-struct"


@pytest.mark.parametrize(
    ("compiler", "arguments"), [("gcc", ["--cflags", MEANINGS]), ("clang", ["-p", "."])]
)
def test_verify_agrees_with_a_run_under_the_flags(monkeypatch, compiler, arguments):
    monkeypatch.setenv("CC", compiler)
    write({"k.c": PROGRAM})
    database(f"cc {MEANINGS}")
    result = invoke("verify", "k.c", "--format", "json", *arguments)
    loops = json.loads(result.stdout)["loops"]
    assert result.exit_code == 0 and [loop["status"] for loop in loops] == ["verified"] * 5


def test_verify_refutes_rows_that_were_made_without_the_flags():
    write({"k.c": PROGRAM})
    database(f"cc {MEANINGS} -fopenmp=libomp")
    invoke("extract", "k.c", "-j1", "-o", "plain.csv")
    result = invoke("verify", "k.c", "-p", ".", "--features", "plain.csv", "--format", "json")
    loops = json.loads(result.stdout)["loops"]
    assert result.exit_code == 1 and [loop["status"] for loop in loops] == ["mismatch"] * 5
