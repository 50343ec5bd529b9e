"""Holding `serial`, which means proven, against what a loop carried."""

from functools import lru_cache
from typing import Any

from loopfeat.analysis.access_info import Access
from loopfeat.analysis.dependence.reasons import Dependence
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Poly, Role, Symbol
from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import PARALLELISM
from loopfeat.runtime.verify.judges.freedom import disorder_of
from loopfeat.runtime.verify.recording.gaps import uses_of_plain_index
from loopfeat.runtime.verify.replay.executions import Execution
from loopfeat.runtime.verify.results import Mismatch, Result
from loopfeat.runtime.verify.sites import Aspect

_NOT_REACHED = "the run did not reach the dependence that is proven"
_UNDECIDED = "the run did not show the dependence, nor the values that it needs"


class Serial:
    """For a loop that is called serial."""

    def __init__(self, result: Result, catalogue: Catalogue) -> None:
        self.result, self.sites = result, catalogue.sites
        self.frame = result.loop.analysis.frame
        proven = [o for o in result.loop.verdict.obstacles if o.is_proven]
        self.dependences = [
            (d, catalogue.spelled_as(d.source), catalogue.spelled_as(d.sink))
            for obstacle in proven
            if (d := obstacle.dependence)
        ]
        self.has_other_proof = len(self.dependences) < len(proven)
        self.doubt = _NOT_REACHED if proven else "the analysis no longer proves it"
        self._has_solution = lru_cache(maxsize=None)(self._solve)

    def judge(self, execution: Execution) -> None:
        result = self.result
        if self.has_other_proof and disorder_of(execution):
            result.compared.add(PARALLELISM)
        if len(execution.marks) <= 2 or PARALLELISM in result.mismatches:
            return
        if self._blames_plain_index(execution):
            seen = "no dependence but on its index, which moves by a constant"
            result.mismatches[PARALLELISM] = Mismatch("serial", seen)
        for dependence, sources, sinks in self.dependences:
            if any(a in sources and b in sinks for a, b in execution.carried):
                result.compared.add(PARALLELISM)
            elif not (sources and sinks):
                self.doubt = "the dependence is between references that have no probes"
            elif _meet(execution, sources, sinks):
                result.compared.add(PARALLELISM)
            elif self._had_to_meet(dependence, execution):
                ends = [f"`{a.span.text}` (line {a.span.line})" for a in _ends(dependence)]
                seen = f"no {dependence.kind} dependence from {ends[0]} to {ends[1]}"
                result.mismatches.setdefault(PARALLELISM, Mismatch("serial", seen))

    def finish(self) -> None:
        is_judged = PARALLELISM in self.result.compared or PARALLELISM in self.result.mismatches
        if not is_judged and not self.has_other_proof:
            self.result.not_checked[PARALLELISM] = self.doubt

    def _blames_plain_index(self, execution: Execution) -> bool:
        """Whatever the analysis makes of it, such an index is an induction variable."""
        index = execution.site.index
        if self.has_other_proof or index is None or not self.dependences:
            return False
        blamed = {getattr(d.source.scalar, "name", None) for d, _, _ in self.dependences}
        return (
            index.name in blamed
            and all(self.sites[source].spelling[2] == index.name for source, _ in execution.carried)
            and Aspect.EVIDENCE not in execution.gaps
            and not disorder_of(execution)
            and bool(uses_of_plain_index(execution.site.node))
        )

    def _had_to_meet(self, dependence: Dependence, execution: Execution) -> bool:
        is_whole = execution.is_finished and not execution.is_left_early
        if dependence.is_conditional or not is_whole or Aspect.DEPENDENCES in execution.gaps:
            return False
        values = execution.call.values_of(execution.site.sizes)
        numbers, around = [], execution.course.outer
        for outer in reversed(self.frame.chain[:-1]):
            if around.loop.depth < 0 or around.loop.site.node.span.line != outer.node.span.line:
                break
            numbers.append((outer.counter, around.number))
            around = around.loop.outer
        answer = self._has_solution(dependence.collision, tuple(values.items()), tuple(numbers))
        if answer is None:
            self.doubt = _UNDECIDED
        return bool(answer)

    def _solve(
        self,
        collision: tuple[Any, ...],
        values: tuple[tuple[str, int], ...],
        numbers: tuple[tuple[Symbol, int], ...],
    ) -> bool | None:
        """Only the numbers of this loop's iterations, and of those in it, may be left to choose."""
        # The loop was reached, so what that takes is true.
        conditions = [c for c in collision if c not in self.frame.outer_guard]
        known, named = dict(numbers), dict(values)
        symbols = fn.all_of(conditions).symbols
        for symbol in symbols - known.keys():
            if symbol.role is Role.COUNTER and symbol.depth >= self.frame.depth:
                continue
            has_namesake = sum(other.name == symbol.name for other in symbols) > 1
            is_size = symbol.role is Role.VALUE and not symbol.depth and not has_namesake
            if not is_size or symbol.name not in named:
                return None
            known[symbol] = named[symbol.name]
        bound = {symbol: Poly.of(value) for symbol, value in known.items()}
        solved = [fn.substitute_in(condition, bound) for condition in conditions]
        return solver.has_point(solved) if collision and solver.is_affordable(solved) else None


def _ends(dependence: Dependence) -> tuple[Access, Access]:
    return dependence.source, dependence.sink


def _meet(execution: Execution, sources: set[int], sinks: set[int]) -> bool:
    """Whether they shared a byte across passes. A write in between does not part them."""
    earlier: set[int] = set()
    for accesses in map(set, execution.by_pass()):
        spans = [(s, range(address, address + width)) for s, address, width in accesses]
        if any(site in sinks and not earlier.isdisjoint(own) for site, own in spans):
            return True
        earlier.update(*[own for site, own in spans if site in sources])
    return False
