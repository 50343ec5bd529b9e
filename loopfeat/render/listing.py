"""Some columns of a run's rows, as a table on a terminal."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from loopfeat.features.columns import Row
from loopfeat.render.terminal import printable


class Shown(NamedTuple):
    """A column with a `format` holds numbers. `blank` stands for an empty cell."""

    name: str
    heading: str
    format: Callable[[Any], str] | None = None
    blank: str = ""


def new_table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def print_listing(rows: Sequence[Row], columns: Sequence[Shown]) -> None:
    """The file is named only if there are several."""
    if not rows:
        return
    if len({row.get("application_name") for row in rows} - {None}) > 1:
        columns = [Shown("application_name", "file"), *columns]
    table = new_table()
    for column in columns:
        table.add_column(
            column.heading, justify="right" if column.format else "left", overflow="fold"
        )
    for row in rows:
        texts = [
            c.blank if row[c.name] is None else (c.format or str)(row[c.name]) for c in columns
        ]
        table.add_row(*[Text(printable(text)) for text in texts])
    console = Console(highlight=False)
    console.print(table)
    console.print()


def print_text(text: str, style: str = "") -> None:
    for line in text.split("\n"):
        Console(highlight=False, soft_wrap=True).print(Text(printable(line), style))
