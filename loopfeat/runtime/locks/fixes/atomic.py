"""Atomic operations in place of a lock."""

from loopfeat.features.runs.locks import FixKind
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import as_written
from loopfeat.runtime.instrument.tokens import balanced
from loopfeat.runtime.locks.fixes.layout import Fix, Layout, text_of, words_in
from loopfeat.runtime.locks.fixes.updates import READ, Update, related, updates_in
from loopfeat.runtime.locks.sections import Lock, Section
from loopfeat.runtime.patches import Change, Stretch, UnwritableError, fresh_name
from loopfeat.wording import listed

_BUILT_IN = {"+": "add", "-": "sub", "&": "and", "|": "or", "^": "xor"}


def atomic(section: Section, lock: Lock) -> Fix | None:
    """All sections that touch the same numbers change together."""
    if not lock.guards_its_data or not (own := updates_in(section, lock)):
        return None
    group, pending = {section: own}, list(own)
    while pending:
        if (others := related(pending.pop(), lock)) is None:
            return None
        pending += [update for other in others.keys() - group.keys() for update in others[other]]
        group |= others
    updates = [update for each in group.values() for update in each]
    is_observed = any(update.is_observed for update in updates)
    # A thread that looks could then see one of two updates without the other.
    if is_observed and any(len(each) > 1 for each in group.values()):
        return None
    if all(update.operator == READ for update in updates):
        return None
    changes = [
        change for each, own in group.items() for change in _rewritten(each, own, is_observed)
    ]
    names = listed([f"`{text_of(update.place)}`" for update in own])
    evidence = f"the section only updates {names}, as does all else that touches it meanwhile"
    if lines := [str(each.site.position.line) for each in group if each is not section]:
        evidence += f"; line {listed(lines)} must change with it"
    return Fix(FixKind.ATOMIC, evidence, changes)


def _rewritten(section: Section, updates: list[Update], is_observed: bool) -> list[Change]:
    layout = Layout.of(section)
    written = dict(zip(section.statements, layout.statements, strict=True))
    is_simple = not is_observed and all(u.operator not in ("max", "min") for u in updates)
    if layout.body and is_simple and not section.block and isinstance(updates[0].node, ir.Update):
        return [layout.entry.becomes("#pragma omp atomic")]
    changes = layout.without_lock()
    for update in updates:
        stretch = written[update.statement]
        is_bare = isinstance(update.statement, ir.Evaluate) and isinstance(update.node, ir.Update)
        if layout.body and is_simple and is_bare:
            changes.append(stretch.after(["#pragma omp atomic"]))
        else:
            changes.append(_with_built_in(update, stretch, is_observed))
    return changes


def _with_built_in(update: Update, statement: Stretch, is_observed: bool) -> Change:
    # A number that is looked at may tell that other data is ready, as the lock did.
    order = "__ATOMIC_SEQ_CST" if is_observed else "__ATOMIC_RELAXED"
    address = f"&{text_of(update.place)}"
    if not update.is_real and (update.operator in _BUILT_IN or update.operator == READ):
        call = f"__atomic_load_n({address}, {order})"
        if update.operator != READ:
            gives_old = not update.is_captured or (
                isinstance(update.node, ir.Update) and update.node.yields_old
            )
            name = ("fetch_{}" if gives_old else "{}_fetch").format(_BUILT_IN[update.operator])
            call = f"__atomic_{name}({address}, {operand_text(update)}, {order})"
        return (
            part_of(statement, update.node).becomes(call)
            if update.is_observed
            else statement.becomes(call + ";")
        )
    if update.is_observed:
        raise UnwritableError
    taken = words_in(statement.file, update.place.span)
    cell, value, old, new = (
        fresh_name(name, taken) for name in ("cell", "value", "seen", "wanted")
    )
    type_ = getattr(update.place.type, "name", "")
    given = getattr(as_written(update.operand).type, "name", type_) if update.operand else type_
    result = f"{old} {update.operator} {value}"
    if update.operator in ("max", "min"):
        result = f"{value} {'>' if update.operator == 'max' else '<'} {old} ? {value} : {old}"
    lines = [
        f"{given} {value} = {operand_text(update)};",
        f"{type_} *{cell} = {address}, {old}, {new};",
        f"__atomic_load({cell}, &{old}, {order});",
        f"do {new} = {result};",
        f"while (!__atomic_compare_exchange({cell}, &{old}, &{new}, 1, {order}, {order}));",
    ]
    margin = f"\n{statement.margin}"
    return statement.becomes("{" + "".join(f"{margin}  {line}" for line in lines) + margin + "}")


def operand_text(update: Update) -> str:
    assert update.operand
    whole, place = update.node.span, balanced(update.place.span)
    rest = whole.source.tokens[place.last + 1 : whole.last + 1]
    if isinstance(update.node, ir.Update) and not any("=" in token.value for token in rest):
        return "1"
    text = text_of(update.operand)
    return f"({text})" if isinstance(as_written(update.operand), ir.Comma) else text


def part_of(statement: Stretch, node: ir.Expr | ir.Place) -> Stretch:
    """Where it is written, if that is all that is written there."""
    part = Stretch.of(balanced(node.span))
    if part.text != text_of(node) or not statement.start <= part.start <= part.end <= statement.end:
        raise UnwritableError
    return part
