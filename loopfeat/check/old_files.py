"""What each file held at a commit. One that git does not track is taken to be generated."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from loopfeat.check.git import Commit, WorkTree
from loopfeat.errors import UsageError

RECORD_INSTEAD = "record a baseline there, and compare with --baseline"
_TEMPLATE_VARIABLE = re.compile(rb"@\w+@|\$\{\w+\}|#\s*(cmake|meson)define")


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


class OldFiles:
    """Every path is absolute, and has no link among its folders."""

    def __init__(
        self, commit: Commit, today: WorkTree, build: str | None, warn: Callable[[str], None]
    ) -> None:
        self.commit, self.today, self._warn = commit, today, warn
        self.folders: dict[str, set[str]] = defaultdict(set)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for path in commit.files:
            self._by_stem[_stem(path)].append(path)
            while path != "/" and os.path.basename(path) not in self.folders[os.path.dirname(path)]:
                self.folders[os.path.dirname(path)].add(os.path.basename(path))
                path = os.path.dirname(path)
        # A header that was moved and not yet added would hide its old self.
        names = set(map(os.path.basename, commit.files))
        moved = {
            path
            for path in today.unadded
            if os.path.basename(path) in names and not (build and is_within(path, build))
        }
        self.newer = {
            path
            for path in (today.tracked | moved) - commit.files.keys() - self.folders.keys()
            if not self._unknown_submodule(path)
        }

    def is_tracked(self, path: str) -> bool:
        return path in self.commit.files or path in self.today.tracked

    def link_target(self, path: str) -> str | None:
        if blob := self.commit.files.get(path):
            return os.fsdecode(self.commit.read(path)) if blob.is_link else None
        return os.readlink(path) if path not in self.folders and os.path.islink(path) else None

    def names_in(self, path: str) -> set[str] | None:
        """None if it was no folder."""
        is_folder_today = os.path.isdir(path) and not os.path.islink(path)
        if path not in self.folders and (path in self.commit.files or not is_folder_today):
            return None
        is_listed = is_folder_today and os.access(path, os.R_OK)
        names = {*self.folders.get(path, ()), *(os.listdir(path) if is_listed else ())}
        return {name for name in names if os.path.join(path, name) not in self.newer}

    def content(self, path: str) -> bytes:
        if path in self.commit.files:
            return self.commit.read(path)
        if submodule := self._unknown_submodule(path):
            raise self.lacking(submodule)
        made = Path(path).read_bytes()
        return made if path in self.newer else self._as_generated_then(path, made)

    def lacking(self, submodule: str) -> UsageError:
        name = os.path.relpath(submodule)
        if submodule in self.today.repositories:
            old = self.commit.unknown_submodules[submodule]
            return UsageError(
                f"--against: the submodule {name} lacks the commit that it had at "
                f"{self.commit.revision}; run `git -C {name} fetch origin {old}`"
            )
        return UsageError(
            f"--against: the submodule {name} is not there; run "
            f"`git submodule update --init --recursive`, or leave it out with --exclude {name}"
        )

    def _unknown_submodule(self, path: str) -> str | None:
        return next((s for s in self.commit.unknown_submodules if is_within(path, s)), None)

    def _as_generated_then(self, path: str, made: bytes) -> bytes:
        """A copy of a tracked file, or a template filled in line by line, is made again."""
        lines, name = made.splitlines(), os.path.basename(path)
        sources = [
            source
            for source in self._by_stem[_stem(path)]
            if not self.commit.files[source].is_link and os.path.isfile(source)
            if os.path.basename(source).startswith(name) or source.endswith(".in")
        ]
        changed = []
        for source in sources:
            now, then = (
                Path(source).read_bytes().splitlines(),
                self.commit.read(source).splitlines(),
            )
            if now == then:
                continue
            if not _is_filled_in(now, lines):
                changed += [source] if os.path.basename(source) != name else []
                continue
            filled = dict(zip(now, lines, strict=True))
            if any(line not in filled and _TEMPLATE_VARIABLE.search(line) for line in then):
                raise UsageError(
                    f"--against: {os.path.relpath(source)} has changed, and only the build at "
                    f"{self.commit.revision} can make {name} from it; {RECORD_INSTEAD}"
                )
            return b"".join(filled.get(line, line) + b"\n" for line in then)
        for source in changed:
            self._warn(
                f"{os.path.relpath(source)}: has changed, but both sides read today's {name}"
            )
        return made


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def _is_filled_in(template: list[bytes], made: list[bytes]) -> bool:
    return len(template) == len(made) and all(
        line == result or _TEMPLATE_VARIABLE.search(line)
        for line, result in zip(template, made, strict=True)
    )
