"""How a command works through files: under limits, here or on a cluster, with progress shown."""

import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from loopfeat import limits
from loopfeat.cli import shared
from loopfeat.cli.failure_list import failure_list
from loopfeat.cli.options import with_options
from loopfeat.cli.progress import ProgressBar
from loopfeat.inputs.discovery import Input
from loopfeat.settings import Settings

if TYPE_CHECKING:
    from loopfeat.driver.job import Job, Task
    from loopfeat.driver.outcomes import Outcome
    from loopfeat.driver.run import Extraction, Runner
    from loopfeat.features.loop import LoopFeatures


T = TypeVar("T")
Timeout = Annotated[
    float,
    typer.Option(min=0, metavar="SECONDS", help="Give up on a file after this; 0 for never."),
]
MaxMemory = Annotated[
    int,
    typer.Option(min=0, metavar="MB", help="Give up on a file that needs more; 0 for never."),
]


@dataclass(frozen=True, slots=True)
class Running:
    timeout: float
    max_memory: int
    # The command's other options, which tell what files it reads and writes.
    options: dict[str, Any]
    errors: Path | None = None
    is_cached: bool = False
    cache_dir: Path | None = None
    cache_size: int = 0
    scheduler: str | None = None

    @contextmanager
    def extraction(
        self,
        inputs: Sequence[Input],
        settings: Settings,
        describe: "Callable[[LoopFeatures], T]",
        jobs: int,
    ) -> Iterator["Extraction[T]"]:
        from loopfeat.driver.run import Extraction

        with self.runner(inputs, jobs) as run:
            yield Extraction(inputs, settings, describe, shared.warn, shared.report, run)

    @contextmanager
    def runner(self, inputs: Sequence[Input], jobs: int) -> Iterator["Runner"]:
        """Its workers and its bar are gone when the block ends."""
        with ExitStack() as stack:
            record = stack.enter_context(failure_list(self.errors, inputs, self.options))

            def run(job: "Job[Any]", tasks: Sequence["Task"]) -> Iterator["Outcome[Any]"]:
                bar = ProgressBar(len(tasks))
                stack.callback(bar.hide)
                outcomes = self._outcomes(job, tasks, jobs, bar.show)
                for outcome in stack.enter_context(closing(outcomes)):
                    if outcome.warnings or outcome.failures or outcome.left_out or shows_rows:
                        bar.hide()
                    for failure in outcome.failures:
                        record(failure.file, failure.cause)
                    yield outcome
                bar.hide()

            shows_rows = sys.stdout.isatty() and shared.is_standard(self.options.get("output"))
            yield run

    def _outcomes(
        self, job: "Job[Any]", tasks: Sequence["Task"], jobs: int, progress: Callable[[int], None]
    ) -> Generator["Outcome[Any]", None, None]:
        from loopfeat.driver.cache import Cache, default_folder
        from loopfeat.driver.pool import run_here
        from loopfeat.driver.workers import Allowance

        if self.is_cached:
            folder = Path(os.path.expanduser(self.cache_dir or default_folder())).absolute()
            job = replace(job, cache=Cache(folder, self.cache_size * limits.MEGABYTE))
        allowance = Allowance(self.timeout, self.max_memory)
        if self.scheduler:
            from loopfeat.driver.cluster import run_on_cluster

            return run_on_cluster(job, tasks, self.scheduler, allowance, progress, shared.warn)
        return run_here(job, tasks, jobs, allowance, progress)


def _running(
    context: typer.Context,
    errors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="List each file that failed, with its cause, as CSV."),
    ] = None,
    timeout: Timeout = limits.FILE_SECONDS,
    max_memory: MaxMemory = limits.WORKER_MEGABYTES,
    cache: Annotated[bool, typer.Option(help="Reuse the rows of unchanged files.")] = True,
    cache_dir: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            envvar="LOOPFEAT_CACHE_DIR",
            readable=False,
            help="Keep the cache here, not in ~/.cache/loopfeat.",
        ),
    ] = None,
    cache_size: Annotated[
        int,
        typer.Option(
            min=1, metavar="MB", envvar="LOOPFEAT_CACHE_SIZE", help="The most that the cache holds."
        ),
    ] = limits.CACHE_MEGABYTES,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, which shares the files."),
    ] = None,
) -> Running:
    return Running(
        timeout, max_memory, context.params, errors, cache, cache_dir, cache_size, scheduler
    )


def _limited(
    context: typer.Context,
    timeout: Timeout = limits.FILE_SECONDS,
    max_memory: MaxMemory = limits.WORKER_MEGABYTES,
) -> Running:
    return Running(timeout, max_memory, context.params)


with_running_options = with_options(_running)
with_limit_options = with_options(_limited)
