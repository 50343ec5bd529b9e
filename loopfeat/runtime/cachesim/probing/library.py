"""Sending calls on memory and strings to the stand-ins of `probes/cachesim/library.h`."""

from collections.abc import Collection
from dataclasses import dataclass

from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import is_string
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.calls import library_name
from loopfeat.runtime.instrument.probes import Probes
from loopfeat.runtime.instrument.tokens import token_at

STAND_INS = {
    "memcpy": "memmove",
    **{n: n for n in ("memmove", "memset", "memcmp", "strlen", "strcpy", "strcmp", "strncmp")},
}


@dataclass
class LibraryProbes(Probes):
    """Unlike `CallProbes` it passes no site, as the simulator goes by the calling instruction."""

    edits: Edits
    defined: Collection[str]

    def insert(self, node: ir.Node) -> None:
        if not isinstance(node, ir.Call) or not node.function or node.function.is_namesake:
            return
        stand_in = STAND_INS.get(library_name(node, self.defined) or "")
        # The compiler works out a call on literals alone.
        if stand_in and not all(map(is_string, node.arguments)):
            span = node.callee.span
            for token in span.tokens:
                if token.value == node.function.name:
                    self.edits.replace(token_at(span, token.index), f"__loopfeat_{stand_in}")
