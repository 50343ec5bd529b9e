"""The library's functions that build and run the program."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from loopfeat.api.options import (
    Options,
    PathName,
    check_choice,
    checked_count,
    checked_size,
    settings_of,
    strings,
)
from loopfeat.errors import LoopfeatWarning, UsageError

if TYPE_CHECKING:
    import pandas

    from loopfeat.runtime.cachesim.study import Study
    from loopfeat.runtime.harness import Harness
    from loopfeat.runtime.tables import Findings

Paths = PathName | Iterable[PathName]


class RunOptions(Options, total=False):
    arguments: Iterable[str]
    stdin: bytes
    cflags: str
    ldflags: str
    timeout: float | None
    compiler: str
    launcher: str


def measure(
    paths: Paths = (),
    *,
    repeat: int = 1,
    thorough: bool = False,
    instructions: bool = False,
    with_features: bool = False,
    extended: bool = False,
    numeric: bool = False,
    default_size: int | None = None,
    **options: Unpack[RunOptions],
) -> pandas.DataFrame:
    """Build and RUN the program in these files, and give the table of `loopfeat measure`."""
    from loopfeat.features.rows import RowSpec
    from loopfeat.runtime.measure.experiment import Experiment
    from loopfeat.runtime.measure.labels import KEYS, measure_loops
    from loopfeat.runtime.tables import Findings

    spec = RowSpec.for_run(with_features, extended, numeric, checked_size(default_size))
    features, repeat = spec.columns if spec else KEYS, checked_count("repeat", repeat)
    with _harness(paths, options, "-O2") as harness:
        harness.run_plain()
        found = measure_loops(Experiment(harness), repeat, instructions, thorough)
        rows, notes = (
            found.rows(found.labels, features, default_size),
            harness.warnings_of_other_output(),
        )
        return _frame(harness, Findings((), rows, notes, features=found.columns(features)))


def tune(
    paths: Paths = (),
    *,
    kinds: Iterable[str] = (),
    flags: Iterable[str] = (),
    patch: PathName | None = None,
    budget: float | None = None,
    repeat: int = 3,
    ignore: Iterable[str] = (),
    resume: bool = True,
    with_features: bool = False,
    extended: bool = False,
    numeric: bool = False,
    default_size: int | None = None,
    **options: Unpack[RunOptions],
) -> pandas.DataFrame:
    """Build and RUN variants of the program, and give the table of `loopfeat tune`."""
    from loopfeat.features.rows import RowSpec
    from loopfeat.runtime.tune.request import Request
    from loopfeat.runtime.tune.study import study

    spec = RowSpec.for_run(with_features, extended, numeric, checked_size(default_size))
    request = Request.of(
        strings(kinds),
        strings(flags),
        strings(ignore),
        checked_count("repeat", repeat),
        budget,
        Path(patch) if patch else None,
        resume,
    )
    with _harness(paths, options, "-O2") as harness:
        return _frame(harness, study(harness, request, spec))


def simulate_cache(
    paths: Paths = (),
    *,
    levels: Iterable[str] = (),
    cores: int | None = None,
    machines: Paths = (),
    by: Iterable[str] = "loop",
    watch: Iterable[str] = (),
    granularity: int | str | None = None,
    **options: Unpack[RunOptions],
) -> pandas.DataFrame:
    """Build and RUN the program in these files, and give the table of `loopfeat cache`."""
    from loopfeat.runtime.cachesim.request import Request
    from loopfeat.runtime.cachesim.study import study

    request = Request.of(
        strings(levels), cores, strings(machines), strings(by), strings(watch), granularity
    )
    with _harness(paths, options, "-O2") as harness:
        return _frame(harness, study(harness, request))


def find_phases(
    paths: Paths = (),
    *,
    by: Literal["region", "loop"] = "region",
    trace: PathName | None = None,
    **options: Unpack[RunOptions],
) -> pandas.DataFrame:
    """Build and RUN the program in these files, and give the table of `loopfeat phases`."""
    from loopfeat.runtime.phases.extra import require_extra

    check_choice("by", by, ("region", "loop"))
    require_extra()
    from loopfeat.runtime.phases.study import study

    with _harness(paths, options, "-O2") as harness:
        return _frame(harness, study(harness, by, Path(trace) if trace else None))


def measure_scaling(
    paths: Paths = (),
    *,
    threads: Iterable[int] = (),
    predict: Iterable[int] = (),
    repeat: int = 3,
    **options: Unpack[RunOptions],
) -> pandas.DataFrame:
    """Build and RUN the program in these files, and give the table of `loopfeat scale`."""
    from loopfeat.runtime.scale.request import Request
    from loopfeat.runtime.scale.study import study

    request = Request.of(threads, predict, repeat)
    with _harness(paths, options, "-O2", "-fopenmp") as harness:
        return _frame(harness, study(harness, request))


def profile_locks(
    paths: Paths = (), *, weights: Mapping[str, float] | None = None, **options: Unpack[RunOptions]
) -> pandas.DataFrame:
    """Build and RUN the program in these files, and give the table of `loopfeat locks`."""
    from loopfeat.runtime.locks.ranking import Weights
    from loopfeat.runtime.locks.study import study

    chosen = Weights.of(weights or {})
    with _harness(paths, options, "-O2", "-fopenmp") as harness:
        return _frame(harness, study(harness, chosen))


@contextmanager
def _harness(paths: Paths, options: RunOptions, *usual_cflags: str) -> Iterator[Harness]:
    from loopfeat.inputs.discovery import find_inputs
    from loopfeat.runtime.launch import Launch
    from loopfeat.settings import words_in

    settings, folder = settings_of(options, RunOptions), options.get("build_dir")
    build_dir, exclude = Path(folder) if folder else None, strings(options.get("exclude", ()))
    if not (inputs := find_inputs([Path(file) for file in strings(paths)], exclude, build_dir)):
        raise UsageError("no C files found")
    if not isinstance(stdin := options.get("stdin", b""), bytes):
        raise UsageError(f"stdin is bytes, not {type(stdin).__name__}")
    launch = Launch(
        words_in("cflags", options.get("cflags", "")),
        words_in("ldflags", options.get("ldflags", "")),
        tuple(strings(options.get("arguments", ()))),
        options.get("timeout"),
        words_in("compiler", options.get("compiler", "")),
        words_in("launcher", options.get("launcher", "")),
    )
    with launch.or_with(build_dir, *usual_cflags).harness(inputs, settings, build_dir) as harness:
        harness.runner.feed(stdin)
        yield harness


def _frame(harness: Harness, found: Findings | Study) -> pandas.DataFrame:
    from loopfeat.tables.frame import to_frame

    for message in [*harness.program.warnings, *found.warnings]:
        warnings.warn(message, LoopfeatWarning, stacklevel=3)
    return to_frame(found.columns, found.rows)
