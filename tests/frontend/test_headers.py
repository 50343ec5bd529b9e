"""Our C library headers against the system's own.

The names come from scanning our headers, so a new declaration is covered without an edit here.
"""

import platform
import re
import subprocess
from functools import cache

import pytest
from support import ROOT

FOLDER = ROOT / "fake_libc_include"
FILES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.h"))
# Macros generate most of these, so test_simd_headers.py checks them in ways of its own.
SIMD = re.compile(r"\w+intrin\.h|arm_neon\.h|_shared/(simd|avx|neon)\w*\.h")
HEADERS = [file for file in FILES if not file.startswith("_shared/") and not SIMD.fullmatch(file)]
OURS = ("-nostdinc", "-isystem", str(FOLDER))
MODES = {"default": ("-std=gnu17",), "everything": ("-std=gnu2x", "-D_GNU_SOURCE")}

# C23 additions that glibc 2.36 or gcc 12 lacks.
TOO_NEW_HEADERS = {"stdbit.h", "stdckdint.h"}
TOO_NEW = re.compile(
    r"(a?(cos|sin|tan)pi|atan2pi|exp(2|10)m1|log(2|10)?p1|rsqrt|powr|pown|rootn|compoundn)[fl]?"
    r"|free_(aligned_)?sized|memalignment|memset_explicit|nullptr_t|unreachable"
)
# Facts about one release of glibc, or which it finds out at run time.
VARYING = re.compile(r"__GLIBC_MINOR__|_POSIX\w+|PTHREAD_STACK_MIN|(MIN)?SIGSTKSZ|SOMAXCONN")
# C23 makes these keywords, and the system's headers then drop the macros.
KEYWORDS = {"alignas", "alignof", "bool", "true", "false", "static_assert", "thread_local"}
# Under _GNU_SOURCE glibc turns their first parameter from int into an enum.
ENUM_TAKING = re.compile(r"[gs]et(rlimit|priority|itimer)")

PROTOTYPE = re.compile(r"^(?!typedef)\w[\w ]*[ *](\w+)\(.*\);$", re.M)
OBJECT = re.compile(r"^extern .*?(\w+)(?:\[\d+\])?;$", re.M)
TYPEDEF = re.compile(r"^typedef [^(\n]*?(?:\(\*)?(\w+)(?:\)\(.*\)|\[\d+\])?;$", re.M)
DEFINITION = re.compile(
    r"^(?:typedef )?(struct|union|enum) (\w+ )?\{\n(.*?)^\} ?(\w*)", re.M | re.S
)
MEMBER = re.compile(r"^ +\w[^(\n]*?(?:\(\*)?(\w+)(?:\)\(.*\)|\[\d+\])?;$", re.M)
ENUMERATOR = re.compile(r"^ +(\w+) = ", re.M)
MACRO = re.compile(r"^#define (\w+)(\(.*?\))? ?(.*)$", re.M)

PROBE = r"""
#define KIND(e) _Generic((e), _Bool: "bool", char: "char", signed char: "schar", \
    unsigned char: "uchar", short: "short", unsigned short: "ushort", int: "int", \
    unsigned: "uint", long: "long", unsigned long: "ulong", long long: "llong", \
    unsigned long long: "ullong", float: "float", double: "double", long double: "ldouble", \
    float _Complex: "cfloat", default: "other")
#define TYPE(t) printf(#t ": %zu %zu %s\n", sizeof(t), _Alignof(t), KIND(*(t *)0))
#define MEMBER(t, m) printf(#t "." #m ": %zu %zu %s\n", offsetof(t, m), \
    sizeof ((t *)0)->m, KIND(((t *)0)->m))
#define NUMBER(n) printf(#n ": %La %La %s\n", (long double)__real__(n), \
    (long double)__imag__(n), KIND(n))
#define POINTER(p) printf(#p ": %p\n", (void *)(p))
#define STRING(s) printf(#s ": %s\n", s)
"""


def cc(source, *flags):
    run = subprocess.run(["cc", *flags, "-xc", "-"], input=source, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def including(headers):
    return "".join(f"#include <{header}>\n" for header in headers)


@cache
def predefined(*flags):
    return set(cc("", "-E", "-dM", *flags).splitlines())


needs_glibc = pytest.mark.skipif(
    (platform.system(), platform.machine(), platform.libc_ver()[0]) != ("Linux", "x86_64", "glibc")
    or "#define __clang__ 1" in predefined(),
    reason="our headers describe x86-64 Linux with glibc, and gcc's omp.h and float.h",
)


def preprocessed(source, *flags):
    """The declarations and macro definitions that the source brings in."""
    lines = cc(source, "-E", "-P", "-dD", *flags).splitlines()
    return "\n".join(line for line in lines if line.strip() and line not in predefined(*flags))


def is_comparable(name):
    return not name.startswith("__") and not TOO_NEW.fullmatch(name) and name not in KEYWORDS


def declared_names(text):
    names = {match[1] for match in MACRO.finditer(text)}
    for pattern in (PROTOTYPE, OBJECT, TYPEDEF, ENUMERATOR):
        names.update(pattern.findall(text))
    for _, tag, _, alias in DEFINITION.findall(text):
        names.add(alias or tag.strip())
    return names - {""}


def leaked_names(source, flags):
    ours = declared_names(preprocessed(source, *flags, *OURS))
    theirs = set(re.findall(r"\w+", cc(source, "-E", "-P", "-dD", *flags)))
    return set(filter(is_comparable, ours - theirs))


@pytest.fixture(scope="module", params=MODES.values(), ids=MODES)
def library(request):
    """One mode's flags, a source that includes every header, and what ours make of it."""
    # The macros of tgmath.h would hide the prototypes.
    source = including(sorted(set(HEADERS) - TOO_NEW_HEADERS - {"tgmath.h"}))
    return request.param, source, preprocessed(source, *request.param, *OURS)


def type_probes(text):
    # DIR is incomplete everywhere.
    names = [name for name in TYPEDEF.findall(text) if name != "DIR"]
    yield from (f"TYPE({name})" for name in names if is_comparable(name))
    for keyword, tag, body, alias in DEFINITION.findall(text):
        if (alias or tag) and is_comparable(alias or tag):
            name = alias or f"{keyword} {tag.strip()}"
            yield f"TYPE({name})"
            yield from (f"MEMBER({name}, {m})" for m in MEMBER.findall(body) if is_comparable(m))


def constant_probes(text):
    yield from (f"NUMBER({name})" for name in ENUMERATOR.findall(text) if is_comparable(name))
    for name, parameters, body in MACRO.findall(text):
        if parameters or not is_comparable(name) or VARYING.fullmatch(name):
            continue
        if body.startswith('"'):
            yield f"STRING({name})"
        elif re.fullmatch(r"\(\(.+\)-?\d\)", body):
            yield f"POINTER({name})"
        elif re.match(r"[(\d]|__builtin_|_Complex_I", body):
            yield f"NUMBER({name})"


@needs_glibc
def test_types_and_constants_match_the_system(library, tmp_path):
    flags, source, text = library
    probes = [*type_probes(text), *constant_probes(text)]
    assert {"TYPE(size_t)", "MEMBER(struct tm, tm_sec)", "NUMBER(INT_MIN)"} <= set(probes)
    program = source + PROBE + "int main(void) {\n" + ";\n".join(probes) + ";\n}\n"

    def facts(*headers):
        cc(program, *flags, *headers, "-w", "-o", tmp_path / "probe")
        output = subprocess.check_output([tmp_path / "probe"], text=True)
        return dict(line.split(": ") for line in output.splitlines())

    ours, theirs = facts(*OURS), facts()
    assert {name: (ours[name], theirs[name]) for name in ours if ours[name] != theirs[name]} == {}


@needs_glibc
def test_declarations_match_the_system(library):
    flags, source, text = library
    assert leaked_names(source, flags) == set()
    for match in [*PROTOTYPE.finditer(text), *OBJECT.finditer(text)]:
        if not ("-D_GNU_SOURCE" in flags and ENUM_TAKING.fullmatch(match[1])):
            source += f"#undef {match[1]}\n{match[0]}\n"
    assert "double sin(double);" in source
    cc(source, *flags, "-fsyntax-only")


@needs_glibc
@pytest.mark.parametrize("header", sorted(set(HEADERS) - TOO_NEW_HEADERS))
def test_header_declares_nothing_that_the_system_header_does_not(header):
    assert leaked_names(including([header]), MODES["default"]) == set()


@pytest.mark.parametrize("header", HEADERS)
def test_header_compiles_alone_and_twice(header):
    cc(including([header, header]), *MODES["everything"], *OURS, "-fsyntax-only")


@pytest.mark.parametrize("standard", ["c89", "c99", "c11", "gnu17", "c2x"])
def test_headers_compile_together(standard):
    cc(including(HEADERS), f"-std={standard}", *OURS, "-fsyntax-only")


@needs_glibc
@pytest.mark.parametrize("header", ["sys/queue.h", "sys/syscall.h", "openacc.h"])
def test_header_lacks_none_of_the_systems_names(header):
    own = r"\b(?:[A-Z]*(?:LIST|Q)_[A-Z_]+|SYS_\w+|acc_\w+)\b"
    ours, theirs = (
        set(re.findall(own, preprocessed(including([header]), *flags))) for flags in (OURS, ())
    )
    assert ours == theirs != set()


@needs_glibc
@pytest.mark.parametrize("header", sorted(set(HEADERS) - TOO_NEW_HEADERS))
def test_header_answers_the_usual_tests_of_a_platform_as_the_systems_does(header):
    names = "__GLIBC__ __WORDSIZE __BYTE_ORDER __BIG_ENDIAN _POSIX_C_SOURCE _DEFAULT_SOURCE"
    source = f"{including([header])}answers {names}"
    ours, theirs = (cc(source, "-E", "-P", *flags).split("answers")[-1] for flags in (OURS, ()))
    assert ours == theirs


@needs_glibc
def test_the_queue_macros_build_the_same_lists_as_the_systems(tmp_path):
    source = (ROOT / "tests" / "programs" / "queues.c").read_text()

    def output(*headers):
        cc(source, *headers, "-o", tmp_path / "queues")
        return subprocess.check_output([tmp_path / "queues"], text=True)

    assert output(*OURS) == output()
    assert output().startswith("SLIST 1 1: 0 2 3 (0 1)\n")


def test_stddef_does_not_declare_printf():
    assert "printf" in declared_names(preprocessed(including(["stdio.h"]), *OURS))
    assert "printf" not in declared_names(preprocessed(including(["stddef.h"]), *OURS))


def test_assert_follows_ndebug_at_each_inclusion():
    source = "#include <assert.h>\nassert(a)\n#define NDEBUG\n#include <assert.h>\nassert(b)\n"
    output = "".join(cc(source, "-E", "-P", *OURS).split())
    assert '__assert_fail("a",' in output
    assert output.endswith("((void)0)")


def test_tgmath_picks_the_function_by_type():
    calls = {
        "sqrt(1)": "double",
        "sqrt(1.0F)": "float",
        "pow(1.0F, 2)": "double",
        "fmax(1.0F, 1.0L)": "long double",
        "exp(I)": "float _Complex",
        "fabs(I)": "float",
        "ldexp(1.0F, 2)": "float",
    }
    source = including(["tgmath.h"])
    for call, result in calls.items():
        source += f'_Static_assert(_Generic({call}, {result}: 1), "");\n'
    cc(source, *OURS, "-fsyntax-only")


def test_headers_keep_the_shape_that_the_front_end_relies_on():
    for file in FILES:
        text = re.sub(r"/\*.*?\*/|\\\n", "", (FOLDER / file).read_text(), flags=re.S)
        assert re.match(r"#ifndef (\w+)\n#define \1\n", text), file
        # A loop in a macro is reported as one of the user's, which is right only for a list's.
        has_loop = re.search(r"\b(for|while(?! \(0\)))\b", text)
        assert not has_loop or file == "sys/queue.h", file
        assert not re.search(r"\b(goto|inline|__restrict)\b", text), file
        assert not re.search(r"__(SIZEOF_\w+|\w+_(TYPE|MAX|MIN|WIDTH))__", text), file
        for line in [] if SIMD.fullmatch(file) else text.splitlines():
            if re.match(r"\w.*\(", line):
                assert PROTOTYPE.match(line) or TYPEDEF.match(line), file


def test_no_header_repeats_itself():
    # Compilers accept a repeated definition in silence, but every run would pay to read it.
    for file in FILES:
        lines = re.findall(r"^(?:#define |\w).*", (FOLDER / file).read_text(), re.M)
        lines = [line for line in lines if not line.endswith("{")]
        assert len(lines) == len(set(lines)), file
