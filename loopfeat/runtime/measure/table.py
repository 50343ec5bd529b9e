"""The labels as a terminal gets them: the hottest loops, with where they are and their verdicts."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from loopfeat.features.columns import Row
from loopfeat.features.loop import LoopFeatures
from loopfeat.features.rows import EXTENDED
from loopfeat.render.terminal import VERDICT_STYLES, printable
from loopfeat.runtime.measure.labels import Label

# A heading and a format for each column. Those with no format are text.
_SHOWN = {
    "application_name": ("file", ""),
    "loop_id": ("loop", ""),
    "line": ("line", "d"),
    "parallelism": ("verdict", ""),
    "share_of_run": ("share", ".1%"),
    "inclusive_seconds": ("seconds", ".6f"),
    "measured_executions": ("runs", ","),
    "measured_iterations": ("iterations", ","),
    "timing": ("timing", ""),
    "inclusive_instructions": ("instructions", ","),
}
# A narrow terminal loses these, in this order, before any cell is folded.
_DISPENSABLE = ("measured_executions", "measured_iterations")
FEATURES = tuple(column for column in EXTENDED if column.name in _SHOWN)
# More would scroll the hottest away, and each verdict takes time.
_MOST_LOOPS = 30


def hottest(labels: Mapping[LoopFeatures, Label]) -> list[LoopFeatures]:
    """Loops that have no time follow, by their iterations."""

    def heat(loop: LoopFeatures) -> tuple[float, int, int]:
        timed, counted = labels[loop].timed, labels[loop].counted
        return timed.inclusive or 0, counted.iterations or 0, counted.executions or 0

    return sorted(labels, key=heat, reverse=True)[:_MOST_LOOPS]


def print_labels(rows: Sequence[Row], loops: int, names_files: bool) -> None:
    shown = {name: how for name, how in _SHOWN.items() if rows and name in rows[0]}
    if not names_files:
        shown.pop("application_name", None)
    console = Console(highlight=False)
    for name in _DISPENSABLE:
        if _width(rows, shown) > console.width:
            shown.pop(name, None)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    for heading, format_ in shown.values():
        table.add_column(heading, justify="right" if format_ else "left", overflow="fold")
    for row in rows:
        table.add_row(*[_cell(row, name, how) for name, (_, how) in shown.items()])
    console.print(table)
    if loops > len(rows):
        console.print(Text(f"and {loops - len(rows):,} more; --format csv lists them all", "dim"))


def _width(rows: Sequence[Row], shown: Mapping[str, tuple[str, str]]) -> int:
    return (
        len(shown)
        - 1
        + sum(
            max(len(heading), *[_cell(row, name, format_).cell_len for row in rows])
            for name, (heading, format_) in shown.items()
        )
    )


def _cell(row: Row, name: str, format_: str) -> Text:
    text = "" if row[name] is None else printable(format(row[name], format_))
    return Text(text, VERDICT_STYLES.get(text, "") if name == "parallelism" else "")
