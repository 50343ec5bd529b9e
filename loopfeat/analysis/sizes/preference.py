"""Choosing between two upper bounds. Either is right, so samples may decide between them."""

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import Poly

_SMALL, _USUAL, _LARGE = 4, 1000, 1_000_000
_INDEX = 2
# A `Min` is harder to read, so it must win by this factor somewhere.
_WORTH_A_MIN = 2


def tighter(known: Poly, other: Poly) -> Poly:
    """The one that is smaller at all ordinary sizes, or else the `Min` of both."""
    symbols = sorted(known.symbols | other.symbols)
    usual = {symbol: Poly.of(_INDEX if symbol.depth else _USUAL) for symbol in symbols}
    samples = [usual] + [
        usual | {symbol: Poly.of(size)} for symbol in symbols for size in (_SMALL, _LARGE)
    ]
    pairs = [(fn.substitute(known, at), fn.substitute(other, at)) for at in samples]
    if not all(old.is_constant and new.is_constant for old, new in pairs):
        return fn.minimum(known, other)
    # An index beyond its loop's range shows in a size that is not positive.
    pairs = [(old, new) for old, new in pairs if old.offset > 0 and new.offset > 0] or pairs
    if all(old.offset <= new.offset for old, new in pairs):
        return known
    if all(new.offset <= old.offset for old, new in pairs):
        return other
    is_worth = any(new.offset * _WORTH_A_MIN <= old.offset for old, new in pairs)
    return fn.minimum(known, other) if is_worth else known
