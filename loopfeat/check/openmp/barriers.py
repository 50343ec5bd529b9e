"""Races between a shared-out loop and the statement next to it, with no barrier between them."""

from collections.abc import Iterator
from itertools import pairwise, product

from loopfeat import limits
from loopfeat.analysis.access_info import Access, LoopFrame
from loopfeat.check.openmp.directives import (
    ON_ONE_THREAD,
    Directive,
    around,
    directives_of,
    from_team_down,
    inside,
    loop_directive,
    may_end_in_wait,
)
from loopfeat.check.openmp.faults import Fault, fault
from loopfeat.check.openmp.mentions import is_always_reached, mentions, parents_in
from loopfeat.check.openmp.teams import Team, team_of
from loopfeat.check.rules import OPENMP_RACE
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Span
from loopfeat.ir.walk import loaded_variable, walk, without_conversions
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Poly

# How many iterations apart two references to rows of a variable length are tried.
_SHIFTS = (1, -1, 2, -2)


def barrier_faults(loop: LoopFeatures, own: Directive) -> Iterator[Fault]:
    region = from_team_down(around(loop.node.span, loop.function))
    block = parents_in(loop.function)[loop.node]
    if len(region) < 2 or not isinstance(block, ir.Block) or not own.has("for", "distribute"):
        return
    team = team_of(region[0], loop.function, loop.analysis.program.facts)
    is_team = not region[0].is_on_one_thread and not region[0].has_one_team
    if not is_team or not team.is_understood or team.has_lock or block in team.apart:
        return
    neighbours = _Neighbours(loop, own, team)
    for first, second in pairwise(block.statements):
        if second is loop.node and (found := neighbours.with_earlier(first)):
            yield found
        if first is loop.node and (found := neighbours.with_later(second)):
            yield found
    outer = loop.analysis.frame.parent
    is_last = block.statements[-1] is loop.node and len(block.statements) > 1
    comes_round = outer is not None and outer.node.body is block and is_last
    if comes_round and not may_end_in_wait(block, loop.unit):
        yield from filter(None, [neighbours.with_later(block.statements[0], comes_round=True)])


class _Neighbours:
    def __init__(self, loop: LoopFeatures, own: Directive, team: Team) -> None:
        self.loop = loop
        self.function = loop.function
        self.own = own
        self.team = team

    def _on(self, statement: ir.Statement) -> list[Directive]:
        return [d for d in directives_of(self.function) if d.statement is statement]

    def _copied_by(self, statement: ir.Statement) -> set[str]:
        return {name for directive in self._on(statement) for name in directive.copied}

    def _is_plain(self, statement: ir.Statement) -> bool:
        """Its only directive, if any, picks a thread or shares out a loop."""
        directives = inside(statement, self.function)
        return directives == self._on(statement)[:1] and all(
            d.has(*ON_ONE_THREAD, "for", "distribute") and not d.has("parallel", "ordered")
            for d in directives
        )

    def with_earlier(self, statement: ir.Statement) -> Fault | None:
        """One thread sets a variable that the others already use."""
        if not self._is_plain(statement) or not self._is_plain(self.loop.node):
            return None
        if not any(
            d.has("master", "masked") or (d.has("single") and d.has("nowait"))
            for d in self._on(statement)
        ):
            return None
        for node in walk(statement):
            place = node.place if isinstance(node, ir.Assign | ir.Update) else None
            if isinstance(place, ir.Named) and self._is_common(place, statement):
                name = place.variable.name
                uses = mentions(name, self.loop.node, self.function)
                if uses and not self.own.named(name, "private", "lastprivate"):
                    message = f"one thread sets `{name}` while the others already run the loop"
                    remedy = "put `#pragma omp barrier` before the loop"
                    return _race(message, remedy, place.span, uses[0].place.span)
        return None

    def _is_common(self, place: ir.Place, statement: ir.Statement) -> bool:
        listed = self._copied_by(statement)
        return (
            self.team.is_shared(place)
            and listed.isdisjoint(n.variable.name for n in walk(place) if isinstance(n, ir.Named))
            and is_always_reached(place, statement, self.function)
        )

    def with_later(self, statement: ir.Statement, comes_round: bool = False) -> Fault | None:
        """A thread that has done its part goes on to what another has yet to finish."""
        if self.own.has("for") and not self.own.has("nowait"):
            return None
        if not self._is_plain(statement) or not self._is_plain(self.loop.node):
            return None
        spans = self._early_total(statement) or self._early_cell(statement)
        if spans is None and isinstance(statement, ir.Loop):
            spans = self._early_iteration(statement, comes_round)
        if spans is None:
            return None
        message = (
            f"a thread may reach `{spans[0].text}` on line {spans[0].line} "
            f"while another is still at `{spans[1].text}`"
        )
        has_nowait = self.own.has("nowait")
        remedy = "remove `nowait`" if has_nowait else "give each loop its own `teams` region"
        return _race(message, remedy, *spans)

    def _early_total(self, statement: ir.Statement) -> tuple[Span, Span] | None:
        for name in self.own.reductions():
            uses = mentions(name, statement, self.function)
            own = mentions(name, self.loop.node, self.function)
            if uses and own and self._is_common(uses[0].place, statement):
                return uses[0].place.span, own[0].place.span
        return None

    def _early_cell(self, statement: ir.Statement) -> tuple[Span, Span] | None:
        """`a[9]`, where the loop writes that element."""
        writes = [a for a in self._shared_accesses(self.loop.analysis.frame) if a.is_write]
        for node in walk(statement):
            place = node.place if isinstance(node, ir.Load | ir.Assign | ir.Update) else None
            if not isinstance(place, ir.Element | ir.Pointee) or not _array_of(place):
                continue
            index = without_conversions(place.index)
            if not isinstance(index, ir.Constant) or not isinstance(index.value, int):
                continue
            for write in writes if self._is_common(place, statement) else ():
                is_same = write.place and _array_of(write.place) is _array_of(place)
                if is_same and write.width and isinstance(write.place, type(place)):
                    meets = fn.equal(write.address.offset, write.width * index.value)
                    if _is_at_start(write) and solver.has_point([*write.guard, meets]):
                        return place.span, write.span
        return None

    def _early_iteration(self, later: ir.Loop, comes_round: bool) -> tuple[Span, Span] | None:
        """Equal static schedules give one thread the same iteration of both loops, and no more."""
        analysis = self.loop.analysis
        directive = loop_directive(later, self.function)
        frames = [f for f in analysis.info.frames if f.node is later and not f.calls]
        if directive is None or not frames:
            return None
        schedules = [s for d in (self.own, directive) for s in d.words.get("schedule", [])]
        is_static = not any("dynamic" in text or "guided" in text for text in schedules)
        counts = analysis.frame.trips.count, frames[0].trips.count
        if counts[0] and counts[1] and not any("," in text for text in schedules):
            is_static &= not (counts[0] - counts[1]).as_int
        pairs = [
            (first, second)
            for first, second in product(*map(self._shared_accesses, (analysis.frame, frames[0])))
            if first.address.base is second.address.base and (first.is_write or second.is_write)
            if not (comes_round and any(_moves_outside(a, analysis.frame) for a in (first, second)))
        ]
        for first, second in pairs[: limits.QUERIES_PER_LOOP // len(_SHIFTS)]:
            if _meet(first, analysis.frame, second, frames[0], is_static):
                return second.span, first.span
        return None

    def _shared_accesses(self, frame: LoopFrame) -> list[Access]:
        scope = self.loop.analysis.program.analysis_of(self.loop.analysis.info, frame).scope
        listed = self._copied_by(frame.node)
        return [
            access
            for access in scope.accesses
            if access.is_memory and access.place and not access.calls and access.is_certain
            if access.address.base.name not in listed and self.team.is_shared(access.place)
            if access.address.base.depth < frame.depth and scope.is_unconditional(access)
        ]


def _race(message: str, remedy: str, *spans: Span) -> Fault:
    return fault(OPENMP_RACE, "missing-barrier", message, remedy, *spans)


def _array_of(place: ir.Place) -> ir.Variable | None:
    if isinstance(place, ir.Element) and isinstance(place.array, ir.Named):
        return place.array.variable
    return loaded_variable(place.pointer) if isinstance(place, ir.Pointee) else None


def _moves_outside(access: Access, frame: LoopFrame) -> bool:
    """Whether it may change from one iteration of the loops around the frame to the next."""
    tests = access.guard[len(frame.outer_guard) :]
    symbols = access.address.offset.symbols.union(*[test.symbols for test in tests])
    return access.address.base.depth > 0 or any(0 < s.depth < frame.depth for s in symbols)


def _is_at_start(access: Access) -> bool:
    """Whether its offset counts from where the name that it goes by points."""
    base, offset = access.address.base, access.address.offset
    is_exact = fn.is_affine(offset, 0) and all(symbol.depth for symbol in offset.symbols)
    return is_exact and access.place is not None and base.variable is _array_of(access.place)


def _meet(first: Access, one: LoopFrame, second: Access, other: LoopFrame, is_static: bool) -> bool:
    """Whether two threads surely touch one cell, for some sizes."""
    guards = [*first.guard, *second.guard]
    gap = first.address.offset - second.address.offset
    moves = all(a.address.offset.depth >= one.depth for a in (first, second))
    counters = {frame.counter for a in (first, second) for frame in a.loop.chain}
    if fn.is_affine(gap, 0) and gap.symbols <= counters and moves:
        apart = fn.negate(fn.equal(one.counter.poly, other.counter.poly))
        wanted = [fn.equal(gap, 0), *([apart] if is_static else [])]
        return bool(solver.has_point([*guards, *wanted]))
    if len(first.loop.chain) != len(second.loop.chain) or not moves:
        return False
    chains = zip(second.loop.chain, first.loop.chain, strict=True)
    aligned = {theirs.counter: ours.counter.poly for theirs, ours in chains}
    for shift in _SHIFTS if is_static else (0, *_SHIFTS):
        values = aligned | {other.counter: one.counter.poly + shift}
        if fn.substitute(gap, values) == Poly.of(0):
            return bool(solver.has_point([fn.substitute_in(c, values) for c in guards]))
    return False
