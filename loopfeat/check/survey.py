"""Surveying the loops of many files, for `check`. A file that fails is never a pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from loopfeat.check.records import Record, relative_to
from loopfeat.check.surveyed import Surveyed, look_at
from loopfeat.corpus.extraction import Extraction, Runner, run_plainly
from loopfeat.corpus.inputs import Input, is_excluded
from loopfeat.corpus.sources import open_input
from loopfeat.errors import SourceError
from loopfeat.features.guesses import lacks_declaration
from loopfeat.features.loop import LoopFeatures
from loopfeat.frontend.opening import Opened
from loopfeat.frontend.other_entries import means_the_same
from loopfeat.frontend.target import settled
from loopfeat.settings import Settings


@dataclass(frozen=True, slots=True)
class Build:
    """A file's loops as one input compiles them. A file has a build for each of its includers."""

    file: str
    input_name: str
    is_included: bool
    has_guesses: bool
    loops: list[Surveyed] = field(default_factory=list)
    # The loops that are unknown, and use a name without which no compiler would take them.
    misread: list[Record] = field(default_factory=list)

    @property
    def records(self) -> list[Record]:
        return [loop.record for loop in self.loops]


@dataclass(frozen=True, slots=True)
class Surveyor:
    settings: Settings
    root: Path
    exclude: Sequence[str] = ()
    runner: Runner = run_plainly
    warn: Callable[[str], None] = lambda _: None

    def each_meaning_of(self, inputs: Sequence[Input]) -> list[Input]:
        """Each under its path, and again for each entry of a database that reads it otherwise."""
        found = []
        for entry in inputs:
            name, others = relative_to(self.root, entry.label), entry.flags.other_entries
            if self.settings.whole_program or not others:
                found.append(replace(entry, name=name))
                continue
            found.append(replace(entry, name=name, flags=replace(entry.flags, other_entries=())))
            if isinstance(source := open_input(found[-1], self.settings), Opened):
                for number, flags in enumerate(others, 2):
                    other = settled(flags.then(self.settings.compile_flags))
                    if not means_the_same(source.preprocessed(), source.main, source.flags, other):
                        found.append(replace(entry, name=f"{name} ({number})", flags=flags))
        return found

    def builds(self, inputs: Sequence[Input], allows_syntax_errors: bool = False) -> list[Build]:
        settings = replace(
            self.settings,
            refuse_syntax_errors=not allows_syntax_errors,
            include_sources=True,
            params={},
        )
        describe = partial(_build_of_one_loop, self.root)
        extraction = Extraction(inputs, settings, describe, self.warn, lambda _: None, self.runner)
        builds: dict[tuple[str, str], Build] = {}
        for part in (found.value for found in extraction.every_version()):
            if (whole := builds.setdefault((part.file, part.input_name), part)) is not part:
                whole.loops.extend(part.loops)
                whole.misread.extend(part.misread)
        included = {build.file for build in builds.values() if build.is_included}
        # A file that is made to be included need not be C on its own.
        causes = [
            failure.message
            for failure in extraction.failures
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
    return [loop for build in Surveyor(settings, root).builds(inputs) for loop in build.loops]


def _build_of_one_loop(root: Path, loop: LoopFeatures) -> Build:
    surveyed = look_at(root, loop)
    record = surveyed.record
    is_misread = record.parallelism == "unknown" and lacks_declaration(loop.function)
    return Build(
        record.file,
        loop.application,
        not loop.function.span.file.is_main,
        bool(loop.unit.guesses),
        [surveyed],
        [record] if is_misread else [],
    )
