"""Building, running and judging one program."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from loopfeat.errors import ProgramError
from loopfeat.features.columns import Cell, Row
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import ALL_GROUPS, CONDITION, Claims, Group
from loopfeat.runtime.verify.conditions.probes import build_with
from loopfeat.runtime.verify.conditions.promises import promise_of
from loopfeat.runtime.verify.events import EventLog
from loopfeat.runtime.verify.judges.judge import LoopJudge
from loopfeat.runtime.verify.replay.replayer import Replay
from loopfeat.runtime.verify.results import Mismatch, Result
from loopfeat.runtime.verify.sites import LoopSite


@dataclass(frozen=True, slots=True)
class Verification:
    results: list[Result]
    events: int
    is_cut: bool
    # How the program failed, if a result tells why.
    failure: str | None = None


def verify(
    harness: Harness,
    max_events: int,
    stored: Mapping[tuple[Cell, Cell], Row] | None = None,
    groups: Collection[Group] = ALL_GROUPS,
) -> Verification:
    """With `stored` rows, only the loops that have one are judged, on the claims of `groups`."""
    program, log = harness.program, EventLog(harness.scratch, max_events)
    loops = {node: program.loops[position] for node, position in program.positions.items()}
    promised = filter(None, map(promise_of, program.loops if Group.VERDICT in groups else ()))
    by_loop = {promise.loop: promise for promise in promised}
    promises = {node: by_loop[loop] for node, loop in loops.items() if loop in by_loop}
    recording, binary = build_with(promises, harness, groups, log)
    sites, failure = recording.sites, None
    log.clear()
    try:
        # Nothing is timed, so it runs in the environment as it is.
        harness.runner.run(binary)
    except ProgramError as error:
        # A broken fact, or a condition that faults, may be what ended it.
        crashed = recording.unfinished(log.last())
        if not crashed and not any(promise.stated for promise in promises.values()):
            raise
        failure = error
        if crashed:
            crashed.fault = "a crash in evaluating it just before the loop"
    wanted = log.wanted()
    is_cut = wanted > max_events
    catalogue = Catalogue(sites, loops, promises)
    judges = {}
    for position, loop in enumerate(program.loops):
        key = (loop.application, loop.node.id)
        if stored is None or key in stored:
            row = Claims(loop, None if stored is None else stored[key], groups)
            judges[position] = LoopJudge(row, catalogue)
    by_node = {node: judges[p] for node, p in program.positions.items() if p in judges}
    replay = Replay(sites, by_node)
    replay.follow(log.events())
    replay.finish()
    probed = {by_node.get(site.node) for site in sites if isinstance(site, LoopSite)}
    results = [judge.finish(is_cut) for judge in judges.values()]
    for judge in set(judges.values()) - probed:
        reason = "a jump lands inside it, or the real headers leave it out"
        judge.result.not_checked["no_iterations"] = reason
    for result in results:
        if (promise := by_loop.get(result.loop)) and promise.fault:
            result.mismatches[CONDITION] = Mismatch(promise.text, promise.fault)
    is_explained = any(p.fault for p in by_loop.values()) or any(r.broken_facts for r in results)
    if failure and not is_explained:
        raise failure
    return Verification(results, min(wanted, max_events), is_cut, str(failure) if failure else None)
