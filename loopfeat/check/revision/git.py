"""Reading a commit's files, those of its submodules too. Nothing in the repository is changed."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from loopfeat.declaring import frozen_value
from loopfeat.errors import UsageError

_SYMBOLIC_LINK, _SUBMODULE = "120000", "160000"


class Repository:
    def __init__(self, folder: str, cleanup: ExitStack, git_dir: str | None = None) -> None:
        """`git_dir` is a submodule's own."""
        self.folder, self.cleanup = folder, cleanup
        environment = dict(os.environ)
        if git_dir:
            # A hook sets these for the outer repository.
            for variable in ("GIT_INDEX_FILE", "GIT_COMMON_DIR"):
                environment.pop(variable, None)
            environment |= {"GIT_DIR": git_dir, "GIT_WORK_TREE": folder}
        self._where: dict[str, Any] = {"cwd": folder, "env": environment}

    def run(self, *arguments: str) -> str:
        try:
            run = subprocess.run(
                ["git", *arguments], stdin=subprocess.DEVNULL, capture_output=True, **self._where
            )
        except OSError:
            raise UsageError("--against needs git, which was not found") from None
        if run.returncode:
            raise UsageError(f"--against: {run.stderr.decode(errors='replace').strip()}")
        return os.fsdecode(run.stdout)

    def listed(self, command: str, *arguments: str) -> list[str]:
        return self.run(command, "-z", *arguments).split("\0")[:-1]

    def tree_of(self, revision: str) -> str | None:
        try:
            name = self.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
        except UsageError:
            return None
        return name.strip()

    def read(self, name: str) -> bytes | None:
        requests, answers = self._reader.stdin, self._reader.stdout
        assert requests is not None and answers is not None
        requests.write(f"{name}\n".encode())
        requests.flush()
        size = answers.readline().rpartition(b" ")[2].strip()
        return answers.read(int(size) + 1)[:-1] if size.isdigit() else None

    @cached_property
    def _reader(self) -> "subprocess.Popen[bytes]":
        command, pipe = ["git", "cat-file", "--batch"], subprocess.PIPE
        reader = subprocess.Popen(command, stdin=pipe, stdout=pipe, **self._where)
        return self.cleanup.enter_context(reader)


@frozen_value
class Blob:
    repository: Repository
    name: str
    is_link: bool


class WorkTree:
    """What git says of today's files. Every path is absolute, and free of links."""

    def __init__(self, root: Path, cleanup: ExitStack) -> None:
        self.root = os.path.realpath(root)
        if not os.path.exists(os.path.join(self.root, ".git")) and "GIT_DIR" not in os.environ:
            raise UsageError(
                "--against: this is not a git repository; run check inside the project's"
            )
        self.repositories = {self.root: Repository(self.root, cleanup)}
        self.tracked: set[str] = set()
        # Neither tracked nor ignored.
        self.unadded: set[str] = set()
        self.absent_submodules: list[str] = []
        self._add(self.repositories[self.root])

    def _add(self, repository: Repository) -> None:
        others = repository.listed("ls-files", "--others", "--exclude-standard")
        self.unadded.update(os.path.join(repository.folder, name) for name in others)
        for details, path in _entries(repository.listed("ls-files", "--stage"), repository.folder):
            if details[0] != _SUBMODULE:
                self.tracked.add(path)
            elif os.path.exists(git_dir := os.path.join(path, ".git")):
                self.repositories[path] = Repository(path, repository.cleanup, git_dir)
                self._add(self.repositories[path])
            else:
                self.absent_submodules.append(path)


class Commit:
    """The files of a revision, by the paths that they would have in the work tree."""

    def __init__(self, revision: str, today: WorkTree) -> None:
        self.revision, self._today = revision, today
        self.files: dict[str, Blob] = {}
        # The submodules whose commit is not at hand, with that commit.
        self.unknown_submodules: dict[str, str] = {}
        repository = today.repositories[today.root]
        tree = repository.tree_of(revision)
        if tree is None:
            raise UsageError(
                f"--against: no revision '{revision}'; in a shallow clone, fetch it first"
            )
        self._add(repository, tree, today.root)

    def read(self, path: str) -> bytes:
        blob = self.files[path]
        content = blob.repository.read(blob.name)
        if content is None:
            raise UsageError(
                f"--against: git has no contents for {os.path.relpath(path)} at {self.revision}; "
                "in a partial clone, fetch them first"
            )
        return content

    def _add(self, repository: Repository, tree: str, folder: str) -> None:
        listing = repository.listed("ls-tree", "-r", "--full-tree", tree)
        for (mode, _, name), path in _entries(listing, folder):
            if mode != _SUBMODULE:
                self.files[path] = Blob(repository, name, mode == _SYMBOLIC_LINK)
            elif holder := next(
                (r for r in self._stores(repository, path, folder) if r.tree_of(name)), None
            ):
                self._add(holder, name, path)
            else:
                self.unknown_submodules[path] = name

    def _stores(self, parent: Repository, path: str, top: str) -> Iterator[Repository]:
        """Where a submodule's commit may be. It may since have been removed, or moved."""
        if path in self._today.repositories:
            yield self._today.repositories[path]
        kept = parent.run("rev-parse", "--git-path", f"modules/{os.path.relpath(path, top)}")
        if os.path.isdir(store := os.path.join(parent.folder, kept.rstrip("\n"))):
            yield Repository(store, parent.cleanup, store)
        yield from self._today.repositories.values()


def _entries(listing: Iterable[str], folder: str) -> Iterator[tuple[list[str], str]]:
    for entry in listing:
        details, _, name = entry.partition("\t")
        if {"..", ".", ""}.isdisjoint(name.split("/")):
            yield details.split(), os.path.join(folder, name)
