"""Sorting a loop's accesses into groups that can be compared coordinate by coordinate.

    for (i = 0; i < n; i++) p[i].x = p[i + 1].x + p[i].y;   // p.x: (i), (i + 1); p.y: (i)

A base object has the accesses through one base. An alias set is the part of them that shares a
layout. Sets are split only where they can never touch the same byte. Where layouts differ, the
accesses stay in one set, measured in a cell that divides them all, so no meeting is lost.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from math import gcd

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.accesses.overlap import OverlapAnalysis
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.analysis.accesses.subscripts import Flattened, Location, delinearise, locate
from loopfeat.analysis.addresses import Base, Origin, Selection, Subscript, in_elements
from loopfeat.declaring import cached_property, entity, frozen_entity
from loopfeat.ir import nodes as ir
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ONE, ZERO, Poly, total


@entity
class IndexedReference:
    """An access as coordinates. Along the last one it covers `span` cells.

    It is never changed, and is not frozen only because that makes it three times as slow to build.
    """

    access: Access
    coordinates: tuple[Poly, ...]
    span: Poly = ONE
    is_whole: bool = True


@frozen_entity
class AliasSet:
    members: list[IndexedReference]
    cell_bytes: Poly


@dataclass(eq=False)
class BaseObject:
    """Rows that are loaded from one table of pointers form one object, with a base each."""

    accesses: list[Access] = field(default_factory=list)
    bases: dict[Base, None] = field(default_factory=dict)
    # The base that all of its addresses are measured from.
    root: Base | None = None
    alias_sets: list[AliasSet] = field(default_factory=list)

    @cached_property
    def base(self) -> Base:
        return self.accesses[0].address.base

    @cached_property
    def writes(self) -> list[Access]:
        return [access for access in self.accesses if access.is_write]

    @cached_property
    def reads(self) -> list[Access]:
        return [access for access in self.accesses if not access.is_write]

    @cached_property
    def promise(self) -> tuple[ir.Variable, int] | None:
        """The `restrict` pointer that every access is based on, and its depth."""
        promises = {access.address.restricted_by for access in self.accesses}
        return promises.pop() if len(promises) == 1 else None

    @property
    def is_written(self) -> bool:
        return bool(self.writes)


class AliasSetBuilder:
    def __init__(self, overlaps: OverlapAnalysis) -> None:
        self.overlaps = overlaps
        self._locations: dict[Access, Location] = {}

    def base_objects(self, scope: LoopScope) -> list[BaseObject]:
        base_objects: dict[Hashable, BaseObject] = defaultdict(BaseObject)
        rows: dict[Base, tuple[Hashable, Base, tuple[Poly, ...]]] = {}
        for access in scope.accesses:
            base = access.address.base
            if base not in rows:
                rows[base] = self._as_row(base, scope.depth)
            base_object = base_objects[rows[base][0]]
            base_object.accesses.append(access)
            base_object.bases[base] = None
            base_object.root = rows[base][1]
        for base_object in base_objects.values():
            members = [IndexedReference(a, rows[a.address.base][2]) for a in base_object.accesses]
            if all(access.scalar for access in base_object.accesses):
                base_object.alias_sets = [AliasSet(members, members[0].access.width or ONE)]
                continue
            groups = [members]
            for position in range(len(members[0].coordinates)):
                groups = [part for group in groups for part in _by_residue(group, position)]
            base_object.alias_sets = [
                AliasSet(delinearised(each.members, scope.depth, needs_proof=True), each.cell_bytes)
                for group in groups
                for each in self._sets(group, 0, scope.depth)
            ]
        return list(base_objects.values())

    def has_own_row(self, base: Base) -> bool:
        return not self.overlaps.facts.strict_aliasing and self.overlaps.has_one_owner(base)

    def _as_row(self, base: Base, depth: int) -> tuple[Hashable, Base, tuple[Poly, ...]]:
        """A pointer from a table that the loop leaves alone is known by its place in the table."""
        source, version = base.source, base.version
        if source is None or version is None or version.depth >= depth or base.is_tied:
            return base, base, ()
        if not self.has_own_row(base):
            return base, base, ()
        key, root, coordinates = self._as_row(source.base, depth)
        if root.depth >= depth:
            return base, base, ()
        return (key, version.serial), root, (*coordinates, source.offset)

    def _location(self, access: Access) -> Location:
        if access not in self._locations:
            self._locations[access] = locate(access)
        return self._locations[access]

    def _sets(self, members: list[IndexedReference], level: int, depth: int) -> list[AliasSet]:
        """Iterations are compared in one unit, so a size that changes in the loop is none."""
        steps = [self._location(member.access).steps[level : level + 1] for member in members]
        subscripts = [step[0] for step in steps if step and isinstance(step[0], Subscript)]
        strides = [step.stride for step in subscripts]
        if strides and strides.count(strides[0]) == len(members) and strides[0].depth < depth:
            deeper = [
                IndexedReference(member.access, (*member.coordinates, step.index))
                for member, step in zip(members, subscripts, strict=True)
            ]
            parts = _by_residue(deeper, -1)
            return [each for part in parts for each in self._sets(part, level + 1, depth)]
        selections = [step[0] for step in steps if step and isinstance(step[0], Selection)]
        if len(selections) < len(members) or len({step.guessed_in for step in selections}) > 1:
            return self._flat_sets(members, level, depth)
        alias_sets = []
        for cluster in _overlapping(selections):
            part = [m for m, step in zip(members, selections, strict=True) if step in cluster]
            alias_sets += (
                self._sets(part, level + 1, depth)
                if len(cluster) == 1
                else self._flat_sets(part, level, depth)
            )
        return alias_sets

    def _flat_sets(self, members: list[IndexedReference], level: int, depth: int) -> list[AliasSet]:
        """Where layouts differ, measure the rest of each address in cells that divide them all."""
        places = [self._location(member.access) for member in members]
        width = places[0].width
        if width.as_int and all(_is_element(place, level, width) for place in places):
            elements = [
                IndexedReference(m.access, m.coordinates, ONE, m.access.is_certain) for m in members
            ]
            return [AliasSet(elements, width)]
        offsets = [total([step.offset for step in p.steps[level:]]) + p.tail for p in places]
        sizes = list(dict.fromkeys([*[place.width for place in places], *offsets]))
        cell = sizes[0]
        is_unit = cell.depth < depth and (
            cell.is_constant
            or all(p.width == cell for p in places)
            or all(solver.proves(m.access.guard, fn.at_least(cell, 0)) for m in members)
        )
        if not is_unit or not all(in_elements(size, cell) for size in sizes):
            whole = all(size.denominator == 1 for size in sizes)
            cell = Poly.of(
                gcd(*[int(c) for size in sizes for c in size.terms.values()]) if whole else 1
            )
        cell = cell if cell != ZERO else ONE
        is_plain = all(offset == ZERO for offset in offsets) and all(
            p.width == cell for p in places
        )
        flat = []
        for member, place, offset in zip(members, places, offsets, strict=True):
            last = () if is_plain else (in_elements(offset, cell) or offset,)
            coordinates = member.coordinates + last
            span = in_elements(place.width, cell) or place.width
            is_whole = place.is_whole_width and member.access.is_certain
            flat.append(IndexedReference(member.access, coordinates, span, is_whole))
        if is_plain or not all(member.span == ONE and member.is_whole for member in flat):
            return [AliasSet(flat, cell)]
        return [AliasSet(part, cell) for part in _by_residue(flat, -1)]


def _is_element(place: Location, level: int, width: Poly) -> bool:
    """The common case: all of the element that the first `level` steps lead to, and no more."""
    is_reached = len(place.steps) <= level and not place.tail.terms
    return is_reached and place.is_whole_width and place.width.terms == width.terms


def _by_residue(members: list[IndexedReference], position: int) -> list[list[IndexedReference]]:
    """`a[2*i]` and `a[2*j + 1]` never meet, and nor do `a[0]` and `a[1]`."""
    values = [member.coordinates[position] for member in members]
    modulus = gcd(*[value.stride for value in values])
    if modulus == 1:
        return [members]
    groups: dict[object, list[IndexedReference]] = defaultdict(list)
    for member, value in zip(members, values, strict=True):
        groups[value.offset % modulus if modulus else value.offset].append(member)
    return list(groups.values())


def _overlapping(selections: list[Selection]) -> list[list[Selection]]:
    clusters: list[list[Selection]] = []
    end: float = -1
    for step in sorted(dict.fromkeys(selections), key=lambda step: step.start):
        if step.start >= end:
            clusters.append([])
        clusters[-1].append(step)
        end = max(end, float("inf") if step.size is None else step.start + step.size)
    return clusters


def delinearised(
    members: list[IndexedReference], depth: int, needs_proof: bool
) -> list[IndexedReference]:
    if not any(len(m) > 1 for member in members for c in member.coordinates for m in c.terms):
        return members
    columns = []
    last = len(members[0].coordinates) - 1
    for position in range(last + 1):
        subscripts = [
            Flattened(m.coordinates[position], m.span if position == last else ONE, m.access.guard)
            for m in members
        ]
        columns.append(delinearise(subscripts, depth, needs_proof))
    return [
        replace(member, coordinates=tuple(part for column in columns for part in column[row]))
        for row, member in enumerate(members)
    ]


def is_local_to_iteration(base_object: BaseObject, depth: int) -> bool:
    """Whether each iteration makes the object anew."""
    base = base_object.base
    return base.depth >= depth and base.origin in (Origin.VARIABLE, Origin.FRESH)
