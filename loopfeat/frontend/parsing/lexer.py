"""Preprocessed text to tokens.

Pragmas and attributes may stand almost anywhere, so they leave the token stream here and are
kept by the position of the token that follows them.
"""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import field
from pathlib import Path

from loopfeat import limits
from loopfeat.declaring import entity
from loopfeat.errors import SourceError
from loopfeat.frontend.headers import HEADER_FOLDER
from loopfeat.frontend.parsing import keywords
from loopfeat.frontend.parsing.stretches import Line, Stretch, needed_lines
from loopfeat.frontend.parsing.vocabulary import word_set
from loopfeat.frontend.preprocessing.preprocess import DOUBT_PRAGMA, MISSING_HEADER_PRAGMA
from loopfeat.ir.nodes import Guess
from loopfeat.ir.pragmas import Pragma
from loopfeat.ir.source import (
    LITERAL,
    NAME,
    NUMBER,
    PUNCTUATOR,
    Position,
    SourceFile,
    SourceMap,
    Token,
)
from loopfeat.settings import Dialect

# What each bracket adds to the depth.
BRACKETS = {"LPAREN": 1, "LBRACKET": 1, "LBRACE": 1, "RPAREN": -1, "RBRACKET": -1, "RBRACE": -1}
_NOTABLE = frozenset([*BRACKETS, "ATTRIBUTE", "IGNORED", "CONTEXTUAL"])
_TYPE_STARTS = word_set("""ID CONTEXTUAL AUTO CHAR CONST DOUBLE ENUM EXTERN FLOAT INT LONG SHORT
SIGNED STATIC STRUCT UNION UNSIGNED VOID VOLATILE _BOOL""")
_TOKEN = re.compile(f"({LITERAL})|({NAME})|({NUMBER})|({PUNCTUATOR})")
_TYPE_BY_GROUP = ("", "LITERAL", "ID", "INT_CONST_DEC", "STRAY")
_DIRECTIVE = re.compile(r"\n[^\S\n]*(#.*)")
_LIBRARY = str(HEADER_FOLDER)
_MARKER = re.compile(r'#(?:line)? *(\d+)(?: "((?:[^"\\]|\\.)*)"([ \d]*))?')
_UNIVERSAL_NAME = re.compile(
    r"\\(?:u|U0000)(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\U000[1-9a-fA-F][0-9a-fA-F]{4}"
)
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")


@entity
class Lexed:
    source: SourceMap
    stream: list[Token] = field(default_factory=list)
    pragmas: dict[int, list[Pragma]] = field(default_factory=dict)
    attributes: dict[int, list[Token]] = field(default_factory=dict)
    guesses: list[Guess] = field(default_factory=list)
    lacks_header: bool = False
    # Why no type in the file can be trusted, if so.
    doubt_of_types: str = ""
    # The words in the text of assembly, which may do anything with what it names.
    named_by_assembly: set[str] = field(default_factory=set)


def lex(text: str, main: SourceFile, dialect: Dialect) -> Lexed:
    lexed = Lexed(SourceMap([]))
    types = keywords.token_types(dialect)
    for stretch, lines in needed_lines(_DirectiveReader(main, lexed).read(text)):
        if stretch.is_pragma:
            pragma = Pragma(_spelled_out(stretch.text), stretch.offset)
            lexed.pragmas.setdefault(len(lexed.source.tokens), []).append(pragma)
        else:
            _add_tokens(lexed.source, stretch, lines, types)
    _set_attributes_aside(lexed)
    return lexed


def _add_tokens(
    source: SourceMap, stretch: Stretch, lines: Iterable[Line], types: Mapping[str, str]
) -> None:
    tokens, file = source.tokens, stretch.file
    for text, number, offset, indent in lines:
        number += stretch.number
        source.line_starts.append((len(tokens), stretch.offset + offset))
        for index, match in enumerate(_TOKEN.finditer(text), len(tokens)):
            value = match[0]
            kind = types.get(value) or _TYPE_BY_GROUP[match.lastindex or 0]
            if kind == "LITERAL":
                kind = "STRING_LITERAL" if value[-1] == '"' else "CHAR_CONST"
            elif kind == "ID" and "\\" in value:
                source.escaped_lengths[index] = len(value)
                value = _spelled_out(value)
            tokens.append(Token(kind, value, index, file, number, indent + match.start() + 1))
            if index >= limits.TOKENS:
                raise SourceError(
                    f"{file.name}:{number}:1: more than {limits.TOKENS:,} tokens "
                    "after preprocessing"
                )


def doubt_of(main: SourceFile, message: str) -> Guess:
    """A doubt about how the file is compiled, on which all of its rows rest."""
    return Guess(Position(main.name, 1, 1), message, is_everywhere=True)


def _spelled_out(text: str) -> str:
    """With the characters that universal character names stand for."""
    return _UNIVERSAL_NAME.sub(lambda name: chr(int(name[0][2:], 16)), text)


class _DirectiveReader:
    """Follows the preprocessor's line markers."""

    def __init__(self, main: SourceFile, lexed: Lexed) -> None:
        self.main = main
        self.lexed = lexed
        self.folder = str(main.path.parent) if main.path else ""
        self.files: dict[tuple[str, bool], SourceFile] = {}
        self.file = main
        self.number = 1
        self.includers: list[Position] = []
        self.stretches: list[Stretch] = []
        self.missing: set[str] = set()
        self.unplaced: list[str] = []

    def read(self, text: str) -> list[Stretch]:
        text, start = f"\n{text}\n#", 1
        for directive in _DIRECTIVE.finditer(text):
            # An offset does not count the first of these newlines.
            if (before := text[start : directive.start() + 1]).strip():
                self._add(before, start - 1)
            self.number += before.count("\n")
            start = directive.end() + 1
            if marker := _MARKER.match(directive[1]):
                self._follow(marker)
                continue
            if (words := directive[1][1:].lstrip()).startswith("pragma"):
                self._take_pragma(" ".join(words.removeprefix("pragma").split()), directive.start())
            self.number += 1
        return self.stretches

    def _add(self, text: str, offset: int, is_pragma: bool = False) -> None:
        is_library = self.file.name.startswith(_LIBRARY)
        self.stretches.append(Stretch(text, self.file, self.number, offset, is_library, is_pragma))

    def _take_pragma(self, pragma: str, offset: int) -> None:
        if pragma.startswith(MISSING_HEADER_PRAGMA):
            self._note_missing(pragma.removeprefix(MISSING_HEADER_PRAGMA).strip(' "'))
        elif pragma.startswith(DOUBT_PRAGMA):
            self.lexed.guesses.append(doubt_of(self.main, pragma.partition(" ")[2]))
        else:
            self._add(pragma, offset, is_pragma=True)

    def _follow(self, marker: re.Match[str]) -> None:
        self.number = int(marker[1][:18])
        if marker[2] is None:
            return
        flags = marker[3].split()
        if "1" in flags:
            self.includers.append(Position(self.file.name, self.number, 1))
        elif "2" in flags and self.includers:
            self.includers.pop()
        self.file = self._file_named(marker[2], is_system="3" in flags and "1" in flags)
        # The marker that returns from a header is the first to give the line of its #include.
        while self.unplaced and "2" in flags:
            self._warn_missing(self.unplaced.pop(), max(1, self.number - 1))

    def _file_named(self, spelling: str, is_system: bool) -> SourceFile:
        if spelling == "<stdin>":
            return self.main
        key = (spelling, not self.includers)
        if key not in self.files:
            name = _path_in(self.folder, spelling)
            is_system = is_system or name.startswith(_LIBRARY)
            if not is_system and not os.path.isabs(self.main.name) and os.path.isabs(name):
                name = os.path.relpath(name)
            is_itself = name == os.path.normpath(self.main.name)
            file = SourceFile(name, Path(name), None, not self.includers, is_system)
            self.files[key] = self.main if is_itself else file
        return self.files[key]

    def _note_missing(self, header: str) -> None:
        if header not in self.missing:
            self.missing.add(header)
            self.lexed.lacks_header = True
            if os.path.isabs(header):
                self._warn_missing(header, self.number)
            else:
                self.unplaced.append(header)

    def _warn_missing(self, header: str, line: int) -> None:
        position = Position(self.file.name, line, 1)
        self.lexed.guesses.append(Guess(position, f"header '{header}' was not found"))


def _path_in(folder: str, spelling: str) -> str:
    name = os.fsdecode(_ESCAPE.sub(_unescape, os.fsencode(spelling)))
    return os.path.normpath(os.path.join(folder, name))


def _unescape(match: re.Match[bytes]) -> bytes:
    escape = match[1]
    if len(escape) == 3:
        return bytes([int(escape, 8)])
    return {b"n": b"\n", b"t": b"\t"}.get(escape, escape)


def _set_attributes_aside(lexed: Lexed) -> None:
    """Fill the stream that the parser reads, and settle the words that are keywords by context."""
    tokens = lexed.source.tokens
    depth = index = 0
    for token in [token for token in tokens if token.type in _NOTABLE]:
        if token.index < index:
            continue
        lexed.stream += tokens[index : token.index]
        kind, index = token.type, token.index + 1
        following = tokens[index].type if index < len(tokens) else ""
        if kind == "ATTRIBUTE" or kind == following == "LBRACKET":
            end = past_brackets(tokens, index if kind == "ATTRIBUTE" else index - 1)
            move_aside(lexed, token.index, end, tokens[token.index : end])
            index = end
            continue
        if kind == "IGNORED":
            move_aside(lexed, token.index, index, [])
            continue
        if kind == "CONTEXTUAL":
            token.type = _keyword_in_context(token.value, following)
        else:
            depth = max(0, depth + BRACKETS[kind])
            if depth > limits.BRACKET_DEPTH:
                raise SourceError(
                    f"{token.file.name}:{token.line}:{token.column}: brackets nest more than "
                    f"{limits.BRACKET_DEPTH:,} deep"
                )
        lexed.stream.append(token)
    lexed.stream += tokens[index:]


def move_aside(lexed: Lexed, start: int, end: int, attribute: list[Token]) -> None:
    if attribute or start in lexed.attributes:
        later = lexed.attributes.get(end, [])
        lexed.attributes[end] = lexed.attributes.pop(start, []) + attribute + later
    if start in lexed.pragmas:
        lexed.pragmas[end] = lexed.pragmas.pop(start) + lexed.pragmas.get(end, [])


def _keyword_in_context(word: str, following: str) -> str:
    """These are keywords in C23 or GNU C, and ordinary names in older programs."""
    if word in keywords.CALL_LIKE_KEYWORDS:
        qualifies_asm = word == "asm" and following in ("VOLATILE", "GOTO", "INLINE")
        return keywords.CALL_LIKE_KEYWORDS[word] if following == "LPAREN" or qualifies_asm else "ID"
    return keywords.SPECIFIER_LIKE_KEYWORDS[word] if following in _TYPE_STARTS else "ID"


def past_brackets(tokens: list[Token], start: int) -> int:
    """The position after the bracket that closes the one at `start`."""
    if start >= len(tokens) or BRACKETS.get(tokens[start].type) != 1:
        return start
    depth = 0
    for index in range(start, len(tokens)):
        depth += BRACKETS.get(tokens[index].type, 0)
        if depth == 0:
            return index + 1
    return len(tokens)
