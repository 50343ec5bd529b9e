"""From events to what each execution of each loop did, in one pass."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from loopfeat.ir import nodes as ir
from loopfeat.runtime.events import Event, Kind
from loopfeat.runtime.verifying.shadow import Cell, Shadow
from loopfeat.runtime.verifying.sites import (
    FunctionSite,
    Gaps,
    LoopSite,
    Name,
    Reference,
    Site,
    ValueSite,
)

# More reads of one cell than this are thinned to one for each loop that they may cross.
_MOST_READS = 16


@dataclass(eq=False)
class Activation:
    """One call of a function."""

    site: FunctionSite
    values: dict[Name, int] = field(default_factory=dict)
    locals: dict[ir.Variable, Cell] = field(default_factory=dict)
    totals: Counter[LoopSite] = field(default_factory=Counter)
    is_finished: bool = False


@dataclass(eq=False)
class Execution:
    site: LoopSite
    call: Activation
    entered: int
    pass_began: int
    gaps: Gaps
    # Whether the analysis of the loop around it can see it.
    is_visible: bool
    iterations: int = 0
    pieces: Counter[int] = field(default_factory=Counter)
    # The start, the end and the site of each load and store.
    touched: set[tuple[int, int, int]] = field(default_factory=set)
    # The sites of the source and the sink of each dependence that it carried.
    carried: set[tuple[int, int]] = field(default_factory=set)
    ran: set[ir.Loop] = field(default_factory=set)
    # Whether a callee's loop in it had no iterations.
    has_idle_callee: bool = False
    # Whether objects of callees lived in it, which may have had the same addresses in turn.
    reuses_stack: bool = False
    is_finished: bool = False


class Observer(Protocol):
    def loop_ended(self, execution: Execution) -> None: ...

    def call_ended(self, call: Activation) -> None: ...


def replay(events: Iterable[Event], sites: Sequence[Site], observer: Observer) -> None:
    """Each thread is followed by itself."""
    threads: dict[int, _Thread] = {}
    for site, kind, number, value, width in events:
        thread = threads.get(number) or threads.setdefault(number, _Thread(sites, observer))
        if thread.calls or kind == Kind.CALL:
            thread.handlers[kind](site, value, width)
    for thread in threads.values():
        thread.unwind(0)


class _Thread:
    def __init__(self, sites: Sequence[Site], observer: Observer) -> None:
        # An event's kind tells the type of its site.
        self.sites: Sequence[Any] = sites
        self.observer = observer
        self.shadow = Shadow()
        self.calls: list[Activation] = []
        self.loops: list[Execution] = []
        # It ticks at the top of each pass, as nothing finer tells iterations apart.
        self.time = 0
        self.is_seen = True
        self.handlers: list[Callable[[int, int, int], None]] = [
            getattr(self, f"_on_{kind.name.lower()}") for kind in Kind
        ]

    def _on_nothing(self, site: int, value: int, width: int) -> None:
        pass

    def _cells(self, site: int, address: int, width: int) -> list[Cell]:
        reference: Reference = self.sites[site]
        if variable := reference.local:
            cells = self.calls[-1].locals
            return [cells.get(variable) or cells.setdefault(variable, Cell())]
        if reference.is_memory and self.is_seen:
            self.loops[-1].touched.add((address, address + width, site))
        return self.shadow.cells(address, width)

    def _carrier(self, time: int) -> Execution | None:
        """The open loop in an earlier pass of which that time lies."""
        for loop in reversed(self.loops):
            if time >= loop.entered:
                return loop if time < loop.pass_began else None
        return None

    def _on_read(self, site: int, address: int, width: int) -> None:
        if not self.loops:
            return
        began = self.loops[-1].pass_began
        for cell in self._cells(site, address, width):
            time, source = cell.write
            if 0 <= time < began and (loop := self._carrier(time)):
                loop.carried.add((source, site))
            reads = cell.reads
            if len(reads) > _MOST_READS + 2 * len(self.loops):
                reads[:] = {(self._region(read[0]), read[1]): read for read in reads}.values()
            if not reads or reads[-1] != (self.time, site):
                reads.append((self.time, site))

    def _region(self, time: int) -> int:
        """Times in one region are alike to every loop, from now on."""
        return sum([(time >= loop.entered) + (time >= loop.pass_began) for loop in self.loops])

    def _on_write(self, site: int, address: int, width: int) -> None:
        if not self.loops:
            return
        began = self.loops[-1].pass_began
        for cell in self._cells(site, address, width):
            for time, source in (cell.write, *cell.reads):
                if 0 <= time < began and (loop := self._carrier(time)):
                    loop.carried.add((source, site))
            cell.write, cell.reads = (self.time, site), []

    def _on_birth(self, site: int, address: int, width: int) -> None:
        self.shadow.forget(address, width)
        for loop in self.loops:
            loop.reuses_stack |= loop.call is not self.calls[-1]

    def _on_piece(self, site: int, value: int, width: int) -> None:
        if self.loops and self.loops[-1].call is self.calls[-1]:
            self.loops[-1].pieces[site] += 1

    def _on_value(self, site: int, value: int, width: int) -> None:
        told: ValueSite = self.sites[site]
        for meaning in told.meanings:
            if meaning.calls < len(self.calls):
                call = self.calls[-1 - meaning.calls]
                is_followed = not meaning.calls or any(loop.call is call for loop in self.loops)
                if call.site.function is meaning.function and is_followed:
                    call.values[meaning.name] = value if told.is_signed else value % (1 << 64)

    def _on_entry(self, site: int, value: int, width: int) -> None:
        self.time += 1
        loop, now = self.sites[site], self.time
        self.loops.append(Execution(loop, self.calls[-1], now, now, {**loop.gaps}, self.is_seen))
        self.is_seen = True

    def _innermost(self, site: int) -> Execution | None:
        """None where `longjmp` or `fork` has lost the loop's entry."""
        loop = self.loops[-1] if self.loops else None
        return loop if loop and loop.site is self.sites[site] else None

    def _on_pass(self, site: int, value: int, width: int) -> None:
        if loop := self._innermost(site):
            self.time = loop.pass_began = self.time + 1

    def _on_iteration(self, site: int, value: int, width: int) -> None:
        if loop := self._innermost(site):
            loop.iterations += 1

    def _on_exit(self, site: int, value: int, width: int) -> None:
        if loop := self._innermost(site):
            loop.is_finished = True
            self._end_loop()

    def _end_loop(self) -> None:
        loop = self.loops.pop()
        loop.call.totals[loop.site] += loop.iterations
        if loop.iterations:
            loop.ran.add(loop.site.node)
        self.observer.loop_ended(loop)
        self.is_seen = loop.is_visible
        if not self.loops:
            return
        outer = self.loops[-1]
        outer.gaps |= loop.gaps
        if loop.is_visible:
            outer.touched |= loop.touched
        outer.ran |= loop.ran
        is_callee = outer.call is not loop.call
        outer.has_idle_callee |= loop.has_idle_callee or (is_callee and not loop.iterations)
        if not is_callee:
            outer.pieces.update(loop.pieces)

    def _on_call(self, site: int, value: int, width: int) -> None:
        function: FunctionSite = self.sites[site]
        self.calls.append(Activation(function))
        if self.loops:
            self.loops[-1].gaps |= function.gaps
        self._look()

    def _look(self) -> None:
        """A loop's footprint stops at the first call that leaves its file."""
        self.is_seen = True
        for call in reversed(self.calls) if self.loops else ():
            if call is self.loops[-1].call:
                break
            self.is_seen &= call.site.unit is self.loops[-1].call.site.unit

    def _on_return(self, site: int, value: int, width: int) -> None:
        for depth in reversed(range(len(self.calls))):
            if self.calls[depth].site is self.sites[site]:
                self.calls[depth].is_finished = True
                self.unwind(depth)
                break
        self._look()

    def unwind(self, depth: int) -> None:
        while len(self.calls) > depth:
            while self.loops and self.loops[-1].call is self.calls[-1]:
                self._end_loop()
            self.observer.call_ended(self.calls.pop())
