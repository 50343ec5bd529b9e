"""The library's functions that build and run the program."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from loopfeat.api.options import Options, PathName, check_choice, settings_of, strings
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
    from loopfeat.runtime.launch import Launch, words_in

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
