"""The outcomes of earlier runs, each a file of compressed JSON that is named for its key.

There are no locks. zlib's checksum makes a miss of an entry that is damaged, half written, or a
mixture from runs that wrote it at once.
"""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, Protocol

from loopfeat.declaring import frozen_value
from loopfeat.driver.build_id import installed_libraries, own_version
from loopfeat.driver.outcomes import Found, Outcome
from loopfeat.errors import SourceError
from loopfeat.frontend.preprocessing.opening import Opened
from loopfeat.inputs.discovery import Input
from loopfeat.inputs.includes import marked_files
from loopfeat.settings import Settings

# Each subfolder keeps to its share of the size, so a write never looks at the whole cache.
_SUBFOLDERS = 256
_DISK_BLOCK = 4096
_ENTRY_NAME = re.compile(r"[0-9a-f]{64}\.rows")


def default_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME", "")
    return Path(home if os.path.isabs(home) else os.path.expanduser("~/.cache"), "loopfeat")


class Form(Protocol):
    """How a query's answers become what JSON holds, and back."""

    def stored(self, value: Any) -> object: ...
    def restored(self, data: object) -> Any:
        """A `ValueError`, `KeyError` or `TypeError` makes a miss of the entry."""


@frozen_value
class Cache:
    folder: Path
    most_bytes: int
    # None if the answers are plain data already.
    form: Form | None = None

    def key(
        self, inputs: Sequence[Input], sources: Sequence[Opened], settings: Settings, query: object
    ) -> str:
        # These only decide what is said of unused names, and a set's repr has no fixed order.
        settings = replace(settings, standing_params=frozenset())
        parts: list[object] = [own_version(), installed_libraries(), settings, query]
        for entry, source in zip(inputs, sources, strict=True):
            # The headers of a file with a relative name are named from the working folder.
            base = "" if os.path.isabs(entry.label) else os.getcwd()
            parts += [entry.name, entry.label, base, source.flags, _text_digest(source, ())]
        return _digest(*parts)

    def fetch(self, key: str, sources: Sequence[Opened]) -> Outcome[Any] | None:
        path = self._path(key)
        try:
            entry = json.loads(zlib.decompress(path.read_bytes()))
            if entry["key"] != key or not _are_current(entry["texts"], sources):
                return None
            found = [Found(self._restored(value), *rest) for value, *rest in entry["found"]]
            bound, named = set(entry["bound"]), set(entry["named"])
            outcome = Outcome(len(sources), found, entry["warnings"], [], bound, named, True)
            outcome.left_out = entry["left_out"]
        except (OSError, zlib.error, ValueError, KeyError, TypeError, RecursionError, SourceError):
            return None
        with suppress(OSError):
            os.utime(path)
        return outcome

    def store(self, key: str, sources: Sequence[Opened], outcome: Outcome[Any]) -> None:
        entry = {
            "key": key,
            "texts": [
                [(implied, _text_digest(source, implied)) for implied in source.texts if implied]
                for source in sources
            ],
            "found": [
                (self._stored(f.value), *astuple(replace(f, value=None))[1:]) for f in outcome.found
            ],
            "warnings": outcome.warnings,
            "left_out": outcome.left_out,
            "bound": sorted(outcome.bound_params),
            "named": sorted(outcome.named_params),
        }
        path = self._path(key)
        # JSON refuses a number of thousands of digits.
        with suppress(OSError, ValueError):
            data = zlib.compress(json.dumps(entry).encode())
            room = self.most_bytes // _SUBFOLDERS - _on_disk(len(data))
            if room >= 0:
                path.parent.mkdir(parents=True, exist_ok=True)
                _trim(path.parent, room)
                path.write_bytes(data)

    def _stored(self, value: object) -> object:
        return self.form.stored(value) if self.form else value

    def _restored(self, data: object) -> object:
        return self.form.restored(data) if self.form else data

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / f"{key}.rows"


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _are_current(texts: list[list[tuple[list[str], str]]], sources: Sequence[Opened]) -> bool:
    """A file that forgot a standard header was preprocessed again, which its key cannot know."""
    return all(
        _text_digest(source, tuple(implied)) == digest
        for source, own in zip(sources, texts, strict=True)
        for implied, digest in own
    )


def _text_digest(source: Opened, implied: tuple[str, ...]) -> str:
    """Columns and quoted source come from the files as they are written, so those count too."""
    text = source.preprocessed(implied)
    folder = source.main.path.parent if source.main.path else Path()
    return _digest(text.text, text.errors, source.main.text, *_header_digests(text.text, folder))


def _header_digests(text: str, folder: Path) -> Iterator[bytes]:
    for path in marked_files(text, folder):
        # The comments are read under the plain name, which differs if a `..` follows a link.
        for name in filter(
            os.path.isfile, [path, os.path.normpath(path)] if ".." in path else [path]
        ):
            with suppress(OSError), open(name, "rb") as file:
                yield hashlib.file_digest(file, "sha256").digest()


def _on_disk(size: int) -> int:
    return max(1, -(-size // _DISK_BLOCK)) * _DISK_BLOCK


def _trim(subfolder: Path, room: int) -> None:
    """Keep the entries that were used last, as many as fit. Other files are not ours."""
    entries = []
    for file in os.scandir(subfolder):
        if _ENTRY_NAME.fullmatch(file.name):
            with suppress(FileNotFoundError):
                entries.append((file.stat().st_mtime_ns, file.stat().st_size, file.path))
    for _, size, path in sorted(entries, reverse=True):
        room -= _on_disk(size)
        if room < 0:
            Path(path).unlink(missing_ok=True)
