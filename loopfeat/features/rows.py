"""Which columns a run writes, and in what form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from loopfeat.features.columns import DESCRIPTIVE, STANDARD, Column, Row
from loopfeat.features.locality_columns import LOCALITY
from loopfeat.features.nest_columns import NEST
from loopfeat.features.work_columns import WORK

if TYPE_CHECKING:
    from loopfeat.features.loop import LoopFeatures

# A release only ever adds columns at the end, so that older files keep their places.
EXTENDED: tuple[Column, ...] = (*STANDARD, *DESCRIPTIVE, *LOCALITY, *WORK, *NEST)


@dataclass(frozen=True, slots=True)
class RowSpec:
    """Called with a loop, it gives the loop's rows: one, or one for each point of a sweep."""

    extended: bool = False
    with_source: bool = False
    numeric: bool = False
    default_size: int | None = None
    executed: bool = False
    sweep: tuple[tuple[str, tuple[int, ...]], ...] = ()

    @property
    def columns(self) -> tuple[Column, ...]:
        return EXTENDED if self.extended else STANDARD

    def __call__(self, loop: LoopFeatures) -> list[Row]:
        return [row_of(loop, self.columns)]


def row_of(loop: LoopFeatures, columns: tuple[Column, ...]) -> Row:
    return {column.name: column.compute(loop) for column in columns}
