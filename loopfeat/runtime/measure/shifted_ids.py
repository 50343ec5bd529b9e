"""Whether --cflags give a loop another id than `extract` does, which does not see them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from loopfeat.errors import SourceError
from loopfeat.frontend.reader import read_opened
from loopfeat.inputs.compile_database import preprocessing_flags
from loopfeat.inputs.discovery import Input
from loopfeat.inputs.sources import contained, open_input
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import Position
from loopfeat.runtime.build import Recipe
from loopfeat.runtime.program import ProgramUnderTest
from loopfeat.settings import CompileFlags, Settings


def shifted_ids(program: ProgramUnderTest, recipe: Recipe, settings: Settings) -> list[str]:
    """A warning for each file that has such a loop."""
    if not program.loops or preprocessing_flags(recipe.cflags, os.curdir) == CompileFlags():
        return []
    in_extract: dict[Position, list[str]] = {}
    for loop in _loops(recipe.inputs, settings):
        in_extract.setdefault(_place(loop), []).append(loop.id)
    warnings: dict[str, str] = {}
    for own in program.loops:
        if own.node.id not in (ids := in_extract.get(_place(own.node), [])):
            there = f"`extract` calls it {ids[0]}" if ids else "`extract` does not see it"
            warnings.setdefault(
                own.position.file,
                f"{own.position}: under the flags of this build this loop is {own.node.id}, but "
                f"{there}, so their rows do not join; use --with-features, or give `extract` "
                "the same macros",
            )
    return list(warnings.values())


def _place(loop: ir.Loop) -> Position:
    start = loop.span.start
    return replace(start, file=os.path.realpath(start.file))


def _loops(inputs: Sequence[Input], settings: Settings) -> Iterator[ir.Loop]:
    """A file that cannot be read without the flags has none."""
    for entry in inputs:
        functions: Sequence[ir.Function] = ()
        if not isinstance(source := open_input(entry, settings), SourceError):
            with suppress(SourceError), contained(entry.label):
                functions = read_opened(source, None).functions
        yield from (loop for function in functions for loop in function.loops)
