"""What the probes cannot see, and what they need not."""

from collections.abc import Collection, Iterable

from loopfeat.analysis.effects import declared_pure, is_exposed
from loopfeat.analysis.library import library_function, library_name
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import goes_through_memory, outermost, repeated, walk, written_places
from loopfeat.runtime.events import STAND_INS
from loopfeat.runtime.verifying.sites import Aspect, Gaps

_MEMORY = (Aspect.FOOTPRINT, Aspect.DEPENDENCES, Aspect.EVIDENCE)


def gaps_in(nodes: Iterable[ir.Node], defined: Collection[str]) -> Gaps:
    """`defined` holds the names of the functions that have probes."""
    gaps: Gaps = {}
    for node in nodes:
        if found := _gap_at(node, defined):
            gaps = dict.fromkeys(found[0], f"line {node.span.line} {found[1]}") | gaps
    return gaps


def _gap_at(node: ir.Node, defined: Collection[str]) -> tuple[Iterable[Aspect], str] | None:
    match node:
        case ir.Unreadable():
            return Aspect, "could not be parsed"
        case ir.Assembly():
            return Aspect, "is assembly, or has a cleanup handler"
        case ir.Load() | ir.AddressOf() | ir.Assign() | ir.Update() if is_unnamed(node.place):
            if not isinstance(node, ir.Load) or goes_through_memory(node.place):
                return _MEMORY, "reaches into an unnamed object"
        case ir.Call():
            return _gap_of_call(node, defined)
    return None


def _gap_of_call(call: ir.Call, defined: Collection[str]) -> tuple[Iterable[Aspect], str] | None:
    function = call.function
    if function is None:
        return (Aspect.FOOTPRINT, Aspect.EVIDENCE), "calls through a pointer"
    if function.name in defined or library_name(call) in STAND_INS:
        return None
    reason, entry = f"calls {function.name}", library_function(function)
    if function.name.endswith(("setjmp", "longjmp", "fork")):
        return Aspect, reason
    if entry and (entry.reads or entry.written(call)):
        return (_MEMORY if entry.outcome is None else (Aspect.FOOTPRINT, Aspect.EVIDENCE)), reason
    if any(isinstance(getattr(a.type, "target", None), types.FunctionType) for a in call.arguments):
        return (Aspect.FOOTPRINT, Aspect.EVIDENCE), reason
    is_harmless = entry.is_pure if entry else declared_pure(function)
    return None if is_harmless else ((Aspect.EVIDENCE,), reason)


def is_unnamed(place: ir.Place) -> bool:
    """Whether it lies in a compound literal, or in a struct that a call returned."""
    whole = outermost(place)
    return isinstance(whole, ir.Temporary) and whole.value is not None


def quiet_variables(function: ir.Function) -> set[ir.Variable]:
    """Locals that can carry no dependence but that of a plain index, and so need no probes."""
    uses = [node for node in walk(function.body) if isinstance(node, ir.Named)]
    declared = {node.place for node in walk(function.body) if isinstance(node, ir.Declare)}
    writes = {p for loop in function.loops for n in repeated(loop) for p in written_places(n)}
    roots = {outermost(place) for place in writes - declared}
    changed = {root.variable for root in roots if isinstance(root, ir.Named)}
    explained: set[ir.Place] = set(declared)
    for loop in function.loops:
        explained |= _uses_of_plain_index(loop)
    loud = {use.variable for use in uses if use.variable in changed and use not in explained}
    return {use.variable for use in uses if not is_exposed(use.variable)} - loud


def _uses_of_plain_index(loop: ir.Loop) -> set[ir.Named]:
    """In `for (i = a; ...; i += 2)`, if nothing else writes `i`."""
    step, start = loop.step, loop.initialiser
    if not (isinstance(step, ir.Update) and isinstance(step.place, ir.Named)):
        return set()
    if step.operator not in "+-" or not isinstance(step.operand, ir.Constant):
        return set()
    index = step.place.variable
    first: ir.Node | None = start.expression if isinstance(start, ir.Evaluate) else start
    if isinstance(first, ir.Block) and first.statements:
        first = first.statements[0]
    uses = [n for n in walk(loop) if isinstance(n, ir.Named) and n.variable is index]
    writes = {place for node in walk(loop) for place in written_places(node)}.intersection(uses)
    is_set = isinstance(first, ir.Assign | ir.Declare) and writes == {first.place, step.place}
    is_plain = is_set and len(set(walk(start)).intersection(uses)) == 1
    return set(uses) if is_plain and isinstance(index.type, types.IntType) else set()
