"""Regions as PolyLib's matrices, which isl reads some fifty times as fast as its own syntax.

    0 <= x < n   # the rows `1 1 0 0` and `1 -1 1 -1`: a 1 for `>=`, then x, n and the constant

A set is a union of convex pieces, each with its matrix. Equal questions still read alike.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import islpy as isl

from loopfeat.declaring import frozen_entity
from loopfeat.polyhedra.terms import Cond, Derived, Monomial
from loopfeat.polyhedra.writer import Region, Writer, whole_terms

_MOST_PIECES = 64
_REMEMBERED = 5_000
Columns = tuple[Monomial, ...]
_Piece = tuple[Cond, ...]


@frozen_entity
class System:
    """A region with its atoms defined. `pieces` is None if there are too many."""

    shared: Columns
    local: Columns
    pieces: list[_Piece] | None
    has_large_number: bool

    @property
    def is_convex(self) -> bool:
        return self.pieces is not None and len(self.pieces) == 1


class Written(NamedTuple):
    """What isl reads, and how many of its last dimensions are then to be hidden."""

    text: str
    hidden: int = 0

    @property
    def is_matrix(self) -> bool:
        return self.text[0].isdigit()

    def read(self, context: isl.Context) -> isl.Set:
        points = isl.Set.read_from_str(context, self.text)
        if not self.hidden:
            return points
        kept = points.dim(isl.dim_type.set) - self.hidden
        return points.project_out(isl.dim_type.set, kept, self.hidden)


@lru_cache(maxsize=_REMEMBERED)
def system_of(
    region: Region, with_ranges: bool = False, opaque: frozenset[Derived] = frozenset()
) -> System:
    writer = Writer(with_ranges, opaque.__contains__)
    pieces = convex_pieces(writer.unfolded(region))
    return System(tuple(writer.shared), tuple(writer.local), pieces, writer.has_large_number)


def convex_pieces(conditions: Iterable[Cond]) -> list[_Piece] | None:
    pieces: list[_Piece] = [()]
    for condition in conditions:
        own = _pieces(condition)
        if own is None or len(pieces) * len(own) > _MOST_PIECES:
            return None
        pieces = [piece + more for piece in pieces for more in own]
    return pieces


@lru_cache(maxsize=_REMEMBERED)
def _pieces(condition: Cond) -> list[_Piece] | None:
    if condition.kind == "and":
        return convex_pieces(condition.parts)
    if condition.kind == "!=":
        poly = condition.poly * condition.poly.denominator
        return [(Cond(">=", -poly - 1),), (Cond(">=", poly - 1),)]
    if condition.kind != "or":
        return [(condition,)]
    parts = [_pieces(part) for part in condition.parts]
    return None if None in parts else [piece for part in parts for piece in part or ()]


@lru_cache(maxsize=_REMEMBERED)
def as_matrices(
    system: System, dimensions: Columns, parameters: Columns = (), also: _Piece = ()
) -> Written:
    """`also` holds in every piece, and speaks of shared values alone."""
    assert system.pieces is not None
    # The empty monomial stands for the constant.
    columns = (*dimensions, *system.local, *parameters, ())
    outer = {monomial: position for position, monomial in enumerate(columns)}
    inner = outer | {m: position for position, m in enumerate(system.local, len(dimensions))}
    outer |= {monomial: position for position, monomial in enumerate(dimensions)}
    shape = f"{len(columns) + 1} {len(dimensions) + len(system.local)} 0 0 {len(parameters)}"
    common = [_row(condition, outer, len(columns)) for condition in also]
    lines = {c: _row(c, inner, len(columns)) for c in set().union(*system.pieces)}
    matrices = [[lines[condition] for condition in piece] + common for piece in system.pieces]
    if not matrices:
        matrices = [["1" + " 0" * (len(columns) - 1) + " -1\n"]]
    text = "".join([f"{len(rows)} {shape}\n{''.join(rows)}" for rows in matrices])
    return Written(f"{len(matrices)}\n{text}", len(system.local))


def _row(condition: Cond, positions: dict[Monomial, int], length: int) -> str:
    cells = ["0"] * length
    for monomial, coefficient in whole_terms(condition).terms:
        cells[positions[monomial]] = str(coefficient)
    return f"{'0' if condition.kind == '=' else '1'} {' '.join(cells)}\n"
