"""Rows that end with the descriptive columns, as the later ones are costly."""

from dataclasses import dataclass, fields

from loopfeat.features.columns import DESCRIPTIVE, STANDARD, Column
from loopfeat.features.rows import EXTENDED, RowSpec

_LEFT_OUT = {column.name for column in EXTENDED[len(STANDARD) + len(DESCRIPTIVE) :]}


@dataclass(frozen=True)
class BriefRowSpec(RowSpec):
    @staticmethod
    def like(spec: RowSpec) -> "BriefRowSpec":
        return BriefRowSpec(**{field.name: getattr(spec, field.name) for field in fields(spec)})

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(column for column in super().columns if column.name not in _LEFT_OUT)
