"""An earlier ProgramFeatures.csv as a baseline, also after a spreadsheet has saved it."""

import csv
import io
import re
from pathlib import Path

from loopfeat.check.records import PROFILE_COLUMNS, Record
from loopfeat.errors import UsageError
from loopfeat.features.columns import STANDARD

_VERDICT = "data_dependence_free"
_HEADER = re.compile(r"^(?=.*\bloop_id\b)[^,;\t|\n]*([,;\t|])", re.MULTILINE | re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,18}([.,]\d+)?")
_TRUTHS = {"true": True, "false": False}
_CETUS_VALUES = 23


def read_feature_file(text: str, path: Path) -> list[Record]:
    header = _HEADER.search(text)
    if header is None:
        raise UsageError(f"{path}: neither a loopfeat baseline nor a feature file")
    skipped = text.count("\n", 0, header.start())
    reader = csv.reader(io.StringIO(text[header.start() :]), delimiter=header[1])
    try:
        (_, names), *rows = [
            (reader.line_num + skipped, [cell.strip() for cell in row]) for row in reader
        ]
    except csv.Error as error:
        raise UsageError(f"{path}:{reader.line_num + skipped}:1: not valid CSV: {error}") from None
    names = [name.lower() for name in names]
    if missing := [column.name for column in STANDARD if column.name not in names]:
        raise UsageError(f"{path}: the feature file has no column '{missing[0]}'")
    rows = [(line, cells) for line, cells in rows if any(cells) and cells[0].lower() != names[0]]
    if rows and all(
        len(cells) >= _CETUS_VALUES and not any(cells[_CETUS_VALUES:]) for _, cells in rows
    ):
        raise UsageError(
            f"{path}: written by Cetus, whose rows hold no usable verdicts; "
            "record a baseline with --update"
        )
    records = {}
    for line, cells in rows:
        try:
            record = _record(dict(zip(names, cells, strict=False)))
        except (KeyError, ValueError) as error:
            cause = f"the row has no {error}" if isinstance(error, KeyError) else error
            raise UsageError(f"{path}:{line}:1: damaged feature file: {cause}") from None
        # After --append, the last row for a loop is the current one.
        records[record.file, record.loop_id] = record
    return list(records.values())


def _number(row: dict[str, str], name: str) -> float | None:
    if row[name] and not _NUMBER.fullmatch(row[name]):
        raise ValueError(f"'{row[name]}' in {name} is not a number")
    return float(row[name].replace(",", ".")) if row[name] else None


def _record(row: dict[str, str]) -> Record:
    is_free = _TRUTHS.get(row[_VERDICT].lower())
    if is_free is None:
        raise ValueError(f"'{row[_VERDICT]}' in {_VERDICT} is neither true nor false")
    if "#" not in row["loop_id"]:
        raise ValueError(f"'{row['loop_id']}' is not a loop id")
    parallelism = "reduction" if _number(row, "ratio_reduction_statements") else "parallel"
    parallelism = parallelism if is_free else "serial"
    if row.get("parallelism") in (("parallel", "reduction") if is_free else ("unknown",)):
        parallelism = row["parallelism"]
    counts = [_number(row, column.name) for column in PROFILE_COLUMNS]
    return Record(
        row["application_name"].removeprefix("'"),
        row["loop_id"],
        parallelism,
        row["bigo_notation"],
        "no overlap" in row["assumptions"] if "assumptions" in row else None,
        profile=tuple(None if count is None else int(count) for count in counts),
    )
