"""The references of an innermost loop that move by one element, and those that move by a row."""

from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.analysis.locality.boxes import LINE
from loopfeat.analysis.locality.wrapping import straight
from loopfeat.declaring import frozen_value
from loopfeat.ir import types
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import ZERO, Poly, Role

# The few rows that a shorter loop touches stay in the cache until the next pass.
_FEWEST_HOT_TRIPS = 16


@frozen_value
class Strides:
    """One access for each distinct address."""

    by_element: list[Access]
    by_row: list[Access]


def strides_of(frame: LoopFrame) -> Strides:
    """Empty unless the loop is the innermost of a nest."""
    found = Strides([], [])
    if frame.parent is None or any(child.calls == frame.calls for child in frame.children):
        return found
    trips = frame.trips.count.as_int if frame.trips.count else None
    is_hot = trips is None or trips >= _FEWEST_HOT_TRIPS
    distinct = {
        (access.address.base.name, access.address.offset, _row_of(access)): access
        for access in reversed(frame.accesses)
        if access.is_memory and access.loop is frame and access.place
        if not isinstance(access.place.type, types.PointerType)
    }
    for (_, offset, row), access in reversed(distinct.items()):
        step, row_step = _step(offset, frame), _step(row, frame)
        if step is None or row_step is None:
            continue
        if row_step == ZERO and access.width in (step, -step):
            found.by_element.append(access)
        elif is_hot and (row_step != ZERO or step.as_int is None or abs(step.as_int) >= LINE):
            found.by_row.append(access)
    return found


def _row_of(access: Access) -> Poly:
    """Where its pointer stands in the tables of pointers that it came from."""
    row, source = ZERO, access.address.base.source
    while source is not None:
        row, source = row + source.offset, source.base.source
    return row


def _step(offset: Poly, frame: LoopFrame) -> Poly | None:
    """None unless every iteration adds the same."""
    offset, counter = straight(offset), frame.counter
    if any(s.depth >= frame.depth and s.role is not Role.COUNTER for s in offset.symbols):
        return None
    step = fn.substitute(offset, {counter: counter.poly + 1}) - offset
    return step if step.depth < frame.depth else None
