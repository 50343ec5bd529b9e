"""What a run-time command gives back: rows that join those of `extract`, and words on them."""

import os
import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from loopfeat.features.columns import FILE, STANDARD, Column, Row
from loopfeat.features.headings import Heading
from loopfeat.features.loop import LoopFeatures
from loopfeat.features.rows import row_of
from loopfeat.frontend.preprocessing.compiler import compiler_version
from loopfeat.runtime.harness import Harness
from loopfeat.version import __version__

_DIGITS = 6


@dataclass(slots=True)
class Findings:
    headings: Sequence[Heading]
    rows: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    # Whether the rows are those of a run that did not end.
    is_partial: bool = False
    # The columns of `extract` that come before the headings.
    features: Sequence[Column] = ()

    @property
    def columns(self) -> list[Column]:
        return columns_of(self.features, self.headings)

    def add(self, cells: Row) -> None:
        """The columns that `cells` lacks are empty."""
        row = {heading.name: cells.get(heading.name) for heading in self.headings}
        rounded = {n: float(f"{c:.{_DIGITS}g}") for n, c in row.items() if isinstance(c, float)}
        features = {column.name: cells[column.name] for column in self.features}
        self.rows.append(features | row | rounded)


def columns_of(features: Sequence[Column], headings: Sequence[Heading]) -> list[Column]:
    names = {column.name for column in features}
    return [*features, *[as_column(heading) for heading in headings if heading.name not in names]]


def as_column(heading: Heading) -> Column:
    """Its cells come from the run, and not from a loop."""
    return Column(compute=lambda _: None, **heading._asdict())


def keys_of(loop: LoopFeatures | None) -> Row:
    return row_of(loop, (*STANDARD[:2], FILE)) if loop else {}


def description_of(harness: Harness, repeat: int) -> dict[str, object]:
    """For the column `setup`."""
    builder = harness.builder
    processor = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "loopfeat": __version__,
        "compiler": compiler_version(),
        "cflags": builder.all_cflags,
        "preprocessor": [flag + value for flag, value in builder.recipe.flags.flags],
        "std": builder.recipe.flags.dialect.name,
        "ldflags": builder.recipe.ldflags,
        "arguments": harness.runner.arguments,
        **({"launcher": harness.runner.launcher} if harness.runner.launcher else {}),
        "repeat": repeat,
        "cpu": processor[1] if processor else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        **{name: value for name, value in os.environ.items() if name.startswith("OMP_")},
        **harness.setup.description,
    }
