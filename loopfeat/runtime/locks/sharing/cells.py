"""Which references may touch the same memory, by their names and by C's rules for types.

The pointer analysis of the verdicts assumes that distinct pointers do not overlap. That is the
opposite of what threads do with their arguments, so nothing here relies on it.
"""

from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from loopfeat.analysis.library import library_function
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import loaded_variable, outermost, without_conversions
from loopfeat.runtime.locks.code import Code
from loopfeat.runtime.locks.operations import Action
from loopfeat.runtime.locks.sites import Sites


class Cell(NamedTuple):
    """`variable` is None behind a pointer, and `shape` is None where any type may lie."""

    variable: Hashable = None
    # The innermost struct and the offset in it.
    member: tuple[Hashable, int] | None = None
    shape: Hashable = None


# Streams and other state of the C library; and all that code which is not seen can reach.
LIBRARY, ANYTHING = Cell("the library"), Cell("anything")
_BIT_FIELDS = -1


def key_of(variable: ir.Variable) -> Hashable:
    """The files of a program share a global by its name."""
    return (variable.name,) if variable.storage is ir.Storage.EXTERNAL else variable


def _record_key(record: types.Record) -> Hashable:
    return tuple(member.name for member in record.fields or ())


def shape_of(type_: types.Type) -> Hashable:
    match type_ := types.innermost_element(type_):
        case types.IntType() if type_.size > 1:
            return "integer", type_.size
        case types.FloatType():
            return "real", type_.size
        case types.PointerType():
            return "pointer"
    return None


def cell_of(place: ir.Place) -> Cell:
    member, shape, part = None, shape_of(place.type), place
    while isinstance(part, ir.Element | ir.Member):
        if isinstance(part, ir.Member) and isinstance(part.record.type, types.RecordType):
            record = part.record.type.record
            if record.is_union:
                member = shape = None
            elif (
                member is None
                and (shape or not _has_parts(place.type))
                and not _is_in_union(place, part)
            ):
                # Neighbouring bit-fields are written together.
                offset = part.field.offset if part.field.bits is None else _BIT_FIELDS
                member = _record_key(record), offset
        part = part.array if isinstance(part, ir.Element) else part.record
    variable = key_of(part.variable) if isinstance(part, ir.Named | ir.Temporary) else None
    return Cell(variable, member, shape)


def _has_parts(type_: types.Type) -> bool:
    return not isinstance(types.innermost_element(type_), types.IntType)


def _is_in_union(place: ir.Place, within: ir.Place) -> bool:
    while place is not within and isinstance(place, ir.Element | ir.Member):
        place = place.array if isinstance(place, ir.Element) else place.record
        if isinstance(place.type, types.RecordType) and place.type.record.is_union:
            return True
    return False


def cell_behind(pointer: ir.Expr) -> Cell:
    """All of the object that it may point into."""
    pointer = without_conversions(pointer)
    if isinstance(pointer, ir.AddressOf):
        return cell_of(pointer.place)
    return Cell(shape=shape_of(getattr(pointer.type, "target", types.VOID)))


def pointer_variable(place: ir.Place) -> ir.Variable | None:
    """The `p` of `p[i]` or `p->x`."""
    whole = outermost(place)
    return (
        loaded_variable(without_conversions(whole.pointer))
        if isinstance(whole, ir.Pointee)
        else None
    )


class Aliasing:
    def __init__(self, code: Code, sites: Sites) -> None:
        self.code = code
        # To hand a lock or a thread's handle to its own functions lets no pointer out.
        locks = [step.lock for step in sites.steps.values() if step.is_plain]
        locks += [op.lock_of(call) or call for call in code.calls if (op := code.operation(call))]
        handles = [
            call.arguments[0]
            for call in code.calls
            if (op := code.operation(call)) and op.action is Action.START_THREAD
        ]
        harmless = set(map(without_conversions, [*locks, *handles]))
        self.nodes = [*code.function_of, *code.static_values]
        self.addresses = [
            n for n in self.nodes if isinstance(n, ir.AddressOf) and n not in harmless
        ]
        cells = [cell_of(address.place) for address in self.addresses]
        self.addressed = {cell.variable for cell in cells}
        self._lent = {cell.member for cell in cells}

    @cached_property
    def _recast(self) -> set[Hashable]:
        """The structs that are seen as another type, and the scalars that `void *` may become."""
        found: set[Hashable] = set()
        for node in self.nodes:
            if not isinstance(node, ir.Convert) or not isinstance(node.type, types.PointerType):
                continue
            operand = without_conversions(node.operand)
            if isinstance(operand, ir.Constant) or _allocates(operand):
                continue
            old, new = (
                types.unqualified(getattr(each.type, "target", types.VOID))
                for each in (operand, node)
            )
            if isinstance(old, types.VoidType):
                found.add(shape_of(new))
            elif old != new and not isinstance(new, types.VoidType):
                found |= {
                    _record_key(t.record) for t in (old, new) if isinstance(t, types.RecordType)
                }
        return found

    def may_overlap(self, one: Cell, other: Cell) -> bool:
        if ANYTHING in (one, other):
            known = other if one == ANYTHING else one
            return not isinstance(known.variable, ir.Variable) or known.variable in self.addressed
        if LIBRARY in (one, other):
            return one == other
        if one.variable and other.variable and one.variable != other.variable:
            return False
        if (
            bool(one.variable) != bool(other.variable)
            and (one.variable or other.variable) not in self.addressed
        ):
            return False
        if one.member and other.member:
            is_recast = {one.member[0], other.member[0]} & self._recast
            return one.member == other.member or (
                bool(is_recast) and one.member[0] != other.member[0]
            )
        if (one.shape is None and not one.member) or (other.shape is None and not other.member):
            return True
        if one.shape != other.shape:
            return False
        if not (member := one.member or other.member):
            return True
        # A scalar variable is no member. A pointer leads to one only if something gave it out.
        if (other if one.member else one).variable:
            return False
        is_first = member[1] == 0 and one.shape in self._recast
        return member in self._lent or member[0] in self._recast or is_first


def _allocates(value: ir.Expr) -> bool:
    entry = library_function(value.function) if isinstance(value, ir.Call) else None
    return entry is not None and entry.returns_fresh
