"""Finding a program's sites and loops from the IR, or from what the analysis says."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from loopfeat.analysis.access_info import Access
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import repeated
from loopfeat.runtime.instrument.sites import Reference, Sites, Spelling, spelling
from loopfeat.runtime.verify.conditions.promises import Promise
from loopfeat.runtime.verify.sharings import Sharings
from loopfeat.runtime.verify.sites import FunctionSite


class Catalogue:
    def __init__(
        self,
        sites: Sites,
        loops: Mapping[ir.Loop, LoopFeatures],
        promises: Mapping[ir.Loop, Promise],
    ) -> None:
        """`loops` are keyed by the nodes of the text that is built."""
        self.sites, self.promises = sites, promises
        self.sharings = {node: Sharings(loop) for node, loop in loops.items()}
        functions = [site for site in sites if isinstance(site, FunctionSite)]
        self.other_uses = {node: use for f in functions for node, use in f.other_uses.items()}

    @cached_property
    def _by_node(self) -> dict[ir.Node, list[int]]:
        found: dict[ir.Node, list[int]] = defaultdict(list)
        for number, site in enumerate(self.sites):
            if isinstance(site, Reference) and site.node:
                found[site.node].append(number)
        return found

    @cached_property
    def _by_spelling(self) -> dict[tuple[Spelling, bool], set[int]]:
        found = defaultdict(set)
        for numbers in self._by_node.values():
            for number in numbers:
                found[self.sites[number].spelling, self.sites[number].is_write].add(number)
        return found

    def spelled_as(self, access: Access) -> set[int]:
        return self._by_spelling.get((spelling(access.span), access.is_write), set())

    def reads_spelled(self, spelled: Spelling) -> set[int]:
        return self._by_spelling.get((spelled, False), set())

    def written_in(self, loop: ir.Loop) -> list[int]:
        """The loads and stores that `no_loads` and `no_stores` count as written."""
        nodes = [node for node in repeated(loop) if not isinstance(node, ir.Call)]
        numbers = [number for node in nodes for number in self._by_node.get(node, ())]
        return [number for number in dict.fromkeys(numbers) if self.sites[number].is_memory]
