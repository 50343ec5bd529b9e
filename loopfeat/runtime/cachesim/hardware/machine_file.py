"""Machines in a TOML file, in each of the ways that one would think of writing them."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from loopfeat.errors import UsageError
from loopfeat.runtime.cachesim.hardware.machine import Level, Machine, bytes_in, count_in

Table = dict[str, Any]

_MACHINE_KEYS = ("name", "cores", "levels")
_LEVEL_KEYS = ("size", "ways", "line", "shared", "private", "policy", "name")
_SYNONYMS = {
    **dict.fromkeys(["level", "cache", "caches"], "levels"),
    **dict.fromkeys(["associativity", "assoc"], "ways"),
    **dict.fromkeys(["line_size", "linesize", "line_bytes"], "line"),
    "replacement": "policy",
    "machine": "machines",
}
_NUMBERED = re.compile(r"l([1-9])d?")
_LARGEST_FILE = 1 << 20


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts the place before the message of any refusal."""
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None


def read_machines(path: Path, cores: int | None) -> list[Machine]:
    """`cores` overrides the file's."""
    with at(str(path)):
        machines = []
        for name, table in _machine_tables(_parsed(path), path.stem):
            with at(f"machine '{name}'"):
                machines.append(_machine(name, table, cores))
        if not machines:
            raise UsageError(
                'it describes no machine; one is [name], cores = 4 and levels = ["32K,8,64"]'
            )
        return machines


def _parsed(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise UsageError("it is too large to be a machine file")
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise UsageError(str(error.strerror)) from None
    except UnicodeError:
        raise UsageError("it is not UTF-8 text") from None
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"it is not TOML: {error}{_hint(text, str(error))}") from None
    except (RecursionError, ValueError):
        raise UsageError("it is not TOML that can be read") from None


def _hint(text: str, message: str) -> str:
    number = re.search(r"line (\d+)", message)
    line = text.split("\n")[int(number[1]) - 1] if number else text.rstrip().rpartition("\n")[2]
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return "; use straight quotes"
    if "twice" in message or "overwrite" in message:
        return "; a table that repeats needs double brackets, as in [[level]]"
    if re.search(r"=\s*(True|False|yes|no)\b", line):
        return "; write true or false"
    if re.search(r"=[\s\[]*(\d[\d.]*\s*[A-Za-z,]|[A-Za-z])", line):
        return '; text and sizes need quotes, as in size = "32K"'
    return ""


def _normal(table: object) -> Table:
    if not isinstance(table, dict):
        raise UsageError(f"expected a table, not {table!r}")
    normal: Table = {}
    for key, value in table.items():
        word = key.lower().replace("-", "_")
        if (word := _SYNONYMS.get(word, word)) in normal:
            raise UsageError(f"'{key}' is given twice")
        normal[word] = value
    return normal


def _is_machine(table: Table) -> bool:
    return any(
        key in _MACHINE_KEYS or _NUMBERED.fullmatch(key) or not isinstance(value, dict | list)
        for key, value in _normal(table).items()
    )


def _machine_tables(table: Table, name: str) -> Iterator[tuple[str, Table]]:
    """The file may be one machine, or hold `[name]`, `[machine.name]` or `[[machine]]` tables."""
    if _is_machine(table):
        yield str(_normal(table).get("name", name)), _normal(table)
        return
    for key, value in table.items():
        own = name if key.lower() in ("machine", "machines") else key
        members = value if isinstance(value, list) else [value]
        for number, member in enumerate(members, 1):
            if not member or not isinstance(member, dict):
                raise UsageError(f"'{key}' is not a machine, which has cores and levels")
            yield from _machine_tables(member, f"{own} {number}" if len(members) > 1 else own)


def _machine(name: str, table: Table, cores: int | None) -> Machine:
    numbered = sorted(key for key in table if _NUMBERED.fullmatch(key))
    if "l1i" in table:
        raise UsageError("instruction caches are not simulated, so leave out 'l1i'")
    _refuse_unknown([key for key in table if key not in numbered], _MACHINE_KEYS)
    given = table.get("levels", [])
    if numbered and given:
        raise UsageError("give either levels, or l1, l2 and so on")
    if isinstance(given, dict) and all(_NUMBERED.fullmatch(key.lower()) for key in given):
        table, numbered = table | _normal(given), sorted(_normal(given))
    if [int(key[1]) for key in numbered] != list(range(1, len(numbered) + 1)):
        raise UsageError(f"its levels are {', '.join(numbered)}; each from l1 up is needed once")
    described = [table[key] for key in numbered] or (given if isinstance(given, list) else [given])
    levels = []
    for number, level in enumerate(described, 1):
        with at(f"L{number}"):
            levels.append(_level(level))
    if cores is None and "cores" not in table:
        raise UsageError("'cores' is missing; add it, or give --cores")
    return Machine(name, cores or count_in(table["cores"], "cores"), tuple(levels))


def _level(given: object) -> Level:
    if isinstance(given, str | list):
        return Level.of(given if isinstance(given, str) else ",".join(map(str, given)))
    table = _normal(given)
    _refuse_unknown(list(table), _LEVEL_KEYS)
    if missing := [key for key in ("size", "ways", "line") if key not in table]:
        raise UsageError(f"'{missing[0]}' is missing")
    for key in ("shared", "private"):
        if not isinstance(table.get(key, False), bool):
            raise UsageError(f"{key} is true or false, without quotes, not {table[key]!r}")
    if "shared" in table and table["shared"] == table.get("private"):
        raise UsageError("a cache is either private or shared")
    return Level(
        bytes_in(table["size"]),
        count_in(table["ways"], "the ways"),
        bytes_in(table["line"]),
        table.get("shared", not table.get("private", True)),
        str(table.get("policy", "lru")).lower(),
    )


def _refuse_unknown(keys: list[str], known: tuple[str, ...]) -> None:
    for key in keys:
        if key not in known:
            close = get_close_matches(key, known, 1)
            hint = f"did you mean '{close[0]}'?" if close else f"the keys are {', '.join(known)}"
            raise UsageError(f"unknown key '{key}'; {hint}")
