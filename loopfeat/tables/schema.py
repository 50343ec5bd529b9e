"""The Table Schemas and the manual's tables, made from the column registry.

`python -m loopfeat.tables.schema` writes them again, from the root of a checkout.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from loopfeat.features.body_columns import REMARKS
from loopfeat.features.columns import FILE, STANDARD, Column, Kind
from loopfeat.features.headings import (
    ADVICE,
    BESIDE,
    CACHE_COUNTS,
    CACHE_KEYS,
    FAILURES,
    INSTRUCTIONS,
    MACHINE,
    MEASURED,
    SETUP,
    SIMULATION,
    Heading,
)
from loopfeat.features.rows import EXTENDED, SOURCE, RowSpec, params_column
from loopfeat.features.runs import TABLES
from loopfeat.features.runs.tune import VARIANTS

_KEY = ("application_name", "loop_id", "params")
_MARKDOWN_TABLE = re.compile(r"\| # \| column .*\n(\|.*\n)*")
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


def table_schema(
    columns: Sequence[Column | Heading],
    optional: Sequence[Column | Heading] = (),
    key: Sequence[str] = _KEY,
) -> str:
    """With `optional` columns, a file may lack those, and is matched by name and not by order."""
    names = [column.name for column in columns]
    fields = [_field(column, not column.may_be_empty) for column in columns]
    fields += [_field(column, False) for column in optional if column.name not in names]
    rest: dict[str, object] = {"fieldsMatch": "superset"} if optional else {}
    if own_key := [name for name in names if name in key]:
        rest["primaryKey"] = own_key
    rest["missingValues"] = [""]
    # A field to a line, so that a new column is one new line.
    lines = ",\n".join(f"    {json.dumps(field)}" for field in fields)
    parts = [f'"fields": [\n{lines}\n  ]', *[f'"{k}": {json.dumps(v)}' for k, v in rest.items()]]
    return "{\n  " + ",\n  ".join(parts) + "\n}\n"


def _field(column: Column | Heading, is_required: bool) -> dict[str, object]:
    constraints = {"required": is_required, **_CONSTRAINTS.get(column.kind, {})}
    if column.choices:
        constraints["enum"] = column.choices
    described = {"name": column.name, "type": _TYPES[column.kind], "description": column.meaning}
    return {**described, "constraints": constraints}


def _schemas() -> Iterator[tuple[str, str]]:
    yield "program-features", table_schema(STANDARD)
    yield "program-features-extended", table_schema(EXTENDED)
    forms = {
        "written": RowSpec(extended=True),
        "executed": RowSpec(extended=True, executed=True),
        # Its types hold counts as written too.
        "numeric": RowSpec(extended=True, executed=True, numeric=True, default_size=1),
    }
    for form, spec in forms.items():
        standard, optional = spec.columns[: len(STANDARD)], (*spec.columns, SOURCE, *REMARKS)
        yield f"features-{form}", table_schema(standard, optional)
        yield f"features-{form}-sweep", table_schema((*standard, params_column()), optional)
    labels: Sequence[Column | Heading] = (*STANDARD[:2], *MEASURED, SETUP)
    for name, numeric in (("labels", False), ("labels-numeric", True)):
        spec = RowSpec(extended=True, numeric=numeric, default_size=1 if numeric else None)
        yield name, table_schema(labels, (*INSTRUCTIONS, *BESIDE, *spec.columns))
        yield name.replace("labels", "variants"), table_schema(VARIANTS, spec.columns, key=())
    keys = [heading for headings in CACHE_KEYS.values() for heading in headings]
    others: Sequence[Column | Heading] = (*STANDARD[:2], FILE, *keys, *CACHE_COUNTS, *SIMULATION)
    yield "cache", table_schema([MACHINE], (*others, ADVICE))
    for name, (headings, key) in TABLES.items():
        yield name, table_schema(headings, key=key)
    yield "failures", table_schema(FAILURES)


def _markdown_table(columns: Sequence[Column], first: int) -> str:
    rows = [
        f"| {n} | `{c.name}` | {c.kind.name.lower()} | {c.meaning} |"
        for n, c in enumerate(columns, first)
    ]
    return "\n".join(["| # | column | type | meaning |", "|---|---|---|---|", *rows]) + "\n"


def generated_files(root: Path) -> dict[Path, str]:
    manual = root / "docs" / "columns.md"
    extra = EXTENDED[len(STANDARD) :]
    tables = iter([_markdown_table(STANDARD, 1), _markdown_table(extra, len(STANDARD) + 1)])
    text = _MARKDOWN_TABLE.sub(lambda _: next(tables), manual.read_text("utf-8"))
    schemas = {root / "schema" / f"{name}.schema.json": schema for name, schema in _schemas()}
    return schemas | {manual: text}


if __name__ == "__main__":
    for path, content in generated_files(Path()).items():
        path.write_text(content, "utf-8")
