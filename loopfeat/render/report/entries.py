"""What the page knows of one loop, as plain data that a worker can send back."""

import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from loopfeat.analysis.dependence.graph import Graph, dependence_graph
from loopfeat.features.columns import DESCRIPTIVE, STANDARD, Row
from loopfeat.features.explanation import explain, part_of_graph
from loopfeat.features.loop import LoopFeatures
from loopfeat.features.rows import EXTENDED, row_of
from loopfeat.features.source_text import written_text
from loopfeat.ir.source import SourceFile

# Past these a drawing cannot be read, and the edges grow as the square of the references.
_MOST_REFERENCES = 40
_MOST_DEPENDENCES = 60
_LARGEST_JAVASCRIPT_INTEGER = 2**53 - 1
# `#line` can name any file on the machine, and a report is made to be passed on.
_SOURCE_SUFFIXES = (".c", ".h", ".i", ".inc", ".inl", ".def", ".y", ".l")

COLUMNS = (*STANDARD, *DESCRIPTIVE, *[c for c in EXTENDED if c.name == "parallel_if"])


@dataclass(frozen=True, slots=True)
class Entry:
    """`sources` has the text of each file that is pointed at.

    `fingerprint` lets a link know its loop again once the ids have shifted.
    """

    row: Row
    explanation: dict[str, Any]
    sources: dict[str, str]
    fingerprint: str = ""
    calls_loops: bool = False


def entry_of(loop: LoopFeatures, locate: Callable[[str], str]) -> Entry:
    """`locate` gives the path by which the page knows a file."""
    whole = dependence_graph(loop.analysis)
    references, edges = part_of_graph(_drawable_part(whole, loop.node.id), whole)
    shown = replace(explain(loop, with_graph=False), references=references, dependences=edges)
    explanation = asdict(shown) | {
        "references_left_out": len(whole.references) - len(references),
        "dependences_left_out": len(whole.edges) - len(edges),
    }
    marks = [mark for obstacle in shown.obstacles for mark in obstacle.marks]
    marks += [shown.location, *(shown.openmp.protected if shown.openmp else ())]
    names = {mark.file for mark in marks} | {reference.file for reference in shown.references}
    main = loop.unit.main_file
    return Entry(
        _for_page(row_of(loop, COLUMNS), locate),
        _for_page(explanation, locate),
        {
            locate(name): main.text if name == main.name else _text_of(Path(name).absolute())
            for name in sorted(names)
        },
        _fingerprint(written_text(loop.node.span)),
        any(inner.calls for inner in loop.analysis.frame.nest()),
    )


def _fingerprint(text: str) -> str:
    return f"{zlib.crc32(''.join(text.split()).encode(errors='replace')):08x}"


def _drawable_part(whole: Graph, loop_id: str) -> Graph:
    """What stands in the loop's way is kept first."""
    edges = sorted(
        whole.edges,
        key=lambda e: (
            e.carried_by != loop_id,
            bool(e.dependence.resolved_by),
            bool(e.dependence.doubt),
        ),
    )[:_MOST_DEPENDENCES]
    ends = [(edge.dependence.source, edge.dependence.sink) for edge in edges]
    by_need = dict.fromkeys([*chain(*ends), *whole.references])
    kept = set(list(by_need)[:_MOST_REFERENCES])
    return Graph(
        [access for access in whole.references if access in kept],
        [edge for edge, pair in zip(edges, ends, strict=True) if kept.issuperset(pair)],
    )


def _for_page(value: Any, locate: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {
            key: locate(part)
            if key == "file" and isinstance(part, str)
            else _for_page(part, locate)
            for key, part in value.items()
        }
    if isinstance(value, list):
        return [_for_page(part, locate) for part in value]
    return for_javascript(value) if isinstance(value, int) else value


def for_javascript(number: int) -> int | str:
    return str(number) if abs(number) > _LARGEST_JAVASCRIPT_INTEGER else number


@lru_cache(maxsize=64)
def _text_of(path: Path) -> str:
    """Cached, so that the loops of a header share one copy of it."""
    return SourceFile(path.name, path).text if path.suffix in _SOURCE_SUFFIXES else ""
