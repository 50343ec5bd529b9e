"""File names and flags, as the user's own compiler is given them."""

import os

from loopfeat.frontend.preprocessing.search_path import reading_first
from loopfeat.settings import CompileFlags


def path_literal(path: str | os.PathLike[str]) -> str:
    """A C string. Every byte is escaped, so that no name can end it early."""
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(path)) + '"'


def flag_words(flags: CompileFlags) -> list[str]:
    return [
        word
        for flag, value in flags.flags
        for word in (reading_first(flag, value) if flag == "-include" else (flag, value))
    ]
