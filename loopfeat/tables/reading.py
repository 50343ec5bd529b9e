"""The cells of a feature file with the types of their columns, however the file was saved."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

from loopfeat.features.columns import STANDARD, Cell, Column, Kind
from loopfeat.features.headings import CACHE_COUNTS, MEASURED
from loopfeat.features.runs import TABLES
from loopfeat.formulas.evaluator import NAME, Formula
from loopfeat.tables.cells import KNOWN
from loopfeat.tables.stored_rows import Stored

_TRUTHS = {"true": True, "false": False, "1": True, "0": False, "1.0": True, "0.0": False}
_NUMBER = re.compile(r"([0-9]{1,4000})(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}((?:[.,][0-9]{3})*)")
# How R, pandas, spreadsheets and databases write an empty cell, and a number too large to hold.
_WORDS: dict[str, Cell] = {
    **dict.fromkeys(["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"]),
    **dict.fromkeys(["inf", "Inf", "Infinity"], math.inf),
}
_SHOWN_LENGTH = 40
# A table with one of these has rows that are about no one loop.
_OF_WHOLE_RUNS = frozenset(["period_seconds", "load_balance", "acquisitions"])
_OF_RUNS = _OF_WHOLE_RUNS | {"measured_iterations", "l1_misses"}
_RUN_COUNTS = frozenset(
    heading.name
    for heading in chain(MEASURED, CACHE_COUNTS, *[headings for headings, _ in TABLES.values()])
    if heading.kind is Kind.COUNT
)
_COUNTS = [column.name for column in STANDARD if column.executed]
_TELLING = ("no_statements", "no_loads", "no_stores", "no_sums", "no_bits_per_iteration")


def typed_cells(stored: Stored, names: Iterable[str]) -> dict[str, list[Cell]]:
    """These columns, or those of them that the file has. All must be loopfeat's own."""
    # `NA` is a name where the program has such a size.
    growths = {str(cell) for cell in stored.cells.get("bigo_notation", ())}
    sizes = {name for growth in growths for name in NAME.findall(growth)}
    words = {word: value for word, value in _WORDS.items() if not sizes >= set(word.split("/"))}
    mark = _decimal_mark(stored)
    may_lack_loop = not _OF_WHOLE_RUNS.isdisjoint(stored.cells)
    return {
        name: _typed_column(stored, _Parser(KNOWN[name], mark, words, may_lack_loop))
        for name in names
        if name in stored.cells
    }


def refuse_grouped_counts(stored: Stored) -> None:
    """The columns of a run are typed by their cells, and `72.000` would be read as 72."""
    if not stored.delimiter or _OF_RUNS.isdisjoint(stored.cells):
        return
    mark = _decimal_mark(stored)
    for name in filter(_RUN_COUNTS.__contains__, stored.cells):
        for line, cell in zip(stored.lines, stored.cells[name], strict=True):
            try:
                _number_in(str(cell), mark)
            except ValueError as error:
                raise stored.damaged(line, f"'{cell}' in {name} {error}") from None


@dataclass(frozen=True, slots=True)
class _Parser:
    column: Column
    decimal_mark: str | None
    words: dict[str, Cell]
    may_lack_loop: bool

    def __call__(self, cell: str | int | float | None) -> Cell:
        kind = self.column.kind
        text = "" if cell is None or cell != cell else str(cell)
        if self.column.name == "loop_id" and "#" not in text and (text or not self.may_lack_loop):
            raise ValueError("is not a loop id")
        if kind is Kind.TEXT and not self.column.choices:
            return text or None
        text = text.strip()
        if text in self.column.choices:
            return text
        if not text or self.words.get(text, text) is None:
            return None
        if self.column.choices:
            if text.lower() not in self.column.choices:
                raise ValueError(f"is not one of {', '.join(self.column.choices)}")
            return text.lower()
        if kind is Kind.TRUTH:
            if text.lower() not in _TRUTHS:
                raise ValueError("is neither true nor false")
            return _TRUTHS[text.lower()]
        if kind is not Kind.RATIO and (cell == math.inf or text in self.words):
            return math.inf
        if (number := _number_in(text, self.decimal_mark)) is not None:
            return number
        if kind in (Kind.RATIO, Kind.NUMBER):
            raise ValueError("is not a number")
        if not _is_formula(text):
            raise ValueError("is not a number or a formula")
        return text


def _typed_column(stored: Stored, parse: _Parser) -> list[Cell]:
    name = parse.column.name
    cells = stored.cells[name]
    try:
        parsed: dict[Any, Cell] = dict.fromkeys(cells)
    except TypeError:
        row = next(row for row, cell in enumerate(cells) if isinstance(cell, list | dict))
        raise stored.damaged(stored.lines[row], f"{name} holds more than one value") from None
    for cell in parsed:
        try:
            parsed[cell] = parse(cell)
        except ValueError as error:
            shown = str(cell)[:_SHOWN_LENGTH]
            line = stored.lines[cells.index(cell)]
            raise stored.damaged(line, f"'{shown}' in {name} {error}") from None
    return list(map(parsed.__getitem__, cells))


def _decimal_mark(stored: Stored) -> str | None:
    """The ratios show it, unless all are whole."""
    ratios = [stored.cells.get(c.name, ()) for c in STANDARD if c.kind is Kind.RATIO]
    text = "".join(map(str, chain(*ratios))) if stored.delimiter else ""
    return "," if "," in text else "." if "." in text or stored.delimiter != ";" else None


def _number_in(text: str, decimal_mark: str | None) -> int | float | None:
    grouped = _THOUSANDS.fullmatch(text)
    if grouped and (grouped[1] != decimal_mark or grouped[2]):
        raise ValueError("may have a thousands separator; save numbers without one")
    match = _NUMBER.fullmatch(text.replace(",", "."))
    if match is None:
        return None
    whole, decimals, exponent = match.groups("")
    return float(match[0]) if exponent or decimals.strip(".0") else int(whole)


def _is_formula(text: str) -> bool:
    """Without a name or a power it is rather a date, or a number with a sign."""
    try:
        Formula(text)
    except ValueError:
        return False
    return "**" in text or (NAME.search(text) is not None and not text.isdigit())


def has_executed_counts(stored: Stored, cells: dict[str, list[Cell]]) -> bool:
    """Parquet says so. Elsewhere it shows in cells that counts as written cannot be."""
    if "counts" in stored.settings:
        return stored.settings["counts"] == "executed"
    if not all(name in cells for name in (*_COUNTS, *_TELLING)):
        return False
    if any(type(cell) in (str, float) for name in _COUNTS for cell in set(cells[name])):
        return True
    # As written, these counts are known or unknown together, and each access has a bit or more.
    rows: set[tuple[Any, ...]] = set(zip(*[cells[name] for name in _TELLING], strict=True))
    return any(
        statements is not None
        and (None in (loads, stores, sums) or 0 < (bits or 0) < loads + stores)
        for statements, loads, stores, sums, bits in rows
    )
