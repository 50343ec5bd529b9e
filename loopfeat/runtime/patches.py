"""Changes to the user's files as they are written, and the patch that makes them."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from loopfeat.features.source_text import written_range
from loopfeat.ir.source import SourceFile, Span

_BOM = "\ufeff"
_ONLY_COMMENTS = re.compile(r"(?:\s|/\*(?:(?!\*/).)*\*/|//[^\n]*)*+", re.DOTALL)


class UnwritableError(Exception):
    """The file's text does not have the shape that a change needs, as where a macro hides it."""


class Stretch(NamedTuple):
    """By offsets in the file's text, whose lines all end in a line feed."""

    file: SourceFile
    start: int
    end: int

    @staticmethod
    def of(span: Span) -> "Stretch":
        if not span.file.is_main or (found := written_range(span)) is None:
            raise UnwritableError
        return Stretch(span.file, *[offset_in(span.file, *place) for place in found])

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    @property
    def line_start(self) -> int:
        return self.file.text.rfind("\n", 0, self.start) + 1

    @property
    def margin(self) -> str:
        before = self.file.text[self.line_start : self.start]
        return before[: len(before) - len(before.lstrip())]

    @property
    def starts_line(self) -> bool:
        return not self.file.text[self.line_start : self.start].strip()

    def to(self, last: "Stretch") -> "Stretch":
        return self._replace(end=last.end)

    def becomes(self, text: str) -> "Change":
        return Change(self, text)

    def after(self, lines: Sequence[str]) -> "Change":
        """These lines come before it, each on a line of its own, as a directive must."""
        text = "".join(f"{self.margin}{line}\n" for line in lines)
        if self.starts_line:
            return Change(Stretch(self.file, self.line_start, self.line_start), text)
        blanks = len(before := self.file.text[: self.start]) - len(before.rstrip(" \t"))
        return Change(Stretch(self.file, self.start - blanks, self.start), f"\n{text}{self.margin}")

    def removed(self) -> "Change":
        """With its line, if it has that to itself."""
        rest = re.compile(r"[ \t]*(\n?)").match(self.file.text, self.end)
        assert rest
        if self.starts_line and rest[1]:
            return Change(Stretch(self.file, self.line_start, rest.end()), "")
        return Change(self._replace(end=rest.start(1)), "")


class Change(NamedTuple):
    stretch: Stretch
    text: str


def offset_in(file: SourceFile, line: int, column: int) -> int:
    return _line_starts(file)[line - 1] + column - 1


@lru_cache(maxsize=16)
def _line_starts(file: SourceFile) -> list[int]:
    return list(accumulate((len(line) + 1 for line in file.lines), initial=0))


def side_by_side(spans: Iterable[Span]) -> list[Stretch]:
    """Where they are written, if that is one after another with only comments between."""
    stretches = list(map(Stretch.of, spans))
    for first, second in pairwise(stretches):
        if first.file is not second.file or not is_blank(first.file, first.end, second.start):
            raise UnwritableError
    return stretches


def is_blank(file: SourceFile, start: int, end: int) -> bool:
    return start <= end and bool(_ONLY_COMMENTS.fullmatch(file.text, start, end))


def directive_before(stretch: Stretch, words: str) -> Stretch:
    """The `#pragma` that starts with this pattern, and that only other pragmas keep from it."""
    text, end = stretch.file.text, stretch.start
    lines = re.compile(r"^[ \t]*(#[ \t]*pragma[ \t]+((?:.*\\\n)*.*))", re.MULTILINE)
    for found in reversed(list(lines.finditer(text, 0, end))):
        if not is_blank(stretch.file, found.end(), end):
            break
        if re.match(words, " ".join(found[2].replace("\\\n", " ").split())):
            code = re.split(r"\s*(?://|/\*)", found[1])[0].rstrip()
            return Stretch(stretch.file, found.start(1), found.start(1) + len(code))
        end = found.start()
    raise UnwritableError


def fresh_name(wanted: str, taken: Iterable[str]) -> str:
    words = set(taken)
    return next(
        name for n in range(1, len(words) + 2) if (name := wanted + str(n) * (n > 1)) not in words
    )


def changed_texts(changes: Iterable[Change]) -> dict[SourceFile, str]:
    by_file: dict[SourceFile, list[Change]] = {}
    for change in changes:
        by_file.setdefault(change.stretch.file, []).append(change)
    texts = {}
    for file, own in by_file.items():
        parts, done = [], 0
        for (_, start, end), text in sorted(own, key=lambda change: change.stretch[1:]):
            if start < done:
                raise UnwritableError
            parts += [file.text[done:start], text]
            done = end
        texts[file] = "".join([*parts, file.text[done:]])
    return texts


def patch_of(changes: Iterable[Change]) -> str:
    """For `git apply` or `patch -p1`, in the folder that `patch_folder` names."""
    texts = changed_texts(changes)
    folder = patch_folder(texts)
    return "".join(line for file, text in texts.items() for line in _diff(file, text, folder))


def patch_folder(files: Iterable[SourceFile]) -> Path:
    """The current one, unless a file lies outside it."""
    paths = [Path(file.name).resolve() for file in files]
    if all(path.is_relative_to(Path.cwd()) for path in paths):
        return Path.cwd()
    return Path(os.path.commonpath([path.parent for path in paths]))


def _diff(file: SourceFile, text: str, folder: Path) -> Iterator[str]:
    path = Path(file.name).resolve()
    stored = path.read_bytes().decode(errors="surrogateescape")
    sides = [
        re.findall(r"[^\n]*\n|[^\n]+", side) for side in (stored, _as_stored(text, file, stored))
    ]
    name = path.relative_to(folder).as_posix()
    # A tab tells where a name with spaces ends.
    names = [f"{side}/{name}" + "\t" * (" " in name) for side in "ab"]
    for line in difflib.unified_diff(sides[0], sides[1], names[0], names[1]):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _as_stored(text: str, file: SourceFile, stored: str) -> str:
    """A line that stays keeps its own end, and a new one gets the file's first."""
    ends = re.findall(r"\r\n?|\n", stored) or ["\n"]
    new = text.split("\n")
    new_ends = [ends[0]] * len(new)
    for old, now, size in difflib.SequenceMatcher(None, file.lines, new).get_matching_blocks():
        kept = ends[old : old + size]
        new_ends[now : now + len(kept)] = kept
    lines = [line + end for line, end in zip(new[:-1], new_ends, strict=False)]
    return _BOM * stored.startswith(_BOM) + "".join(lines) + new[-1]
