"""The types of x86-64 Linux, as the flags of one file change them."""

from dataclasses import replace
from typing import TypeVar

from loopfeat.declaring import cached_property
from loopfeat.ir import types
from loopfeat.ir.types import ComplexType, FloatType, FunctionType, IntType, PointerType, Type
from loopfeat.settings import Target

_Type = TypeVar("_Type", bound=Type)
_SIZE_NAMES = {1: "char", 2: "short", 4: "int", 8: "long", 16: "__int128"}


class Widths:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.is_usual = target == Target()
        self.char = self.of(types.CHAR)
        self.long = self.of(types.LONG)
        self.wchar = self.integer(target.wchar_bytes, target.is_wchar_signed)
        self.size = types.UNSIGNED if target.pointer_bytes == 4 else types.UNSIGNED_LONG

    def of(self, type_: _Type) -> _Type:
        """What the type of this name is here."""
        if self.is_usual:
            return type_
        target = self.target
        match type_:
            case IntType(name="char"):
                return replace(type_, signed=target.is_char_signed)
            case IntType(name="long" | "unsigned long") if target.long_bytes == 4:
                return replace(type_, size=4, bits=32)
            case IntType(size=8) if target.long_long_alignment != 8:
                return replace(type_, aligned_to=target.long_long_alignment)
            case FloatType(name="double") if target.double_alignment != 8:
                return replace(type_, aligned_to=target.double_alignment)
            case FloatType(name="long double"):
                size, alignment = target.long_double_bytes, target.long_double_alignment
                return replace(type_, size=size, aligned_to=0 if size == alignment else alignment)
            case ComplexType():
                return replace(type_, element=self.of(type_.element))
            case PointerType():
                return replace(type_, target=self.of(type_.target), size=target.pointer_bytes)
            case FunctionType():
                parameters = type_.parameters and tuple(map(self.of, type_.parameters))
                return replace(type_, returns=self.of(type_.returns), parameters=parameters)
        return type_

    def predeclared(self, name: str, type_: Type) -> Type:
        """What a name such as `_Float64x` stands for here."""
        if name == "__builtin_va_list" and self.target.va_list_bytes != types.size_of(type_):
            return self._va_list
        is_narrowed = type_ == types.LONG_DOUBLE and self.target.long_double_bytes == 8
        return type_ if is_narrowed else self.of(type_)

    @cached_property
    def _va_list(self) -> Type:
        size, alignment = self.target.va_list_bytes, self.target.pointer_bytes
        record = types.Record("__va_list_tag", False, (), size, alignment)
        return types.ArrayType(types.RecordType(record), 1)

    def vector(self, element: Type, size: int) -> Type:
        return types.VectorType(element, size, aligned_to=min(size, self.target.vector_alignment))

    def integer(self, size: int, is_signed: bool) -> IntType:
        name = "long long" if size == 8 and self.target.long_bytes == 4 else _SIZE_NAMES[size]
        if size == 1 and not self.target.is_char_signed and is_signed:
            name = "signed char"
        return self.of(types.integer_type(name if is_signed else "unsigned " + name, size))

    def pointer(self, target: Type, qualifiers: frozenset[str] = frozenset()) -> PointerType:
        return PointerType(target, qualifiers=qualifiers, size=self.target.pointer_bytes)

    def computed_in(self, type_: Type) -> Type:
        """A type as arithmetic in this file sees it."""
        if isinstance(type_, IntType) and self.target.wraps and not type_.wraps:
            return replace(type_, wraps_by_flag=True)
        if isinstance(type_, PointerType) and type_.size != self.target.pointer_bytes:
            return replace(type_, size=self.target.pointer_bytes)
        return type_
