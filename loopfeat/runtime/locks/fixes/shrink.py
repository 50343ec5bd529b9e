"""Statements that can run before the lock is taken, or after it is let go."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from loopfeat.analysis.library import library_function
from loopfeat.features.runs.locks import FixKind
from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk, without_conversions
from loopfeat.runtime.locks.fixes.layout import Fix, Layout
from loopfeat.runtime.locks.sections import Lock, Section
from loopfeat.runtime.locks.sharing.cells import pointer_variable
from loopfeat.runtime.locks.sharing.effects import Effects
from loopfeat.runtime.patches import Change, Stretch
from loopfeat.wording import listed


@dataclass(slots=True)
class Movable:
    before: list[ir.Statement] = field(default_factory=list)
    after: list[ir.Statement] = field(default_factory=list)
    # Those of them that have a loop or a call.
    costly: list[ir.Statement] = field(default_factory=list)


def needs_no_lock(
    effects: Effects, section: Section, lock: Lock, fresh: Collection[ir.Variable] = ()
) -> bool:
    """Whether it touches only its thread's own data, and what no thread writes meanwhile."""
    uses = [use for use in effects.uses if not (use.place and pointer_variable(use.place) in fresh)]
    return (
        not effects.is_opaque
        and not any(use.is_write for use in uses)
        and not lock.survey.conflict(uses, [*lock.concurrent_uses, *section.effects.uses])
    )


def movable_in(section: Section, lock: Lock) -> Movable:
    scanner, found = lock.survey.scanner, Movable()
    effects = {statement: scanner.of(statement) for statement in section.statements}
    fixed = [each for each in (section.entry, section.exit) if each]
    effects |= {statement: scanner.of(statement) for statement in fixed}
    # To sleep beside code that is not understood may be the point of the section.
    if section.effects.is_opaque and any("sleep" in s.span.text for s in section.statements):
        return found

    def can_pass(statement: ir.Statement, others: Sequence[ir.Statement]) -> bool:
        # What is not understood may be a check that ends the thread, or may write anything.
        return not any(effects[other].is_opaque for other in others) and not any(
            _depend(statement, effects[statement], o, effects[o]) for o in [*others, *fixed]
        )

    staying: list[ir.Statement] = []
    fresh: set[ir.Variable] = set()
    for statement in section.statements:
        fresh -= effects[statement].private_writes
        if needs_no_lock(effects[statement], section, lock, fresh) and can_pass(statement, staying):
            found.before.append(statement)
            fresh |= _newly_allocated(statement) & effects[statement].private_writes
        else:
            # It may have handed a new block to the other threads.
            staying.append(statement)
            fresh.clear()
    later: list[ir.Statement] = []
    for statement in reversed(staying):
        # What braces of `critical` declare is gone after them.
        hidden = _declared(staying) if section.entry is None else set()
        is_in_scope = hidden.isdisjoint(token.value for token in statement.span.tokens)
        if (
            needs_no_lock(effects[statement], section, lock)
            and can_pass(statement, later)
            and is_in_scope
        ):
            found.after.insert(0, statement)
        else:
            later.append(statement)
    found.costly = [s for s in (*found.before, *found.after) if effects[s].has_work]
    return found if later else Movable()


def _depend(first: ir.Statement, one: Effects, second: ir.Statement, other: Effects) -> bool:
    names = [{token.value for token in statement.span.tokens} for statement in (first, second)]
    return bool(
        one.private_writes & (other.private_reads | other.private_writes)
        or one.private_reads & other.private_writes
        or _declared([first]) & names[1]
        or _declared([second]) & names[0]
        # A declaration of a type leaves no node.
        or (names[0] | names[1]) & {"typedef", "enum"}
    )


def _declared(statements: Sequence[ir.Statement]) -> set[str]:
    """The names that outlast these statements."""
    return {
        node.place.variable.name
        for statement in statements
        for node in walk(statement)
        if isinstance(node, ir.Declare)
        and not (node.place.variable.scope and statement.span.holds(node.place.variable.scope))
    }


def _newly_allocated(statement: ir.Statement) -> set[ir.Variable]:
    while isinstance(statement, ir.Block) and len(statement.statements) == 1:
        statement = statement.statements[0]
    node = statement.expression if isinstance(statement, ir.Evaluate) else statement
    if isinstance(node, ir.Assign | ir.Declare) and isinstance(node.place, ir.Named) and node.value:
        call = without_conversions(node.value)
        entry = library_function(call.function) if isinstance(call, ir.Call) else None
        if entry and entry.returns_fresh and entry.returns_into is None:
            return {node.place.variable}
    return set()


def shrink(section: Section, lock: Lock) -> Fix | None:
    movable = movable_in(section, lock)
    if not movable.costly:
        return None
    layout = Layout.of(section)
    written = dict(zip(section.statements, layout.statements, strict=True))
    before, after = ([written[s] for s in moved] for moved in (movable.before, movable.after))
    lines = [str(statement.span.start.line) for statement in (*movable.before, *movable.after)]
    evidence = (
        f"the statement{'s' * (len(lines) > 1)} at line{'s' * (len(set(lines)) > 1)} "
        f"{listed(lines)} can leave: "
        "no other thread writes what is read there, or sees what is written"
    )
    changes = [stretch.removed() for stretch in (*before, *after)]
    return Fix(FixKind.SHRINK, evidence, [*changes, *_placed(layout, before, after)])


def _placed(layout: Layout, before: list[Stretch], after: list[Stretch]) -> list[Change]:
    first, last = layout.entry, layout.exit or layout.body
    assert last
    margin = (layout.body or first).margin
    opening, closing = ([each.text for each in moved] for moved in (before, after))
    if layout.body:
        # The directive and its block were one statement, with a scope of their own.
        opening, closing = ["{", *opening], [*closing, "}"]
        text = "".join(f"{margin}{line}\n" for line in opening)
        entering = Change(Stretch(first.file, first.line_start, first.line_start), text)
    else:
        entering = first._replace(end=first.start).becomes(
            "".join(f"{line}\n{margin}" for line in opening)
        )
    return [
        entering,
        last._replace(start=last.end).becomes("".join(f"\n{margin}{line}" for line in closing)),
    ]
