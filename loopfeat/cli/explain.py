"""`loopfeat explain`."""

import enum
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.options import Common, Output, with_common_options
from loopfeat.errors import UsageError

if TYPE_CHECKING:
    from loopfeat.features.loop import LoopFeatures

_JSON_VERSION = 1
_IDS_SHOWN = 12


class Format(enum.StrEnum):
    TEXT = "text"
    JSON = "json"
    DOT = "dot"


@with_common_options
def explain(
    common: Common,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A C file, or - for standard input.", readable=False),
    ],
    loop_id: Annotated[
        str | None,
        typer.Argument(
            metavar="[LOOP_ID]", help="Such as 'main#0', or a line number; all loops by default."
        ),
    ] = None,
    output: Output = None,
    output_format: Annotated[
        Format, typer.Option("--format", help="`dot` draws the dependence graph.")
    ] = Format.TEXT,
) -> None:
    """Show why a loop is or is not parallel."""
    if file.is_dir():
        raise UsageError(f"{file}: explain takes one file, and this is a folder")
    settings = replace(common.settings, whole_program=False)
    inputs = shared.gather_inputs([file], replace(common, exclude=()), output)

    from loopfeat.corpus.programs import contained, load

    with contained(str(file)):
        loaded = load(inputs, settings)
        for warning in loaded.warnings:
            shared.warn(warning)
        if not loaded.loops and loop_id is None:
            shared.report(f"{file}: no loops")
        is_terminal = output is None and sys.stdout.isatty()
        text = _render(_chosen(loaded.loops, loop_id, file), output_format, is_terminal)
    with shared.opened(output) as stream:
        stream.write(text.encode(errors="backslashreplace"))


def _chosen(loops: list["LoopFeatures"], wanted: str | None, file: Path) -> list["LoopFeatures"]:
    chosen = [loop for loop in loops if wanted in (None, loop.node.id, str(loop.node.span.line))]
    if wanted is not None and not chosen:
        near = [loop for loop in loops if loop.function.name == wanted.partition("#")[0]] or loops
        ids = ", ".join(loop.node.id for loop in near[:_IDS_SHOWN]) + (
            ", ..." if near[_IDS_SHOWN:] else ""
        )
        raise UsageError(f"{file}: no loop '{wanted}'; it has {ids or 'none'}")
    return chosen


def _render(loops: list["LoopFeatures"], output_format: Format, is_terminal: bool) -> str:
    from loopfeat.features import explanation
    from loopfeat.output.explanations import as_dot, as_text, rendered

    found = [
        explanation.explain(loop, with_graph=output_format is not Format.TEXT) for loop in loops
    ]
    if output_format is Format.JSON:
        return (
            json.dumps({"version": _JSON_VERSION, "loops": list(map(asdict, found))}, indent=2)
            + "\n"
        )
    if output_format is Format.DOT:
        return as_dot(found)
    files = {
        token.file.name: token.file for loop in loops[:1] for token in loop.node.span.source.tokens
    }
    lines = (line for one in found for line in as_text(one, lambda name: files[name].lines))
    return rendered(lines, is_terminal)
