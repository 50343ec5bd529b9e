"""The dependence graph of a loop and the loops in it.

    for (i...) { a[i] = b[i - 1]; b[i] = a[i]; }   // `b` is carried; `a` is within an iteration

Carried edges come from the verdicts, and any other edge is drawn if its references may meet. The
graph is only shown to people: no verdict rests on it.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.analysis.accesses.alias_sets import IndexedReference
from loopfeat.analysis.dependence.iterations import (
    Copy,
    Instance,
    Iterations,
    common_loops,
    same_cell,
)
from loopfeat.analysis.dependence.reasons import Dependence
from loopfeat.analysis.dependence.witness import distance
from loopfeat.analysis.program import LoopAnalysis
from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError


@frozen_value
class Edge:
    """`carrier` is None for a dependence within one iteration."""

    dependence: Dependence
    carrier: LoopFrame | None

    @property
    def carried_by(self) -> str | None:
        return self.carrier.node.id if self.carrier else None

    @property
    def distance(self) -> int | None:
        """This asks the solver, and a loop that calls much may have thousands of edges."""
        return distance(self.dependence, self.carrier) if self.carrier else 0


@frozen_value
class Graph:
    references: list[Access]
    edges: list[Edge]


def dependence_graph(loop: LoopAnalysis) -> Graph:
    """Indices, and scalars that are only read or are a callee's own, are left out."""
    frames = [frame for frame in loop.frame.nest() if not frame.calls]
    indices = {
        variable for frame in frames for variable in frame.tested.intersection(frame.inductions)
    }
    written = {access.scalar for access in loop.scope.accesses if access.is_write}

    def is_shown(access: Access) -> bool:
        variable = access.address.base.variable
        if access.scalar is None:
            return variable is None or not variable.is_hidden
        is_callees = bool(access.calls) and access.address.base.depth >= loop.frame.depth
        return access.scalar in written - indices and not is_callees and not access.scalar.is_hidden

    references = [access for access in loop.scope.accesses if is_shown(access)]
    shown = set(references)
    edges = [
        Edge(dependence, frame)
        for frame in frames
        for dependence in loop.program.analysis_of(loop.info, frame).verdict.dependences
        if dependence.source in shown and dependence.sink in shown
    ]
    iterations = Iterations(loop.scope)
    with suppress(OverBudgetError):
        for alias_set in loop.alias_sets:
            members = [member for member in alias_set.members if member.access in shown]
            edges += (Edge(found, None) for found in _within_iteration(members, iterations))
    return Graph(references, edges)


def _within_iteration(
    members: list[IndexedReference], iterations: Iterations
) -> Iterator[Dependence]:
    scope = iterations.scope
    if not any(member.access.is_write for member in members):
        return
    for first, second in combinations(members, 2):
        if first.access.is_write or second.access.is_write:
            shared = common_loops(first.access, second.access, scope.depth)
            source, sink = Instance(first), Instance(second, Copy(shared[-1].depth + 1, 1))
            conditions = (
                same_cell(source, sink) + iterations.reaches(source) + iterations.reaches(sink)
            )
            iterations.spend()
            if solver.may_hold(iterations.in_context(conditions)):
                is_affine = all(scope.is_exact(c) for m in (first, second) for c in m.coordinates)
                yield Dependence(
                    first.access, second.access, "" if is_affine else "a subscript is not affine"
                )
