"""Settings from `loopfeat.toml` or `[tool.loopfeat]`, so that CI and a laptop agree."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args, get_origin

from loopfeat.errors import UsageError

_PATH_KEYS = ("include_dirs", "build_dir", "baseline")
_TYPE_NAMES = {str: "a string", bool: "true or false", int: "an integer"}


@dataclass(frozen=True, slots=True)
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
        if project.is_file() and b"tool.loopfeat" in project.read_bytes():
            return project
    return None


def project_root(config: Path | None) -> Path:
    """What stored and reported paths are relative to: the repository, else the settings' folder."""
    top = list(_folders_up_to_repository())[-1]
    if (top / ".git").exists():
        return top
    return config.resolve().parent if config else Path.cwd()


def read_config(path: Path) -> Config:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{path}: not valid TOML in UTF-8: {error}") from None
    if path.name == "pyproject.toml" or "tool" in table:
        table = table.get("tool", {}).get("loopfeat", {})
    known = {key.name.replace("_", "-"): key for key in fields(Config)}
    values: dict[str, Any] = {}
    for name, value in table.items():
        if name not in known:
            raise UsageError(f"{path}: unknown key '{name}'{suggestion(name, known)}")
        if expected := _mismatch(value, known[name].type):
            raise UsageError(f"{path}: '{name}' must be {expected}")
        values[known[name].name] = value
    if values.get("alias", "assume") not in ("assume", "strict"):
        raise UsageError(f'{path}: \'alias\' must be "assume" or "strict"')
    for name in values.keys() & _PATH_KEYS:
        value = values[name]
        located = [
            os.path.relpath(path.parent / part)
            for part in ([value] if isinstance(value, str) else value)
        ]
        values[name] = located[0] if isinstance(value, str) else located
    return Config(**values)


def suggestion(name: str, known: Mapping[str, object]) -> str:
    close = get_close_matches(name, known, 1)
    return f"; did you mean '{close[0]}'?" if close else f"; expected one of {', '.join(known)}"


def _mismatch(value: Any, expected: Any) -> str | None:
    container = get_origin(expected)
    if container is None:
        return None if type(value) is expected else _TYPE_NAMES[expected]
    item = get_args(expected)[-1]
    items = value.values() if isinstance(value, dict) else value
    if type(value) is container and all(type(part) is item for part in items):
        return None
    return (
        f"{'a list' if container is list else 'a table'} in which each value is {_TYPE_NAMES[item]}"
    )
