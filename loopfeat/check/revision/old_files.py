"""What each file held at a commit. One that git does not track is taken to be generated."""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from loopfeat.check.revision.git import Commit, WorkTree
from loopfeat.check.revision.templates import Filling, filling_of
from loopfeat.errors import UsageError

RECORD_INSTEAD = "record a baseline there, and compare with --baseline"
_TEMPLATE_NAME = re.compile(r"\.in(\.\w+)?$|\.[ch]\.\w+$")


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


class OldFiles:
    """Every path is absolute, and has no link among its folders."""

    def __init__(
        self, commit: Commit, today: WorkTree, build: str | None, warn: Callable[[str], None]
    ) -> None:
        self.commit, self.today, self.build, self._warn = commit, today, build, warn
        self.deleted = [path for path in commit.files if not os.path.lexists(path)]
        self.folders: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in commit.files:
            self._by_name[os.path.basename(path)].append(path)
            while path != "/" and os.path.basename(path) not in self.folders[os.path.dirname(path)]:
                self.folders[os.path.dirname(path)].add(os.path.basename(path))
                path = os.path.dirname(path)
        # A header that was moved and not yet added would hide its old self.
        moved = {
            path
            for path in today.unadded
            if os.path.basename(path) in self._by_name and not self.is_in_build(path)
        }
        self.newer = {
            path
            for path in (today.tracked | moved) - commit.files.keys() - self.folders.keys()
            if not self._unknown_submodule(path)
        }

    def is_tracked(self, path: str) -> bool:
        return path in self.commit.files or path in self.today.tracked

    def is_in_build(self, path: str) -> bool:
        return self.build is not None and is_within(path, self.build)

    def has_changed(self, path: str) -> bool:
        return path not in self.commit.files or self.commit.read(path) != Path(path).read_bytes()

    def has_template(self, path: str) -> bool:
        return bool(self._fillings(path, Path(path).read_bytes()))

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
        name, old = os.path.relpath(submodule), self.commit.unknown_submodules.get(submodule)
        exclude = shlex.join(["--exclude", os.path.relpath(submodule, self.today.root)])
        if submodule in self.today.repositories:
            fetch = shlex.join(["git", "-C", name, "fetch", "origin", str(old)])
            cause = f"lacks the commit that it had at {self.commit.revision}; run `{fetch}`"
        elif submodule in self.today.absent_submodules:
            cause = f"is not there; run `git submodule update --init --recursive`, or add {exclude}"
        else:
            cause = f"of {self.commit.revision} is gone; run `git fetch ITS_URL {old}`"
        return UsageError(f"--against: the submodule {name} {cause}")

    def _unknown_submodule(self, path: str) -> str | None:
        return next((s for s in self.commit.unknown_submodules if is_within(path, s)), None)

    def _as_generated_then(self, path: str, made: bytes) -> bytes:
        """A copy of a tracked file, or a template that the build filled in, is made again."""
        name = os.path.basename(path)
        for source, filling in self._fillings(path, made)[:1]:
            if (before := self._old_self(source)) is None:
                return made
            if (text := filling.applied_to(self.commit.read(before))) is None:
                raise UsageError(
                    f"--against: {os.path.relpath(source)} has changed, and only the build at "
                    f"{self.commit.revision} can make {name} from it; {RECORD_INSTEAD}"
                )
            return text
        for source in self._templates:
            if os.path.basename(source).startswith(name) and self.has_changed(source):
                self._warn(
                    f"{os.path.relpath(source)}: has changed, but both sides read today's {name}"
                )
        return made

    def _fillings(self, path: str, made: bytes) -> list[tuple[str, Filling]]:
        """What it may be made from: the likeliest by its path first, and then one that changed."""
        copies = [f for f in self._by_name.get(os.path.basename(path), ()) if os.path.isfile(f)]
        texts = {copy: Path(copy).read_bytes() for copy in copies} | self._templates
        found = [(file, filling) for file in texts if (filling := filling_of(texts[file], made))]

        def likeness(source: str) -> tuple[int, bool]:
            ends = [re.split(r"[/.]", file) for file in (source, path)]
            return len(set(ends[0]) & set(ends[1])), self.has_changed(source)

        return sorted(found, key=lambda pair: likeness(pair[0]), reverse=True)

    @cached_property
    def _templates(self) -> dict[str, bytes]:
        return {
            file: Path(file).read_bytes()
            for file in sorted(self.today.tracked | self.today.unadded)
            if _TEMPLATE_NAME.search(file) and os.path.isfile(file) and not self.is_in_build(file)
        }

    def _old_self(self, path: str) -> str | None:
        """The same file, or a deleted one of its name."""
        namesakes = self._by_name.get(os.path.basename(path), [])
        moved = (file for file in namesakes if not os.path.lexists(file))
        return path if path in namesakes else next(moved, None)
