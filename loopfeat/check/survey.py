"""Surveying the loops of many files, for `check`. A file that fails is never a pass."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import field, replace
from pathlib import Path

from loopfeat.check.records import Record, relative_to
from loopfeat.check.stored import SurveyForm
from loopfeat.check.surveyed import Look, Surveyed
from loopfeat.check.wanted import Wanted
from loopfeat.declaring import frozen_value
from loopfeat.driver.options import SILENT, Listener, RunOptions, ignore
from loopfeat.driver.run import Run
from loopfeat.errors import SourceError
from loopfeat.frontend.preprocessing.opening import Opened
from loopfeat.frontend.preprocessing.other_entries import means_the_same
from loopfeat.frontend.preprocessing.target import settled
from loopfeat.inputs.discovery import Input, is_excluded
from loopfeat.inputs.sources import open_input
from loopfeat.settings import Settings


@frozen_value
class Build:
    """A file's loops as one input compiles them. A file has a build for each of its includers."""

    file: str
    input_name: str
    is_included: bool
    loops: list[Surveyed] = field(default_factory=list)

    @property
    def records(self) -> list[Record]:
        return [loop.record for loop in self.loops]


@frozen_value
class Surveyor:
    settings: Settings
    root: Path
    exclude: Sequence[str] = ()
    options: RunOptions | None = None
    listener: Listener = SILENT
    # Finding two iterations that collide takes half the time, and only a finding shows them.
    with_examples: bool = False
    conditions: Wanted = field(default_factory=Wanted)

    def each_entry_of(self, inputs: Sequence[Input]) -> list[Input]:
        """Each under its path, and again for each further entry that a database has for it."""
        found = []
        for entry in inputs:
            name, first = relative_to(self.root, entry.label), entry.flags
            others = () if self.settings.whole_program else first.other_entries
            first = replace(first, other_entries=()) if others else first
            found.append(replace(entry, name=name, flags=first))
            found += [
                replace(entry, name=f"{name} ({n})", flags=f) for n, f in enumerate(others, 2)
            ]
        return found

    def builds(self, inputs: Sequence[Input], allows_syntax_errors: bool = False) -> list[Build]:
        twins = self._twins(inputs)
        by_input = defaultdict(list)
        distinct = [entry for entry in inputs if entry.name not in twins]
        for build in self._analyse(distinct, allows_syntax_errors):
            by_input[build.input_name].append(build)
        return [
            replace(build, input_name=entry.name)
            for entry in inputs
            for build in by_input[twins.get(entry.name, entry.name)]
        ]

    def in_detail(
        self, builds: Sequence[Build], files: set[str], inputs: Sequence[Input]
    ) -> list[Build]:
        """The same builds, with examples in those of these files."""
        names = {build.input_name for build in builds if build.file in files}
        again = [entry for entry in inputs if entry.name in names or self.settings.whole_program]
        surveyor = replace(self, listener=replace(self.listener, warn=ignore), with_examples=True)
        detailed = {(b.input_name, b.file): b for b in surveyor.builds(again)}
        return [detailed.get((build.input_name, build.file), build) for build in builds]

    def _twins(self, inputs: Sequence[Input]) -> dict[str, str]:
        """Those that mean what a file's first entry does, as a library's two forms usually do."""
        firsts: dict[str, Input] = {}
        twins = {}
        for entry in inputs:
            if (first := firsts.setdefault(entry.label, entry)) is entry:
                continue
            source = open_input(first, self.settings)
            other = settled(entry.flags.then(self.settings.compile_flags))
            if isinstance(source, Opened) and means_the_same(
                source.preprocessed(), source.main, source.flags, other
            ):
                twins[entry.name] = first.name
        return twins

    def _analyse(self, inputs: Sequence[Input], allows_syntax_errors: bool) -> list[Build]:
        settings = replace(
            self.settings,
            refuse_syntax_errors=not allows_syntax_errors,
            include_sources=True,
            params={},
        )
        query, options = Look(self.root, self.with_examples, self.conditions), self.options
        if options and options.cache:
            form = SurveyForm(self.root, self.conditions)
            options = replace(options, cache=replace(options.cache, form=form))
        run = Run(inputs, settings, query, options, replace(self.listener, fail=ignore))
        builds: dict[tuple[str, str], Build] = {}
        for found in run.every_version():
            key = found.value.record.file, found.application
            builds.setdefault(key, Build(*key, found.header is not None)).loops.append(found.value)
        included = {build.file for build in builds.values() if build.is_included}
        # A file that is made to be included need not be C on its own.
        causes = [
            failure.message
            for failure in run.failures
            if not (failure.is_malformed and relative_to(self.root, failure.file) in included)
        ]
        if causes:
            raise SourceError("\n".join(causes))
        return [
            build
            for build in builds.values()
            if not (build.is_included and is_excluded(Path(build.file), self.exclude))
        ]


def survey(inputs: Sequence[Input], settings: Settings, root: Path) -> list[Surveyed]:
    builds = Surveyor(settings, root, with_examples=True).builds(inputs)
    return [loop for build in builds for loop in build.loops]
