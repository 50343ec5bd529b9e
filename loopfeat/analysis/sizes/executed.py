"""What one execution of a loop does: each straight-line region, times how often it runs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from loopfeat.analysis.access_info import Guard, LoopFrame, Visit
from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.shape.operations import Counts
from loopfeat.analysis.shape.regions import CodeRegion
from loopfeat.analysis.sizes.early_exits import when_reached
from loopfeat.analysis.sizes.executions import MOST_NESTS_ASSUMED, Domain, Executions
from loopfeat.analysis.sizes.size import Size
from loopfeat.declaring import cached_property
from loopfeat.ir import nodes as ir
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.context import OverBudgetError
from loopfeat.polyhedra.counting import count
from loopfeat.polyhedra.terms import FALSE, ONE, TRUE, ZERO, Cond, Poly
from loopfeat.polyhedra.writer import Region

_NAMES = tuple(Counts().by_name())


class _Point(NamedTuple):
    """Reached in the iterations of `loop` where the guard holds; with no loop, once at most."""

    loop: LoopFrame | None
    guard: Guard


class ExecutedCounts:
    """The sizes hold for every execution, also one in which the test fails at once."""

    def __init__(
        self,
        frame: LoopFrame,
        executions: Executions,
        region: Callable[[ir.Node, ir.Function], CodeRegion],
    ) -> None:
        self.frame = frame
        self.executions = executions
        self.names = executions.names
        self.region = region
        self._runs: dict[_Point, Size] = {}

    @cached_property
    def by_name(self) -> Mapping[str, Size | None]:
        """The totals of `Counts.by_name`, without the bodies of callees. None is not known."""
        return self._totals(_NAMES, with_callees=False)

    @property
    def iterations(self) -> Size:
        """Unlike `no_iterations`, it heeds the jumps out of the loop that the counts do."""
        return self._runs_of(_Point(self.frame, self.frame.body_guard))

    @cached_property
    def flops_with_callees(self) -> Size | None:
        if any(loop.skips_callee for loop in self.frame.nest()):
            return None
        return self._totals(("flops",), with_callees=True)["flops"]

    def _totals(self, names: tuple[str, ...], with_callees: bool) -> dict[str, Size | None]:
        def is_counted(calls: tuple[ir.Call, ...]) -> bool:
            return with_callees or len(calls) == len(self.frame.calls)

        loops = [loop for loop in self.frame.nest() if is_counted(loop.calls)]
        has_cycle = any(
            effect.side_effect is SideEffect.GOTO_CYCLE and is_counted(effect.calls)
            for effect in self.frame.effect_sites
        )
        if has_cycle or any(_is_in_test(loop) for loop in loops[1:]):
            return dict.fromkeys(names)
        amounts: dict[str, dict[_Point, int]] = {name: defaultdict(int) for name in names}
        unknown: set[str] = set()
        inexact: set[str] = set()
        for loop in loops:
            for visit, points in self._visits(loop):
                if not is_counted(visit.calls):
                    continue
                region = self.region(visit.node, visit.function)
                for name in names:
                    if (amount := region.named_counts[name]) is None:
                        unknown.add(name)
                    elif amount:
                        inexact.update([name] if region.may_stop_short else [])
                        for point in points:
                            amounts[name][point] += amount
        return {
            name: None if name in unknown else self._total(amounts[name], name not in inexact)
            for name in names
        }

    def _total(self, amounts: Mapping[_Point, int], is_exact: bool) -> Size:
        parts = [self._runs_of(point) * Size(Poly.of(amount)) for point, amount in amounts.items()]
        return sum(parts, Size(ZERO, is_exact))

    def _visits(self, loop: LoopFrame) -> Iterator[tuple[Visit, tuple[_Point, ...]]]:
        """A test that comes first runs on entry, and then after each iteration that ends."""
        for visit in loop.visits:
            yield visit, (_Point(loop, visit.guard),)
        counter, around = loop.counter, None if loop is self.frame else loop.parent
        for visit in loop.test_visits:
            own = visit.guard[len(loop.test_visits[0].guard) :]
            first = [fn.substitute_in(c, {counter: ZERO}) for c in own]
            following = [fn.substitute_in(c, {counter: counter.poly + 1}) for c in own]
            on_entry = _Point(around, (*loop.outer_guard, *first))
            yield visit, (on_entry, _Point(loop, (*loop.end_guard, *following)))

    def _runs_of(self, point: _Point) -> Size:
        if point not in self._runs:
            size = self._counted(point.loop, point.guard) if point.loop else self._once(point.guard)
            simple = (
                size.value if size.value.is_plain else solver.simplified(size.value, self._facts)
            )
            value = self.names.in_indices(simple, self.frame.parent)
            if value is None:
                size = self._bound(point)
            else:
                size = Size(value, size.is_exact or value == ZERO)
            self._runs[point] = size
        return self._runs[point]

    def _bound(self, point: _Point) -> Size:
        """For a point whose own count cannot be said in the program's names."""
        loop = point.loop
        if loop is None:
            return Size(ONE, is_exact=False)
        if point.guard != loop.body_guard:
            return Size(self._runs_of(_Point(loop, loop.body_guard)).value, is_exact=False)
        entries = _Point(None if loop is self.frame else loop.parent, loop.outer_guard)
        return self._runs_of(entries) * Size(self.names.unknown(loop.node.id), is_exact=False)

    def _once(self, guard: Guard) -> Size:
        domain = Domain(())
        for condition in guard[len(self.frame.outer_guard) :]:
            self.executions.restrict(domain, condition, self.frame.depth)
        return Size(fn.select(fn.all_of(domain.conditions), ONE, ZERO), domain.is_exact)

    def _counted(self, loop: LoopFrame, guard: Guard) -> Size:
        domain = self._domain(tuple([self._reached.get(c, c) for c in guard]), loop)
        if FALSE in domain.conditions:
            return Size(ZERO)
        if guard == loop.body_guard:
            return self.executions.of(domain, self._context)
        if self.names.bind(fn.all_of(guard[len(loop.body_guard) :])) == TRUE:
            return self._runs_of(_Point(loop, loop.body_guard))
        if domain.is_bounded:
            try:
                region = Region(tuple(domain.conditions))
                return Size(count([region], domain.counters, self._context), domain.is_exact)
            except OverBudgetError:
                pass
        return Size(self._runs_of(_Point(loop, loop.body_guard)).value, is_exact=False)

    @cached_property
    def _reached(self) -> dict[Cond, Cond]:
        counted = [loop for loop in self.frame.nest() if self.executions.trips(loop)]
        return {old: new for loop in counted for old, new in when_reached(loop).items()}

    def _domain(self, guard: Guard, loop: LoopFrame) -> Domain:
        return self.executions.domain(guard, loop.chain[self.frame.depth - 1 :])

    @cached_property
    def _nests(self) -> list[Domain]:
        """The bounds of the innermost loops, without the `if`s: those may go either way."""
        domains = []
        for leaf in [loop for loop in self.frame.nest() if not loop.children][:MOST_NESTS_ASSUMED]:
            chain = leaf.chain[self.frame.depth - 1 :]
            own = [c for loop in chain for c in loop.body_guard[len(loop.outer_guard) :]]
            domains.append(self._domain((*self.frame.outer_guard, *own), leaf))
        return domains

    @cached_property
    def _context(self) -> list[Region]:
        """Each loop runs at some time, though perhaps not in this execution."""
        runs_now, *others = self.executions.context(self.frame, self._nests)
        return [Region(tuple(c for c in runs_now.conditions if not c.depth)), *others]

    @cached_property
    def _facts(self) -> list[Cond]:
        outer = [self.names.bind(c) for c in self.frame.outer_guard]
        sizes = frozenset().union(*[c.symbols for nest in self._nests for c in nest.conditions])
        for facts in ([*outer, *self._context[0].conditions, *fn.natural_sizes(sizes)], outer):
            if solver.may_hold(facts):
                return facts
        return []


def _is_in_test(loop: LoopFrame) -> bool:
    """Such a loop runs once more than its guard's bounds say."""
    visits = loop.parent.test_visits if loop.parent else []
    return any(visit.node is loop.node and visit.calls == loop.calls for visit in visits)
