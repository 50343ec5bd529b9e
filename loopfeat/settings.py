"""What the user chose: how to read C, and how to analyse it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from loopfeat.errors import UsageError

_MACRO = re.compile(r"[^\W\d][\w$]*([(=].*)?")
_STANDARD = re.compile(r"(c|gnu)(89|90|99|9x|11|1x|17|18|23|2x)")


@dataclass(frozen=True, slots=True)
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


@dataclass(frozen=True, slots=True)
class CompileFlags:
    """Preprocessor flags as (flag, value) pairs, in the order that the compiler gets them."""

    flags: tuple[tuple[str, str], ...] = ()
    dialect: Dialect = Dialect()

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
            self.flags + later.flags, later.dialect if later.dialect.name else self.dialect
        )


@dataclass(frozen=True, slots=True)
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

    def selects(self, function: str) -> bool:
        return not self.functions or any(fnmatchcase(function, glob) for glob in self.functions)
