"""Building and running one combination of variants, and comparing its output."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from loopfeat.frontend.remarks import messages_in, remark_flags
from loopfeat.ir.source import SourceFile
from loopfeat.runtime.edits import Edits
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.patches import Change, changed_texts
from loopfeat.runtime.process import Finished, Watch
from loopfeat.runtime.sampling import FEWEST_SAMPLES, Sampler, clock_for, sign_for
from loopfeat.runtime.setup import held_still
from loopfeat.runtime.tune.variants.variant import Target, Variant

Combination = Mapping[Target, Variant]
# A variant that takes so many times as long as the program, and these seconds more, is given up.
_PATIENCE, _GRACE = 10, 2
# In seconds. Less is mostly cold caches, or the clock itself.
_LEAST_CLOCKED, _LEAST_AN_EXECUTION = 50e-6, 250e-9


class Reading(NamedTuple):
    seconds: float
    is_long_enough: bool


@dataclass(frozen=True, slots=True)
class Built:
    binary: Path
    applied: dict[Target, bool | None]
    vectorised: dict[Target, bool]


class Bench:
    def __init__(
        self,
        harness: Harness,
        ignored: Sequence[re.Pattern[bytes]],
        on_run: Callable[[Finished], None] | None,
    ) -> None:
        """It runs the plain program twice."""
        self.harness, self.ignored = harness, ignored
        # OpenMP's threads must wait as they will when the patch is in use.
        harness.setup = held_still(waits_asleep=False)
        self.sampler = Sampler(harness.scratch, len(harness.program.loops))
        first = harness.run_plain()
        if on_run:
            on_run(first)
        self.prints_nothing = not any(path.stat().st_size for path in (first.output, first.errors))
        self._outputs = {self._digest(first)}
        self._outputs.add(self._digest(harness.run_plain()))
        harness.runner.timeout = (
            harness.runner.timeout or _PATIENCE * max(harness.plain_seconds) + _GRACE
        )
        self.builds = 0

    @property
    def output_varies(self) -> bool:
        return len(self._outputs) > 1

    @property
    def fingerprint(self) -> bytes:
        return b"" if self.output_varies else min(self._outputs)

    def matches(self, run: Finished) -> bool | None:
        """None if the program's own output varies."""
        return None if self.output_varies else self._digest(run) in self._outputs

    def build_timed(self, combination: Combination) -> Built:
        changes = [_with_probe(target, variant) for target, variant in combination.items()]
        # Flags may define macros, and so change every file.
        flags = next((v.flags for v in combination.values() if v.kind == "flags"), ())
        texts = self._texts(changed_texts(changes), flags)
        declarations = self.sampler.declarations()
        texts = [
            Edits(text).applied(declarations + self.sampler.definition() * (number == 0))
            for number, text in enumerate(texts)
        ]
        binary = self._build(texts, combination, [self.sampler.sink])
        said = [
            m
            for m in messages_in(self.harness.builder.said)
            if m.tells_of_vectorising or m.tells_of_unrolling
        ]
        built = Built(binary, {}, {})
        for target, variant in combination.items():
            span, file = target.loop.node.span, os.path.realpath(target.stretch.file.name)
            own = [
                m
                for m in said
                if span.line <= m.line <= span.end.line and os.path.realpath(m.file) == file
            ]
            built.vectorised[target] = any(message.tells_of_vectorising for message in own)
            built.applied[target] = {
                "simd": built.vectorised[target],
                "unroll": any(message.tells_of_unrolling for message in own),
                "flags": None,
            }.get(variant.kind, True)
        return built

    def build_patched(self, combination: Combination) -> Path:
        changes = [
            change for target, variant in combination.items() for change in target.changes(variant)
        ]
        return self._build(self._texts(changed_texts(changes)), combination, [])

    def time(
        self, binary: Path, targets: Sequence[Target]
    ) -> tuple[dict[Target, Reading], Finished]:
        runs: list[Finished] = []

        def run(watch: Watch) -> None:
            # To look takes a part of a core from the program's threads.
            is_needed = not all(target.has_clock for target in targets)
            runs.append(self.harness.run(binary, "varied", watch if is_needed else None))

        samples, readings = self.sampler.run(run), {}
        clocked = self.sampler.clocked()
        for target in targets:
            seconds, looks = samples.of(target.number)
            readings[target] = Reading(seconds, looks >= FEWEST_SAMPLES)
            if target.has_clock:
                least = max(_LEAST_CLOCKED, _LEAST_AN_EXECUTION * target.executions)
                readings[target] = Reading(clocked[target.number], clocked[target.number] >= least)
        return readings, runs[0]

    def _texts(self, changed: Mapping[SourceFile, str], flags: Sequence[str] = ()) -> list[str]:
        by_name = {file.name: text for file, text in changed.items()}
        texts = []
        for each in self.harness.program.translations:
            own = by_name.get(each.unit.main_file.name)
            texts.append(
                self.harness.builder.preprocess(each.entry, own, flags)
                if own or flags
                else each.text
            )
        return texts

    def _build(self, texts: list[str], combination: Combination, sinks: list[str]) -> Path:
        flags = dict.fromkeys(variant.flags for variant in combination.values())
        self.builds += 1
        more = [flag for own in flags for flag in own]
        return self.harness.builder.build(
            f"varied-{self.builds}", texts, sinks, more, (), remark_flags(with_reasons=False)
        )

    def _digest(self, run: Finished) -> bytes:
        digest = hashlib.sha256()
        for path in (run.output, run.errors):
            with path.open("rb") as file:
                for line in file:
                    for pattern in self.ignored:
                        line = pattern.sub(b"", line)
                    digest.update(line)
            digest.update(b"\0")
        return digest.digest()


def _with_probe(target: Target, variant: Variant) -> Change:
    """The lines keep their numbers, by which the compiler's remarks find their loops."""
    span, stretch = target.loop.node.span, target.stretch
    directive = f"#line {span.line}\n{variant.pragma}\n" if variant.pragma else ""
    loop = f"#line {span.line}\n{variant.text or stretch.text}\n#line {span.end.line}\n"
    probe = (clock_for if target.has_clock else sign_for)(target.number)
    return stretch.becomes(f"{{ {probe}\n{directive}{loop}}}")
