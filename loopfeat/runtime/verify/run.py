"""Building, running and judging one program."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from loopfeat.features.columns import Cell, Row
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import ALL_GROUPS, Claims, Group
from loopfeat.runtime.verify.events import EventLog
from loopfeat.runtime.verify.judges.judge import LoopJudge
from loopfeat.runtime.verify.recording.instrument import Recording
from loopfeat.runtime.verify.replay.replayer import replay
from loopfeat.runtime.verify.results import Result
from loopfeat.runtime.verify.sites import LoopSite


@dataclass(frozen=True, slots=True)
class Verification:
    results: list[Result]
    events: int
    is_cut: bool


def verify(
    harness: Harness,
    max_events: int,
    stored: Mapping[tuple[Cell, Cell], Row] | None = None,
    groups: Collection[Group] = ALL_GROUPS,
) -> Verification:
    """With `stored` rows, only the loops that have one are judged, on the claims of `groups`."""
    program, recording = harness.program, Recording(harness.program, groups)
    sites, log = recording.sites, EventLog(harness.scratch, max_events)
    # An optimiser may drop the calls of a function that is declared pure, probes and all.
    binary = harness.build("verified", recording.plan, log, ["-O0"])
    log.clear()
    # Nothing is timed, so it runs in the environment as it is.
    harness.runner.run(binary)
    wanted = log.wanted()
    is_cut = wanted > max_events
    catalogue = Catalogue(sites, {node: program.loops[p] for node, p in program.positions.items()})
    judges = {}
    for position, loop in enumerate(program.loops):
        key = (loop.application, loop.node.id)
        if stored is None or key in stored:
            row = Claims(loop, None if stored is None else stored[key], groups)
            judges[position] = LoopJudge(row, catalogue)
    by_node = {node: judges[p] for node, p in program.positions.items() if p in judges}
    replay(log, sites, by_node)
    probed = {by_node.get(site.node) for site in sites if isinstance(site, LoopSite)}
    results = [judge.finish(is_cut) for judge in judges.values()]
    for judge in set(judges.values()) - probed:
        reason = "a jump lands inside it, or the real headers leave it out"
        judge.result.not_checked["no_iterations"] = reason
    return Verification(results, min(wanted, max_events), is_cut)
