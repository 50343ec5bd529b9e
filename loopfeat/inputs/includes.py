"""What a file includes: as its text says, and as the preprocessor found."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from loopfeat.errors import SourceError
from loopfeat.frontend.headers import HEADER_FOLDER
from loopfeat.frontend.preprocessing.opening import open_source
from loopfeat.frontend.preprocessing.preprocess import MISSING_HEADER_PRAGMA

_INCLUDED_SOURCE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+\.c)[">]', re.MULTILINE)
_MARKER = re.compile(r'\n#(?:line)? *\d+ "((?:[^"\\\n]|\\.)*)"( 1\b)?')
_MISSING = re.compile(rf'#\s*pragma {MISSING_HEADER_PRAGMA} "(.*)"')


def included_sources(path: Path) -> list[Path]:
    """The C files that it names in an #include, as a unity build's file does."""
    try:
        return [path.parent / name for name in _INCLUDED_SOURCE.findall(open_source(path).text)]
    except SourceError:
        return []


def marked_files(preprocessed: str, folder: Path, only_entered: bool = False) -> Iterator[str]:
    """The files in its line markers, ours aside. `..` is kept, as it may follow a link."""
    for spelling, is_entered in dict.fromkeys(_MARKER.findall("\n" + preprocessed)):
        if (is_entered or not only_entered) and not spelling.startswith(str(HEADER_FOLDER)):
            with suppress(ValueError):
                # A line marker's name has the escapes of a C string.
                name = os.fsencode(spelling).decode("unicode_escape").encode("latin-1")
                if os.path.isfile(path := os.path.join(folder, os.fsdecode(name))):
                    yield path


def missing_headers(preprocessed: str) -> list[str]:
    return _MISSING.findall(preprocessed)
