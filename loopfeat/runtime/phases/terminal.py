"""The rows as a terminal gets them."""

from collections.abc import Sequence

from loopfeat.features.columns import Row
from loopfeat.render.listing import Shown, print_listing
from loopfeat.render.terminal import seconds_text

_REGIONS = (
    Shown("start_seconds", "from", seconds_text),
    Shown("end_seconds", "to", seconds_text),
    Shown("what", "region"),
    Shown("period_seconds", "period", seconds_text),
    Shown("periods", "periods", "{:,}".format),
    Shown("iterations_per_period", "iterations", "{:,}".format),
    Shown("confidence", "confidence", "{:.2f}".format),
)
_LOOPS = (
    Shown("loop_id", "loop"),
    Shown("share_of_run", "share", "{:.1%}".format),
    Shown("share_from_representatives", "by representatives", "{:.1%}".format),
    Shown("sampling_error", "error of samples", "{:.1%}".format),
)


def print_regions(rows: Sequence[Row]) -> None:
    def what(row: Row) -> str:
        return "  " * int(row["depth"] or 0) + str(row["loop_id"] or f"({row['kind']})")

    print_listing([row | {"what": what(row)} for row in rows], _REGIONS)


def print_loops(rows: Sequence[Row]) -> None:
    print_listing(rows, _LOOPS)
