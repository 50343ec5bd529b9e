"""A git revision as a baseline. Each tracked file that the old side reads is that revision's."""

import hashlib
import os
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from loopfeat.check.baseline import Baseline
from loopfeat.check.builds import baseline_of
from loopfeat.check.revision.git import Commit, WorkTree
from loopfeat.check.revision.mirror import Mirror
from loopfeat.check.revision.old_files import RECORD_INSTEAD, OldFiles, is_within
from loopfeat.check.revision.old_inputs import deleted_sources, lasting_inputs, located
from loopfeat.check.survey import Build, Surveyor
from loopfeat.check.wanted import Wanted
from loopfeat.declaring import frozen_value
from loopfeat.driver.options import ignore
from loopfeat.errors import SourceError, UsageError
from loopfeat.frontend.preprocessing.search_path import environment_flags
from loopfeat.inputs.discovery import Input, is_excluded
from loopfeat.inputs.includes import marked_files, missing_headers
from loopfeat.inputs.sources import open_input
from loopfeat.settings import FILE_FLAGS, MACRO_FLAGS, CompileFlags, Settings

# A line of preprocessed text that is neither blank nor a line marker.
_CODE = re.compile(r"(?!# *\d)\s*\S")


def both_sides(
    revision: str,
    inputs: Sequence[Input],
    paths: Sequence[Path],
    surveyor: Surveyor,
    build_dir: Path | None,
) -> tuple[Baseline, list[Build]]:
    """The loops as they were, and as they are. `paths` are those that the user named."""
    folder = build_dir.parent if build_dir and build_dir.is_file() else build_dir
    build = os.path.realpath(folder) if folder else None
    named = [os.path.realpath(path) for path in paths]
    with tempfile.TemporaryDirectory(prefix="loopfeat-") as scratch:
        with ExitStack() as readers:
            today = WorkTree(surveyor.root, readers)
            old = OldFiles(Commit(revision, today), today, build, surveyor.listener.warn)
            side = _OldSide(old, Mirror(scratch, old), surveyor)
            side.choose(inputs, named)
            side.claim_what_is_read(surveyor.options.jobs if surveyor.options else 1)
        side.refuse_absent_submodules(named)
        # The entries for one file may be analysed as one, so all of them must be unchanged.
        changed = {entry.label for entry in inputs if entry.name not in side.same}
        unchanged = frozenset(entry.name for entry in inputs if entry.label not in changed)
        builds = replace(surveyor, conditions=Wanted(unchanged_inputs=unchanged)).builds(inputs)
        return side.baseline(builds), builds


@frozen_value
class _Reading:
    """What the preprocessor made of an input. The digest is of all that decides its loops."""

    digest: bytes
    missing: list[str]
    files: list[str]


class _OldSide:
    def __init__(self, old: OldFiles, mirror: Mirror, surveyor: Surveyor) -> None:
        self.old, self.mirror, self.surveyor = old, mirror, surveyor
        self.revision = old.commit.revision
        # By name: each input in the mirror, and the one of today's whose flags it has.
        self.inputs: dict[str, Input] = {}
        self.heirs: dict[str, Input] = {}
        # By name, on each side. None where the preprocessor has nothing to say.
        self.then: dict[str, _Reading | None] = {}
        self.now: dict[str, _Reading | None] = {}
        self.searched: set[str] = set()
        flags = self._moved(surveyor.settings.compile_flags.then(environment_flags()))
        self.settings = replace(surveyor.settings, compile_flags=flags, refuse_guesses=False)

    def choose(self, inputs: Sequence[Input], named: Sequence[str]) -> None:
        for entry in lasting_inputs(inputs, self.old):
            if (path := located(entry)) in self.old.newer:
                self.mirror.claim_newer(path)
            self._add(entry.name, path, entry)
        for path, heir in deleted_sources(inputs, named, self.old):
            if not self._is_excluded(path):
                self._add(os.path.relpath(path, self.old.today.root), path, heir)

    def _add(self, name: str, path: str, heir: Input) -> None:
        self.mirror.claim(path)
        place = Path(self.mirror.place(path))
        if place.exists():
            self.inputs[name] = Input(name, place, flags=self._moved(heir.flags))
            self.heirs[name] = heir

    def _is_excluded(self, path: str) -> bool:
        return is_excluded(Path(os.path.relpath(path, self.old.today.root)), self.surveyor.exclude)

    def _moved(self, flags: CompileFlags) -> CompileFlags:
        moved = tuple((flag, self._moved_value(flag, value)) for flag, value in flags.flags)
        return replace(flags, flags=moved, other_entries=())

    def _moved_value(self, flag: str, value: str) -> str:
        if flag in MACRO_FLAGS:
            # As in -DCONFIG_FILE="/project/config.h", for an #include CONFIG_FILE.
            name, _, text = value.partition("=")
            path = text.strip('"<>')
            is_header = path != text and os.path.isabs(path) and os.path.isfile(path)
            return f"{name}={text.replace(path, self.mirror.place(path))}" if is_header else value
        if flag in FILE_FLAGS and not os.path.isabs(value):
            return value
        path = os.path.join(os.getcwd(), value)
        self.searched.add(end := self.mirror.claim(path))
        return self.mirror.place(end if flag not in FILE_FLAGS else path)

    def claim_what_is_read(self, jobs: int) -> None:
        """Preprocess, and claim each borrowed file that was read, until there is none."""
        unsettled = list(self.inputs)
        with ThreadPoolExecutor(jobs) as threads:
            while unsettled:
                before = self.mirror.claims
                borrowed = list(threads.map(self._borrowed_by, unsettled))
                files = sorted({file for own in borrowed for file in own})
                ends = [self.mirror.claim(self.mirror.without_top(file)) for file in files]
                if self.mirror.claims == before:
                    self._refuse_tracked([*ends, *map(os.path.realpath, files)])
                    borrowed = [[] for _ in unsettled]
                pairs = zip(unsettled, borrowed, strict=True)
                unsettled = [name for name, own in pairs if own or self._find_moved_header(name)]

    def _borrowed_by(self, name: str) -> list[str]:
        then = self.then[name] = self._read(self.inputs[name], self.settings)
        if then and name not in self.now:
            self.now[name] = self._read(self.heirs[name], self.surveyor.settings)
        return [file for file in then.files if not self.mirror.holds(file)] if then else []

    def _read(self, entry: Input, settings: Settings) -> _Reading | None:
        source = open_input(entry, settings)
        if isinstance(source, SourceError) or source.is_preprocessed:
            return None
        text = source.preprocessed().text
        files = list(marked_files(text, Path(source.main.name).parent, only_entered=True))
        # Of most headers, only the code counts.
        texts = [source.main.text, "\n".join(filter(_CODE.match, text.split("\n")))]
        for file in files:
            if settings.include_headers or not file.endswith(".h"):
                texts += [os.path.abspath(file), os.fsdecode(Path(file).read_bytes())]
        digest = hashlib.sha256(repr(list(map(self.mirror.without_top, texts))).encode())
        return _Reading(digest.digest(), missing_headers(text), files)

    def _find_moved_header(self, name: str) -> bool:
        """Today's flags name a folder as it is now, so a moved header is sought by name."""
        entry, then = self.inputs[name], self.then[name]
        for header in then.missing if then else ():
            holders = [path for path in self.old.deleted if path.endswith(f"/{header}")]
            if len(holders) == 1:
                folder = self.mirror.place(holders[0].removesuffix(header))
                if (flag := ("-idirafter", folder)) not in entry.flags.flags:
                    flags = entry.flags.then(CompileFlags((flag,)))
                    self.inputs[name] = replace(entry, flags=flags)
                    return True
        return False

    def _refuse_tracked(self, files: list[str]) -> None:
        for file in filter(self.old.is_tracked, files):
            raise UsageError(
                f"--against: {os.path.relpath(file)} is included by an absolute path that a macro "
                f"builds, so it cannot be read as at {self.revision}; {RECORD_INSTEAD}"
            )

    def refuse_absent_submodules(self, named: Sequence[str]) -> None:
        """One matters if sources or headers are looked for in it, or may be."""
        absent = self.old.today.absent_submodules
        unknown = self.old.commit.unknown_submodules.keys() - self.old.today.repositories.keys()
        for path in sorted({*absent, *unknown}):
            is_named = os.path.isdir(path) and any(is_within(path, folder) for folder in named)
            is_searched = any(is_within(folder, path) for folder in self.searched)
            may_hold_header = path in absent and any(r and r.missing for r in self.then.values())
            if (is_named or is_searched or may_hold_header) and not self._is_excluded(path):
                raise self.old.lacking(path)

    @cached_property
    def _both(self) -> dict[str, tuple[_Reading, _Reading]]:
        return {
            name: (then, now)
            for name, heir in self.heirs.items()
            if heir.name == name and (then := self.then[name]) and (now := self.now[name])
        }

    @cached_property
    def same(self) -> set[str]:
        """The inputs that read just what they read today."""
        same = {name for name, (then, now) in self._both.items() if then.digest == now.digest}
        return set() if self.settings.whole_program and same != self.inputs.keys() else same

    def baseline(self, todays: Sequence[Build]) -> Baseline:
        """An input that is the same is not analysed again."""
        both, same = self._both, self.same
        changed = [entry for name, entry in self.inputs.items() if name not in same]
        builds = self._survey(changed) if changed else []
        misread = {
            loop.record: build.input_name
            for build in builds
            for loop in build.loops
            if loop.is_misread
        }
        for name in filter(both.__contains__, misread.values()):
            self._refuse_lost_header(name, *both[name])
        builds += [build for build in todays if build.input_name in same]
        order = {name: position for position, name in enumerate(self.inputs)}
        builds.sort(key=lambda build: order[build.input_name])
        return replace(baseline_of(builds), misread=frozenset(misread))

    def _survey(self, inputs: list[Input]) -> list[Build]:
        root = Path(self.mirror.place(self.old.today.root))
        listener = replace(self.surveyor.listener, warn=ignore)
        surveyor = replace(self.surveyor, settings=self.settings, root=root, listener=listener)
        if surveyor.options:
            # The mirror's paths are new each time, so no entry would be used again.
            surveyor = replace(surveyor, options=replace(surveyor.options, cache=None))
        try:
            return surveyor.builds(inputs, allows_syntax_errors=True)
        except SourceError as error:
            causes = self.mirror.without_top(str(error).replace(f"{root}{os.sep}", ""))
            raise SourceError(
                "\n".join(f"{cause} (at {self.revision})" for cause in causes.split("\n"))
                + "\n--against: what cannot be read cannot be compared; --exclude leaves a file out"
            ) from None

    def _refuse_lost_header(self, name: str, then: _Reading, now: _Reading) -> None:
        """Without it the old loops are unknown, and so could lose nothing."""
        for header in then.missing:
            if header not in now.missing and not header.endswith(".c"):
                raise UsageError(
                    f"--against: at {self.revision}, {name} needs '{header}', which today's flags "
                    f"and generated files do not give; {RECORD_INSTEAD}"
                )
