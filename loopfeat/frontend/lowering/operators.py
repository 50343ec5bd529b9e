"""C's rules for conversions and operators: each function builds one typed node."""

from dataclasses import replace

from loopfeat.frontend.lowering import folding
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.types import (
    ComplexType,
    FloatType,
    IntType,
    PointerType,
    Type,
    UnknownType,
    VectorType,
)

# Of two types of one width, the signed one may have the higher rank.
_UNSIGNED_OF = {
    pair: f"unsigned {higher}"
    for lower, higher in (("unsigned int", "long"), ("unsigned long", "long long"))
    for pair in ((lower, higher), (higher, lower))
}
# Among floating types of one size.
_FLOAT_RANKS = {"long double": 1, "_Float128": 2}


def promoted(type_: Type) -> Type:
    """Integers narrower than `int` are computed in `int`, unless they are bit-precise."""
    if isinstance(type_, IntType) and "_BitInt" not in type_.name:
        if type_.bits < types.INT.bits:
            return types.INT
        if type_.bits == types.INT.bits and type_.size > types.INT.size:
            return types.INT if type_.signed else types.UNSIGNED
    return types.unqualified(type_)


def common_type(left: Type, right: Type) -> Type:
    """The usual arithmetic conversions."""
    if _is_narrow_complex(left) or _is_narrow_complex(right):
        return UnknownType("complex integer")
    left, right = promoted(left), promoted(right)
    if isinstance(left, IntType) and isinstance(right, IntType):
        is_alike = left.bits == right.bits == 8 * left.size
        if is_alike and (both := _UNSIGNED_OF.get((left.name, right.name))):
            return types.integer_type(both, left.size)
        return max(left, right, key=lambda type_: (type_.bits, not type_.signed, len(type_.name)))
    if isinstance(left, FloatType) and isinstance(right, FloatType):
        return max(left, right, key=lambda type_: (type_.size, _FLOAT_RANKS.get(type_.name, 0)))
    for kind in (PointerType, UnknownType, VectorType):
        for type_ in (left, right):
            if isinstance(type_, kind):
                return type_
    if isinstance(left, ComplexType) or isinstance(right, ComplexType):
        return ComplexType(common_type(_real_part(left), _real_part(right)))
    return right if isinstance(left, IntType) else left


def _is_narrow_complex(type_: Type) -> bool:
    """Compilers disagree on whether its parts are promoted."""
    return isinstance(type_, ComplexType) and promoted(type_.element) != type_.element


def _real_part(type_: Type) -> Type:
    return type_.element if isinstance(type_, ComplexType) else type_


def convert(value: ir.Expr, target: Type, cast: Span | None = None) -> ir.Expr:
    target = types.unqualified(target)
    if value.type is target or value.type == target:
        return value
    if isinstance(value, ir.Constant):
        digits = folding.convert(value.digits, target) if isinstance(target, FloatType) else None
        number = None if _may_extend_sign(value, target) else folding.convert(value.value, target)
        return ir.Constant(target, cast or value.span, number, digits)
    return ir.Convert(target, cast or value.span, value, cast is not None)


def _may_extend_sign(address: ir.Constant, target: Type) -> bool:
    """gcc and clang fill the bits above a pointer's differently."""
    source = address.type
    if not isinstance(source, PointerType) or (types.size_of(target) or 0) <= source.size:
        return False
    return not 0 <= (address.value or 0) < 1 << (8 * source.size - 1)


def unary(symbol: str, operand: ir.Expr, span: Span) -> ir.Expr:
    if symbol != "!":
        operand = convert(operand, promoted(operand.type))
    result = types.INT if symbol == "!" else operand.type
    if isinstance(operand, ir.Constant):
        return ir.Constant(result, span, folding.unary(symbol, operand.value, result))
    return ir.Unary(result, span, symbol, operand)


def logical(symbol: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    if isinstance(left, ir.Constant) and isinstance(right, ir.Constant):
        if left.value is None or right.value is None:
            return ir.Constant(types.INT, span, None)
        truth = (left.value and right.value) if symbol == "&&" else (left.value or right.value)
        return ir.Constant(types.INT, span, int(bool(truth)))
    return ir.Logical(types.INT, span, symbol, left, right)


def operand_types(symbol: str, left: Type, right: Type) -> tuple[Type, Type]:
    """A shift count and a pointer's offset keep their own types."""
    is_offset = isinstance(left, PointerType) and symbol in "+-"
    is_shift = symbol in ("<<", ">>") and not isinstance(right, VectorType)
    if is_shift or is_offset:
        return promoted(left), promoted(right)
    common = common_type(left, right)
    return common, common


def binary(symbol: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    if symbol in ("&&", "||"):
        return logical(symbol, left, right, span)
    if symbol == "+" and isinstance(right.type, PointerType):
        left, right = right, left
    result, right_type = operand_types(symbol, left.type, right.type)
    left, right = convert(left, result), convert(right, right_type)
    if symbol in ir.COMPARISONS:
        result = _mask_type(result) if isinstance(result, VectorType) else types.INT
    elif symbol == "-" and isinstance(right_type, PointerType):
        result = _distance_type(right_type)
    elif isinstance(result, PointerType) and symbol in "+-":
        right = _as_offset(right, result)
    if isinstance(left, ir.Constant) and isinstance(right, ir.Constant):
        return ir.Constant(result, span, _folded(symbol, left, right, result))
    return ir.Binary(result, span, symbol, left, right)


def _mask_type(compared: VectorType) -> Type:
    """Each lane is 0 or -1."""
    size = types.size_of(compared.element) or 0
    name = {1: "signed char", 2: "short", 4: "int", 8: "long"}.get(size)
    return (
        replace(compared, element=types.integer_type(name, size)) if name else UnknownType("mask")
    )


def _distance_type(pointer: Type) -> IntType:
    return types.INT if types.size_of(pointer) == types.INT.size else types.LONG


def _as_offset(offset: ir.Expr, pointer: Type) -> ir.Expr:
    """The analysis wraps addresses at 64 bits, so it would miss that `(size_t)-1` steps back."""
    is_narrow = types.size_of(pointer) == types.INT.size
    return convert(offset, types.INT) if is_narrow and isinstance(offset, ir.Constant) else offset


def _folded(symbol: str, left: ir.Constant, right: ir.Constant, result: Type) -> folding.Number:
    """Pointer arithmetic counts in elements."""
    if not isinstance(left.type, PointerType) or symbol not in "+-":
        return folding.binary(symbol, left.value, right.value, result)
    size = types.size_of(left.type.target)
    if isinstance(right.type, PointerType):
        distance = folding.binary(symbol, left.value, right.value, types.LONG)
        return folding.binary("/", distance, size, result)
    offset = folding.binary("*", right.value, size, types.LONG)
    return folding.binary(symbol, left.value, offset, result)


def conditional(condition: ir.Expr, if_true: ir.Expr, if_false: ir.Expr, span: Span) -> ir.Expr:
    result = common_type(if_true.type, if_false.type)
    if isinstance(if_true.type, PointerType) and isinstance(if_false.type, PointerType):
        result = _common_pointer(if_true, if_false)
    if types.VOID in (if_true.type, if_false.type):
        result = types.VOID
    if isinstance(condition, ir.Constant) and condition.value is not None:
        chosen = if_true if condition.value else if_false
        if isinstance(chosen, ir.Constant):
            return convert(chosen, result)
    return ir.Conditional(
        result, span, condition, convert(if_true, result), convert(if_false, result)
    )


def _common_pointer(one: ir.Expr, other: ir.Expr) -> Type:
    """A null pointer takes the other's type; else `void *` wins, and the qualifiers add up."""
    for null, rest in ((one, other), (other, one)):
        if isinstance(null, ir.Constant) and null.value == 0 and null.type == types.VOID_POINTER:
            return rest.type
    assert isinstance(one.type, PointerType) and isinstance(other.type, PointerType)
    first, second = one.type.target, other.type.target
    target = second if isinstance(second, types.VoidType) else first
    return PointerType(types.qualified(target, first.qualifiers | second.qualifiers))


def update(symbol: str, place: ir.Place, operand: ir.Expr, span: Span, yields_old: bool) -> ir.Expr:
    computed_in, operand_type = operand_types(symbol, place.type, operand.type)
    operand = convert(operand, operand_type)
    if isinstance(computed_in, PointerType):
        operand = _as_offset(operand, computed_in)
    return ir.Update(
        types.unqualified(place.type), span, symbol, place, operand, computed_in, yields_old
    )


def subscript(pointer: ir.Expr, index: ir.Expr | None, span: Span) -> ir.Place:
    """`*(p + i)` is `p[i]`, and either on a true array names an element of it."""
    while isinstance(pointer, ir.Binary) and pointer.operator in "+-":
        if not isinstance(pointer.type, PointerType):
            break
        index = _joined_offset(pointer, index)
        pointer = pointer.left
    index = _as_offset(index, pointer.type) if index else ir.Constant(types.INT, span, 0)
    assert isinstance(pointer.type, PointerType)
    target = pointer.type.target
    if isinstance(pointer, ir.AddressOf):
        array = pointer.place.type
        if isinstance(array, types.ArrayType) and array.element == target:
            return ir.Element(target, span, pointer.place, index)
    return ir.Pointee(target, span, pointer, index)


def _joined_offset(offset: ir.Binary, later: ir.Expr | None) -> ir.Expr:
    """Offsets add up in the width of a pointer, whatever their own types."""
    if later is None and offset.operator == "+":
        return offset.right
    first = convert(offset.right, _distance_type(offset.type))
    if later is None:
        return unary("-", first, offset.span)
    later = convert(later, first.type)
    if offset.operator == "-":
        return binary("-", later, first, offset.span)
    if isinstance(later, ir.Unary) and later.operator == "-":
        return binary("-", first, later.operand, offset.span)
    return binary("+", first, later, offset.span)
