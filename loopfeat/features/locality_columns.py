"""The columns on how a loop moves through memory."""

from loopfeat.features.columns import Column

LOCALITY: tuple[Column, ...] = ()
