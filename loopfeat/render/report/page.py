"""Putting the data, the style and the scripts into one page."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from string import Template
from typing import Any

from loopfeat.features.columns import Kind
from loopfeat.formulas.short_form import short_form
from loopfeat.render.report.entries import COLUMNS, Entry
from loopfeat.render.report.labels import Labels
from loopfeat.render.report.magnitudes import TYPICAL_SIZE, growth_magnitude, magnitude
from loopfeat.render.report.priorities import priorities
from loopfeat.version import __version__

_SCRIPTS = (
    "dom.js",
    "data.js",
    "heat.js",
    "charts.js",
    "phases.js",
    "scale.js",
    "locks.js",
    "labels.js",
    "columns.js",
    "table.js",
    "source.js",
    "graph.js",
    "advice.js",
    "details.js",
    "links.js",
    "summary.js",
    "keys.js",
    "main.js",
)
_LONGEST_FORMULA = 60


@dataclass(frozen=True, slots=True)
class Change:
    """`status` is same, new, lost, gained or changed."""

    status: str
    was: str | None
    was_big_o: str | None
    needs_no_overlap_now: bool


@dataclass(frozen=True, slots=True)
class RemovedLoop:
    """A loop of a file that failed may still be there."""

    file: str
    loop_id: str
    parallelism: str
    is_in_failed_file: bool = False


@dataclass(frozen=True, slots=True)
class Comparison:
    """`changes` has one item for each entry."""

    baseline: str
    changes: Sequence[Change]
    removed: Sequence[RemovedLoop]


@dataclass(frozen=True, slots=True)
class Report:
    project: str
    files: int
    entries: Sequence[Entry]
    failures: Sequence[str] = ()
    warnings: Sequence[str] = ()
    comparison: Comparison | None = None
    labels: Sequence[Labels] = ()
    # The texts of the files that only the labels point into.
    more_sources: Mapping[str, str] = field(default_factory=dict)


def render_page(report: Report) -> str:
    style = _asset("page.css")
    script = "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        version=__version__,
        style=style,
        style_hash=_policy_hash(style),
        script=script,
        script_hash=_policy_hash(script),
        data="\n".join(_data_blocks(report)),
    )


def _asset(name: str) -> str:
    return files("loopfeat.render.report").joinpath(name).read_text(encoding="utf-8")


def _policy_hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _data_blocks(report: Report) -> Iterator[str]:
    """The page unpacks the index at once, and a file's block only when that file is shown."""
    sources = {name: text for entry in report.entries for name, text in entry.sources.items()}
    sources = {**report.more_sources, **sources}
    explanations: dict[str, dict[int, Any]] = {name: {} for name in sources}
    for number, entry in enumerate(report.entries):
        explanations[str(entry.row["file"])][number] = entry.explanation
    index = {
        "project": report.project,
        "file_count": report.files,
        "files": list(sources),
        "columns": [{"name": column.name, "meaning": column.meaning} for column in COLUMNS],
        "rows": [[entry.row[column.name] for column in COLUMNS] for entry in report.entries],
        "derived": list(_derived(report.entries)),
        "typical_size": TYPICAL_SIZE,
        "leading_terms": _leading_terms(report.entries),
        "labels": [asdict(labels) for labels in report.labels],
        "failures": report.failures,
        "warnings": report.warnings,
        "comparison": asdict(report.comparison) if report.comparison else None,
    }
    yield _data_block("index", index)
    for number, (name, text) in enumerate(sources.items()):
        yield _data_block(f"file-{number}", {"text": text, "explanations": explanations[name]})


def _derived(entries: Sequence[Entry]) -> Iterator[dict[str, object]]:
    """What the list needs of each loop besides its features."""
    for entry, priority in zip(entries, priorities(entries), strict=True):
        yield asdict(priority) | {
            "fingerprint": entry.fingerprint,
            "magnitudes": {
                "no_iterations": magnitude(entry.row["no_iterations"]),
                "data_size": magnitude(entry.row["data_size"]),
                "bigo_notation": growth_magnitude(entry.row["bigo_notation"]),
            },
        }


def _leading_terms(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    """Each formula that is too long to read, with what stands in for it."""
    sizes = [column.name for column in COLUMNS if column.kind is Kind.SIZE]
    cells = dict.fromkeys(entry.row[name] for entry in entries for name in sizes)
    return [
        (cell, short)
        for cell in cells
        if isinstance(cell, str) and (short := short_form(cell, _LONGEST_FORMULA)) != cell
    ]


def _data_block(name: str, value: object) -> str:
    # Base64 has no `<`, so nothing in the data can end the element or open a comment.
    packed = base64.b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode()))
    return f'<script type="text/plain" id="data-{name}">{packed.decode()}</script>'
