"""Preprocessed text to tokens.

Pragmas and attributes may stand almost anywhere, so they leave the token stream here and are
kept by the position of the token that follows them.
"""

import os
import re
from dataclasses import field
from functools import lru_cache
from pathlib import Path

from loopfeat import limits
from loopfeat.declaring import entity
from loopfeat.errors import SourceError
from loopfeat.frontend.headers import HEADER_FOLDER, PROTOTYPE
from loopfeat.frontend.parsing import keywords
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
_WORD = re.compile(r"\w+")
_PLAIN_TYPEDEF = re.compile(r"typedef (?:[\w *]*|struct \{[\w *\[\];]*\})[ *](\w+);")
_EXTERN_FUNCTION = re.compile(r"\s*extern [\w *]*?[ *](?!__attribute)(\w+) ?\((?!\*)[^{=]*")
# Our SIMD headers' macros put many of these on one line.
_INTRINSIC = re.compile(r"__attribute__\(\(__const__\)\) [\w ]+ (\w+) ?\([\w ,]*\);")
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
    # The words in the text of assembly, which may do anything with what it names.
    named_by_assembly: set[str] = field(default_factory=set)


def lex(text: str, main: SourceFile, dialect: Dialect) -> Lexed:
    lexed = Lexed(SourceMap([]))
    lines = _without_unused_declarations(_LineReader(main, lexed).read(text))
    types = keywords.token_types(dialect)
    tokens = lexed.source.tokens
    for line in lines:
        if line.is_pragma:
            pragma = Pragma(_spelled_out(line.text), line.offset)
            lexed.pragmas.setdefault(len(tokens), []).append(pragma)
            continue
        file, number = line.file, line.number
        lexed.source.line_starts.append((len(tokens), line.offset))
        for index, match in enumerate(_TOKEN.finditer(line.text), len(tokens)):
            value = match[0]
            kind = types.get(value) or _TYPE_BY_GROUP[match.lastindex or 0]
            if kind == "LITERAL":
                kind = "STRING_LITERAL" if value[-1] == '"' else "CHAR_CONST"
            elif kind == "ID" and "\\" in value:
                lexed.source.escaped_lengths[index] = len(value)
                value = _spelled_out(value)
            tokens.append(Token(kind, value, index, file, number, match.start() + 1))
            if index >= limits.TOKENS:
                raise SourceError(
                    f"{file.name}:{number}:1: more than {limits.TOKENS:,} tokens "
                    "after preprocessing"
                )
    _set_attributes_aside(lexed)
    return lexed


def doubt_of(main: SourceFile, message: str) -> Guess:
    """A doubt about how the file is compiled, on which all of its rows rest."""
    return Guess(Position(main.name, 1, 1), message, is_everywhere=True)


def _spelled_out(text: str) -> str:
    """With the characters that universal character names stand for."""
    return _UNIVERSAL_NAME.sub(lambda name: chr(int(name[0][2:], 16)), text)


@entity
class _Line:
    text: str
    file: SourceFile
    number: int
    offset: int
    is_library: bool
    is_pragma: bool = False


def _without_unused_declarations(lines: list[_Line]) -> list[_Line]:
    """Most of a system header declares names that the file never uses, and need not be parsed."""
    used = set(_WORD.findall(" ".join([line.text for line in lines if not line.file.is_system])))
    kept: list[_Line] = []
    for group in reversed(_declarations(lines)):
        if group[0].is_library:
            group[0].text = _INTRINSIC.sub(lambda m: m[0] if m[1] in used else "", group[0].text)
        if group[0].file.is_system:
            text = " ".join([line.text for line in group])
            if (names := _declared_names(text, group[0].is_library)) and used.isdisjoint(names):
                continue
            used.update(_WORD.findall(text))
        kept += reversed(group)
    return kept[::-1]


def _declarations(lines: list[_Line]) -> list[list[_Line]]:
    """Each line alone, but for the system's prototypes. Ours keep to one line."""
    groups: list[list[_Line]] = []
    is_open = False
    for line in lines:
        if is_open and line.file is groups[-1][0].file:
            groups[-1].append(line)
        else:
            groups.append([line])
            is_open = line.file.is_system and line.text.startswith("extern ")
        is_open = is_open and not line.text.rstrip().endswith((";", "{", "}"))
    return groups


@lru_cache(maxsize=5_000)
def _declared_names(text: str, is_library: bool) -> list[str]:
    """Nothing, unless the text is sure to do no more than declare these."""
    if is_library:
        match = PROTOTYPE.match(text) or _PLAIN_TYPEDEF.fullmatch(text)
        return [match[1]] if match else []
    *declarations, rest = text.split(";")
    matches = [_EXTERN_FUNCTION.fullmatch(declaration) for declaration in declarations]
    return [match[1] for match in matches if match] if all(matches) and not rest.strip() else []


class _LineReader:
    """Follows the preprocessor's line markers."""

    def __init__(self, main: SourceFile, lexed: Lexed) -> None:
        self.main = main
        self.lexed = lexed
        self.folder = main.path.parent if main.path else Path()
        self.files: dict[tuple[str, bool], SourceFile] = {}
        self.file = main
        self.number = 1
        self.includers: list[Position] = []
        self.missing: set[str] = set()
        self.unplaced: list[str] = []

    def read(self, text: str) -> list[_Line]:
        lines = []
        is_library = False
        end = 0
        for line in text.split("\n"):
            offset, end = end, end + len(line) + 1
            stripped = line.strip()
            if not stripped:
                pass
            elif stripped[0] != "#":
                lines.append(_Line(line, self.file, self.number, offset, is_library))
            elif marker := _MARKER.match(stripped):
                self._follow(marker)
                is_library = self.file.name.startswith(str(HEADER_FOLDER))
                continue
            elif (directive := stripped[1:].lstrip()).startswith("pragma"):
                pragma = " ".join(directive.removeprefix("pragma").split())
                if pragma.startswith(MISSING_HEADER_PRAGMA):
                    self._note_missing(pragma.removeprefix(MISSING_HEADER_PRAGMA).strip(' "'))
                elif pragma.startswith(DOUBT_PRAGMA):
                    self.lexed.guesses.append(doubt_of(self.main, pragma.partition(" ")[2]))
                else:
                    lines.append(_Line(pragma, self.file, self.number, offset, is_library, True))
            self.number += 1
        return lines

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
            name = os.fsdecode(_ESCAPE.sub(_unescape, os.fsencode(spelling)))
            name = os.path.normpath(self.folder / name)
            is_system = is_system or name.startswith(str(HEADER_FOLDER))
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


def _unescape(match: re.Match[bytes]) -> bytes:
    escape = match[1]
    if len(escape) == 3:
        return bytes([int(escape, 8)])
    return {b"n": b"\n", b"t": b"\t"}.get(escape, escape)


def _set_attributes_aside(lexed: Lexed) -> None:
    """Fill the stream that the parser reads, and settle the words that are keywords by context."""
    tokens = lexed.source.tokens
    depth = index = 0
    while index < len(tokens):
        token = tokens[index]
        kind = token.type
        index += 1
        if kind not in _NOTABLE:
            lexed.stream.append(token)
            continue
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
