"""The comments that speak to loopfeat, such as `// loopfeat: assume at[i] are distinct`."""

import re
from functools import lru_cache
from typing import NamedTuple

from loopfeat.ir import nodes as ir
from loopfeat.ir.source import LITERAL, Position, SourceFile

_NOTE = re.compile(
    rf"{LITERAL}|(?://|/\*|^\s*\*)[^\n]*?\bloopfeat\s*:\s*([\w-]*)(.*?)(?:\*/|$)", re.IGNORECASE
)
_KEYWORDS = ("for", "while", "do")


class Note(NamedTuple):
    word: str
    rest: str
    position: Position


def notes_on(loop: ir.Loop) -> list[Note]:
    """Those on the loop's first line, or above it with only comments and pragmas between."""
    file = loop.span.file
    if not _has_notes(file):
        return []
    start, notes = loop.span.start, []
    earlier = [word for word in file.words.get(start.line, []) if word.column < start.column]
    if any(word.text in _KEYWORDS for word in earlier):
        return []
    for line in range(min(start.line, len(file.lines)), 0, -1):
        words = file.words.get(line, [])
        if line < start.line and [word.text for word in words[:2]] not in ([], ["#", "pragma"]):
            break
        notes += [
            Note(found[1], found[2].strip(), Position(file.name, line, found.start() + 1))
            for found in _NOTE.finditer(file.lines[line - 1])
            if found[1] is not None
        ]
    return notes


@lru_cache(maxsize=16)
def _has_notes(file: SourceFile) -> bool:
    return "loopfeat" in file.text.lower()
