"""The types and values of numbers, characters and strings."""

import math
import re
import struct
from decimal import Decimal

from loopfeat.frontend.widths import Widths
from loopfeat.ir import types
from loopfeat.ir.types import FloatType, IntType, Type
from loopfeat.settings import Target

_INTEGER = re.compile(r"(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9]\d{0,40})((?:u|l|wb|i|j)*)")
_FLOATING = re.compile(
    r"(0x[0-9a-f]*\.?[0-9a-f]*p[-+]?\d+|(?:\d+\.\d*|\.\d+)(?:e[-+]?\d+)?|\d+e[-+]?\d+)(\w*)"
)
_FLOAT_SUFFIXES: dict[str, FloatType] = {
    **dict.fromkeys(["", "d", "f64", "f32x"], types.DOUBLE),
    **dict.fromkeys(["f", "f32"], types.FLOAT),
    **dict.fromkeys(["l", "w", "f64x"], types.LONG_DOUBLE),
    **dict.fromkeys(["q", "f128"], FloatType("_Float128", 16)),
    "df": FloatType("_Decimal32", 4),
    "dd": FloatType("_Decimal64", 8),
    "dl": FloatType("_Decimal128", 16),
    "f16": FloatType("_Float16", 2),
}
_CHARACTER = re.compile(r"\\(?:x[0-9a-fA-F]+|[0-7]{1,3}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|.", re.S)
_SIMPLE_ESCAPES = dict(zip("abefnrtv", (7, 8, 27, 12, 10, 13, 9, 11), strict=True))
_UNICODE_TYPES = {"u": types.integer_type("unsigned short", 2), "U": types.UNSIGNED}


def read_number(text: str, widths: Widths) -> tuple[Type, int | float | None] | None:
    """None if the text is no number of C's."""
    text = text.replace("'", "").lower()
    if match := _INTEGER.fullmatch(text):
        digits, suffix = match.groups()
        value = int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0)
        type_ = _integer_type(value, suffix, digits[0] != "0", widths)
        if _is_imaginary(suffix):
            return types.ComplexType(type_), None
        # Compilers disagree on a number that no standard type holds.
        return type_, value if type_.name != "__int128" else None
    match = _FLOATING.fullmatch(text)
    real = match and _FLOAT_SUFFIXES.get(match[2].strip("ij"))
    if not match or not real:
        return None
    is_single = widths.target.has_float_constants and not match[2].strip("ij")
    real = types.FLOAT if is_single else widths.of(real)
    if _is_imaginary(match[2]):
        return types.ComplexType(real), None
    try:
        return real, float.fromhex(match[1]) if text.startswith("0x") else float(match[1])
    except (OverflowError, ValueError):
        return real, None


def as_stored(text: str, number: float, target: Target) -> float | None:
    """The value of a literal that reads as this double, or None if it may be no double."""
    match = _FLOATING.fullmatch(text.replace("'", "").lower())
    assert match is not None
    digits, suffix = match.groups()
    suffix = suffix or ("f" if target.has_float_constants else "")
    if target.has_excess_precision and not (_is_float(number) and _is_exact(digits, number)):
        # The compiler may keep more of its digits than its type has room for.
        return None
    if suffix in ("", "d", "f64", "f32x"):
        return number
    if suffix in ("f", "f32") and abs(number) < 1e38:
        # Halfway between two floats, the digits that a double has lost would decide.
        near = [math.nextafter(number, side) for side in (-math.inf, math.inf)]
        below, above = struct.unpack("2f", struct.pack("2f", *near))
        is_decided = below == above or _is_exact(digits, number)
        return struct.unpack("f", struct.pack("f", number))[0] if is_decided else None
    is_whole = abs(number) <= 1024 and number == int(number)
    is_held = _FLOAT_SUFFIXES[suffix].precision > types.DOUBLE.precision or is_whole
    return number if is_held and _is_exact(digits, number) else None


def _is_exact(digits: str, number: float) -> bool:
    return digits[:2] != "0x" and Decimal(digits) == number


def _is_float(number: float) -> bool:
    return abs(number) < 1e38 and struct.unpack("f", struct.pack("f", number)) == (number,)


def _is_imaginary(suffix: str) -> bool:
    return "i" in suffix or "j" in suffix


def _integer_type(value: int, suffix: str, is_decimal: bool, widths: Widths) -> IntType:
    """The first type that holds the value. Decimals are unsigned only when they say so."""
    if "wb" in suffix:
        is_signed = "u" not in suffix
        return types.bit_precise(max(1, value.bit_length()) + is_signed, is_signed)
    sizes = (("int", 4), ("long", widths.long.size), ("long long", 8))
    for name, size in sizes[suffix.count("l") :]:
        if "u" not in suffix and value < 1 << (size * 8 - 1):
            return types.integer_type(name, size)
        if ("u" in suffix or not is_decimal) and value < 1 << (size * 8):
            return types.integer_type("unsigned " + name, size)
    return widths.integer(16, True)


def _code_units(body: str, unit: IntType) -> list[int]:
    units: list[int] = []
    for piece in _CHARACTER.findall(body):
        escape = piece[1:2]
        if len(piece) > 2 and escape == "x":
            units.append(int(piece[2:], 16))
        elif escape and escape in "01234567":
            units.append(int(piece[1:], 8))
        elif len(piece) == 2:
            units.append(_SIMPLE_ESCAPES.get(escape, ord(escape)))
        else:
            code = int(piece[2:], 16) if escape else ord(piece)
            units += _encoded(min(code, 0x10FFFF), unit)
    return units


def _encoded(code: int, unit: IntType) -> list[int]:
    if unit.size == 1:
        is_raw_byte = 0xDC80 <= code <= 0xDCFF
        return [code & 0xFF] if is_raw_byte else list(chr(code).encode(errors="replace"))
    return [code] * (2 if unit.size == 2 and code > 0xFFFF else 1)


def _unit_type(prefix: str, widths: Widths) -> IntType:
    return widths.wchar if prefix == "L" else _UNICODE_TYPES.get(prefix, widths.char)


def read_character(text: str, widths: Widths) -> tuple[IntType, int]:
    prefix, _, body = text[:-1].partition("'")
    unit = _unit_type(prefix, widths)
    units = _code_units(body, unit)
    if prefix == "u8":
        return types.integer_type("unsigned char", 1), units[-1] & 0xFF
    if prefix:
        return unit, unit.wrap(units[-1])
    if len(units) == 1:
        return types.INT, unit.wrap(units[0])
    return types.INT, types.INT.wrap(int.from_bytes(bytes(code & 0xFF for code in units)))


def string_type(pieces: list[str], widths: Widths) -> types.ArrayType:
    parts = [piece[:-1].partition('"') for piece in pieces]
    unit = _unit_type(max(prefix for prefix, _, _ in parts), widths)
    return types.ArrayType(unit, 1 + sum(len(_code_units(body, unit)) for _, _, body in parts))


def spelled_string(piece: str) -> str:
    units = _code_units(piece[:-1].partition('"')[2], types.CHAR)
    return bytes([unit & 0xFF for unit in units]).decode(errors="replace")
