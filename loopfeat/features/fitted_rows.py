"""Rows with the columns of an earlier version, or without the costly ones."""

from collections.abc import Iterator
from dataclasses import fields

from loopfeat.declaring import frozen_value
from loopfeat.features.columns import DESCRIPTIVE, STANDARD, Column
from loopfeat.features.rows import EXTENDED, SIZES_DEFAULTED, RowSpec

_COSTLY = tuple(column.name for column in EXTENDED[len(STANDARD) + len(DESCRIPTIVE) :])


@frozen_value
class FittedRowSpec(RowSpec):
    left_out: tuple[str, ...] = ()
    lists_defaults: bool = False

    @staticmethod
    def like(spec: RowSpec, left_out: tuple[str, ...], lists_defaults: bool) -> "FittedRowSpec":
        own = {field.name: getattr(spec, field.name) for field in fields(RowSpec)}
        return FittedRowSpec(**own, left_out=left_out, lists_defaults=lists_defaults)

    @property
    def columns(self) -> tuple[Column, ...]:
        left_out = {*self.left_out, SIZES_DEFAULTED.name}
        # A class with slots is made anew, and a bare `super()` would mean the old one.
        inherited = super(FittedRowSpec, self).columns  # noqa: UP008
        kept = tuple(column for column in inherited if column.name not in left_out)
        return (*kept, SIZES_DEFAULTED) if self.lists_defaults else kept


def brief(spec: RowSpec) -> RowSpec:
    """The rows end with the descriptive columns."""
    return FittedRowSpec.like(spec, _COSTLY, lists_defaults=False)


def other_forms(spec: RowSpec) -> Iterator[RowSpec]:
    """The same rows, as they fit a file that was begun by an earlier version or another run."""
    yield FittedRowSpec.like(spec, (), lists_defaults=False)
    # A release adds columns only at the end, so an older file has the first so many.
    for kept in reversed(range(len(_COSTLY)) if spec.extended else ()):
        for lists_defaults in dict.fromkeys([spec.default_size is not None, False]):
            yield FittedRowSpec.like(spec, _COSTLY[kept:], lists_defaults)
    if spec.numeric:
        yield FittedRowSpec.like(spec, (), lists_defaults=True)
