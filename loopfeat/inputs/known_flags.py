"""What is known of the flags of gcc and clang. A flag that is not here is distrusted."""

import re

from loopfeat.settings import FILE_FLAGS, FOLDER_FLAGS, MACRO_FLAGS

# The value is joined to the flag, or is the next word. No name starts with a later one.
WITH_VALUE = (
    *("-iwithprefixbefore", "-iwithprefix", "-iwithsysroot", "-iprefix", "-isysroot"),
    *("-isystem-after", "-include-pch", *FOLDER_FLAGS, *FILE_FLAGS, *MACRO_FLAGS),
    *("-MF", "-MT", "-MQ", "-MJ", "-x", "-B", "-L", "-l"),
)
HARMLESS_WITH_VALUE = (
    *("-o", "-MF", "-MT", "-MQ", "-MJ", "-dependency-file", "-dumpdir", "-dumpbase", "-aux-info"),
    *("-dumpbase-ext", "--serialize-diagnostics", "-index-store-path", "-mllvm", "--param"),
    *("-L", "-l", "-T", "-u", "-z", "-e", "-framework", "-rpath", "-gcc-toolchain"),
    *("--gcc-toolchain", "-Xlinker", "-Xassembler", "-Xanalyzer"),
)
# The value is the next word, and must not be read as a flag.
WITH_NEXT_WORD = (
    *HARMLESS_WITH_VALUE,
    *("-target", "-arch", "-wrapper", "-specs", "--config", "-load", "-plugin", "-add-plugin"),
    *("-target-feature", "-target-cpu", "-triple", "-ivfsoverlay", "-imultilib", "-imultiarch"),
    *("-resource-dir", "-iframework", "-F", "-A", "-module-dependency-dir", "-mthread-model"),
    *("-meabi", "-main-file-name", "-mlink-bitcode-file", "-mlink-builtin-bitcode"),
)
# Their value is a flag for a later stage of the compiler.
HANDING_ON = ("-Xclang", "-Xpreprocessor")

# The value follows `=`, or is the next word.
LONG_WITH_VALUE = {
    "--include-directory": "-I",
    "--include-directory-after": "-idirafter",
    "--include-prefix": "-iprefix",
    "--include-with-prefix": "-iwithprefix",
    "--include-with-prefix-after": "-iwithprefix",
    "--include-with-prefix-before": "-iwithprefixbefore",
    "--include": "-include",
    "--imacros": "-imacros",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--sysroot": "--sysroot",
    "--target": "-target",
    "--std": "-std",
    "-std": "-std",
    "--language": "-x",
    "--output": "-o",
    "--param": "--param",
    "--specs": "-specs",
    "--prefix": "-B",
    "--library-directory": "-L",
    "--for-linker": "-Xlinker",
    "--for-assembler": "-Xassembler",
    "--gcc-toolchain": "--gcc-toolchain",
}
# Each start of a word, with its short form. gcc reads any other `--name` as `-fname`.
LONG_STARTS = {
    "--optimize=": "-O",
    "--optimize": "-O",
    "--machine-": "-m",
    "--machine=": "-m",
    "--warn-": "-W",
    "--debug": "-g",
    "--ansi": "-ansi",
    "--trigraphs": "-trigraphs",
    "--no-standard-includes": "-nostdinc",
    "--": "-f",
}
# What follows `-std=iso9899:`.
_ISO_YEARS = {"1990": "c90", "199409": "c90", "1999": "c99", "199x": "c99", "2011": "c11"}
_ISO_YEARS |= {"2017": "c17", "2018": "c17", "2024": "c23"}
ISO_NAMES = {f"iso9899:{year}": name for year, name in _ISO_YEARS.items()}


def _any_of(patterns: str) -> str:
    return f"(?:{'|'.join(patterns.split())})"


# These may change macros, widths or rules. None names a file or a program, or makes the compiler
# load or write one, so our own compiler may be given them.
MEANINGFUL = re.compile(
    _any_of(
        r"""-O(\d+|s|z|g|fast)? -pthread -trigraphs -undef -nostdinc
        -m(?!llvm|odule|igrate|t-migrate|link)[a-z\d][\w.+=,-]*
        -fopenmp(=lib(omp|gomp|iomp5)|-version=\d+)? -fpack-struct=\d+ -ffp-(eval-method|model)=\w+
        -fcf-protection(=\w+)? -fgnuc-version=[\d.]+"""
    )
    + "|-f(no-)?"
    + _any_of(
        r"""(un)?signed-char short-(enums|wchar) pack-struct single-precision-constant wrapv
        strict-overflow builtin(-\w+)? freestanding hosted ms-extensions gnu89-inline openmp openacc
        fast-math math-errno (finite-math|unsafe-math)-(only|optimizations) signed-zeros
        (associative|reciprocal|trapping|rounding)-math signaling-nans honor-(nans|infinities)
        pic PIC pie PIE inline exceptions stack-protector(-strong|-all|-explicit)?
        dollars-in-identifiers trigraphs sanitize=[a-z,-]+"""
    )
)

# These choose warnings, outputs, or how the same meaning is turned into code.
HARMLESS = re.compile(
    _any_of(
        r"""-W.* -w -g.* -[cSEvHPsp] -M(M?D?|P|G) -o.+ --?pedantic(-errors)? --?pipe -Q[a-z-]* -pg
        --?coverage --?save-temps.* --?shared.* --?static.* -(no-)?pie -rdynamic -pthreads
        -no(stdlib|startfiles|defaultlibs) --?(std|rt|unwind)lib=.* -(no-)?canonical-prefixes
        -(no-)?integrated-as -emit-(pch|llvm) --(start|end)-no-unused-arguments --param=.*
        --(compile|verbose|(all|extra|no)-warnings|write-(user-)?dependencies)
        -f(input|exec)-charset=(?i:utf-?8) -f(no-un)?signed-bitfields"""
    )
    + "|-f(no-)?"
    + _any_of(
        r"""(color-)?diagnostics.* ansi-escape-codes caret-diagnostics show-.* message-length=\d+
        (max-errors|error-limit|macro-backtrace-limit|tabstop)=\d+ analyzer.* syntax-only permissive
        track-macro-expansion.* (debug|file|macro|profile|coverage)-prefix-map=.* debug-.* dump-.*
        opt-info.* (save-optimization|optimization)-record.* (time|mem)-(report|trace).* verbose-asm
        record-(gcc-switches|command-line) random-seed=.* ident standalone-debug limit-debug-info
        var-tracking.* eliminate-unused-debug-.* dwarf.* stack-usage callgraph-info.* pch-.*
        working-directory canonical-system-headers use-ld=.* use-linker-plugin (thin)?lto.*
        fat-lto-objects integrated-(as|cc1) addrsig (function|data)-sections common plt
        visibility.* semantic-interposition tls-model=.* direct-access-external-data
        (asynchronous-)?unwind-tables omit-frame-pointer stack-(clash-protection|check.*)
        split-stack zero-call-used-regs=.* trivial-auto-var-init=.* sanitize-.* trapv wrapv-pointer
        profile-.* test-coverage coverage-mapping branch-probabilities auto-profile.*
        instrument-functions.* patchable-function-entry=.* strict-(aliasing|enums)
        strict-volatile-bitfields delete-null-pointer-checks
        zero-initialized-in-bss merge-(all-)?constants keep-(inline|static)-.* toplevel-reorder
        openmp-simd (fp-contract|excess-precision|(simd-|vect-)cost-model|veclib)=[\w-]+
        cx-(limited-range|fortran-rules) float-store approx-func denormal-fp-math=.*
        (slp-)?vectorize (tree|ipa|loop|graphite|sched|schedule|align|gcse|reorder|ira|lra)(-.*)?
        (unroll|unroll-all|peel|unswitch|split|reroll)-loops (early|partial|indirect)-inlining
        inline-.* optimize-(sibling-calls|strlen) expensive-optimizations prefetch-loop-arrays
        aggressive-loop-optimizations predictive-commoning variable-expansion-in-unroller
        modulo-sched.* rename-registers web tracer ivopts jump-tables crossjumping if-conversion2?
        guess-branch-probability peephole2? strength-reduce defer-pop conserve-stack caller-saves
        move-loop-invariants split-(paths|wide-types) thread-jumps shrink-wrap cse-follow-jumps
        devirtualize.* finite-loops allow-store-data-races rtti strict-prototypes
        strict-flex-arrays(=\d)? unit-at-a-time gnu-unique"""
    )
)

# What a build takes besides the meaningful ones. These too load and write nothing.
TUNING = re.compile(
    _any_of(r"-fopenmp-simd -f(fp-contract|excess-precision|vect-cost-model)=[a-z-]+")
    + "|-f(no-)?"
    + _any_of(
        """strict-aliasing common inline-functions omit-frame-pointer
        (unroll|unroll-all|peel|unswitch)-loops (tree-)?(loop-|slp-)?vectorize"""
    )
)
