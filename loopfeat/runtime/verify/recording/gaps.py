"""What the probes cannot see, and what they need not."""

from collections.abc import Collection, Iterable

from loopfeat.analysis.library import declared_pure, library_function
from loopfeat.analysis.summaries.effects import is_exposed
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import outermost, repeated, walk, written_places
from loopfeat.runtime.instrument.calls import library_name
from loopfeat.runtime.instrument.places import is_homeless, is_volatile
from loopfeat.runtime.verify.recording import libc
from loopfeat.runtime.verify.sites import Aspect, Gaps

_UNSEEN = (Aspect.FOOTPRINT, Aspect.EVIDENCE)
_MEMORY = (*_UNSEEN, Aspect.DEPENDENCES)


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
        case ir.Temporary() if is_homeless(node):
            return (*_MEMORY, Aspect.LIVES), "has an unnamed object of unknown size"
        case ir.Call():
            return _gap_of_call(node, defined)
    return None


def _gap_of_call(call: ir.Call, defined: Collection[str]) -> tuple[Iterable[Aspect], str] | None:
    if call.function is None:
        return _UNSEEN, "calls through a pointer"
    if (name := library_name(call, defined)) is None:
        return None
    reason, entry = f"calls {call.function.name}", library_function(call.function)
    if name in libc.COMPARING:
        named = [node.span.text for node in walk(*call.arguments[-1:])]
        return None if any(text in defined for text in named) else (_UNSEEN, reason)
    if name in libc.STAND_INS:
        return None
    if name.endswith(("setjmp", "fork")):
        return Aspect, reason
    if name.endswith("longjmp"):
        return (Aspect.COUNTS, Aspect.EVIDENCE), reason
    targets = [getattr(argument.type, "target", None) for argument in call.arguments]
    if name in libc.ALLOCATORS:
        return (Aspect.LIVES, Aspect.EVIDENCE), reason
    # The real headers make each SIMD load and store an inline function or a builtin.
    is_intrinsic = call.function.is_system and name.startswith(("_mm", "vld", "vst"))
    computes = (
        entry.side_effect is None if entry else is_intrinsic or name.startswith(("ia32", "neon"))
    )
    if computes and any(targets) and name != "prefetch":
        return _MEMORY, reason
    if entry and (entry.reads or entry.written(call)):
        return _UNSEEN, reason
    if any(isinstance(target, types.FunctionType) for target in targets):
        return _UNSEEN, reason
    is_harmless = entry.is_pure if entry else declared_pure(call.function)
    return None if is_harmless else ((Aspect.EVIDENCE,), reason)


def quiet_variables(function: ir.Function) -> set[ir.Variable]:
    """Locals that can carry no dependence but that of a plain index, and so need no probes."""
    uses = [node for node in walk(function.body) if isinstance(node, ir.Named)]
    declared = {node.place for node in walk(function.body) if isinstance(node, ir.Declare)}
    writes = {p for loop in function.loops for n in repeated(loop) for p in written_places(n)}
    roots = {outermost(place) for place in writes - declared}
    changed = {root.variable for root in roots if isinstance(root, ir.Named)}
    explained: set[ir.Place] = set(declared)
    for loop in function.loops:
        explained |= uses_of_plain_index(loop)
    loud = {use.variable for use in uses if use.variable in changed and use not in explained}
    loud |= {use.variable for use in uses if is_volatile(use)}
    return {use.variable for use in uses if not is_exposed(use.variable)} - loud


def uses_of_plain_index(loop: ir.Loop) -> set[ir.Named]:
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
