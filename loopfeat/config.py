"""Settings from `loopfeat.toml` or `[tool.loopfeat]`, so that CI and a laptop agree."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args, get_origin

from loopfeat.declaring import frozen_value
from loopfeat.errors import UsageError
from loopfeat.settings import CompileFlags, Dialect

_PATH_KEYS = ("include_dirs", "build_dir", "baseline")
# Looked for as text, as a broken `pyproject.toml` with no settings of ours is not our concern.
_OUR_TABLE = re.compile(
    rb"""\btool["']?\s*(\.\s*["']?loopfeat\b|\][^[]*^\s*loopfeat\b)""", re.MULTILINE
)
_TYPE_NAMES = {str: "a string", bool: "true or false", int: "an integer", float: "a number"}


@frozen_value
class Config:
    """Each field is a key, with `-` for `_`. In the file, paths are relative to the file."""

    include_dirs: list[str] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    undefines: list[str] = field(default_factory=list)
    std: str = ""
    build_dir: str = ""
    exclude: list[str] = field(default_factory=list)
    include_headers: bool = False
    functions: list[str] = field(default_factory=list)
    params: dict[str, int] = field(default_factory=dict)
    alias: str = "assume"
    assume: list[str] = field(default_factory=list)
    whole_program: bool = False
    strict: bool = False
    jobs: int = 0
    baseline: str = ""
    severity: dict[str, str] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)


def _require(is_met: bool, expected: str) -> None:
    if not is_met:
        raise UsageError(f"expected {expected}")


# What a value of the right type must also pass. With `Config`, this is the file's schema.
_CHECKS: dict[str, Callable[[Any], object]] = {
    "include_dirs": lambda folders: CompileFlags.of(folders, (), (), None),
    "defines": lambda macros: CompileFlags.of((), macros, (), None),
    "undefines": lambda macros: CompileFlags.of((), (), macros, None),
    "std": lambda name: Dialect(name or None),
    "alias": lambda name: _require(name in ("assume", "strict"), '"assume" or "strict"'),
    "jobs": lambda number: _require(number >= 0, "1 or more, or 0 for one a core"),
}


def _folders_up_to_repository() -> Iterator[Path]:
    for folder in (Path.cwd(), *Path.cwd().parents):
        yield folder
        if (folder / ".git").exists():
            return


def find_config() -> Path | None:
    for folder in _folders_up_to_repository():
        if (folder / "loopfeat.toml").is_file():
            return folder / "loopfeat.toml"
        project = folder / "pyproject.toml"
        if project.is_file() and _OUR_TABLE.search(project.read_bytes()):
            return project
    return None


def project_root(config: Path | None) -> Path:
    """What stored and reported paths are relative to: the repository, else the settings' folder."""
    top = list(_folders_up_to_repository())[-1]
    if (top / ".git").exists():
        return top
    return config.resolve().parent if config else Path.cwd()


def read_config(path: Path) -> Config:
    import tomllib

    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid TOML in UTF-8: {error}") from None
    try:
        values = _checked(_our_table(document, path))
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    for name in _PATH_KEYS:
        if value := values.get(name):
            located = [
                os.path.relpath(path.parent / part)
                for part in ([value] if isinstance(value, str) else value)
            ]
            values[name] = located[0] if isinstance(value, str) else located
    return Config(**values)


def _our_table(document: dict[str, Any], path: Path) -> dict[str, Any]:
    is_ours = path.name == "loopfeat.toml"
    if "tool" not in document:
        return {} if path.name == "pyproject.toml" else document
    tools = document.pop("tool")
    table = tools.get("loopfeat", {}) if isinstance(tools, dict) else None
    if not isinstance(table, dict):
        raise UsageError("'tool.loopfeat' must be one table, written [tool.loopfeat]")
    if is_ours and (stray := [*document, *[f"tool.{key}" for key in tools if key != "loopfeat"]]):
        raise UsageError(f"'{stray[0]}' is outside [tool.loopfeat], and would have no effect")
    return table


def _checked(table: dict[str, Any]) -> dict[str, Any]:
    """The values by field."""
    known = {key.name.replace("_", "-"): key for key in fields(Config)}
    for name, value in table.items():
        if name not in known:
            raise UsageError(f"unknown key '{name}'{suggestion(name, known)}")
        if expected := _mismatch(value, known[name].type):
            raise UsageError(f"'{name}' must be {expected}")
        if any("\0" in str(part) for part in (value if isinstance(value, list) else [value])):
            raise UsageError(f"'{name}' holds a NUL character")
        try:
            if check := _CHECKS.get(known[name].name):
                check(value)
        except UsageError as error:
            raise UsageError(f"'{name}': {error}") from None
    return {known[name].name: value for name, value in table.items()}


def suggestion(name: str, known: Mapping[str, object]) -> str:
    close = get_close_matches(name, known, 1)
    return f"; did you mean '{close[0]}'?" if close else f"; expected one of {', '.join(known)}"


def _mismatch(value: Any, expected: Any) -> str | None:
    container = get_origin(expected)
    if container is None:
        return None if type(value) is expected else _TYPE_NAMES[expected]
    item = get_args(expected)[-1]
    items = value.values() if isinstance(value, dict) else value
    accepted = (int, float) if item is float else (item,)
    if type(value) is container and all(type(part) in accepted for part in items):
        return None
    return (
        f"{'a list' if container is list else 'a table'} in which each value is {_TYPE_NAMES[item]}"
    )
