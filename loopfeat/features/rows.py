"""Which columns a run writes, and in what form."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

from loopfeat.declaring import frozen_value
from loopfeat.features.body_columns import BODY, REMARKS
from loopfeat.features.columns import DESCRIPTIVE, STANDARD, Cell, Column, Kind, Row
from loopfeat.features.locality_columns import LOCALITY
from loopfeat.features.nest_columns import NEST
from loopfeat.features.work_columns import WORK

if TYPE_CHECKING:
    from loopfeat.features.loop import LoopFeatures

# A release only ever adds columns at the end, so that older files keep their places.
EXTENDED: tuple[Column, ...] = (*STANDARD, *DESCRIPTIVE, *LOCALITY, *WORK, *NEST, *BODY)


def listed(values: Iterable[tuple[str, int]]) -> str | None:
    return " ".join(f"{name}={value}" for name, value in sorted(values)) or None


def _params(loop: LoopFeatures, names: tuple[str, ...]) -> Cell:
    values = loop.analysis.program.names.params
    return listed((name, values[name]) for name in names)


def _source(loop: LoopFeatures) -> Cell:
    from loopfeat.features.source_text import written_text

    return written_text(loop.node.span)


SOURCE = Column("source", Kind.TEXT, "The loop's text, as it is written in its file.", _source)
SIZES_DEFAULTED = Column(
    "sizes_defaulted",
    Kind.TEXT,
    "The names that `--default-size` gave a value, as in `hi=1000 lo=0`.",
    lambda loop: listed(loop.defaulted),
    may_be_empty=True,
)


def params_column(names: tuple[str, ...] = ()) -> Column:
    meaning = "The values that a sweep gave this row, as in `m=10 n=100`."
    return Column("params", Kind.TEXT, meaning, lambda loop: _params(loop, names))


@frozen_value
class RowSpec:
    """Called with a loop, it gives the loop's rows: one, or one for each point of a sweep."""

    extended: bool = False
    with_source: bool = False
    numeric: bool = False
    default_size: int | None = None
    executed: bool = False
    sweep: tuple[tuple[str, tuple[int, ...]], ...] = ()
    remarks: bool = False

    @staticmethod
    def for_run(
        with_features: bool, extended: bool, numeric: bool, default_size: int | None
    ) -> RowSpec | None:
        """The features that go beside a run's figures. Each of the others implies the first."""
        numeric |= default_size is not None
        spec = RowSpec(extended=extended, numeric=numeric, default_size=default_size)
        return spec if with_features or extended or numeric else None

    @property
    def columns(self) -> tuple[Column, ...]:
        return _columns_of(self)

    def __call__(self, loop: LoopFeatures) -> list[Row]:
        columns, names = self.columns, [name for name, _ in self.sweep]
        return [
            row_of(loop.at(dict(zip(names, point, strict=True)), self.default_size), columns)
            for point in product(*[values for _, values in self.sweep])
        ]


@cache
def _columns_of(spec: RowSpec) -> tuple[Column, ...]:
    columns = list(EXTENDED if spec.extended else STANDARD)
    if spec.executed:
        columns = [column.executed or column for column in columns]
    if spec.numeric:
        columns = [_as_numeric(column) for column in columns]
    if spec.sweep:
        columns.append(params_column(tuple(name for name, _ in spec.sweep)))
    if spec.with_source:
        columns.append(SOURCE)
    if spec.remarks:
        columns += REMARKS
    if spec.default_size is not None:
        columns.append(SIZES_DEFAULTED)
    return tuple(columns)


def _as_numeric(column: Column) -> Column:
    column = replace(column, compute=column.numeric or column.compute)
    is_size = column.kind is Kind.SIZE
    return replace(column, kind=Kind.NUMBER, may_be_empty=True) if is_size else column


def row_of(loop: LoopFeatures, columns: tuple[Column, ...]) -> Row:
    return {column.name: column.compute(loop) for column in columns}
