"""How `extract` runs its work: here or on a cluster, through the cache, with progress shown."""

import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from loopfeat import limits
from loopfeat.cli import shared
from loopfeat.cli.failure_list import failure_list
from loopfeat.cli.options import with_options
from loopfeat.cli.progress import ProgressBar
from loopfeat.corpus.inputs import Input
from loopfeat.features.columns import Row
from loopfeat.features.rows import RowSpec
from loopfeat.settings import Settings

if TYPE_CHECKING:
    from loopfeat.corpus.extraction import Extraction
    from loopfeat.corpus.job import Job, Task
    from loopfeat.corpus.outcomes import Outcome


@dataclass(frozen=True, slots=True)
class Running:
    errors: Path | None
    timeout: float
    max_memory: int
    is_cached: bool
    cache_dir: Path | None
    cache_size: int
    scheduler: str | None
    # The command's other options, which tell what files it reads and writes.
    options: dict[str, Any]

    @contextmanager
    def extraction(
        self, inputs: Sequence[Input], settings: Settings, spec: RowSpec, jobs: int
    ) -> Iterator["Extraction[list[Row]]"]:
        from loopfeat.corpus.extraction import Extraction

        with ExitStack() as stack:
            record = stack.enter_context(failure_list(self.errors, inputs, self.options))

            def run(job: "Job[Any]", tasks: Sequence["Task"]) -> Iterator["Outcome[Any]"]:
                bar = ProgressBar(len(tasks))
                stack.callback(bar.hide)
                outcomes = self._outcomes(job, tasks, jobs, bar.show)
                for outcome in stack.enter_context(closing(outcomes)):
                    if outcome.warnings or outcome.failures or shows_rows:
                        bar.hide()
                    for failure in outcome.failures:
                        record(failure.file, failure.cause)
                    yield outcome
                bar.hide()

            shows_rows = sys.stdout.isatty() and shared.is_standard(self.options.get("output"))
            yield Extraction(inputs, settings, spec, shared.warn, shared.report, runner=run)

    def _outcomes(
        self, job: "Job[Any]", tasks: Sequence["Task"], jobs: int, progress: Callable[[int], None]
    ) -> Generator["Outcome[Any]", None, None]:
        from loopfeat.corpus.cache import Cache, default_folder
        from loopfeat.corpus.pool import run_here
        from loopfeat.corpus.workers import Allowance

        if self.is_cached:
            folder = Path(os.path.expanduser(self.cache_dir or default_folder())).absolute()
            job = replace(job, cache=Cache(folder, self.cache_size * limits.MEGABYTE))
        allowance = Allowance(self.timeout, self.max_memory)
        if self.scheduler:
            from loopfeat.corpus.cluster import run_on_cluster

            return run_on_cluster(job, tasks, self.scheduler, allowance, progress, shared.warn)
        return run_here(job, tasks, jobs, allowance, progress)


def _running(
    context: typer.Context,
    errors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="List each file that failed, with its cause, as CSV."),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(min=0, metavar="SECONDS", help="Give up on a file after this; 0 for never."),
    ] = limits.FILE_SECONDS,
    max_memory: Annotated[
        int,
        typer.Option(min=0, metavar="MB", help="Give up on a file that needs more; 0 for never."),
    ] = limits.WORKER_MEGABYTES,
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
        errors, timeout, max_memory, cache, cache_dir, cache_size, scheduler, context.params
    )


with_running_options = with_options(_running)
