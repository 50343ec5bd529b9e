"""The names that the compiler knows without any header."""

import re

from loopfeat.frontend.signatures import library_type
from loopfeat.frontend.widths import Widths
from loopfeat.ir import types
from loopfeat.ir.types import FloatType, FunctionType, Type

_VA_LIST = types.Record("__va_list_tag", False, (), 24, 8)
_QUAD = FloatType("_Float128", 16)
# These act as typedefs, so a program may declare its own `bool` or `_Float32`.
PREDECLARED_TYPES: dict[str, Type] = {
    "bool": types.BOOL,
    "__builtin_va_list": types.ArrayType(types.RecordType(_VA_LIST), 1),
    "__int128_t": types.integer_type("__int128", 16),
    "__uint128_t": types.integer_type("unsigned __int128", 16),
    "_Float16": FloatType("_Float16", 2),
    "__bf16": FloatType("__bf16", 2),
    "_Float32": types.FLOAT,
    "_Float32x": types.DOUBLE,
    "_Float64": types.DOUBLE,
    "_Float64x": types.LONG_DOUBLE,
    "__float80": types.LONG_DOUBLE,
    "_Float128": _QUAD,
    "__float128": _QUAD,
}
PREDECLARED_CONSTANTS: dict[str, tuple[Type, int]] = {
    "true": (types.BOOL, 1),
    "false": (types.BOOL, 0),
    "nullptr": (types.VOID_POINTER, 0),
}
FUNCTION_NAME_STRINGS = frozenset(["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"])
# Hints to the optimiser, whose value is their first argument.
TRANSPARENT_BUILTINS = frozenset(
    ["__builtin_expect", "__builtin_expect_with_probability", "__builtin_assume_aligned"]
)

_SPECIAL_FLOAT = re.compile(r"__builtin_(?:inf|nans?|huge_val)([fl]?)")
_REAL_VALUED = re.compile(r"(powi|creal|cimag|cabs|carg)([fl]?)")
_FLOATS_BY_SUFFIX = {"": types.DOUBLE, "f": types.FLOAT, "l": types.LONG_DOUBLE}
_BIT_COUNT = re.compile(r"(?:clz|ctz|clrsb|ffs|popcount|parity)(l*)")
_BYTE_SWAPS = {"bswap16": 2, "bswap32": 4, "bswap64": 8}
_RETURNS_NOTHING = re.compile(r"unreachable|trap|prefetch|va_\w+|.*(fence|synchronize|store\w*)")
_RETURNS_TRUTH = re.compile(r"is\w+|signbit\w*|fpclassify|cpu_.*")
_RETURNS_BOOL = re.compile(
    r".*(compare_exchange|bool_|lock_free|_overflow).*|__atomic_test_and_set"
)
_INTRINSIC = re.compile(r"_mm(256|512)?_\w+|v[a-z]\w+_(b?f|[sup])(8|16|32|64|128)(_x[234])?")


def looks_like_intrinsic(name: str) -> bool:
    """Our SIMD headers lack the rare ones, and few of those return `int`."""
    return _INTRINSIC.fullmatch(name) is not None


def is_builtin(name: str) -> bool:
    return name.startswith(("__builtin_", "__atomic_", "__sync_"))


def special_float_type(name: str) -> Type | None:
    """The type of `__builtin_inf()` and its kin, which are constants."""
    match = _SPECIAL_FLOAT.fullmatch(name)
    return match and _FLOATS_BY_SUFFIX[match[1]]


def builtin_type(name: str, arguments: list[Type], widths: Widths) -> FunctionType:
    """Builtins that take any type get the types of their arguments as parameters."""
    short = name.removeprefix("__builtin_")
    generic = tuple(arguments)
    if match := _BIT_COUNT.fullmatch(short):
        size = {"": 4, "l": widths.long.size}.get(match[1], 8)
        return FunctionType(types.INT, (widths.integer(size, False),))
    if short in _BYTE_SWAPS:
        word = widths.integer(_BYTE_SWAPS[short], False)
        return FunctionType(word, (word,))
    if known := library_type(short, widths):
        return known
    if _RETURNS_NOTHING.fullmatch(short):
        return FunctionType(types.VOID, generic)
    if _RETURNS_TRUTH.fullmatch(short):
        return FunctionType(types.INT, generic)
    if match := _REAL_VALUED.fullmatch(short):
        real = widths.of(_FLOATS_BY_SUFFIX[match[2]])
        is_power = match[1] == "powi"
        return FunctionType(real, (real, types.INT) if is_power else (types.ComplexType(real),))
    if _RETURNS_BOOL.fullmatch(short):
        return FunctionType(types.BOOL, generic)
    if short in ("alloca", "frame_address", "return_address"):
        return FunctionType(types.VOID_POINTER, generic)
    if short == "complex" and arguments:
        return FunctionType(types.ComplexType(arguments[0]), generic)
    if short == "shuffle" and arguments:
        return FunctionType(arguments[0], generic)
    if short == "shufflevector" and arguments and isinstance(arguments[0], types.VectorType):
        lane, lanes = arguments[0].element, len(arguments) - 2
        return FunctionType(widths.vector(lane, lanes * (types.size_of(lane) or 1)), generic)
    if short == name and arguments and isinstance(arguments[0], types.PointerType):
        return FunctionType(types.unqualified(arguments[0].target), generic)
    return FunctionType(types.UnknownType(name), generic)
