"""Executing an expression for its truth.

    if (i < n && x[i] > 0.5)   // i < n, and an unknown truth

A comparison of integers, or of pointers into one array, becomes a condition on polynomials. Any
other becomes an unknown truth, under which both branches may run and neither must.
"""

from loopfeat.analysis.addresses import Pointer, Real, Value
from loopfeat.analysis.library import SideEffect, is_arithmetic
from loopfeat.analysis.summaries.effects import effect_of_touching, is_exposed, is_scalar
from loopfeat.analysis.symbolic import integers, reals
from loopfeat.analysis.symbolic.expressions import ExpressionExecutor
from loopfeat.analysis.symbolic.state import unknown_truth
from loopfeat.ir import nodes as ir
from loopfeat.ir.types import IntType, PointerType
from loopfeat.ir.walk import walk
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra.terms import ZERO, Cond, Poly, Role, Symbol

_PLAIN_OPERATIONS = (ir.Constant, ir.Load, ir.Convert, ir.Unary, ir.Binary, ir.FunctionAddress)


class ConditionExecutor(ExpressionExecutor):
    def condition(self, node: ir.Expr) -> Cond:
        match node:
            case ir.Logical():
                left = self.condition(node.left)
                is_and = node.operator == "&&"
                right, _ = self.branch(
                    left if is_and else fn.negate(left), (node.right, None), True
                )
                assert isinstance(right, Cond)
                return self._if_short((fn.all_of if is_and else fn.any_of)([left, right]))
            case ir.Conditional() if all(map(_is_test, (node.if_true, node.if_false))):
                choice = self.condition(node.condition)
                first, second = self.branch(choice, (node.if_true, node.if_false), True)
                assert isinstance(first, Cond) and isinstance(second, Cond)
                ways = [fn.all_of([choice, first]), fn.all_of([fn.negate(choice), second])]
                return self._if_short(fn.any_of(ways))
            case ir.Unary(operator="!"):
                return fn.negate(self.condition(node.operand))
            case ir.Comma():
                self.discard(node.first)
                return self.condition(node.second)
            case ir.Binary() if node.operator in ir.COMPARISONS:
                if node not in self.facts.order_dependent(self.function):
                    return self._comparison(node)
                with self.in_any_order(node):
                    self._comparison(node)
                return unknown_truth(self.depth)
        value = self.value(node)
        return (
            fn.negate(fn.equal(value, 0)) if isinstance(value, Poly) else unknown_truth(self.depth)
        )

    def _if_short(self, condition: Cond) -> Cond:
        return condition if len(condition.polys) < 32 else unknown_truth(self.depth)

    def _comparison(self, node: ir.Binary) -> Cond:
        left, right = self.value(node.left), self.value(node.right)
        if isinstance(left, Poly) and isinstance(right, Poly):
            holds = integers.compared(node.operator, left, right)
            is_blurred = self.is_over_budget and not self._is_choosing
            return fn.map_condition(holds, self.blurred) if is_blurred else holds
        if isinstance(left, Real) or isinstance(right, Real):
            return self._real_comparison(node, left, right) or unknown_truth(self.depth)
        type_ = node.left.type
        if not isinstance(type_, PointerType):
            return unknown_truth(self.depth)
        if isinstance(left, Pointer) and isinstance(right, Pointer):
            is_ordered = node.operator[0] in "<>" or (left.offset - right.offset).depth > 0
            if distance := self._distance(left, right, self.size_of(type_.target), is_ordered):
                return integers.compared(node.operator, distance, ZERO)
        elif node.operator[0] in "<>":
            self.tie_operands(node, left, right)
        return unknown_truth(self.depth)

    def _real_comparison(self, node: ir.Binary, left: Value, right: Value) -> Cond | None:
        if isinstance(left, Real) and isinstance(right, Real):
            return reals.compared(node.operator, left, right)
        # Against a number that the loop leaves alone, an integer has a threshold.
        own, index, bound = (
            (left, node.left, node.right) if left else (right, node.right, node.left)
        )
        is_integer = isinstance(index, ir.Convert) and isinstance(index.operand.type, IntType)
        if not (isinstance(own, Real) and is_integer and node.operator[0] in "<>"):
            return None
        if not self._is_steady_bound(bound):
            return None
        fresh = Symbol(Role.VALUE, self.depth - 1).poly
        threshold = self.remembered.setdefault((node, self.frame), fresh)
        assert isinstance(threshold, Poly)
        sides = (own.value, threshold) if own is left else (threshold, own.value)
        return integers.compared(node.operator, *sides)

    def _is_steady_bound(self, bound: ir.Expr) -> bool:
        loop = self.frame.node if self.frame else None
        if loop is None or loop.test is None or not loop.test.span.holds(bound.span):
            return False
        # A nested function may be written inside the test, and has variables of its own.
        if self.frame and self.calls != self.frame.calls:
            return False
        effects = self.facts.effects.of_loop(loop)

        def is_steady(node: ir.Node) -> bool:
            if isinstance(node, ir.Named):
                variable = node.variable
                is_own = not is_exposed(variable) and variable not in effects.assigned
                is_fixed = (is_own and is_scalar(variable)) or self.facts.never_changes(variable)
                return is_fixed and not effect_of_touching(node)
            if isinstance(node, ir.Call):
                return is_arithmetic(node)
            return isinstance(node, _PLAIN_OPERATIONS)

        return SideEffect.UNREADABLE not in effects.side_effects and all(
            map(is_steady, walk(bound))
        )


def _is_test(node: ir.Expr) -> bool:
    return isinstance(node, ir.Logical) or getattr(node, "operator", "") in ir.COMPARISONS
