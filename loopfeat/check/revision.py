"""A git revision as a baseline. Each tracked file that the old side reads is that revision's."""

import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from loopfeat.check.baseline import Baseline
from loopfeat.check.git import Commit, WorkTree
from loopfeat.check.mirror import Mirror
from loopfeat.check.old_files import RECORD_INSTEAD, OldFiles, is_within
from loopfeat.check.survey import Surveyor, Version, worst_of
from loopfeat.corpus.includes import included_sources, marked_files, missing_headers
from loopfeat.corpus.inputs import Input, is_excluded
from loopfeat.corpus.sources import open_input
from loopfeat.errors import SourceError, UsageError
from loopfeat.settings import CompileFlags

_MACRO_FLAGS = ("-D", "-U")
# These name a header, which may be one to search for.
_FILE_FLAGS = ("-include", "-imacros")
_SEARCH_VARIABLES = (("-I", "CPATH"), ("-isystem", "C_INCLUDE_PATH"))


def baseline_at(
    revision: str,
    inputs: Sequence[Input],
    paths: Sequence[Path],
    surveyor: Surveyor,
    build_dir: Path | None,
    jobs: int,
) -> Baseline:
    """`paths` are those that the user named, in which the inputs were found."""
    folder = build_dir.parent if build_dir and build_dir.is_file() else build_dir
    build = os.path.realpath(folder) if folder else None
    with tempfile.TemporaryDirectory(prefix="loopfeat-") as scratch:
        with ExitStack() as readers:
            today = WorkTree(surveyor.root, readers)
            old = OldFiles(Commit(revision, today), today, build, surveyor.warn)
            side = _OldSide(old, Mirror(scratch, old), surveyor)
            side.choose(inputs, build)
            side.claim_what_is_read(jobs)
        side.refuse_absent_submodules(paths)
        return Baseline([loop.record for loop in worst_of(side.survey())])


def _located(path: Path) -> str:
    return os.path.join(os.path.realpath(path.parent), path.name)


class _OldSide:
    def __init__(self, old: OldFiles, mirror: Mirror, surveyor: Surveyor) -> None:
        self.old, self.mirror, self.surveyor = old, mirror, surveyor
        self.revision = old.commit.revision
        # Each input in the mirror, with the one of today's whose flags it has.
        self.inputs: dict[Input, Input] = {}
        self.missing: dict[Input, list[str]] = {}
        self.searched: set[str] = set()
        self.settings = replace(
            surveyor.settings,
            compile_flags=self._moved(surveyor.settings.compile_flags.then(_from_environment())),
            refuse_guesses=False,
        )

    def choose(self, inputs: Sequence[Input], build: str | None) -> None:
        old, today = self.old, self.old.today
        new: list[Input] = []
        reaches_source = False
        for entry in inputs:
            assert entry.path is not None
            path = _located(entry.path)
            if not is_within(path, today.root) and not (build and is_within(path, build)):
                raise UsageError(f"--against: {entry.label} is outside the repository")
            included = included_sources(entry.path)
            sources = {path, os.path.realpath(path), *[os.path.realpath(file) for file in included]}
            known = {s for s in sources if old.is_tracked(s) or s in today.unadded}
            reaches_source |= bool(known)
            new += [entry] if known - old.commit.files.keys() else []
            if included and path in old.newer:
                self.mirror.claim_newer(path)
            if (
                included
                or not known
                or any(old.is_tracked(s) and s not in old.newer for s in known)
            ):
                self._add(path, entry)
        if not reaches_source:
            raise UsageError(
                "--against: every input is generated, and leads to no source file in git; "
                "name the sources, or compare with --baseline"
            )
        # A file that is new may be an old one under another name.
        gone = [
            path
            for path in old.commit.files
            if new and path.endswith(".c") and not os.path.lexists(path)
        ]
        for path in gone:
            if not self._is_excluded(path):
                name = os.path.basename(path)
                self._add(path, next((e for e in new if Path(e.label).name == name), new[0]))

    def _add(self, path: str, like: Input) -> None:
        self.mirror.claim(path)
        place = Path(self.mirror.place(path))
        if place.exists():
            name = os.path.relpath(path, self.old.today.root)
            self.inputs[Input(name, place, flags=self._moved(like.flags))] = like

    def _is_excluded(self, path: str) -> bool:
        return is_excluded(Path(os.path.relpath(path, self.old.today.root)), self.surveyor.exclude)

    def _moved(self, flags: CompileFlags) -> CompileFlags:
        return replace(flags, flags=tuple((f, self._moved_value(f, v)) for f, v in flags.flags))

    def _moved_value(self, flag: str, value: str) -> str:
        if flag in _MACRO_FLAGS:
            # As in -DCONFIG_FILE="/project/config.h", for an #include CONFIG_FILE.
            name, _, text = value.partition("=")
            path = text.strip('"<>')
            is_header = path != text and os.path.isabs(path) and os.path.isfile(path)
            return f"{name}={text.replace(path, self.mirror.place(path))}" if is_header else value
        if flag in _FILE_FLAGS and not os.path.isabs(value):
            return value
        path = os.path.join(os.getcwd(), value)
        self.searched.add(end := self.mirror.claim(path))
        return self.mirror.place(end if flag not in _FILE_FLAGS else path)

    def claim_what_is_read(self, jobs: int) -> None:
        """Preprocess, and claim each borrowed file that was read, until there is none."""
        unsettled = list(self.inputs)
        with ThreadPoolExecutor(jobs) as threads:
            while unsettled:
                before = self.mirror.claims
                read = dict(
                    zip(unsettled, list(threads.map(self._borrowed_by, unsettled)), strict=True)
                )
                files = sorted({file for borrowed in read.values() for file in borrowed})
                ends = [self.mirror.claim(self.mirror.without_top(file)) for file in files]
                if self.mirror.claims == before:
                    self._refuse_tracked([*ends, *map(os.path.realpath, files)])
                    return
                unsettled = [entry for entry, borrowed in read.items() if borrowed]

    def _borrowed_by(self, entry: Input) -> list[str]:
        source = open_input(entry, self.settings)
        if isinstance(source, SourceError) or source.is_preprocessed:
            return []
        text = source.preprocessed().text
        self.missing[entry] = missing_headers(text)
        read = marked_files(text, Path(entry.label).parent, only_entered=True)
        return [file for file in read if not self.mirror.holds(file)]

    def _refuse_tracked(self, files: list[str]) -> None:
        for file in filter(self.old.is_tracked, files):
            raise UsageError(
                f"--against: {os.path.relpath(file)} is included by an absolute path that a macro "
                f"builds, so it cannot be read as at {self.revision}; {RECORD_INSTEAD}"
            )

    def refuse_absent_submodules(self, paths: Sequence[Path]) -> None:
        """One matters if sources or headers are looked for in it, or a header is missing."""
        old, named = self.old, [os.path.realpath(path) for path in paths]
        unknown = old.commit.unknown_submodules.keys() - old.today.repositories.keys()
        for path in sorted({*old.today.absent_submodules, *unknown}):
            is_named = os.path.isdir(path) and any(is_within(path, folder) for folder in named)
            is_searched = any(is_within(folder, path) for folder in self.searched)
            if (is_named or is_searched or any(self.missing.values())) and not self._is_excluded(
                path
            ):
                raise old.lacking(path)

    def survey(self) -> list[Version]:
        root = Path(self.mirror.place(self.old.today.root))
        surveyor = replace(self.surveyor, settings=self.settings, root=root, warn=lambda _: None)
        try:
            versions = surveyor.versions(list(self.inputs), allows_syntax_errors=True)
        except SourceError as error:
            causes = self.mirror.without_top(str(error).replace(f"{root}{os.sep}", ""))
            raise SourceError(
                "\n".join(f"{cause} (at {self.revision})" for cause in causes.split("\n"))
                + "\n--against: what cannot be read cannot be compared; --exclude leaves a file out"
            ) from None
        doubted = {v.input_name for v in versions if v.has_guesses and not v.loop.record.is_free}
        for entry, like in self.inputs.items():
            if entry.name in doubted and self.missing.get(entry):
                self._refuse_lost_header(entry, like)
        return versions

    def _refuse_lost_header(self, entry: Input, like: Input) -> None:
        """Without it the old loops are unknown, and so could lose nothing."""
        source = open_input(like, self.surveyor.settings)
        if isinstance(source, SourceError) or not os.path.exists(
            self.mirror.without_top(entry.label)
        ):
            return
        still_missing = missing_headers(source.preprocessed().text)
        for header in self.missing[entry]:
            if header not in still_missing and not header.endswith(".c"):
                raise UsageError(
                    f"--against: at {self.revision}, {entry.name} needs '{header}', which neither "
                    f"git nor today's build has; {RECORD_INSTEAD}"
                )


def _from_environment() -> CompileFlags:
    return CompileFlags(
        tuple(
            (flag, folder)
            for flag, variable in _SEARCH_VARIABLES
            if os.environ.get(variable)
            for folder in os.environ[variable].split(os.pathsep)
        )
    )
