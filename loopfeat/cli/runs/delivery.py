"""A run's findings: the table to its destination, the rest to standard error."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import typer

from loopfeat.cli import shared
from loopfeat.cli.destination import Destination, described
from loopfeat.cli.options import Common
from loopfeat.features.columns import Row
from loopfeat.features.rows import RowSpec
from loopfeat.runtime.launch import Launch
from loopfeat.wording import counted

if TYPE_CHECKING:
    from loopfeat.runtime.tables import Findings


def deliver(
    found: "Findings",
    destination: Destination,
    common: Common,
    launch: Launch,
    print_rows: Callable[[Sequence[Row]], None],
) -> None:
    for warning in found.warnings:
        shared.warn(warning)
    if destination.is_table:
        print_rows(found.rows)
    else:
        settings = described(RowSpec(), common) | {
            "cflags": launch.cflags,
            "arguments": launch.arguments,
        }
        destination.write_table(found.rows, found.columns, settings)
    for line in found.summary:
        shared.report(line)
    end = f"; written to {destination.path}" if destination.path else ""
    end += "; add -o FILE for every column" if destination.is_table and found.rows else ""
    shared.report(counted(len(found.rows), "row") + end)
    if found.is_partial:
        raise typer.Exit(shared.EXIT_SOME_FAILED)
