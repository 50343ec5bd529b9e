"""Whether a loop's header has the form that OpenMP requires, and means the same under it."""

from loopfeat.analysis.program import LoopAnalysis
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.source import Span
from loopfeat.ir.types import IntType, PointerType
from loopfeat.ir.walk import as_written, loaded_variable, walk
from loopfeat.polyhedra import functions as fn
from loopfeat.polyhedra import solver
from loopfeat.polyhedra.terms import Poly

_PLAIN = (
    *(ir.Constant, ir.SizeOf, ir.Load, ir.AddressOf, ir.FunctionAddress, ir.Convert, ir.Unary),
    *(ir.Binary, ir.Logical, ir.Conditional, ir.Named, ir.Pointee, ir.Element, ir.Member),
)
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


def canonical_index(loop: LoopAnalysis) -> ir.Variable | None:
    node, frame = loop.node, loop.frame
    index, start = _start(node)
    if index is None or start is None or not _is_index_type(index.type):
        return None
    amount, (relation, bound) = _amount(node.step, index), _bound(node.test, index)
    step = frame.inductions.get(index)
    if amount is None or bound is None or step is None:
        return None
    # These three are evaluated once, and perhaps where the clauses' copies already stand in.
    shared_out = {sharing.variable for sharing in loop.verdict.sharings} | {index}
    is_pure = loop.program.facts.effects.is_pure
    for part in walk(start, amount, bound):
        is_plain = isinstance(part, _PLAIN) or (isinstance(part, ir.Call) and is_pure(part))
        if not is_plain or (isinstance(part, ir.Named) and part.variable in shared_out):
            return None
    writes = [
        access for access in loop.scope.accesses if access.is_write and access.scalar is index
    ]
    if len(writes) != 1 or frame.trips.has_proviso or not _heads_for(relation, step):
        return None
    if relation == "!=" and (frame.has_wrapping_index or not isinstance(amount, ir.Constant)):
        return None
    if any(_is_settled_by_type(type_, relation, bound) for type_ in (index.type, bound.type)):
        return None
    return index if _converts_alike(loop, index, bound) else None


def first_test(loop: ir.Loop, index: ir.Variable) -> str:
    """Of a canonical loop: C that tells, before it, whether it runs at all."""
    start, relation, bound = header_of(loop, index)
    sides = [
        side.span.text
        if len(side.span.tokens) == 1 or isinstance(as_written(side), ir.Load)
        else f"({side.span.text})"
        for side in (start, bound)
    ]
    is_converted = (
        as_written(start).type != types.unqualified(index.type) and not sides[0].isdecimal()
    )
    cast = f"({name})" if is_converted and (name := getattr(index.type, "name", "")) else ""
    return f"{cast}{sides[0]} {relation} {sides[1]}"


def header_of(loop: ir.Loop, index: ir.Variable) -> tuple[ir.Expr, str, ir.Expr]:
    """Of a canonical loop: its start, its relation with the index on the left, and its bound."""
    (_, start), (relation, bound) = _start(loop), _bound(loop.test, index)
    assert start is not None and bound is not None
    return start, relation, bound


def has_room(loop: LoopAnalysis, index: ir.Variable) -> bool:
    """Compilers count the iterations as (end - start + step - 1) / step, in the index's type."""
    type_, own, count = index.type, loop.frame.index, loop.frame.trips.count
    if not isinstance(type_, IntType) or count is None:
        return True
    is_narrow = type_.bits < types.INT.bits
    if own is None or own.name != index.name or not own.step.is_constant:
        return not is_narrow
    reach = own.step * (count + 1)
    span = reach if own.step.offset > 0 else -reach
    end = own.start + own.step * count
    fits = fn.all_of(
        [
            fn.within(span, -type_.highest, type_.highest + 2),
            fn.within(end, type_.lowest, type_.highest + 1),
        ]
    )
    if is_narrow:
        return solver.proves(loop.scope.outer_facts, fits)
    return solver.may_hold((*loop.scope.outer_facts, fn.any_of([fits, fn.less(count, 1)])))


def _is_index_type(type_: types.Type) -> bool:
    if isinstance(type_, PointerType):
        is_object = not isinstance(type_.target, (types.VoidType, types.FunctionType))
        return is_object and bool(types.size_of(type_.target))
    # gcc 12 crashes on an index that is an enum.
    return isinstance(type_, IntType) and type_.bits in (8, 16, 32, 64) and not type_.is_enum


def _start(loop: ir.Loop) -> tuple[ir.Variable | None, ir.Expr | None]:
    """`i = start` or `T i = start`, with no brackets or braces of its own."""
    first: ir.Node | None = loop.initialiser
    if isinstance(first, ir.Block) and len(first.statements) == 1:
        first = first.statements[0]
    elif isinstance(first, ir.Evaluate):
        first = first.expression
    if not isinstance(first, (ir.Assign, ir.Declare)) or not isinstance(first.place, ir.Named):
        return None, None
    tokens, at = loop.span.source.tokens, first.place.span.first
    is_first = isinstance(first, ir.Declare) or at == loop.span.first + 2
    is_bare = is_first and tokens[at + 1].value == "=" and tokens[at + 2].value != "{"
    return (first.place.variable, first.value) if is_bare else (None, None)


def _amount(step: ir.Expr | None, index: ir.Variable) -> ir.Expr | None:
    """What `i++`, `i += e`, `i = i + e` or `i = e + i` adds or takes away."""
    if not isinstance(step, (ir.Update, ir.Assign)) or _is_bracketed(step.span):
        return None
    if not isinstance(step.place, ir.Named) or step.place.variable is not index:
        return None
    change = as_written(step.value) if isinstance(step, ir.Assign) else step
    if not isinstance(change, (ir.Update, ir.Binary)) or change.operator not in ("+", "-"):
        return None
    if isinstance(change, ir.Update):
        amount = change.operand
    elif _is_index(change.left, index):
        amount = change.right
    elif _is_index(change.right, index) and change.operator == "+":
        amount = change.left
    else:
        return None
    written = as_written(amount).type
    # OpenMP reads the direction off the sign, which an unsigned amount that wraps would lose.
    is_wrapped = isinstance(amount, ir.Constant) and (amount.value or 0) >= types.INT.highest
    is_plain = step.span.tokens[0].value in (index.name, "++", "--")
    return amount if isinstance(written, IntType) and is_plain and not is_wrapped else None


def _bound(test: ir.Expr | None, index: ir.Variable) -> tuple[str, ir.Expr | None]:
    if isinstance(test, ir.Binary) and test.operator in _TURNED and not _is_bracketed(test.span):
        if _is_index(test.left, index):
            return test.operator, test.right
        if _is_index(test.right, index):
            return _TURNED[test.operator], test.left
    return "", None


def _is_index(operand: ir.Expr, index: ir.Variable) -> bool:
    return loaded_variable(as_written(operand)) is index


def _heads_for(relation: str, step: Poly) -> bool:
    if relation == "!=":
        return step.as_int in (1, -1)
    return not step.is_constant or (step.offset > 0 if relation[0] == "<" else step.offset < 0)


def _is_settled_by_type(type_: types.Type, relation: str, bound: ir.Expr) -> bool:
    """gcc folds a test such as `u < 0` away before it looks for the form."""
    if not isinstance(type_, IntType) or not isinstance(bound, ir.Constant) or relation == "!=":
        return False
    return bound.value == (type_.lowest if relation in ("<", ">=") else type_.highest)


def _converts_alike(loop: LoopAnalysis, index: ir.Variable, bound: ir.Expr) -> bool:
    """OpenMP converts the bound to the index's type, where C may convert the index."""
    own, compared_in = types.unqualified(index.type), bound.type
    if not isinstance(own, IntType):
        return as_written(bound).type == own
    if not isinstance(compared_in, IntType):
        return False
    if not compared_in.holds(own):
        first = loop.frame.index
        rises = first is not None and first.name == index.name and (first.step.as_int or 0) > 0
        if not (
            first and rises and solver.proves(loop.scope.outer_facts, fn.at_least(first.start, 0))
        ):
            return False
    if isinstance(bound, ir.Constant):
        return isinstance(bound.value, int) and own.wrap(bound.value) == bound.value
    # A signed index would overflow before it met a bound that it cannot hold.
    is_wide = not own.wraps and own.bits >= types.INT.bits
    return is_wide or types.converts_exactly(as_written(bound).type, own)


def _is_bracketed(part: Span) -> bool:
    tokens = part.source.tokens
    depth = 0
    for token in part.tokens[:-1]:
        depth += (token.value == "(") - (token.value == ")")
        if depth == 0:
            return tokens[part.first - 1].value == "("
    return True
