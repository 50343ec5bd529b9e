"""What a baseline file must hold. Keys that are not named here are a later release's, and pass."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from loopfeat.check.openmp.runs import Runs

Expected = tuple[str, Callable[[Any], bool]]


def _of(kind: type, name: str) -> Expected:
    return name, lambda value: type(value) is kind


def _one_of(*choices: str) -> Expected:
    return f"one of {', '.join(choices)}", lambda value: value in choices


_TEXT, _TRUTH = _of(str, "a string"), _of(bool, "true or false")
_OBJECT, _LIST = _of(dict, "an object"), _of(list, "a list")
_TEXTS: Expected = "a list of strings", lambda v: type(v) is list and all(map(_TEXT[1], v))

FIELDS: dict[str, Expected] = {
    "loop_id": ("a loop id", lambda value: type(value) is str and "#" in value),
    "parallelism": _one_of("parallel", "reduction", "serial", "unknown"),
    "needs_no_overlap": _TRUTH,
    "big_o": _TEXT,
    "parent_id": ("a string or null", lambda value: value is None or type(value) is str),
    "header": _TEXT,
    "body": _TEXT,
}
# The first release wrote none of these, and reads past them. An empty one is left out.
OPTIONAL_FIELDS: dict[str, Expected] = {
    "runs": _one_of(*Runs),
    "directive": _TEXT,
    "element_strides": _TEXTS,
    "row_strides": _TEXTS,
    "parallel_if": _TEXT,
    "still_reduces": _TRUTH,
    "stated": _TEXT,
    "vectorised": _TRUTH,
}


def first_fault(document: dict[str, Any]) -> str | None:
    """Where the document breaks the schema, and how."""
    return next(_faults(document), None)


def _faults(document: dict[str, Any]) -> Iterator[str]:
    """Each step relies on those before it, so only the first fault may be asked for."""
    yield from _in_object(document, {"settings": _OBJECT, "files": _OBJECT}, {"builds": _OBJECT})
    yield from _in_files(document["files"])
    builds = document.get("builds", {})
    yield from _in_object(builds, dict.fromkeys(builds, _OBJECT), {})
    for name, files in builds.items():
        yield from (f"in the build of {name}, {fault}" for fault in _in_files(files))


def _in_object(
    found: dict[str, Any], required: Mapping[str, Expected], optional: Mapping[str, Expected]
) -> Iterator[str]:
    for key, (expected, holds) in {**required, **optional}.items():
        if not (holds(found[key]) if key in found else key in optional):
            yield f"missing or wrong '{key}': expected {expected}"


def _in_files(files: dict[str, Any]) -> Iterator[str]:
    yield from _in_object(files, dict.fromkeys(files, _LIST), {})
    for file, loops in files.items():
        if not file or "\0" in file:
            yield f"{file!r} is not a file's name"
        for number, loop in enumerate(loops, 1):
            place = f"loop {number} of {file}"
            if type(loop) is not dict:
                yield f"{place} must be an object"
            yield from (f"{place}: {fault}" for fault in _in_object(loop, FIELDS, OPTIONAL_FIELDS))
        for loop_id in _in_cycles({loop["loop_id"]: loop["parent_id"] for loop in loops}):
            yield f"{loop_id} of {file}: 'parent_id' leads back to the loop itself"


def _in_cycles(parents: dict[str, str | None]) -> Iterator[str]:
    reached_from: dict[str, str] = {}
    for start in parents:
        loop: str | None = start
        is_new = start not in reached_from
        while loop in parents and loop not in reached_from:
            reached_from[loop], loop = start, parents[loop]
        if is_new and loop in parents and reached_from[loop] == start:
            yield loop
