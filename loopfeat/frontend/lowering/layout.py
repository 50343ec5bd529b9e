"""Laying out structs and unions as the System V ABI for x86-64 does."""

import re
from dataclasses import replace
from itertools import groupby

from loopfeat.declaring import frozen_value
from loopfeat.ir import types
from loopfeat.ir.pragmas import Pragma, constant_in
from loopfeat.ir.types import ArrayType, Field, Record, Type

_PACKINGS = (0, 1, 2, 4, 8, 16)


@frozen_value
class MemberDeclaration:
    name: str | None
    type: Type
    bits: int | None = None
    is_packed: bool = False
    aligned_to: int = 0


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


def lay_out(record: Record, members: list[MemberDeclaration], pack: int, aligned_to: int) -> None:
    """`pack` is the limit that `#pragma pack` puts on alignment, or 0."""
    fields: list[Field] = []
    next_bit = end_bit = 0
    record.alignment = max(1, aligned_to)
    is_sized = True
    for member in members:
        is_flexible = isinstance(member.type, ArrayType) and member.type.length is None
        size = 0 if is_flexible and member is members[-1] else types.size_of(member.type)
        is_sized = is_sized and size is not None
        # A member of unknown size still gets bytes of its own, so that members stay apart.
        width = _room_for(member.type) if size is None else size
        natural = types.alignment_of(member.type)
        alignment = max(1 if member.is_packed else natural, member.aligned_to)
        alignment = min(alignment, pack or alignment)
        start = 0 if record.is_union else next_bit
        if member.bits is None:
            start = _round_up(start, 8 * alignment)
            next_bit = start + 8 * width
            is_last_array = member is members[-1] and isinstance(member.type, ArrayType)
            # A last array of one element is the old way to write a flexible one.
            overruns = is_last_array and getattr(member.type, "length", None) in (None, 0, 1)
            overruns = overruns or _ends_open(member.type)
            fields.append(Field(member.name, member.type, start // 8, width, None, overruns))
        else:
            start = _round_up(start, 8 * member.aligned_to or 1)
            straddles = start % (8 * natural) + member.bits > 8 * width
            if member.bits == 0 or (straddles and not member.is_packed and not pack):
                start = _round_up(start, 8 * natural)
            next_bit = start + member.bits
            touched = _round_up(next_bit, 8) // 8 - start // 8
            fields.append(Field(member.name, member.type, start // 8, touched, member.bits))
        if member.name or member.bits is None:
            record.alignment = max(record.alignment, alignment)
        end_bit = max(end_bit, next_bit)
    record.fields = tuple(_with_bit_fields_joined(fields))
    record.size = _round_up(end_bit, 8 * record.alignment) // 8 if is_sized else None


def _room_for(unsized: Type) -> int:
    """So much for an array that no subscript of it can seem to reach the next member."""
    if isinstance(unsized, types.RecordType):
        return max(
            [1, *[field.offset + (field.size or 0) for field in unsized.record.fields or ()]]
        )
    return 1 << 36 if isinstance(unsized, ArrayType) else types.POINTER_BYTES


def _ends_open(type_: Type) -> bool:
    fields = type_.record.fields if isinstance(type_, types.RecordType) else None
    return any(field.may_overrun for field in fields or ())


def _with_bit_fields_joined(fields: list[Field]) -> list[Field]:
    joined: list[Field] = []
    for is_run, group in groupby(fields, key=lambda member: bool(member.bits)):
        run = list(group)
        if is_run:
            start = min(member.offset for member in run)
            end = max(member.offset + (member.size or 0) for member in run)
            run = [replace(member, offset=start, size=end - start) for member in run]
        joined += run
    return joined


def pack_changes(pragmas: dict[int, list[Pragma]], first: int) -> list[tuple[int, int]]:
    """Each token position at which `#pragma pack` sets a new limit, with that limit."""
    changes = [(0, first)]
    saved: list[tuple[list[str], int]] = []
    for position in sorted(pragmas):
        for pragma in pragmas[position]:
            if pragma.family != "pack":
                continue
            words = re.findall(r"\w+", pragma.text)[1:]
            names = [word for word in words[1:] if not word[0].isdecimal()]
            limit = changes[-1][1] if words else first
            if "push" in words:
                saved.append((names, limit))
            elif "pop" in words and saved:
                # A name pops all that was pushed since it was.
                named = [at for at, (own, _) in enumerate(saved) if names and own == names]
                level = max(named, default=len(saved) - 1)
                limit = saved[level][1]
                del saved[level:]
            # gcc ignores any other number.
            stated = [number for number in map(constant_in, words) if number in _PACKINGS]
            changes.append((position, stated[0] or 0 if stated else limit))
    return changes
