"""Building, running and judging one program."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from loopfeat.errors import ProgramError
from loopfeat.features.columns import Cell, Row
from loopfeat.inputs.sources import contained
from loopfeat.ir import nodes as ir
from loopfeat.runtime.build import Builder
from loopfeat.runtime.events import ERRNO_SITE, PROBE, EventLog
from loopfeat.runtime.process import Runner
from loopfeat.runtime.program import ProgramUnderTest
from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.claims import ALL_GROUPS, Claims, Group
from loopfeat.runtime.verify.judges.judge import LoopJudge
from loopfeat.runtime.verify.recording.instrument import instrument, own_functions
from loopfeat.runtime.verify.replay.executions import Activation, Execution
from loopfeat.runtime.verify.replay.replayer import replay
from loopfeat.runtime.verify.replay.shadow import Shadow
from loopfeat.runtime.verify.results import Result
from loopfeat.runtime.verify.sites import LoopSite, Reference, Site


@dataclass(frozen=True, slots=True)
class Verification:
    results: list[Result]
    events: int
    is_cut: bool
    # What the program wrote to its standard output.
    output: bytes


def verify(
    program: ProgramUnderTest,
    builder: Builder,
    runner: Runner,
    max_events: int,
    stored: Mapping[tuple[Cell, Cell], Row] | None = None,
    groups: Collection[Group] = ALL_GROUPS,
) -> Verification:
    """With `stored` rows, only the loops that have one are judged, on the claims of `groups`."""
    sites: list[Site] = []
    sites.insert(ERRNO_SITE, Reference(None, is_write=True))
    defined = {f.name for t in program.translations for f in own_functions(t.unit)}
    texts = []
    for translation in program.translations:
        with contained(translation.entry.label):
            texts.append(instrument(translation, defined, sites, groups))
    binary = _build(texts, program, builder)
    log = EventLog(builder.scratch / "events", max_events)
    finished = runner.run(binary, log.environment)
    catalogue = Catalogue(sites, {node: program.loops[p] for node, p in program.positions.items()})
    judges = {}
    for position, loop in enumerate(program.loops):
        key = (loop.application, loop.node.id)
        if stored is None or key in stored:
            row = Claims(loop, None if stored is None else stored[key], groups)
            judges[position] = LoopJudge(row, catalogue)
    by_node = {node: judges[p] for node, p in program.positions.items() if p in judges}
    replay(log, sites, _Dispatcher(by_node))
    probed = {by_node.get(site.node) for site in sites if isinstance(site, LoopSite)}
    results = [judge.finish(log.is_cut) for judge in judges.values()]
    for judge in set(judges.values()) - probed:
        reason = "a jump lands inside it, or the real headers leave it out"
        judge.result.not_checked["no_iterations"] = reason
    return Verification(results, log.count, log.is_cut, finished.output.read_bytes())


def _build(texts: list[str], program: ProgramUnderTest, builder: Builder) -> Path:
    try:
        # An optimiser may drop the calls of a function that is declared pure, probes and all.
        return builder.build("verified", texts, [PROBE], ["-O0"])
    except ProgramError as error:
        # If the fault is the program's, this tells it without the probes in the way.
        builder.build("plain", [translation.text for translation in program.translations])
        raise ProgramError(f"{error} with probes in it, though it builds without") from None


@dataclass(frozen=True, slots=True)
class _Dispatcher:
    judges: Mapping[ir.Loop, LoopJudge]

    def loop_ended(self, execution: Execution, shadow: Shadow) -> None:
        if judge := self.judges.get(execution.site.node):
            judge.loop_ended(execution, shadow)

    def call_ended(self, call: Activation) -> None:
        for site in call.site.loops:
            if judge := self.judges.get(site.node):
                judge.call_ended(site, call)
