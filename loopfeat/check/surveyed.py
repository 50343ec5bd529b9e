"""Looking at one loop once, for all that the rules will need."""

from dataclasses import dataclass
from pathlib import Path

from loopfeat.check.markers import marker_of
from loopfeat.check.openmp.execution import execution_of
from loopfeat.check.openmp.faults import Fault
from loopfeat.check.records import Record, record_of, written_tokens
from loopfeat.check.strides import strides_of
from loopfeat.features.explanation import ExplainedObstacle, Mark, explained, mark
from loopfeat.features.guesses import lacks_declaration
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir.source import Position, SourceFile

_MOST_OBSTACLES = 8


@dataclass(frozen=True, slots=True)
class Surveyed:
    record: Record
    location: Mark
    marker: str | None
    obstacles: list[ExplainedObstacle]
    faults: list[Fault]
    # The references that need the no-overlap assumption, and the statements that reduce.
    assumed: list[Mark]
    reductions: list[Mark]
    # The references that move by a row, each labelled with its array.
    by_row: list[Mark]
    # The tokens on each line that a mark is on, which tell a new line from an old one.
    lines: dict[tuple[str, int], str]
    file_has_guesses: bool
    # Whether it is unknown, and uses a name without which no compiler would take it.
    is_misread: bool


def look_at(root: Path, loop: LoopFeatures, with_examples: bool) -> Surveyed:
    verdict, frame = loop.verdict, loop.analysis.frame
    obstacles = list({(o.message, o.spans): o for o in verdict.obstacles}.values())[
        :_MOST_OBSTACLES
    ]
    faults = execution_of(loop).faults
    names = {name for pair in verdict.assumed_apart for name in pair} if verdict.is_free else set()
    assumed = [a.site for a in loop.analysis.scope.accesses if a.address.base.name in names]
    reducing = [s.accesses[0].site for s in verdict.sharings if s.role == "reduction"]
    spans = [*[span for obstacle in obstacles for span in obstacle.spans], *assumed, *reducing]
    lines = {(span.file, span.line) for span in spans}
    own = loop.node.span.file
    lines |= {(own, m.line) for f in faults for m in f.obstacle.marks if m.file == own.name}
    return Surveyed(
        record_of(loop, root),
        mark(loop.node.span, text=loop.node.kind),
        marker_of(loop.node),
        [explained(obstacle, frame, with_examples) for obstacle in obstacles],
        faults,
        [mark(span, "; ".join(verdict.assumptions)) for span in dict.fromkeys(assumed)],
        [mark(span) for span in reducing],
        [mark(a.site, a.address.base.name) for a in strides_of(frame).by_row],
        {(file.name, line): _tokens_on(file, line) for file, line in lines},
        bool(loop.unit.guesses),
        verdict.parallelism.value == "unknown" and lacks_declaration(loop.function),
    )


def _tokens_on(file: SourceFile, line: int) -> str:
    start, end = (Position(file.name, line, column) for column in (0, 1 << 30))
    return " ".join(text for _, text in written_tokens(file, start, end))
