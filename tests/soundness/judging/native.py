"""Building a program as it stands, and running it part by part."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SOURCE_NAME = "program.c"
_C_FILES = Path(__file__).with_name("c")
_END_OF_PART = re.compile(rb"\n@part (\w+)\n")
_SECONDS_PER_PART = 5
# clang combines a reduction on a wide type through libatomic, and does not link it by itself.
_LIBRARIES = ("-lm", "-Wl,--as-needed", "-latomic")


def errors_in(messages):
    """Each error's line in the program, and its text."""
    pattern = rf"{SOURCE_NAME}:(\d+):\d+: (?:fatal |internal compiler )?error: (.*)"
    return [(int(line), text) for line, text in re.findall(pattern, messages)]


class BuildError(Exception):
    @property
    def errors(self):
        return errors_in(str(self))

    @property
    def summary(self):
        return self.errors[0][1] if self.errors else " ".join(str(self).split())[:200]


@dataclass(frozen=True)
class Ending:
    """`how` is `exact`, `rounded` (a floating-point result was), `died` or `late`."""

    output: bytes
    how: str

    @property
    def is_good(self):
        return self.how in ("exact", "rounded")

    def agrees_with(self, other):
        return self.is_good and other.is_good and self.output == other.output


class Workshop:
    """A scratch folder, with what can be built once for all programs."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self._objects = {}

    def _compile(self, compiler, *arguments):
        done = subprocess.run(
            [compiler, "-pipe", *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env=os.environ | {"LC_ALL": "C", "TMPDIR": str(self.folder)},
            check=False,
        )
        if done.returncode:
            raise BuildError(done.stderr)

    def object_of(self, source, flags=()):
        if (source, flags) not in self._objects:
            result = self.folder / f"{len(self._objects)}.o"
            self._compile("gcc", "-c", "-w", "-O1", *flags, source, "-o", result)
            self._objects[source, flags] = str(result)
        return self._objects[source, flags]

    def linked_with(self, program):
        return tuple(
            self.object_of(name, program.cflags) if name.endswith(".c") else name
            for name in program.linked
        )

    @cached_property
    def turns(self):
        result = self.folder / "turns.so"
        self._compile("gcc", "-shared", "-fPIC", _C_FILES / "turns.c", "-o", result)
        return str(result)

    @cached_property
    def linker_flags(self):
        return ("-fuse-ld=gold",) if shutil.which("ld.gold") else ()

    def build(self, program, compiler, flags=()):
        """The executable lasts until the next build."""
        source, result = self.folder / SOURCE_NAME, self.folder / "program"
        entries = "".join(f"{part.entry}, " for part in program.parts)
        table = f"\nvoid (*const soundness_parts[])(void) = {{{entries}0}};\n"
        source.write_text(program.text + table * (not program.has_own_main), errors="replace")
        others = [self.object_of(_C_FILES / "parts.c"), *self.linked_with(program), *_LIBRARIES]
        linking = [*self.linker_flags, "-Wl,--wrap=main", "-o", result]
        self._compile(compiler, *program.cflags, "-O0", *flags, source, *others, *linking)
        return result

    def run(self, program, executable, environment=None):
        """How each part ended."""
        limits = {"SOUNDNESS_FUEL": str(program.fuel), "SOUNDNESS_SECONDS": str(_SECONDS_PER_PART)}
        done = subprocess.run(
            [executable, *program.arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.folder,
            env=os.environ | limits | (environment or {}),
            check=False,
        )
        pieces = _END_OF_PART.split(done.stdout)
        endings = [
            Ending(text, how.decode()) for text, how in zip(pieces[::2], pieces[1::2], strict=False)
        ]
        if program.has_own_main:
            # An exit status other than 0 is told after the program's own good end.
            endings = endings[-1:]
        endings += [Ending(pieces[-1], "died")] * (len(program.parts) - len(endings))
        return dict(zip(program.parts, endings, strict=False))
