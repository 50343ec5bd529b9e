"""The labels as a terminal gets them."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from loopfeat.features.columns import Row
from loopfeat.render.terminal import printable

# A heading and a format for each column. Those with no format are text.
_SHOWN = {
    "application_name": ("file", ""),
    "loop_id": ("loop", ""),
    "measured_executions": ("runs", ","),
    "measured_iterations": ("iterations", ","),
    "inclusive_seconds": ("seconds", ".6f"),
    "share_of_run": ("share", ".1%"),
    "timing": ("timing", ""),
    "inclusive_instructions": ("instructions", ","),
}


def print_labels(rows: Sequence[Row]) -> None:
    shown = {name: how for name, how in _SHOWN.items() if rows and name in rows[0]}
    if len({row["application_name"] for row in rows}) == 1:
        del shown["application_name"]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, format_ in shown.values():
        table.add_column(heading, justify="right" if format_ else "left", overflow="fold")
    for row in rows:
        cells = ["" if row[n] is None else format(row[n], how) for n, (_, how) in shown.items()]
        table.add_row(*[Text(printable(cell)) for cell in cells])
    Console(highlight=False).print(table)
