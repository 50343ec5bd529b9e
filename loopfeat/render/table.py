"""The compact table that a terminal gets."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from loopfeat.features.columns import Column, Row
from loopfeat.formulas.short_form import short_form
from loopfeat.render.terminal import VERDICT_STYLES, printable

_SHOWN = {
    "loop_id": "loop",
    "line": "line",
    "params": "params",
    "no_iterations": "iterations",
    "data_size": "bytes",
    "bigo_notation": "growth",
    "parallelism": "verdict",
}
_FORMULAS = ("no_iterations", "data_size")
_SHORTENED = (
    "Long formulas are shortened: ~ marks the leading terms at large sizes, and … a cut. "
    "--format csv, jsonl or parquet keeps them whole."
)


def print_table(columns: Sequence[Column], rows: Iterable[Row]) -> None:
    names = {column.name for column in columns}
    shown = {name: heading for name, heading in _SHOWN.items() if name in names}
    console = Console(highlight=False)
    has_shortened = False
    for name, loops in groupby(rows, key=lambda row: row["application_name"]):
        table = Table(
            title=Text(printable(str(name)), "bold"),
            title_justify="left",
            box=box.SIMPLE_HEAD,
            show_edge=False,
            pad_edge=False,
            collapse_padding=True,
        )
        for column, heading in shown.items():
            is_short = column in ("loop_id", "line", "parallelism")
            table.add_column(
                heading,
                justify="right" if column == "line" else "left",
                no_wrap=is_short,
                overflow="fold",
            )
        for row in loops:
            short = _short_forms(row)
            has_shortened |= bool(short)
            table.add_row(*[_cell(row | short, column) for column in shown])
        console.print(table)
        console.print()
    if has_shortened:
        console.print(Text(_SHORTENED, "dim"))


def _short_forms(row: Row) -> Row:
    texts = {column: text for column in _FORMULAS if isinstance(text := row.get(column), str)}
    return {column: short for column, text in texts.items() if (short := short_form(text)) != text}


def _cell(row: Row, column: str) -> Text:
    value = row[column]
    if value is None:
        return Text("?", "dim")
    text = printable(str(round(value, 2) if isinstance(value, float) else value))
    is_bound = row.get(f"{column}_certainty") == "upper_bound"
    return Text(
        "≤ " + text if is_bound else text, VERDICT_STYLES[text] if column == "parallelism" else ""
    )
