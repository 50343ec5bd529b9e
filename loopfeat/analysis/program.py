"""The analyses of one program, each run when it is first asked for."""

import copy
from collections.abc import Mapping, Sequence
from functools import lru_cache

from loopfeat.analysis.access_info import AccessInfo, LoopFrame
from loopfeat.analysis.accesses.alias_sets import AliasSet, AliasSetBuilder, BaseObject
from loopfeat.analysis.accesses.overlap import OverlapAnalysis
from loopfeat.analysis.accesses.scope import LoopScope
from loopfeat.analysis.dependence.reasons import EARLIER_STORES, Verdict
from loopfeat.analysis.dependence.verdict import Judge
from loopfeat.analysis.shape.operations import Counts, count_operations
from loopfeat.analysis.shape.regions import CodeRegion, count_regions
from loopfeat.analysis.sizes.executed import ExecutedCounts
from loopfeat.analysis.sizes.executions import Executions
from loopfeat.analysis.sizes.footprint import Footprint
from loopfeat.analysis.sizes.growth import BigO, big_o
from loopfeat.analysis.sizes.iterations import per_call, per_execution
from loopfeat.analysis.sizes.means import Means
from loopfeat.analysis.sizes.naming import Names
from loopfeat.analysis.sizes.size import Size
from loopfeat.analysis.summaries.facts import ProgramFacts
from loopfeat.analysis.symbolic.loops import execute
from loopfeat.analysis.symbolic.machine import Purpose
from loopfeat.declaring import cached_property
from loopfeat.ir import nodes as ir


class Program:
    def __init__(
        self,
        units: Sequence[ir.Unit],
        params: Mapping[str, int],
        strict_aliasing: bool,
        is_whole: bool,
    ) -> None:
        self.units = units
        self.facts = ProgramFacts(units, strict_aliasing, is_whole)
        self.names = Names(params)
        self.default_size: int | None = None
        self._defaulted: set[AccessInfo] = set()
        self.executions = Executions(self.names)
        self.overlaps = OverlapAnalysis(self.facts, self.info)
        self.alias_sets = AliasSetBuilder(self.overlaps)
        self._infos: dict[tuple[ir.Function, Purpose], AccessInfo] = {}
        self._analyses: dict[LoopFrame, LoopAnalysis] = {}
        self._regions: dict[ir.Node, CodeRegion] = {}
        self.counts: dict[ir.Loop, Counts] = {}
        # The program that holds all that does not depend on the values of sizes.
        self.original = self
        self._siblings = {_binding(params, None): self}

    def at(self, params: Mapping[str, int], default_size: int | None = None) -> "Program":
        """The same program with other values for its sizes. Only the sizes are found again."""
        binding = _binding(params, default_size)
        if binding not in self._siblings:
            sibling = self._siblings[binding] = copy.copy(self)
            sibling.names = Names(params)
            sibling.default_size, sibling._defaulted = default_size, set()
            sibling.names.bound = self.names.bound
            sibling.executions = Executions(sibling.names)
            sibling._analyses = {}
        return self._siblings[binding]

    @cached_property
    def strict(self) -> "Program":
        """The same program without the no-overlap assumption."""
        other = Program(self.units, {}, True, self.facts.is_whole)
        other.facts.points_to, other.facts.effects = self.facts.points_to, self.facts.effects
        return other

    def region(self, node: ir.Node, function: ir.Function) -> CodeRegion:
        """The straight-line region that starts at a node of this function."""
        if function.body not in self._regions:
            whole = count_regions(function.body, self.facts.effects.is_pure)
            self._regions |= {region.node: region for region in whole.with_all_parts()}
        return self._regions[node]

    def info(self, function: ir.Function, purpose: Purpose = Purpose.FUNCTION) -> AccessInfo:
        if (function, purpose) not in self._infos:
            self._infos[function, purpose] = execute(self.facts, function, purpose)
        return self._infos[function, purpose]

    def loops_of(self, function: ir.Function) -> list["LoopAnalysis"]:
        if not function.loops:
            return []
        info = self.info(function)
        frames = {frame.node: frame for frame in info.frames if not frame.calls}
        return [self.analysis_of(info, frames[loop]) for loop in function.loops]

    def analysis_of(self, info: AccessInfo, frame: LoopFrame) -> "LoopAnalysis":
        if self.default_size is not None and info not in self._defaulted:
            from loopfeat.analysis.sizes.defaults.choice import choose_defaults

            # No two functions share a symbol.
            self.names.defaults |= choose_defaults(info, self.names.params, self.default_size)
            self._defaulted.add(info)
        if frame not in self._analyses:
            self._analyses[frame] = LoopAnalysis(self, info, frame)
        return self._analyses[frame]


def _binding(params: Mapping[str, int], default_size: int | None) -> object:
    return frozenset(params.items()), default_size


# A row's columns are computed one after another, so only the last few are worth keeping.
@lru_cache(maxsize=8)
def _footprint(scope: LoopScope, executions: Executions) -> Footprint:
    return Footprint(scope, executions)


def _clauses(verdict: Verdict) -> set[object]:
    return {
        (s.name, s.role, s.operator, s.keeps_first_value, s.keeps_last_value)
        for s in verdict.sharings
    }


class LoopAnalysis:
    def __init__(self, program: Program, info: AccessInfo, frame: LoopFrame) -> None:
        self.program = program
        self.info = info
        self.frame: LoopFrame = frame
        self.node = frame.node
        is_original = program.original is program
        self.original: LoopAnalysis = (
            self if is_original else program.original.analysis_of(info, frame)
        )
        self.scope: LoopScope = LoopScope(frame) if is_original else self.original.scope

    @cached_property
    def base_objects(self) -> list[BaseObject]:
        if self.original is not self:
            return self.original.base_objects
        return self.program.alias_sets.base_objects(self.scope)

    @property
    def alias_sets(self) -> list[AliasSet]:
        return [each for base_object in self.base_objects for each in base_object.alias_sets]

    @cached_property
    def counts(self) -> Counts:
        if self.original is not self:
            return self.original.counts
        return count_operations(self.node, self.program.facts.effects.is_pure, self.program.counts)

    @cached_property
    def verdict(self) -> Verdict:
        if self.original is not self:
            return self.original.verdict
        judge = Judge(self.scope, self.base_objects, self.info, self.program.overlaps)
        verdict = judge.decide()
        verdict.crossing_share = judge.crossing_share()
        # A value that outlasts a store is noted whether or not the verdict needs it.
        others = {other for _, other in verdict.assumed_apart}
        if verdict.is_free and others == {EARLIER_STORES} and self._holds_if_strict(verdict):
            verdict.assumed_apart = []
        return verdict

    def _holds_if_strict(self, verdict: Verdict) -> bool:
        """Free is not enough: it must be free with the same clauses."""
        if self.frame.calls or self.program.facts.strict_aliasing:
            return False
        # The two may find different steps for a variable that a clause would name.
        if any(
            s.role == "induction" and s.variable not in self.frame.tested for s in verdict.sharings
        ):
            return False
        loops = self.program.strict.loops_of(self.info.function)
        strict = next(loop.verdict for loop in loops if loop.node is self.node)
        return strict.is_free and _clauses(strict) == _clauses(verdict)

    @cached_property
    def iterations(self) -> Size:
        return per_execution(self.frame, self.program.executions)

    @cached_property
    def total_iterations(self) -> Size:
        return per_call(self.frame, self.program.executions)

    @cached_property
    def data_size(self) -> Size:
        return self.footprint.of(self.base_objects, self.program.overlaps)

    @property
    def footprint(self) -> Footprint:
        return _footprint(self.scope, self.program.executions)

    @cached_property
    def executed(self) -> ExecutedCounts:
        return ExecutedCounts(self.frame, self.program.executions, self.program.region)

    @cached_property
    def means(self) -> Means:
        return Means(self.frame, self.program.executions)

    @cached_property
    def defaulted(self) -> set[tuple[str, int]]:
        """The names in it and around it that took a default, with their values."""
        from loopfeat.analysis.sizes.defaults.terms import nest_terms, sizes_in

        defaults = self.program.names.defaults
        symbols = sizes_in(nest_terms(self.frame)) & defaults.keys()
        return {(str(symbol.name), defaults[symbol]) for symbol in symbols}

    @property
    def big_o(self) -> str:
        return self.growth.text

    @cached_property
    def growth(self) -> BigO:
        if self.original is not self:
            return self.original.growth
        if self.info.has_constant_size and self.frame.trips.count is not None:
            named = self.program.info(self.info.function, Purpose.NAMED_SIZES)
            for frame in named.frames:
                if frame.node is self.node and not frame.calls and frame.trips.count is not None:
                    return big_o(frame)
        return big_o(self.frame)
