"""C's arithmetic types."""

from .rules import define, rule

INTEGERS = {
    "int": 12,
    "long": 3,
    "unsigned": 3,
    "unsigned long": 2,
    "short": 1,
    "unsigned short": 1,
    "char": 0.5,
    "signed char": 1,
    "unsigned char": 2,
    "long long": 1,
    "unsigned long long": 0.5,
    "enum level": 0.5,
    "__int128": 0.2,
}
REALS = {"float": 3, "double": 4}
COMPLEX = {"double _Complex": 1, "float _Complex": 0.5}
ELEMENTS = INTEGERS | REALS | {"_Bool": 0.3}
ARITHMETIC = INTEGERS | REALS | COMPLEX | {"_Bool": 2, "long double": 0.7}


def is_floating(type_):
    return "float" in type_ or "double" in type_


def is_unsigned(type_):
    return type_.startswith(("unsigned", "enum"))


rule("integer_type").forms(INTEGERS, is_leaf=True)
rule("any_integer_type").forms(dict.fromkeys([*INTEGERS, "_Bool"], 1), is_leaf=True)
rule("real_type").forms({"float": 3, "double": 2, "long double": 1}, is_leaf=True)
rule("cast_type").forms({"$any_integer_type": 2, "$real_type": 1}, is_leaf=True)
define("element_type")(lambda scope: scope.part.element)
