"""An input's text, as written and as preprocessed. The parser is not imported for this."""

import re
from dataclasses import field
from pathlib import Path

from loopfeat import limits
from loopfeat.declaring import frozen_value
from loopfeat.errors import SourceError
from loopfeat.frontend.preprocessing.other_entries import with_doubt_of_other_entries
from loopfeat.frontend.preprocessing.preprocess import Preprocessed, preprocess
from loopfeat.frontend.preprocessing.target import settled
from loopfeat.ir.source import SourceFile
from loopfeat.settings import CompileFlags

IS_CPP = "this is C++, and loopfeat reads only C"
IS_NOT_TEXT = "holds NUL bytes, so it is binary or UTF-16; save C as UTF-8"
_CPP_SUFFIXES = frozenset([".cc", ".cpp", ".cxx", ".c++", ".C", ".hpp", ".hh", ".hxx", ".ii"])


def open_source(path: Path) -> SourceFile:
    name = str(path)
    if path.suffix in _CPP_SUFFIXES:
        raise SourceError(f"{name}: {IS_CPP}")
    try:
        if path.exists() and not path.is_file():
            raise SourceError(f"{name}: not a regular file; give '-' to read standard input")
        with path.open("rb") as file:
            return source_from_bytes(name, file.read(limits.SOURCE_BYTES + 1), path)
    except OSError as error:
        raise SourceError(f"{name}: {error.strerror}") from None


def source_from_bytes(name: str, data: bytes, path: Path | None = None) -> SourceFile:
    if len(data) > limits.SOURCE_BYTES:
        raise SourceError(f"{name}: larger than {limits.SOURCE_BYTES // limits.MEGABYTE} MB")
    if b"\0" in data.rstrip(b"\0"):
        raise SourceError(f"{name}: {IS_NOT_TEXT}")
    text = data.decode("utf-8-sig", errors="surrogateescape")
    return SourceFile(name, path, re.sub(r"\r\n?", "\n", text), is_main=True)


@frozen_value
class Opened:
    """`texts` keeps each run of the preprocessor, by the standard headers that it read first."""

    main: SourceFile
    flags: CompileFlags
    texts: dict[tuple[str, ...], Preprocessed] = field(default_factory=dict)
    # The text was made with the real headers, so nothing may be added to it.
    is_final: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "flags", settled(self.flags))

    @property
    def is_preprocessed(self) -> bool:
        return self.is_final or self.main.name.endswith(".i")

    def preprocessed(self, implied: tuple[str, ...] = ()) -> Preprocessed:
        if implied not in self.texts:
            if self.is_preprocessed:
                text = Preprocessed(self.main.text)
            else:
                text = preprocess(self.main, self.flags, implied)
                text = with_doubt_of_other_entries(text, self.main, self.flags, implied)
            self.texts[implied] = text
        return self.texts[implied]
