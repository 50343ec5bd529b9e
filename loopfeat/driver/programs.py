"""Reading inputs as one program, and picking out the loops that the user asked for."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from loopfeat.analysis.program import Program
from loopfeat.analysis.whole_program import WholeRun
from loopfeat.driver.outcomes import Failure
from loopfeat.errors import MalformedSourceError, SourceError, UsageError
from loopfeat.features.loop import LoopFeatures
from loopfeat.frontend.lowering.scopes import Externals
from loopfeat.frontend.preprocessing.opening import Opened
from loopfeat.frontend.reader import read_opened
from loopfeat.inputs.discovery import Input
from loopfeat.inputs.includes import missing_headers
from loopfeat.inputs.sources import contained, open_input
from loopfeat.ir import nodes as ir
from loopfeat.ir.source import SourceFile
from loopfeat.ir.walk import walk
from loopfeat.settings import Settings


@dataclass(frozen=True)
class Loaded:
    program: Program
    # For each function, what gives its loops. To call that starts the function's analysis.
    functions: list[Callable[[], list[LoopFeatures]]]
    warnings: list[str]
    failures: list[Failure]
    # The included sources whose loops were not asked for.
    left_out: list[str]

    @cached_property
    def by_function(self) -> list[list[LoopFeatures]]:
        return [loops_of() for loops_of in self.functions]

    @property
    def loops(self) -> list[LoopFeatures]:
        return [loop for loops in self.by_function for loop in loops]

    def variable_names(self) -> set[str]:
        functions = self.program.facts.functions
        names = {parameter.name for function in functions for parameter in function.parameters}
        for function in functions:
            names |= {
                node.variable.name for node in walk(function.body) if isinstance(node, ir.Named)
            }
        return names


class NothingRead(SourceError):
    def __init__(self, failures: list[Failure]) -> None:
        super().__init__("\n".join(failure.message for failure in failures))
        self.failures = failures


def load(inputs: Sequence[Input], settings: Settings) -> Loaded:
    """Several inputs are linked into one program."""
    loaded = link(inputs, [open_input(entry, settings) for entry in inputs], settings)
    # What fails in a function should fail here, inside the caller's guard.
    _ = loaded.by_function
    return loaded


def link(
    inputs: Sequence[Input],
    sources: Sequence[Opened | SourceError],
    settings: Settings,
    read_elsewhere: Collection[str] = (),
) -> Loaded:
    """The loops of an included file are skipped if its real path is in `read_elsewhere`."""
    externals: Externals | None = {} if len(inputs) > 1 else None
    units: list[tuple[Input, ir.Unit]] = []
    failures = []
    warnings: list[str] = []
    remarks: dict[ir.Loop, tuple[bool | None, str]] = {}
    for entry, source in zip(inputs, sources, strict=True):
        try:
            with contained(entry.label):
                unit = _read(source, settings, externals)
                remarks |= _remarks(entry, source, unit, settings, warnings.append)
                units.append((entry, unit))
        except SourceError as error:
            is_malformed = isinstance(error, MalformedSourceError)
            failures.append(Failure(entry.label, str(error), is_malformed=is_malformed))
    if not units:
        raise NothingRead(failures)
    # With a file lost, what is left may not be all of the program.
    is_whole = settings.whole_program and not failures
    program = Program(
        [unit for _, unit in units], settings.params, settings.strict_aliasing, is_whole
    )
    run = WholeRun(program, _main(units), is_whole) if settings.whole_program else None

    def is_asked_for(loop: ir.Loop) -> bool:
        return loop.kind == "for" or not settings.only_for_loops

    def loops_of(entry: Input, unit: ir.Unit, function: ir.Function) -> list[LoopFeatures]:
        return [
            LoopFeatures(
                entry.name, unit, analysis, run, settings.facts, remarks.get(analysis.node)
            )
            for analysis in program.loops_of(function)
            if is_asked_for(analysis.node)
        ]

    chosen = [
        (entry, unit, function)
        for entry, unit in units
        for function in unit.functions
        if _is_wanted(function, settings)
        if function.span.file.is_main
        or os.path.realpath(function.span.file.name) not in read_elsewhere
        if any(map(is_asked_for, function.loops))
    ]
    warnings += [str(guess) for _, unit in units for guess in unit.guesses]
    warnings += [
        f"{function.span.start}: the loop bounds of '{function.name}' are over the work budget, "
        "so its sizes and verdicts are conservative"
        for _, _, function in chosen
        if program.facts.has_intricate_bounds(function)
    ]
    left_out = [
        function.span.file.name
        for function in program.facts.functions
        if function.loops and settings.selects(function.name) and not _is_wanted(function, settings)
        if _is_included_source(function.span.file)
    ]
    functions: list[Callable[[], list[LoopFeatures]]] = [partial(loops_of, *c) for c in chosen]
    return Loaded(program, functions, warnings, failures, list(dict.fromkeys(left_out)))


def _read(source: Opened | SourceError, settings: Settings, externals: Externals | None) -> ir.Unit:
    if isinstance(source, SourceError):
        raise source
    unit = read_opened(source, externals)
    if settings.refuse_guesses and unit.guesses:
        raise SourceError(f"{unit.guesses[0]} (an error under --strict)")
    for guess in unit.guesses if settings.refuse_syntax_errors else ():
        if guess.is_error:
            raise MalformedSourceError(str(guess))
    for name in (
        missing_headers(source.preprocessed().text) if settings.refuse_syntax_errors else ()
    ):
        if name.endswith(".c"):
            raise SourceError(f"{source.main.name}: includes '{name}', which was not found")
    return unit


def _remarks(
    entry: Input,
    source: Opened | SourceError,
    unit: ir.Unit,
    settings: Settings,
    warn: Callable[[str], None],
) -> Mapping[ir.Loop, tuple[bool | None, str]]:
    if not (asked := settings.remarks) or not isinstance(source, Opened):
        return {}
    from loopfeat.frontend.remarks import remarks_on

    own = asked.own_cflags.get(os.path.realpath(entry.label), ())
    try:
        return remarks_on(source, unit, [*own, *asked.cflags])
    except SourceError as error:
        if settings.refuse_guesses or settings.refuse_syntax_errors:
            raise
        warn(str(error))
        return {loop: (None, "the compiler failed") for f in unit.functions for loop in f.loops}


def _is_wanted(function: ir.Function, settings: Settings) -> bool:
    file = function.span.file
    is_asked_for = settings.include_headers or (
        settings.include_sources and _is_included_source(file)
    )
    if not file.is_main and (file.is_system or not is_asked_for):
        return False
    return settings.selects(function.name)


def _is_included_source(file: SourceFile) -> bool:
    return not file.is_system and not file.name.endswith(".h")


def _main(units: list[tuple[Input, ir.Unit]]) -> ir.Function:
    mains = [(entry, f) for entry, unit in units for f in unit.functions if f.name == "main"]
    if not mains:
        raise UsageError("--whole-program needs a file that defines `main`")
    if len(mains) > 1:
        raise UsageError(
            f"--whole-program takes the files of one program, but both {mains[0][0].name} and "
            f"{mains[1][0].name} define `main`"
        )
    return mains[0][1]
