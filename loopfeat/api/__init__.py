"""The library's entry points. Nothing heavy is imported until one is called."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar, Unpack

from loopfeat.api.options import (
    Options,
    PathName,
    check_choice,
    checked_size,
    settings_of,
    single_params,
    strings,
    swept_params,
)
from loopfeat.errors import LoopfeatWarning, SourceError, UsageError
from loopfeat.settings import words_in

if TYPE_CHECKING:
    import networkx
    import pandas
    import sympy

    from loopfeat.driver.job import Query
    from loopfeat.features.loop import LoopFeatures

T = TypeVar("T")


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
    remarks: bool = False,
    cflags: str = "",
    **options: Unpack[Options],
) -> pandas.DataFrame:
    """One row for each loop of these files and folders, or of `source`, which is C text."""
    from loopfeat.features.rows import RowSpec
    from loopfeat.tables.frame import to_frame

    check_choice("counts", counts, ("written", "executed"))
    options["params"], sweep = swept_params(options.get("params", {}))
    spec = RowSpec(
        extended=extended,
        with_source=with_source,
        numeric=numeric or default_size is not None,
        default_size=checked_size(default_size),
        executed=counts == "executed",
        sweep=sweep,
        remarks=remarks,
    )
    if cflags and not remarks:
        raise UsageError("cflags goes with remarks=True")
    found = _run(paths, source, options, spec, words_in("cflags", cflags) if remarks else None)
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
    sizes = None if params is None else single_params(params)
    return read_frame(Path(path), sizes, checked_size(default_size))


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


def _run(
    paths: PathName | Iterable[PathName],
    source: str | None,
    options: Options,
    query: Query[T],
    remark_flags: tuple[str, ...] | None = None,
) -> list[tuple[str, T]]:
    from loopfeat.driver.options import Listener
    from loopfeat.driver.run import Run
    from loopfeat.inputs.compile_database import with_remarks
    from loopfeat.inputs.discovery import Input, find_inputs

    settings, files, build_dir = settings_of(options), strings(paths), options.get("build_dir")
    if remark_flags is not None:
        settings = with_remarks(settings, remark_flags, Path(build_dir) if build_dir else None)
    if any("\n" in file for file in files) and not all(map(os.path.exists, files)):
        raise UsageError("this looks like C text and not a path: pass it as source=")
    inputs = []
    if files or source is None:
        exclude = strings(options.get("exclude", ()))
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
