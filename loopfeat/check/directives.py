"""The OpenMP directives of a function, and the code that each one governs."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import constant_in
from loopfeat.ir.source import Span
from loopfeat.ir.walk import walk

_WORD = re.compile(r"[\s,]*(\w+)\s*")
_NAME = re.compile(r"\s*(?:\w+\s*\()?\s*(\w+)")
PRIVATISING = ("private", "firstprivate", "lastprivate", "linear")


@dataclass(frozen=True, slots=True)
class Directive:
    """`words` holds the constructs and the clauses alike, each with its arguments."""

    words: dict[str, list[str]]
    statement: ir.Statement

    def has(self, *names: str) -> bool:
        return any(name in self.words for name in names)

    def governs(self, span: Span) -> bool:
        own = self.statement.span
        return span.source is own.source and own.first <= span.first <= own.last

    def listed(self, *clauses: str) -> set[str]:
        names = set()
        for clause in clauses:
            for argument in self.words.get(clause, []):
                before, colon, after = re.sub(r"\[[^\]]*\]", "", argument).partition(":")
                items = before if clause == "linear" or not colon else after
                names |= {found[1] for item in items.split(",") if (found := _NAME.match(item))}
        return names

    def number(self, clause: str) -> int | None:
        """None if the clause is missing, or its argument is not a constant."""
        arguments = self.words.get(clause, [])
        return constant_in(arguments[0]) if arguments else None


def parse_words(pragma: str) -> dict[str, list[str]]:
    words: dict[str, list[str]] = defaultdict(list)
    position = 0
    while found := _WORD.match(pragma, position):
        arguments, position = words[found[1]], found.end()
        if pragma[position : position + 1] == "(":
            start, depth = position, 0
            while position < len(pragma) and (depth or position == start):
                depth += {"(": 1, ")": -1}.get(pragma[position], 0)
                position += 1
            arguments.append(pragma[start + 1 : position - 1])
    return dict(words)


@lru_cache(maxsize=8)
def directives_of(function: ir.Function) -> list[Directive]:
    """Outer ones first."""
    return [
        Directive(parse_words(pragma), node)
        for node in walk(function.body)
        if isinstance(node, ir.Loop | ir.Directed)
        for pragma in node.pragmas
        if pragma.startswith("omp ")
    ]
