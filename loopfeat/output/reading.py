"""The cells of a feature file with the types of their columns, however the file was saved."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from loopfeat.features.columns import STANDARD, Cell, Column, Kind
from loopfeat.output.cells import KNOWN
from loopfeat.output.evaluator import NAME, Formula
from loopfeat.output.stored_rows import Stored

_TRUTHS = {"true": True, "false": False, "1": True, "0": False, "1.0": True, "0.0": False}
_NUMBER = re.compile(r"([0-9]{1,4000})(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+")
# How R, pandas and databases write an empty cell.
_GAPS = frozenset(["NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"])
_SHOWN_LENGTH = 40
_COUNTS = [column.name for column in STANDARD if column.executed]
_TELLING = ("no_statements", "no_loads", "no_stores", "no_sums", "no_bits_per_iteration")


def typed_cells(stored: Stored, names: Iterable[str]) -> dict[str, list[Cell]]:
    """These columns, or those of them that the file has. All must be loopfeat's own."""
    # A gap's spelling is a name where the program has such a size.
    growths = {str(cell) for cell in stored.cells.get("bigo_notation", ())}
    gaps = _GAPS - {name for growth in growths for name in NAME.findall(growth)}
    typed = {}
    for name in names:
        if name in stored.cells:
            typed[name] = _typed_column(stored, _Parser(KNOWN[name], stored.delimiter, gaps))
    return typed


@dataclass(frozen=True, slots=True)
class _Parser:
    column: Column
    delimiter: str | None
    gaps: frozenset[str]

    def __call__(self, cell: str | int | float | None) -> Cell:
        kind = self.column.kind
        text = "" if cell is None or cell != cell else str(cell)
        if kind is Kind.TEXT and not self.column.choices:
            return text or None
        text = text.strip()
        if text in self.column.choices:
            return text
        if not text or text in self.gaps:
            return None
        if self.column.choices:
            if text.lower() not in self.column.choices:
                raise ValueError(f"is not one of {', '.join(self.column.choices)}")
            return text.lower()
        if kind is Kind.TRUTH:
            if text.lower() not in _TRUTHS:
                raise ValueError("is neither true nor false")
            return _TRUTHS[text.lower()]
        if cell == math.inf:
            return math.inf
        if (number := number_in(text, self.delimiter)) is not None:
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


def number_in(text: str, delimiter: str | None) -> int | float | None:
    """A comma is a decimal one, unless it may as well separate thousands."""
    if _THOUSANDS.fullmatch(text) and (delimiter != ";" or text.count(",") > 1):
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
    return "**" in text or NAME.search(text) is not None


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
