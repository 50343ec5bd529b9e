"""An earlier feature file as a baseline, also after a spreadsheet has saved it."""

import io
import re
from pathlib import Path

from loopfeat.analysis.shape.openmp_labels import label_for
from loopfeat.check.records import PROFILE_COLUMNS, Record
from loopfeat.check.statements import stated_in, without_lines
from loopfeat.errors import UsageError
from loopfeat.features.columns import STANDARD, Row
from loopfeat.ir.pragmas import Pragma
from loopfeat.tables.parquet_file import MAGIC

_VERDICT = "data_dependence_free"
_JSON_ROW = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(application_name|loop_id)"')
_COMPARED = (
    "application_name",
    "loop_id",
    "bigo_notation",
    _VERDICT,
    "ratio_reduction_statements",
    "parallelism",
    "assumptions",
    "pragmas",
    "parallel_if",
    *[column.name for column in PROFILE_COLUMNS],
)


def is_parquet_or_json_lines(data: bytes) -> bool:
    """A JSON baseline starts with a brace too, but its first object has no `loop_id` of its own."""
    return data.startswith(MAGIC) or _JSON_ROW.match(data) is not None


def read_feature_file(content: str | bytes, path: Path) -> list[Record]:
    from loopfeat.tables.reading import has_executed_counts, typed_cells
    from loopfeat.tables.stored_rows import read_stored

    data = content.encode() if isinstance(content, str) else content
    stored = read_stored(io.BufferedReader(io.BytesIO(data)), path)
    if "loop_id" not in stored.cells:
        raise UsageError(f"{path}: neither a loopfeat baseline nor a feature file")
    if missing := [column.name for column in STANDARD if column.name not in stored.cells]:
        raise UsageError(f"{path}: the feature file has no column '{missing[0]}'")
    cells = typed_cells(stored, _COMPARED)
    if "params" in stored.cells or has_executed_counts(stored, cells):
        option = "a --param sweep" if "params" in stored.cells else "--counts executed"
        raise UsageError(
            f"{path}: made with {option}, so its loops cannot be compared; "
            "record a baseline with --update"
        )
    records = {}
    for line, *row in zip(stored.lines, *cells.values(), strict=True):
        try:
            record = _record(dict(zip(cells, row, strict=True)))
        except ValueError as error:
            raise stored.damaged(line, error) from None
        # After --append, the last row for a loop is the current one.
        records[record.file, record.loop_id] = record
    return list(records.values())


def _record(row: Row) -> Record:
    application, loop_id, big_o, assumptions = (
        str(row.get(name) or "").strip()
        for name in ("application_name", "loop_id", "bigo_notation", "assumptions")
    )
    if (is_free := row[_VERDICT]) is None:
        raise ValueError(f"{_VERDICT} is neither true nor false")
    parallelism = "reduction" if row["ratio_reduction_statements"] else "parallel"
    parallelism = parallelism if is_free else "serial"
    if row.get("parallelism") in (("parallel", "reduction") if is_free else ("unknown",)):
        parallelism = str(row["parallelism"])
    counts = [row[column.name] for column in PROFILE_COLUMNS]
    condition = without_lines(str(row.get("parallel_if") or "").strip())
    stated = stated_in(assumptions.split("; ")) if is_free else ""
    return Record(
        application,
        loop_id,
        parallelism,
        big_o,
        "no overlap" in assumptions if "assumptions" in row else None,
        profile=tuple(count if isinstance(count, int) else None for count in counts),
        directive=label_for(map(Pragma, str(row.get("pragmas") or "").split(";"))),
        parallel_if=condition if "parallel_if" in row else None,
        # The file does not say, and this is the answer that raises no alarm.
        still_reduces=bool(condition),
        stated=stated if "assumptions" in row else None,
    )
