"""Expressions whose result depends on the order of their operands, which C leaves open.

In `g + tick()`, gcc may read `g` before the call or after it.
"""

from itertools import permutations

from loopfeat.analysis.pointers.graph import ANYTHING, Targets
from loopfeat.analysis.summaries.effects import EffectAnalysis, Effects, is_exposed
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import children, walk

# More operands than this are not compared pair by pair.
_MOST_OPERANDS = 32


def order_dependent(function: ir.Function, effects: EffectAnalysis) -> set[ir.Node]:
    """Without a call or a block in an operand, such an expression would be undefined."""
    found: set[ir.Node] = set()
    acting: set[ir.Node] = set()
    calling: set[ir.Node] = set()
    nodes = list(walk(function.body))
    if {ir.Call, ir.StatementExpr, ir.Braced}.isdisjoint(map(type, nodes)):
        return found
    for node in [node for node in reversed(nodes) if not _is_leaf(node)]:
        parts = children(node)
        acts, calls = not acting.isdisjoint(parts), not calling.isdisjoint(parts)
        # The items of an initialiser run one by one, but in any order.
        if (
            acts
            and (calls or isinstance(node, ir.Braced))
            and _operands_interfere(node, acting, effects)
        ):
            found.add(node)
        if calls or isinstance(node, (ir.Call, ir.StatementExpr)):
            calling.add(node)
        if acts or _acts(node, effects):
            acting.add(node)
    return found


def _is_leaf(node: ir.Node) -> bool:
    return type(node.place if type(node) is ir.Load else node) in (ir.Named, ir.Constant)


def _acts(node: ir.Node, effects: EffectAnalysis) -> bool:
    return isinstance(node, (ir.Assign, ir.Update, ir.StatementExpr)) or (
        isinstance(node, ir.Call) and not effects.is_pure(node)
    )


def _operands_interfere(node: ir.Node, acting: set[ir.Node], analysis: EffectAnalysis) -> bool:
    # A place's operands are compared by the expression that uses it.
    if isinstance(node, (ir.Load, ir.AddressOf, ir.Assign, ir.Update)):
        operands = [*_operands_of(node.place), *children(node)[1:]]
        if isinstance(node, ir.Update):
            operands.append(ir.Load(node.type, node.span, node.place))
    elif isinstance(node, (ir.Binary, ir.Call, ir.Braced)):
        operands = children(node)
    else:
        return False
    operands = [o for o in operands if not isinstance(o, (ir.Constant, ir.FunctionAddress))]
    if len(operands) < 2 or acting.isdisjoint(operands):
        return False
    if len(operands) > _MOST_OPERANDS:
        return True
    uses = {operand: _Uses(operand, analysis) for operand in operands}
    return any(
        one in acting and uses[one].disturbs(uses[other])
        for one, other in permutations(operands, 2)
        # The load that stands for an update holds the place's own operands once more.
        if other.span is not node.span or one not in _operands_of(getattr(other, "place", other))
    )


def _operands_of(place: ir.Node) -> list[ir.Node]:
    if not isinstance(place, ir.Place):
        return [place]
    return [operand for part in children(place) for operand in _operands_of(part)]


class _Uses:
    def __init__(self, operand: ir.Node, analysis: EffectAnalysis) -> None:
        nodes, points_to = list(walk(operand)), analysis.points_to
        effects: Effects = analysis.of_nodes(nodes)
        self.analysis, self.nodes, self.calls = analysis, nodes, effects.calls
        self.assigned = effects.assigned.keys() - effects.declared
        self.may_jump = any(isinstance(node, ir.Jump) for node in nodes)
        self.named = {node.variable for node in nodes if isinstance(node, ir.Named)}
        own = {points_to.variable(variable) for variable in effects.declared}
        written = [target for target, _ in effects.writes]
        written += [points_to.variable(v) for v in self.assigned if is_exposed(v)]
        written += [ANYTHING] if effects.clobbers_all else []
        self.written: Targets = points_to.resolve(written) - own
        self.touched: Targets = self.written | (points_to.resolve(effects.reads) - own)

    def disturbs(self, other: "_Uses") -> bool:
        if not self.assigned.isdisjoint(other.named) or (
            other.may_jump and (self.assigned or self.written)
        ):
            return True
        is_wild = ANYTHING in self.written | other.touched and self.written and other.touched
        shared = self.written & other.touched
        return bool(is_wild) or any(self._meets(other, target.origin) for target in shared)

    def _meets(self, other: "_Uses", origin: object) -> bool:
        """An array that goes by its name alone is told apart by constant subscripts."""
        if not isinstance(origin, ir.Variable) or origin.address_taken:
            return True
        mine, theirs = self._elements(origin), other._elements(origin)
        return None in mine | theirs or not mine.isdisjoint(theirs)

    def _elements(self, array: ir.Variable) -> set[object]:
        """None stands for any other use of it."""
        callees = list(dict.fromkeys(callee for _, callee in self.calls))
        for callee in callees:
            callees += dict.fromkeys(
                f for _, f in self.analysis.own(callee).calls if f not in callees
            )
        nodes = [*self.nodes, *walk(*[callee.body for callee in callees])]
        if any(isinstance(node, ir.Call) and node.function is None for node in nodes):
            return {None}
        indices = {n.array: n.index for n in nodes if isinstance(n, ir.Element)}
        uses = [n for n in nodes if isinstance(n, ir.Named) and n.variable is array]
        found = [indices.get(use) for use in uses]
        return {index.value if isinstance(index, ir.Constant) else None for index in found} or {
            None
        }
