"""Why a loop is or is not parallel, as plain data. `explain --format json` prints exactly this."""

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.dependence.graph import Graph, dependence_graph
from loopfeat.analysis.dependence.reasons import Obstacle
from loopfeat.analysis.dependence.witness import Witness, distance, witness
from loopfeat.declaring import frozen_value
from loopfeat.features.advice import next_step, not_worth, suggestion_for
from loopfeat.features.loop import LoopFeatures
from loopfeat.features.rewritten import rewritten
from loopfeat.ir.source import Span

_MOST_OBSTACLES = 20


@frozen_value
class Mark:
    """A stretch of a file. It ends just before `end_column`."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    label: str = ""


@frozen_value
class ExplainedObstacle:
    kind: str
    proven: bool
    conditional: bool
    message: str
    marks: list[Mark]
    distance: int | None
    collision: Witness | None
    remedy: str | None


@frozen_value
class OpenMp:
    """`pragma` is complete, with the `protected` statements, if there are no `changes`."""

    pragma: str
    protected: list[Mark]
    changes: list[str]
    # One statement in the loop's place, with its pragma and all of the changes made.
    code: str | None
    not_worth: str | None


@frozen_value
class Reference:
    id: int
    text: str
    access: str
    file: str
    line: int
    column: int


@frozen_value
class GraphEdge:
    source: int
    sink: int
    kind: str
    carried_by: str | None
    distance: int | None
    proven: bool
    resolved_by: str | None


@frozen_value
class Explanation:
    loop_id: str
    location: Mark
    parallelism: str
    obstacles: list[ExplainedObstacle]
    obstacles_left_out: int
    assumptions: list[str]
    guesses: list[str]
    openmp: OpenMp | None
    references: list[Reference]
    dependences: list[GraphEdge]
    parallel_if: str | None
    next_step: str | None


def mark(span: Span, label: str = "", text: str | None = None) -> Mark:
    start, end = span.start, span.end
    end = end if end.file == start.file and end > start else start
    text = span.text if text is None else text
    return Mark(start.file, start.line, start.column, end.line, end.column, text, label)


def explain(loop: LoopFeatures, with_graph: bool) -> Explanation:
    verdict = loop.verdict
    distinct = {(o.kind, o.message, o.spans) for o in verdict.obstacles}
    shown = one_for_each_cause(verdict.obstacles)[:_MOST_OBSTACLES]
    openmp = None
    if found := suggestion_for(loop.answer):
        code = rewritten(loop.node, found)
        protected = [mark(*pair) for pair in found.protected]
        # Without the code, the pragma would share a buffer among the threads.
        pragma = "" if found.buffers else found.pragma
        openmp = OpenMp(pragma, protected, found.changes, code, not_worth(loop))
    references, edges = graph_of(loop) if with_graph else ([], [])
    return Explanation(
        loop.node.id,
        mark(loop.node.span, text=loop.node.kind),
        verdict.parallelism.value,
        [explained(obstacle, loop.analysis.frame) for obstacle in shown],
        len(distinct) - len(shown),
        loop.assumptions,
        loop.guesses,
        openmp,
        references,
        edges,
        loop.parallel_if,
        next_step(loop),
    )


def one_for_each_cause(obstacles: list[Obstacle]) -> list[Obstacle]:
    """The first for each variable, and for each other message. Proven ones come first."""
    found: dict[object, Obstacle] = {}
    for obstacle in obstacles:
        dependence = obstacle.dependence
        name = dependence and (obstacle.kind == "overlap", dependence.source.address.base.name)
        found.setdefault(name or obstacle.message, obstacle)
    return list(found.values())


def explained(obstacle: Obstacle, frame: LoopFrame, with_example: bool = True) -> ExplainedObstacle:
    dependence = obstacle.dependence
    labels = dict.fromkeys(obstacle.spans, "")
    if dependence is not None:
        for access, when in ((dependence.source, "first"), (dependence.sink, "later")):
            label = "written" if access.is_write else "read"
            label += "" if obstacle.kind == "overlap" else f" {when}"
            labels[access.span] = (
                f"{labels[access.span]}, {label}" if labels[access.span] else label
            )
            if access.site != access.span and not labels[access.site]:
                labels[access.site] = "in this call"
        if obstacle.kind == "overlap":
            labels = {span: label or "one array for both" for span, label in labels.items()}
    return ExplainedObstacle(
        obstacle.kind,
        obstacle.is_proven,
        dependence is not None and dependence.is_conditional,
        obstacle.message,
        [mark(span, label) for span, label in labels.items()],
        distance(dependence, frame) if dependence and with_example else None,
        witness(dependence, frame) if dependence and with_example else None,
        obstacle.remedy or None,
    )


def graph_of(loop: LoopFeatures) -> tuple[list[Reference], list[GraphEdge]]:
    graph = dependence_graph(loop.analysis)
    return part_of_graph(graph, graph)


def part_of_graph(part: Graph, whole: Graph) -> tuple[list[Reference], list[GraphEdge]]:
    """Each reference keeps the id that it has in the whole."""
    ids = {access: number for number, access in enumerate(whole.references)}
    references = []
    for access in part.references:
        start = access.span.start
        kind = "write" if access.is_write else "read"
        references.append(
            Reference(ids[access], access.span.text, kind, start.file, start.line, start.column)
        )
    edges = []
    for edge in part.edges:
        own = edge.dependence
        ends, way_out = (ids[own.source], ids[own.sink]), own.resolved_by or None
        edges.append(
            GraphEdge(*ends, own.kind, edge.carried_by, edge.distance, not own.doubt, way_out)
        )
    return references, edges
