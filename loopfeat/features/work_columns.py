"""The columns on the kinds of work that a loop does."""

from loopfeat.features.columns import Column

WORK: tuple[Column, ...] = ()
