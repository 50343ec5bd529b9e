"""The library's keywords, checked and turned into settings."""

import numbers
import operator
import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

from loopfeat.errors import UsageError
from loopfeat.settings import CompileFlags, Settings

PathName = str | os.PathLike[str]
Sweep = tuple[tuple[str, tuple[int, ...]], ...]


class Options(TypedDict, total=False):
    """Each means what the command-line option or the setting of the same name does."""

    include_dirs: Iterable[PathName]
    defines: Iterable[str] | Mapping[str, object]
    undefines: Iterable[str]
    std: str | None
    build_dir: PathName | None
    exclude: Iterable[str]
    include_headers: bool
    functions: Iterable[str]
    loops: Literal["all", "for"]
    params: Mapping[str, int | Iterable[int]]
    alias: Literal["assume", "strict"]
    whole_program: bool
    strict: bool
    assume: Iterable[str]


def strings(values: PathName | Iterable[PathName]) -> list[str]:
    """One string is a list of one, and never a list of its letters."""
    items = [values] if isinstance(values, str | os.PathLike) else values
    try:
        return [os.fspath(item) for item in items]
    except TypeError:
        raise UsageError(
            f"expected a string or a path, or a list of them, not {values!r}"
        ) from None


def check_choice(name: str, value: object, choices: tuple[str, str]) -> None:
    if value not in choices:
        raise UsageError(f"{name} is '{choices[0]}' or '{choices[1]}', not {value!r}")


def checked_count(name: str, value: int) -> int:
    if not (isinstance(value, numbers.Integral) and value > 0):
        raise UsageError(f"{name} is a positive integer, not {value!r}")
    return int(value)


def checked_size(size: int | None) -> int | None:
    return None if size is None else checked_count("default_size", size)


def swept_params(given: Mapping[str, int | Iterable[int]]) -> tuple[dict[str, int], Sweep]:
    """Each name's first value, and all the values of the names that have a list."""
    first, swept = {}, {}
    try:
        for name, value in given.items():
            if isinstance(value, Iterable):
                swept[name] = tuple(dict.fromkeys(map(operator.index, value)))
                first[name] = swept[name][0]
            else:
                first[name] = operator.index(value)
    except (TypeError, AttributeError, IndexError):
        raise UsageError(
            "params maps each name to an integer, or for a sweep to a list of one or more"
        ) from None
    return first, tuple(sorted(swept.items()))


def single_params(given: Mapping[str, int | Iterable[int]]) -> dict[str, int]:
    params, sweep = swept_params(given)
    if sweep:
        raise UsageError(f"only `extract` sweeps a list of values: give {sweep[0][0]} an integer")
    return params


def settings_of(options: Options, keywords: type = Options) -> Settings:
    if unknown := sorted(options.keys() - keywords.__annotations__.keys()):
        raise UsageError(f"unknown option '{unknown[0]}'")
    for name, choices in (("loops", ("all", "for")), ("alias", ("assume", "strict"))):
        check_choice(name, options.get(name, choices[0]), choices)
    defines = options.get("defines", ())
    if isinstance(defines, Mapping):
        defines = [name if value is None else f"{name}={value}" for name, value in defines.items()]
    folders, undefines = (
        strings(v) for v in (options.get("include_dirs", ()), options.get("undefines", ()))
    )
    return Settings(
        CompileFlags.of(folders, strings(defines), undefines, options.get("std")),
        single_params(options.get("params", {})),
        strict_aliasing=options.get("alias") == "strict",
        refuse_guesses=options.get("strict", False),
        whole_program=options.get("whole_program", False),
        include_headers=options.get("include_headers", False),
        only_for_loops=options.get("loops") == "for",
        functions=tuple(strings(options.get("functions", ()))),
        facts=tuple(strings(options.get("assume", ()))),
    )
