"""Sending the calls of library functions to a sink's stand-ins."""

from collections.abc import Collection
from dataclasses import dataclass

from loopfeat.ir import nodes as ir
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.probes import Probes
from loopfeat.runtime.instrument.sites import Reference, Sites
from loopfeat.runtime.instrument.tokens import token_at


def library_name(call: ir.Call, defined: Collection[str]) -> str | None:
    """None unless it calls, by name, a function that has no probes."""
    function = call.function
    if function is None or function.name in defined:
        return None
    return function.name.removeprefix("__builtin_")


@dataclass
class CallProbes(Probes):
    """`f(...)` becomes `__loopfeat_f(site, ...)`, and its writes have the next site."""

    edits: Edits
    sites: Sites
    stand_ins: Collection[str]
    defined: Collection[str]

    def insert(self, node: ir.Node) -> None:
        if (
            isinstance(node, ir.Call)
            and (name := library_name(node, self.defined)) in self.stand_ins
        ):
            callee = node.callee.span
            opening = callee.last + 1
            while callee.source.tokens[opening].value != "(":
                opening += 1
            site = self.sites.add(Reference(node.span, False, True, node))
            self.sites.add(Reference(node.span, True, True, node))
            self.edits.replace(callee, f"__loopfeat_{name}")
            self.edits.wrap(token_at(callee, opening), "", f"{site},")
