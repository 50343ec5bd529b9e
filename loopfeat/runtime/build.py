"""Building a copy of the user's program with their compiler and its real headers."""

import hashlib
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from loopfeat.errors import ProgramError
from loopfeat.frontend.preprocessing.compiler import find_compiler
from loopfeat.frontend.preprocessing.spelling import flag_words, path_literal
from loopfeat.frontend.preprocessing.target import as_words, refused_among
from loopfeat.inputs.compile_database import preprocessing_flags
from loopfeat.inputs.discovery import Input
from loopfeat.settings import CompileFlags

PROBES = Path(__file__).with_name("probes")
_NAME_LENGTH = 24


@dataclass(frozen=True, slots=True)
class Recipe:
    """`flags` are those that `extract` takes. `cflags` go to every step, `ldflags` to the last."""

    inputs: Sequence[Input]
    flags: CompileFlags
    cflags: tuple[str, ...] = ()
    ldflags: tuple[str, ...] = ()
    # What a compile database adds before `cflags`, by each file's real path.
    own_cflags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


class Builder:
    """Everything that it writes is under `scratch`."""

    def __init__(self, recipe: Recipe, scratch: Path) -> None:
        # The text that is built is read under `flags`, and has the widths that `cflags` give it.
        options = CompileFlags(options=preprocessing_flags(recipe.cflags, os.curdir).options)
        self.recipe, self.scratch = replace(recipe, flags=recipe.flags.then(options)), scratch
        # Most files are the same in several builds.
        self._objects: dict[tuple[str, ...], str] = {}
        self._said: dict[str, str] = {}
        self.said = ""

    def cflags_of(self, entry: Input) -> tuple[str, ...]:
        return (*self._own_cflags(entry), *self.recipe.cflags)

    @property
    def all_cflags(self) -> tuple[str, ...]:
        """Those of every file, which the linker gets."""
        own = dict.fromkeys(flag for e in self.recipe.inputs for flag in self._own_cflags(e))
        return (*own, *self.recipe.cflags)

    def preprocess(self, entry: Input, changed: str | None = None, more: Sequence[str] = ()) -> str:
        """`changed` takes the place of the file's own text."""
        flags = entry.flags.then(self.recipe.flags)
        words = flag_words(flags)
        # A leading `./` keeps a name from being taken for a flag.
        file = os.path.join(".", entry.label) if entry.label[0] in "-@" else entry.label
        if changed is not None:
            copy = self.scratch / "changed" / "source.c"
            copy.parent.mkdir(exist_ok=True)
            copy.write_text(f"#line 1 {path_literal(file)}\n{changed}", "utf-8", "surrogateescape")
            words, file = ["-iquote", os.path.dirname(file) or os.curdir, *words], str(copy)
        return self._compile(
            ["-E", *self._dialect(entry), *words, *self.cflags_of(entry), *more, "-xc", file]
        ).stdout

    def accepts(self, entry: Input, changed: str) -> bool:
        """Whether the file would compile with this text."""
        copy, flags = self.scratch / "changed.i", [*self._dialect(entry), *self.cflags_of(entry)]
        try:
            copy.write_text(self.preprocess(entry, changed), "utf-8", "surrogateescape")
            strict = ["-Wno-error", "-Werror=implicit-function-declaration"]
            self._compile(
                ["-S", *flags, *strict, "-O0", str(copy), "-o", str(copy.with_suffix(".s"))]
            )
        except ProgramError:
            return False
        return True

    def build(
        self,
        name: str,
        texts: Sequence[str],
        probes: Sequence[str] = (),
        more: Sequence[str] = (),
        linking: Sequence[str] = (),
        remarks: Sequence[str] = (),
    ) -> Path:
        """Link one preprocessed text for each input with these files of the probe library.

        Line markers keep the compiler's messages at the user's own lines. The flags in `remarks`
        ask for more of them, which are left in `said`.
        """
        # The program's path lies on its stack, so every build's has the same length.
        folder = self.scratch / name.ljust(_NAME_LENGTH, "_")
        folder.mkdir()
        objects = []
        for number, (entry, text) in enumerate(zip(self.recipe.inputs, texts, strict=True)):
            copy = folder / f"{number}.i"
            copy.write_text(text, "utf-8", "surrogateescape")
            flags = [*self._dialect(entry), *self.cflags_of(entry), "-w", *more, *remarks]
            objects.append(self._object(copy, folder, flags))
        self.said = "".join(self._said[compiled] for compiled in objects)
        objects += [self._object(PROBES / probe, folder, ["-O2", "-fPIE"]) for probe in probes]
        binary = folder / "program"
        libraries = [*self.recipe.ldflags, *linking, "-lm", "-pthread"]
        try:
            self._compile([*objects, *self.all_cflags, *more, *libraries, "-o", str(binary)])
        except ProgramError as error:
            message = str(error)
            for entry, compiled in zip(self.recipe.inputs, objects, strict=False):
                message = message.replace(compiled, entry.label)
            raise ProgramError(message) from None
        return binary

    def _own_cflags(self, entry: Input) -> tuple[str, ...]:
        """Without those that the analysis leaves out, and warns of."""
        own = self.recipe.own_cflags.get(os.path.realpath(entry.label), ())
        refused = refused_among(entry.flags.options)
        return tuple(as_words([flag for flag in own if flag not in refused]))

    def _dialect(self, entry: Input) -> list[str]:
        return entry.flags.then(self.recipe.flags).dialect.as_flags

    def _object(self, source: Path, folder: Path, flags: list[str]) -> str:
        key = (source.name, hashlib.sha256(source.read_bytes()).hexdigest(), *flags)
        if key not in self._objects:
            result = str(folder / f"{source.stem}.o")
            self._said[result] = self._compile(["-c", *flags, str(source), "-o", result]).stderr
            self._objects[key] = result
        return self._objects[key]

    def _compile(self, arguments: list[str]) -> subprocess.CompletedProcess[str]:
        run = subprocess.run(
            [*find_compiler(), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            env=os.environ | {"TMPDIR": str(self.scratch)},
            check=False,
        )
        if run.returncode:
            raise ProgramError(f"{run.stderr.rstrip()}\nthe program could not be built")
        return run
