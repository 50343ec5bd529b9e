"""Reading compile_commands.json. Only flags that shape preprocessing are taken; nothing is run."""

import json
import os
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from loopfeat.errors import UsageError
from loopfeat.settings import CompileFlags, Dialect, is_dialect

_FOLDER_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter")
_FILE_FLAGS = ("-include", "-imacros")
_MACRO_FLAGS = ("-D", "-U")
# Their next word is a value, which must not be read as a flag.
_SKIPPED_WITH_VALUE = frozenset(
    ["-o", "-MF", "-MT", "-MQ", "-x", "-Xclang", "-Xlinker", "-Xassembler", "-include-pch"]
)
# The OpenMP version that gcc announces.
_SWITCHES = {"-fopenmp": ("-D", "_OPENMP=201511"), "-pthread": ("-D", "_REENTRANT")}


def read_compile_database(location: Path) -> dict[str, CompileFlags]:
    """The flags of each C file, by its real path. The first entry for a file is the one used."""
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
    database: dict[str, CompileFlags] = {}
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
                database[file] = preprocessing_flags(words[1:], folder)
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
