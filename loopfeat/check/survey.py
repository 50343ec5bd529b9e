"""Surveying the loops of many files, for `check`. A file that fails is never a pass."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from loopfeat.check.records import relative_to
from loopfeat.check.surveyed import Surveyed, look_at
from loopfeat.corpus.extraction import Extraction, Runner, run_plainly
from loopfeat.corpus.inputs import Input, is_excluded
from loopfeat.corpus.sources import open_input
from loopfeat.errors import SourceError
from loopfeat.features.loop import LoopFeatures
from loopfeat.frontend.opening import Opened
from loopfeat.frontend.other_entries import means_the_same
from loopfeat.frontend.target import settled
from loopfeat.settings import Settings


@dataclass(frozen=True, slots=True)
class Version:
    """A loop as one input compiles it. A file that is included has a version for each includer."""

    loop: Surveyed
    input_name: str
    is_included: bool
    has_guesses: bool


@dataclass(frozen=True, slots=True)
class Surveyor:
    settings: Settings
    root: Path
    exclude: Sequence[str] = ()
    runner: Runner = run_plainly
    warn: Callable[[str], None] = lambda _: None

    def versions(
        self, inputs: Sequence[Input], allows_syntax_errors: bool = False
    ) -> list[Version]:
        settings = replace(
            self.settings,
            refuse_syntax_errors=not allows_syntax_errors,
            include_sources=True,
            params={},
        )
        describe = partial(_version, self.root)
        extraction = Extraction(inputs, settings, describe, self.warn, lambda _: None, self.runner)
        versions = [found.value for found in extraction.every_version()]
        included = {version.loop.record.file for version in versions if version.is_included}
        # A file that is made to be included need not be C on its own.
        causes = [
            failure.message
            for failure in extraction.failures
            if not (failure.is_malformed and relative_to(self.root, failure.file) in included)
        ]
        if causes:
            raise SourceError("\n".join(causes))
        skipped = {file for file in included if is_excluded(Path(file), self.exclude)}
        return [v for v in versions if not (v.is_included and v.loop.record.file in skipped)]


def each_build_of(inputs: Sequence[Input], settings: Settings) -> list[Input]:
    """A file comes once for each meaning that its entries in a compile database give it."""
    if settings.whole_program:
        return list(inputs)
    builds = []
    for entry in inputs:
        first = replace(entry, flags=replace(entry.flags, other_entries=()))
        builds.append(first)
        source = open_input(first, settings) if entry.flags.other_entries else None
        if not isinstance(source, Opened):
            continue
        for flags in entry.flags.other_entries:
            other = settled(flags.then(settings.compile_flags))
            if not means_the_same(source.preprocessed(), source.main, source.flags, other):
                builds.append(replace(entry, flags=flags))
    return builds


def survey(inputs: Sequence[Input], settings: Settings, root: Path) -> list[Surveyed]:
    return worst_of(Surveyor(settings, root).versions(inputs))


def worst_of(versions: Sequence[Version]) -> list[Surveyed]:
    """Each loop once, so that a loss under any of its includers shows."""
    by_loop = defaultdict(list)
    for version in versions:
        by_loop[version.loop.record.file, version.loop.record.loop_id].append(version)
    return [max(group, key=_rank).loop for group in by_loop.values()]


def _rank(version: Version) -> tuple[object, ...]:
    record = version.loop.record
    # Read on its own, such a file lacks the names that its includer gives it.
    is_meant = version.is_included or not version.has_guesses
    return (
        is_meant,
        not record.is_free,
        len(version.loop.faults),
        record.runs not in ("threads", "lanes"),
        record.parallelism == "reduction",
        bool(record.needs_no_overlap),
        not version.is_included,
    )


def _version(root: Path, loop: LoopFeatures) -> Version:
    is_included = not loop.function.span.file.is_main
    return Version(look_at(root, loop), loop.application, is_included, bool(loop.guesses))
