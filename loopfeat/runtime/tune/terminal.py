"""The rows as a terminal gets them: each loop's best variant, and whatever failed."""

from collections.abc import Sequence

from loopfeat.features.columns import Cell, Row
from loopfeat.render.listing import Shown, print_listing, print_text
from loopfeat.render.terminal import seconds_text

_MOST_LOOPS, _MOST_FAILURES = 30, 10
_COLUMNS = (
    Shown("loop_id", "loop"),
    Shown("before", "as written", seconds_text),
    Shown("tried", "tried", str),
    Shown("variant", "best"),
    Shown("speedup", "speed-up", "{:.2f}".format),
    Shown("mark", ""),
)


def print_variants(rows: Sequence[Row]) -> None:
    by_loop: dict[tuple[Cell, Cell], list[Row]] = {}
    for row in rows:
        by_loop.setdefault((row["application_name"], row["loop_id"]), []).append(row)
    best = [_best(own) for own in by_loop.values() if own[0]["seconds"]]
    best.sort(key=lambda row: -float(row["before"] or 0))
    print_listing(best[:_MOST_LOOPS], _COLUMNS)
    failed = [row for row in rows if row["status"] not in ("ok", "too_short", "not_tried")]
    for row in failed[:_MOST_FAILURES]:
        what = row["message"] or "the program prints something else"
        print_text(f"{row['loop_id']}, {row['variant']}: {what}")
    if len(best) > _MOST_LOOPS or len(failed) > _MOST_FAILURES:
        print_text("and more; --format csv lists them all", "dim")


def _best(rows: Sequence[Row]) -> Row:
    usable = [row for row in rows if row["status"] == "ok" and row["applied"] is not False]
    best = max(usable, key=lambda row: (bool(row["in_patch"]), float(row["speedup"] or 0)))
    tried = sum(row["status"] != "not_tried" for row in rows[1:])
    return best | {
        "before": rows[0]["seconds"],
        "tried": tried,
        "mark": "in the patch" * bool(best["in_patch"]),
    }
