"""Reading one input as C, from its bytes to a `Unit`."""

import re
from dataclasses import replace

from loopfeat import limits
from loopfeat.declaring import frozen_value
from loopfeat.errors import SourceError
from loopfeat.frontend.headers import header_declaring
from loopfeat.frontend.lowering.scopes import Externals
from loopfeat.frontend.lowering.unit import UnitLowering
from loopfeat.frontend.parsing.lexer import Lexed, doubt_of, lex
from loopfeat.frontend.parsing.library_types import doubts_of_library_types
from loopfeat.frontend.parsing.own_options import OwnOptions, own_options
from loopfeat.frontend.parsing.recovery import RecoveringParser
from loopfeat.frontend.parsing.syntax import AstNode
from loopfeat.frontend.preprocessing.opening import (
    IS_CPP,
    IS_NOT_TEXT,
    Opened,
    open_source,
    source_from_bytes,
)
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import SourceFile, Span
from loopfeat.settings import CompileFlags

__all__ = ["open_source", "read_opened", "read_unit", "source_from_bytes"]

_CPP_SYNTAX = re.compile(
    r'template ?<|using namespace |namespace \w+ ?\{|class \w+ ?[:{]|\bstd ?::|extern "C"'
)
_NAMES_SHOWN = 5
_Places = dict[str, Span]


@frozen_value
class _Parsed:
    lexed: Lexed
    items: list[AstNode]
    guessed_types: _Places
    options: OwnOptions


def read_unit(main: SourceFile, flags: CompileFlags, externals: Externals | None = None) -> ir.Unit:
    return read_opened(Opened(main, flags), externals)


def read_opened(opened: Opened, externals: Externals | None) -> ir.Unit:
    """`externals` links this file with the others that are read into the same table."""
    try:
        with limits.deep_stack():
            return _read(opened, externals)
    except RecursionError:
        raise SourceError(f"{opened.main.name}: statements or operators nest too deeply") from None


def _read(opened: Opened, externals: Externals | None) -> ir.Unit:
    main, parsed = opened.main, _parse(opened, ())
    # Lowering changes the externals for good, so what the file lacks is found without them.
    unit, undeclared = _lower(parsed, opened, {})
    names = [] if opened.is_preprocessed else undeclared
    known = {name: header for name in names if (header := header_declaring(name))}
    guesses = []
    if known:
        headers = tuple(sorted(set(known.values())))
        bracketed = ", ".join(f"<{header}>" for header in headers)
        message = f"{_listed(list(known))} not declared; read {bracketed} first"
        first = undeclared[next(iter(known))]
        guesses.append(ir.Guess(first.start, message, None, frozenset(known)))
        parsed = _parse(opened, headers)
    if known or externals is not None:
        unit, undeclared = _lower(parsed, opened, {} if externals is None else externals)
    if undeclared and not parsed.lexed.lacks_header:
        first = next(iter(undeclared.values()))
        guesses.append(ir.Guess(first.start, f"{_listed(list(undeclared))} not declared"))
    doubts = [doubt_of(main, doubt) for doubt in opened.flags.doubts]
    doubts += doubts_of_library_types(parsed.lexed, parsed.items, opened.flags)
    return replace(unit, guesses=(*doubts, *unit.guesses, *guesses))


def _parse(opened: Opened, implied: tuple[str, ...]) -> _Parsed:
    text = opened.preprocessed(implied)
    lexed = lex(text.text, opened.main, opened.flags.dialect)
    options = own_options(lexed)
    parser = RecoveringParser(lexed)
    items = parser.parse_unit()
    if keyword := parser.guessed_types.get("namespace"):
        raise SourceError(f"{keyword.start}: {IS_CPP}")
    _refuse_other_languages(lexed, items, opened.main)
    lexed.guesses[:0] = [ir.Guess(*error, stops_preprocessor=True) for error in text.errors]
    if options.retyping:
        lexed.doubt_of_types = f"'{options.retyping}' changes types in a way that is not followed"
        lexed.guesses.append(doubt_of(opened.main, lexed.doubt_of_types))
    return _Parsed(lexed, items, parser.guessed_types, options)


def _lower(parsed: _Parsed, opened: Opened, externals: Externals) -> tuple[ir.Unit, _Places]:
    """The unit, and the names that it uses and does not declare."""
    # Lowering takes pragmas and adds guesses, and a parse may be lowered twice.
    lexed = replace(parsed.lexed, pragmas={**parsed.lexed.pragmas}, guesses=[*parsed.lexed.guesses])
    pragmas = tuple(pragma for group in lexed.pragmas.values() for pragma in group)
    target = opened.flags.target
    target = replace(target, wraps=True) if parsed.options.wraps else target
    lowering = UnitLowering(lexed, externals, target)
    lowering.declarations(parsed.items, Span(lexed.source, 0, 0))
    defined = {function.name for function in lowering.functions}
    undeclared = parsed.guessed_types | {
        name: at for name, at in lowering.undeclared.items() if name not in defined
    }
    guesses = tuple(dict.fromkeys(lexed.guesses))
    functions, statics = tuple(lowering.functions), tuple(lowering.statics)
    unit = ir.Unit(opened.main, functions, statics, pragmas, guesses)
    return unit, dict(sorted(undeclared.items(), key=lambda item: item[1].first))


def _refuse_other_languages(lexed: Lexed, items: list[object], main: SourceFile) -> None:
    problems = [(guess, guess.span) for guess in lexed.guesses if guess.span]
    for file in dict.fromkeys(span.file for _, span in problems):
        if not file.is_main and "\0" in file.text:
            raise SourceError(f"{file.name}: {IS_NOT_TEXT}")
    for guess, span in problems:
        context = Span(lexed.source, max(0, span.first - 3), span.last + 1).tokens
        if _CPP_SYNTAX.search(" ".join(token.value for token in context)):
            raise SourceError(f"{guess.position}: {IS_CPP}")
    is_own = [getattr(item, "coord", None) for item in items]
    if problems and not any(span and not span.file.is_system for span in is_own):
        raise SourceError(f"{problems[0][0]}; nothing in {main.name} could be read as C")


def _listed(names: list[str]) -> str:
    shown = ", ".join(f"'{name}'" for name in names[:_NAMES_SHOWN])
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return f"{shown}{more} {'is' if len(names) == 1 else 'are'}"
