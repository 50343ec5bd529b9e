"""The whole of `locks`: the run, the fixes, and a row for each section."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from loopfeat.errors import ProgramTimeoutError
from loopfeat.features.columns import Row
from loopfeat.features.runs.locks import LOCKS, LockKind
from loopfeat.ir import nodes as ir
from loopfeat.render.terminal import seconds_text
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.locks.code import Code
from loopfeat.runtime.locks.deadlocks import (
    DeadlockWatch,
    Note,
    opposite_orders,
    who_held_and_awaited,
)
from loopfeat.runtime.locks.fixes.choice import fix_for
from loopfeat.runtime.locks.fixes.layout import Fix
from loopfeat.runtime.locks.fixes.shrink import movable_in
from loopfeat.runtime.locks.operations import Action
from loopfeat.runtime.locks.probes import LockPlan
from loopfeat.runtime.locks.ranking import Weights, gain_of
from loopfeat.runtime.locks.reader import SECOND, Counts, LockReader, Record
from loopfeat.runtime.locks.sections import Survey
from loopfeat.runtime.locks.sites import Site, Sites
from loopfeat.runtime.patches import patch_of
from loopfeat.runtime.process import Finished
from loopfeat.runtime.setup import held_still
from loopfeat.runtime.tables import Findings, keys_of


def study(
    harness: Harness, weights: Weights, on_run: Callable[[Finished], None] | None = None
) -> Findings:
    found, sites = Findings(LOCKS), Sites(Code(harness))
    if not sites.all:
        found.summary.append(_why_no_locks(harness))
        return found
    survey = Survey(sites, were_all_joined=True)
    reader, binary = probed(harness, survey)
    record, seconds, stopped = _run(harness, reader, binary, sites, on_run)
    if not record.were_all_joined:
        survey = Survey(sites, were_all_joined=False)
    notes = list(opposite_orders(record, sites.all))
    if stopped:
        found.is_partial = True
        found.warnings.append(f"loopfeat: {stopped}")
        notes += who_held_and_awaited(record, sites.all)
        _add_unfinished_waits(record)
    found.warnings += [f"{sites.all[note.sites[-1]]}: {note.text}" for note in notes]
    if record.has_lost_orders:
        found.warnings.append(
            "loopfeat: too many pairs of locks were nested to check the order of all"
        )
    rows = []
    for site, counts in zip(sites.all, record.counts, strict=True):
        if any(counts) or not site.is_in_wrapper:
            counts = counts._replace(hold=min(counts.hold, _longest_hold(site, record, seconds)))
            # A run that was cut short does not show that a lock stays unshared.
            fix = fix_for(site, survey, record) if counts.acquisitions else None
            fix = fix if fix and (fix.is_proven or not stopped) else None
            priority = weights.priority(counts, fix.kind if fix else None, seconds)
            rows.append((priority, _row(site, counts, fix, notes) | _loop_of(site, sites)))
    for priority, row in sorted(rows, key=lambda pair: -pair[0]):
        found.add(row | {"priority": priority})
    total = Counts(*map(sum, zip(*record.counts, strict=True)))
    found.summary.append(
        f"in {seconds_text(seconds)}, threads took a lock {total.acquisitions:,} times, and "
        f"waited {total.contended:,} times for {seconds_text(total.wait / SECOND)} in all"
        if total.acquisitions
        else "the run took no lock; give it an input that reaches them"
    )
    return found


def probed(harness: Harness, survey: Survey) -> tuple[LockReader, Path]:
    laps: set[ir.Statement] = set()
    for site, section in survey.sections.items():
        laps.update(movable_in(section, survey.lock_of(site)).costly)
    reader = LockReader(harness.scratch, len(survey.sites.all))
    return reader, harness.build("locks", LockPlan(survey.sites, laps), reader)


def _run(
    harness: Harness,
    reader: LockReader,
    binary: Path,
    sites: Sites,
    on_run: Callable[[Finished], None] | None,
) -> tuple[Record, float, str]:
    """The record, the seconds, and why the program was stopped if it was."""
    # OpenMP's threads spin for a lock before they sleep, and must go on doing so.
    harness.setup = held_still(waits_asleep=False)
    may_give_up = {
        s.number for s in sites.all if s.step and s.step.operation.action is not Action.ACQUIRE
    }
    watch = DeadlockWatch(reader, may_give_up)
    reader.clear()
    try:
        finished = harness.run(binary, "probed", watch)
    except ProgramTimeoutError:
        seconds = harness.runner.timeout or 0
        return (
            reader.read(),
            seconds,
            f"the program was stopped after {seconds:g} s; --timeout allows more",
        )
    if on_run:
        on_run(finished)
    return (
        reader.read(),
        finished.seconds,
        "the program deadlocked, and was stopped" * watch.has_stopped,
    )


def _longest_hold(site: Site, record: Record, seconds: float) -> int:
    """Samples can add up to more than is possible."""
    is_one = sum(record.locks[number] for number in record.partners[site.number]) == 1
    at_once = 1 if is_one and site.kind is not LockKind.READ else record.counts[site.number].threads
    return round(at_once * seconds * SECOND)


def _add_unfinished_waits(record: Record) -> None:
    now, counts = time.monotonic_ns(), record.counts
    for thread in record.threads:
        if thread.awaited and not thread.is_on_condition:
            waited, site = max(0, now - thread.awaited_since), thread.awaited_site
            counts[site] = counts[site]._replace(wait=counts[site].wait + waited)
            counts[thread.blamed] = counts[thread.blamed]._replace(
                caused=counts[thread.blamed].caused + waited
            )


def _why_no_locks(harness: Harness) -> str:
    pragmas = [p for each in harness.program.translations for p in each.unit.pragmas]
    if any(pragma.starts("omp", "critical") for pragma in pragmas):
        return "the program takes no locks, as it is built without OpenMP; add -fopenmp to --cflags"
    return "the program takes no locks in these files, so it was not run"


def _loop_of(site: Site, sites: Sites) -> Row:
    program, loop = sites.code.harness.program, sites.loop_around(site)
    keys = keys_of(
        program.loops[program.positions[loop]] if loop and loop in program.positions else None
    )
    return {name: cell for name, cell in keys.items() if name != "file"}


def _row(site: Site, counts: Counts, fix: Fix | None, notes: Sequence[Note]) -> Row:
    wrapper = site.step and site.step.wrapper
    row: Row = {
        "file": site.position.file,
        "line": site.position.line,
        "function": site.function.name,
        "lock": site.name,
        "lock_kind": site.kind.value,
        "through": wrapper.name if wrapper else None,
        "acquisitions": counts.acquisitions,
        "contended": counts.contended,
        "failed_tries": counts.failures,
        "threads": counts.threads,
        "wait_seconds": counts.wait / SECOND,
        "hold_seconds": counts.hold / SECOND,
        "caused_wait_seconds": counts.caused / SECOND,
        "condition_seconds": counts.condition / SECOND,
        "warning": ". ".join(note.text for note in notes if site.number in note.sites) or None,
    }
    if fix:
        row |= {
            "fix": fix.kind.value,
            "certainty": "proven" if fix.is_proven else "seen",
            "gain_seconds": gain_of(counts, fix.kind),
            "evidence": fix.evidence,
            "patch": patch_of(fix.changes),
        }
    return row
