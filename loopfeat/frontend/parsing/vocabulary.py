"""What the name of an undeclared macro, or of an attribute, says about its meaning.

Only what is listed here is taken to leave the program's behaviour alone.
"""

import re

from loopfeat.ir.source import Token

# Microsoft's integer types, as the words that they stand for on x86-64 Linux.
SIZED_INTEGERS = {"__int8": "char", "__int16": "short", "__int32": "int", "__int64": "long"}
# Microsoft's source annotations, such as `_In_`, `_Out_writes_(n)` and `__in_ecount(n)`.
_ANNOTATION = re.compile(r"_[A-Z][a-z]\w*_|__(in|out|inout|deref)(_\w+)?")
_PIECE = re.compile(r"[a-z]+")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HARMLESS = word_set("""align aligned api cdecl const deprecated dllexport dllimport export far
fastcall forceinline import in inline inout near noalias noinline nonnull noreturn nullable optional
out ptr restrict sptr stdcall unaligned unused uptr vectorcall winapi""")
# In a block, these would give a variable one copy for all iterations.
_LINKAGE = word_set("extern local private public static")
_HARDWARE = word_set("at atomic io mmio reg register sfr shared vol volatile")
_HINTS = word_set("""acc hint independent ivdep novector nounroll omp parallel pipeline pragma simd
unroll vector vectorise vectorize""")
_REPEATING = word_set("each ever for foreach forever repeat times while")
KNOWN_ATTRIBUTES = word_set("""align annotate assume_aligned availability clang common counted_by
deprecated designated_init dllexport dllimport externally_visible fallthrough gnu may_alias
maybe_unused no_reorder no_sanitize_address nocommon nodiscard noescape noinit nonnull
nonstring retain section selectany tls_model transparent_union unavailable uninitialized unused used
visibility warn_unused_result""")


def _pieces(name: str) -> set[str]:
    return set(_PIECE.findall(name.lower()))


def looks_like_macro(token: Token) -> bool:
    name = token.value
    return len(name) > 2 and (name.isupper() or name.startswith(("__", "PRI", "SCN")))


def is_annotation(name: str) -> bool:
    return _ANNOTATION.fullmatch(name) is not None


def is_harmless(name: str, at_file_scope: bool) -> bool:
    """Whether it cannot mean `volatile`, another width or a longer life in a declaration."""
    if is_annotation(name):
        return "Interlocked" not in name
    pieces = _pieces(name)
    known = _HARMLESS | _LINKAGE if at_file_scope else _HARMLESS
    is_doubtful = pieces & _HARDWARE or (pieces & _LINKAGE and not at_file_scope)
    return bool(pieces & known) and not is_doubtful


def is_loop_hint(name: str) -> bool:
    return not _HINTS.isdisjoint(_pieces(name))


def may_repeat_statement(name: str) -> bool:
    return not _REPEATING.isdisjoint(_pieces(name))


def unknown_macro(name: str) -> str:
    return f"'{name}' is not declared; took it for a macro that may do anything"
