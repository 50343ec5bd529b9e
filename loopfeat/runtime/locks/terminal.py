"""The few sections that matter, in plain words, and then the rest as a table."""

from collections.abc import Sequence
from typing import Any

from loopfeat.features.columns import Row
from loopfeat.render.listing import Shown, print_listing, print_text
from loopfeat.render.terminal import seconds_text

_MOST_TOLD, _MOST_LISTED, _MATTERS = 3, 20, 1
_FIXES = {
    "shrink": "Shrink it",
    "atomic": "Use atomic operations",
    "reduction": "Make it a reduction",
    "read_lock": "Take a read lock",
    "split": "Give it a lock of its own",
    "remove": "Remove the lock",
}
_STYLES = {"+": "green", "-": "red", "@": "dim"}
_COLUMNS = (
    Shown("place", "section"),
    Shown("lock", "lock"),
    Shown("priority", "priority", "{:.1f}".format),
    Shown("acquisitions", "taken", "{:,}".format),
    Shown("contended", "contended", "{:,}".format),
    Shown("hold_seconds", "held", seconds_text),
    Shown("caused_wait_seconds", "others wait", seconds_text),
    Shown("fix", "fix"),
)


def print_sections(rows: Sequence[Row]) -> None:
    used = [row for row in rows if row["acquisitions"] or row["warning"]]
    told = [row for row in used[:_MOST_TOLD] if float(row["priority"] or 0) >= _MATTERS]
    for number, row in enumerate(told):
        _tell(row, is_repeat=any(row["patch"] == other["patch"] for other in told[:number]))
    if used and not told:
        print_text("No section costs this run much time.\n")
    places = [{"place": f"{row['file']}:{row['line']}", "application_name": None} for row in used]
    print_listing(
        [row | place for row, place in zip(used, places, strict=True)][:_MOST_LISTED], _COLUMNS
    )
    if rest := len(rows) - len(used[:_MOST_LISTED]):
        print_text(
            f"and {rest:,} more that matter less or never ran; --format csv lists them all", "dim"
        )


def _tell(row: dict[str, Any], is_repeat: bool) -> None:
    loop = f", in {row['loop_id']}" if row["loop_id"] else ""
    print_text(f"{row['file']}:{row['line']}: {row['lock']}{loop}", "bold")
    print_text(
        f"  {row['threads']:,} thread{'s' * (row['threads'] != 1)} took it {row['acquisitions']:,} "
        "times and held it for "
        f"{seconds_text(row['hold_seconds'])}. Others waited "
        f"{seconds_text(row['caused_wait_seconds'])} for it."
    )
    if not row["fix"]:
        print_text("  No fix is known to be safe.\n")
        return
    basis = "proven" if row["certainty"] == "proven" else "only seen in this run"
    print_text(
        f"  {_FIXES[row['fix']]}, to save about {seconds_text(row['gain_seconds'])} ({basis}):\n  "
        f"{row['evidence']}."
    )
    for line in [] if is_repeat else row["patch"].splitlines():
        if not line.startswith(("--- a/", "+++ b/")):
            print_text(f"    {line.expandtabs(4)}", _STYLES.get(line[:1], ""))
    print_text("")
