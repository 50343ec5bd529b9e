"""The rows as a terminal gets them: the program, the loops that matter, and what to try."""

from collections.abc import Sequence

from loopfeat.features.columns import Cell, Row
from loopfeat.render.listing import Shown, print_listing, print_text

_MOST_LOOPS, _LEAST_SHARE = 5, 0.02
_FACTOR = "{:.2f}".format
_COLUMNS = (
    Shown("loop_id", "loop", blank="(program)"),
    Shown("threads", "threads", str),
    Shown("shown", "speed-up", str),
    Shown("load_balance", "balance", _FACTOR),
    Shown("serialisation", "serial", _FACTOR),
    Shown("synchronisation", "sync", _FACTOR),
    Shown("computation", "work", _FACTOR),
    Shown("basis", "basis"),
)


def print_scaling(rows: Sequence[Row]) -> None:
    groups: dict[tuple[Cell, Cell], list[Row]] = {}
    for row in rows:
        if row["threads"] != 1:
            groups.setdefault((row["application_name"], row["loop_id"]), []).append(row)
    program, *loops = sorted(
        groups.values(), key=lambda own: (bool(own[0]["loop_id"]), -_seconds(own))
    )
    shown = [
        own for own in loops[:_MOST_LOOPS] if _seconds(own) >= _LEAST_SHARE * _seconds(program)
    ]
    print_listing(
        [row | {"shown": _speedup(row)} for own in (program, *shown) for row in own], _COLUMNS
    )
    if len(shown) < len(loops):
        print_text(
            f"{len(loops) - len(shown):,} more loops take less time; --format csv lists them all"
        )
    for own in (program, *shown):
        last = own[-1]
        if last["advice"] and (
            own is program or str(last["advice"]) not in str(program[-1]["advice"])
        ):
            factor = str(last["limiting_factor"]).replace("_", " ")
            name = last["loop_id"] or "The program"
            print_text(
                f"{name} at {last['threads']} threads loses most to {factor}: {last['advice']}."
            )


def _seconds(rows: Sequence[Row]) -> float:
    return float(rows[-1]["seconds"] or 0)


def _speedup(row: Row) -> str:
    interval = row["basis"] == "predicted" and " ({speedup_low:.1f}-{speedup_high:.1f})"
    return ("{speedup:.2f}" + (interval or "")).format(**row)
