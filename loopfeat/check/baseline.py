"""The baseline file: versioned JSON with one loop a line, and no line numbers or absolute paths."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import field
from pathlib import Path
from textwrap import indent
from typing import Any

from loopfeat.check.baseline_schema import FIELDS, OPTIONAL_FIELDS, first_fault
from loopfeat.check.feature_baseline import is_parquet_or_json_lines, read_feature_file
from loopfeat.check.openmp.runs import Runs
from loopfeat.check.records import Record, relative_to
from loopfeat.declaring import frozen_value
from loopfeat.errors import UsageError
from loopfeat.files import replacing
from loopfeat.frontend.preprocessing.compiler import compiler_version
from loopfeat.settings import Settings

_FORMAT = "loopfeat-baseline"
_VERSION = 1


@frozen_value
class Baseline:
    records: list[Record]
    # Empty where they are not known.
    settings: dict[str, object] = field(default_factory=dict)
    # A feature file names a file by the end of its path only.
    is_feature_file: bool = False
    # By input and file, the builds that differ from the file's first. None where it does not say.
    other_builds: dict[tuple[str, str], list[Record]] | None = None
    # Of a git revision: the loops that today's flags leave with undeclared names.
    misread: frozenset[Record] = frozenset()


def described(settings: Settings, build_dir: Path | None, root: Path) -> dict[str, object]:
    """The settings that can change a verdict. A folder outside the project is known by its name."""

    def located(folder: str) -> str:
        path = relative_to(root, folder)
        return f"<outside>/{os.path.basename(path)}" if path.startswith("..") else path

    flags = settings.compile_flags.flags
    return {
        "alias": "strict" if settings.strict_aliasing else "assume",
        "assume": sorted(settings.facts),
        "compile_database": build_dir is not None,
        "flags": [flag + (located(value) if flag == "-I" else value) for flag, value in flags],
        "functions": sorted(settings.functions),
        "include_headers": settings.include_headers,
        "std": settings.compile_flags.dialect.name,
        "whole_program": settings.whole_program,
        **({"remarks": [compiler_version(), *settings.remarks.cflags]} if settings.remarks else {}),
    }


def read_baseline(path: Path) -> Baseline:
    try:
        data = path.read_bytes()
    except OSError as error:
        hint = "; record one with --update" if isinstance(error, FileNotFoundError) else ""
        raise UsageError(f"{path}: {error.strerror}{hint}") from None
    if is_parquet_or_json_lines(data):
        return Baseline(read_feature_file(data, path), is_feature_file=True)
    text = data.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise UsageError(f"{path}: this is a binary or UTF-16; a baseline is JSON or CSV in UTF-8")
    if re.search(r"^<<<<<<< ", text, re.MULTILINE):
        raise UsageError(f"{path}: holds an unresolved merge; take either side, then run --update")
    if not text.strip():
        raise UsageError(f"{path}: it is empty; record a baseline with --update")
    if not (text.lstrip().startswith("{") or re.search(rf'"format":\s*"{_FORMAT}"', text)):
        return Baseline(read_feature_file(text, path), is_feature_file=True)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: damaged baseline: {error}") from None
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise UsageError(f"{path}: this JSON file is not a loopfeat baseline")
    if type(document.get("version")) is not int or document["version"] < 1:
        raise UsageError(f"{path}: damaged baseline: its version is not a number from 1")
    if document["version"] != _VERSION:
        raise UsageError(
            f"{path}: baseline version {document.get('version')} needs a newer loopfeat"
        )
    if fault := first_fault(document):
        raise UsageError(f"{path}: damaged baseline: {fault}")
    records = [_record(file, entry) for file, loops in document["files"].items() for entry in loops]
    others = None
    if "builds" in document:
        others = {
            (name, file): [_record(file, entry) for entry in loops]
            for name, files in document["builds"].items()
            for file, loops in files.items()
        }
    return Baseline(records, document["settings"], other_builds=others)


def _record(file: str, entry: dict[str, Any]) -> Record:
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in entry.items()
        if name in FIELDS or name in OPTIONAL_FIELDS
    }
    if "runs" in values:
        values["runs"] = Runs(values["runs"])
    return Record(file, **values)


def write_baseline(path: Path, baseline: Baseline) -> None:
    by_input: dict[str, list[Record]] = {}
    for (name, _), records in sorted((baseline.other_builds or {}).items()):
        by_input.setdefault(name, []).extend(records)
    builds = [f"{json.dumps(name)}: {_files(records)}" for name, records in by_input.items()]
    parts = [
        f'"format": "{_FORMAT}"',
        f'"version": {_VERSION}',
        f'"settings": {json.dumps(baseline.settings, sort_keys=True)}',
        f'"files": {_files(baseline.records)}',
        f'"builds": {_block("{}", builds)}',
    ]
    with replacing(path) as stream:
        stream.write(f"{_block('{}', parts)}\n".encode())


def _files(records: Iterable[Record]) -> str:
    by_file: dict[str, list[str]] = {}
    # The loops of one function stay in source order, which says where each nested loop stands.
    for record in sorted(records, key=lambda record: (record.file, record.function)):
        entry = {name: getattr(record, name) for name in FIELDS}
        entry |= {name: value for name in OPTIONAL_FIELDS if (value := getattr(record, name))}
        # That it has none is worth saying, as an older baseline does not know.
        if record.parallel_if == "" and record.parallelism != "parallel":
            entry["parallel_if"] = ""
        by_file.setdefault(record.file, []).append(json.dumps(entry))
    return _block("{}", [f"{json.dumps(f)}: {_block('[]', loops)}" for f, loops in by_file.items()])


def _block(brackets: str, items: list[str]) -> str:
    body = indent(",\n".join(items), "  ")
    return f"{brackets[0]}\n{body}\n{brackets[1]}" if items else brackets
