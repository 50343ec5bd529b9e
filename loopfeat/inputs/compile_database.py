"""Reading compile_commands.json. Nothing that it names is run."""

import json
import os
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from loopfeat.errors import UsageError
from loopfeat.inputs.command_line import CommandLine
from loopfeat.settings import CompileFlags, RemarkFlags, Settings


def read_compile_database(location: Path) -> dict[str, CompileFlags]:
    """The flags of each C file, by its real path. The first entry for a file is the one used."""
    database = {}
    for file, commands in _read(location).items():
        first, *others = dict.fromkeys(command.meaning for command in commands)
        database[file] = replace(first, other_entries=tuple(others))
    return database


def read_code_generation_flags(location: Path) -> dict[str, tuple[str, ...]]:
    """Likewise, what a build needs besides the paths, the macros and the dialect."""
    return {file: tuple(commands[0].build_flags) for file, commands in _read(location).items()}


def with_remarks(settings: Settings, cflags: Sequence[str], location: Path | None) -> Settings:
    """The analysis honours these flags too, so that it reads what the compiler does."""
    own = read_code_generation_flags(location) if location else {}
    flags = settings.compile_flags.then(preprocessing_flags(cflags, os.curdir))
    asked = RemarkFlags(tuple(cflags or ([] if location else ["-O3"])), own)
    return replace(settings, compile_flags=flags, remarks=asked)


def preprocessing_flags(words: Iterable[str], folder: str) -> CompileFlags:
    """What these flags mean to a compiler that runs in this folder."""
    return CommandLine(folder).read(words).meaning


def _read(location: Path) -> dict[str, list[CommandLine]]:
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
    database: dict[str, list[CommandLine]] = {}
    for number, entry in enumerate(entries, 1):
        try:
            folder = os.path.join(path.parent, entry["directory"])
            file = os.path.realpath(os.path.join(folder, entry["file"]))
            words = (
                entry["arguments"] if "arguments" in entry else shlex.split(entry["command"] + "")
            )
            if not isinstance(words, list) or "\0" in "".join(words):
                raise TypeError
            if file.endswith(".c"):
                database.setdefault(file, []).append(CommandLine(folder).read_program(words))
        except OSError as error:
            raise UsageError(f"{error.filename}: {error.strerror}") from None
        except (KeyError, TypeError, ValueError, AttributeError):
            raise UsageError(
                f"{path}: entry {number} needs `directory`, `file`, "
                "and a valid `arguments` or `command`"
            ) from None
    return database
