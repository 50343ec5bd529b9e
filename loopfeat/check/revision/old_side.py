"""A git revision as a baseline. Each tracked file that the old side reads is that revision's."""

import os
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from loopfeat.check.baseline import Baseline
from loopfeat.check.builds import baseline_of
from loopfeat.check.revision.git import Commit, WorkTree
from loopfeat.check.revision.mirror import Mirror
from loopfeat.check.revision.old_files import RECORD_INSTEAD, OldFiles, is_within
from loopfeat.check.revision.old_inputs import deleted_sources, lasting_inputs, located
from loopfeat.check.survey import Build, Surveyor
from loopfeat.driver.options import ignore
from loopfeat.errors import SourceError, UsageError
from loopfeat.frontend.preprocessing.opening import Opened
from loopfeat.frontend.preprocessing.search_path import environment_flags
from loopfeat.inputs.discovery import Input, is_excluded
from loopfeat.inputs.includes import marked_files, missing_headers
from loopfeat.inputs.sources import open_input
from loopfeat.settings import FILE_FLAGS, MACRO_FLAGS, CompileFlags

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
        builds = surveyor.builds(inputs)
        return baseline_of(side.builds(builds)), builds


class _OldSide:
    def __init__(self, old: OldFiles, mirror: Mirror, surveyor: Surveyor) -> None:
        self.old, self.mirror, self.surveyor = old, mirror, surveyor
        self.revision = old.commit.revision
        # By name: each input in the mirror, and the one of today's whose flags it has.
        self.inputs: dict[str, Input] = {}
        self.heirs: dict[str, Input] = {}
        self.missing: dict[str, list[str]] = {}
        # Those that read just what they read today.
        self.unchanged: set[str] = set()
        self.searched: set[str] = set()
        self.settings = replace(
            surveyor.settings,
            compile_flags=self._moved(surveyor.settings.compile_flags.then(environment_flags())),
            refuse_guesses=False,
        )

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
        self.unchanged.discard(name)
        source = open_input(self.inputs[name], self.settings)
        if isinstance(source, SourceError) or source.is_preprocessed:
            return []
        self.missing[name] = missing_headers(source.preprocessed().text)
        today = open_input(self.heirs[name], self.surveyor.settings)
        if isinstance(today, Opened) and self._reading(source) == self._reading(today):
            self.unchanged.add(name)
        return [file for file in _files_read(source) if not self.mirror.holds(file)]

    def _reading(self, source: Opened) -> list[str]:
        """All that decides its loops, but for the flags. Of most headers, only the code does."""
        lines = source.preprocessed().text.split("\n")
        texts = [source.main.text, "\n".join(line for line in lines if _CODE.match(line))]
        for file in _files_read(source):
            if self.settings.include_headers or not file.endswith(".h"):
                texts += [os.path.abspath(file), os.fsdecode(Path(file).read_bytes())]
        return [self.mirror.without_top(text) for text in texts]

    def _find_moved_header(self, name: str) -> bool:
        """Today's flags name a folder as it is now, so a moved header is sought by name."""
        entry = self.inputs[name]
        for header in self.missing.get(name, ()):
            holders = [path for path in self.old.deleted if path.endswith(f"/{header}")]
            if len(holders) == 1:
                folder = self.mirror.place(holders[0].removesuffix(header))
                if (flag := ("-idirafter", folder)) not in entry.flags.flags:
                    self.inputs[name] = replace(
                        entry, flags=entry.flags.then(CompileFlags((flag,)))
                    )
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
            may_hold_header = path in absent and any(self.missing.values())
            if (is_named or is_searched or may_hold_header) and not self._is_excluded(path):
                raise self.old.lacking(path)

    def builds(self, todays: Sequence[Build]) -> list[Build]:
        same = {name for name in self.unchanged if self.heirs[name].name == name}
        if self.settings.whole_program and same != self.inputs.keys():
            same = set()
        changed = [entry for name, entry in self.inputs.items() if name not in same]
        builds = self._survey(changed) if changed else []
        for build in builds:
            if build.misread:
                self._refuse_lost_header(build.input_name)
        builds += [replace(build, misread=[]) for build in todays if build.input_name in same]
        order = {name: position for position, name in enumerate(self.inputs)}
        return sorted(builds, key=lambda build: order[build.input_name])

    def _survey(self, inputs: list[Input]) -> list[Build]:
        root = Path(self.mirror.place(self.old.today.root))
        listener = replace(self.surveyor.listener, warn=ignore)
        surveyor = replace(self.surveyor, settings=self.settings, root=root, listener=listener)
        try:
            return surveyor.builds(inputs, allows_syntax_errors=True)
        except SourceError as error:
            causes = self.mirror.without_top(str(error).replace(f"{root}{os.sep}", ""))
            raise SourceError(
                "\n".join(f"{cause} (at {self.revision})" for cause in causes.split("\n"))
                + "\n--against: what cannot be read cannot be compared; --exclude leaves a file out"
            ) from None

    def _refuse_lost_header(self, name: str) -> None:
        """Without it the old loops are unknown, and so could lose nothing."""
        missing = [header for header in self.missing.get(name, ()) if not header.endswith(".c")]
        heir = self.heirs[name]
        source = open_input(heir, self.surveyor.settings) if missing and heir.name == name else None
        if not isinstance(source, Opened):
            return
        for header in missing:
            if header not in missing_headers(source.preprocessed().text):
                raise UsageError(
                    f"--against: at {self.revision}, {name} needs '{header}', which today's flags "
                    f"and generated files do not give; {RECORD_INSTEAD}"
                )


def _files_read(source: Opened) -> list[str]:
    folder = Path(source.main.name).parent
    return list(marked_files(source.preprocessed().text, folder, only_entered=True))
