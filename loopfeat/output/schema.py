"""The Table Schema and the manual's tables, made from the column registry.

`python -m loopfeat.output.schema` writes them again, from the root of a checkout.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from loopfeat.features.columns import STANDARD, Column, Kind
from loopfeat.features.rows import EXTENDED

_KEY = ("application_name", "loop_id", "params")
_TYPES = {
    Kind.TEXT: "string",
    Kind.COUNT: "integer",
    Kind.SIZE: "string",
    Kind.RATIO: "number",
    Kind.NUMBER: "number",
    Kind.TRUTH: "boolean",
}
_CONSTRAINTS: dict[Kind, dict[str, object]] = {
    Kind.COUNT: {"minimum": 0},
    Kind.SIZE: {"pattern": r"[^-+=@].*"},
    Kind.RATIO: {"minimum": 0, "maximum": 1},
    Kind.NUMBER: {"minimum": 0},
}


def table_schema(columns: Sequence[Column]) -> str:
    fields = []
    for column in columns:
        constraints = {"required": not column.may_be_empty, **_CONSTRAINTS.get(column.kind, {})}
        if column.choices:
            constraints["enum"] = column.choices
        described = {
            "name": column.name,
            "type": _TYPES[column.kind],
            "description": column.meaning,
        }
        fields.append({**described, "constraints": constraints})
    schema = {
        "fields": fields,
        "primaryKey": [column.name for column in columns if column.name in _KEY],
        "missingValues": [""],
    }
    return json.dumps(schema, indent=2) + "\n"


def _markdown_table(columns: Sequence[Column], first: int) -> str:
    rows = [
        f"| {n} | `{c.name}` | {c.kind.name.lower()} | {c.meaning} |"
        for n, c in enumerate(columns, first)
    ]
    return "\n".join(["| # | column | type | meaning |", "|---|---|---|---|", *rows]) + "\n"


def generated_files(root: Path) -> dict[Path, str]:
    manual = root / "docs" / "columns.md"
    tables = iter(
        [
            _markdown_table(STANDARD, 1),
            _markdown_table(EXTENDED[len(STANDARD) :], len(STANDARD) + 1),
        ]
    )
    text = re.sub(
        r"\| # \| column .*\n(\|.*\n)*", lambda _: next(tables), manual.read_text("utf-8")
    )
    return {
        root / "schema" / "program-features.schema.json": table_schema(STANDARD),
        root / "schema" / "program-features-extended.schema.json": table_schema(EXTENDED),
        manual: text,
    }


if __name__ == "__main__":
    for path, content in generated_files(Path()).items():
        path.write_text(content, "utf-8")
