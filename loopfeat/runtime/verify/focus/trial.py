"""Replaying one loop's events as they come, and stopping the program once the answer is known."""

import enum
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from loopfeat.analysis.library import declared_pure
from loopfeat.features.loop import LoopFeatures
from loopfeat.inputs.sources import contained
from loopfeat.ir import nodes as ir
from loopfeat.ir import types
from loopfeat.ir.walk import walk
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.sites import Reference
from loopfeat.runtime.verify.catalogue import Catalogue
from loopfeat.runtime.verify.events import ONLY_IN_LOOPS, EventLog, Kind
from loopfeat.runtime.verify.focus.recording import FocusedRecording
from loopfeat.runtime.verify.judges.freedom import disorder_of
from loopfeat.runtime.verify.replay.executions import Activation, Execution, Pass
from loopfeat.runtime.verify.replay.replayer import Replay
from loopfeat.runtime.verify.replay.shadow import Shadow
from loopfeat.runtime.verify.sharings import Sharings, is_no_dependence
from loopfeat.runtime.verify.sites import Aspect, LoopSite

_EVENTS_PER_STEP = 4096
_PAUSE = 0.02


class End(enum.StrEnum):
    """Why the run was followed no further."""

    PROGRAM = "program"
    ANSWER = "answer"
    ITERATIONS = "max_iterations"
    EVENTS = "max_events"


@dataclass(frozen=True, slots=True)
class Touch:
    reference: Reference
    # From 1, in its execution.
    iteration: int
    # As in `i = 3`, if the loop has an integer index.
    index: str | None


@dataclass(eq=False)
class Trial:
    loop: LoopFeatures
    executions: int = 0
    iterations: int = 0
    # The most iterations of one execution.
    longest: int = 0
    events: int = 0
    collision: tuple[Touch, Touch] | None = None
    # What else tied the iterations to their order.
    disorder: str | None = None
    # The reductions and private copies through which iterations did meet, with their roles.
    shared: dict[str, str] = field(default_factory=dict)
    # Why a collision may have gone unseen.
    gap: str | None = None
    has_probes: bool = True
    end: End = End.PROGRAM

    @property
    def has_failed(self) -> bool:
        return bool(self.collision or self.disorder)


def try_loop(
    harness: Harness,
    position: int,
    max_iterations: int,
    max_events: int,
    on_progress: Callable[[Trial], None],
) -> Trial:
    """`position` is the loop's in the program's list."""
    program = harness.program
    trial, log = Trial(program.loops[position]), EventLog(harness.scratch, max_events)
    on_progress(trial)
    nodes = [node for node, own in program.positions.items() if own == position]
    recording = FocusedRecording(program, nodes)
    # An optimiser may drop the calls of a function that is declared pure, probes and all.
    called = [
        node.function
        for node in walk(*nodes, *[function.body for function in recording.callees])
        if isinstance(node, ir.Call) and node.function and node.function.name in recording.defined
    ]
    flags = ["-O0"] * any(map(declared_pure, called))
    binary = harness.build(f"loop{position}", recording.plan, log, flags)
    trial.has_probes = any(isinstance(site, LoopSite) for site in recording.sites)
    if trial.has_probes:
        with contained(trial.loop.position.file):
            follower = _Follower(trial, recording, log, max_iterations, on_progress)
        log.clear(ONLY_IN_LOOPS)
        harness.runner.run(binary, watch=follower.watch)
    return trial


class _Follower:
    def __init__(
        self,
        trial: Trial,
        recording: FocusedRecording,
        log: EventLog,
        max_iterations: int,
        on_progress: Callable[[Trial], None],
    ) -> None:
        self.trial, self.log, self.sites = trial, log, recording.sites
        self.max_iterations, self.on_progress = max_iterations, on_progress
        self.sharings = Sharings(trial.loop, trial.loop.answer.loop)
        self.other_uses = Catalogue(self.sites, {}, {}).other_uses
        self.replay = Replay(self.sites, dict.fromkeys(recording.nodes, self), recording.holder)

    def watch(self, is_running: Callable[[], bool]) -> bool:
        trial = self.trial
        while trial.end is End.PROGRAM:
            is_over = not is_running()
            events, trial.events = self.log.written(trial.events, _EVENTS_PER_STEP)
            self.replay.follow(self._within_budget(events))
            for execution in self.replay.running:
                self._inspect(execution)
            self.on_progress(trial)
            if trial.has_failed:
                trial.end = End.ANSWER
            elif events:
                continue
            elif self.log.wanted() > self.log.length and self._is_drained():
                trial.end = End.EVENTS
            elif is_over:
                break
            else:
                time.sleep(_PAUSE)
        self.replay.finish()
        return trial.end is not End.PROGRAM

    def _is_drained(self) -> bool:
        """The log may have filled up since it was last read."""
        return not self.log.written(self.trial.events, 1)[0]

    def _within_budget(self, events: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
        trial = self.trial
        for position, event in enumerate(events):
            if event[1] == Kind.ITERATION:
                if trial.iterations == self.max_iterations:
                    trial.end = End.ITERATIONS
                    return events[:position]
                trial.iterations += 1
        return events

    def loop_ended(self, execution: Execution, shadow: Shadow) -> None:
        self.trial.executions += 1
        self._inspect(execution)

    def call_ended(self, site: LoopSite, call: Activation) -> None:
        pass

    def _inspect(self, execution: Execution) -> None:
        trial, gaps = self.trial, execution.gaps
        trial.longest = max(trial.longest, execution.iterations)
        trial.gap = trial.gap or gaps.get(Aspect.LIVES) or gaps.get(Aspect.EVIDENCE)
        if trial.has_failed:
            return
        for pair, passes in execution.first_met.items():
            source, sink = self.sites[pair[0]], self.sites[pair[1]]
            if is_no_dependence(execution.site.node, source, sink):
                continue
            misuse = self.sharings.misuse(source, sink, self.other_uses.get(sink.node))
            if self.sharings.removes(source, sink) and not misuse:
                held = self.sharings.holding(source, sink)
                trial.shared |= {s.name: s.role for s in held if s.role != "induction"}
            # Memory that an unseen allocator hands out twice is not the same object.
            elif Aspect.LIVES not in gaps or source.is_local:
                trial.collision = _touch(source, passes[0]), _touch(sink, passes[1])
                return
        trial.disorder = disorder_of(execution)


def _touch(reference: Reference, when: Pass) -> Touch:
    index = when.loop.site.index
    text = (
        f"{index.name} = {when.index}" if index and isinstance(index.type, types.IntType) else None
    )
    return Touch(reference, when.number + 1, text)
