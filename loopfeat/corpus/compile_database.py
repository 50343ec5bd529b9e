"""Reading compile_commands.json. Only flags known to be harmless are taken; nothing is run."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from loopfeat.errors import UsageError
from loopfeat.settings import CompileFlags, Dialect, is_dialect

_FOLDER_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter")
_FILE_FLAGS = ("-include", "-imacros")
_MACRO_FLAGS = ("-D", "-U")
# Their next word is a value, which must not be read as a flag.
_SKIPPED_WITH_VALUE = frozenset(
    ["-o", "-MF", "-MT", "-MQ", "-x", "-Xclang", "-Xlinker", "-Xassembler", "-include-pch"]
) | {"-mllvm", "-Xpreprocessor"}
# The OpenMP version that gcc announces.
_SWITCHES = {"-fopenmp": ("-D", "_OPENMP=201511"), "-pthread": ("-D", "_REENTRANT")}
# None of these names a file or a program, or makes the compiler load or write one.
_CODE_GENERATION = re.compile(
    r"-O(\d|s|z|g|fast)?|-pthread|-m(?!llvm)[a-z\d][\w.+=,-]*|-fopenmp(-simd|=lib(omp|gomp))?"
    r"|-f(fp-contract|excess-precision|vect-cost-model)=[a-z-]+"
    r"|-f(no-)?(fast-math|math-errno|finite-math-only|unsafe-math-optimizations|signed-zeros"
    r"|(associative|reciprocal|trapping|rounding)-math|strict-(aliasing|overflow)|wrapv|common"
    r"|(un)?signed-char|short-enums|gnu89-inline|ms-extensions|builtin(-\w+)?|pic|PIC|pie|PIE"
    r"|inline(-functions)?|omit-frame-pointer|stack-protector(-strong|-all)?"
    r"|(unroll|unroll-all|peel|unswitch)-loops|(tree-)?(loop-|slp-)?vectorize)"
)
_Flags = TypeVar("_Flags")


def read_compile_database(location: Path) -> dict[str, CompileFlags]:
    """The flags of each C file, by its real path. The first entry for a file is the one used."""
    return _read(location, preprocessing_flags)


def read_code_generation_flags(location: Path) -> dict[str, tuple[str, ...]]:
    """Likewise, the flags that only a build needs."""
    return _read(location, _code_generation_flags)


def _read(location: Path, pick: Callable[[list[str], str], _Flags]) -> dict[str, _Flags]:
    path = location / "compile_commands.json" if location.is_dir() else location
    try:
        entries = json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}:{error.colno}: not JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not JSON: {error}") from None
    if not isinstance(entries, list):
        raise UsageError(f"{path}: a compile database is a JSON array")
    database: dict[str, _Flags] = {}
    for number, entry in enumerate(entries, 1):
        try:
            folder = os.path.join(path.parent, entry["directory"])
            file = os.path.realpath(os.path.join(folder, entry["file"]))
            words = (
                entry["arguments"] if "arguments" in entry else shlex.split(entry["command"] + "")
            )
            if not isinstance(words, list) or "\0" in "".join(words):
                raise TypeError
            if file.endswith(".c") and file not in database:
                database[file] = pick(words[1:], folder)
        except OSError as error:
            raise UsageError(f"{error.filename}: {error.strerror}") from None
        except (KeyError, TypeError, ValueError, AttributeError):
            raise UsageError(
                f"{path}: entry {number} needs `directory`, `file`, "
                "and a valid `arguments` or `command`"
            ) from None
    return database


def _expanded(words: list[str], folder: str, opened: set[str]) -> Iterator[str]:
    """The words, with those that `-Wp,` and each `@file` stand for."""
    for word in words:
        if word.startswith("-Wp,"):
            yield from word.split(",")[1:]
        elif not word.startswith("@"):
            yield word
        elif os.path.isfile(file := os.path.join(folder, word[1:])) and file not in opened:
            opened.add(file)
            text = Path(file).read_text(encoding="utf-8-sig", errors="surrogateescape")
            yield from _expanded(shlex.split(text), folder, opened)


def _code_generation_flags(words: list[str], folder: str) -> tuple[str, ...]:
    remaining, flags = _expanded(words, folder, set()), []
    for word in remaining:
        if word in _SKIPPED_WITH_VALUE:
            next(remaining, None)
        elif _CODE_GENERATION.fullmatch(word):
            flags.append(word)
    return tuple(flags)


def preprocessing_flags(words: Iterable[str], folder: str) -> CompileFlags:
    remaining = _expanded(list(words), folder, set())
    flags, dialect = [], Dialect()
    for word in remaining:
        if word in _SKIPPED_WITH_VALUE:
            next(remaining, None)
        elif word in _SWITCHES:
            flags.append(_SWITCHES[word])
        elif word == "-ansi" or word.startswith(("-std=", "--std=")):
            name = word.partition("=")[2] or "c89"
            dialect = Dialect(name) if is_dialect(name) else dialect
        elif flag := next(
            (f for f in (*_FOLDER_FLAGS, *_FILE_FLAGS, *_MACRO_FLAGS) if word.startswith(f)), None
        ):
            value = word.removeprefix(flag) or next(remaining, "")
            located = os.path.abspath(os.path.join(folder, value))
            if flag in _FOLDER_FLAGS or (flag in _FILE_FLAGS and os.path.exists(located)):
                value = located
            if value:
                flags.append((flag, value))
    return CompileFlags(tuple(flags), dialect)
