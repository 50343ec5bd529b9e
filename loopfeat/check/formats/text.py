"""Findings as text for a person."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from rich.text import Text

from loopfeat.check.findings import Finding
from loopfeat.check.rules import Severity
from loopfeat.features.explanation import Mark
from loopfeat.ir.source import SourceFile
from loopfeat.render.explanations import evidence, rendered
from loopfeat.render.terminal import printable

_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.NOTE: "bold green"}


def as_text(findings: Sequence[Finding], root: Path, in_colour: bool) -> str:
    return rendered(_lines(findings, root), in_colour)


def _lines(findings: Sequence[Finding], root: Path) -> Iterator[Text]:
    """Paths are relative to the current folder, so that a terminal or an editor can follow them."""

    @cache
    def lines_of(file: str) -> list[str]:
        return SourceFile(file, Path(file)).lines

    def local(place: Mark) -> Mark:
        return replace(place, file=os.path.relpath(root / place.file))

    for finding in findings:
        cause, style = local(finding.cause), _STYLES[finding.severity]
        yield Text.assemble(
            (printable(f"{cause.file}:{cause.line}:{cause.column}: "), "bold"),
            (f"{finding.severity}: ", style),
            printable(f"{finding.message} [{finding.rule.name}]"),
        )
        if obstacle := finding.obstacle:
            obstacle = replace(obstacle, marks=list(map(local, obstacle.marks)))
            yield from evidence(obstacle, cause.file, lines_of, style)
            yield Text()
