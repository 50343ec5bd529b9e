"""C types. Those that are named here have the widths of x86-64 Linux."""

from __future__ import annotations

import enum
from dataclasses import field, replace
from typing import TYPE_CHECKING

from loopfeat.declaring import entity, frozen_entity, frozen_value

if TYPE_CHECKING:
    from loopfeat.ir.nodes import Variable

POINTER_BYTES = 8
# A word that was left out of a declaration stays as a qualifier, behind one of these signs.
HARMLESS_WORD = "~"
DOUBTFUL_WORD = "?"


class ValueClass(enum.IntEnum):
    """The six classes of value that operations are counted in, in rising order."""

    SHORT = 0
    INTEGER = 1
    LONG = 2
    FLOAT = 3
    DOUBLE = 4
    LONG_DOUBLE = 5


@frozen_value
class Type:
    qualifiers: frozenset[str] = field(default=frozenset(), kw_only=True)
    aligned_to: int = field(default=0, kw_only=True, compare=False)


@frozen_value
class VoidType(Type):
    pass


@frozen_value
class UnknownType(Type):
    """A type whose definition is in a header that was not found."""

    name: str


@frozen_value
class IntType(Type):
    name: str
    size: int
    signed: bool
    bits: int
    is_enum: bool = field(default=False, kw_only=True, compare=False)
    # As under -fwrapv.
    wraps_by_flag: bool = field(default=False, kw_only=True, compare=False)

    @property
    def wraps(self) -> bool:
        """Whether a result that does not fit wraps around. If not, C leaves it undefined."""
        return not self.signed or self.wraps_by_flag

    @property
    def lowest(self) -> int:
        return -(1 << (self.bits - 1)) if self.signed else 0

    @property
    def highest(self) -> int:
        return (1 << (self.bits - self.signed)) - 1

    def wrap(self, value: int) -> int:
        """What converting `value` to this type gives."""
        if self.name == "_Bool":
            return int(value != 0)
        return (value - self.lowest) % (1 << self.bits) + self.lowest

    def holds(self, other: IntType) -> bool:
        return self.lowest <= other.lowest and other.highest <= self.highest


@frozen_value
class FloatType(Type):
    name: str
    size: int

    @property
    def is_binary(self) -> bool:
        """Decimal numbers round in other places, and equal ones may differ in their exponents."""
        return not self.name.startswith("_Decimal")

    @property
    def precision(self) -> int:
        """The bits of its significand, or fewer."""
        return {4: 24, 8: 53, 12: 64, 16: 64}.get(self.size, 8) if self.is_binary else 8


@frozen_value
class ComplexType(Type):
    element: Type


@frozen_value
class VectorType(Type):
    element: Type
    size: int


@frozen_value
class PointerType(Type):
    target: Type
    size: int = field(default=POINTER_BYTES, kw_only=True, compare=False)


@frozen_value
class ArrayType(Type):
    """A variable length is held by a hidden variable, set where the type is declared."""

    element: Type
    length: int | Variable | None


@frozen_value
class FunctionType(Type):
    returns: Type
    parameters: tuple[Type, ...] | None


@frozen_entity
class Field:
    """A member. Adjacent bit-fields are one memory location, so they share an offset and size."""

    name: str | None
    type: Type
    offset: int
    size: int | None
    bits: int | None = None
    may_overrun: bool = False


@entity
class Record:
    """A struct or union. It has no fields until its definition is read."""

    tag: str
    is_union: bool
    fields: tuple[Field, ...] | None = None
    size: int | None = None
    alignment: int = 1

    def find(self, name: str) -> tuple[Field, ...]:
        """The path to a member, through anonymous members; empty if there is none."""
        for member in self.fields or ():
            if member.name == name:
                return (member,)
            inner = member.type if member.name is None else None
            if isinstance(inner, RecordType) and (path := inner.record.find(name)):
                return (member, *path)
        return ()


@frozen_value
class RecordType(Type):
    record: Record


def integer_type(name: str, size: int) -> IntType:
    return IntType(name, size, not name.startswith("unsigned"), size * 8)


def bit_precise(bits: int, is_signed: bool) -> IntType:
    size = next((size for size in (1, 2, 4) if bits <= 8 * size), -(-bits // 64) * 8)
    return IntType(f"_BitInt({bits})", size, is_signed, bits, aligned_to=min(size, 8))


VOID = VoidType()
BOOL = IntType("_Bool", 1, False, 1)
CHAR = integer_type("char", 1)
INT = integer_type("int", 4)
UNSIGNED = integer_type("unsigned int", 4)
LONG = integer_type("long", 8)
UNSIGNED_LONG = integer_type("unsigned long", 8)
FLOAT = FloatType("float", 4)
DOUBLE = FloatType("double", 8)
LONG_DOUBLE = FloatType("long double", 16)
VOID_POINTER = PointerType(VOID)


def qualified(type_: Type, qualifiers: frozenset[str]) -> Type:
    """Qualifying an array qualifies its elements."""
    if qualifiers <= type_.qualifiers:
        return type_
    if isinstance(type_, ArrayType):
        return replace(type_, element=qualified(type_.element, qualifiers))
    return replace(type_, qualifiers=type_.qualifiers | qualifiers)


def unqualified(type_: Type) -> Type:
    return replace(type_, qualifiers=frozenset()) if type_.qualifiers else type_


def innermost_element(type_: Type) -> Type:
    """What an array of any rank is made of. Any other type is its own."""
    while isinstance(type_, ArrayType):
        type_ = type_.element
    return type_


def dropped_words(type_: Type) -> set[str]:
    """The words, each behind its sign, that were left out of its declaration."""
    words = {word for word in type_.qualifiers if word[0] in (HARMLESS_WORD, DOUBTFUL_WORD)}
    return words | dropped_words(type_.element) if isinstance(type_, ArrayType) else words


def are_compatible(one: Type, other: Type) -> bool | None:
    """Equal, but for lengths that one leaves open. None where these types say too little."""
    if isinstance(one, UnknownType) or isinstance(other, UnknownType):
        return None
    if type(one) is not type(other):
        return False
    differing = (one.qualifiers - dropped_words(one)) ^ (other.qualifiers - dropped_words(other))
    if differing:
        return None if differing == {"_Atomic"} else False
    match one, other:
        case PointerType(), PointerType():
            return are_compatible(one.target, other.target)
        case ArrayType(), ArrayType():
            lengths = {length for length in (one.length, other.length) if isinstance(length, int)}
            return len(lengths) < 2 and are_compatible(one.element, other.element)
        case FunctionType(), FunctionType():
            # Neither `...` nor the qualifiers that C ignores here are told apart.
            returns = are_compatible(unqualified(one.returns), unqualified(other.returns))
            return False if returns is False else None
        case IntType(), IntType():
            if is_bit_field(one) or is_bit_field(other):
                return None
            if one.is_enum or other.is_enum:
                # Each enum is a type of its own, and here it is only its integer type.
                return None if (one.size, one.signed) == (other.size, other.signed) else False
        case RecordType(), RecordType() if one.record is not other.record:
            # C23 joins two definitions of one tag.
            return None if one.record.tag == other.record.tag and " " in one.record.tag else False
    return unqualified(one) == unqualified(other)


def is_bit_field(type_: Type) -> bool:
    if not isinstance(type_, IntType) or type_.name.startswith(("_Bool", "_BitInt")):
        return False
    return type_.bits < 8 * type_.size


def size_of(type_: Type) -> int | None:
    """The size in bytes, or None where it is variable or not known."""
    match type_:
        case IntType() | FloatType() | VectorType() | PointerType():
            return type_.size
        case RecordType():
            return type_.record.size
        case ComplexType():
            return 2 * (size_of(type_.element) or 0)
        case ArrayType(length=int(length)):
            element = size_of(type_.element)
            return None if element is None else length * element
        case VoidType() | FunctionType():
            return 1
    return None


def alignment_of(type_: Type) -> int:
    if "_Atomic" in type_.qualifiers and (size := size_of(type_)) in (2, 4, 8, 16):
        return max(size or 1, type_.aligned_to)
    if type_.aligned_to:
        return type_.aligned_to
    match type_:
        case ArrayType() | ComplexType():
            return alignment_of(type_.element)
        case RecordType():
            return type_.record.alignment
    return size_of(type_) or 1


def value_class(type_: Type) -> ValueClass | None:
    """None for what is no number or pointer."""
    match type_:
        case IntType():
            if type_.size == 4:
                return ValueClass.INTEGER
            return ValueClass.SHORT if type_.size < 4 else ValueClass.LONG
        case FloatType():
            if type_.size == 8:
                return ValueClass.DOUBLE
            return ValueClass.FLOAT if type_.size < 8 else ValueClass.LONG_DOUBLE
        case PointerType():
            return ValueClass.INTEGER if type_.size == 4 else ValueClass.LONG
        case ComplexType() | VectorType():
            return value_class(type_.element)
    return None


def converts_exactly(source: Type, target: Type) -> bool:
    """Whether every value of one type is a value of the other."""
    match source, target:
        case IntType(), IntType():
            return target.holds(source)
        case IntType(), FloatType():
            return source.bits <= target.precision
        case FloatType(), FloatType() if source.precision < target.precision:
            return source.is_binary
    return unqualified(source) == unqualified(target)


def is_aggregate(type_: Type) -> bool:
    """Whether parts of such an object can be named on their own."""
    return isinstance(type_, (ArrayType, RecordType, VectorType, ComplexType))


def may_hold_pointer(type_: Type) -> bool:
    match type_:
        case PointerType() | UnknownType():
            return True
        case ArrayType():
            return may_hold_pointer(type_.element)
        case RecordType():
            fields = type_.record.fields
            return fields is None or any(may_hold_pointer(member.type) for member in fields)
    return False


def has_variable_length(type_: Type, through_pointers: bool = True) -> bool:
    match type_:
        case ArrayType(length=length):
            is_own = not (length is None or isinstance(length, int))
            return is_own or has_variable_length(type_.element, through_pointers)
        case RecordType(record=record) if record.size is None:
            return any(has_variable_length(field.type, False) for field in record.fields or ())
        case PointerType():
            return through_pointers and has_variable_length(type_.target)
        case FunctionType():
            return has_variable_length(type_.returns)
    return False


def unknown_part(type_: Type) -> str | None:
    """The name of the missing type that leaves the size of `type_` unknown."""
    match type_:
        case UnknownType():
            return type_.name
        case ArrayType():
            return unknown_part(type_.element)
        case RecordType(record=record) if record.size is None:
            return record.tag or "struct"
    return None
