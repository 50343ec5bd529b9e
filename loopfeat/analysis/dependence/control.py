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
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import UnknownType
from loopfeat.polyhedra.terms import Role

SETS_ERRNO = "its library calls may set `errno`, which the program may read after the loop"
_KINDS = {
    SideEffect.INPUT_OUTPUT: (
        "io",
        True,
        "collect the results in an array, and do the I/O in another loop",
    ),
    SideEffect.HIDDEN_STATE: ("library-state", True, ""),
    SideEffect.ENVIRONMENT: ("library-state", False, ""),
    SideEffect.ERRNO: ("library-state", False, ""),
    SideEffect.PERHAPS_VOLATILE: ("guess", False, "give the missing header's folder with -I"),
    SideEffect.UNORDERED: ("evaluation-order", False, "make the call a statement of its own"),
    SideEffect.ALLOCATION: (
        "allocation",
        False,
        "allocate before the loop, or use an array declared inside it",
    ),
    SideEffect.EXIT: ("early-exit", True, "for an assert, analyse with -DNDEBUG"),
    SideEffect.VOLATILE: ("volatile", True, ""),
    SideEffect.ASSEMBLY: ("assembly", False, ""),
    SideEffect.UNKNOWN_CALL: (
        "unknown-call",
        False,
        "declare it __attribute__((pure)) or ((const)), or show its body with --whole-program",
    ),
    SideEffect.UNREADABLE: (
        "unreadable",
        False,
        "give the missing header's folder with -I, or fix the syntax",
    ),
    SideEffect.GOTO_CYCLE: ("goto", False, ""),
}
_CALLS = (
    SideEffect.INPUT_OUTPUT,
    SideEffect.HIDDEN_STATE,
    SideEffect.ENVIRONMENT,
    SideEffect.ALLOCATION,
    SideEffect.EXIT,
)


def control_obstacles(frame: LoopFrame) -> list[Obstacle]:
    obstacles = [
        Obstacle(
            "early-exit", f"`{jump.span.tokens[0].value}` leaves the loop early", True, (jump.span,)
        )
        for jump in frame.exits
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
    return [
        _of_effect(
            EffectSite(SideEffect.PERHAPS_VOLATILE, access.span, access.span.text, access.calls)
        )
        for access in polled[:1]
    ]


def _is_own_local(access: Access) -> bool:
    base = access.address.base
    return base.origin is Origin.VARIABLE and bool(
        base.variable and not base.variable.outlives_call
    )


def _has_no_test(loop: ir.Loop) -> bool:
    return loop.test is None or isinstance(loop.test, ir.Constant)


def _of_effect(effect: EffectSite) -> Obstacle:
    kind, is_proven, remedy = _KINDS[effect.side_effect]
    if effect.side_effect is SideEffect.UNKNOWN_CALL:
        message = f"`{effect.subject}()` is, or calls, code that is not visible"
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
    else:
        message = "the test gives no count of iterations; the index may wrap, or never reach it"
    return Obstacle("trip-count", message, False, (test.span,))
