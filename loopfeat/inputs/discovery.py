"""Turning the paths that a user gives into a list of inputs, each with a name of its own."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import combinations
from pathlib import Path, PurePath

from loopfeat.declaring import frozen_value
from loopfeat.errors import UsageError
from loopfeat.settings import CompileFlags

_NO_FLAGS = CompileFlags()


@frozen_value
class Input:
    """A file, or bytes that stand for one. `name` is its `application_name`."""

    name: str
    path: Path | None = None
    data: bytes | None = None
    flags: CompileFlags = _NO_FLAGS

    @property
    def label(self) -> str:
        """What messages call it."""
        return str(self.path or self.name)


def find_inputs(
    paths: Sequence[Path], exclude: Sequence[str], build_dir: Path | None
) -> list[Input]:
    """With a compile database and no paths, the inputs are the database's C files."""
    database: dict[str, CompileFlags] = {}
    if build_dir:
        from loopfeat.inputs.compile_database import read_compile_database

        database = read_compile_database(build_dir)
    found = [entry for path in paths for entry in _expand(path, exclude)]
    if not paths:
        listed = [Path(os.path.relpath(file)) for file in database]
        found = [Input(path.name, path) for path in listed if not is_excluded(path, exclude)]
    if database and any(os.path.realpath(entry.label) not in database for entry in found):
        database = _flags_of_included(database) | database
    by_file: dict[str, Input] = {}
    for entry in found:
        file = os.path.realpath(entry.path or "")
        by_file.setdefault(file, replace(entry, flags=database.get(file, _NO_FLAGS)))
    return _with_distinct_names(list(by_file.values()))


def _flags_of_included(database: dict[str, CompileFlags]) -> dict[str, CompileFlags]:
    """A source that the database lacks has the flags of the first file that includes it."""
    from loopfeat.inputs.includes import included_sources

    return {
        os.path.realpath(source): flags
        for file, flags in reversed(database.items())
        for source in included_sources(Path(file))
    }


def _expand(path: Path, exclude: Sequence[str]) -> Iterator[Input]:
    if not os.path.isdir(path):
        if not is_excluded(path, exclude):
            yield Input(path.name, path)
        return

    def refuse(error: OSError) -> None:
        raise UsageError(f"{error.filename}: {error.strerror}")

    for folder, folders, files in os.walk(path, onerror=refuse):
        below = Path(folder).relative_to(path)
        folders[:] = sorted(
            f for f in folders if not f.startswith(".") and not is_excluded(below / f, exclude)
        )
        for file in sorted(files):
            is_source = file.endswith(".c") and not file.startswith(".")
            is_source |= file.endswith(".i") and file[:-1] + "c" not in files
            whole = Path(folder, file)
            if (
                is_source
                and not is_excluded(below / file, exclude)
                and not is_excluded(whole, [p for p in exclude if "/" in p])
            ):
                yield Input((below / file).as_posix(), whole)


def is_excluded(path: PurePath, patterns: Sequence[str]) -> bool:
    """A pattern may match any run of whole components of the path."""
    parts = path.parts
    ends = combinations(range(len(parts) + 1), 2)
    runs = ["/".join(parts[start:end]) for start, end in ends] if patterns else []
    return any(fnmatchcase(run, os.path.normpath(pattern)) for pattern in patterns for run in runs)


def longer_name(name: str, path: Path) -> str:
    """The name with one more of its path's folders in front."""
    parts = Path(os.path.abspath(path)).parts
    return PurePath(*parts[-name.count("/") - 2 :]).as_posix()


def _with_distinct_names(inputs: list[Input]) -> list[Input]:
    while True:
        uses = Counter(entry.name for entry in inputs)
        if len(uses) == len(inputs):
            return inputs
        for position, entry in enumerate(inputs):
            if uses[entry.name] > 1:
                inputs[position] = replace(
                    entry, name=longer_name(entry.name, entry.path or Path())
                )
