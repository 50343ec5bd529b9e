"""The OpenMP directive that the source already puts on a loop, in one spelling."""

import re
from collections.abc import Iterable
from functools import lru_cache

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.shape.nests import statements_of
from loopfeat.ir import nodes as ir
from loopfeat.ir.pragmas import LOOP_CONSTRUCTS, Pragma, constant_in
from loopfeat.ir.walk import walk

# A region that holds nothing but one of these is the same as their combined construct.
_COMBINES_WITH = {
    "target": ("teams", "parallel", "simd"),
    "teams": ("distribute", "loop"),
    "parallel": ("for", "loop", "master", "masked"),
    "master": ("taskloop",),
    "masked": ("taskloop",),
}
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
    pragmas: dict[ir.Statement, list[Pragma]] = {}
    for node in walk(function.body):
        if isinstance(node, (ir.Loop, ir.Directed)) and node.pragmas:
            governed = list(statements_of(node))
            if len(governed) == 1:
                pragmas.setdefault(governed[0], []).extend(node.pragmas)
    return {statement: label_for(own) for statement, own in pragmas.items()}


def label_for(pragmas: Iterable[Pragma]) -> str:
    """Of the pragmas on one statement, outer ones first."""
    labels = []
    region: list[str] = []
    inherited: list[str] = []
    for pragma in pragmas:
        if pragma.family != "omp":
            continue
        constructs, clauses = pragma.constructs, pragma.clauses
        if region and constructs and constructs[0] in _COMBINES_WITH.get(region[-1], ()):
            constructs, clauses = region + constructs, inherited + clauses
        if not LOOP_CONSTRUCTS.isdisjoint(constructs):
            labels.append(" ".join(["omp", *constructs, *sorted(clauses)]))
        region, inherited = constructs, clauses
    return "; ".join(labels)
