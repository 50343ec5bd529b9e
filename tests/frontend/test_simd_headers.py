"""Our SIMD headers against gcc's for x86 and clang's for AArch64, and against a run.

The names come from scanning our headers, so a new intrinsic is covered without an edit here.
"""

import re
import shutil
import subprocess
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from test_headers import FILES, OURS, cc, including, needs_glibc
from verify_support import verified

from loopfeat.analysis.shape.operations import count_operations
from loopfeat.frontend.reader import read_unit, source_from_bytes
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import repeated
from loopfeat.settings import CompileFlags

X86_HEADERS = [file for file in FILES if file.endswith("intrin.h")]
# Without optimisation, gcc's intrinsics that take a constant are macros, and have no signature.
X86 = ("-O1", "-march=icelake-server")
ARM = ("--target=aarch64-linux-gnu", "-march=armv8.2-a+fp16+dotprod+crypto", "-ffreestanding")
DECLARATION = re.compile(r"(__attribute__\(\(__const__\)\) )?(\w[\w ]*?) (\w+) ?\(([\w ,*]*)\);")
MACRO = re.compile(r"^#define (\w+)(\(.*?\))? (.*)$", re.M)
CPU = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""

needs_clang = pytest.mark.skipif(not shutil.which("clang"), reason="it has NEON's real header")


@cache
def ours(header, *flags):
    return cc(including([header]), "-E", "-P", *flags, *OURS)


def declarations(header):
    """Each function's result and parameters, and whether it is declared `const`."""
    text = ours(header).replace(ours("stdlib.h"), "")
    return {
        name: (result, [part.strip() for part in parameters.split(",")], bool(is_const))
        for is_const, result, name, parameters in DECLARATION.findall(text)
        if not name.startswith("__lf") and not result.startswith("typedef")
    }


def macros(header, pattern):
    return [name for name, _, _ in MACRO.findall(ours(header, "-dM")) if re.match(pattern, name)]


@cache
def gcc_prototypes():
    with tempfile.NamedTemporaryFile("r") as listing:
        cc(including(["x86intrin.h"]), *X86, "-fsyntax-only", "-aux-info", listing.name)
        found = re.findall(r"\*/ (?:extern|static) (.*?) ?(\w+) \((.*?)\);", listing.read())
    return {
        name: (result, [re.sub(r"\w+$", "", part).strip() for part in parameters.split(",")])
        for result, name, parameters in found
    }


def clang_for_arm(source):
    command = ["clang", *ARM, "-flax-vector-conversions=none", "-fsyntax-only", "-xc", "-"]
    run = subprocess.run(command, input=source, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def same_type(name, one, other):
    return f'_Static_assert(__builtin_types_compatible_p({one}, {other}), "{name}");\n'


def signature_checks(header):
    """Of a macro, only the result can be asked for, and that it takes such arguments."""
    checks = ""
    for name, (result, parameters, _) in declarations(header).items():
        constant = "1" if "_n_" in name else "0"
        arguments = [constant if p == "int" else f"*({p} *)0" for p in parameters if p != "void"]
        call = f"{name}({', '.join(arguments)})"
        checks += f"#ifdef {name}\n{same_type(name, f'__typeof__({call})', result)}#else\n"
        checks += same_type(name, f"__typeof__({name})", f"{result}({', '.join(parameters)})")
        checks += "#endif\n"
    return f"#include <{header}>\nvoid check(void) {{\n{checks}}}\n"


def size_checks(header, pattern):
    """Our size of each type, as loopfeat lays it out, for a real header to confirm."""
    names = sorted(set(re.findall(pattern, ours(header))))
    source = including([header]) + "".join(f"int size_{n} = sizeof({n});\n" for n in names)
    sizes = {v.name.removeprefix("size_"): v.initialiser.value for v in unit_of(source).statics}
    assert list(sizes) == names
    return "".join(f'_Static_assert(sizeof({n}) == {size}, "{n}");\n' for n, size in sizes.items())


def unit_of(source):
    unit = read_unit(source_from_bytes("simd.c", source.encode()), CompileFlags())
    assert not unit.guesses
    return unit


def accesses_of(header, functions):
    """For loops that hold nothing but intrinsics: their loads, stores, bits and calls."""
    found = {}
    for function in unit_of(including([header]) + functions).functions:
        for loop in function.loops:
            counts = count_operations(loop, lambda _: True)
            assert (counts.statements, counts.by_class.total()) == (1, 0), function.name
            assert (counts.conversions, counts.branches) == (0, 0), function.name
            uses = Counter(n.variable for n in repeated(loop) if isinstance(n, ir.Named))
            assert {uses[parameter] for parameter in function.parameters} == {1}, function.name
            found[function.name[4:]] = counts.loads, counts.stores, counts.bits, counts.calls
    return found


@needs_glibc
def test_x86_signatures_sizes_and_constants_are_gccs():
    assert len(declarations("x86intrin.h")) > 2000
    source = signature_checks("x86intrin.h") + size_checks("x86intrin.h", r"__m(?:mask)?\d+\w*")
    text = ours("x86intrin.h", "-dD")
    constants = re.findall(r"(\b_(?:MM|CMP|SIDD)_\w+)(?: =)? (\d\w*)", text)
    assert {("_CMP_LT_OQ", "17"), ("_MM_HINT_T0", "3")} <= set(constants)
    source += "".join(f'_Static_assert({name} == {n}, "{name}");\n' for name, n in constants)
    cc(source, *X86, "-fsyntax-only")


@needs_clang
def test_neon_signatures_and_sizes_are_clangs():
    assert len(declarations("arm_neon.h")) > 2000
    sizes = size_checks("arm_neon.h", r"\b(?:u?int|float|poly)\d+(?:x\d+)+_t|\bfloat\d+_t")
    clang_for_arm(signature_checks("arm_neon.h") + sizes)


@pytest.mark.parametrize("header", ["x86intrin.h", "arm_neon.h"])
def test_only_what_takes_no_pointer_and_gives_a_value_is_pure(header):
    for name, (result, parameters, is_const) in declarations(header).items():
        has_effect = result == "void" or any("*" in parameter for parameter in parameters)
        reads_state = re.search("csr|_GET_|rdtsc|getbv", name) is not None
        assert is_const == (not has_effect and not reads_state), name


@needs_glibc
@pytest.mark.parametrize(
    "header", [h for h in X86_HEADERS if h not in ("immintrin.h", "x86intrin.h")]
)
def test_a_small_x86_header_leaves_later_names_free(header):
    """Code for an old processor defines `_mm_mullo_epi32` and the like by itself."""
    theirs = set(re.findall(r"\w+", cc(including([header]), "-E", "-P", "-dD")))
    assert {*declarations(header), *macros(header, "_mm|_MM")} <= theirs


@cache
def x86_accesses():
    """Each load and store is called with the parameters that gcc declares for it."""
    functions = ""
    for name in macros("x86intrin.h", r"_mm(?!_(malloc|free|prefetch)$)"):
        _, parameters = gcc_prototypes()[name]
        if re.search("gather|scatter", name):
            parameters, scale = parameters[:-1], ", 8"
        else:
            scale = ""
        declared = ", ".join(f"{p.replace('_u ', ' ')} a{n}" for n, p in enumerate(parameters))
        arguments = ", ".join(f"a{n}" for n in range(len(parameters)))
        functions += f"void use_{name}({declared}) {{ for (;;) {name}({arguments}{scale}); }}\n"
    return accesses_of("x86intrin.h", functions)


def is_avx512(name):
    return re.match(r"_mm512|.*_maskz?_(load|store)|.*(load|store)u_epi", name)


@needs_glibc
def test_each_x86_access_is_one_load_or_store():
    for name, (loads, stores, _, calls) in x86_accesses().items():
        places = 2 if "u2_" in name else 1
        is_store = gcc_prototypes()[name][0] == "void"
        assert (loads, stores) == ((0, places) if is_store else (places, 0)), name
        assert calls == bool(re.search("mask|gather|scatter|r_p|store1|store_p.1", name)), name


@needs_glibc
def test_avx512_accesses_are_as_wide_as_their_vectors():
    found = {name: bits for name, (*_, bits, _) in x86_accesses().items() if is_avx512(name)}
    assert len(found) > 100
    for name, bits in found.items():
        result, parameters = gcc_prototypes()[name]
        vectors = re.findall(r"__m(\d+)", " ".join([*parameters, result]))
        assert bits == int(vectors[-1]), name


WIDTH_PROBE = r"""
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>
_Alignas(64) unsigned char memory[128], ones[64];
_Alignas(64) int indices32[8] = {0, 1, 2, 3, 4, 5, 6, 7};
_Alignas(64) long long indices64[4] = {0, 1, 2, 3};
/* A byte is touched if a store changes it, or if a load's result changes with it. */
void measure(const char *name, void (*access)(void *), int is_store) {
    _Alignas(64) unsigned char plain[64] = {0}, changed[64] = {0};
    int bytes = 0;
    memset(ones, 255, sizeof ones);
    memset(memory, 0, sizeof memory);
    access(plain);
    for (int i = 0; i < 128; i++) {
        if (!is_store) memory[i] = 1, access(changed), memory[i] = 0;
        bytes += is_store ? memory[i] != 0 : memcmp(plain, changed, sizeof plain) != 0;
    }
    printf("%s %d\n", name, 8 * bytes);
}
"""


def probe_of(name):
    """Masks select every lane, and indices and the two halves' addresses all differ."""
    result, parameters = gcc_prototypes()[name]
    arguments = [
        f"(void *)(memory + {32 * n * ('u2_' in name)})" if "*" in p else f"*({p} *)ones"
        for n, p in enumerate(parameters)
    ]
    if gather := re.search(r"i(\d+)gather", name):
        at = next(n for n, p in enumerate(parameters) if "*" in p) + 1
        arguments[at], arguments[-1] = f"*({parameters[at]} *)indices{gather[1]}", "8"
    kept = "" if result == "void" else f"*({result} *)out = "
    return f"void use_{name}(void *out) {{ {kept}{name}({', '.join(arguments)}); }}\n"


@needs_glibc
@pytest.mark.skipif(" avx2 " not in CPU, reason="it runs the instructions")
def test_x86_accesses_are_as_wide_as_in_a_run(tmp_path):
    found = {name: counts for name, counts in x86_accesses().items() if not is_avx512(name)}
    assert len(found) > 100
    calls = "".join(f'measure("{name}", use_{name}, {c[1]});\n' for name, c in found.items())
    program = WIDTH_PROBE + "".join(map(probe_of, found)) + f"int main(void) {{\n{calls}}}\n"
    cc(program, "-mavx2", "-w", "-o", tmp_path / "widths")
    output = subprocess.check_output([tmp_path / "widths"], text=True)
    touched = {name: int(bits) for name, bits in map(str.split, output.splitlines())}
    assert {name: counts[2] for name, counts in found.items()} == touched


@needs_clang
def test_neon_accesses_are_as_wide_as_clangs_types():
    """Each load feeds the store of its name. A lane or dup form takes one element a vector."""
    loads = macros("arm_neon.h", r"vld\d")
    stores = {load: load.replace("vld", "vst").replace("dup", "lane") for load in loads}
    assert set(stores.values()) == set(macros("arm_neon.h", r"vst\d"))
    functions, widths = "", {}
    for load, store in stores.items():
        count, is_wide, kind, bits = re.match(r"vld(\d)(q?)\w*?_([suf])(\d+)", load).groups()
        element = {"s": "int", "u": "uint", "f": "float"}[kind] + bits
        vector = f"{element}x{(128 if is_wide else 64) // int(bits)}x{count}_t"
        vector = vector.replace("x1_t", "_t")
        into, more = (f", {vector} v", ", v, 0") if "lane" in load else ("", "")
        lane = ", 0" if "lane" in store else ""
        functions += f"void use_{load}({element}_t *p, const {element}_t *q{into}) "
        functions += f"{{ for (;;) {store}(p, {load}(q{more}){lane}); }}\n"
        whole = f"sizeof({load}(({element}_t *)0))"
        widths[load] = f"{count} * sizeof({element}_t)" if lane else whole
    found, checks = accesses_of("arm_neon.h", functions), ""
    assert len(found) == len(loads) > 100
    for name, (loaded, stored, bits, calls) in found.items():
        assert (loaded, stored, calls) == (1, 1, 0), name
        checks += f'_Static_assert({bits} == 2 * 8 * {widths[name]}, "{name}");\n'
    clang_for_arm(f"#include <arm_neon.h>\n{functions}void check(void) {{\n{checks}}}\n")


@pytest.mark.parametrize("flags", [("-std=c89",), ("-include", "iso646.h", "-Du8=x", "-Dmin=x")])
@pytest.mark.parametrize("header", ["x86intrin.h", "arm_neon.h"])
def test_the_dialect_and_a_programs_macros_change_no_name(header, flags):
    def pure_names(text):
        return [name for is_const, _, name, _ in DECLARATION.findall(text) if is_const]

    assert pure_names(ours(header, *flags)) == pure_names(ours(header))


@pytest.mark.parametrize("header", ["x86intrin.h", "arm_neon.h"])
def test_unused_intrinsics_are_not_parsed(header):
    (function,) = unit_of(including([header]) + "void f(void) {}").functions[-1:]
    words = {token.value for token in function.span.source.tokens}
    assert words.isdisjoint(
        name for name, (*_, is_const) in declarations(header).items() if is_const
    )


@needs_glibc
def test_verify_does_not_take_an_unseen_intrinsic_for_a_mismatch(tmp_path):
    (tmp_path / "p.c").write_text("""#include <xmmintrin.h>
        float a[64], b[64];
        void copy(float *to, const float *from) { _mm_storeu_ps(to, _mm_loadu_ps(from)); }
        int main(void) { for (int i = 0; i < 64; i += 4) copy(a + i, b + i); }
    """)
    status, loops = verified(tmp_path / "p.c")
    assert status == 0
    assert "_mm_" in loops["main#0"]["not_checked"]["data_size"]
