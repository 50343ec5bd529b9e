"""What a run-time command gives back: rows that join those of `extract`, and words on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from loopfeat.features.columns import FILE, STANDARD, Column, Row
from loopfeat.features.headings import Heading
from loopfeat.features.loop import LoopFeatures
from loopfeat.features.rows import row_of

_DIGITS = 6


@dataclass(slots=True)
class Findings:
    headings: Sequence[Heading]
    rows: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    # Whether the rows are those of a run that did not end.
    is_partial: bool = False

    @property
    def columns(self) -> list[Column]:
        return list(map(as_column, self.headings))

    def add(self, cells: Row) -> None:
        """The columns that `cells` lacks are empty."""
        row = {heading.name: cells.get(heading.name) for heading in self.headings}
        rounded = {n: float(f"{c:.{_DIGITS}g}") for n, c in row.items() if isinstance(c, float)}
        self.rows.append(row | rounded)


def as_column(heading: Heading) -> Column:
    """Its cells come from the run, and not from a loop."""
    return Column(compute=lambda _: None, **heading._asdict())


def keys_of(loop: LoopFeatures | None) -> Row:
    return row_of(loop, (*STANDARD[:2], FILE)) if loop else {}
