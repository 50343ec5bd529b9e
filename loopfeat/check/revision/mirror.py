"""The whole file system as it was at a commit, made under a scratch folder as it is needed.

Each entry starts out borrowed, as a link to today's. To claim a path puts the old file or folder
in place of each borrowed entry on the way. Links and absolute #include lines are made to lead back
into the mirror, so whatever reads only claimed files has read nothing of today's tracked ones.
"""

import os
import re
from pathlib import Path

from loopfeat.check.revision.old_files import OldFiles, is_within

_ABSOLUTE_INCLUDE = re.compile(rb'(#[ \t]*(?:include|include_next|import)[ \t]*["<])(/[^">\n]*)(.)')
_MOST_LINKS = 40


class Mirror:
    def __init__(self, scratch: str, old: OldFiles) -> None:
        self._top, self._old = os.path.join(os.path.realpath(scratch), "old"), old
        self._borrowed: set[str] = set()
        self._links: dict[str, str] = {}
        self.claims = 0
        self._make("/")
        # What today's tree cannot lend, and what must be seen to be missing. The headers save runs.
        for path, blob in old.commit.files.items():
            is_lent = os.path.isfile(path) and not os.path.islink(path) and not blob.is_link
            if not is_lent or path.endswith(".h"):
                self.claim(path, follows_link=False)
        for folder in set(map(os.path.dirname, old.newer)):
            self.claim(folder)

    def place(self, path: str) -> str:
        """Where an absolute path of today's lies in the mirror."""
        return self._top + path

    def without_top(self, text: str) -> str:
        return text.replace(self._top + "/", "/")

    def holds(self, path: str) -> bool:
        return is_within(os.path.realpath(path), self._top)

    def claim(self, path: str, follows_link: bool = True) -> str:
        """Walks an absolute path as the system would, and gives where it ends."""
        here, parts, links = "/", path.split("/")[::-1], 0
        while parts and links < _MOST_LINKS:
            here = os.path.normpath(os.path.join(here, parts.pop()))
            if here in self._borrowed:
                self._borrowed.remove(here)
                os.unlink(self.place(here))
                self._make(here)
            if here in self._links and (parts or follows_link):
                here, parts, links = "/", parts + self._links[here].split("/")[::-1], links + 1
        return here

    def claim_newer(self, path: str) -> None:
        """Put in a file that the commit did not have yet."""
        if self.claim(path) == path and not os.path.lexists(self.place(path)):
            os.makedirs(self.place(self.claim(os.path.dirname(path))), exist_ok=True)
            self._make(path)

    def _make(self, path: str) -> None:
        self.claims += 1
        old, place = self._old, self.place(path)
        if (target := old.link_target(path)) is not None:
            self._links[path] = os.path.join(os.path.dirname(path), target)
            os.symlink(self.place(self._links[path]), place)
        elif (names := old.names_in(path)) is not None:
            os.mkdir(place)
            for entry in [os.path.join(path, name) for name in names]:
                os.symlink(entry, self.place(entry))
                self._borrowed.add(entry)
        elif path in old.commit.files or os.path.isfile(path):
            Path(place).write_bytes(_ABSOLUTE_INCLUDE.sub(self._redirect, old.content(path)))

    def _redirect(self, include: re.Match[bytes]) -> bytes:
        """A generated list of sources or headers may name one that the commit did not have yet."""
        path = os.fsdecode(include[2])
        if os.path.realpath(path) in self._old.newer:
            return b""
        return include[1] + os.fsencode(self.place(path)) + include[3]
