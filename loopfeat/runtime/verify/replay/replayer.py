"""From events to what each execution of each loop did, in one pass."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from loopfeat.ir import nodes as ir
from loopfeat.runtime.instrument.sites import Reference, Sites
from loopfeat.runtime.verify.events import Kind
from loopfeat.runtime.verify.replay.executions import (
    OUTSIDE,
    Activation,
    Course,
    Execution,
    Pair,
    Pass,
    Trace,
)
from loopfeat.runtime.verify.replay.objects import Objects
from loopfeat.runtime.verify.replay.shadow import Shadow, Touch
from loopfeat.runtime.verify.sites import Aspect, EffectSite, FunctionSite, LoopSite, ValueSite

# More reads of one cell than this are thinned to the latest for each loop that they may cross.
_MOST_READS = 256


class Observer(Protocol):
    def loop_ended(self, execution: Execution, shadow: Shadow) -> None: ...

    def call_ended(self, site: LoopSite, call: Activation) -> None: ...


class Replay:
    """Each thread is followed by itself. It starts in `within`, if the log leaves that call out."""

    def __init__(
        self,
        sites: Sites,
        observers: Mapping[ir.Loop, Observer],
        within: FunctionSite | None = None,
    ) -> None:
        self.sites, self.observers, self.within = sites, observers, within
        self._threads: dict[int, _Thread] = {}

    def follow(self, events: Iterable[tuple[int, ...]]) -> None:
        threads = self._threads
        for site, kind, number, value, width in events:
            thread = threads.get(number) or self._start(number)
            if thread.calls or kind == Kind.CALL:
                thread.handlers[kind](site, value, width)

    def _start(self, number: int) -> "_Thread":
        thread = self._threads[number] = _Thread(self.sites, self.observers)
        if self.within:
            thread.calls.append(Activation(self.within, 0, 0))
        return thread

    @property
    def running(self) -> list[Execution]:
        return [execution for thread in self._threads.values() for execution in thread.loops]

    def finish(self) -> None:
        for thread in self._threads.values():
            thread.unwind(0)


class _Thread:
    def __init__(self, sites: Sites, observers: Mapping[ir.Loop, Observer]) -> None:
        self.sites, self.observers = sites, observers
        self.shadow, self.trace, self.objects = Shadow(), Trace(), Objects()
        self.calls: list[Activation] = []
        self.loops: list[Execution] = []
        self.now = OUTSIDE
        self.handlers: list[Callable[[int, int, int], None]] = [
            getattr(self, f"_on_{kind.name.lower()}") for kind in Kind
        ]

    def _on_nothing(self, site: int, value: int, width: int) -> None:
        pass

    def _record(self, site: int, address: int, width: int) -> None:
        trace = self.trace
        trace.sites.append(site)
        trace.addresses.append(address)
        trace.widths.append(width)
        trace.passes.append(self.now)
        if self.sites[site].is_volatile:
            self._order(f"the volatile access {self.sites[site]}")

    def _order(self, reason: str) -> None:
        if self.loops and not self.loops[-1].ordered_by:
            self.loops[-1].ordered_by = reason

    def _meet(self, earlier: Touch, sink: int) -> None:
        source = earlier[0].carrier()
        course = source.loop
        if source is not course.now:
            carried, pair = self.loops[course.depth].carried, (earlier[1], sink)
            distance = course.now.number - source.number
            if distance <= carried.get(pair, distance):
                if pair not in carried:
                    self.loops[course.depth].first_met[pair] = source, course.now
                carried[pair] = distance
            if course.site.inner:
                self._compare_indices(course, earlier[0], pair)

    def _compare_indices(self, course: Course, source: Pass, pair: Pair) -> None:
        """Note the loops of the band in whose index the sink comes before the source."""
        outer = course.site
        for one, other in zip(source.within(course), self.now.within(course), strict=False):
            inner = one.loop.site
            if inner.node is not outer.inner or other.loop.site is not inner:
                return
            if (other.index - one.index) * one.loop.step < 0:
                self.loops[course.depth].backwards[course.site.node, inner.node, pair] = None
            outer = inner

    def _on_read(self, site: int, address: int, width: int) -> None:
        now = self.now
        touch, met = (now, site), None
        if now is not OUTSIDE:
            self._record(site, address, width)
        for cell in self.shadow.cells(address, width):
            if cell.losses and Aspect.LIVES not in self.calls[-1].site.gaps:
                for loss in cell.losses:
                    if loss.epoch == self.shadow.epoch:
                        loss.report(site)
                cell.losses = ()
            if now is OUTSIDE:
                continue
            write, reads = cell.write, cell.reads
            if write is not met and write[0] is not now and write[0] is not OUTSIDE:
                self._meet(met := write, site)
            if not reads or reads[-1] != touch:
                reads.append(touch)
                if not len(reads) % _MOST_READS:
                    reads[:] = {_region(read): read for read in reads}.values()

    def _on_write(self, site: int, address: int, width: int) -> None:
        now = self.now
        touch = (now, site)
        met: list[Touch] = []
        if now is not OUTSIDE:
            self._record(site, address, width)
        if self.sites[site].is_local:
            self.calls[-1].objects[address] = width
        for cell in self.shadow.cells(address, width):
            if now is not OUTSIDE and (earlier := [cell.write, *cell.reads]) != met:
                met = earlier
                for other in earlier:
                    if other[0] is not now and other[0] is not OUTSIDE:
                        self._meet(other, site)
            cell.write, cell.reads, cell.losses = touch, [], ()

    def _on_lifetime_start(self, site: int, address: int, width: int) -> None:
        reference: Reference = self.sites[site]
        self.shadow.forget(address, width)
        call, is_allocation = self.calls[-1], reference.node is not None
        if not is_allocation:
            call.objects[address] = width
        if not reference.is_local:
            self.objects.add(address, width)
            if self.loops:
                self.loops[-1].made.add((address, address + width))
            for loop in self.loops:
                loop.reuses_memory |= is_allocation or loop.call is not call

    def _on_effect(self, site: int, value: int, width: int) -> None:
        effect: EffectSite = self.sites[site]
        self.shadow.epoch += effect.may_write
        if effect.ordered_by:
            self._order(effect.ordered_by)
        for loop in self.loops:
            loop.has_quit |= effect.never_returns
            if effect.premise:
                loop.checks[effect.premise] = loop.course.now.number

    def _on_loaded(self, site: int, value: int, width: int) -> None:
        if self.loops:
            self.trace.values[len(self.trace.passes) - 1] = value

    def _on_free(self, site: int, address: int, width: int) -> None:
        """A block must outlast its uses, so no other iteration may have made one."""
        for cell in self.shadow.known(address, self.objects.width_at(address)):
            for when, user in (cell.write, *cell.reads):
                earlier = when.carrier()
                if earlier is not earlier.loop.now:
                    loop = self.loops[earlier.loop.depth]
                    loop.freed_early = loop.freed_early or (
                        f"{self.sites[site]} ending what {self.sites[user]} used "
                        "in an earlier iteration"
                    )

    def _on_region(self, site: int, value: int, width: int) -> None:
        if self.loops and self.loops[-1].call is self.calls[-1]:
            self.loops[-1].regions[site] += 1

    def _on_value(self, site: int, value: int, width: int) -> None:
        told: ValueSite = self.sites[site]
        for meaning in told.meanings:
            if meaning.calls < len(self.calls):
                call = self.calls[-1 - meaning.calls]
                is_followed = not meaning.calls or any(loop.call is call for loop in self.loops)
                if call.site.function is meaning.function and is_followed:
                    call.values[meaning.name] = value if told.is_signed else value % (1 << 64)

    def _on_origin(self, site: int, value: int, width: int) -> None:
        self.calls[-1].origins[self.sites[site]] = value

    def _on_top(self, site: int, value: int, width: int) -> None:
        if self.loops:
            self.loops[-1].tops.setdefault(self.sites[site], []).append(value)

    def _on_entry(self, site: int, value: int, width: int) -> None:
        loop: LoopSite = self.sites[site]
        self._leave_all_but(lambda outer: outer is not loop and _encloses(outer, loop))
        course = Course(len(self.loops))
        course.site, course.outer = loop, self.now
        self.now = course.now = Pass(course, 0, value)
        marks = [len(self.trace.passes)]
        self.loops.append(
            Execution(loop, self.calls[-1], course, self.trace, self.objects, {**loop.gaps}, marks)
        )

    def _leave_all_but(self, stays: Callable[[LoopSite], bool]) -> None:
        """`longjmp` and a computed `goto` leave this call's loops without a word."""
        loops = self.loops
        while loops and loops[-1].call is self.calls[-1] and not stays(loops[-1].site):
            loops[-1].is_left_early = True
            self._end_loop()

    def _innermost(self, site: int) -> Execution | None:
        """None where `fork` has lost the loop's entry."""
        own, loops = self.sites[site], self.loops
        if loops and loops[-1].site is not own:
            self._leave_all_but(lambda outer: _encloses(outer, own))
        return loops[-1] if loops and loops[-1].site is own else None

    def _on_pass(self, site: int, value: int, width: int) -> None:
        if loop := self._innermost(site):
            course, last = loop.course, loop.course.now
            if not last.number:
                course.step = value - last.index
            self.now = course.now = Pass(course, last.number + 1, value)
            loop.marks.append(len(self.trace.passes))

    def _on_iteration(self, site: int, value: int, width: int) -> None:
        if loop := self._innermost(site):
            loop.iterations += 1

    def _on_exit(self, site: int, value: int, width: int) -> None:
        if loop := self._innermost(site):
            loop.is_finished, loop.is_left_early = True, not value
            self._end_loop()

    def _end_loop(self) -> None:
        loop = self.loops.pop()
        loop.marks.append(len(self.trace.passes))
        loop.call.totals[loop.site] += loop.iterations
        if loop.iterations:
            loop.ran.add(loop.site.node)
        if observer := self.observers.get(loop.site.node):
            observer.loop_ended(loop, self.shadow)
        loop.course.is_open, self.now = False, loop.course.outer
        if not self.loops:
            self.trace.clear()
            return
        outer = self.loops[-1]
        outer.gaps |= loop.gaps
        outer.foreign += loop.foreign
        outer.ran |= loop.ran
        outer.made |= loop.made
        outer.ordered_by = outer.ordered_by or loop.ordered_by
        is_callee = outer.call is not loop.call
        outer.has_idle_callee |= loop.has_idle_callee or (is_callee and not loop.iterations)
        if not is_callee:
            outer.regions.update(loop.regions)
        if outer.site.inner is loop.site.node:
            outer.backwards |= loop.backwards
            outer.left_early |= loop.left_early | (
                {loop.site.node} if loop.is_left_early else set()
            )

    def _on_call(self, site: int, value: int, width: int) -> None:
        function: FunctionSite = self.sites[site]
        self.calls.append(Activation(function, value, len(self.trace.passes)))
        if self.loops:
            self.loops[-1].gaps |= function.gaps

    def _on_return(self, site: int, value: int, width: int) -> None:
        for depth in reversed(range(len(self.calls))):
            if self.calls[depth].site is self.sites[site]:
                self.calls[depth].is_finished = True
                self.unwind(depth)
                break

    def _on_resume(self, site: int, value: int, width: int) -> None:
        span = self.sites[site]
        for depth, call in enumerate(self.calls):
            if call.frame == value:
                self.unwind(depth + 1)
                self._leave_all_but(lambda loop: loop.node.span.holds(span))
                break

    def unwind(self, depth: int) -> None:
        while len(self.calls) > depth:
            while self.loops and self.loops[-1].call is self.calls[-1]:
                self._end_loop()
            call = self.calls.pop()
            for address, width in call.objects.items():
                self.shadow.forget(address, width)
            if self.loops and call.site.unit is not self.calls[-1].site.unit:
                self.loops[-1].foreign.append((call.began, len(self.trace.passes)))
            for site in call.site.loops:
                if observer := self.observers.get(site.node):
                    observer.call_ended(site, call)


def _encloses(outer: LoopSite, inner: LoopSite) -> bool:
    return outer.node.span.holds(inner.node.span)


def _region(read: Touch) -> tuple[Course, bool, int]:
    """Reads in one region are carried by the same loop, from now on."""
    around: Pass = read[0].carrier()
    return around.loop, around is around.loop.now, read[1]
