"""A bound in a sentence, such as `fill[c] <= 2 * room`, read as people would: nothing wraps."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping

Term = Callable[[Mapping[str, int]], int]


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1) if right else 0


# From the loosest to the tightest.
_LEVELS: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda left, right: bool(left or right)},
    {"&&": lambda left, right: bool(left and right)},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _quotient},
]
_PREFIXES: dict[str, Callable[[int], int]] = {
    "-": operator.neg,
    "(unsigned)": lambda value: value % 2**32,
    "(int)": lambda value: (value + 2**31) % 2**32 - 2**31,
    "(long)": lambda value: (value + 2**63) % 2**64 - 2**63,
}
_TOKEN = r"\((?:unsigned|int|long)\)|\w+|[<>=!]=|&&|\|\||\S"


class Inequality:
    """Its operands are names and the given `loads`. `holds` is None if it cannot be read."""

    def __init__(self, text: str, loads: Iterable[str]) -> None:
        self._loads = sorted(loads, key=len, reverse=True)
        whole = [rf"{re.escape(load)}(?![\w.\[]|->)" for load in self._loads]
        self._tokens: list[str] = ["", *re.findall("|".join([*whole, _TOKEN]), text)[::-1]]
        self.operands: list[str] = []
        self.holds: Term | None
        try:
            self.holds = self._choice()
            self._expect("")
        except ValueError:
            self.holds, self.operands = None, []

    def _expect(self, token: str) -> None:
        if self._tokens.pop() != token:
            raise ValueError

    def _choice(self) -> Term:
        test = self._binary(0)
        if self._tokens[-1] != "?":
            return test
        self._expect("?")
        first = self._choice()
        self._expect(":")
        second = self._choice()
        return lambda values: (first if test(values) else second)(values)

    def _binary(self, level: int) -> Term:
        if level == len(_LEVELS):
            return self._operand()
        term = self._binary(level + 1)
        while self._tokens[-1] in _LEVELS[level]:
            term = _joined(_LEVELS[level][self._tokens.pop()], term, self._binary(level + 1))
        return term

    def _operand(self) -> Term:
        token = self._tokens.pop()
        if token in _PREFIXES:
            inner = self._operand()
            return lambda values: _PREFIXES[token](inner(values))
        if token == "(":
            inner = self._choice()
            self._expect(")")
            return inner
        if token.isdecimal():
            return lambda _: int(token)
        if not token.isidentifier() and token not in self._loads:
            raise ValueError
        if token not in self.operands:
            self.operands.append(token)
        return operator.itemgetter(token)


def _joined(combine: Callable[[int, int], int], left: Term, right: Term) -> Term:
    return lambda values: combine(left(values), right(values))
