"""The scalars' values at one point, and the conditions under which that point is reached.

    if (i < m) k = i; else k = m;   // k = min(i, m), under the guard from before the `if`

Where paths meet, values that differ become a choice or an unknown. A guard that grows too large
gets an unknown truth in its place, so its code is taken neither to run nor not to.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from loopfeat.analysis.access_info import Definition, Guard
from loopfeat.analysis.addresses import Value
from loopfeat.ir import nodes as ir
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import FALSE, TRUE, Cond, Role, Symbol

# Past these sizes a condition is replaced by an unknown one, as isl's work grows exponentially.
_MOST_CONDITIONS = 12
_MOST_COMPARISONS = 10


@dataclass(slots=True)
class State:
    values: dict[ir.Variable, Value] = field(default_factory=dict)
    definitions: dict[ir.Variable, Definition] = field(default_factory=dict)
    guard: Guard = ()
    # The variables that keep their values only because a pointer is assumed to lead elsewhere.
    spared: frozenset[ir.Variable] = frozenset()

    def copy(self) -> State:
        return State(dict(self.values), dict(self.definitions), self.guard, self.spared)


def unknown_truth(depth: int) -> Cond:
    return fn.at_least(Symbol(Role.TRUTH, depth).poly, 0)


def narrowed(guard: Guard, condition: Cond, settled: int, depth: int) -> Guard:
    """The first `settled` conditions belong to enclosing loops, and stay as they are."""
    if len(condition.polys) > _MOST_COMPARISONS:
        condition = unknown_truth(depth)
    if FALSE in guard[settled:]:
        return guard
    for part in condition.conjuncts:
        if part != FALSE and len(guard) - settled >= _MOST_CONDITIONS:
            return (*guard[:-1], unknown_truth(depth))
        guard = (*guard, part)
    return guard


def merged(
    states: Sequence[State],
    settled: int,
    depth: int,
    join: Callable[[ir.Variable, list[Value], Cond | None], Value],
) -> State:
    """The state where several paths meet. `join` is given the first path's condition, if known."""
    reached = [state for state in states if FALSE not in state.guard[settled:]]
    if len(reached) < 2:
        return reached[0] if reached else states[0]
    first = reached[0]
    shared = 0
    while all(len(s.guard) > shared and s.guard[shared] == first.guard[shared] for s in reached):
        shared += 1
    paths = list(dict.fromkeys(fn.all_of(state.guard[shared:]) for state in reached))
    is_fork = len(paths) == len(reached) == 2 and paths[0] == fn.negate(paths[1])
    either = TRUE if is_fork else fn.any_of(paths)
    result = State(guard=narrowed(first.guard[:shared], either, min(settled, shared), depth))
    condition = paths[0] if is_fork else None
    result.values = dict(first.values)
    result.spared = first.spared.union(*[state.spared for state in reached[1:]])
    differing: set[ir.Variable] = set()
    for state in reached[1:]:
        others = state.values
        for variable in result.values.keys() - others.keys():
            del result.values[variable]
        differing.update([v for v, value in result.values.items() if others[v] is not value])
    for variable in [variable for variable in result.values if variable in differing]:
        values = [state.values[variable] for state in reached]
        if values.count(values[0]) < len(values):
            result.values[variable] = join(variable, values, condition)
    changes = [first.definitions.items() ^ state.definitions.items() for state in reached[1:]]
    result.definitions = dict(first.definitions)
    for variable in {variable for change in changes for variable, _ in change}:
        found = dict.fromkeys([state.definitions.get(variable) for state in reached])
        result.definitions[variable] = Definition(None, [known for known in found if known])
    return result
