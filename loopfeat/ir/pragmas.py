"""The numbers and names in a pragma's clauses."""

import ast
import operator
import re
from collections.abc import Callable, Iterable

_THREADPRIVATE = re.compile(r"omp threadprivate ?\(([^)]*)\)")
_WEAK_ALIAS = re.compile(r"weak (\w+) ?= ?(\w+)")
_INTEGER = re.compile(r"\b(0[xX][0-9a-fA-F]+|\d+)[uUlL]*\b")
_LONGEST_CONSTANT = 100
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: int(left / right),
    ast.LShift: lambda left, right: left << min(right, 64),
}


def threadprivate_names(pragmas: Iterable[str]) -> set[str]:
    lists = [found[1] for found in map(_THREADPRIVATE.match, pragmas) if found]
    return {name.strip() for names in lists for name in names.split(",")}


def weak_aliases(pragmas: Iterable[str]) -> dict[str, str]:
    return {found[1]: found[2] for found in map(_WEAK_ALIAS.match, pragmas) if found}


def constant_in(argument: str) -> int | None:
    """The value of an argument such as `2`, `(2)` or `1 + 1u`. None if it names anything."""

    def decimal(found: re.Match[str]) -> str:
        digits = found[1]
        return str(int(digits, 8 if digits[0] == "0" and digits.isdecimal() else 0))

    def value(node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int(number)):
                return number
            case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign):
                return value(node.operand) * (1 if isinstance(sign, ast.UAdd) else -1)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return _OPERATORS[type(node.op)](value(node.left), value(node.right))
        raise ValueError

    try:
        text = _INTEGER.sub(decimal, argument.strip())
        return value(ast.parse(text, mode="eval").body) if len(text) < _LONGEST_CONSTANT else None
    except (SyntaxError, ValueError, ArithmeticError):
        return None
