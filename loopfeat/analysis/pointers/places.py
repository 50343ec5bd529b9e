"""Where in a place or a type a pointer may be kept."""

from collections.abc import Iterator

from loopfeat.ir import nodes as ir
from loopfeat.ir import types

# The members of a union are one cell, so they go by one name.
IN_UNION = "a member of a union"
_COMPARED_BYTES = 4096


def is_table(pointee: types.Type) -> bool:
    return types.may_hold_pointer(pointee) or isinstance(pointee, types.VoidType)


def is_byte(place: ir.Place) -> bool:
    return types.size_of(place.type) == 1 and isinstance(_whole_array(place), ir.Pointee)


def _whole_array(place: ir.Place) -> ir.Place:
    while isinstance(place, ir.Element):
        place = place.array
    return place


def is_bytes_in_struct(pointer: ir.Expr) -> bool:
    """Whether it is the address of an array of bytes that is a member, which may hold anything."""
    place = pointer.place if isinstance(pointer, ir.AddressOf) else None
    array = place.type if isinstance(place, ir.Member) else None
    return isinstance(array, types.ArrayType) and types.size_of(array.element) == 1


def have_pointers_alike(first: types.Type, second: types.Type) -> bool:
    """Whether two types have the same pointers at the same offsets."""
    if _extends(first, second) or _extends(second, first) or target_beside_void(first, second):
        return True
    sizes = [types.size_of(type_) or 0 for type_ in (first, second)]
    holds = [types.may_hold_pointer(type_) for type_ in (first, second)]
    if not all(sizes) or not any(holds):
        return holds[0] == holds[1]
    if max(sizes) > _COMPARED_BYTES:
        return False
    # The shorter may be an element of an array, and so reach as far as the longer.
    one, other = [
        set(_pointers_in(types.ArrayType(type_, None), 0, max(sizes))) for type_ in (first, second)
    ]
    return one == other


def have_names_alike(first: types.Type, second: types.Type) -> bool:
    """Whether their pointers go by the same names. A bare pointer may be any field."""
    one, other = pointer_fields(first), pointer_fields(second)
    if one == other or not (types.may_hold_pointer(first) and types.may_hold_pointer(second)):
        return True
    return bool(one and other) and (_extends(first, second) or _extends(second, first))


def target_beside_void(first: types.Type, second: types.Type) -> types.Type | None:
    """`T`, for `T *` and `void *` in either order."""
    if not (isinstance(first, types.PointerType) and isinstance(second, types.PointerType)):
        return None
    typed = [each.target for each in (first, second) if not isinstance(each.target, types.VoidType)]
    return typed[0] if len(typed) == 1 else None


def _extends(whole: types.Type, start: types.Type) -> bool:
    """Whether it is that type, or has it as its first member or element."""
    if types.unqualified(whole) == types.unqualified(start):
        return True
    if isinstance(whole, types.ArrayType):
        return _extends(whole.element, start)
    if not isinstance(whole, types.RecordType) or whole.record.is_union:
        return False
    return any(_extends(member.type, start) for member in (whole.record.fields or ())[:1])


def _pointers_in(type_: types.Type, start: int, end: int) -> Iterator[tuple[int, types.Type]]:
    """The offset of each, and what it points at."""
    if start >= end or not types.may_hold_pointer(type_):
        return
    if isinstance(type_, types.RecordType):
        for member in type_.record.fields or ():
            yield from _pointers_in(member.type, start + member.offset, end)
    elif isinstance(type_, types.ArrayType):
        stop = min(end, start + (types.size_of(type_) or end))
        for offset in range(start, stop, types.size_of(type_.element) or end):
            yield from _pointers_in(type_.element, offset, end)
    else:
        yield start, getattr(type_, "target", type_)


def repeated_fields(place: ir.Place) -> list[str]:
    """Its pointer fields that a struct around it has elsewhere too."""
    own = pointer_fields(place.type)
    around = pointer_fields(members[-1].record.type) if own and (members := _members(place)) else []
    return [name for name in own if around.count(name) > own.count(name)]


def overlays_pointer(place: ir.Place) -> bool:
    """Whether it is no pointer, and shares a union with one."""
    if isinstance(place.type, types.PointerType):
        return False
    while isinstance(place, (ir.Element, ir.Member)):
        place = place.array if isinstance(place, ir.Element) else place.record
        if _is_union(place.type) and types.may_hold_pointer(place.type):
            return True
    return False


def lies_under_array(place: ir.Place) -> bool:
    """Whether it holds a pointer, after a member that is flexible or of length 0."""
    if type(place) not in (ir.Member, ir.Element) or not types.may_hold_pointer(place.type):
        return False
    return any(
        other.offset <= member.field.offset and other is not member.field and _is_open(other)
        for member in _members(place)
        if isinstance(member.record.type, types.RecordType)
        for other in member.record.type.record.fields or ()
    )


def _is_open(member: types.Field) -> bool:
    return member.may_overrun or (member.size == 0 and isinstance(member.type, types.ArrayType))


def has_rival_pointers(place: ir.Place) -> bool:
    """Whether it holds a pointer, in a union whose pointers are not all to one type."""
    if type(place) not in (ir.Member, ir.Element) or not types.may_hold_pointer(place.type):
        return False
    union = _outermost_union(_members(place))
    return union is not None and len(set(_targets_in(union))) > 1


def _targets_in(type_: types.Type) -> Iterator[types.Type]:
    type_ = types.innermost_element(type_)
    if isinstance(type_, types.PointerType):
        yield type_.target
    for member in type_.record.fields or () if isinstance(type_, types.RecordType) else ():
        yield from _targets_in(member.type)


def has_union_with_pointer(type_: types.Type) -> bool:
    type_ = types.innermost_element(type_)
    if not isinstance(type_, types.RecordType) or not types.may_hold_pointer(type_):
        return False
    members = type_.record.fields or ()
    return type_.record.is_union or any(has_union_with_pointer(m.type) for m in members)


def is_register(place: ir.Place) -> bool:
    if not isinstance(place, ir.Named):
        return False
    variable = place.variable
    return not (variable.is_shared or variable.address_taken or types.is_aggregate(variable.type))


def shown_names(place: ir.Place) -> list[str]:
    """The fields under which another function may find a pointer that is kept in the place."""
    members = _members(place)
    union = _outermost_union(members)
    # A struct in the union may be handed out alone, and its fields then go by their own names.
    fields = union.record.fields or () if union else ()
    inner = [name for member in fields for name in pointer_fields(member.type)]
    names = list(dict.fromkeys([IN_UNION, *inner])) if union else []
    if members and members[0].field.name and not _is_union(members[0].record.type):
        names.append(members[0].field.name)
    return names


def route_to(place: ir.Place) -> tuple[object, ...]:
    """What tells two fields of one name apart, as in `job->in.data` and `job->out.data`."""
    route: list[object] = []
    while isinstance(place, (ir.Element, ir.Member)):
        if isinstance(place, ir.Member):
            route.append(place.field)
            place = place.record
        else:
            route.append(_constant_index(place))
            place = place.array
    return *route, _constant_index(place)


def _constant_index(place: ir.Place) -> object:
    """None if it may vary."""
    if not isinstance(place, (ir.Element, ir.Pointee)):
        return 0
    return place.index.value if isinstance(place.index, ir.Constant) else None


def _members(place: ir.Place) -> list[ir.Member]:
    """From the inside out."""
    members = []
    while isinstance(place := _whole_array(place), ir.Member):
        members.append(place)
        place = place.record
    return members


def _outermost_union(members: list[ir.Member]) -> types.RecordType | None:
    wholes = [member.record.type for member in reversed(members)]
    return next((t for t in wholes if isinstance(t, types.RecordType) and t.record.is_union), None)


def _is_union(type_: types.Type) -> bool:
    return isinstance(type_, types.RecordType) and type_.record.is_union


def field_name(place: ir.Place) -> str | None:
    """The field that holds a pointer. A whole struct, or a part of a union, has none."""
    if types.is_aggregate(place.type):
        return None
    name = None
    while isinstance(place := _whole_array(place), ir.Member):
        record = place.record.type
        if not isinstance(record, types.RecordType) or record.record.is_union:
            return None if isinstance(record, types.RecordType) else place.field.name
        name, place = name or place.field.name, place.record
    return name


def pointer_fields(type_: types.Type) -> list[str]:
    """A field that an array repeats is listed twice."""
    type_ = types.innermost_element(type_)
    names = []
    for member in type_.record.fields or () if isinstance(type_, types.RecordType) else ():
        if types.may_hold_pointer(member.type):
            own = pointer_fields(member.type) or ([member.name] if member.name else [])
            names += own * 2 if isinstance(member.type, types.ArrayType) else own
    return [*names, IN_UNION] if names and _is_union(type_) else names
