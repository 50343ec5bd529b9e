"""Our own C library headers: where they are, and which one declares a name."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A checkout keeps them beside the package, and a wheel inside it.
HEADER_FOLDER = next(
    folder
    for folder in (_PACKAGE.parent / "fake_libc_include", _PACKAGE / "fake_libc_include")
    if folder.is_dir()
)

PROTOTYPE = re.compile(r"(?!typedef)[A-Za-z_][\w ]*[ *](\w+)\(.*\);")
_MACRO_OR_OBJECT = re.compile(r"#\s*define (\w+)|(?:typedef |extern |\} )[^(]*?(\w+);")
_SHARED_INCLUDE = re.compile(r'#\s*include ["<](_shared/[^">]+)[">]')
# Headers whose names are specific enough to be recognised in a file that includes nothing.
_RECOGNISABLE = (
    *("stddef.h", "stdint.h", "limits.h", "float.h", "stdarg.h", "stdio.h", "stdlib.h"),
    *("string.h", "math.h", "ctype.h", "assert.h", "time.h", "errno.h", "omp.h", "sys/types.h"),
)
_POSIX = ("unistd.h", "fcntl.h", "strings.h")


@cache
def _declarations(headers: tuple[str, ...] = _RECOGNISABLE) -> dict[str, tuple[str, str]]:
    """Each name's header, and the line that declares it."""
    index: dict[str, tuple[str, str]] = {}
    for header in headers:
        files = [header]
        for file in files:
            for line in (HEADER_FOLDER / file).read_text(encoding="utf-8").splitlines():
                if match := PROTOTYPE.match(line) or _MACRO_OR_OBJECT.match(line):
                    index.setdefault(match[match.lastindex or 0], (header, line))
                elif (match := _SHARED_INCLUDE.match(line)) and match[1] not in files:
                    files.append(match[1])
    return index


def header_declaring(name: str) -> str | None:
    return _declarations().get(name, (None, ""))[0]


def prototype_of(name: str) -> str | None:
    line = (_declarations().get(name) or _declarations(_POSIX).get(name, ("", "")))[1]
    return line if PROTOTYPE.match(line) else None
