"""Reading one input as C, from its bytes to a `Unit`."""

import re
from dataclasses import dataclass
from pathlib import Path

from loopfeat import limits
from loopfeat.errors import SourceError
from loopfeat.frontend.headers import header_declaring
from loopfeat.frontend.lexer import Lexed, lex, token_span
from loopfeat.frontend.lower_unit import UnitLowering
from loopfeat.frontend.preprocess import Preprocessed, preprocess
from loopfeat.frontend.recovery import RecoveringParser
from loopfeat.frontend.scopes import Externals
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import SourceFile, Span
from loopfeat.settings import CompileFlags, Dialect

_CPP_SUFFIXES = frozenset([".cc", ".cpp", ".cxx", ".c++", ".C", ".hpp", ".hh", ".hxx", ".ii"])
_CPP_SYNTAX = re.compile(
    r'template ?<|using namespace |namespace \w+ ?\{|class \w+ ?[:{]|\bstd ?::|extern "C"'
)
_IS_CPP = "this is C++, and loopfeat reads only C"
_IS_NOT_TEXT = "holds NUL bytes, so it is binary or UTF-16; save C as UTF-8"
_NAMES_SHOWN = 5


def open_source(path: Path) -> SourceFile:
    name = str(path)
    if path.suffix in _CPP_SUFFIXES:
        raise SourceError(f"{name}: {_IS_CPP}")
    try:
        if path.exists() and not path.is_file():
            raise SourceError(f"{name}: not a regular file; give '-' to read standard input")
        with path.open("rb") as file:
            return source_from_bytes(name, file.read(limits.SOURCE_BYTES + 1), path)
    except OSError as error:
        raise SourceError(f"{name}: {error.strerror}") from None


def source_from_bytes(name: str, data: bytes, path: Path | None = None) -> SourceFile:
    if len(data) > limits.SOURCE_BYTES:
        raise SourceError(f"{name}: larger than {limits.SOURCE_BYTES // limits.MEGABYTE} MB")
    if b"\0" in data.rstrip(b"\0"):
        raise SourceError(f"{name}: {_IS_NOT_TEXT}")
    text = data.decode("utf-8-sig", errors="surrogateescape")
    return SourceFile(name, path, re.sub(r"\r\n?", "\n", text), is_main=True)


@dataclass(frozen=True, slots=True)
class _Attempt:
    unit: ir.Unit
    undeclared: dict[str, Span]
    lacks_header: bool


def read_unit(main: SourceFile, flags: CompileFlags, externals: Externals | None = None) -> ir.Unit:
    """`externals` links this file with the others that are read into the same table."""
    try:
        with limits.deep_stack():
            return _read(main, flags, externals)
    except RecursionError:
        raise SourceError(f"{main.name}: statements or operators nest too deeply") from None


def _read(main: SourceFile, flags: CompileFlags, externals: Externals | None) -> ir.Unit:
    is_preprocessed = main.name.endswith(".i")
    text = Preprocessed(main.text) if is_preprocessed else preprocess(main, flags, ())
    attempt = _lower(text, main, flags.dialect, {})
    known = {
        name: header
        for name in ([] if is_preprocessed else attempt.undeclared)
        if (header := header_declaring(name))
    }
    guesses = []
    if known:
        headers = tuple(sorted(set(known.values())))
        message = f"{_listed(list(known))} not declared; read {_bracketed(headers)} first"
        guesses.append(
            ir.Guess(attempt.undeclared[next(iter(known))].start, message, None, frozenset(known))
        )
        text = preprocess(main, flags, headers)
    if known or externals is not None:
        attempt = _lower(text, main, flags.dialect, {} if externals is None else externals)
    if attempt.undeclared and not attempt.lacks_header:
        first = next(iter(attempt.undeclared.values()))
        guesses.append(ir.Guess(first.start, f"{_listed(list(attempt.undeclared))} not declared"))
    unit = attempt.unit
    return ir.Unit(main, unit.functions, unit.statics, unit.pragmas, (*unit.guesses, *guesses))


def _lower(
    text: Preprocessed, main: SourceFile, dialect: Dialect, externals: Externals
) -> _Attempt:
    lexed = lex(text.text, main, dialect)
    pragmas = tuple(pragma for group in lexed.pragmas.values() for pragma in group)
    parser = RecoveringParser(lexed)
    items = parser.parse_unit()
    if keyword := parser.guessed_types.get("namespace"):
        raise SourceError(f"{token_span(lexed.source, keyword).start}: {_IS_CPP}")
    _refuse_other_languages(lexed, items, main)
    lowering = UnitLowering(lexed, externals)
    lowering.declarations(items, Span(lexed.source, 0, 0))
    defined = {function.name for function in lowering.functions}
    undeclared = {name: token_span(lexed.source, at) for name, at in parser.guessed_types.items()}
    undeclared |= {name: at for name, at in lowering.undeclared.items() if name not in defined}
    guesses = tuple(dict.fromkeys((*text.guesses, *lexed.guesses)))
    unit = ir.Unit(main, tuple(lowering.functions), tuple(lowering.statics), pragmas, guesses)
    ordered = sorted(undeclared.items(), key=lambda item: item[1].first)
    return _Attempt(unit, dict(ordered), lexed.lacks_header)


def _refuse_other_languages(lexed: Lexed, items: list[object], main: SourceFile) -> None:
    problems = [guess for guess in lexed.guesses if guess.span]
    for file in dict.fromkeys(guess.span.file for guess in problems if guess.span):
        if not file.is_main and "\0" in file.text:
            raise SourceError(f"{file.name}: {_IS_NOT_TEXT}")
    for guess in problems:
        assert guess.span is not None
        context = Span(lexed.source, max(0, guess.span.first - 3), guess.span.last + 1).tokens
        if _CPP_SYNTAX.search(" ".join(token.value for token in context)):
            raise SourceError(f"{guess.position}: {_IS_CPP}")
    is_own = [getattr(item, "coord", None) for item in items]
    if problems and not any(span and not span.file.is_system for span in is_own):
        raise SourceError(f"{problems[0]}; nothing in {main.name} could be read as C")


def _listed(names: list[str]) -> str:
    shown = ", ".join(f"'{name}'" for name in names[:_NAMES_SHOWN])
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return f"{shown}{more} {'is' if len(names) == 1 else 'are'}"


def _bracketed(headers: tuple[str, ...]) -> str:
    return ", ".join(f"<{header}>" for header in headers)
