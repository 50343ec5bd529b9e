"""Asking our own compiler which of a file's flags it takes, and what widths they give."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from loopfeat.frontend.preprocessing.compiler import Run, find_compiler, run_preprocessor
from loopfeat.frontend.widths import Widths
from loopfeat.ir import types
from loopfeat.settings import CompileFlags, Target, quoted_flags

# No macro or width shows these, so they are read here and not passed on.
_RULE = re.compile(r"-f(no-)?(wrapv|strict-overflow|builtin(-\w+)?|ms-extensions)|-nostdinc")
_IGNORED = re.compile(r"not support|unused during compilation|ignoring")
_VENDORS = frozenset(["pc", "unknown", "none", "redhat", "suse", "alpine", "conda", "gnu", "musl"])
_PACK = "_Alignof(struct { char a __attribute__((aligned(64))); }) % 64"
_HEAD = """char aligned_most __attribute__((aligned));
typedef char vector __attribute__((vector_size(64)));
void ask(void) {
"""
_QUESTIONS = {
    "is_char_signed": "(char)-1 < 0",
    "wchar_bytes": "sizeof L'a'",
    "is_wchar_signed": "(__typeof__(L'a'))-1 < 0",
    "long_bytes": "sizeof(long)",
    "pointer_bytes": "sizeof(void *)",
    "long_double_bytes": "sizeof(long double)",
    "long_double_digits": "__LDBL_MANT_DIG__",
    "long_double_alignment": "_Alignof(long double)",
    "double_alignment": "_Alignof(double)",
    "long_long_alignment": "_Alignof(long long)",
    "largest_alignment": "__alignof__(aligned_most)",
    "vector_alignment": "__alignof__(vector) % sizeof(vector)",
    "va_list_bytes": "sizeof(__builtin_va_list)",
    "has_short_enums": "sizeof(enum { A }) == 1",
    "has_float_constants": "sizeof 1.0 == sizeof(float)",
    "has_excess_precision": "__FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16",
    "packs_all": f"sizeof(struct {{ char a; short b; }}) == 3 && {_PACK} == 0",
    "pack": _PACK,
    "has_ms_bit_fields": "sizeof(struct { char a : 1; int b : 1; }) > sizeof(int)",
    "aligns_to_padding": "_Alignof(struct { char a; int : 0; char b; }) > 1",
}
# What every target must have in common with x86-64 Linux, each under the words for its lack.
_REQUIRED = {
    "the widths of `short`, `int` or `long long`": "__CHAR_BIT__ == 8 && sizeof(short) == 2"
    " && sizeof(int) == 4 && _Alignof(int) == 4 && sizeof(long long) == 8 && sizeof(_Bool) == 1",
    "the widths of `float` or `double`": "sizeof(float) == 4 && sizeof(double) == 8",
    "a `long` that is not as wide as a pointer": "sizeof(long) == sizeof(void *)"
    " && sizeof(long) == sizeof sizeof 0",
    "a big-endian byte order": "__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__",
    "the padding of small structs": "sizeof(struct { char a; }) == 1",
}
_ANSWER = re.compile(r'"=> *\D?(\d+)"')


def settled(flags: CompileFlags) -> CompileFlags:
    """With their `target`, and with a doubt in place of each option that cannot be honoured."""
    if not flags.options:
        return flags
    refused, target, lacks = _examine(find_compiler(), flags.options)
    doubts = list(flags.doubts)
    if refused:
        doubts.append(
            f"left out {quoted_flags(refused)}, which {Path(find_compiler()[0]).name} does not "
            "take; set CC to a compiler that does"
        )
    options = tuple(option for option in flags.options if option not in refused)
    if lacks:
        causes = [option for option in options if option.startswith(("-m", "--target", "-arch"))]
        doubts.append(f"cannot follow {quoted_flags(causes or options)} in {', or '.join(lacks)}")
    return replace(flags, options=options, doubts=tuple(dict.fromkeys(doubts)), target=target)


def preprocessor_flags(flags: CompileFlags) -> list[str]:
    """The options of settled flags, and the macros by which our headers follow the target."""
    target = flags.target
    switches = {
        "__LF_UNSIGNED_CHAR": not target.is_char_signed,
        "__LF_ILP32": target.long_bytes == 4,
        "__LF_OTHER_REALS": target.has_other_reals,
    }
    words = as_words([option for option in flags.options if not _RULE.fullmatch(option)])
    if (wchar := Widths(target).wchar) != types.INT:
        suffix = "U" if wchar == types.UNSIGNED else ""
        words += [f"-D__LF_WCHAR={wchar.name}", f"-D__LF_WCHAR_BITS={wchar.bits}"]
        words += [f"-D__LF_WCHAR_LOWEST=({wchar.lowest}{suffix})"]
        words += [f"-D__LF_WCHAR_HIGHEST={wchar.highest}{suffix}"]
    return words + [f"-D{name}" for name, is_on in switches.items() if is_on]


def refused_among(options: Sequence[str]) -> tuple[str, ...]:
    return _examine(find_compiler(), tuple(options))[0] if options else ()


def as_words(options: Sequence[str]) -> list[str]:
    """The options as our compiler spells them."""
    return [word for option in options for word in _spelling(find_compiler(), option)]


@cache
def _spelling(compiler: tuple[str, ...], option: str) -> list[str]:
    if option.startswith("--target="):
        own = _run(["-dumpmachine"], "").output.strip()
        return [] if _machine(option.partition("=")[2]) == _machine(own) else [option]
    if option.startswith("-fopenmp=") or option == "-fopenmp":
        # Only clang has a choice of libraries, and Apple's takes the flag only past its driver.
        forms = dict.fromkeys([option, "-fopenmp", "-Wp,-fopenmp"])
        return [next((form for form in forms if _run(["-E", form], "").succeeded), option)]
    return option.split()


def _machine(triple: str) -> list[str]:
    return [part for part in triple.split("-") if part not in _VENDORS]


@cache
def _examine(
    compiler: tuple[str, ...], options: tuple[str, ...]
) -> tuple[tuple[str, ...], Target, tuple[str, ...]]:
    """The options that are refused, the target that the rest give, and what it has that we lack."""
    # The questions need the macros that -undef takes away.
    asked = [option for option in options if not _RULE.fullmatch(option) and option != "-undef"]
    refused: list[str] = []
    if (answers := _ask(compiler, tuple(asked))) is None:
        # The target decides which of the others exist.
        taken: tuple[str, ...] = ()
        for option in sorted(asked, key=lambda o: not o.startswith(("--target", "-arch"))):
            if option in refused or _ask(compiler, (*taken, option)) is None:
                refused.append(option)
            else:
                taken += (option,)
        answers = _ask(compiler, taken)
    target, lacks = _target_of(answers) if answers else (Target(), ())
    kept = [option for option in options if option not in refused]
    is_cross = any(word.startswith("--target") for word in as_words(kept))
    target = replace(target, has_foreign_library=is_cross or target.long_bytes == 4)
    return tuple(dict.fromkeys(refused)), _with_rules(target, kept), lacks


@cache
def _ask(compiler: tuple[str, ...], options: tuple[str, ...]) -> tuple[int, ...] | None:
    """The compiler writes each number into its assembly text, which is neither kept nor run."""
    lines = [
        f'__asm__ volatile(".ascii \\"=> %0\\"" : : "i"((int)({question})));'
        for question in (*_QUESTIONS.values(), *_REQUIRED.values())
    ]
    run = _run(["-S", "-o", "-", *as_words(options)], _HEAD + "\n".join(lines) + "\n}\n")
    answers = tuple(map(int, _ANSWER.findall(run.output)))
    is_taken = run.succeeded and not _IGNORED.search(run.messages)
    return answers if is_taken and len(answers) == len(lines) else None


def _run(arguments: list[str], text: str) -> Run:
    with tempfile.TemporaryDirectory(prefix="loopfeat-") as scratch:
        return run_preprocessor(arguments, text, Path(scratch), "the compiler's flags")


def _target_of(answers: tuple[int, ...]) -> tuple[Target, tuple[str, ...]]:
    usual = Target()
    found = {
        name: type(getattr(usual, name))(answer)
        for name, answer in zip(_QUESTIONS, answers, strict=False)
    }
    held = answers[len(_QUESTIONS) :]
    lacks = tuple(lack for lack, holds in zip(_REQUIRED, held, strict=True) if not holds)
    if (found["long_bytes"], found["pointer_bytes"]) != (4, 4):
        del found["long_bytes"], found["pointer_bytes"]
    return Target(**found), lacks


def _with_rules(target: Target, options: list[str]) -> Target:
    def last(*forms: str) -> str:
        return next((option for option in reversed(options) if option in forms), "")

    return replace(
        target,
        # Compilers differ on whether one pair undoes the other, and to wrap is the safe reading.
        wraps=last("-fwrapv", "-fno-wrapv") == "-fwrapv"
        or last("-fno-strict-overflow", "-fstrict-overflow") == "-fno-strict-overflow",
        has_ms_extensions=last("-fms-extensions", "-fno-ms-extensions") == "-fms-extensions",
        has_builtins=last("-fno-builtin", "-fbuiltin") != "-fno-builtin"
        and last("-ffreestanding", "-fno-hosted", "-fhosted", "-fno-freestanding")
        not in ("-ffreestanding", "-fno-hosted"),
        not_builtin=tuple(o.split("-")[-1] for o in options if o.startswith("-fno-builtin-")),
    )
