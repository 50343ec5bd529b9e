"""How far each written load and store moves from one iteration of a loop to the next."""

import enum
from collections import Counter, defaultdict
from collections.abc import Iterator

from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.analysis.addresses import Base, Origin
from loopfeat.analysis.locality.wrapping import straight
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.ir.walk import goes_through_memory, repeated
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import ZERO, Derived, Poly, Role, Symbol


class Stride(enum.IntEnum):
    ZERO = enum.auto()
    UNIT = enum.auto()
    CONSTANT = enum.auto()
    IRREGULAR = enum.auto()


def strides_by_access(frame: LoopFrame) -> dict[Access, Stride]:
    """Of the loads and stores that are written in the loop."""
    mover = _Mover(frame)
    return {a: mover.stride_of(a) for a in frame.accesses if a.is_memory and a.calls == frame.calls}


def count_strides(frame: LoopFrame) -> Counter[tuple[Stride, bool]]:
    """By stride, and whether they are stores."""
    found: dict[Span, list[Stride]] = defaultdict(list)
    for access, stride in strides_by_access(frame).items():
        found[access.span].append(stride)
    return Counter(
        (max(found[place.span], default=Stride.IRREGULAR), is_store)
        for place, is_store in _references(frame.node)
    )


def _references(loop: ir.Loop) -> Iterator[tuple[ir.Place, bool]]:
    """Each load and store as `no_loads` and `no_stores` count them."""
    for node in repeated(loop):
        if isinstance(node, (ir.Load, ir.Assign, ir.Update)) and goes_through_memory(node.place):
            if not isinstance(node, ir.Assign):
                yield node.place, False
            if not isinstance(node, ir.Load):
                yield node.place, True


class _Mover:
    def __init__(self, frame: LoopFrame) -> None:
        self.frame = frame
        self._held: dict[LoopFrame, dict[Symbol, Poly]] = {frame: {}}

    def stride_of(self, access: Access) -> Stride:
        address = access.address
        step = self._step(address.offset, access.loop)
        if step is None or not self._stands_still(address.base, access.loop):
            return Stride.IRREGULAR
        if step == ZERO:
            return Stride.ZERO
        return Stride.UNIT if access.width in (step, -step) else Stride.CONSTANT

    def _stands_still(self, base: Base, loop: LoopFrame) -> bool:
        """A pointer that each iteration loads from the same unchanged cell is the same pointer."""
        if base.depth < self.frame.depth or base.origin is Origin.VARIABLE:
            return True
        source, version = base.source, base.version
        return (
            source is not None
            and version is not None
            and version.depth < self.frame.depth
            and self._step(source.offset, loop) == ZERO
            and self._stands_still(source.base, loop)
        )

    def _step(self, value: Poly, loop: LoopFrame) -> Poly | None:
        """What one iteration adds to a value that `loop` computes; None if that varies."""
        return self._rate(fn.substitute(straight(value), self._inner_counters(loop)))

    def _rate(self, value: Poly) -> Poly | None:
        counter, depth = self.frame.counter, self.frame.depth
        for symbol in value.symbols:
            is_inner_index = symbol.role is Role.GEOMETRIC and symbol.depth > depth
            if symbol.depth >= depth and symbol.role is not Role.COUNTER and not is_inner_index:
                return None
        step = fn.substitute(value, {counter: counter.poly + 1}) - value
        return step if step.depth < depth else None

    def _inner_counters(self, loop: LoopFrame) -> dict[Symbol, Poly]:
        """The inner loops' iteration numbers, in terms that stand still while this loop moves.

        An index j = start + step*k stands still if k = (j - start) / step for a fixed j.
        """
        if loop not in self._held:
            assert loop.parent is not None
            outer = self._held[loop] = self._inner_counters(loop.parent)
            if loop.index and loop.trips.bounds and (step := loop.index.step.as_int):
                # The index was simplified in this way before the subscripts were computed.
                start = solver.simplified(loop.index.start, loop.body_guard)
                start = fn.substitute(straight(start), outer)
                if start.depth >= self.frame.depth and self._is_known(start):
                    slide = self.frame.counter.poly * self._slide(loop, start, step)
                    held = (loop.counter.primed.poly + slide - start) / step
                    self._held[loop] = {**outer, loop.counter: held}
        return self._held[loop]

    def _is_known(self, value: Poly) -> bool:
        return all(s.depth < self.frame.depth or s.role is not Role.VALUE for s in value.symbols)

    def _slide(self, loop: LoopFrame, start: Poly, step: int) -> Poly:
        """How far a window moves whose two ends keep pace, as a tile's do; 0 for any other range.

        Each bound is (end - first) / step - k >= 0, for one of the ends and one of the starts.
        """
        assert loop.parent is not None
        gains = set()
        for bound in loop.trips.bounds:
            if scale := bound.poly.terms.get((loop.counter,)):
                gains.add(self._step(bound.poly * step / -scale, loop.parent))
        rates = [rate for first in _candidates(start) if (rate := self._rate(first)) is not None]
        paced = [r for r in rates if r != ZERO and all(r - other in gains for other in rates)]
        return paced[0] if paced else ZERO


def _candidates(value: Poly) -> list[Poly]:
    """The values that the least or the greatest of several is chosen from."""
    for atom in value.atoms:
        if isinstance(atom, Derived) and atom.kind in ("min", "max"):
            choices = [value.with_atoms({atom: operand}) for operand in atom.operands]
            return [candidate for choice in choices for candidate in _candidates(choice)]
    return [value]
