"""Facts about a function's loop headers that can be read off its text."""

from loopfeat import limits
from loopfeat.analysis.summaries.effects import is_exposed
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.ir.types import size_of
from loopfeat.ir.walk import children, loaded_variable, repeated, walk, written_places

_UPDATES = (ir.Assign, ir.Update)
_SETTING = (*_UPDATES, ir.Declare, ir.Assembly, ir.Loop)
_READING = (ir.Load, ir.Update)
_BEARING = (*_READING, ir.Label, ir.Unreadable, ir.Case, ir.Assembly, ir.Loop)


def confined_indices(function: ir.Function) -> frozenset[ir.Variable]:
    """The locals that are only read inside a `for` that has just set them.

    What such a loop leaves in its index is never seen, so it need not be worked out.
    """
    started: set[ir.Variable] = set()
    seen_outside: set[ir.Variable] = set()
    # Each loop comes before its parts, and tells them which indices are running.
    inside: dict[ir.Node, frozenset[ir.Variable]] = {}
    for node in [node for node in walk(function.body) if isinstance(node, _BEARING)]:
        running = inside.get(node, frozenset())
        if isinstance(node, _READING):
            if isinstance(node.place, ir.Named) and node.place.variable not in running:
                seen_outside.add(node.place.variable)
        elif isinstance(node, ir.Case):
            seen_outside |= running
        elif isinstance(node, ir.Assembly):
            seen_outside |= {p.variable for p in walk(*node.outputs) if isinstance(p, ir.Named)}
        elif isinstance(node, ir.Loop):
            own = _set_by(node.initialiser)
            started |= own
            # A loop that changes the index of one around it hands its last value to that one.
            seen_outside |= running and running & _written_in(node)
            inside |= dict.fromkeys(repeated(node), running | own)
        else:
            return frozenset()
    return frozenset(variable for variable in started - seen_outside if not is_exposed(variable))


def _set_by(node: ir.Node | None) -> frozenset[ir.Variable]:
    if isinstance(node, (ir.Block, ir.Evaluate, ir.Comma)):
        return frozenset().union(*map(_set_by, children(node)))
    is_set = isinstance(node, (ir.Assign, ir.Declare)) and node.value is not None
    place = node.place if isinstance(node, (ir.Assign, ir.Declare)) and is_set else None
    return frozenset([place.variable] if isinstance(place, ir.Named) else [])


def updates_in(code: ir.Node | None) -> list[ir.Assign | ir.Update]:
    return [node for node in walk(code) if isinstance(node, _UPDATES)]


def _written_in(code: ir.Statement) -> set[ir.Variable]:
    return {node.place.variable for node in updates_in(code) if isinstance(node.place, ir.Named)}


def assigned_in_body(loop: ir.Loop) -> tuple[set[ir.Variable], set[ir.Variable]]:
    """All that the body assigns by name, and those that a nested `for` starts afresh."""
    assigned, indices = set(), set()
    for node in [node for node in walk(loop.body) if isinstance(node, _SETTING)]:
        assigned |= {p.variable for p in written_places(node) if isinstance(p, ir.Named)}
        if isinstance(node, ir.Loop):
            for part in walk(node.initialiser):
                if isinstance(part, ir.Assign) and isinstance(part.place, ir.Named):
                    indices.add(part.place.variable)
    return assigned, indices


def has_intricate_bounds(function: ir.Function) -> bool:
    """Each `?:` in a loop's bounds doubles the cases of every question about that loop."""
    headers = [part for loop in function.loops for part in (loop.initialiser, loop.test)]
    choices = sum(isinstance(node, ir.Conditional) for node in walk(*headers))
    return choices > limits.BOUND_CHOICES_PER_FUNCTION


def fixed_bounds(function: ir.Function) -> list[ir.Variable]:
    """The variables that are never assigned, and that a loop's test holds an index against."""
    assigned, found = _written_in(function.body), []
    for loop in function.loops:
        test = loop.test
        if isinstance(test, ir.Binary) and test.operator in ("<", "<=", ">", ">="):
            sides = {_whole_variable(side) for side in (test.left, test.right)}
            if not sides.isdisjoint(_written_in(loop)):
                found += [variable for variable in sides if variable and variable not in assigned]
    return found


def _whole_variable(value: ir.Expr) -> ir.Variable | None:
    """None if a conversion cuts it short."""
    while isinstance(value, ir.Convert):
        if (size_of(value.type) or 0) < (size_of(value.operand.type) or 0):
            return None
        value = value.operand
    return loaded_variable(value)


def redeclared(code: Span) -> set[str]:
    """The names that a `static`, an `extern`, a typedef or an enum in the code may have taken."""
    names: set[str] = set()
    is_declaring = False
    for token in code.tokens:
        is_declaring = token.value != ";" and (
            is_declaring or token.value in ("static", "extern", "typedef", "enum")
        )
        names.update([token.value] if is_declaring else [])
    return names
