"""The signatures of the C library's functions, and whether a program's own use of a name fits."""

import re
from collections.abc import Sequence

from loopfeat.frontend.headers import prototype_of
from loopfeat.frontend.widths import Widths
from loopfeat.ir import types
from loopfeat.ir.types import FunctionType, IntType, PointerType, Type

_NEEDLESS = re.compile(r"\b(const|_Noreturn)\b")
# Stands for any struct or function.
_OPAQUE = types.RecordType(types.Record("struct", False))
# What is not listed is taken for `int`.
_PLAIN_TYPES: dict[str, Type] = {
    "void": types.VOID,
    "char": types.CHAR,
    "float": types.FLOAT,
    "double": types.DOUBLE,
    "long double": types.LONG_DOUBLE,
    "size_t": types.UNSIGNED_LONG,
    "unsigned long": types.UNSIGNED_LONG,
    "long long": types.integer_type("long long", 8),
    "unsigned long long": types.integer_type("unsigned long long", 8),
    **dict.fromkeys(["long", "ssize_t", "off_t", "time_t", "clock_t"], types.LONG),
}


def library_type(name: str, widths: Widths) -> FunctionType | None:
    prototype = prototype_of(name)
    if prototype is None:
        return None
    returns, _, rest = prototype.partition(name + "(")
    # A function that is passed comes last, and its own parameters do not count.
    listed = rest.removesuffix(");").partition(")(")[0].split(",")
    parameters = [each for each in listed if each.strip() not in ("void", "...")]
    return widths.of(FunctionType(_spelled(returns), tuple(map(_spelled, parameters))))


def _spelled(words: str) -> Type:
    words = _NEEDLESS.sub("", words).strip()
    if words.endswith("*"):
        return PointerType(_spelled(words[:-1]))
    if words == "va_list" or "(" in words:
        return PointerType(_OPAQUE)
    is_record = words == "FILE" or words.startswith("struct ")
    return _OPAQUE if is_record else _PLAIN_TYPES.get(words, types.INT)


def declares_library_function(name: str, declared: FunctionType, widths: Widths) -> bool:
    """Only a signature that is known, and is matched, makes it the library's."""
    known = library_type(name, widths)
    if known is None or not _matches(declared.returns, known.returns):
        return False
    given, wanted = declared.parameters, known.parameters or ()
    return given is None or (len(given) == len(wanted) and all(map(_matches, given, wanted)))


def is_foreign_call(name: str, arguments: Sequence[Type], widths: Widths) -> bool:
    """Whether a call with no prototype passes what the library's function does not take."""
    known = library_type(name, widths)
    if known is None:
        return False
    wanted = known.parameters or ()
    is_variadic = "..." in (prototype_of(name) or "")
    if len(arguments) < len(wanted) or (len(arguments) > len(wanted) and not is_variadic):
        return True
    return not all(map(_may_be_passed, arguments, wanted))


def _may_be_passed(given: Type, wanted: Type) -> bool:
    if isinstance(given, PointerType) and isinstance(wanted, PointerType):
        is_untyped = wanted.target in (types.VOID, _OPAQUE) or given.target == types.VOID
        return is_untyped or types.size_of(given.target) == types.size_of(wanted.target)
    # Old C passes 0 for a null pointer.
    is_null = isinstance(given, IntType) and isinstance(wanted, PointerType)
    return is_null or type(given) in (type(wanted), types.UnknownType)


def _matches(declared: Type, known: Type) -> bool:
    """A sign does not count, and old C has `char *` for `void *`."""
    if isinstance(declared, PointerType) and isinstance(known, PointerType):
        is_bytes = known.target == types.VOID and types.size_of(declared.target) == 1
        return is_bytes or _matches(declared.target, known.target)
    if known == _OPAQUE:
        return isinstance(declared, (types.RecordType, FunctionType))
    return type(declared) is type(known) and types.size_of(declared) == types.size_of(known)
