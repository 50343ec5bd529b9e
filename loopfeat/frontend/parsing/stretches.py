"""Preprocessed text as stretches of lines, without the system's declarations that go unused.

Most of a system header declares names that the file never uses, and need not be parsed.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from loopfeat.frontend.headers import PROTOTYPE
from loopfeat.ir.source import SourceFile

_WORD = re.compile(r"\w+")
_INTRINSIC = re.compile(r"__attribute__\(\(__const__\)\) [\w ]+ (\w+) ?\([\w ,]*\);")
# Each group of these is a name that is declared.
_LIBRARY_DECLARATIONS = (
    _INTRINSIC,
    PROTOTYPE,
    re.compile(r"(?:typedef|extern) [\w *]*[ *](\w+);"),
    re.compile(r"typedef [\w *]*\(\*(\w+)\)\([\w *,]*\);"),
    re.compile(r"(?:typedef )?(?:struct|union) (?:(\w+) )?\{[\w *\[\];]*\} ?(\w+)?;"),
)
_EXTERN_FUNCTION = re.compile(r"\s*extern [\w *]*?[ *](?!__attribute)(\w+) ?\((?!\*)[^{=]*")


class Line(NamedTuple):
    """Its number and offset count from the start of its stretch."""

    text: str
    number: int
    offset: int
    # Where in the line the text starts, if it is only a part of it.
    indent: int = 0


class Stretch(NamedTuple):
    """The text between two directives, or else one pragma."""

    text: str
    file: SourceFile
    number: int
    offset: int
    is_library: bool
    is_pragma: bool = False


class _Declaration(NamedTuple):
    lines: tuple[Line, ...]
    # Empty, unless it is sure to do no more than declare these.
    names: frozenset[str]
    words: frozenset[str]


class _Declarations:
    """Those of one stretch."""

    def __init__(self, declarations: list[_Declaration]) -> None:
        self._all = declarations
        self._unnamed = [each for each in declarations if not each.names]
        self._names = frozenset[str]().union(*[each.names for each in declarations])

    def needed(self, used: set[str]) -> list[_Declaration]:
        if used.isdisjoint(self._names):
            return self._unnamed
        return [each for each in self._all if not each.names or not used.isdisjoint(each.names)]


def needed_lines(stretches: list[Stretch]) -> Iterator[tuple[Stretch, Iterable[Line]]]:
    used = set(
        _WORD.findall(" ".join([each.text for each in stretches if not each.file.is_system]))
    )
    declared = {
        at: _declarations(each.text, each.is_library)
        for at, each in enumerate(stretches)
        if each.file.is_system and not each.is_pragma
    }
    needed: dict[int, list[_Declaration]] = {}
    known = -1
    while known < len(used):
        known = len(used)
        for at in reversed(declared):
            needed[at] = declared[at].needed(used)
            used.update(*[each.words for each in needed[at]])
    for at, stretch in enumerate(stretches):
        if at in needed:
            yield stretch, [line for each in needed[at] for line in each.lines]
        else:
            yield stretch, _lines(stretch.text)


def _lines(text: str) -> list[Line]:
    lines, offset = [], 0
    for number, line in enumerate(text.split("\n")):
        if line and not line.isspace():
            lines.append(Line(line, number, offset))
        offset += len(line) + 1
    return lines


# Each file that includes a header gets the same stretches from it.
@lru_cache(maxsize=1_000)
def _declarations(text: str, is_library: bool) -> _Declarations:
    """Each line alone, but for our structs and the system's prototypes."""
    groups: list[list[Line]] = []
    is_open = False
    lines = _lines(text)
    for line in chain(*map(_parts, lines)) if is_library else lines:
        if is_open:
            groups[-1].append(line)
        else:
            groups.append([line])
        if is_library:
            is_open = line.text[0] != "}" if is_open else line.text.endswith("{")
        else:
            is_open = is_open or line.text.startswith("extern ")
            is_open = is_open and not line.text.rstrip().endswith((";", "{", "}"))
    return _Declarations([_declaration(tuple(group), is_library) for group in groups])


def _parts(line: Line) -> list[Line]:
    """Our SIMD headers' macros put many prototypes on one line."""
    if "__const__" not in line.text:
        return [line]
    cuts = [0, *[at for match in _INTRINSIC.finditer(line.text) for at in match.span()], None]
    parts = [line._replace(text=line.text[a:b], indent=a or 0) for a, b in pairwise(cuts)]
    return [part for part in parts if part.text.strip()]


def _declaration(lines: tuple[Line, ...], is_library: bool) -> _Declaration:
    text = " ".join([line.text for line in lines])
    names = _library_names(text) if is_library else _function_names(text)
    return _Declaration(lines, frozenset(names), frozenset(_WORD.findall(text)))


def _library_names(text: str) -> list[str]:
    for pattern in _LIBRARY_DECLARATIONS:
        if match := pattern.fullmatch(text):
            return [name for name in match.groups() if name]
    return []


def _function_names(text: str) -> list[str]:
    *declarations, rest = text.split(";")
    matches = [_EXTERN_FUNCTION.fullmatch(declaration) for declaration in declarations]
    return [match[1] for match in matches if match] if all(matches) and not rest.strip() else []
