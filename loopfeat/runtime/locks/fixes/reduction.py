"""A copy of the number for each thread, and one update of the shared one at the end."""

from loopfeat.features.runs.locks import FixKind
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import children, outermost, walk
from loopfeat.runtime.locks.fixes.atomic import part_of
from loopfeat.runtime.locks.fixes.layout import Fix, Layout, text_of, words_in
from loopfeat.runtime.locks.fixes.shrink import needs_no_lock
from loopfeat.runtime.locks.fixes.updates import Update, related, updates_in
from loopfeat.runtime.locks.sections import Lock, Section
from loopfeat.runtime.patches import Change, Stretch, directive_before, fresh_name
from loopfeat.wording import listed


def reduction(section: Section, lock: Lock) -> Fix | None:
    if section.site.node not in lock.concurrent:
        return None
    if not lock.guards_its_data or not (updates := updates_in(section, lock)):
        return None
    group: dict[Section, list[Update]] = {section: updates}
    for update in updates:
        if (others := related(update, lock)) is None:
            return None
        meeting = [
            u
            for own in (updates, *others.values())
            for u in own
            if lock.survey.conflict([u.use], [update.use])
        ]
        if any(u.is_observed or _combiner(u) != _combiner(update) for u in meeting):
            return None
        # Equal terms give one result in any order, and another if they are grouped.
        if _rounds(update) and not any(
            isinstance(n, ir.Load | ir.Call) for n in walk(update.operand)
        ):
            return None
        group |= others
    changes = (
        _as_clause(group, lock) if section.entry is None else _with_locals(section, updates, lock)
    )
    if not changes:
        return None
    names = listed([f"`{text_of(update.place)}`" for update in updates])
    evidence = (
        f"threads only accumulate into {names}, and none reads the result until all have ended"
    )
    if any(map(_rounds, updates)):
        evidence += "; the terms are grouped anew, so rounding may change the last digits"
    return Fix(FixKind.REDUCTION, evidence, changes)


def _rounds(update: Update) -> bool:
    return update.is_real and update.operator not in ("max", "min")


def _combiner(update: Update) -> str:
    return update.operator.replace("-", "+")


def _as_clause(group: dict[Section, list[Update]], lock: Lock) -> list[Change] | None:
    """Every section must be in the text of one team, as only that sees the copies."""
    code = lock.survey.code
    teams = {tuple(filter(code.starts_threads, code.around(each.site.node))) for each in group}
    if len(teams) > 1 or len(around := teams.pop()) != 1 or lock.survey.concurrency.has_own_threads:
        return None
    (team,) = around
    callers = [c for c in code.callers[code.function_of[team]] if c in lock.concurrent]
    directives = [p for node in walk(team) for p in code.directives(node)]
    if (
        callers
        or not directives[0].starts("omp", "parallel")
        or any(p.has("task", "taskloop") for p in directives)
    ):
        return None
    updates = [update for own in group.values() for update in own]
    clauses: dict[str, None] = {}
    for update in updates:
        variable = update.place.variable if isinstance(update.place, ir.Named) else None
        others = related(update, lock)
        if not variable or others is None or others.keys() - group.keys() or update.is_observed:
            return None
        if (variable.scope and team.span.holds(variable.scope)) or variable.is_thread_local:
            return None
        clauses[f" reduction({_combiner(update)} : {text_of(update.place)})"] = None
    directive = directive_before(Stretch.of(team.span), r"omp parallel\b")
    changes = [change for section in group for change in Layout.of(section).without_lock()]
    return [directive._replace(start=directive.end).becomes("".join(clauses)), *changes]


def _with_locals(section: Section, updates: list[Update], lock: Lock) -> list[Change] | None:
    loop = _loop_to_leave(section, updates, lock)
    if loop is None or len({text_of(update.place) for update in updates}) < len(updates):
        return None
    layout, whole = Layout.of(section), Stretch.of(loop.span)
    assert layout.exit
    written = dict(zip(section.statements, layout.statements, strict=True))
    taken = words_in(whole.file, loop.span)
    changes, before, after, tests = layout.without_lock(), [], [], []
    for update in updates:
        cell, operator = text_of(update.place), _combiner(update)
        words = [token.value for token in update.place.span.tokens if token.value.isidentifier()]
        local = fresh_name(f"own_{words[-1]}", taken)
        taken.add(local)
        places = [
            n
            for n in walk(update.statement)
            if isinstance(n, ir.Place) and n.span.text == update.place.span.text
        ]
        changes += {part_of(written[update.statement], place).becomes(local) for place in places}
        before.append(f"{getattr(update.place.type, 'name', '')} {local} = {_identity(update)};")
        tests.append(f"{local} != {_identity(update)}")
        if operator not in ("max", "min"):
            after.append(f"{cell} {operator}= {local};")
        else:
            after.append(
                f"if ({local} {'>' if operator == 'max' else '<'} {cell}) {cell} = {local};"
            )
    margin = f"\n{whole.margin}"
    opening = "".join(line + margin for line in ("{", *before))
    # If the section never ran, its pointers may lead nowhere.
    update_once = [f"  {line}" for line in (layout.entry.text, *after, layout.exit.text)]
    ending = (f"if ({' || '.join(tests)}) {{", *update_once, "}", "}")
    closing = "".join(margin + line for line in ending)
    return [
        whole._replace(end=whole.start).becomes(opening),
        *changes,
        whole._replace(start=whole.end).becomes(closing),
    ]


def _identity(update: Update) -> str:
    type_ = update.place.type
    all_ones = f"({getattr(type_, 'name', '')})-1"
    if update.operator not in ("max", "min"):
        return {"*": "1", "&": all_ones}.get(update.operator, "0")
    if not isinstance(type_, types.IntType):
        return f"{'-' * (update.operator == 'max')}__builtin_inf()"
    if not type_.signed:
        return "0" if update.operator == "max" else all_ones
    return f"-{type_.highest} - 1" if update.operator == "max" else str(type_.highest)


def _loop_to_leave(section: Section, updates: list[Update], lock: Lock) -> ir.Loop | None:
    """The outermost that always runs to its end, and in which the lock and the cells stay put."""
    survey, step = lock.survey, section.site.step
    assert step
    # A thread that is cancelled in the loop would take its own total with it.
    if any(call.function and call.function.name == "pthread_cancel" for call in survey.code.calls):
        return None
    parts = [*step.call.arguments, *[part for update in updates for part in children(update.place)]]
    addresses = survey.scanner.of(*parts)
    if not needs_no_lock(addresses, section, lock) or any(
        isinstance(n, ir.Call) for n in walk(*parts)
    ):
        return None
    wholes = [outermost(update.place) for update in updates]
    named = {n.variable for n in walk(*parts, *wholes) if isinstance(n, ir.Named)}
    found = None
    for outer in survey.code.around(section.site.node):
        if survey.code.directives(outer):
            break
        if not isinstance(outer, ir.Loop):
            continue
        reached = list(survey.code.reached([outer]))
        calls = [node for node in reached if isinstance(node, ir.Call)]
        if (
            any(isinstance(node, ir.Return | ir.Goto | ir.Label) for node in walk(outer))
            or any(call.function is None or _ends_thread(call.function.name) for call in calls)
            or not lock.concurrent.issuperset(reached)
            or survey.scanner.of(outer).private_writes & addresses.private_reads
            or any(v.scope and outer.span.holds(v.scope) for v in named)
        ):
            break
        found = outer
    return found


def _ends_thread(name: str) -> bool:
    return name in ("pthread_exit", "thrd_exit", "longjmp", "siglongjmp", "pthread_testcancel")
