"""The rows of many inputs, in a fixed order, with what went wrong on the way."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from loopfeat.driver.job import Job, Task
from loopfeat.driver.outcomes import Failure, Found, Outcome
from loopfeat.errors import UsageError
from loopfeat.inputs.discovery import Input, longer_name
from loopfeat.settings import Settings

if TYPE_CHECKING:
    from loopfeat.features.loop import LoopFeatures

T = TypeVar("T")
# Does the job on each task, and gives the outcomes in the order of the tasks.
Runner = Callable[[Job[Any], Sequence[Task]], Iterator[Outcome[Any]]]
_WARNINGS_REMEMBERED = 10_000


def run_plainly(job: Job[T], tasks: Sequence[Task]) -> Iterator[Outcome[T]]:
    """In this process, with no limits."""
    return map(job, tasks)


class Extraction(Generic[T]):
    """Iterate over it once. It gives each loop's `application_name` and description."""

    def __init__(
        self,
        inputs: Sequence[Input],
        settings: Settings,
        describe: Callable[[LoopFeatures], T],
        warn: Callable[[str], None],
        fail: Callable[[str], None],
        runner: Runner = run_plainly,
        *,
        select: Callable[[list[LoopFeatures]], list[LoopFeatures]] = list,
    ) -> None:
        self.inputs, self.settings = inputs, settings
        self.job = Job(settings, describe, select=select)
        self.runner = runner
        self.warn, self.fail = warn, fail
        self.files = self.cached = 0
        self.failures: list[Failure] = []
        self.loops = self.needing_no_overlap = self.reordering = 0
        self.started = time.monotonic()
        self._header_loops: set[tuple[str, str]] = set()
        # Every file that includes a header repeats its warnings.
        self._warn_once = lru_cache(_WARNINGS_REMEMBERED)(warn)

    def __iter__(self) -> Iterator[tuple[str, T]]:
        if self.settings.include_sources:
            sources = frozenset(file for file in self._input_files if file.endswith(".c"))
            self.job = replace(self.job, read_elsewhere=sources)
        for found in self.every_version():
            if name := self._application(found):
                self.loops += 1
                self.needing_no_overlap += found.needs_no_overlap
                self.reordering += found.reorders_floats
                yield name, found.value

    def every_version(self) -> Iterator[Found[T]]:
        """In place of iterating: an included file's loops come once for each includer."""
        groups = [self.inputs] if self.settings.whole_program else zip(self.inputs)
        bound: set[str] = set()
        named: set[str] = set()
        for outcome in self.runner(self.job, [Task(group) for group in groups]):
            self._report(outcome)
            bound |= outcome.bound_params & self.settings.params.keys()
            named |= outcome.named_params
            yield from outcome.found
        given = [name for name in self.settings.params if name not in self.settings.standing_params]
        for name in given if self.files else ():
            if name not in bound | named:
                raise UsageError(
                    f"--param {name}: no variable or size has this name; a macro is set with -D"
                )
            if name not in bound:
                self.warn(f"--param {name}: no size depends on it, or the source fixes its value")

    @property
    def failed(self) -> int:
        return len(self.failures)

    def _report(self, outcome: Outcome[T]) -> None:
        self.files += outcome.files
        self.failures += outcome.failures
        self.cached += outcome.files if outcome.is_cached else 0
        for warning in outcome.warnings:
            self._warn_once(warning)
        for file in outcome.left_out:
            if os.path.realpath(file) not in self._input_files:
                self._warn_once(
                    f"{file}: its loops are left out, as it is only included; "
                    "--include-headers adds them"
                )
        for failure in outcome.failures:
            self.fail(failure.message)

    @cached_property
    def _names(self) -> dict[str, str]:
        return {entry.name: os.path.realpath(entry.label) for entry in self.inputs}

    @cached_property
    def _input_files(self) -> set[str]:
        return set(self._names.values())

    def _application(self, found: Found[T]) -> str | None:
        """A header's loops go under the header's name, and only the first time."""
        if found.header is None:
            return found.application
        file, name = os.path.realpath(found.header), os.path.basename(found.header)
        is_input = file.endswith(".c") and file in self._input_files
        if is_input or (file, found.loop_id) in self._header_loops:
            return None
        self._header_loops.add((file, found.loop_id))
        while self._names.setdefault(name, file) != file:
            name = longer_name(name, Path(file))
        return name
