"""`loopfeat explain`."""

import enum
import json
from dataclasses import asdict, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat.cli import shared
from loopfeat.cli.options import Common, Output, with_common_options
from loopfeat.cli.running import on_terminal, with_limit_options
from loopfeat.driver.options import RunOptions
from loopfeat.errors import UsageError

if TYPE_CHECKING:
    from loopfeat.features.explanation import Explanation
    from loopfeat.features.loop import LoopFeatures
    from loopfeat.ir.source import SourceFile, SourceMap

    # With the lines of each file that it points into.
    _Described = tuple[Explanation, dict[str, list[str]]]

_JSON_VERSION = 1
_IDS_SHOWN = 12


class Format(enum.StrEnum):
    TEXT = "text"
    JSON = "json"
    DOT = "dot"


@with_common_options
@with_limit_options
def explain(
    options: RunOptions,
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
    settings = replace(common.settings, whole_program=False, include_sources=True)
    inputs = shared.gather_inputs([file], replace(common, exclude=()), output)

    from loopfeat.driver.run import Run

    query = partial(_describe, with_graph=output_format is not Format.TEXT)
    selects = partial(_chosen, wanted=loop_id, file=file)
    run = Run(inputs, settings, query, options, on_terminal(), selects)
    found = [described for _, described in run]
    if run.failures and not found:
        raise typer.Exit(shared.EXIT_FAILED)
    if not found:
        shared.report(f"{file}: no loops")
    shared.write_text(output, _render(found, output_format, shared.is_terminal(output)))
    raise typer.Exit(shared.exit_status(run))


def _chosen(loops: list["LoopFeatures"], wanted: str | None, file: Path) -> list["LoopFeatures"]:
    chosen = [loop for loop in loops if wanted in (None, loop.node.id, str(loop.node.span.line))]
    if wanted is not None and not chosen:
        near = [loop for loop in loops if loop.function.name == wanted.partition("#")[0]] or loops
        ids = ", ".join(loop.node.id for loop in near[:_IDS_SHOWN])
        ids += ", ..." if near[_IDS_SHOWN:] else ""
        raise UsageError(f"{file}: no loop '{wanted}'; it has {ids or 'none'}")
    return chosen


def _describe(loop: "LoopFeatures", with_graph: bool) -> "_Described":
    from loopfeat.features import explanation

    found = explanation.explain(loop, with_graph)
    names = {mark.file for obstacle in found.obstacles for mark in obstacle.marks}
    files = _files_of(loop.node.span.source)
    return found, {name: files[name].lines for name in {*names, found.location.file}}


@lru_cache(maxsize=1)
def _files_of(source: "SourceMap") -> dict[str, "SourceFile"]:
    return {token.file.name: token.file for token in source.tokens}


def _render(described: list["_Described"], output_format: Format, is_terminal: bool) -> str:
    from loopfeat.render.explanations import as_dot, as_text, rendered

    found = [explanation for explanation, _ in described]
    if output_format is Format.JSON:
        document = {"version": _JSON_VERSION, "loops": list(map(asdict, found))}
        return json.dumps(document, indent=2) + "\n"
    if output_format is Format.DOT:
        return as_dot(found)
    lines = (line for one, files in described for line in as_text(one, files.__getitem__))
    return rendered(lines, is_terminal)
