"""Obstacles that are no dependence between two references: exits, calls, I/O and the test.

    for (i = 0; i < n; i++) if (a[i] < 0) break;   // a later iteration may not run at all

Every way out and every side effect that execution noted becomes an obstacle, as does a test that
gave no count. Nothing is weighed here, so nothing can be overlooked.
"""

from loopfeat import limits
from loopfeat.analysis.access_info import Access, EffectSite, LoopFrame
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.analysis.addresses import Origin
from loopfeat.analysis.dependence.reasons import Obstacle
from loopfeat.analysis.library import WITH_STATE, SideEffect
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import UnknownType
from loopfeat.polyhedra.terms import Role

SETS_ERRNO = "its library calls may set `errno`, which the program may read after the loop"
_ADD_HEADER = "give the missing header's folder with -I"
_SHOW_BODY = "show its body to the analysis with --whole-program"
_DECLARE_PURE = f"{_SHOW_BODY}, or if it writes no memory, declare it __attribute__((pure))"
_ALLOCATE_ONCE = "let each iteration free only what it allocates, and free the rest later"
_END_FIRST = "find where the loop ends first, and do its work in a second, counted loop"
_PRINT_LATER = "collect the results in an array, and do the I/O in another loop"
# The kind of each obstacle, whether it is proven, and its remedy.
_KINDS = {
    SideEffect.INPUT_OUTPUT: ("io", True, _PRINT_LATER),
    SideEffect.HIDDEN_STATE: ("library-state", True, "use a function that is given its state"),
    SideEffect.ENVIRONMENT: ("library-state", False, ""),
    SideEffect.ERRNO: ("library-state", False, ""),
    SideEffect.PERHAPS_VOLATILE: ("guess", False, _ADD_HEADER),
    SideEffect.UNORDERED: ("evaluation-order", False, "make the call a statement of its own"),
    SideEffect.ALLOCATION: ("allocation", False, _ALLOCATE_ONCE),
    SideEffect.EXIT: ("early-exit", True, "make the check in a loop of its own, before this one"),
    SideEffect.VOLATILE: ("volatile", True, ""),
    SideEffect.ASSEMBLY: ("assembly", False, ""),
    SideEffect.UNKNOWN_CALL: ("unknown-call", False, _SHOW_BODY),
    SideEffect.UNREADABLE: ("unreadable", False, f"{_ADD_HEADER}, or fix the syntax"),
    SideEffect.GOTO_CYCLE: ("goto", False, ""),
}
_CALLS = (*WITH_STATE, SideEffect.ALLOCATION, SideEffect.EXIT)


def control_obstacles(frame: LoopFrame) -> list[Obstacle]:
    obstacles = [
        Obstacle(
            "early-exit", f"`{at.tokens[0].value}` leaves the loop early", True, (at,), _END_FIRST
        )
        for at in [jump.span for jump in frame.exits]
    ]
    obstacles += [_of_effect(effect) for effect in frame.effect_sites]
    obstacles += [
        Obstacle("early-exit", "a loop inside it never ends", True, (inner.node.span,))
        for inner in frame.nest()[1:]
        if inner.trips.count is None
        and not inner.trips.unexplained
        and not inner.may_leave_early
        and _has_no_test(inner.node)
    ]
    if not frame.trips.is_complete and not (
        frame.exits and frame.trips.count is None and not frame.trips.unexplained
    ):
        obstacles.append(_of_test(frame))
    return obstacles


def errno_obstacles(frame: LoopFrame, facts: ProgramFacts) -> list[Obstacle]:
    if not (facts.effects.of_loop(frame.node).sets_errno and facts.may_read_errno_of_loop):
        return []
    return [Obstacle("library-state", SETS_ERRNO, False, (frame.node.span,))]


def register_obstacles(scope: LoopScope) -> list[Obstacle]:
    """A type from a missing header may be volatile, which shows where a cell is used again."""
    polled = [
        access
        for access in scope.accesses
        if access.place and isinstance(access.place.type, UnknownType)
        if access.address.depth < scope.depth and not _is_own_local(access)
    ]
    sites = [EffectSite(SideEffect.PERHAPS_VOLATILE, a.span, a.span.text, a.calls) for a in polled]
    return list(map(_of_effect, sites[:1]))


def _is_own_local(access: Access) -> bool:
    base, variable = access.address.base, access.address.base.variable
    return base.origin is Origin.VARIABLE and bool(variable and not variable.outlives_call)


def _has_no_test(loop: ir.Loop) -> bool:
    return loop.test is None or isinstance(loop.test, ir.Constant)


def _of_effect(effect: EffectSite) -> Obstacle:
    kind, is_proven, remedy = _KINDS[effect.side_effect]
    if effect.side_effect is SideEffect.UNKNOWN_CALL:
        message = f"`{effect.subject}()` is, or calls, code that is not visible"
        remedy = _DECLARE_PURE if effect.may_be_pure else remedy
    elif effect.why:
        message, remedy = effect.why, ""
    else:
        subject = f"{effect.subject}()" if effect.side_effect in _CALLS else effect.subject
        message = f"`{subject}` {effect.side_effect.value}"
    if effect.calls:
        message += f" (inside `{effect.calls[0].callee.span.text}()`)"
    spans = (effect.calls[0].span, effect.span) if effect.calls else (effect.span,)
    return Obstacle(kind, message, is_proven and effect.is_reached, spans, remedy)


def _of_test(frame: LoopFrame) -> Obstacle:
    test: ir.Node = frame.node.test or frame.node
    if frame.depth > limits.NEST_DEPTH:
        return Obstacle("depth", f"nested more than {limits.NEST_DEPTH} deep", False, (test.span,))
    symbols = [symbol for part in frame.trips.unexplained for symbol in part.symbols]
    if any(s.depth >= frame.depth and s.role in (Role.VALUE, Role.TRUTH) for s in symbols):
        message = "the number of iterations is not known when the loop starts"
        remedy = f"if its bound does not change, copy that to a local; else {_END_FIRST}"
    else:
        message = "the test gives no count of iterations; the index may wrap, or never reach it"
        remedy = "count with a signed index as wide as the bound, and test it with `<`"
    return Obstacle("trip-count", message, False, (test.span,), remedy)
