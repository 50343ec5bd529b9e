"""Fixes that change which lock a section takes, or take it away."""

import re
from collections.abc import Iterator

from loopfeat.features.runs.locks import FixKind, LockKind
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Token
from loopfeat.ir.walk import outermost, without_conversions
from loopfeat.runtime.locks.fixes.layout import Fix, Layout, words_in
from loopfeat.runtime.locks.reader import Record
from loopfeat.runtime.locks.sections import Lock, Section
from loopfeat.runtime.patches import Change, Stretch, UnwritableError, fresh_name
from loopfeat.wording import listed

_MOSTLY_READS = 0.5
# Among fewer uses of each lock, it may be luck that no two threads met on one.
_USES_OF_A_LOCK = 100
_AS_READ_WRITE = {
    "pthread_mutex_lock": "pthread_rwlock_wrlock",
    "pthread_mutex_unlock": "pthread_rwlock_unlock",
    "pthread_mutex_init": "pthread_rwlock_init",
    "pthread_mutex_destroy": "pthread_rwlock_destroy",
}


def remove(section: Section, lock: Lock, record: Record) -> Fix | None:
    """Every section on the lock goes, as one that stayed would guard nothing."""
    survey, name = lock.survey, section.site.name
    if lock.sections is None or survey.concurrency.has_unseen_code:
        return None
    if survey.concurrency.has_ignored_teams:
        return None
    if not survey.concurrency.has_own_threads and not survey.concurrency.teams:
        evidence, is_proven = "the program starts no thread", True
    elif lock.concurrent.isdisjoint(site.node for site in lock.sites):
        evidence, is_proven = f"`{name}` is taken only while no other thread runs", True
    elif _is_a_threads_own(lock):
        evidence, is_proven = f"each thread has a `{name}` of its own", True
    elif _was_never_shared(lock, record):
        evidence, is_proven = f"in this run no two threads took the same `{name}`", False
    else:
        return None
    changes = [change for each in lock.sections for change in Layout.of(each).without_lock()]
    return Fix(FixKind.REMOVE, evidence, changes, is_proven)


def _is_a_threads_own(lock: Lock) -> bool:
    for site in lock.sites:
        pointer = without_conversions(site.step.lock) if site.step else None
        whole = outermost(pointer.place) if isinstance(pointer, ir.AddressOf) else None
        if not isinstance(whole, ir.Named) or not lock.survey.privacy.is_private(
            whole.variable, site.node
        ):
            return False
    return True


def _was_never_shared(lock: Lock, record: Record) -> bool:
    """A lone worker shares nothing either, so each site must have had its chance to."""
    numbers = {site.number for site in lock.sites}
    counts = [record.counts[number] for number in numbers]
    partners = set().union(*[record.partners[number] for number in numbers])
    if (
        partners - numbers
        or numbers & record.shared
        or any(c.untracked or not c.acquisitions for c in counts)
    ):
        return False
    locks = sum(record.locks[number] for number in numbers)
    if sum(each.acquisitions for each in counts) < _USES_OF_A_LOCK * locks:
        return False
    threads = max(each.threads for each in counts)
    return threads == locks > 1 or (threads == 1 and _runs_on_one_thread(lock))


def _runs_on_one_thread(lock: Lock) -> bool:
    """Whether only `main` leads to it, or only a function that is started once."""
    survey, nodes = lock.survey, [site.node for site in lock.sites]
    code = survey.code
    if not set(code.reached(survey.concurrency.teams)).isdisjoint(nodes):
        return False
    roots = [*code.callbacks, *[f for f in code.functions if f.name == "main"]]
    leading = [f for f in roots if not set(code.reached([f.body])).isdisjoint(nodes)]
    if len(leading) != 1:
        return False
    names = [
        n
        for n in code.function_of
        if isinstance(n, ir.FunctionAddress) and code.definition(n.function) is leading[0]
    ]
    return leading[0].name == "main" or (
        len(names) == 1
        and code.function_of[names[0]].name == "main"
        and any(map(code.operation, code.around(names[0])))
        and not any(isinstance(outer, ir.Loop) for outer in code.around(names[0]))
    )


def read_lock(section: Section, lock: Lock, record: Record) -> Fix | None:
    step, sections = section.site.step, lock.survey.sections
    if not step or step.wrapper or not _only_reads(section) or not section.effects.has_work:
        return None
    evidence = "the section only reads what threads share"
    if section.site.kind is LockKind.WRITE:
        # Threads may each write their own part under the read lock, for this one to see it whole.
        sharers = [sections.get(site) for site in lock.sites if site.kind is LockKind.READ]
        if lock.survey.has_hidden_steps or not all(s and _only_reads(s) for s in sharers):
            return None
        return Fix(FixKind.READ_LOCK, evidence, [_renamed(step.call, "pthread_rwlock_rdlock")])
    readers = [s for s in lock.sites if s in sections and _only_reads(sections[s])]
    reads, total = (
        sum(record.counts[s.number].acquisitions for s in own) for own in (readers, lock.sites)
    )
    if reads < _MOSTLY_READS * total or lock.survey.has_hidden_steps:
        return None
    changes = list(_as_read_write_lock(step.lock, lock, {site.node for site in readers}))
    return Fix(
        FixKind.READ_LOCK, f"{evidence}, as did {reads / total:.0%} of this lock's holders", changes
    )


def _only_reads(section: Section) -> bool:
    return not section.effects.is_opaque and not section.effects.writes


def _renamed(call: ir.Call, name: str) -> Change:
    callee = Stretch.of(call.callee.span)
    if not call.function or callee.text != call.function.name:
        raise UnwritableError
    return callee.becomes(name)


def _as_read_write_lock(
    pointer: ir.Expr, lock: Lock, readers: set[ir.Call | ir.Directed | ir.Loop]
) -> Iterator[Change]:
    """Each mention of the mutex's name must be its one declaration, or one of these calls."""
    code, address = lock.survey.code, without_conversions(pointer)
    place = address.place if isinstance(address, ir.AddressOf) else None
    if not isinstance(place, ir.Named | ir.Member):
        raise UnwritableError
    if isinstance(place, ir.Named) and not place.variable.is_defined:
        raise UnwritableError
    name, file = place.span.tokens[-1].value, place.span.file
    calls = [
        call
        for call in code.calls
        if call.function
        and call.function.name in _AS_READ_WRITE
        and call.arguments
        and call.arguments[0].span.tokens[-1].value == name
    ]
    for call in calls:
        assert call.function
        if any(
            not isinstance(without_conversions(rest), ir.Constant) for rest in call.arguments[1:]
        ):
            raise UnwritableError
        yield _renamed(
            call, "pthread_rwlock_rdlock" if call in readers else _AS_READ_WRITE[call.function.name]
        )
    mentions = sum(
        token.value == name and not token.file.is_system
        for t in code.translations
        for token in _tokens(t.unit)
    )
    found = list(
        re.finditer(
            rf"\bpthread_mutex_t(\s+{re.escape(name)}\s*)(=\s*PTHREAD_MUTEX_INITIALIZER\s*)?;",
            file.text,
        )
    )
    # Which member an initialiser of a struct is for cannot be told from the text.
    is_initialised_whole = isinstance(place, ir.Member) and "PTHREAD_MUTEX_INITIALIZER" in file.text
    if len(found) != 1 or mentions != len(calls) + 1 or not file.is_main or is_initialised_whole:
        raise UnwritableError
    text = (
        found[0][0]
        .replace("pthread_mutex_t", "pthread_rwlock_t", 1)
        .replace("_MUTEX_INIT", "_RWLOCK_INIT")
    )
    yield Stretch(file, *found[0].span()).becomes(text)


def _tokens(unit: ir.Unit) -> list[Token]:
    return unit.functions[0].span.source.tokens if unit.functions else []


def split(section: Section, lock: Lock, record: Record) -> Fix | None:
    if not lock.guards_its_data or not lock.sections or not section.effects.writes:
        return None
    group = [section]
    for member in group:
        group += [
            other
            for other in lock.sections
            if other not in group and lock.survey.conflict(member.effects.uses, other.effects.uses)
        ]
    others = [
        other
        for other in lock.sections
        if other not in group
        and other.site.node in lock.concurrent
        and record.counts[other.site.number].acquisitions
    ]
    if not others:
        return None
    mine = _data_of(group)
    word = next(iter(re.findall(r"[A-Za-z]\w*", mine[0])), "own")
    # All files share the names of `critical`.
    taken = set(re.findall(r"\w+", " ".join(site.name for site in lock.survey.sites.all)))
    taken |= words_in(section.site.node.span.file, section.site.node.span)
    name = fresh_name(f"{word}_lock", taken)
    evidence = (
        f"it guards {listed([f'`{each}`' for each in mine])}, and shares no data with the "
        f"section{'s' * (len(others) > 1)} at line "
        f"{listed([str(o.site.position.line) for o in others])}"
    )
    return Fix(FixKind.SPLIT, evidence, list(_with_own_lock(group, name)))


def _data_of(sections: list[Section]) -> list[str]:
    names = []
    for use in [use for section in sections for use in section.effects.writes]:
        whole = use.place and outermost(use.place)
        names.append(
            whole.variable.name
            if isinstance(whole, ir.Named)
            else (use.place or use.node).span.text
        )
    return list(dict.fromkeys(names))[:4]


def _with_own_lock(group: list[Section], name: str) -> Iterator[Change]:
    layouts = list(map(Layout.of, group))
    if (step := group[0].site.step) is None:
        yield from [layout.entry.becomes(f"#pragma omp critical({name})") for layout in layouts]
        return
    # One lock for the whole program must not take the place of one for each object.
    address = without_conversions(step.lock)
    is_one = isinstance(address, ir.AddressOf) and isinstance(address.place, ir.Named)
    if (
        not is_one
        or len({layout.entry.file for layout in layouts}) > 1
        or "pthread_mutex_t" not in words_in(step.call.span.file, step.call.span)
    ):
        raise UnwritableError
    first = min(
        (Stretch.of(section.site.function.span) for section in group), key=lambda s: s.start
    )
    yield first.after([f"static pthread_mutex_t {name} = PTHREAD_MUTEX_INITIALIZER;", ""])
    for section, layout in zip(group, layouts, strict=True):
        if section.site.kind is not LockKind.MUTEX or not layout.exit:
            raise UnwritableError
        yield layout.entry.becomes(f"pthread_mutex_lock(&{name});")
        yield layout.exit.becomes(f"pthread_mutex_unlock(&{name});")
