"""Which files the old side reads, and with the flags of which of today's inputs."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from loopfeat.check.revision.old_files import OldFiles, is_within
from loopfeat.errors import UsageError
from loopfeat.inputs.discovery import Input
from loopfeat.inputs.includes import included_sources

_TOKEN = re.compile(rb"\w+|\S")
_PHRASE_TOKENS = 4
# The share of a deleted file's phrases that must live on for it to have been moved.
_LEAST_MOVED = 0.6


def located(entry: Input) -> str:
    folder, name = os.path.split(entry.label)
    return os.path.join(os.path.realpath(folder), name)


def lasting_inputs(inputs: Sequence[Input], old: OldFiles) -> list[Input]:
    """Those that the commit had, and those that are generated or include another source."""
    lasting, reaches_source = [], False
    for entry in inputs:
        path = located(entry)
        if not is_within(path, old.today.root) and not old.is_in_build(path):
            raise UsageError(
                f"--against: {entry.label} is outside the repository; leave it out with --exclude"
            )
        if not os.path.exists(path):
            hint = "; is the compile database out of date?" if old.build else ""
            raise UsageError(f"{entry.label}: No such file or directory{hint}")
        included = included_sources(Path(path))
        sources = {path, os.path.realpath(path), *[os.path.realpath(file) for file in included]}
        known = {file for file in sources if old.is_tracked(file) or file in old.today.unadded}
        reaches_source |= bool(known) or old.has_template(path)
        if included or not known or any(old.is_tracked(f) and f not in old.newer for f in known):
            lasting.append(entry)
    if not reaches_source:
        raise UsageError(
            "--against: every input is generated, and leads to no source file in git; "
            "name the sources, or compare with --baseline"
        )
    return lasting


def deleted_sources(
    inputs: Sequence[Input], named: Sequence[str], old: OldFiles
) -> Iterator[tuple[str, Input]]:
    """Each whose code may have moved, with the input that holds the most of it today."""
    deleted = [path for path in old.deleted if path.endswith(".c")]
    heirs = [
        (entry, file.name, _phrases(file.read_bytes()))
        for entry in (inputs if deleted else ())
        for file in (Path(entry.label), *included_sources(Path(entry.label)))
        if file.is_file() and old.has_changed(os.path.realpath(file))
    ]
    for path in deleted if heirs else ():
        own, name = _phrases(old.commit.read(path)), os.path.basename(path)
        heir, heirs_name, phrases = max(heirs, key=lambda h: (len(own & h[2]), h[1] == name))
        is_moved = heirs_name == name or len(own & phrases) >= _LEAST_MOVED * len(own)
        if is_moved or any(is_within(path, folder) for folder in named):
            yield path, heir


def _phrases(text: bytes) -> set[tuple[bytes, ...]]:
    tokens = _TOKEN.findall(text)
    return set(zip(*[tokens[start:] for start in range(_PHRASE_TOKENS)], strict=False))
