"""The library's entry points. Nothing heavy is imported until one is called."""

from __future__ import annotations

import numbers
import operator
import os
import shlex
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, TypeVar, Unpack

from loopfeat.errors import LoopfeatWarning, SourceError, UsageError
from loopfeat.settings import CompileFlags, Settings

if TYPE_CHECKING:
    import networkx
    import pandas
    import sympy

    from loopfeat.driver.job import Query
    from loopfeat.features.loop import LoopFeatures

T = TypeVar("T")
PathName = str | os.PathLike[str]
Sweep = tuple[tuple[str, tuple[int, ...]], ...]


class Options(TypedDict, total=False):
    """Each means what the command-line option or the setting of the same name does."""

    include_dirs: Iterable[PathName]
    defines: Iterable[str] | Mapping[str, object]
    undefines: Iterable[str]
    std: str | None
    build_dir: PathName | None
    exclude: Iterable[str]
    include_headers: bool
    functions: Iterable[str]
    loops: Literal["all", "for"]
    params: Mapping[str, int | Iterable[int]]
    alias: Literal["assume", "strict"]
    whole_program: bool
    strict: bool
    assume: Iterable[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Loop:
    """One loop. `features` is its row, with the extended columns."""

    application_name: str
    id: str
    parent_id: str | None
    kind: str
    file: str
    function: str
    line: int
    column: int
    iterations: sympy.Expr
    total_iterations: sympy.Expr
    data_size: sympy.Expr
    big_o: str
    parallelism: str
    dependence_free: bool
    reasons: tuple[str, ...]
    assumptions: tuple[str, ...]
    graph: networkx.MultiDiGraph[int]
    features: Mapping[str, str | int | float | bool | None]


def extract(
    paths: PathName | Iterable[PathName] = (),
    *,
    source: str | None = None,
    extended: bool = False,
    with_source: bool = False,
    numeric: bool = False,
    default_size: int | None = None,
    counts: Literal["written", "executed"] = "written",
    **options: Unpack[Options],
) -> pandas.DataFrame:
    """One row for each loop of these files and folders, or of `source`, which is C text."""
    from loopfeat.features.rows import RowSpec
    from loopfeat.tables.frame import to_frame

    _check_choice("counts", counts, ("written", "executed"))
    options["params"], sweep = _params(options.get("params", {}))
    spec = RowSpec(
        extended=extended,
        with_source=with_source,
        numeric=numeric or default_size is not None,
        default_size=_default_size(default_size),
        executed=counts == "executed",
        sweep=sweep,
    )
    found = _run(paths, source, options, spec)
    rows = [row | {"application_name": name} for name, own in found for row in own]
    return to_frame(spec.columns, rows)


def analyze(
    paths: PathName | Iterable[PathName] = (),
    *,
    source: str | None = None,
    **options: Unpack[Options],
) -> list[Loop]:
    """The same loops as `extract` finds, with sympy sizes and a networkx dependence graph."""
    return [
        replace(loop, application_name=name, features={**loop.features, "application_name": name})
        for name, loop in _run(paths, source, options, _as_loop)
    ]


def read_features(
    path: PathName, params: Mapping[str, int] | None = None, default_size: int | None = None
) -> pandas.DataFrame:
    """A CSV, JSON Lines or Parquet feature file, with the dtypes that `extract` gives.

    With `params` or `default_size`, each formula becomes its value, or NaN where it has none.
    `default_size` adds the column `sizes_defaulted`.
    """
    from loopfeat.tables.stored_frame import read_frame

    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"expected a string or a path, not {path!r}")
    sizes = None if params is None else _single_params(params)
    return read_frame(Path(path), sizes, _default_size(default_size))


def simulate_cache(
    paths: PathName | Iterable[PathName] = (),
    *,
    arguments: Iterable[str] = (),
    stdin: bytes = b"",
    cflags: str = "",
    ldflags: str = "",
    timeout: float | None = None,
    levels: Iterable[str] = (),
    cores: int | None = None,
    machines: PathName | Iterable[PathName] = (),
    by: Iterable[str] = "loop",
    watch: Iterable[str] = (),
    granularity: int | str | None = None,
    **options: Unpack[Options],
) -> pandas.DataFrame:
    """Build and RUN the program in these files, and give the table of `loopfeat cache`."""
    from loopfeat.inputs.compile_database import read_code_generation_flags
    from loopfeat.inputs.discovery import find_inputs
    from loopfeat.runtime.build import Recipe
    from loopfeat.runtime.cachesim.request import Request
    from loopfeat.runtime.cachesim.study import study
    from loopfeat.runtime.harness import Harness
    from loopfeat.tables.frame import to_frame

    request = Request.of(
        _strings(levels), cores, _strings(machines), _strings(by), _strings(watch), granularity
    )
    settings, folder = _settings(options), options.get("build_dir")
    build_dir, exclude = Path(folder) if folder else None, _strings(options.get("exclude", ()))
    if not (inputs := find_inputs([Path(file) for file in _strings(paths)], exclude, build_dir)):
        raise UsageError("no C files found")
    recipe = Recipe(
        inputs,
        settings.compile_flags,
        _flags("cflags", cflags or ("" if build_dir else "-O2")),
        _flags("ldflags", ldflags),
        read_code_generation_flags(build_dir) if build_dir else {},
    )
    with Harness.open(recipe, settings, _strings(arguments), timeout) as harness:
        harness.runner.feed(stdin)
        found = study(harness, request)
    for message in [*harness.program.warnings, *found.warnings]:
        warnings.warn(message, LoopfeatWarning, stacklevel=2)
    return to_frame(found.columns, found.rows)


def _flags(name: str, text: str) -> tuple[str, ...]:
    if not isinstance(text, str):
        raise UsageError(f"{name} is one string, as in a shell, not {text!r}")
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise UsageError(f"{name}: {str(error).lower()}") from None


def _as_loop(loop: LoopFeatures) -> Loop:
    import networkx

    from loopfeat.features.explanation import graph_of
    from loopfeat.features.rows import EXTENDED, row_of
    from loopfeat.formulas.sympy_form import to_sympy

    graph: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
    references, edges = graph_of(loop)
    for attributes in map(asdict, references):
        graph.add_node(attributes.pop("id"), **attributes)
    for attributes in map(asdict, edges):
        graph.add_edge(attributes.pop("source"), attributes.pop("sink"), **attributes)
    verdict, parent = loop.verdict, loop.analysis.frame.parent
    return Loop(
        application_name=loop.application,
        id=loop.node.id,
        parent_id=parent.node.id if parent else None,
        kind=loop.node.kind,
        file=loop.position.file,
        function=loop.function.name,
        line=loop.position.line,
        column=loop.position.column,
        iterations=to_sympy(loop.sizes.iterations.value).doit(),
        total_iterations=to_sympy(loop.sizes.total_iterations.value).doit(),
        data_size=to_sympy(loop.sizes.data_size.value).doit(),
        big_o=loop.analysis.big_o,
        parallelism=verdict.parallelism.value,
        dependence_free=verdict.is_free,
        reasons=tuple(dict.fromkeys(obstacle.message for obstacle in verdict.obstacles)),
        assumptions=tuple(loop.assumptions),
        graph=graph,
        features=row_of(loop, EXTENDED),
    )


def _strings(values: PathName | Iterable[PathName]) -> list[str]:
    """One string is a list of one, and never a list of its letters."""
    items = [values] if isinstance(values, str | os.PathLike) else values
    try:
        return [os.fspath(item) for item in items]
    except TypeError:
        raise UsageError(
            f"expected a string or a path, or a list of them, not {values!r}"
        ) from None


def _check_choice(name: str, value: object, choices: tuple[str, str]) -> None:
    if value not in choices:
        raise UsageError(f"{name} is '{choices[0]}' or '{choices[1]}', not {value!r}")


def _default_size(size: int | None) -> int | None:
    if size is not None and not (isinstance(size, numbers.Integral) and size > 0):
        raise UsageError(f"default_size is a positive integer, not {size!r}")
    return None if size is None else int(size)


def _params(given: Mapping[str, int | Iterable[int]]) -> tuple[dict[str, int], Sweep]:
    """Each name's first value, and all the values of the names that have a list."""
    first, swept = {}, {}
    try:
        for name, value in given.items():
            if isinstance(value, Iterable):
                swept[name] = tuple(dict.fromkeys(map(operator.index, value)))
                first[name] = swept[name][0]
            else:
                first[name] = operator.index(value)
    except (TypeError, AttributeError, IndexError):
        raise UsageError(
            "params maps each name to an integer, or for a sweep to a list of one or more"
        ) from None
    return first, tuple(sorted(swept.items()))


def _single_params(given: Mapping[str, int | Iterable[int]]) -> dict[str, int]:
    params, sweep = _params(given)
    if sweep:
        raise UsageError(f"only `extract` sweeps a list of values: give {sweep[0][0]} an integer")
    return params


def _settings(options: Options) -> Settings:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise UsageError(f"unknown option '{unknown[0]}'")
    for name, choices in (("loops", ("all", "for")), ("alias", ("assume", "strict"))):
        _check_choice(name, options.get(name, choices[0]), choices)
    defines = options.get("defines", ())
    if isinstance(defines, Mapping):
        defines = [name if value is None else f"{name}={value}" for name, value in defines.items()]
    folders, undefines = (
        _strings(v) for v in (options.get("include_dirs", ()), options.get("undefines", ()))
    )
    return Settings(
        CompileFlags.of(folders, _strings(defines), undefines, options.get("std")),
        _single_params(options.get("params", {})),
        strict_aliasing=options.get("alias") == "strict",
        refuse_guesses=options.get("strict", False),
        whole_program=options.get("whole_program", False),
        include_headers=options.get("include_headers", False),
        only_for_loops=options.get("loops") == "for",
        functions=tuple(_strings(options.get("functions", ()))),
        facts=tuple(_strings(options.get("assume", ()))),
    )


def _run(
    paths: PathName | Iterable[PathName], source: str | None, options: Options, query: Query[T]
) -> list[tuple[str, T]]:
    from loopfeat.driver.options import Listener
    from loopfeat.driver.run import Run
    from loopfeat.inputs.discovery import Input, find_inputs

    settings, files, build_dir = _settings(options), _strings(paths), options.get("build_dir")
    if any("\n" in file for file in files) and not all(map(os.path.exists, files)):
        raise UsageError("this looks like C text and not a path: pass it as source=")
    inputs = []
    if files or source is None:
        exclude = _strings(options.get("exclude", ()))
        inputs = find_inputs(
            [Path(file) for file in files], exclude, Path(build_dir) if build_dir else None
        )
    if source is not None:
        inputs.append(Input("<source>", data=source.encode(errors="replace")))
    if not inputs:
        raise UsageError("no C files found")
    notices: list[str] = []
    run = Run(inputs, settings, query, listener=Listener(warn=notices.append))
    found = list(run)
    failures = [failure.message for failure in run.failures]
    if failures and (not run.files or settings.refuse_guesses):
        raise SourceError("\n".join(failures))
    for message in notices + failures:
        warnings.warn(message, LoopfeatWarning, stacklevel=3)
    return found
