"""Preprocessing one file against our own headers, going on past the ones that are missing."""

import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from loopfeat import limits
from loopfeat.declaring import frozen_value
from loopfeat.errors import SourceError
from loopfeat.frontend.headers import HEADER_FOLDER
from loopfeat.frontend.preprocessing.compiler import Run, run_preprocessor
from loopfeat.frontend.preprocessing.search_path import reading_first, search_flags
from loopfeat.frontend.preprocessing.target import preprocessor_flags
from loopfeat.ir.source import Position, SourceFile
from loopfeat.settings import FILE_FLAGS, CompileFlags

MISSING_HEADER_PRAGMA = "loopfeat_missing_header"
DOUBT_PRAGMA = "loopfeat_doubt"
_MESSAGE = re.compile(r"^(.+?):(\d+)(?::(\d+))?: (fatal )?error: (.*)$", re.MULTILINE)
_MISSING = re.compile(r"fatal error: .*(No such file|file not found)|no include path in which")
_OUT_OF_MEMORY = re.compile(r"out of memory|memory exhausted|bad_alloc|Cannot allocate", re.I)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)
_LINE_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(?:line[ \t]+)?\d+[ \t]*(?:\"[^\n]*)?$", re.MULTILINE)
_SELF_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include[ \t]+__FILE__", re.MULTILINE)
_MAKE_WORD = re.compile(r"(?:\\[ #]|\S)+")
# Deep enough that `#include "../../config.h"` stays inside the scratch folder.
_STUB_DEPTH = 8
# Stands for the scratch folder, so that the same input gives the same text.
_STUB_FOLDER = "/loopfeat-missing-headers"
_Errors = tuple[tuple[Position, str], ...]


@frozen_value
class Preprocessed:
    text: str
    errors: _Errors = ()


def preprocess(main: SourceFile, flags: CompileFlags, implied: tuple[str, ...]) -> Preprocessed:
    """`implied` names standard headers to read first, as if the file included them."""
    folder = main.path.parent if main.path else Path()
    _refuse_special_includes(main, folder)
    # Without its #line directives, every line of the file keeps its true number.
    text = _LINE_DIRECTIVE.sub("", main.text)
    if main.path:
        # The preprocessor reads standard input, so it does not know the file's name.
        own_name = f'#include "{main.path.name}"'
        text = _SELF_INCLUDE.sub(lambda _: own_name, text)
    arguments = _arguments(flags, implied)
    run = run_preprocessor(["-E", *arguments], text, folder, main.name)
    if not run.succeeded and _MISSING.search(run.messages):
        run = _run_with_stubs(arguments, text, folder, main.name)
    return Preprocessed(run.output, () if run.succeeded else _survivable_errors(run, main, folder))


def _arguments(flags: CompileFlags, implied: tuple[str, ...]) -> list[str]:
    arguments = ["-nostdinc", "-w", "-fmax-errors=20", *flags.dialect.as_flags]
    arguments += [*preprocessor_flags(flags), *search_flags(flags)]
    for flag, value in flags.flags:
        if flag in ("-D", "-U"):
            arguments.append(flag + value)
        elif flag in FILE_FLAGS:
            arguments += reading_first(flag, value)
    for header in implied:
        arguments += reading_first("-include", str(HEADER_FOLDER / header))
    return arguments


def _refuse_special_includes(main: SourceFile, folder: Path) -> None:
    """Name the cause at once where we can; the limits on time and memory catch the rest."""
    for match in _INCLUDE.finditer(main.text):
        path = os.path.join(folder, match[1])
        if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
            line = main.text.count("\n", 0, match.start()) + 1
            raise SourceError(f"{main.name}:{line}:1: '{match[1]}' is a device or a pipe")


def _run_with_stubs(arguments: list[str], text: str, folder: Path, name: str) -> Run:
    """Stand a marker in for each missing header. The lexer turns the marker into a warning."""
    text = _INCLUDE.sub(_without_missing_absolute_include, text)
    arguments = [*arguments, "-idirafter."]
    listing = run_preprocessor(["-M", "-MG", "-MT", "x", *arguments], text, folder, name)
    with tempfile.TemporaryDirectory(prefix="loopfeat-") as scratch:
        stubs = Path(scratch, *["d"] * _STUB_DEPTH)
        stubs.mkdir(parents=True)
        for word in _MAKE_WORD.findall(listing.output.replace("\\\n", " "))[1:]:
            header = re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")
            stub = os.path.normpath(stubs / header)
            if Path(stub).is_relative_to(scratch) and not os.path.isfile(folder / header):
                os.makedirs(os.path.dirname(stub), exist_ok=True)
                Path(stub).write_bytes(os.fsencode(_missing_marker(header) + "\n"))
        run = run_preprocessor(["-E", *arguments, f"-idirafter{stubs}"], text, folder, name)
    return replace(run, output=run.output.replace(scratch, _STUB_FOLDER))


def _missing_marker(header: str) -> str:
    return f'#pragma {MISSING_HEADER_PRAGMA} "{header}"'


def _without_missing_absolute_include(match: re.Match[str]) -> str:
    header = match[1]
    is_lost = os.path.isabs(header) and not os.path.exists(header)
    return _missing_marker(header) if is_lost else match[0]


def _survivable_errors(run: Run, main: SourceFile, folder: Path) -> _Errors:
    """After an error such as #error the preprocessor still writes all of its output."""
    if _OUT_OF_MEMORY.search(run.messages):
        raise SourceError(
            f"{main.name}: preprocessing needs more than "
            f"{limits.PREPROCESSOR_MEMORY // limits.MEGABYTE} MB of memory; "
            "look for a runaway macro, or an #include of a device"
        )
    if "No space left on device" in run.messages:
        raise SourceError(f"{main.name}: no space is left in the folder for temporary files")
    errors = []
    for file, line, column, fatal, message in _MESSAGE.findall(run.messages):
        name = main.name if file == "<stdin>" else os.path.normpath(folder / file)
        position = Position(name, int(line), int(column or 1))
        if "#include nested" in message:
            raise SourceError(f"{position}: the #include lines form a cycle")
        if fatal or "terminated due to" in run.messages:
            raise SourceError(f"{position}: {message}")
        errors.append((position, f"{message}; went on without it"))
    if not errors:
        cause = next(iter(run.messages.strip().splitlines()), "it gave no message")
        raise SourceError(f"{main.name}: the C preprocessor failed: {cause}")
    return tuple(errors)
