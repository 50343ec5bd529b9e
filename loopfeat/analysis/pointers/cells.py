"""Loading and storing pointers, in the cells of the objects that another pointer leads to."""

from collections.abc import Hashable

from loopfeat.analysis.pointers.graph import ANYTHING, Kind, Node, PointerGraph, Target
from loopfeat.analysis.pointers.places import (
    pointer_fields,
)
from loopfeat.ir import nodes as ir
from loopfeat.ir import types

_DEEPEST_TABLE = 4


class PointerCells(PointerGraph):
    def __init__(self) -> None:
        super().__init__()
        self._filled: dict[Target, dict[tuple[str, Hashable], None]] = {}
        self._drawn: set[Hashable] = set()
        self._watch(self._nodes["lent"], lambda lent: self._add(self._nodes["lent", lent], lent))

    def variable(self, variable: ir.Variable) -> Target:
        return self._target(Kind.VARIABLE, variable)

    def outside(self, origin: Hashable) -> Target:
        return self._target(Kind.OUTSIDE, origin)

    def _is_first(self, *constraint: Hashable) -> bool:
        """Whether it is yet to be drawn. A program repeats most of them."""
        is_first = constraint not in self._drawn
        self._drawn.add(constraint)
        return is_first

    def _store_in(self, holders: Node, name: str | None, value: Node, is_copy: bool) -> None:
        value = self._resolved(value)
        if is_copy:
            self._flow(value, self._copied)
        if self._is_first("stored", holders, name, value):
            self._watch(self._resolved(holders), lambda at: self._flow(value, self._cell(at, name)))

    def _show_in_field(self, holders: Node, name: str, value: Node, route: Hashable = ()) -> None:
        """What one function puts in a field of a struct that it shares, another may find there."""
        holders, value = self._resolved(holders), self._resolved(value)

        def show(holder: Target) -> None:
            if _may_be_shared(holder):
                # A global struct is a second home, even for a field of the same name.
                home = (
                    holder
                    if getattr(holder.origin, "storage", None) is ir.Storage.EXTERNAL
                    else None
                )
                self._flow(value, self._filling(name, (route, home) if home else route))
                note(holder)

        def note(target: Target) -> None:
            if target in value.targets and target in holders.targets and _may_be_shared(target):
                self._note_inward(name, target, target)

        self._watch(holders, show)
        self._watch(value, note)

    def _note_inward(self, name: str, holder: Target, target: Target) -> None:
        if target is holder:
            self._add(self._nodes["inward", name], ANYTHING)
            self._add(self._nodes["entered", holder], ANYTHING)

    def _lead_inward(self, name: str, pointer: Node, holder: Target) -> None:
        """A field that leads into its own struct does so in this one too, and another may."""

        def lead(_: Target) -> None:
            self._add(pointer, holder)
            self._add(self._copied, holder)
            self._add(self._nodes["entered", holder], ANYTHING)

        self._watch(self._nodes["inward", name], lead)

    def _lend_field(self, holders: Node, name: str) -> None:
        """Through its address, such a field is read and written without its name."""

        def lend(holder: Target) -> None:
            if _may_be_shared(holder) and self._is_first("lent", holder, name):
                unnamed = self._cell(holder, None)
                self._flow(unnamed, self._filling(name))
                named = self._cell(holder, name)
                self._flow(self._nodes["field", name], named)
                self._lead_inward(name, named, holder)
                # Its address may be kept in the struct, for another function to store through.
                self._flow(self._nodes["entered", holder], self._nodes["field", name])
                self._watch(unnamed, lambda to: self._note_inward(name, holder, to))

        if self._is_first("lent", holders, name):
            self._watch(self._resolved(holders), lend)

    def _name_contents(self, holders: Node, name: str) -> None:
        """What was stored in a block before it became a struct may be in this field."""

        def show(holder: Target) -> None:
            if _may_be_shared(holder):
                self._flow(self._cell(holder, None), self._filling(name))

        if self._is_first("named", holders, name):
            self._watch(self._resolved(holders), show)

    def _filling(self, name: str, route: Hashable = ()) -> Node:
        """A pointer from outside that only ever fills one field shows no overlap."""

        def fill(target: Target) -> None:
            fields = self._filled.setdefault(target, {})
            fields[name, route] = None
            self._add(self._nodes["filled", name], target)
            is_foreign = target.kind is Kind.OUTSIDE and not target.is_behind_pointer
            for each, _ in list(fields) if len(fields) > 1 or not is_foreign else ():
                self._add(self._nodes["field", each], target)

        if ("filling", name, route) not in self._nodes:
            self._watch(self._nodes["filling", name, route], fill)
        return self._nodes["filling", name, route]

    def _show_all_that_fills(self, name: str) -> None:
        """One store, as in a setter, may fill several fields of this name."""
        self._flow(self._nodes["filled", name], self._nodes["field", name])

    def _scramble(self, holders: Node, spares_unknown: bool = False) -> None:
        """Any pointer may have been put in these objects, in the guise of something else."""

        def overwrite(holder: Target) -> None:
            if holder is not ANYTHING or not spares_unknown:
                self._add(self._cell(holder, None), ANYTHING)

        if self._is_first("scrambled", holders, spares_unknown):
            self._watch(self._resolved(holders), overwrite)
            self._disguise_contents(holders)

    def _disguise_contents(self, holders: Node) -> None:
        """The pointers in these objects may be read as something else."""
        self._flow(self._behind(self._resolved(holders)), self._disguised)

    def _load_typed(self, holders: Node, name: str | None, type_: types.Type) -> Node:
        """To read a whole struct is to read each pointer in it."""
        names = pointer_fields(type_)
        if not names:
            return self._load_from(holders, name)
        result = self._nodes["whole", holders, type_]
        for field_name in (None, *names):
            self._flow(self._load_from(holders, field_name), result)
        return result

    def _load_from(self, holders: Node, name: str | None) -> Node:
        is_new = ("loaded", holders, name) not in self._nodes
        result = self._nodes["loaded", holders, name]

        def load(holder: Target) -> None:
            self._add(result, self._first_contents(holder, name))
            take(holder)

        def take(holder: Target) -> None:
            if name is None:
                self._flow(self._nodes["all", holder], result)
                # A field that leads into its own struct may lead to any other field.
                self._flow(self._nodes["entered", holder], result)
            else:
                self._flow(self._cell(holder, name), result)
                self._flow(self._cell(holder, None), result)
                if _may_be_shared(holder) and holder.kind is not Kind.HEAP:
                    share(holder, name)
                else:
                    # Unseen code that is lent it may hand it to a function that fills it.
                    self._watch(self._nodes["lent", holder], lambda _: share(holder, name))

        def share(holder: Target, name: str) -> None:
            self._flow(self._nodes["field", name], result)
            self._lead_inward(name, result, holder)

        if is_new:
            self._watch(self._resolved(holders), load)
            take(ANYTHING)
        return result

    def _first_contents(self, holder: Target, name: str | None) -> Target:
        """What code that we do not see may have put in a cell."""
        if holder is ANYTHING:
            return ANYTHING
        if name is not None:
            return self.outside(name)
        return self._target(Kind.OUTSIDE, holder.origin, min(holder.level + 1, _DEEPEST_TABLE))


def _may_be_shared(holder: Target) -> bool:
    """Whether code that is not seen may hand the struct from one visible function to another."""
    if isinstance(holder.origin, ir.Variable) and holder.kind is Kind.VARIABLE:
        return holder.origin.storage in (ir.Storage.PARAMETER, ir.Storage.EXTERNAL)
    return holder.kind in (Kind.OUTSIDE, Kind.HEAP)


def is_plain_variable(target: Target) -> bool:
    variable = target.origin if target.kind is Kind.VARIABLE else None
    return isinstance(variable, ir.Variable) and not types.may_hold_pointer(variable.type)
