"""One execution of one loop: what changes within it, and under which conditions things happen.

    for (i...) for (j...) if (j < i && w[j]) a[i][j] = 0;   // for j: `j < i` is exact, `w[j]` not

A symbol varies if its depth is the loop's or more. A term is exact if it is affine in the iteration
numbers and nothing else in it varies. Only exact terms may show that something must happen.
"""

from dataclasses import dataclass, field

from loopfeat.analysis.access_info import Access, Guard, LoopFrame
from loopfeat.declaring import cached_property
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import FALSE, Atom, Cond, Poly, Symbol


@dataclass(eq=False)
class LoopScope:
    frame: LoopFrame
    # What the range test has found for a subscript in an inner loop.
    greatest: dict[tuple[Poly, LoopFrame], Poly | None] = field(default_factory=dict, init=False)

    @cached_property
    def depth(self) -> int:
        return self.frame.depth

    @cached_property
    def outer_facts(self) -> Guard:
        """Nothing for a loop that cannot be reached, as everything would follow from that."""
        guard = self.frame.outer_guard
        if not guard or solver.may_hold(guard):
            return guard
        return ()

    def inner_guard(self, guard: Guard) -> Guard:
        return guard[len(self.frame.outer_guard) :]

    @cached_property
    def accesses(self) -> list[Access]:
        outer = len(self.frame.outer_guard)
        return [access for access in self.frame.accesses if FALSE not in access.guard[outer:]]

    @cached_property
    def first_loads(self) -> dict[Atom | None, Access]:
        """For each value that comes from memory, the first load that gives it."""
        return {
            load.value.as_atom: load
            for load in reversed(self.accesses)
            if load.is_memory and not load.is_write and isinstance(load.value, Poly)
        }

    def varies(self, symbol: Symbol) -> bool:
        return symbol.depth >= self.depth

    def is_exact(self, value: Poly | Cond, depth: int | None = None) -> bool:
        """Whether it is affine in the iteration numbers, and nothing else in it changes."""
        return fn.is_exact(value, depth or self.depth)

    def is_unconditional(self, access: Access) -> bool:
        """Whether the iterations that make the access are known exactly."""
        return all(map(self.is_exact, self.inner_guard(access.stated_guard)))
