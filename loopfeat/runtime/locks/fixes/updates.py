"""Sections that do nothing to shared data but update single numbers."""

from dataclasses import dataclass, replace

from loopfeat.analysis.summaries.effects import is_volatile
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import as_written, children, same_code, walk
from loopfeat.runtime.locks.fixes.shrink import needs_no_lock
from loopfeat.runtime.locks.sections import Lock, Section
from loopfeat.runtime.locks.sharing.cells import cell_of
from loopfeat.runtime.locks.sharing.effects import Use

READ = "read"
_OPERATORS = ("+", "-", "*", "&", "|", "^")


@dataclass(frozen=True, slots=True)
class Update:
    """`operator` is one of C's, `max`, `min` or `read`."""

    statement: ir.Statement
    place: ir.Place
    operator: str
    operand: ir.Expr | None
    # The expression that does it, and whether its value is used.
    node: ir.Expr
    is_captured: bool = False

    @property
    def use(self) -> Use:
        return Use(cell_of(self.place), self.operator != READ, self.node, self.place)

    @property
    def is_observed(self) -> bool:
        return self.is_captured or self.operator == READ

    @property
    def is_real(self) -> bool:
        return isinstance(self.place.type, types.FloatType)


def updates_in(section: Section, lock: Lock) -> list[Update] | None:
    """None if any of its statements needs the lock for something else."""
    found = []
    for statement in section.statements:
        effects = lock.survey.scanner.of(statement)
        if needs_no_lock(effects, section, lock):
            continue
        update = _match(statement, statement)
        if (
            not update
            or not _is_number(update)
            or not any(u.place is update.place for u in effects.uses)
        ):
            return None
        parts = [*children(update.place), *filter(None, [update.operand])]
        target = statement.expression if isinstance(statement, ir.Evaluate) else statement
        parts += [target.place] if update.is_observed and isinstance(target, ir.Assign) else []
        if (
            not needs_no_lock(lock.survey.scanner.of(*parts), section, lock)
            or len(effects.writes) > 1
        ):
            return None
        if update.operator == READ and effects.writes:
            return None
        found.append(update)
    return found or None


def related(update: Update, lock: Lock) -> dict[Section, list[Update]] | None:
    """The sections that may touch its cell while threads run, if all only update numbers."""
    found = {}
    for section in lock.sections or ():
        if section.site.node in lock.concurrent and lock.survey.conflict(
            [update.use._replace(is_write=True)], section.effects.uses
        ):
            if (own := updates_in(section, lock)) is None:
                return None
            found[section] = own
    return found


def _match(node: ir.Node, statement: ir.Statement) -> Update | None:
    match node:
        case ir.Block(statements=(only,)):
            return _match(only, statement)
        case ir.Evaluate():
            return _match(node.expression, statement)
        case ir.Update() if node.operator in _OPERATORS:
            return Update(statement, node.place, node.operator, node.operand, node)
        case ir.If(if_false=None):
            return _guarded_store(node, statement)
        case ir.Assign() | ir.Declare() if node.value:
            return _assignment(node.place, as_written(node.value), node, statement)
    return None


def _assignment(
    place: ir.Place, value: ir.Expr, node: ir.Node, statement: ir.Statement
) -> Update | None:
    if isinstance(value, ir.Load):
        return Update(statement, value.place, READ, None, value)
    if isinstance(value, ir.Conditional) and isinstance(node, ir.Assign):
        return _choice(node, value, statement)
    if isinstance(value, ir.Update) and value.operator in _OPERATORS:
        return Update(
            statement, value.place, value.operator, value.operand, value, is_captured=True
        )
    if (
        isinstance(value, ir.Binary)
        and value.operator in _OPERATORS
        and isinstance(node, ir.Assign)
    ):
        orders = [(value.left, value.right), (value.right, value.left)]
        for own, operand in orders[: 1 if value.operator == "-" else 2]:
            if _loads(own, place):
                return Update(statement, place, value.operator, operand, node)
    return None


def _guarded_store(node: ir.If, statement: ir.Statement) -> Update | None:
    body = node.if_true
    while isinstance(body, ir.Block) and len(body.statements) == 1:
        body = body.statements[0]
    store = body.expression if isinstance(body, ir.Evaluate) else None
    if not isinstance(store, ir.Assign):
        return None
    return _extreme(store, node.condition, store.value, statement)


def _choice(store: ir.Assign, value: ir.Conditional, statement: ir.Statement) -> Update | None:
    if _loads(value.if_false, store.place):
        return _extreme(store, value.condition, value.if_true, statement)
    # With reals, this way round would store a NaN.
    if _loads(value.if_true, store.place) and isinstance(store.place.type, types.IntType):
        found = _extreme(store, value.condition, value.if_false, statement)
        return found and replace(found, operator="min" if found.operator == "max" else "max")
    return None


def _extreme(
    store: ir.Assign, condition: ir.Expr, stored: ir.Expr, statement: ir.Statement
) -> Update | None:
    """`stored` is stored if the condition holds."""
    test = as_written(condition)
    if not isinstance(test, ir.Binary) or test.operator not in ("<", "<=", ">", ">="):
        return None
    for own, new, larger in ((test.right, test.left, ">"), (test.left, test.right, "<")):
        is_same_type = types.unqualified(as_written(new).type) == types.unqualified(
            store.place.type
        )
        has_call = any(isinstance(part, ir.Call) for part in walk(new))
        if (
            _loads(own, store.place)
            and same_code(as_written(new), as_written(stored))
            and is_same_type
            and not has_call
        ):
            operator = "max" if test.operator[0] == larger else "min"
            return Update(statement, store.place, operator, new, store)
    return None


def _loads(value: ir.Expr, place: ir.Place) -> bool:
    value = as_written(value)
    return isinstance(value, ir.Load) and same_code(value.place, place)


def _is_number(update: Update) -> bool:
    """Of a type in which to regroup updates changes nothing but rounding."""
    place, type_ = update.place, update.place.type
    if is_volatile(place) or (isinstance(place, ir.Member) and place.field.bits is not None):
        return False
    if isinstance(type_, types.FloatType):
        return type_.name in ("float", "double")
    is_whole = update.operand is None or isinstance(as_written(update.operand).type, types.IntType)
    return (
        isinstance(type_, types.IntType)
        and is_whole
        and type_.size <= 8
        and type_.name != "_Bool"
        and not type_.is_enum
    )
