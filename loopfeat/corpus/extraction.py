"""The rows of many inputs, in a fixed order, with what went wrong on the way."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from loopfeat.corpus.inputs import Input, longer_name
from loopfeat.corpus.programs import contained, load
from loopfeat.corpus.workers import in_order
from loopfeat.errors import SourceError, UsageError
from loopfeat.features.loop import LoopFeatures
from loopfeat.settings import Settings

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    """What was made of one loop. `header` is set if the loop is in one."""

    value: T
    application: str
    loop_id: str
    header: Path | None
    needs_no_overlap: bool
    reorders_floats: bool


@dataclass(slots=True)
class Outcome(Generic[T]):
    files: int = 0
    found: list[Found[T]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    bound_params: set[str] = field(default_factory=set)
    named_params: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class _Job(Generic[T]):
    settings: Settings
    describe: Callable[[LoopFeatures], T]

    def __call__(self, inputs: Sequence[Input]) -> Outcome[T]:
        try:
            with contained(str(inputs[0].path or inputs[0].name)):
                loaded = load(inputs, self.settings)
                found = [self._found(loop) for loop in loaded.loops]
                params = set(self.settings.params)
                named = params & loaded.variable_names() if params else params
        except SourceError as error:
            return Outcome(failures=str(error).split("\n") if len(inputs) > 1 else [str(error)])
        files = len(inputs) - len(loaded.failures)
        return Outcome(
            files, found, loaded.warnings, loaded.failures, loaded.program.names.bound, named
        )

    def _found(self, loop: LoopFeatures) -> Found[T]:
        verdict, file = loop.analysis.verdict, loop.function.span.file
        return Found(
            self.describe(loop),
            loop.application,
            loop.node.id,
            None if file.is_main else file.path,
            verdict.is_free and bool(verdict.assumed_apart),
            verdict.is_free and bool(verdict.reordered),
        )


class Extraction(Generic[T]):
    """Iterate over it once. It gives each loop's `application_name` and description."""

    def __init__(
        self,
        inputs: Sequence[Input],
        settings: Settings,
        describe: Callable[[LoopFeatures], T],
        warn: Callable[[str], None],
        fail: Callable[[str], None],
        jobs: int = 1,
    ) -> None:
        self.inputs, self.settings, self.jobs = inputs, settings, jobs
        self.job = _Job(settings, describe)
        self.warn, self.fail = warn, fail
        self.files = self.failed = self.loops = self.needing_no_overlap = self.reordering = 0
        self._names = {entry.name: os.path.realpath(entry.path or entry.name) for entry in inputs}
        self._header_loops: set[tuple[str, str]] = set()
        self._warned: set[str] = set()

    def __iter__(self) -> Iterator[tuple[str, T]]:
        groups = (
            [self.inputs] if self.settings.whole_program else [[entry] for entry in self.inputs]
        )
        bound: set[str] = set()
        named: set[str] = set()
        job: Callable[[Sequence[Input]], Outcome[T]] = self.job
        outcomes: Iterator[Outcome[T]] = in_order(job, groups, self.jobs, _lost)
        for outcome in outcomes:
            self._report(outcome)
            bound |= outcome.bound_params
            named |= outcome.named_params
            for found in outcome.found:
                if name := self._application(found):
                    self.loops += 1
                    self.needing_no_overlap += found.needs_no_overlap
                    self.reordering += found.reorders_floats
                    yield name, found.value
        given = [name for name in self.settings.params if name not in self.settings.standing_params]
        for name in given if self.files else ():
            if name not in bound | named:
                raise UsageError(
                    f"--param {name}: no variable or size has this name; a macro is set with -D"
                )
            if name not in bound:
                self.warn(f"--param {name}: no size depends on it, or the source fixes its value")

    def _report(self, outcome: Outcome[T]) -> None:
        self.files += outcome.files
        self.failed += len(outcome.failures)
        for warning in outcome.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                self.warn(warning)
        for failure in outcome.failures:
            self.fail(failure)

    def _application(self, found: Found[T]) -> str | None:
        """A header's loops go under the header's name, and only the first time."""
        if found.header is None:
            return found.application
        file, name = os.path.realpath(found.header), found.header.name
        is_input = file.endswith(".c") and file in self._names.values()
        if is_input or (file, found.loop_id) in self._header_loops:
            return None
        self._header_loops.add((file, found.loop_id))
        while self._names.setdefault(name, file) != file:
            name = longer_name(name, Path(file))
        return name


def _lost(inputs: Sequence[Input], cause: str) -> Outcome[T]:
    return Outcome(failures=[f"{inputs[0].path or inputs[0].name}: {cause}"])
