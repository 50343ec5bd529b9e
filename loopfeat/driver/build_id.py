"""Telling one build of loopfeat from another, which the version alone does not do."""

import hashlib
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from loopfeat.frontend.headers import HEADER_FOLDER
from loopfeat.version import __version__

_PACKAGE = Path(__file__).parent.parent
_LIBRARIES = ("islpy", "pycparser", "sympy")


@cache
def own_version() -> str:
    """The version and a digest of the code and the headers, wherever they are installed."""
    digest = hashlib.sha256()
    for top, suffix in ((_PACKAGE, ".py"), (HEADER_FOLDER, ".h")):
        for folder, folders, files in os.walk(top):
            folders[:] = sorted(name for name in folders if name != "__pycache__")
            for name in sorted(files):
                if name.endswith(suffix) and not name.startswith("."):
                    with open(os.path.join(folder, name), "rb", buffering=0) as file:
                        digest.update(file.read())
    return f"{__version__}+{digest.hexdigest()[:16]}"


@cache
def installed_libraries() -> tuple[str, ...]:
    """Changes when Python or a library that shapes the rows is upgraded. None is imported."""
    origins = [spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
    return (sys.version, *[f"{s.st_size} {s.st_mtime_ns}" for s in map(os.stat, origins)])
