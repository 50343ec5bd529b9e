"""Running `verify` in this process, with nothing built twice."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from loopfeat.inputs.discovery import Input
from loopfeat.runtime.build import PROBES, Builder, Recipe
from loopfeat.runtime.harness import Harness
from loopfeat.runtime.process import Runner
from loopfeat.runtime.verify.run import verify
from loopfeat.settings import CompileFlags, Settings

from .native import SOURCE_NAME

_MOST_EVENTS = 2_000_000
_SECONDS = 20


class _Builder(Builder):
    def __init__(self, recipe, scratch, workshop):
        super().__init__(recipe, scratch)
        self.workshop = workshop

    def _object(self, source, folder, flags):
        if source.parent == PROBES:
            return self.workshop.object_of(source, tuple(flags))
        return super()._object(source, folder, [*flags, "-pipe"])


class Reading:
    """One program as loopfeat reads it."""

    def __init__(self, workshop, program, scratch):
        self.program = program
        self.input = Input(SOURCE_NAME, scratch / SOURCE_NAME)
        self.input.path.write_text(program.text, errors="replace")
        linked = (*workshop.linked_with(program), *workshop.linker_flags)
        recipe = Recipe([self.input], CompileFlags(), program.cflags, linked)
        runner = Runner(program.quiet_arguments, _SECONDS, scratch)
        self.harness = Harness(_Builder(recipe, scratch, workshop), Settings(), runner)

    def is_own(self, loop):
        return self.program.locate(loop.node.span.line)[0] is not None

    def results(self, groups):
        found = verify(self.harness, _MOST_EVENTS, groups=groups)
        return [result for result in found.results if self.is_own(result.loop)]


@contextmanager
def read(workshop, program):
    with tempfile.TemporaryDirectory(dir=workshop.folder) as scratch:
        yield Reading(workshop, program, Path(scratch))
