"""The columns on a loop's nest, its dependences and what may be done to it."""

from loopfeat.features.columns import Column

NEST: tuple[Column, ...] = ()
