"""The jumps of a function, and the statements that they enter or leave by a label."""

from typing import NamedTuple

from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.ir.walk import walk


class Jump(NamedTuple):
    """Between two tokens. A computed `goto` or an `asm goto` runs no cleanup."""

    source: int
    target: int
    runs_cleanup: bool = True


def _holds(span: Span, token: int) -> bool:
    return span.first <= token <= span.last


class Jumps:
    def __init__(self, function: ir.Function) -> None:
        self._body = function.body
        nodes = list(walk(function.body))
        taken = [n.span.first for n in nodes if isinstance(n, ir.Label) and n.target.address_taken]
        self._jumps: list[Jump] = []
        for node in nodes:
            start = node.span.first
            if isinstance(node, ir.Switch):
                self._jumps += [Jump(start, case.span.first) for case in node.cases]
            elif isinstance(node, ir.Goto) and isinstance(node.target, ir.Expr):
                self._jumps += [Jump(start, label, runs_cleanup=False) for label in taken]
            elif isinstance(node, ir.Goto) and isinstance(node.target, ir.JumpTarget):
                is_plain = node.span.source.tokens[start].value == "goto"
                self._jumps.append(Jump(start, node.target.position or start, is_plain))

    def ways_in(self, span: Span) -> set[int]:
        """The labels inside that are jumped to from outside."""
        return {j.target for j in self._jumps if _holds(span, j.target) > _holds(span, j.source)}

    def ways_out(self, span: Span) -> set[int]:
        return {j.target for j in self._jumps if _holds(span, j.source) > _holds(span, j.target)}

    def is_closed(self, span: Span) -> bool:
        """Whether a variable declared around it is always initialised and cleaned up."""
        return not self.ways_in(span) and all(
            jump.runs_cleanup or _holds(span, jump.target)
            for jump in self._jumps
            if _holds(span, jump.source)
        )

    def closed_around(self, loop: ir.Loop) -> ir.Statement:
        """The smallest such statement, which lies within any OpenMP region that the loop is in."""
        around = [
            node
            for node in walk(self._body)
            if isinstance(node, ir.Switch | ir.Block)
            and node.span.holds(loop.span)
            and node.span.source.tokens[node.span.first].value in ("switch", "{")
            and node.span.source.tokens[node.span.first - 1].value != "("
        ]
        return next((node for node in reversed(around) if self.is_closed(node.span)), self._body)
