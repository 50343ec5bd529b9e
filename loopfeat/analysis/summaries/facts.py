"""What is known about a whole program before any function is executed."""

from collections.abc import Sequence
from functools import cache

from loopfeat.analysis.library import SideEffect
from loopfeat.analysis.pointers.points_to import PointsTo
from loopfeat.analysis.summaries.effects import (
    EffectAnalysis,
    effect_of_touching,
    is_scalar,
    jumps_out,
)
from loopfeat.analysis.summaries.errno_flow import may_read_errno_of_loop
from loopfeat.analysis.summaries.evaluation_order import order_dependent
from loopfeat.analysis.summaries.indices import (
    assigned_in_body,
    confined_indices,
    fixed_bounds,
    has_intricate_bounds,
    updates_in,
)
from loopfeat.analysis.summaries.reductions import ReductionMatcher
from loopfeat.declaring import cached_property
from loopfeat.ir import nodes as ir


class ProgramFacts:
    def __init__(self, units: Sequence[ir.Unit], strict_aliasing: bool, is_whole: bool) -> None:
        self.strict_aliasing = strict_aliasing
        self.is_whole = is_whole
        self.functions = [function for unit in units for function in unit.functions]
        self._statics = dict.fromkeys(variable for unit in units for variable in unit.statics)
        self.confined_indices = cache(confined_indices)
        self.has_intricate_bounds = cache(has_intricate_bounds)
        self.fixed_bounds = cache(fixed_bounds)
        self.effect_of_touching = cache(effect_of_touching)
        self.updates_in = cache(updates_in)
        self.jumps_out = cache(jumps_out)
        self.assigned_in_body = cache(assigned_in_body)
        self.order_dependent = cache(lambda function: order_dependent(function, self.effects))
        self._changed_in_loops: dict[ir.Function, set[ir.Variable]] = {}

    @cached_property
    def points_to(self) -> PointsTo:
        return PointsTo(self.functions, self._statics)

    @cached_property
    def effects(self) -> EffectAnalysis:
        return EffectAnalysis(self.points_to)

    @cached_property
    def reductions(self) -> ReductionMatcher:
        return ReductionMatcher(self.effects.is_pure)

    @cached_property
    def callers(self) -> dict[ir.Function, list[ir.Function]]:
        callers: dict[ir.Function, list[ir.Function]] = {
            function: [] for function in self.functions
        }
        for function in self.functions:
            for callee in dict.fromkeys(callee for _, callee in self.effects.own(function).calls):
                callers.setdefault(callee, []).append(function)
        return callers

    @cached_property
    def _assigned(self) -> set[ir.Variable] | None:
        """None if some unreadable code may assign anything."""
        own = [self.effects.own(function) for function in self.functions]
        if any(SideEffect.UNREADABLE in effects.side_effects for effects in own):
            return None
        return {variable for effects in own for variable in effects.assigned}

    @cached_property
    def may_read_errno_of_loop(self) -> bool:
        return may_read_errno_of_loop(self.effects, self.callers, list(self._statics))

    @cached_property
    def constructors(self) -> list[ir.Function]:
        return [f for f in self.functions if "constructor" in f.callable.attributes]

    def starts_program(self, function: ir.Function) -> bool:
        """Whether only constructors can have run before it."""
        is_main = function.name == "main" and not function.callable.is_static
        return is_main and not function.callable.address_taken and not self.callers[function]

    def never_changes(self, variable: ir.Variable) -> bool:
        qualifiers = variable.type.qualifiers
        if "volatile" in qualifiers or not variable.outlives_call:
            return False
        if "const" in qualifiers:
            return True
        is_sealed = variable.storage is ir.Storage.STATIC or (self.is_whole and variable.is_defined)
        if not is_sealed or variable.address_taken or self._assigned is None:
            return False
        return is_scalar(variable) and variable not in self._assigned

    def changed_in_loops(self, function: ir.Function) -> set[ir.Variable]:
        if function not in self._changed_in_loops:
            self._changed_in_loops[function] = {
                variable
                for loop in function.loops
                for variable in self.effects.of_loop(loop).assigned
            }
        return self._changed_in_loops[function]
