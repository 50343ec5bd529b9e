"""What a report is called."""

import os
from collections.abc import Sequence
from pathlib import Path


def title_of(paths: Sequence[Path]) -> str:
    """The file or folder that holds all the inputs, after the name of its repository."""
    if not paths:
        return "standard input"
    try:
        common = Path(os.path.commonpath([os.path.abspath(path) for path in paths]))
    except ValueError:  # They are on several drives.
        common = Path()
    top = next((f for f in (common, *common.parents) if os.path.exists(f / ".git")), common)
    if top.name:
        return common.relative_to(top.parent).as_posix()
    return common.name or f"{paths[0].name} and others"
