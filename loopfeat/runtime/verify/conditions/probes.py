"""The probes that show whether premises hold, and a build that leaves out C that does not fit."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from loopfeat.errors import ProgramError
from loopfeat.ir import nodes as ir
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.instrument.probes import Probed, Probes
from loopfeat.runtime.instrument.references import holding
from loopfeat.runtime.instrument.sites import spelling
from loopfeat.runtime.instrument.tokens import balanced
from loopfeat.runtime.program import ProgramUnderTest, Translation
from loopfeat.runtime.verify.claims import Group
from loopfeat.runtime.verify.conditions.promises import Promise
from loopfeat.runtime.verify.events import EventLog
from loopfeat.runtime.verify.recording.instrument import Recording
from loopfeat.runtime.verify.sites import EffectSite, Meaning, ValueSite
from loopfeat.runtime.verify.syntax import is_entered_from_outside

_ERROR = re.compile(r"\berror: (.*)")


class PremiseRecording(Recording):
    """Only the promises in `compiled` have their C put before their loops."""

    def __init__(
        self,
        program: ProgramUnderTest,
        groups: Collection[Group],
        promises: Mapping[ir.Loop, Promise],
        compiled: Collection[Promise],
    ) -> None:
        super().__init__(program, groups)
        self.promises = {node: each for node, each in promises.items() if each in compiled}
        self.loads = {load for promise in promises.values() for load in promise.loads}
        self.exits: dict[tuple[str, int], set[str]] = defaultdict(set)
        for promise in promises.values():
            for function, line, text in promise.exits:
                self.exits[function, line].add(text)
        # The sites that are told when a promise's C is about to be evaluated.
        self.starts: dict[int, Promise] = {}

    def plan(self, translation: Translation, edits: Edits) -> Iterator[Probed]:
        for function, probes in super().plan(translation, edits):
            yield function, [_PremiseProbes(self, function, edits), *probes]

    def unfinished(self, last: Sequence[int] | None) -> Promise | None:
        """The one whose C was being evaluated, if this event is the last of a run."""
        return self.starts.get(last[0]) if last else None


@dataclass
class _PremiseProbes(Probes):
    recording: PremiseRecording
    function: ir.Function
    edits: Edits

    def insert(self, node: ir.Node) -> None:
        recording, add = self.recording, self.recording.sites.add
        if isinstance(node, ir.Loop) and node in recording.promises:
            if not is_entered_from_outside(node):
                self._before(node, recording.promises[node])
        elif isinstance(node, ir.Load) and not isinstance(node.place, ir.Named):
            if recording.loads and spelling(node.place.span) in recording.loads:
                site = add(node.span)
                probe = holding(site, f"__loopfeat_loaded({site}, (long){{}})")
                self.edits.wrap(balanced(node.span), *probe)
        elif isinstance(node, ir.Call):
            for text in sorted(recording.exits.get((self.function.name, node.span.line), ())):
                site = add(EffectSite(None, may_write=False, premise=text))
                self.edits.wrap(balanced(node.span), f"(__loopfeat_effect({site}),", ")")

    def _before(self, node: ir.Loop, promise: Promise) -> None:
        add, probes = self.recording.sites.add, ""
        for text in promise.before_loop:
            start = add(ValueSite([]))
            self.recording.starts[start] = promise
            site = add(ValueSite([Meaning(self.function, promise.key(text))]))
            probes += f" __loopfeat_value({start}, 0); __loopfeat_value({site}, ({text}));"
        self.edits.wrap(node.span, "{" + probes, "}")


def build_with(
    promises: Mapping[ir.Loop, Promise], harness: Harness, groups: Collection[Group], log: EventLog
) -> tuple[PremiseRecording, Path]:
    """A promise whose C does not compile is found by halving, and is given its `fault`."""
    numbers = count()

    def build(compiled: list[Promise]) -> tuple[PremiseRecording, Path]:
        recording = PremiseRecording(harness.program, groups, promises, set(compiled))
        # An optimiser may drop the calls of a function that is declared pure, probes and all.
        return recording, harness.build(f"verified{next(numbers)}", recording.plan, log, ["-O0"])

    def blame(suspects: list[Promise]) -> None:
        try:
            build(suspects)
        except ProgramError as error:
            if half := len(suspects) // 2:
                blame(suspects[:half])
                blame(suspects[half:])
            else:
                said = "".join(f": {message}" for message in _ERROR.findall(str(error))[:1])
                suspects[0].fault = f"that it does not compile just before the loop{said}"

    with_c = [promise for promise in dict.fromkeys(promises.values()) if promise.before_loop]
    try:
        return build(with_c)
    except ProgramError:
        if not with_c:
            raise
    build([])
    blame(with_c)
    return build([promise for promise in with_c if not promise.fault])
