"""Probes in one loop and in what it may call. The rest of the program runs at its own speed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from loopfeat.analysis.summaries.effects import is_exposed, is_scalar
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.instrument.calls import CallProbes
from loopfeat.runtime.instrument.places import is_volatile
from loopfeat.runtime.instrument.probes import Probed, Probes
from loopfeat.runtime.program import ProgramUnderTest, Translation
from loopfeat.runtime.verify.recording import libc
from loopfeat.runtime.verify.recording.gaps import gaps_in, quiet_variables
from loopfeat.runtime.verify.recording.instrument import (
    FunctionProbes,
    Recording,
    own_functions,
    serialise,
)
from loopfeat.runtime.verify.recording.names import NameFinder
from loopfeat.runtime.verify.recording.uses import other_uses
from loopfeat.runtime.verify.sites import FunctionSite
from loopfeat.runtime.verify.syntax import declared_in


class FocusedRecording(Recording):
    """`nodes` are the one loop in each file that includes it."""

    def __init__(self, program: ProgramUnderTest, nodes: Collection[ir.Loop]) -> None:
        super().__init__(program, groups=())
        self.nodes = nodes
        functions = [f for each in program.translations for f in own_functions(each.unit)]
        self.callees = _reached(nodes, functions)
        self.holder: FunctionSite | None = None

    def plan(self, translation: Translation, edits: Edits) -> Iterator[Probed]:
        unit = translation.unit
        serialise(unit, edits)
        for function in own_functions(unit):
            loop = next((node for node in function.loops if node in self.nodes), None)
            is_called = function in self.callees
            if not (loop or is_called):
                continue
            gaps = gaps_in(walk(function.body), self.defined)
            site, finder = FunctionSite(function, unit, gaps, other_uses(function)), None
            if loop:
                facts = ProgramFacts([unit], strict_aliasing=False, is_whole=False)
                self.holder, finder = site, NameFinder(facts, function)
            own = FunctionProbes(self, site, edits, finder, _quiet(function, loop))
            calls = CallProbes(edits, self.sites, libc.STAND_INS, self.defined)
            yield function, [_Narrowed([own, own.references, calls], loop, is_called)]


@dataclass
class _Narrowed(Probes):
    """No other loop is told, nor the code around this one unless the loop may call it."""

    probes: Sequence[Probes]
    loop: ir.Loop | None
    is_called: bool

    def insert(self, node: ir.Node) -> None:
        if isinstance(node, ir.Loop) and node is not self.loop:
            return
        if self.is_called or (self.loop and self.loop.span.holds(node.span)):
            for each in self.probes:
                each.insert(node)


def _quiet(function: ir.Function, loop: ir.Loop | None) -> set[ir.Variable]:
    """The scalars of a callee, or of the body, are made anew for each iteration."""
    uses = [node for node in walk(function.body) if isinstance(node, ir.Named)]
    fresh = declared_in(loop) if loop else {use.variable for use in uses}
    fresh -= {use.variable for use in uses if is_volatile(use)}
    return quiet_variables(function) | {v for v in fresh if is_scalar(v) and not is_exposed(v)}


def _reached(loops: Collection[ir.Loop], functions: list[ir.Function]) -> set[ir.Function]:
    """By name. A call through a pointer, or of code that is handed one, may reach any."""
    by_name = defaultdict(list)
    for function in functions:
        by_name[function.name].append(function)
    found: set[ir.Function] = set()
    pending: list[ir.Node] = list(loops)
    while pending:
        root = pending.pop()
        if any(_may_call_any(node, by_name) for node in walk(root)):
            return set(functions)
        named = {f for token in root.span.tokens for f in by_name.get(token.value, ())} - found
        found |= named
        pending += [function.body for function in named]
    return found


def _may_call_any(node: ir.Node, defined: Collection[str]) -> bool:
    if not isinstance(node, ir.Call):
        return False
    if node.function and node.function.name in libc.COMPARING:
        return not any(part.span.text in defined for part in walk(*node.arguments[-1:]))
    return node.function is None
