"""What library functions do. This is kept apart from the analysis's table, which it tests."""

import re

from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.runtime.verify.sites import EffectSite

_ALLOCATORS = """malloc calloc realloc reallocarray aligned_alloc memalign posix_memalign valloc
alloca strdup strndup mmap"""
ALLOCATORS = frozenset(_ALLOCATORS.split())
# probes/events.c stands in for these, so as to record what they touch.
_STAND_INS = """memcpy memmove mempcpy memset bzero memcmp memchr strlen strnlen strchr strcpy
stpcpy strncpy strcat strcmp strncmp malloc calloc free qsort bsearch snprintf sprintf"""
STAND_INS = frozenset(_STAND_INS.split())
# These call the function that is their last argument.
COMPARING = ("qsort", "bsearch")
_ENDING = "does not return"
_PRINTING = r"v?[fd]?w?printf|f?put(s|w?c|w?char)(_unlocked)?|perror|fflush|f?write"
_ORDERED = {
    "does I/O": rf"""{_PRINTING}|(__isoc\d+_)?v?f?w?scanf|f?get(s|w?c|w?char)(_unlocked)?|ungetc
        |getline|getdelim|f?read|f?open|f?close|[fl]seek|rewind|remove|rename|system""",
    "changes the library's state": r"s?rand(om)?|[dlms]rand48|strtok|(set|put|unset)env|setlocale",
    _ENDING: r"_?exit|_Exit|quick_exit|abort|pthread_exit|\w*longjmp|__assert_fail",
    "is atomic": r"__(atomic|sync|c11_atomic)_\w+",
}
_PATTERNS = {what: re.compile(names, re.VERBOSE) for what, names in _ORDERED.items()}
_ONLY_READS = re.compile(f"{_PRINTING}|prefetch")


def effect_of(call: ir.Call, name: str) -> EffectSite | None:
    what = next((what for what, names in _PATTERNS.items() if names.fullmatch(name)), None)
    may_write = name in ALLOCATORS or (
        not _ONLY_READS.fullmatch(name) and any(map(_is_writable, call.arguments))
    )
    ordered_by = what and f"a call of {name} (line {call.span.line}), which {what}"
    return EffectSite(ordered_by, may_write, what == _ENDING) if what or may_write else None


def _is_writable(argument: ir.Expr) -> bool:
    type_ = argument.type
    return isinstance(type_, types.PointerType) and "const" not in type_.target.qualifiers
