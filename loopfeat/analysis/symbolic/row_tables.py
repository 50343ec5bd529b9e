"""Tables of pointers that a loop has filled with slices of one block.

    for (i = 0; i < n; i++) m[i] = block + i*w;   // afterwards m[r] is block + r*w, for 0 <= r < n

A later load gets that address only if every iteration made the store, nothing may have written the
table since, and its index is proven to be one of those filled.
"""

from collections.abc import Callable
from dataclasses import replace

from loopfeat.analysis.access_info import Access, Guard, LoopFrame
from loopfeat.analysis.addresses import Pointer, Subscript, in_elements
from loopfeat.analysis.pointers.graph import Targets
from loopfeat.analysis.summaries.effects import is_exposed
from loopfeat.analysis.symbolic.trip_count import runs
from loopfeat.declaring import frozen_value
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Poly


@frozen_value
class RowTable:
    """Iteration k stored `row` at `first + k*stride` bytes."""

    frame: LoopFrame
    first: Poly
    stride: Poly
    row: Pointer

    def row_at(self, offset: Poly, guard: Guard) -> Pointer | None:
        frame, index = self.frame, in_elements(offset - self.first, self.stride)
        if index is None or guard[: len(frame.outer_guard)] != frame.outer_guard:
            return None
        if not solver.proves(guard, fn.within(index, 0, runs(frame.trips, frame.outer_guard))):
            return None
        path = [
            step._replace(index=fn.substitute(step.index, {frame.counter: index}))
            if isinstance(step, Subscript)
            else step
            for step in self.row.path
        ]
        return replace(self.row, path=tuple(path), restricted_by=None)


def filled_table(
    store: Access, frame: LoopFrame, may_meet: Callable[[Targets, Targets], bool]
) -> RowTable | None:
    row, table = store.value, store.address
    if not isinstance(row, Pointer) or not store.is_write or store.scalar:
        return None
    is_whole = frame.trips.is_complete and not frame.may_be_cut_short and not frame.may_repeat
    if not is_whole or store.guard != frame.body_guard or store.loop is not frame:
        return None
    if max(row.base.depth, table.base.depth) >= frame.depth or not row.base.targets:
        return None
    powers = table.offset.powers_of(frame.counter) or []
    if len(powers) != 2 or powers[1] != store.width or not fn.is_exact(table.offset, frame.depth):
        return None
    if not all(_moves_by_counter(step, frame) for step in row.path if isinstance(step, Subscript)):
        return None
    if frame.effect_sites or any(inner.skips_callee for inner in frame.nest()):
        return None
    for other in frame.accesses:
        is_within_reach = other.scalar is None or is_exposed(other.scalar)
        is_rival = other.is_write and other is not store and is_within_reach
        if is_rival and may_meet(other.address.base.targets, table.base.targets):
            return None
    return RowTable(frame, powers[0], powers[1], row)


def _moves_by_counter(step: Subscript, frame: LoopFrame) -> bool:
    """`row_at` puts the counter into the index, and nothing else of the loop may be left."""
    is_steady = all(size.depth < frame.depth for size in (step.stride, step.extent) if size)
    return is_steady and all(
        symbol is frame.counter or symbol.depth < frame.depth for symbol in step.index.symbols
    )
