"""Reading the tables that `report --labels` names."""

from pathlib import Path
from typing import Any

from loopfeat.errors import UsageError
from loopfeat.render.report.labels import FILE_KEYS
from loopfeat.tables.stored_rows import read_stored


def read_label_file(path: Path) -> dict[str, list[Any]]:
    """Its cells, by column."""
    try:
        with path.open("rb") as file:
            cells = read_stored(file, path).cells
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if "loop_id" not in cells or cells.keys().isdisjoint(FILE_KEYS):
        raise UsageError(f"{path}: --labels needs a table with the columns file and loop_id")
    return cells
