"""Looking at one loop once, for all that the rules will need."""

from dataclasses import dataclass
from pathlib import Path

from loopfeat.check.markers import marker_of
from loopfeat.check.races import races_of
from loopfeat.check.records import Record, record_of, written_tokens
from loopfeat.features.explanation import ExplainedObstacle, Mark, explained, mark
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir.source import Position, Span

_MOST_OBSTACLES = 8


@dataclass(frozen=True, slots=True)
class Surveyed:
    record: Record
    location: Mark
    marker: str | None
    obstacles: list[ExplainedObstacle]
    races: list[ExplainedObstacle]
    # The references that need the no-overlap assumption, and the statements that reduce.
    assumed: list[Mark]
    reductions: list[Mark]
    # The tokens on each line that a mark is on, which tell a new line from an old one.
    lines: dict[tuple[str, int], str]


def look_at(root: Path, loop: LoopFeatures) -> Surveyed:
    verdict, frame = loop.analysis.verdict, loop.analysis.frame
    obstacles = list({(o.message, o.spans): o for o in verdict.obstacles}.values())[
        :_MOST_OBSTACLES
    ]
    races = races_of(loop)
    names = {name for pair in verdict.assumed_apart for name in pair} if verdict.is_free else set()
    assumed = [a.site for a in loop.analysis.scope.accesses if a.address.base.name in names]
    reducing = [s.accesses[0].site for s in verdict.sharings if s.role == "reduction"]
    spans = [span for o in (*obstacles, *[race for race, _ in races]) for span in o.spans]
    return Surveyed(
        record_of(loop, root),
        mark(loop.node.span, text=loop.node.kind),
        marker_of(loop.node),
        [explained(obstacle, frame) for obstacle in obstacles],
        [explained(race, carrier) for race, carrier in races],
        [mark(span, "; ".join(verdict.assumptions)) for span in dict.fromkeys(assumed)],
        [mark(span) for span in reducing],
        {(span.file.name, span.line): _line_of(span) for span in (*spans, *assumed, *reducing)},
    )


def _line_of(span: Span) -> str:
    start, end = (Position(span.file.name, span.line, column) for column in (0, 1 << 30))
    return " ".join(text for _, text in written_tokens(span.file, start, end))
