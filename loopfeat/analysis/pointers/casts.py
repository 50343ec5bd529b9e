"""What a cast does to the pointers in an object, which may then be read under another type."""

from collections import defaultdict

from loopfeat.analysis.pointers import places
from loopfeat.analysis.pointers.cells import PointerCells, is_plain_variable
from loopfeat.analysis.pointers.graph import ANYTHING, Node, Target
from loopfeat.ir import nodes as ir
from loopfeat.ir import types


class CastFlows(PointerCells):
    def __init__(self) -> None:
        super().__init__()
        # Those that a cast may lay over memory that is in use, as in a buffer of packed records.
        self.overlaid_records: set[types.Record] = set()
        # The types that each object is cast to, and those that it is cast from.
        self._views: dict[tuple[Target, bool], dict[types.Type, None]] = defaultdict(dict)
        self._seen_unalike: set[Target] = set()

    def _reinterpret(self, cast: ir.Convert, holders: Node, is_fresh: bool) -> None:
        """A cast lets an object be read and written under another type."""
        source, target = cast.operand.type, cast.type
        assert isinstance(source, types.PointerType)
        if not isinstance(target, types.PointerType):
            if isinstance(target, types.IntType) and target.size > 1:
                self._flow(self._resolved(holders), self._disguised)
                self._flow(self._resolved(holders), self._nodes["cast to integer"])
            return
        old, new = source.target, target.target
        is_retyped = types.unqualified(old) != types.unqualified(new)
        if is_retyped and isinstance(new, types.RecordType) and not is_fresh:
            self.overlaid_records.add(new.record)
        had_pointers, has_pointers = map(types.may_hold_pointer, (old, new))
        is_open = places.has_union_with_pointer(old) or places.is_bytes_in_struct(cast.operand)
        if is_open and isinstance(new, types.VoidType):
            self._scramble(holders, spares_unknown=True)
        if has_pointers and isinstance(old, types.VoidType):
            self._watch(self._resolved(holders), self._scramble_if_plain)
            self._view_as(holders, new, is_cast_to=True)
        if isinstance(new, types.VoidType) and not isinstance(old, types.VoidType):
            self._view_as(holders, old, is_cast_to=False)
        if not isinstance(new, types.RecordType):
            # Its fields can now be written without their names.
            for name in places.pointer_fields(old):
                self._lend_field(holders, name)
        elif is_retyped:
            for name in (*places.pointer_fields(old), *places.pointer_fields(new)):
                self._name_contents(holders, name)
        if isinstance(new, (types.VoidType, types.FunctionType)):
            return
        if not has_pointers and "const" not in new.qualifiers:
            self._scramble(holders, spares_unknown=not had_pointers)
        elif not has_pointers and (had_pointers or isinstance(old, types.VoidType)):
            self._disguise_contents(holders)
        elif has_pointers and not had_pointers and not isinstance(old, types.VoidType):
            self._scramble(holders, spares_unknown=True)
        elif has_pointers and had_pointers and is_retyped:
            if not places.have_pointers_alike(old, new):
                self._scramble(holders, spares_unknown=True)
            self._view_as(holders, old, is_cast_to=False)
            self._view_as(holders, new, is_cast_to=True)
            self._forget_names(holders, old)

    def _scramble_if_plain(self, holder: Target) -> None:
        if is_plain_variable(holder):
            self._scramble(self._holding(holder))

    def _view_as(self, holders: Node, type_: types.Type, is_cast_to: bool) -> None:
        """By way of `void *` or a common first member, an object may be read as another type."""
        if self._is_first("viewed", holders, type_, is_cast_to):
            self._watch(self._resolved(holders), lambda at: self._add_view(at, type_, is_cast_to))

    def _add_view(self, holder: Target, type_: types.Type, is_cast_to: bool) -> None:
        """Two types that it is only cast from may be those of different parts."""
        if type_ in self._views[holder, is_cast_to] or holder in self._seen_unalike:
            return
        self._views[holder, is_cast_to][type_] = None
        whole = self._holding(holder)
        cast_from = self._views[holder, False] if is_cast_to else {}
        others = [*self._views[holder, True], *cast_from]
        if not all(places.have_pointers_alike(type_, other) for other in others):
            self._scramble(whole, spares_unknown=True)
            if holder is not ANYTHING:
                # It may now hold anything, so no further view adds to that.
                self._seen_unalike.add(holder)
                return
        for other in others:
            self._view_contents(whole, type_, other)
            for stored_as in () if places.have_names_alike(type_, other) else (type_, other):
                self._forget_names(whole, stored_as)
        for heir in list(self._heirs[holder]):
            self._add_view(heir, type_, is_cast_to=False)

    def _inherit_views(self, heir: Target, source: Target) -> None:
        for type_ in [*self._views[source, True], *self._views[source, False]]:
            self._add_view(heir, type_, is_cast_to=False)

    def _view_contents(self, holders: Node, one: types.Type, other: types.Type) -> None:
        """A cell that is both a `void *` and a `T *` casts whatever passes through it."""
        if target := places.target_beside_void(one, other):
            self._view_as(self._load_from(holders, None), target, is_cast_to=True)

    def _forget_names(self, holders: Node, stored_as: types.Type) -> None:
        """One cell can now be read under two names."""
        self._store_in(holders, None, self._load_typed(holders, None, stored_as), is_copy=False)
