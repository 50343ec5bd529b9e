"""Looking at one loop once, for all that the rules will need."""

from dataclasses import field
from pathlib import Path

from loopfeat.analysis.dependence.reasons import Sharing
from loopfeat.analysis.summaries.reductions import POSITION
from loopfeat.check.markers import marker_of
from loopfeat.check.openmp.combining import partners_of
from loopfeat.check.openmp.execution import execution_of
from loopfeat.check.openmp.faults import Fault
from loopfeat.check.records import Record, record_of, written_tokens
from loopfeat.check.statements import unused_comments
from loopfeat.check.strides import strides_of
from loopfeat.check.wanted import Candidate, Wanted, candidate_of
from loopfeat.declaring import frozen_value
from loopfeat.features.explanation import ExplainedObstacle, Mark, explained, mark
from loopfeat.features.guesses import lacks_declaration
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir.source import Position, SourceFile

_MOST_OBSTACLES = 8


@frozen_value
class Surveyed:
    record: Record
    location: Mark
    marker: str | None
    obstacles: list[ExplainedObstacle]
    faults: list[Fault]
    # The references that need the no-overlap assumption, and the statements that reduce.
    assumed: list[Mark]
    reductions: list[Mark]
    # The references that may collide where its condition fails.
    collisions: list[Mark]
    # The references that move by a row, each labelled with its array.
    by_row: list[Mark]
    # The tokens on each line that a mark is on, which tell a new line from an old one.
    lines: dict[tuple[str, int], str]
    file_has_guesses: bool
    # Whether it is unknown, and uses a name without which no compiler would take it.
    is_misread: bool
    # Its condition as `parallel_if` has it, if that was asked for.
    condition: str
    # What it would be with nothing stated, and the `assume` comments that make no difference.
    unaided: str
    unused_comments: list[Mark]
    # What decides whether its condition is sought. The cache asks again.
    candidate: Candidate


@frozen_value
class Look:
    """The query of a survey. Its repr is a part of the cache's key."""

    root: Path
    with_examples: bool
    wanted: Wanted = field(repr=False)

    def __call__(self, loop: LoopFeatures) -> Surveyed:
        return look_at(self.root, loop, self.with_examples, self.wanted)


def look_at(root: Path, loop: LoopFeatures, with_examples: bool, wanted: Wanted) -> Surveyed:
    verdict, frame, marker = loop.verdict, loop.analysis.frame, marker_of(loop.node)
    is_told = bool(loop.answer.noted) or (marker == "parallel" and not verdict.is_free)
    candidate = candidate_of(loop, root, is_told)
    with_conditions = wanted.includes(candidate)
    condition = loop.answer.condition if with_conditions else None
    obstacles = list({(o.message, o.spans): o for o in verdict.obstacles}.values())[
        :_MOST_OBSTACLES
    ]
    faults = execution_of(loop).faults
    names = {name for pair in verdict.assumed_apart for name in pair} if verdict.is_free else set()
    assumed = [a.site for a in loop.analysis.scope.accesses if a.address.base.name in names]
    sharings = (condition.loop.verdict if condition else verdict).sharings
    reducing = {s.accesses[0].site: _kind_of(s) for s in sharings if s.role == "reduction"}
    collisions = [d.source.site for d in verdict.dependences if condition and d.doubt]
    spans = [*[span for obstacle in obstacles for span in obstacle.spans], *assumed, *reducing]
    spans += collisions
    lines = {(span.file, span.line) for span in spans}
    own = loop.node.span.file
    lines |= {(own, m.line) for f in faults for m in f.obstacle.marks if m.file == own.name}
    return Surveyed(
        record_of(loop, root, with_conditions),
        mark(loop.node.span, text=loop.node.kind),
        marker,
        [explained(obstacle, frame, with_examples) for obstacle in obstacles],
        faults,
        [mark(span, "; ".join(verdict.assumptions)) for span in dict.fromkeys(assumed)],
        [mark(span, kind) for span, kind in reducing.items()],
        [mark(span) for span in dict.fromkeys(collisions)],
        [mark(a.site, a.address.base.name) for a in strides_of(frame).by_row],
        {(file.name, line): _tokens_on(file, line) for file, line in lines},
        bool(loop.unit.guesses),
        verdict.parallelism.value == "unknown" and lacks_declaration(loop.function),
        condition.text if condition else "",
        loop.answer.own.verdict.parallelism.value,
        unused_comments(loop.node, loop.answer),
        candidate,
    )


def _kind_of(sharing: Sharing) -> str:
    return POSITION if partners_of(sharing) else sharing.operator


def _tokens_on(file: SourceFile, line: int) -> str:
    start, end = (Position(file.name, line, column) for column in (0, 1 << 30))
    return " ".join(text for _, text in written_tokens(file, start, end))
