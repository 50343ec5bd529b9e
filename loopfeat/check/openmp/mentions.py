"""How the text of a statement uses a variable."""

from functools import lru_cache

from loopfeat.declaring import frozen_value
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import children, walk


@frozen_value
class Mention:
    """`x += 1` and `x = x + 1` only read: neither gives `x` its first value."""

    place: ir.Named
    is_read: bool
    # The assignment that it is the target of.
    change: ir.Assign | ir.Update | None = None


@lru_cache(maxsize=2)
def parents_in(function: ir.Function) -> dict[ir.Node, ir.Node]:
    return {child: node for node in walk(function.body) for child in children(node)}


def declared_in(statement: ir.Statement) -> set[ir.Variable]:
    return {node.place.variable for node in walk(statement) if isinstance(node, ir.Declare)}


def mentions(name: str, statement: ir.Statement, function: ir.Function) -> list[Mention]:
    """Of the variable that a clause on the statement would mean, in the order of the text."""
    own = declared_in(statement)
    named = [n for n in walk(statement) if isinstance(n, ir.Named) and n.variable.name == name]
    return _classified([place for place in named if place.variable not in own], function)


def next_mention(
    variable: ir.Variable, after: ir.Statement, function: ir.Function
) -> Mention | None:
    named = [n for n in walk(function.body) if isinstance(n, ir.Named) and n.variable is variable]
    later = [place for place in named if place.span.first > after.span.last]
    return next(iter(_classified(later, function)), None)


def _classified(places: list[ir.Named], function: ir.Function) -> list[Mention]:
    parents, found = parents_in(function), []
    for place in sorted(places, key=lambda place: place.span.first):
        whole: ir.Node = place
        while isinstance(user := parents[whole], ir.Element | ir.Member):
            whole = user
        outer = parents.get(user)
        if isinstance(user, ir.Assign):
            loaded = [n.place for n in walk(user.value) if isinstance(n, ir.Load)]
            is_read = any(isinstance(p, ir.Named) and p.variable is place.variable for p in loaded)
            found.append(Mention(place, is_read and whole is place, user))
        elif isinstance(user, ir.Update):
            found.append(Mention(place, True, user))
        elif isinstance(outer, ir.Call) or getattr(outer, "type", None) != types.VOID:
            found.append(Mention(place, isinstance(user, ir.Load)))
    return found


def is_always_reached(node: ir.Node, statement: ir.Statement, function: ir.Function) -> bool:
    """Whether it runs whenever the statement does, given that the loops between them run."""
    parents = parents_in(function)
    jumps = (ir.Goto, ir.Continue, ir.Break)
    if any(isinstance(n, jumps) and n.span.first < node.span.first for n in walk(statement)):
        return False
    while node is not statement:
        parent = parents[node]
        is_choice = isinstance(parent, ir.If | ir.Conditional | ir.Logical | ir.Switch)
        if is_choice and node is not children(parent)[0]:
            return False
        if isinstance(parent, ir.Loop) and node is parent.step:
            return False
        node = parent
    return True
