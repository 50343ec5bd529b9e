"""The step of a floating-point index, read off the text, as a trial cannot tell what rounds.

    for (double x = 0; x < 8; x += 0.5)   // one update, by 0.5, on every path

Only this plain form gives a step. Any other index stays unknown, and its loop has no count.
"""

from loopfeat.ir import nodes as ir
from loopfeat.ir.types import FloatType
from loopfeat.ir.walk import (
    as_written,
    children,
    loaded_variable,
    repeated,
    walk,
    without_conversions,
    written_places,
)


def only_step(loop: ir.Loop, variable: ir.Variable) -> tuple[int, ir.Expr] | None:
    """The sign and the amount, if each iteration adds to the variable once and does no more."""
    writes = [
        node
        for node in repeated(loop)
        if any(isinstance(p, ir.Named) and p.variable is variable for p in written_places(node))
    ]
    is_straight = not any(isinstance(n, ir.Continue | ir.Goto | ir.Label) for n in walk(loop.body))
    always: list[ir.Node | None] = [loop.step, loop.body if is_straight else None]
    for node in always:
        always += children(node) if isinstance(node, ir.Block | ir.Evaluate | ir.Comma) else []
    if len(writes) != 1 or writes[0] not in always:
        return None
    sum_ = without_conversions(writes[0].value) if isinstance(writes[0], ir.Assign) else writes[0]
    if not isinstance(sum_, ir.Update | ir.Binary) or sum_.operator not in ("+", "-"):
        return None
    if isinstance(sum_, ir.Binary) and loaded_variable(as_written(sum_.left)) is not variable:
        return None
    if isinstance(sum_, ir.Update) and sum_ is not writes[0]:
        return None
    amount = sum_.operand if isinstance(sum_, ir.Update) else sum_.right
    is_plain = isinstance(amount.type, FloatType) and not any(
        isinstance(node, ir.Named) and node.variable in _assigned_in(loop) for node in walk(amount)
    )
    is_whole = not isinstance(writes[0], ir.Assign) or as_written(writes[0].value) is sum_
    return (1 if sum_.operator == "+" else -1, amount) if is_plain and is_whole else None


def _assigned_in(loop: ir.Loop) -> set[ir.Variable]:
    places = [place for node in repeated(loop) for place in written_places(node)]
    return {place.variable for place in places if isinstance(place, ir.Named)}
