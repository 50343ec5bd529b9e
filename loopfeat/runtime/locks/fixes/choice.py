"""The best fix for a section that can be shown to be safe, and that compiles."""

from collections.abc import Callable
from functools import partial

from loopfeat.runtime.locks.fixes.atomic import atomic
from loopfeat.runtime.locks.fixes.layout import Fix
from loopfeat.runtime.locks.fixes.reduction import reduction
from loopfeat.runtime.locks.fixes.relocking import read_lock, remove, split
from loopfeat.runtime.locks.fixes.shrink import shrink
from loopfeat.runtime.locks.reader import Record
from loopfeat.runtime.locks.sections import Lock, Section, Survey
from loopfeat.runtime.locks.sites import Site
from loopfeat.runtime.patches import UnwritableError, changed_texts


def fix_for(site: Site, survey: Survey, record: Record) -> Fix | None:
    """The choice rests on the source and on counts, never on times, so it is the same anywhere."""
    if not (section := survey.sections.get(site)) or survey.concurrency.shares_with_processes:
        return None
    lock, code = survey.lock_of(site), survey.code
    entries = {translation.unit.main_file: translation.entry for translation in code.translations}
    finders: list[Callable[[Section, Lock], Fix | None]] = [
        partial(remove, record=record),
        shrink,
        reduction,
        atomic,
        partial(read_lock, record=record),
        partial(split, record=record),
    ]
    for find in finders:
        try:
            if fix := find(section, lock):
                texts = changed_texts(fix.changes).items()
                if all(code.harness.builder.accepts(entries[file], text) for file, text in texts):
                    return fix
        except UnwritableError:
            continue
    return None
