"""A loop's written text, with the changes that its pragma needs."""

from loopfeat.analysis.transform.parallelise import Suggestion
from loopfeat.features.source_text import is_written_plainly, written_text
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.ir.walk import walk

_STEP = "  "


def rewritten(loop: ir.Loop, suggestion: Suggestion) -> str | None:
    """One statement to put in the loop's place. None unless that makes every change."""
    uses = [(use, each.name) for each in suggestion.accumulators for use in each.uses]
    is_plain = is_written_plainly(loop.span._replace(last=loop.span.first))
    if not suggestion.is_rewritable or suggestion.protected or not is_plain:
        return None
    if not all(is_written_plainly(span) and span.file is loop.span.file for span, _ in uses):
        return None
    lines = _lines(loop, uses)
    lines = _in_region(lines, suggestion) if suggestion.buffers else [suggestion.pragma, *lines]
    if suggestion.accumulators:
        lines = _with_locals(lines, suggestion)
    if suggestion.only_if:
        has_label = any(isinstance(node, ir.Label) for node in walk(loop))
        if has_label or any(token.value == "static" for token in loop.span.tokens):
            return None
        serial = _indented(_lines(loop, []))
        lines = [f"if ({suggestion.only_if}) {{", *_indented(lines), "} else {", *serial, "}"]
    margin = loop.span.file.lines[loop.span.line - 1]
    margin = margin[: len(margin) - len(margin.lstrip())]
    return "\n".join([lines[0], *[margin + line for line in lines[1:]]])


def _lines(loop: ir.Loop, replacements: list[tuple[Span, str]]) -> list[str]:
    """Without the indentation of the loop's first line."""
    start, lines = loop.span.start, written_text(loop.span).split("\n")
    for span, name in sorted(replacements, key=lambda pair: pair[0].start, reverse=True):
        row = span.line - start.line
        shift = start.column if row == 0 else 1
        line = lines[row]
        lines[row] = line[: span.start.column - shift] + name + line[span.end.column - shift :]
    first = loop.span.file.lines[start.line - 1]
    margin = first[: len(first) - len(first.lstrip())]
    return [lines[0], *[line.removeprefix(margin) for line in lines[1:]]]


def _indented(lines: list[str]) -> list[str]:
    return [_STEP + line for line in lines]


def _in_region(lines: list[str], suggestion: Suggestion) -> list[str]:
    buffers = suggestion.buffers
    inside = [
        *[f"{b.element} *{b.name} = malloc(sizeof *{b.name} * ({b.length}));" for b in buffers],
        suggestion.pragma.replace("parallel for", "for", 1),
        *lines,
        *[f"free({buffer.name});" for buffer in buffers],
    ]
    return ["#pragma omp parallel", "{", *_indented(inside), "}"]


def _with_locals(lines: list[str], suggestion: Suggestion) -> list[str]:
    before, after = [], []
    for each in suggestion.accumulators:
        cell, start = written_text(each.uses[0]), each.identity
        before.append(f"{each.type} {each.name} = {cell if start is None else start};")
        update = f"if ({each.name} != {start}) {cell} {each.operator}= {each.name};"
        after.append(f"{cell} = {each.name};" if start is None else update)
    inside = [*before, *lines, *after]
    opening = f"if ({suggestion.runs_if}) {{" if suggestion.runs_if else "{"
    block = [opening, *_indented(inside), "}"]
    # The braces keep an `else` after the loop from binding to this `if`.
    return (
        ["{", *_indented(block), "}"] if suggestion.runs_if and suggestion.is_in_branch else block
    )
