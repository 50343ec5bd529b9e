"""How the user wants the program built and run. The commands and the library share it."""

import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from loopfeat.declaring import frozen_value
from loopfeat.errors import UsageError
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

if TYPE_CHECKING:
    from loopfeat.runtime.harness import Harness


@frozen_value
class Launch:
    cflags: tuple[str, ...]
    ldflags: tuple[str, ...]
    arguments: tuple[str, ...]
    timeout: float | None
    compiler: tuple[str, ...] = ()
    launcher: tuple[str, ...] = ()

    def or_with(self, build_dir: Path | None, *cflags: str) -> "Launch":
        """These are a command's flags where neither the user nor a database gives any."""
        return self if self.cflags or build_dir else replace(self, cflags=cflags)

    @contextmanager
    def harness(
        self, inputs: Sequence[Input], settings: Settings, build_dir: Path | None
    ) -> Iterator["Harness"]:
        if sys.platform != "linux":
            raise UsageError("running a program needs Linux")
        from loopfeat.frontend.preprocessing.compiler import using_compiler
        from loopfeat.inputs.compile_database import read_code_generation_flags
        from loopfeat.runtime.build import Recipe
        from loopfeat.runtime.harness import Harness

        for option, command in (("--compiler", self.compiler), ("--launcher", self.launcher)):
            if command and not shutil.which(command[0]):
                raise UsageError(f"{option}: '{command[0]}' was not found")
        own = read_code_generation_flags(build_dir) if build_dir else {}
        recipe = Recipe(inputs, settings.compile_flags, self.cflags, self.ldflags, own)
        with (
            using_compiler(shlex.join(self.compiler)),
            Harness.open(recipe, settings, self.arguments, self.timeout, self.launcher) as harness,
        ):
            yield harness
