"""Which iterations of a loop are reached, when its jumps out are under affine conditions."""

from loopfeat.analysis.access_info import LoopFrame
from loopfeat.analysis.library import SideEffect
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import ZERO, Cond, Symbol


def when_reached(loop: LoopFrame) -> dict[Cond, Cond]:
    """What may take the place of the unknown condition `loop.reached` in a guard.

    An iteration is reached if every earlier one ran to its end. Where that is not known in full,
    the unknown condition stays beside what is.
    """
    if loop.reached is None or not loop.trips.is_complete:
        return {}
    goes_on = fn.all_of(loop.end_guard[len(loop.body_guard) :]).conjuncts
    parts = [_in_all_earlier(condition, loop.counter) or loop.reached for condition in goes_on]
    # A callee that was not followed leaves no mark in the guard when it ends the program.
    if any(
        effect.side_effect in (SideEffect.EXIT, SideEffect.UNREADABLE)
        for effect in loop.effect_sites
    ):
        parts.append(loop.reached)
    return {loop.reached: fn.all_of(parts)}


def _in_all_earlier(condition: Cond, counter: Symbol) -> Cond | None:
    if any(s.depth >= counter.depth and s is not counter for s in condition.symbols):
        return None
    is_first = fn.less(counter.poly, 1)
    if counter not in condition.symbols:
        return fn.any_of([is_first, condition])
    powers = condition.poly.powers_of(counter)
    if powers is None or len(powers) != 2 or not (slope := powers[1].as_int):
        return None
    if condition.kind == "!=":
        root = -powers[0] / slope
        is_whole = root.denominator == 1
        return fn.negate(fn.within(root, 0, counter.poly)) if is_whole else None
    # A linear condition holds over a range if it does at both ends.
    ends = [fn.substitute_in(condition, {counter: end}) for end in (ZERO, counter.poly - 1)]
    return fn.any_of([is_first, fn.all_of(ends)])
