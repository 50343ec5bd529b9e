"""Choosing the events that a run can afford, and recording them."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from loopfeat.ir import nodes as ir
from loopfeat.ir.walk import walk
from loopfeat.runtime.counting import Counted, count_loops
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.jumps import Jumps
from loopfeat.runtime.instrument.loops import ALWAYS, LIGHT, Chosen, LightLoopProbes
from loopfeat.runtime.instrument.placement import is_obeyed
from loopfeat.runtime.instrument.probes import Probed, Probes
from loopfeat.runtime.phases.timeline import EVENT, HEAD, SHORTEST_ITERATION, Timeline, Track
from loopfeat.runtime.program import Translation
from loopfeat.runtime.shared_buffer import COMMON, SLOTS, SharedBuffer

_PAGE_EVENTS, _PAGES = 256, 8192
# The rest is for a program that does more than it did when it was counted.
MOST_EVENTS = _PAGE_EVENTS * _PAGES // 2
_BUDGET, _EVENT_SECONDS, _FEWEST_EVENTS = 0.015, 100e-9, 4_000
# Programs do their rare work every so many hundred steps.
_LEAST_STRIDE, _MOST_STRIDED_ENTRIES, _MOST_STRIDES = 100, 8, 20_000
_POOL = struct.Struct("4Q")
_EVENTS_AT = COMMON + _POOL.size + 8 * SLOTS
_STACK_BYTES = 1 << 16


@dataclass(slots=True)
class Choice:
    """The loops that report, and for some, every how many iterations they leave a mark."""

    entered: set[int] = field(default_factory=set)
    strides: dict[int, int] = field(default_factory=dict)
    events: int = 0


class TimelineReader(SharedBuffer):
    sink = "timeline.c"

    def __init__(self, scratch: Path) -> None:
        pool = _PAGES * _PAGE_EVENTS * EVENT.itemsize
        super().__init__(scratch, _PAGES, _EVENTS_AT - COMMON + pool, _STACK_BYTES)

    def declarations(self) -> str:
        return f"{super().declarations()} {LIGHT}"

    def read(self, strides: Mapping[int, int]) -> Timeline:
        self.outcome()
        used, started, ended, filled = next(self.records(COMMON, _POOL))
        count = min(used, _PAGES) * _PAGE_EVENTS
        pages = np.fromfile(self.path, EVENT, count, offset=_EVENTS_AT).reshape(-1, _PAGE_EVENTS)
        end = filled or max(ended, started, int(pages["time"].max(initial=0)))
        owners = pages["loop"][:, 0]
        tracks = {
            int(owner): Track.of(pages[owners == owner, 1:].ravel(), started, end)
            for owner in np.unique(owners)
        }
        return Timeline(tracks, (end - started) / 1e9, strides, is_cut_short=bool(filled))


def choose(counted: Sequence[Counted], seconds: float, may_stride: set[int]) -> Choice:
    """The rarest events first, as far as the budgets of time and of room go."""
    left = min(MOST_EVENTS, max(_FEWEST_EVENTS, int(_BUDGET * seconds / _EVENT_SECONDS)))
    wishes = []
    for number, counts in enumerate(counted):
        if not (entries := counts.entries):
            continue
        wishes.append((2 * entries, 0, number))
        if not (iterations := counts.iterations) or iterations * SHORTEST_ITERATION > seconds:
            continue
        wishes.append((max(iterations, 2 * entries), 1, number))
        if number in may_stride and entries <= _MOST_STRIDED_ENTRIES and iterations > 2 * HEAD:
            stride = _LEAST_STRIDE
            while iterations > stride * _MOST_STRIDES:
                stride *= 10
            wishes.append((entries * HEAD + iterations // stride, stride, number))
    choice = Choice()
    spent: dict[int, int] = {}
    for events, stride, number in sorted(wishes):
        # To mark every iteration takes the place of marking some.
        more = events - (spent.get(number, 0) if stride else 0)
        if more > left and events > 2:
            continue
        left, choice.events = left - more, choice.events + more
        if not stride:
            choice.entered.add(number)
        elif number in choice.entered and choice.strides.get(number) != 1:
            choice.strides[number], spent[number] = stride, events
    return choice


class _MarkProbes(Probes):
    rewrites_expressions = False

    def __init__(self, edits: Edits, marked: Mapping[ir.Loop, tuple[int, int]]) -> None:
        self.edits, self.marked = edits, marked

    def insert(self, node: ir.Node) -> None:
        if not isinstance(node, ir.Loop) or node not in self.marked:
            return
        number, stride = self.marked[node]
        mark = f"if ({ALWAYS}) __loopfeat_mark({number});"
        if stride > 1:
            left, marks = f"__loopfeat_left_{number}", f"__loopfeat_marks_{number}"
            self.edits.wrap_loop(node, f"{{ int {left} = 1, {marks} = 0;", "}")
            call = f"__loopfeat_mark_some({number}, {marks}++, {stride})"
            mark = f"if (__builtin_expect(!--{left}, 0)) {left} = {call};"
        self.edits.wrap_statement(node.body.span, "{ " + mark, "}")


class Recorder:
    def __init__(self, harness: Harness) -> None:
        """The plain program must have run."""
        self.harness, self.reader = harness, TimelineReader(harness.scratch)
        positions = harness.program.positions.items()
        may_stride = {number for loop, number in positions if _has_long_body(loop)}
        self.choice = choose(count_loops(harness), min(harness.plain_seconds), may_stride)
        self._loops: Chosen = harness.loops(self.choice.entered)
        self.binary = harness.build("timeline", self._plan, self.reader)

    def record(self) -> tuple[Timeline, float]:
        """One run, and the seconds that it took."""
        self.reader.clear(min(self.choice.events, MOST_EVENTS))
        seconds = self.harness.run(self.binary, "timeline").seconds
        return self.reader.read(self.choice.strides), seconds

    def _plan(self, translation: Translation, edits: Edits) -> Iterator[Probed]:
        cflags = self.harness.builder.cflags_of(translation.entry)
        for function in translation.unit.functions:
            jumps = Jumps(function)
            # The iterations of a loop that OpenMP shares out do not follow one another.
            marked = {
                loop: (number, self.choice.strides[number])
                for loop in function.loops
                if loop in self._loops
                and (number := self._loops[loop][0]) in self.choice.strides
                and not any(p.binds_to_loop and is_obeyed(p, cflags) for p in loop.pragmas)
                and jumps.is_closed(loop.span)
            }
            entries = LightLoopProbes(function, edits, self._loops)
            yield function, [entries, _MarkProbes(edits, marked)]


def _has_long_body(loop: ir.Loop) -> bool:
    """A countdown would keep any other loop from being vectorised."""
    return any(
        isinstance(node, ir.Loop)
        or (isinstance(node, ir.Call) and not (node.function and node.function.is_system))
        for node in walk(loop.body)
    )
