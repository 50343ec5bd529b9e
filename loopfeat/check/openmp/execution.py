"""How a loop runs under OpenMP, and what is wrong with that."""

import re
from functools import cached_property, lru_cache

from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.check.openmp.barriers import barrier_faults
from loopfeat.check.openmp.call_contexts import (
    call_sites,
    may_be_called_in_region,
    may_be_in_own_region,
)
from loopfeat.check.openmp.clauses import clause_faults
from loopfeat.check.openmp.directives import (
    ON_ONE_THREAD,
    SHARING,
    Directive,
    around,
    directives_of,
    from_team_down,
    inside,
    loop_directive,
)
from loopfeat.check.openmp.faults import EVERY_THREAD, Fault, fault
from loopfeat.check.openmp.races import races_of
from loopfeat.check.openmp.runs import Runs
from loopfeat.check.openmp.skipped_text import is_written_in, skipped_in
from loopfeat.check.openmp.teams import Team, team_of
from loopfeat.check.rules import OPENMP_NO_REGION, OPENMP_RACE
from loopfeat.declaring import frozen_value
from loopfeat.features.explanation import explained
from loopfeat.features.loop import LoopFeatures
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk, written_places

_NUMBER = "omp_get_thread_num"
_CONCURRENT = (*SHARING, "task", "section", "sections")


@frozen_value
class Execution:
    runs: Runs
    faults: list[Fault]


@lru_cache(maxsize=1)
def execution_of(loop: LoopFeatures) -> Execution:
    placed = _Placed(loop)
    faults = placed.faults()
    return Execution(Runs.WRONGLY if faults else placed.runs, faults)


class _Placed:
    """A loop among the directives of its function and of its callers."""

    def __init__(self, loop: LoopFeatures) -> None:
        self.loop = loop
        self.node, self.function = loop.node, loop.function
        self.facts = loop.analysis.program.facts
        self.own = loop_directive(self.node, self.function)
        self.around = around(self.node.span, self.function)
        self.region = from_team_down(self.around)

    def faults(self) -> list[Fault]:
        found = [Fault(OPENMP_RACE, explained(race, frame)) for race, frame in races_of(self.loop)]
        if self.own is None:
            return found + self._replication_faults()
        if self.own.has("for") and not self._may_have_team:
            message = "`omp for` is in no parallel region, so one thread runs the whole loop"
            remedy = "write `omp parallel for`, or call the function from a parallel region"
            first = self.node.span._replace(last=self.node.span.first)
            return [fault(OPENMP_NO_REGION, "no-region", message, remedy, first)]
        found += [*clause_faults(self.loop, self.own), *barrier_faults(self.loop, self.own)]
        return found + ([] if self.own.has(*SHARING) else self._replication_faults())

    @cached_property
    def _may_have_team(self) -> bool:
        if self.region or may_be_in_own_region(self.node, self.function):
            return True
        return may_be_called_in_region(self.function, self.facts)

    @cached_property
    def _team(self) -> Team:
        return team_of(self.region[0] if self.region else None, self.function, self.facts)

    @cached_property
    def _inner(self) -> list[Directive]:
        return inside(self.node.body, self.function)

    def _replication_faults(self) -> list[Fault]:
        if not self.region or self.region[0].is_on_one_thread or self.region[0].has_one_team:
            return []
        if self.node in self._team.apart:
            return []
        # An inner loop answers for its own writes, where this one holds directives beside it.
        inner = [n.span for n in walk(self.node.body) if isinstance(n, ir.Loop) and self._inner]
        common = self._team.common_writes(self.node)
        writes = [write for write in common if not any(span.holds(write.span) for span in inner)]
        if not writes:
            return []
        write = max(writes, key=lambda write: self.node.body.span.holds(write.span))
        target = next(iter(written_places(write)), write).span
        verb = "write" if written_places(write) else "write the same memory in"
        message = f"every thread runs the whole loop, and they all {verb} `{target.text}`"
        remedy = "share the loop out with `omp for`, or give each thread its own variable"
        return [fault(OPENMP_RACE, EVERY_THREAD, message, remedy, target)]

    @property
    def runs(self) -> Runs:
        is_serial = any(d.is_on_one_thread for d in self.region)
        if hint := skipped_in(self.function).hints.get(self.node):
            is_vector = "simd" in hint.lower() and not re.search("parallel|for", hint.lower())
            return Runs.LANES if is_vector else Runs.THREADS
        if _has_openacc(self.node):
            return Runs.THREADS
        if self._is_shared_out and not is_serial and self._may_have_team:
            return Runs.THREADS
        if self.own and self.own.has("simd"):
            return Runs.LANES
        if any(d.statement is self.node and d.is_unclear for d in self.around):
            return Runs.THREADS
        if self._is_inside_shared_work() or self._is_under_unread_directive():
            return Runs.INSIDE
        if not self.region:
            return self._outside_regions()
        return Runs.ONE_THREAD if is_serial else self._in_region()

    @property
    def _is_shared_out(self) -> bool:
        if self.own and self.own.has(*SHARING):
            return True
        tasks = [d.statement for d in self._inner if d.has("task")]
        nested = [node for node in walk(self.node.body) if isinstance(node, ir.Loop)]
        return any(not any(n.body.span.holds(task.span) for n in nested) for task in tasks)

    def _is_under_unread_directive(self) -> bool:
        is_hinted = skipped_in(self.function).is_under_hint(self.node.span)
        return is_hinted or any(directive.is_unclear for directive in self.around)

    def _is_inside_shared_work(self) -> bool:
        outer = [d for d in self.around if d.statement is not self.node or d.has("task", "section")]
        loops = [loop for loop in self.function.loops if loop.span.holds(self.node.span)]
        return any(d.has(*_CONCURRENT) for d in outer) or any(map(_has_openacc, loops))

    def _outside_regions(self) -> Runs:
        has_region = any(d.has("parallel") for d in directives_of(self.function))
        if not has_region and self._is_split_by_number() and self._may_have_team:
            return Runs.THREADS
        is_inside = _is_called_in_shared_work(self.function, self.facts)
        return Runs.INSIDE if is_inside else Runs.ONE_THREAD

    def _is_split_by_number(self) -> bool:
        if not is_written_in(self.function.span._replace(last=self.node.span.first), _NUMBER):
            return False
        return not self._team.varying.isdisjoint(walk(self.node.initialiser, self.node.test))

    def _in_region(self) -> Runs:
        team = self._team
        if any(d.has(*ON_ONE_THREAD) for d in self.region):
            return Runs.ONE_THREAD
        if self.node in team.apart:
            return Runs.INSIDE
        if self._is_split_by_number():
            return Runs.THREADS
        if not team.is_understood or self._inner or self._may_be_split():
            return Runs.PERHAPS_SPLIT
        return Runs.EVERY_THREAD

    def _may_be_split(self) -> bool:
        """Whether the threads may differ in their iterations, or in the data that they work on."""
        indices = self.loop.analysis.frame.tested
        deciding: list[ir.Node | None] = [self.node.test]
        for node in walk(self.node.body):
            if isinstance(node, ir.Pointee | ir.Element):
                deciding.append(node)
            elif isinstance(node, ir.Call):
                deciding += node.arguments
            elif isinstance(node, ir.If):
                named = {n.variable for n in walk(node.condition) if isinstance(n, ir.Named)}
                is_pick = not indices.isdisjoint(named) or self._team.picks_thread
                deciding += [node.condition] if is_pick else []
        return not self._team.varying.isdisjoint(deciding)


@lru_cache(maxsize=1)
def _is_called_in_shared_work(function: ir.Function, facts: ProgramFacts) -> bool:
    """Whether each visible chain of calls to it starts in work that threads share."""
    if not _has_openmp(facts):
        return False
    chain, is_shared = [function], False
    for callee in chain:
        sites = list(call_sites(callee, facts))
        if not sites:
            return False
        for call, caller in sites:
            if _is_shared_work(call, caller, facts):
                is_shared = True
            elif caller not in chain:
                chain.append(caller)
    return is_shared


@lru_cache(maxsize=1)
def _has_openmp(facts: ProgramFacts) -> bool:
    return any(directives_of(f) or skipped_in(f).hints for f in facts.functions)


def _is_shared_work(call: ir.Call, caller: ir.Function, facts: ProgramFacts) -> bool:
    directives = around(call.span, caller)
    if any(d.has(*_CONCURRENT) for d in directives) or skipped_in(caller).is_under_hint(call.span):
        return True
    region = from_team_down(directives)
    if not region or any(d.has(*ON_ONE_THREAD) for d in region):
        return False
    team = team_of(region[0], caller, facts)
    return not team.is_understood or call in team.apart or bool(team.varying & set(call.arguments))


def _has_openacc(loop: ir.Loop) -> bool:
    return any(pragma.starts("acc", "parallel", "kernels", "loop") for pragma in loop.pragmas)
