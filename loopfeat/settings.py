"""What the user chose: how to read C, and how to analyse it."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import field
from fnmatch import fnmatchcase

from loopfeat.declaring import frozen_value
from loopfeat.errors import UsageError

# The kinds of flag in `CompileFlags.flags`. A file may be one to search for.
FOLDER_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter")
FILE_FLAGS = ("-include", "-imacros")
MACRO_FLAGS = ("-D", "-U")
_MACRO = re.compile(r"[^\W\d][\w$]*([(=].*)?")
_FLAGS_SHOWN = 12
_LONGEST_FLAG = 100
_STANDARD = re.compile(r"(c|gnu)(89|90|99|9x|11|1x|17|18|23|2x)")


@frozen_value
class Dialect:
    """A value of `--std`. No name means whatever the compiler accepts by default."""

    name: str | None = None

    def __post_init__(self) -> None:
        if self.name is not None and not is_dialect(self.name):
            raise UsageError(
                f"unknown C dialect '{self.name}': use c89, c99, c11, c17, c23 or their gnu forms"
            )

    @property
    def as_flags(self) -> list[str]:
        """Older compilers know C23 only by its draft name, which newer ones still take."""
        return ["-std=" + self.name.replace("23", "2x")] if self.name else []

    @property
    def is_iso(self) -> bool:
        return self.name is not None and self.name.startswith("c")

    @property
    def is_c89(self) -> bool:
        return self.name is not None and self.name.endswith(("89", "90"))

    @property
    def is_c23(self) -> bool:
        return self.name is not None and self.name.endswith(("23", "2x"))


def is_dialect(name: str) -> bool:
    return _STANDARD.fullmatch(name) is not None


@frozen_value
class Target:
    """What flags can change about C itself. The defaults are those of gcc on x86-64 Linux."""

    is_char_signed: bool = True
    wchar_bytes: int = 4
    is_wchar_signed: bool = True
    long_bytes: int = 8
    pointer_bytes: int = 8
    long_double_bytes: int = 16
    long_double_digits: int = 64
    long_double_alignment: int = 16
    double_alignment: int = 8
    long_long_alignment: int = 8
    largest_alignment: int = 16
    # The most that a vector is aligned to, or 0 if that is its size.
    vector_alignment: int = 0
    va_list_bytes: int = 24
    has_short_enums: bool = False
    has_float_constants: bool = False
    has_excess_precision: bool = False
    # Whether every struct is `packed`, and the limit that `#pragma pack` starts from, or 0.
    packs_all: bool = False
    pack: int = 0
    has_ms_bit_fields: bool = False
    # Whether a bit-field with no name adds to its struct's alignment, as on ARM.
    aligns_to_padding: bool = False
    # Whether the C library's own types, such as `struct stat`, may not be those of our headers.
    has_foreign_library: bool = False
    # Whether signed overflow wraps.
    wraps: bool = False
    has_ms_extensions: bool = False
    # Whether a function is the C library's by its name alone, and the names that never are.
    has_builtins: bool = True
    not_builtin: tuple[str, ...] = ()

    @property
    def has_other_reals(self) -> bool:
        is_extended = self.long_double_digits == 64
        return not is_extended or self.has_excess_precision or self.has_float_constants


@frozen_value
class CompileFlags:
    """What a compiler is told about a file, in the order that it is told."""

    # Every flag that holds a path or a macro, with its value.
    flags: tuple[tuple[str, str], ...] = ()
    dialect: Dialect = Dialect()
    # The others that change the meaning, such as `-mavx2`. None names a file.
    options: tuple[str, ...] = ()
    # A message for each thing that may change the meaning, and is not honoured.
    doubts: tuple[str, ...] = ()
    # Those of the file's later entries in a compile database, where they differ.
    other_entries: tuple["CompileFlags", ...] = ()
    # What the options come to. The front end fills it in.
    target: Target = Target()

    @staticmethod
    def of(
        include_dirs: Iterable[str],
        defines: Iterable[str],
        undefines: Iterable[str],
        std: str | None,
    ) -> "CompileFlags":
        groups = (("-I", include_dirs), ("-D", defines), ("-U", undefines))
        flags = tuple((flag, value) for flag, values in groups for value in values)
        for flag, value in flags:
            if not (value if flag == "-I" else _MACRO.fullmatch(value)):
                raise UsageError(
                    f"{flag} '{value}': expected a {'folder' if flag == '-I' else 'macro name'}"
                )
        return CompileFlags(flags, Dialect(std))

    def then(self, later: "CompileFlags") -> "CompileFlags":
        return CompileFlags(
            self.flags + later.flags,
            later.dialect if later.dialect.name else self.dialect,
            self.options + later.options,
            self.doubts + later.doubts,
            tuple(other.then(later) for other in self.other_entries),
        )


def words_in(option: str, *texts: str) -> tuple[str, ...]:
    """As a shell splits them."""
    for text in texts:
        if not isinstance(text, str):
            raise UsageError(f"{option} is one string, as in a shell, not {text!r}")
    try:
        return tuple(word for text in texts for word in shlex.split(text))
    except ValueError as error:
        raise UsageError(f"{option}: {str(error).lower()}") from None


def quoted_flags(flags: Iterable[str]) -> str:
    """For a message, which must stay short whatever the flags are."""
    half, distinct = _LONGEST_FLAG // 2, list(dict.fromkeys(flags))
    shown = [
        f"'{flag}'" if len(flag) <= _LONGEST_FLAG else f"'{flag[:half]}...{flag[-half:]}'"
        for flag in distinct[:_FLAGS_SHOWN]
    ]
    rest = len(distinct) - len(shown)
    return " ".join(", ".join(shown).split()) + (f" and {rest} more" if rest else "")


@frozen_value
class RemarkFlags:
    """The flags under which the compiler is asked what it vectorised."""

    cflags: tuple[str, ...]
    # What a compile database adds before them, by each file's real path.
    own_cflags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@frozen_value
class Settings:
    compile_flags: CompileFlags = field(default_factory=CompileFlags)
    params: Mapping[str, int] = field(default_factory=dict)
    # Those of the settings file serve a whole project, so one run need not use them.
    standing_params: frozenset[str] = frozenset()
    strict_aliasing: bool = False
    refuse_syntax_errors: bool = False
    refuse_guesses: bool = False
    whole_program: bool = False
    include_headers: bool = False
    # Whether the loops of an `#include "kernel.c"` count, even if those of headers do not.
    include_sources: bool = False
    only_for_loops: bool = False
    functions: tuple[str, ...] = ()
    # What the user states about the data, each perhaps after the name of a function and a colon.
    facts: tuple[str, ...] = ()
    remarks: RemarkFlags | None = None

    def selects(self, function: str) -> bool:
        return not self.functions or any(fnmatchcase(function, glob) for glob in self.functions)
