"""The analyses of one program, each run when it is first asked for."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from loopfeat.analysis.dependence.reasons import Verdict
from loopfeat.analysis.dependence.verdict import decide
from loopfeat.analysis.facts import ProgramFacts
from loopfeat.analysis.lanes import Family, LaneBuilder
from loopfeat.analysis.operations import Counts, count_operations
from loopfeat.analysis.overlap import OverlapAnalysis
from loopfeat.analysis.scope import LoopScope
from loopfeat.analysis.sizes.executions import Executions
from loopfeat.analysis.sizes.footprint import footprint
from loopfeat.analysis.sizes.growth import big_o
from loopfeat.analysis.sizes.iterations import per_call, per_execution
from loopfeat.analysis.sizes.naming import Names
from loopfeat.analysis.sizes.size import Size
from loopfeat.analysis.symbolic.loops import execute
from loopfeat.analysis.symbolic.machine import Purpose
from loopfeat.analysis.trace import LoopFrame, Trace
from loopfeat.ir import nodes as ir


class Program:
    def __init__(
        self,
        units: Sequence[ir.Unit],
        params: Mapping[str, int],
        strict_aliasing: bool,
        is_whole: bool,
    ) -> None:
        self.facts = ProgramFacts(units, strict_aliasing, is_whole)
        self.names = Names(params)
        self.executions = Executions(self.names)
        self.overlaps = OverlapAnalysis(self.facts, self.trace)
        self.lanes = LaneBuilder(self.overlaps)
        self._traces: dict[tuple[ir.Function, Purpose], Trace] = {}
        self._analyses: dict[LoopFrame, LoopAnalysis] = {}

    def trace(self, function: ir.Function, purpose: Purpose = Purpose.FUNCTION) -> Trace:
        if (function, purpose) not in self._traces:
            self._traces[function, purpose] = execute(self.facts, function, purpose)
        return self._traces[function, purpose]

    def loops_of(self, function: ir.Function) -> list["LoopAnalysis"]:
        if not function.loops:
            return []
        trace = self.trace(function)
        frames = {frame.node: frame for frame in trace.frames if not frame.calls}
        return [self.analysis_of(trace, frames[loop]) for loop in function.loops]

    def analysis_of(self, trace: Trace, frame: LoopFrame) -> "LoopAnalysis":
        if frame not in self._analyses:
            self._analyses[frame] = LoopAnalysis(self, trace, frame)
        return self._analyses[frame]


class LoopAnalysis:
    def __init__(self, program: Program, trace: Trace, frame: LoopFrame) -> None:
        self.program = program
        self.trace = trace
        self.frame: LoopFrame = frame
        self.node = frame.node
        self.scope = LoopScope(frame)

    @cached_property
    def families(self) -> list[Family]:
        return self.program.lanes.families(self.scope)

    @cached_property
    def counts(self) -> Counts:
        return count_operations(self.node, self.program.facts.effects.is_pure)

    @cached_property
    def verdict(self) -> Verdict:
        return decide(self.scope, self.families, self.trace, self.program.overlaps)

    @cached_property
    def iterations(self) -> Size:
        return per_execution(self.frame, self.program.executions)

    @cached_property
    def total_iterations(self) -> Size:
        return per_call(self.frame, self.program.executions)

    @cached_property
    def data_size(self) -> Size:
        return footprint(self.scope, self.families, self.program.executions, self.program.overlaps)

    @cached_property
    def big_o(self) -> str:
        if self.trace.has_constant_size and self.frame.trips.count is not None:
            named = self.program.trace(self.trace.function, Purpose.NAMED_SIZES)
            for frame in named.frames:
                if frame.node is self.node and not frame.calls and frame.trips.count is not None:
                    return big_o(frame)
        return big_o(self.frame)
