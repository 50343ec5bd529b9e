"""The comments `// loopfeat: parallel` and `// loopfeat: ignore`."""

import re

from loopfeat.errors import SourceError
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import LITERAL

_MARKER = re.compile(rf"{LITERAL}|(?://|/\*|^\s*\*)[^\n]*?\bloopfeat\s*:\s*([\w-]*)", re.IGNORECASE)
_KEYWORDS = ("for", "while", "do")


def marker_of(loop: ir.Loop) -> str | None:
    """It stands on the loop's first line, or above it with only comments and pragmas between."""
    file, start = loop.span.file, loop.span.start
    earlier = [word for word in file.words.get(start.line, []) if word.column < start.column]
    if any(word.text in _KEYWORDS for word in earlier):
        return None
    for line in range(min(start.line, len(file.lines)), 0, -1):
        words = file.words.get(line, [])
        if line < start.line and [word.text for word in words[:2]] not in ([], ["#", "pragma"]):
            break
        for found in _MARKER.finditer(file.lines[line - 1]):
            if found[1] is None:
                continue
            if found[1].lower() not in ("parallel", "ignore"):
                raise SourceError(
                    f"{file.name}:{line}:{found.start() + 1}: unknown marker '{found[1]}'; "
                    "write `loopfeat: parallel` or `loopfeat: ignore`"
                )
            return found[1].lower()
    return None
