"""The program to be run, read twice: as `extract` reads it, and with its real headers."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from loopfeat.driver.programs import load
from loopfeat.features.loop import LoopFeatures
from loopfeat.frontend.preprocessing.opening import Opened, open_source
from loopfeat.frontend.preprocessing.preprocess import Preprocessed
from loopfeat.frontend.reader import read_opened
from loopfeat.inputs.compile_database import preprocessing_flags
from loopfeat.inputs.discovery import Input, longer_name
from loopfeat.inputs.sources import contained
from loopfeat.ir import nodes as ir
from loopfeat.runtime.build import Builder
from loopfeat.settings import Settings


@dataclass(frozen=True, slots=True)
class Translation:
    """One input, preprocessed with the real headers, and the IR of that very text."""

    entry: Input
    text: str
    unit: ir.Unit


@dataclass(frozen=True, slots=True)
class ProgramUnderTest:
    translations: list[Translation]
    # The loops that `extract` gives rows for, in its order, with those of included C files.
    loops: list[LoopFeatures]
    # For a loop of a translation, its position in `loops`. A system macro's loop has none.
    positions: dict[ir.Loop, int]
    warnings: list[str]


def read_program(builder: Builder, settings: Settings) -> ProgramUnderTest:
    inputs = builder.recipe.inputs
    translations = [_translate(entry, builder) for entry in inputs]
    from_cflags = preprocessing_flags(builder.recipe.cflags, os.curdir)
    flags = settings.compile_flags.then(from_cflags)
    settings = replace(settings, compile_flags=flags, include_sources=True)
    loops: dict[Hashable, LoopFeatures] = {}
    warnings: list[str] = []
    for group in [inputs] if settings.whole_program else zip(inputs):
        with contained(group[0].label):
            loaded = load(group, settings)
        warnings += [*loaded.warnings, *[failure.message for failure in loaded.failures]]
        keys = _keys((loop.function, loop.node) for loop in loaded.loops)
        for key, loop in zip(keys, loaded.loops, strict=True):
            loops.setdefault(key, loop)
    _name_after_headers(loops.values(), inputs)
    order = {key: position for position, key in enumerate(loops)}
    positions = {}
    for translation in translations:
        own = [(f, loop) for f in translation.unit.functions for loop in f.loops]
        for key, (_, node) in zip(_keys(own), own, strict=True):
            if key in order:
                positions[node] = order[key]
    return ProgramUnderTest(
        translations, list(loops.values()), positions, list(dict.fromkeys(warnings))
    )


def _name_after_headers(loops: Iterable[LoopFeatures], inputs: Sequence[Input]) -> None:
    """A header's loops go under the header's name, as in the rows of `extract`."""
    names = {os.path.realpath(entry.label): entry.name for entry in inputs}
    for loop in loops:
        if (header := loop.function.span.file).is_main:
            continue
        file, name = os.path.realpath(str(header.path)), os.path.basename(str(header.path))
        while file not in names and name in names.values():
            name = longer_name(name, Path(file))
        loop.application = names.setdefault(file, name)


def _translate(entry: Input, builder: Builder) -> Translation:
    assert entry.path is not None
    main, text = open_source(entry.path), builder.preprocess(entry)
    # With no path, the names in the line markers are taken from the current folder, as is right.
    main = replace(main, path=None)
    flags = entry.flags.then(builder.recipe.flags)
    with contained(entry.label):
        unit = read_opened(Opened(main, flags, {(): Preprocessed(text)}, is_final=True), None)
    return Translation(entry, text, unit)


def _keys(loops: Iterable[tuple[ir.Function, ir.Loop]]) -> Iterator[Hashable]:
    """Ids would not do, as the system's macros may hold loops where ours do not."""
    seen: Counter[Hashable] = Counter()
    for function, loop in loops:
        place = (os.path.realpath(loop.span.file.name), function.name, loop.span.line, loop.kind)
        seen[place] += 1
        yield place, seen[place]
