"""The one way to run files: their loops in a fixed order, with what went wrong on the way."""

import os
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from loopfeat.driver.job import Job, Query, Selection, Task
from loopfeat.driver.options import SILENT, Listener, RunOptions
from loopfeat.driver.outcomes import Failure, Found, Outcome
from loopfeat.errors import UsageError
from loopfeat.inputs.discovery import Input, longer_name
from loopfeat.settings import Settings

T = TypeVar("T")
_WARNINGS_REMEMBERED = 10_000


class Run(Generic[T]):
    """Iterate over it once, for each loop's `application_name` and the query's answer.

    With no `options` it works in this process, and has no limits. Whoever may stop early closes it.
    """

    def __init__(
        self,
        inputs: Sequence[Input],
        settings: Settings,
        query: Query[T],
        options: RunOptions | None = None,
        listener: Listener = SILENT,
        selects: Selection = list,
    ) -> None:
        self.inputs, self.settings, self.listener = inputs, settings, listener
        self.job = Job(settings, query, options.cache if options else None, selects)
        self.files = self.cached = 0
        self.failures: list[Failure] = []
        self.loops = self.needing_no_overlap = self.reordering = 0
        self.started = time.monotonic()
        self._outcomes = self._work(options)
        self._header_loops: set[tuple[str, str]] = set()
        # Every file that includes a header repeats its warnings.
        self._warn_once = lru_cache(_WARNINGS_REMEMBERED)(listener.warn)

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
        bound: set[str] = set()
        named: set[str] = set()
        with closing(self):
            for outcome in self._outcomes:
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
                unused = "no size depends on it, or the source fixes its value"
                self.listener.warn(f"--param {name}: {unused}")

    def close(self) -> None:
        self._outcomes.close()

    def _work(self, options: RunOptions | None) -> Generator[Outcome[T], None, None]:
        groups = [self.inputs] if self.settings.whole_program else zip(self.inputs)
        tasks = [Task(group) for group in groups]

        def progress(left: int) -> None:
            self.listener.progress(len(tasks) - left, len(tasks))

        try:
            if options is None:
                yield from map(self.job, tasks)
            elif options.scheduler:
                from loopfeat.driver.cluster import run_on_cluster

                yield from run_on_cluster(self.job, tasks, options, progress, self.listener.warn)
            else:
                from loopfeat.driver.pool import run_here

                yield from run_here(self.job, tasks, options, progress)
        finally:
            progress(0)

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
            self.listener.fail(failure)
        self.listener.before_loops()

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
