"""Reading a `parallel_if` back from its text, which is all that a baseline has of it.

The text may be anyone's, so it is parsed and never run. Every name, such as `m->ld` or `at[i]`,
stands for an integer. Casts only keep C's arithmetic from overflowing, and are read past.
"""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import ZERO, Cond, Poly, Role, Symbol

# A kind, and the names that it speaks of.
Fact = tuple[str, frozenset[Symbol]]
APART = "apart"

_LONGEST, _MOST_TERMS, _MOST_FACTORS = 2_000, 64, 8
_CAST = re.compile(r"\((?:long|double|int|unsigned|char \*)\)")
_NAME = re.compile(r"(?:\**[^\W\d][\w$]*|\(\*+\w+\))(?:(?:->|\.)\w+|\[(?:[^][]|\[[^][]*\])*\])*")
_TOKEN = re.compile(rf"{_NAME.pattern}|[0-9]+|[<>=!]=|&&|\|\||\S")
_CHECK = re.compile(r"the (assertion\b.* holds|exit\b.* is not taken)")
_SENTENCES = {
    "distinct": re.compile(r"(.+) are distinct"),
    "sorted": re.compile(r"(.+)\[\] never decreases"),
    "rows": re.compile(r"the rows of (.+) do not overlap"),
}
_RELATIONS: dict[str, Callable[[Poly, Poly], Cond]] = {
    ">=": fn.at_least,
    "<": fn.less,
    "<=": lambda left, right: fn.at_least(right, left),
    ">": lambda left, right: fn.less(right, left),
    "==": fn.equal,
    "!=": lambda left, right: fn.negate(fn.equal(left, right)),
}
_ARITHMETIC: dict[str, Callable[[Poly, Poly], Poly]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": fn.quotient,
}
_BINDING = {"||": 1, "&&": 2, **dict.fromkeys(_RELATIONS, 3), "+": 4, "-": 4, "*": 5, "/": 5}


class _UnreadableError(Exception):
    pass


@dataclass(slots=True)
class Meaning:
    """All of its tests and all of its facts hold. `names` are in the order of their first use."""

    tests: list[Cond] = field(default_factory=list)
    facts: set[Fact] = field(default_factory=set)
    names: dict[str, Symbol] = field(default_factory=dict)
    # Whether nothing had to be left out.
    is_whole: bool = True


def meaning_of(text: str, symbols: dict[str, Symbol]) -> Meaning:
    """`symbols` gains the names that are new, so that two texts can share theirs."""
    reader = _Reader(symbols)
    for part in text.removeprefix("provided ").split(" and ") if text else ():
        try:
            reader.take(part.strip())
        except (_UnreadableError, RecursionError):
            reader.meaning.is_whole = False
    return reader.meaning


class _Reader:
    def __init__(self, symbols: dict[str, Symbol]) -> None:
        self.symbols = symbols
        self.meaning = Meaning()
        # The next one is last.
        self.tokens: list[str] = []

    def take(self, part: str) -> None:
        if len(part) > _LONGEST:
            raise _UnreadableError
        if facts := self._facts(part):
            self.meaning.facts.update(facts)
            return
        self.tokens = _TOKEN.findall(_CAST.sub("", part))[::-1]
        test = _truth(self._choice())
        if self.tokens:
            raise _UnreadableError
        self.meaning.tests += test.conjuncts

    def _facts(self, part: str) -> list[Fact]:
        # One fact for them all, as their number and their lines change with the layout.
        if _CHECK.fullmatch(part):
            return [("no exit", frozenset())]
        if part.endswith("sets errno"):
            return [("no error", frozenset())]
        for kind, sentence in _SENTENCES.items():
            if found := sentence.fullmatch(part):
                return [(kind, frozenset([self._symbol(found[1])]))]
        written, _, others = part.partition(" does not overlap ")
        names = re.split(", | or ", others) if others else []
        return [(APART, frozenset([self._symbol(written), self._symbol(n)])) for n in names]

    def _symbol(self, name: str) -> Symbol:
        name = name.replace(" ", "")
        if name not in self.symbols:
            self.symbols[name] = Symbol(Role.VALUE, 0)
        return self.meaning.names.setdefault(name, self.symbols[name])

    def _skips(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())

    def _before(self, closing: str) -> Poly | Cond:
        value = self._choice()
        if not self._skips(closing):
            raise _UnreadableError
        return value

    def _choice(self) -> Poly | Cond:
        value = self._binary(1)
        if not self._skips("?"):
            return value
        return fn.select(_truth(value), _number(self._before(":")), _number(self._choice()))

    def _binary(self, weakest: int) -> Poly | Cond:
        left = self._operand()
        while self.tokens and (binding := _BINDING.get(self.tokens[-1], 0)) >= weakest:
            left = _applied(self.tokens.pop(), left, self._binary(binding + 1))
        return left

    def _operand(self) -> Poly | Cond:
        if self._skips("("):
            return self._before(")")
        if self._skips("-"):
            return ZERO - _number(self._operand())
        token = self.tokens.pop() if self.tokens else ""
        if re.fullmatch("[0-9]{1,20}", token):
            return Poly.of(int(token))
        if not _NAME.fullmatch(token):
            raise _UnreadableError
        return self._symbol(token).poly


def _applied(sign: str, left: Poly | Cond, right: Poly | Cond) -> Poly | Cond:
    if sign in ("&&", "||"):
        return (fn.all_of if sign == "&&" else fn.any_of)([_truth(left), _truth(right)])
    if sign in _RELATIONS:
        return _RELATIONS[sign](_number(left), _number(right))
    value = _ARITHMETIC[sign](_number(left), _number(right))
    if len(value.terms) > _MOST_TERMS or any(len(m) > _MOST_FACTORS for m in value.terms):
        raise _UnreadableError
    return value


def _number(value: Poly | Cond) -> Poly:
    if not isinstance(value, Poly):
        raise _UnreadableError
    return value


def _truth(value: Poly | Cond) -> Cond:
    if isinstance(value, Poly):
        raise _UnreadableError
    return value
