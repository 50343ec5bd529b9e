"""Explanations as text for a person, and as a Graphviz drawing."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from loopfeat.features.explanation import ExplainedObstacle, Explanation, Mark
from loopfeat.render.terminal import VERDICT_STYLES, printable

LinesOf = Callable[[str], Sequence[str]]
_MOST_LINES = 24
_EDGE_COLOURS = {"flow": "firebrick", "anti": "royalblue", "output": "darkorange"}


def rendered(lines: Iterable[Text], in_colour: bool) -> str:
    text = io.StringIO()
    console = Console(file=text, force_terminal=in_colour, soft_wrap=True)
    for line in lines:
        console.print(line)
    return text.getvalue()


def _plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _source_line(lines: Sequence[str], number: int) -> Text:
    line = lines[number - 1] if 0 < number <= len(lines) else ""
    return Text.assemble((f"{number:6} | ", "dim"), printable(line.expandtabs(4)).rstrip())


def as_text(explanation: Explanation, lines_of: LinesOf) -> Iterator[Text]:
    where, verdict = explanation.location, explanation.parallelism
    heading = _plain(f"{where.file}:{where.line}:{where.column}: {explanation.loop_id}: ", "bold")
    yield heading + Text(verdict, f"bold {VERDICT_STYLES[verdict]}")
    for number in range(where.line, min(where.end_line + 1, where.line + _MOST_LINES)):
        yield _source_line(lines_of(where.file), number)
    if where.end_line >= where.line + _MOST_LINES:
        yield Text(f"{'':6} | ... to line {where.end_line}", "dim")
    for obstacle in explanation.obstacles:
        yield Text()
        yield from _obstacle_text(obstacle, where.file, lines_of)
    if explanation.obstacles_left_out:
        yield Text(f"\n  and {explanation.obstacles_left_out} more like these", "dim")
    if advice := list(_advice(explanation)):
        yield from (Text(), *advice)
    yield Text()


def _advice(explanation: Explanation) -> Iterator[Text]:
    if condition := explanation.parallel_if:
        yield _plain(
            f"  parallel {'' if condition.startswith('provided ') else 'if '}{condition}", "bold"
        )
    for title, items in (("assumes", explanation.assumptions), ("guessed", explanation.guesses)):
        yield from (_plain(f"  {title}: {item}") for item in items)
    openmp = explanation.openmp
    if openmp and openmp.not_worth:
        yield _plain(f"  not worth a pragma: {openmp.not_worth}")
    elif openmp:
        yield from (_plain(f"  first {change}") for change in openmp.changes)
        first, *rest = (openmp.code or openmp.pragma).expandtabs(4).split("\n")
        margin = len(rest[-1]) - len(rest[-1].lstrip()) if rest else 0
        for line in [first, *[line[margin:] for line in rest]] if first else ():
            yield _plain(f"  {line}", "bold")
        for statement in openmp.protected:
            yield _plain(
                f"  and `{statement.label}` before line {statement.line}: {statement.text}"
            )
    if explanation.next_step:
        yield _plain(f"  next: {explanation.next_step}")


def _obstacle_text(obstacle: ExplainedObstacle, file: str, lines_of: LinesOf) -> Iterator[Text]:
    title, style = (
        ("proven", "bold red") if obstacle.proven else ("could not be ruled out", "bold yellow")
    )
    yield Text(f"  {title}: ", style) + _plain(obstacle.message)
    yield from evidence(obstacle, file, lines_of, style)


def evidence(
    obstacle: ExplainedObstacle, file: str, lines_of: LinesOf, style: str
) -> Iterator[Text]:
    """The references underlined, and then the distance, a collision, and what would help."""
    shown = None
    for place in sorted(obstacle.marks, key=lambda m: (m.file != file, m.file, m.line, m.column)):
        if place.file != file:
            file = place.file
            yield _plain(f"    in {file}", "dim")
        if shown != (place.file, place.line):
            yield _source_line(lines_of(place.file), place.line)
        shown = (place.file, place.line)
        yield _underline(place, lines_of(place.file), style)
    if obstacle.collision and obstacle.kind in _EDGE_COLOURS:
        steps = obstacle.distance
        yield _plain(f"    distance: {'varies' if steps is None else steps}")
        found = obstacle.collision
        source, sink, sizes = map(_values, (found.source, found.sink, found.sizes))
        condition = ", if the data lets both references run" if obstacle.conditional else ""
        yield _plain(
            f"    collide: ({source}) and ({sink}){f' with {sizes}' if sizes else ''}{condition}"
        )
    if obstacle.remedy:
        yield _plain(f"    help: {obstacle.remedy}")


def _values(values: dict[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _underline(place: Mark, lines: Sequence[str], style: str) -> Text:
    line = lines[place.line - 1] if 0 < place.line <= len(lines) else ""
    end = place.end_column if place.end_line == place.line else len(line.rstrip()) + 1
    left, right = (
        cell_len(printable(line[: column - 1].expandtabs(4))) for column in (place.column, end)
    )
    carets = f"{' ' * left}{'^' * max(1, right - left)} {place.label}".rstrip()
    return Text.assemble((f"{'':6} | ", "dim"), (carets, style))


def _quoted(text: str) -> str:
    return (
        '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
    )


def as_dot(explanations: Sequence[Explanation]) -> str:
    """A dashed edge is not proven, and a grey one does not stand in the way."""
    lines = ["digraph loops {", '  node [fontname="monospace"];', '  edge [fontsize="10"];']
    for number, loop in enumerate(explanations):
        lines += [
            f"  subgraph cluster_{number} {{",
            f"    label={_quoted(f'{loop.loop_id}: {loop.parallelism}')};",
        ]
        for reference in loop.references:
            label = _quoted(f"{reference.access} {reference.text} :{reference.line}")
            shape = "box" if reference.access == "write" else "ellipse"
            lines.append(f"    r{number}_{reference.id} [label={label}, shape={shape}];")
        for edge in loop.dependences:
            distance = edge.distance and f"distance {edge.distance}"
            words = [edge.kind, edge.carried_by, distance, edge.resolved_by]
            colour = (
                "grey55" if edge.resolved_by or not edge.carried_by else _EDGE_COLOURS[edge.kind]
            )
            label = _quoted(", ".join(str(word) for word in words if word))
            lines.append(
                f"    r{number}_{edge.source} -> r{number}_{edge.sink} "
                f"[label={label}, color={colour}, "
                f"fontcolor={colour}, style={'solid' if edge.proven else 'dashed'}];"
            )
        lines.append("  }")
    return "\n".join([*lines, "}", ""])
