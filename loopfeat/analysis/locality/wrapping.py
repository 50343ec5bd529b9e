"""Subscripts without the wrapping that no array is long enough to see."""

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Poly

_WIDE = 1 << 32


def straight(subscript: Poly) -> Poly:
    """An `unsigned` subscript does not wrap. A narrower one may, and so may a hash inside one."""
    if "wrap(" not in subscript.key:
        return subscript
    plain = fn.unwrapped(subscript, _WIDE)
    return subscript if "wrap(" in plain.key else plain
