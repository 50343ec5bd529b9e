"""How a command works through files: under limits, here or on a cluster, with progress shown."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopfeat import limits
from loopfeat.cli import shared
from loopfeat.cli.options import with_options
from loopfeat.cli.progress import ProgressBar
from loopfeat.driver.options import SILENT, Listener, RunOptions, ignore

if TYPE_CHECKING:
    from loopfeat.driver.outcomes import Failure

Timeout = Annotated[
    float, typer.Option(min=0, metavar="SECONDS", help="Give up on a file after this; 0 for never.")
]
MaxMemory = Annotated[
    int, typer.Option(min=0, metavar="MB", help="Give up on a file that needs more; 0 for never.")
]
UsesCache = Annotated[bool, typer.Option(help="Reuse the results of unchanged files.")]
CacheDir = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        envvar="LOOPFEAT_CACHE_DIR",
        readable=False,
        help="Keep the cache here, not in ~/.cache/loopfeat.",
    ),
]
CacheSize = Annotated[
    int,
    typer.Option(
        min=1, metavar="MB", envvar="LOOPFEAT_CACHE_SIZE", help="The most that the cache holds."
    ),
]


def on_terminal(also: Listener = SILENT, shows_rows: bool = False) -> Listener:
    """Tells standard error, and `also`. The bar makes way for whatever else is shown."""
    bar = ProgressBar()

    def warn(message: str) -> None:
        bar.hide()
        shared.warn(message)
        also.warn(message)

    def fail(failure: "Failure") -> None:
        bar.hide()
        shared.report(failure.message)
        also.fail(failure)

    return Listener(warn, fail, bar.show, bar.hide if shows_rows else ignore)


def _cached(
    timeout: Timeout = limits.FILE_SECONDS,
    max_memory: MaxMemory = limits.WORKER_MEGABYTES,
    cache: UsesCache = True,
    cache_dir: CacheDir = None,
    cache_size: CacheSize = limits.CACHE_MEGABYTES,
) -> RunOptions:
    from loopfeat.driver.cache import Cache, default_folder

    folder = Path(os.path.expanduser(cache_dir or default_folder())).absolute()
    results = Cache(folder, cache_size * limits.MEGABYTE) if cache else None
    return RunOptions(timeout, max_memory, cache=results)


def _running(
    timeout: Timeout = limits.FILE_SECONDS,
    max_memory: MaxMemory = limits.WORKER_MEGABYTES,
    cache: UsesCache = True,
    cache_dir: CacheDir = None,
    cache_size: CacheSize = limits.CACHE_MEGABYTES,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, which shares the files."),
    ] = None,
) -> RunOptions:
    return replace(_cached(timeout, max_memory, cache, cache_dir, cache_size), scheduler=scheduler)


def _limited(
    timeout: Timeout = limits.FILE_SECONDS, max_memory: MaxMemory = limits.WORKER_MEGABYTES
) -> RunOptions:
    return RunOptions(timeout, max_memory)


with_running_options = with_options(_running)
with_limit_options = with_options(_limited)
with_cache_options = with_options(_cached)
