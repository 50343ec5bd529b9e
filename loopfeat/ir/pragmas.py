"""The one parser of pragmas: their constructs and clauses, and the names and numbers in those."""

import ast
import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import takewhile

from loopfeat.declaring import cached_property

LOOP_CONSTRUCTS = frozenset(["for", "simd", "loop", "taskloop", "distribute", "tile", "unroll"])
# These count only at the front: `omp paralel for` and `omp cancel for` share nothing out.
CONSTRUCTS = LOOP_CONSTRUCTS | {
    *("parallel", "teams", "master", "masked", "sections", "kernels", "serial"),
    *("target", "data", "enter", "exit", "update"),
}
_LOOP_HINT = re.compile(r"GCC (ivdep|unroll|novector)|clang loop|(no)?unroll|ivdep|vector|simd")
_TOKEN = re.compile(r"\w+|\S")
_NAME = re.compile(r"(?:\w+\()?(\w+)")
_SECTION = re.compile(r"\[[^\]]*\]")
_SECOND_NAME = re.compile(r"(?:weak|redefine_extname) (\w+)(?: ?= ?| )(\w+)")
_INTEGER = re.compile(r"\b(0[xX][0-9a-fA-F]+|\d+)[uUlL]*\b")
_LONGEST_CONSTANT = 100
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: int(left / right),
    ast.LShift: lambda left, right: left << min(right, 64),
}


@dataclass(frozen=True)
class Pragma:
    """`text` is what follows `#pragma`. `offset` is that of its line in the preprocessed text."""

    text: str
    offset: int | None = None

    @cached_property
    def terms(self) -> list[str]:
        """Each word with its argument, and no needless space: `omp`, `for`, `private(i,j)`."""
        terms: list[str] = []
        depth, previous = 0, ""
        for token in _TOKEN.findall(self.text):
            if terms and (depth or token == "("):
                terms[-1] += " " * (previous.isidentifier() and token.isidentifier()) + token
            elif token != ",":
                terms.append(token)
            depth = max(0, depth + (token == "(") - (token == ")"))
            previous = token
        return terms

    @property
    def family(self) -> str:
        """Its first word, such as `omp`, `acc`, `GCC` or `pack`."""
        return self.terms[0].partition("(")[0] if self.terms else ""

    @cached_property
    def constructs(self) -> list[str]:
        return list(takewhile(CONSTRUCTS.__contains__, self.terms[1:]))

    @property
    def clauses(self) -> list[str]:
        return self.terms[1 + len(self.constructs) :]

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """The constructs and the clauses alike, in order, each with its arguments."""
        words: dict[str, list[str]] = {construct: [] for construct in self.constructs}
        for name, is_called, rest in [clause.partition("(") for clause in self.clauses]:
            if is_called or name not in CONSTRUCTS:
                words.setdefault(name, []).extend([rest.removesuffix(")")] if is_called else [])
        return words

    def has(self, *names: str) -> bool:
        return any(name in self.words for name in names)

    def starts(self, family: str, *names: str) -> bool:
        """Whether it is of this family, and one of the names comes first."""
        return self.family == family and next(iter(self.words), None) in names

    def listed(self, *clauses: str) -> set[str]:
        names = set()
        for clause in clauses:
            for argument in self.words.get(clause, []):
                before, colon, after = _SECTION.sub("", argument).partition(":")
                items = before if clause == "linear" or not colon else after
                names |= {found[1] for item in items.split(",") if (found := _NAME.match(item))}
        return names

    def number(self, clause: str) -> int | None:
        """None if the clause is missing, or its argument is not a constant."""
        arguments = self.words.get(clause, [])
        return constant_in(arguments[0].rpartition(":")[2]) if arguments else None

    def reductions(self) -> dict[str, str]:
        """The operator of each name that is reduced."""
        found: dict[str, str] = {}
        for argument in self.words.get("reduction", []):
            operator, _, items = _SECTION.sub("", argument).partition(":")
            found |= dict.fromkeys(items.split(","), operator.split(",")[-1])
        return found

    @property
    def binds_to_loop(self) -> bool:
        """Whether nothing may stand between this pragma and its loop."""
        if self.family in ("omp", "acc"):
            return not LOOP_CONSTRUCTS.isdisjoint(self.constructs)
        return _LOOP_HINT.match(self.text) is not None

    @property
    def starts_threads(self) -> bool:
        """Whether its statement, as a whole, may run on other threads."""
        return self.starts("omp", "parallel", "task", "taskloop") and not self.has("sections")


def threadprivate_names(pragmas: Iterable[Pragma]) -> set[str]:
    return set().union(*[p.listed("threadprivate") for p in pragmas if p.family == "omp"])


def second_names(pragmas: Iterable[Pragma]) -> dict[str, str]:
    return {found[1]: found[2] for p in pragmas if (found := _SECOND_NAME.match(p.text))}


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
