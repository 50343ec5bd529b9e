"""The OpenMP directive that the source already puts on a loop, in one spelling."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.shape.nests import statements_of
from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import constant_in
from loopfeat.ir.walk import walk

_TOKEN = re.compile(r"\w+|\S")
_ON_LOOPS = frozenset(["for", "simd", "loop", "taskloop", "distribute", "tile", "unroll"])
# A region that holds nothing but one of these is the same as their combined construct.
_COMBINES_WITH = {
    "target": ("teams", "parallel", "simd"),
    "teams": ("distribute", "loop"),
    "parallel": ("for", "loop", "master", "masked"),
    "master": ("taskloop",),
    "masked": ("taskloop",),
}
# `target data` and its like only move data, and combine with nothing.
_CONSTRUCTS = _ON_LOOPS.union(_COMBINES_WITH, ("data", "enter", "exit", "update"))
_COLLAPSE = re.compile(r" collapse(\(\S*\))")


def label_of(frame: LoopFrame, function: ir.Function) -> str:
    """Its own directives, or else those that collapse it into a loop around it."""
    labels = _labels(function)
    for outer in reversed(frame.chain):
        label = labels.get(outer.node, "")
        covered = max([constant_in(text) or 1 for text in _COLLAPSE.findall(label)], default=1)
        if label and frame.depth - outer.depth < covered:
            return label
    return ""


@lru_cache(maxsize=1)
def _labels(function: ir.Function) -> dict[ir.Statement, str]:
    if not any(loop.pragmas for loop in function.loops):
        return {}
    pragmas: dict[ir.Statement, list[str]] = {}
    for node in walk(function.body):
        if isinstance(node, ir.Loop | ir.Directed) and node.pragmas:
            governed = list(statements_of(node))
            if len(governed) == 1:
                pragmas.setdefault(governed[0], []).extend(node.pragmas)
    return {statement: label_for(texts) for statement, texts in pragmas.items()}


def label_for(pragmas: Iterable[str]) -> str:
    """Of the pragmas on one statement, outer ones first."""
    directives = [words[1:] for words in map(_words, pragmas) if words[:1] == ["omp"]]
    labels = []
    region: list[str] = []
    inherited: list[str] = []
    for words in directives:
        constructs = list(takewhile(_CONSTRUCTS.__contains__, words))
        clauses = words[len(constructs) :]
        if region and constructs and constructs[0] in _COMBINES_WITH.get(region[-1], ()):
            constructs, clauses = region + constructs, inherited + clauses
        if not _ON_LOOPS.isdisjoint(constructs):
            labels.append(" ".join(["omp", *constructs, *sorted(clauses)]))
        region, inherited = constructs, clauses
    return "; ".join(labels)


def _words(pragma: str) -> list[str]:
    """The constructs, and the clauses with their arguments, with no space that is not needed."""
    words: list[str] = []
    depth, previous = 0, ""
    for token in _TOKEN.findall(pragma):
        if words and (depth or token == "("):
            words[-1] += " " * (previous.isidentifier() and token.isidentifier()) + token
        elif token != ",":
            words.append(token)
        depth = max(0, depth + (token == "(") - (token == ")"))
        previous = token
    return words
